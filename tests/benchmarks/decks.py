"""What reading a taught deck costs on one core, and how twins fare: python -m tests.benchmarks.decks"""

import multiprocessing
import os
import resource
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import mean, median

import cv2

from companion.decks import teaching
from companion.decks.model import Card
from companion.decks.store import DeckStore
from companion.vision.pictures import encode_jpeg, load_picture
from tests.made_up_decks import TABLES, corners_at, illustrated, in_two_rows, photo
from tests.twin_trial import FAMILIES, trial

SIZES = (50, 500)
LAYOUTS = {
    "apart": in_two_rows,
    "overlapping": lambda faces, seed: [
        (
            face,
            corners_at(
                190 + 290 * (place // 2) + 80 * (place % 2), 320 + 70 * (place % 2), 40 * place + seed
            ),
        )
        for place, face in enumerate(faces)
    ],
}


def cpu(work):
    began = time.process_time()
    result = work()
    return time.process_time() - began, result


def prepare(data):
    cv2.setNumThreads(1)
    for size in SIZES:
        cards = (teaching.from_photo(Card(id=str(n), name=str(n)), illustrated(n)) for n in range(size))
        seconds, _ = cpu(lambda: teaching.teach(DeckStore(data), str(size), list(cards)))  # noqa: B023
        print(f"Teaching {size} cards: {seconds:.1f} s")
    for name, layout in LAYOUTS.items():
        for seed, table in enumerate(TABLES):
            faces = [illustrated(8 * seed + n) for n in range(8)]
            (data / f"{name}-{seed}.jpg").write_bytes(
                encode_jpeg(photo(layout(faces, seed), table, seed=seed))
            )


def measure(data, size):
    cv2.setNumThreads(1)
    seconds, reader = cpu(lambda: teaching.reader_for(str(size), data))
    print(f"{size} cards: loaded in {seconds:.2f} s")
    for name in LAYOUTS:
        times, right = [], 0
        for seed in range(len(TABLES)):
            picture = load_picture(data / f"{name}-{seed}.jpg")
            runs = [cpu(lambda: reader.read(picture)) for _ in range(5)]  # noqa: B023
            times.append(median(seconds for seconds, _ in runs))
            named = Counter(detection.card for detection in runs[0][1])
            right += sum(named[str(8 * seed + n)] == 1 for n in range(8))
        print(f"  eight {name} in 1280x720: {1000 * mean(times):.0f} ms; read {right} of {8 * len(times)}")
    print(f"  peak memory of the process: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def try_twins():
    cv2.setNumThreads(1)
    for family in FAMILIES:
        for share in 1, 0.5:
            tally = trial(family, share, photos=16)
            print(
                f"Twins by {family}, {share:.0%} taught: read {tally['right']} of {tally['taught']};",
                f"{tally['wrong']} wrong, with {tally['untaught']} untaught",
            )


def by_itself(work, *arguments):
    """In a process of its own, so that its peak memory is its own."""
    process = multiprocessing.get_context("spawn").Process(target=work, args=arguments)
    process.start()
    process.join()


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the command does
    with tempfile.TemporaryDirectory() as folder:
        by_itself(prepare, Path(folder))
        for deck_size in SIZES:
            by_itself(measure, Path(folder), deck_size)
    by_itself(try_twins)
