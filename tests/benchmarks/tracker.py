"""What watching the tray costs, on one core: python -m tests.benchmarks.tracker"""

import time
from statistics import median

import cv2

from companion.camera.loop import CameraLoop
from companion.vision.crop import Crop
from companion.vision.standard import StandardReader
from companion.vision.tracker import Tracker
from hardware.cameras import StillCamera
from hardware.panel import Beat, Wiring, open_panel
from tests.vision.dealing import DECK, PLACES, Pose, Stage

FRAME = (1920, 1440)
CROPS = {
    "whole view": Crop(),
    "cropped": Crop.around([(0.02, 0.03), (0.99, 0.01), (0.98, 0.98), (0.01, 0.97)]),
}
ROUNDS = 13
IDLE_SECONDS = 10


def frames_of(stage, count):
    return [cv2.resize(stage.frame(), FRAME, interpolation=cv2.INTER_CUBIC) for _ in range(count)]


def timed(tracker, frame):
    began = time.process_time()
    return tracker.see(frame), (time.process_time() - began) * 1000


def lay_eight(reader, crop, seed):
    """Frames and milliseconds from the hand leaving to the count, then milliseconds for a still frame."""
    stage, tracker = Stage(seed), Tracker(reader, crop)
    for x in (400, 500):
        stage.hand = Pose(x, 400)
        tracker.see(*frames_of(stage, 1))
    cards = stage.rng.sample(DECK, len(PLACES))
    stage.hand = None
    stage.cards = {
        card: Pose(*at, stage.rng.uniform(-15, 15)) for card, at in zip(cards, PLACES, strict=True)
    }
    seen = [timed(tracker, frame) for frame in frames_of(stage, 12)]
    frames = next(count for count, (tracked, _) in enumerate(seen, 1) if tracked.placed)
    assert set(seen[frames - 1][0].placed) <= set(cards)
    return frames, sum(cost for _, cost in seen[:frames]), median(cost for _, cost in seen[frames:])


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


def main():
    cv2.setNumThreads(1)
    reader = StandardReader()
    print(f"OpenCV {cv2.__version__}, frames of {FRAME[0]}x{FRAME[1]}, eight cards, {ROUNDS} rounds")
    for name, crop in CROPS.items():
        frames, counting, still = zip(*(lay_eight(reader, crop, seed) for seed in range(ROUNDS)), strict=True)
        print(
            f"{name}: counted in {median(frames)} frames (at most {max(frames)}) "
            f"and {median(counting):.0f} ms of CPU (at most {max(counting):.0f}); "
            f"a still tray {median(still):.2f} ms a frame"
        )
    print(f"at rest: {share_of_a_core_at_rest(reader):.2%} of a core")


if __name__ == "__main__":
    main()
