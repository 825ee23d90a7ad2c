"""The network that finds indices: its layers, its lessons and its loss."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from companion.vision.standard.finder import CELL, SIZES, USUAL_SIZE, contrast
from tools.reader.layers import convolution
from tools.reader.scenes import Scene, library

CROP = 80
BATCH = 32
STEPS = 18_000
FREE_AXES = {0: "pictures", 2: "height", 3: "width"}


def network() -> nn.Module:
    answer = nn.Conv2d(48, 6, 1)
    nn.init.constant_(answer.bias[:1], -4)
    return nn.Sequential(
        convolution(1, 8, stride=2, size=4),
        convolution(8, 16, stride=2),
        convolution(16, 32, stride=2),
        convolution(32, 32),
        convolution(32, 32),
        convolution(32, 48, size=1),
        answer,
    )


def lessons(work: Path, rng: Generator) -> Iterator[tuple[np.ndarray, ...]]:
    """Crops of the scenes at many sizes: one about each index, and a few from anywhere."""
    scenes = library(work)
    while True:
        scene = scenes[rng.integers(len(scenes))]
        grey = cv2.cvtColor(scene.picture(), cv2.COLOR_BGR2GRAY)
        size = np.exp(rng.uniform(*np.log(SIZES))) if rng.random() < 0.93 else rng.uniform(45, 110)
        side = round(min(11 * size, len(grey) * (1.15 if size <= SIZES[1] else 3)))
        scale = side / len(grey)
        image = contrast(cv2.resize(grey, (side, side), interpolation=cv2.INTER_AREA))
        anywhere = [complex(*rng.uniform(0, side, 2)) for _ in range(2)]
        for middle in anywhere + [t.centre * scale for t in scene.indices if t.rank_seen + t.suit_seen > 1.7]:
            corner = np.array([middle.real, middle.imag]) - rng.uniform(0.25, 0.75, 2) * CROP
            left, top = np.clip(corner, 0, side - CROP).astype(int)
            crop = image[None, top : top + CROP, left : left + CROP]
            yield crop, *_targets(scene, scale, complex(left, top))


def _targets(scene: Scene, scale: float, origin: complex) -> tuple[np.ndarray, ...]:
    """For each cell: how near an index it is, whether it is fair to ask, and that index's pose."""
    steps = np.arange(CROP // CELL)
    cells = steps + 1j * steps[:, None]
    heat, fair = np.zeros(cells.shape, np.float32), np.ones(cells.shape, np.float32)
    poses = np.zeros((5, *cells.shape), np.float32)
    for truth in scene.indices:
        offset = ((truth.centre + 0.5 + 0.5j) * scale - 0.5 - 0.5j - origin) / CELL - cells
        distance, size = np.abs(offset), abs(truth.down) * scale
        seen = min(truth.rank_seen, truth.suit_seen)
        if seen < 0.5 or distance.min() > 2 or size > 1.5 * SIZES[1]:
            continue
        if seen < 0.8 or distance.min() > 0.71 or size > 1.1 * SIZES[1]:
            fair[distance < 1.6] = 0
            continue
        warmth = np.exp(-((distance / 0.85) ** 3))
        nearest, way = warmth > heat, truth.down / abs(truth.down)
        heat[nearest] = warmth[nearest]
        for plane, value in zip(
            poses, (offset.real, offset.imag, way.real, way.imag, np.log(size / USUAL_SIZE)), strict=True
        ):
            np.copyto(plane, value, where=nearest)
    return heat, fair, poses


def loss(answer: Tensor, heat: Tensor, fair: Tensor, poses: Tensor) -> Tensor:
    odds = answer[:, 0]
    # Squaring the miss keeps the many plain cells from drowning the few hard ones.
    focus = (odds.sigmoid() - heat).square() + 0.02
    finding = functional.binary_cross_entropy_with_logits(odds, heat, reduction="none") * focus * fair
    errors = functional.smooth_l1_loss(answer[:, 1:], poses, reduction="none", beta=0.1)
    placing = (errors * torch.tensor([0.4, 0.4, 1, 1, 1.2])[:, None, None]).sum(1) * heat
    return (3 * finding.sum() + placing.sum()) / heat.sum().clamp(min=1)
