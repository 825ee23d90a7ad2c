"""What watching the tray costs, on one core: python -m tests.benchmarks.tracker"""

import time
from dataclasses import replace
from pathlib import Path
from statistics import mean, median
from types import SimpleNamespace

import cv2
import numpy as np

from companion.camera.loop import CameraLoop
from companion.decks.art.faces import face_picture
from companion.decks.spirits import SPIRITS
from companion.decks.teaching import reader_for
from companion.vision.crop import Crop
from companion.vision.standard.reader import StandardReader
from companion.vision.taught.reader import TaughtReader
from companion.vision.tracker import FRAME_SECONDS, Tracker
from hardware.cameras import StillCamera
from hardware.panel import Beat, Wiring, open_panel
from tests.made_up_decks import illustrated
from tests.made_up_decks import ordinary as ordinary_at_full_size
from tests.vision.dealing import DECK, PLACES, Dealer, Pose, Stage, face_of

FRAME = (1920, 1440)
CROPS = {
    "whole view": Crop(),
    "cropped": Crop.around([(0.02, 0.03), (0.99, 0.01), (0.98, 0.98), (0.01, 0.97)]),
}
ROUNDS = 7
IDLE_SECONDS = 10


def frames_of(stage, count):
    return [cv2.resize(stage.frame(), FRAME, interpolation=cv2.INTER_CUBIC) for _ in range(count)]


def timed(tracker, frame):
    began = time.process_time()
    return tracker.see(frame), (time.process_time() - began) * 1000


def lay(deck, reader, crop, seed, at_once):
    """Lays the last few of eight. Frames and milliseconds until all count, then those of a still frame."""
    stage, tracker = Stage(seed, faces=deck), Tracker(reader, crop)
    cards = stage.rng.sample(list(deck), len(PLACES))
    poses = [(card, Pose(*at, stage.rng.uniform(-15, 15))) for card, at in zip(cards, PLACES, strict=True)]
    stage.rng.shuffle(poses)
    stage.cards = dict(poses[at_once:])
    for frame in frames_of(stage, 6):
        tracker.see(frame)
    stage.cards = dict(poses)
    seen = [timed(tracker, frame) for frame in frames_of(stage, 10)]
    assert sorted(card for tracked, _ in seen for card in tracked.placed) == sorted(dict(poses[:at_once]))
    frames = max(count for count, (tracked, _) in enumerate(seen, 1) if tracked.placed)
    return frames, sum(cost for _, cost in seen[:frames]), median(cost for _, cost in seen[frames:])


def share_of_a_core_when_busy(deck, reader, crop):
    """A hand lays eight cards, slides two and lifts them all, and never rests."""
    dealer, costs, tracker = Dealer(Stage(faces=deck)), [], Tracker(reader, crop)

    def see(frame):
        tracked, cost = timed(tracker, cv2.resize(frame, FRAME, interpolation=cv2.INTER_CUBIC))
        costs.append(cost)
        return tracked

    dealer.tracker, dealer.settle = SimpleNamespace(see=see), lambda: None
    cards = dealer.rng.sample(list(deck), len(PLACES))
    for card, at in zip(cards, PLACES, strict=True):
        dealer.lay(card, Pose(*at))
    for card in cards[:2]:
        dealer.slide(card, replace(dealer.stage.cards[card], turn=15))
    for card in cards:
        dealer.lift(card)
    return mean(costs) / 1000 / FRAME_SECONDS


class StageCamera(StillCamera):
    label = "Stage"

    def capture(self):
        return Stage().frame()


def share_of_a_core_at_rest(reader):
    with CameraLoop(StageCamera(), reader, lambda _: None), open_panel("mock", Wiring()) as panel:
        panel.rest_on((Beat(1, light=True),))
        time.sleep(1)
        began = time.process_time()
        time.sleep(IDLE_SECONDS)
        return (time.process_time() - began) / IDLE_SECONDS


def decks():
    ordinary = {card: face_of(card) for card in DECK}
    yield "ordinary", ordinary, StandardReader()
    spirits = {card: np.asarray(face_picture(card, 400))[..., ::-1].copy() for card in SPIRITS}
    yield "spirits", spirits, reader_for("spirits", Path())
    pictures = {str(number): illustrated(number) for number in range(500)}
    yield "500 taught pictures", pictures, TaughtReader.from_faces(pictures)
    twins = {card: ordinary_at_full_size(card) for card in DECK}
    yield "52 taught near twins", twins, TaughtReader.from_faces(twins)


def main():
    cv2.setNumThreads(1)
    print(f"OpenCV {cv2.__version__}, frames of {FRAME[0]}x{FRAME[1]}, medians of {ROUNDS} rounds")
    for name, deck, reader in decks():
        for view, crop in CROPS.items():
            print(f"{name}, {view}:")
            for what, at_once in ("one card beside seven", 1), ("eight at once", 8):
                rounds = [lay(deck, reader, crop, seed, at_once) for seed in range(ROUNDS)]
                frames, counting, still = zip(*rounds, strict=True)
                print(
                    f"  {what}: {median(frames)} frames (at most {max(frames)}), "
                    f"{median(counting):.0f} ms of CPU (at most {max(counting):.0f})"
                )
            busy = share_of_a_core_when_busy(deck, reader, crop)
            print(f"  a still tray {median(still):.1f} ms a frame; a busy one {busy:.0%} of a core")
    print(f"at rest: {share_of_a_core_at_rest(reader):.2%} of a core")


if __name__ == "__main__":
    main()
