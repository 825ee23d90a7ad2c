"""Trains the readers' networks from rendered cards, and writes them into the package.

python -m tools.reader.train          # all, in order
python -m tools.reader.train namer    # one
"""

import argparse
import importlib
import itertools
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

import cv2
import numpy as np
import torch
from numpy.random import Generator

from tools.reader.export import export

MODELS = Path(__file__).parents[2] / "companion/vision/models"
NETWORKS = ("finder", "namer", "checker")
"""Each is a module here. The namer learns from the finder's mistakes, so it comes after it."""
SEED = 1
LEARNING_RATE = 4e-3
BATCHES_MIXED = 50


def batches(
    lessons: Iterator[tuple[np.ndarray, ...]], size: int, rng: Generator
) -> Iterator[list[torch.Tensor]]:
    """Mixed, since the lessons from one scene are much alike."""
    while True:
        columns = [
            np.stack(column) for column in zip(*itertools.islice(lessons, size * BATCHES_MIXED), strict=True)
        ]
        for rows in rng.permutation(size * BATCHES_MIXED).reshape(-1, size):
            yield [torch.from_numpy(column[rows]) for column in columns]


def train(
    student: ModuleType,
    network: torch.nn.Module,
    source: Iterator[list[torch.Tensor]],
    steps: int,
    rate: float,
) -> None:
    network.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.04, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, steps, pct_start=0.05, anneal_strategy="linear"
    )
    losses = []
    for step, (pictures, *targets) in enumerate(itertools.islice(source, steps), start=1):
        loss = student.loss(network(pictures.contiguous(memory_format=torch.channels_last)), *targets)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 500 == 0:
            print(f"step {step} of {steps}: loss {np.mean(losses[-500:]):.3f}", flush=True)
    # The running means of the last few batches are noisy enough to tip spades into clubs.
    torch.optim.swa_utils.update_bn(itertools.islice(source, 100), network)


def make(name: str, work: Path, steps: int | None, only_revise: bool) -> None:
    student, weights = importlib.import_module(f"tools.reader.{name}"), work / f"{name}.pt"
    torch.manual_seed(SEED)
    rng, network = np.random.default_rng(SEED), student.network()
    if only_revise:
        network.load_state_dict(torch.load(weights))
    else:
        source = batches(student.lessons(work, rng), student.BATCH, rng)
        train(student, network, source, steps or student.STEPS, LEARNING_RATE)
        torch.save(network.state_dict(), weights)
    if hasattr(student, "revision"):
        rng = np.random.default_rng(SEED + 1)
        source = batches(student.revision(work, rng), student.BATCH, rng)
        train(student, network, source, steps or student.REVISION_STEPS, LEARNING_RATE / 2)
    samples = [pictures for pictures, *_ in itertools.islice(source, 10)]
    export(network, samples, student.FREE_AXES, MODELS / f"{name}.onnx")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("network", nargs="?", choices=NETWORKS)
    parser.add_argument(
        "--steps", type=int, help="for a quick trial; default: as many as the shipped one had"
    )
    parser.add_argument("--work", type=Path, default=Path("build/reader"), help="keeps scenes and weights")
    parser.add_argument("--only-revise", action="store_true", help="the checker: go on from its first course")
    options = parser.parse_args()

    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    options.work.mkdir(parents=True, exist_ok=True)
    for name in [options.network] if options.network else NETWORKS:
        make(name, options.work, options.steps, options.only_revise)


if __name__ == "__main__":
    main()
