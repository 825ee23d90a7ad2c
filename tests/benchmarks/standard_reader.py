"""CPU time and memory of reading eight ordinary cards in a 1280 by 720 frame.

python -m tests.benchmarks.standard_reader
"""

import resource
import statistics
import time
from random import Random

import cv2
import numpy as np

from companion.decks.art.ordinary import ordinary_picture
from companion.decks.standard import STANDARD
from companion.vision.standard.reader import StandardReader
from hardware.cameras.demo import DemoCamera

DEALS = 20


def main():
    cv2.setNumThreads(1)
    rng, reader, times, right = Random(0), StandardReader(), [], 0
    camera = DemoCamera(lambda card: np.array(ordinary_picture(card, 300))[..., ::-1], rng)
    for _ in range(DEALS):
        cards = [card.id for card in rng.sample(STANDARD.cards, 8)]
        camera.rest()
        camera.lay(cards)
        table = cv2.resize(camera.capture(), (960, 720), interpolation=cv2.INTER_AREA)
        frame = cv2.copyMakeBorder(table, 0, 0, 160, 160, cv2.BORDER_REPLICATE)
        start = time.process_time()
        detections = reader.read(frame)
        times.append(1000 * (time.process_time() - start))
        right += len({seen.card for seen in detections} & set(cards))
    print(
        f"OpenCV {cv2.__version__}, {frame.shape[1]} by {frame.shape[0]}: {right} of {8 * DEALS} cards read"
    )
    print(f"CPU for a frame: median {statistics.median(times):.0f} ms, most {max(times):.0f} ms")
    print(f"Peak memory of this process: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
