"""Rendered deals as video files."""

import cv2

from tests.vision.dealing import HEIGHT, PLACES, WIDTH, Pose, Stage

FRAMES_A_SECOND = 25


def film(path, *cards):
    """A card appears each second, while a hand never stops moving."""
    stage = Stage()
    clip = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), FRAMES_A_SECOND, (WIDTH, HEIGHT))
    for frame in range((len(cards) + 1) * FRAMES_A_SECOND):
        stage.hand = Pose(300 + 15 * abs(frame % 40 - 20), 640)
        stage.cards = {
            card: Pose(*place) for card, place in zip(cards[: frame // FRAMES_A_SECOND], PLACES, strict=False)
        }
        clip.write(stage.frame())
    clip.release()
    return str(path)
