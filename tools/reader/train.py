"""Trains one of the standard reader's networks from rendered cards, and writes it into the package.

python -m tools.reader.train finder
python -m tools.reader.train namer
"""

import argparse
import itertools
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

import cv2
import numpy as np
import torch
from numpy.random import Generator

from tools.reader import finder, namer
from tools.reader.scenes import library

PACKAGE = Path(__file__).parents[2] / "companion/vision/standard"
STUDENTS = {"finder": (finder, 12_000), "namer": (namer, 20_000)}
SCENES = 21_000
SEED = 1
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
    student: ModuleType, network: torch.nn.Module, source: Iterator[list[torch.Tensor]], steps: int
) -> None:
    network.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.04, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 4e-3, steps, pct_start=0.05, anneal_strategy="linear"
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


def export(student: ModuleType, network: torch.nn.Module, path: Path) -> None:
    network.eval().to(memory_format=torch.contiguous_format)
    axes = {"pictures": student.FREE_AXES}
    torch.onnx.export(
        network,
        (student.EXAMPLE,),
        path,
        dynamo=False,
        input_names=["pictures"],
        dynamic_axes=axes,
        opset_version=13,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("network", choices=STUDENTS)
    parser.add_argument("--steps", type=int, help="default: about as many as the shipped network had")
    parser.add_argument("--scenes", type=int, default=SCENES)
    parser.add_argument("--work", type=Path, default=Path("build/reader"), help="keeps scenes and weights")
    parser.add_argument("--resume", action="store_true", help="go on from the weights of the last run")
    options = parser.parse_args()

    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(SEED)
    student, steps = STUDENTS[options.network]
    steps = options.steps or steps
    rng = np.random.default_rng([SEED, steps])
    network, weights = student.network(), options.work / f"{options.network}.pt"
    if options.resume:
        network.load_state_dict(torch.load(weights))
    lessons = student.lessons(library(options.work, options.scenes), rng)
    train(student, network, batches(lessons, student.BATCH, rng), steps)
    torch.save(network.state_dict(), weights)
    export(student, network, PACKAGE / f"{options.network}.onnx")


if __name__ == "__main__":
    main()
