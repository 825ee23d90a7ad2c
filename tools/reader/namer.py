"""The network that reads an index: its layers, its lessons and its loss."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from companion.vision.standard import namer
from companion.vision.standard.finder import Finder
from companion.vision.standard.indices import SUITS, Pose
from companion.vision.standard.letters import LETTERS
from tools.reader.layers import convolution
from tools.reader.scenes import Truth, library

BATCH = 64
STEPS = 40_000
FREE_AXES = {0: "patches"}


def network() -> nn.Module:
    return nn.Sequential(
        convolution(3, 16, stride=2, size=4),
        convolution(16, 32, stride=2),
        convolution(32, 48),
        convolution(48, 64, stride=2),
        convolution(64, 64),
        nn.Flatten(),
        nn.Linear(64 * 6 * 5, 128, bias=False),
        nn.BatchNorm1d(128),
        nn.ReLU(),
        nn.Linear(128, namer.SHAPE.stop),
    )


def lessons(work: Path, rng: Generator) -> Iterator[tuple[np.ndarray, ...]]:
    """Each index, posed a little amiss; and as counter-examples, what fools the finder."""
    scenes, finder = library(work), Finder()

    @cache
    def proposals(number: int) -> list[Pose]:
        return list(finder.find(scenes[number].picture(), pixels=len(scenes[number].picture()) ** 2 // 2))

    # Indices too small to read teach less, so the finer scenes come up more often.
    weights = np.cumsum([abs(scene.indices[0].down) ** 1.5 if scene.indices else 30 for scene in scenes])
    while True:
        number = int(weights.searchsorted(rng.uniform(0, weights[-1])))
        picture, truths = scenes[number].picture(), scenes[number].indices
        poses = [_amiss(t, rng) for t in truths if t.rank_seen + t.suit_seen > rng.uniform(0.8, 1.9)]
        poses += [_astray(truth, rng) for truth in truths if rng.random() < 0.06]
        poses += [_too_large(truth, rng) for truth in truths if rng.random() < 0.08]
        mistakes = [pose for pose in proposals(number) if all(_miss(pose, truth) > 1 for truth in truths)]
        poses += [_shaken(mistakes[n], rng, 0.7) for n in rng.permutation(len(mistakes))[:2]]
        poses += [
            Pose(complex(*rng.uniform(0, len(picture), 2)), len(picture) / 11 * np.exp(7j * rng.random()))
        ]
        for pose in poses:
            truth = min(truths, key=lambda t: _miss(pose, t), default=None)
            patch, legible = namer.cut(picture, pose), rng.random() > 0.025
            patch = _spoiled(patch, rng) if legible else _smeared(patch, rng)
            yield namer.levelled([patch])[0], *_targets(pose, truth if legible else None)


def _smeared(patch: np.ndarray, rng: Generator) -> np.ndarray:
    """So far out of focus, or so badly shaken, that any name would be a guess."""
    if rng.random() < 0.5:
        return cv2.GaussianBlur(patch, (0, 0), rng.uniform(2.7, 4.5))
    way = np.exp(7j * rng.random()) * rng.uniform(5.5, 10)
    reach = np.rint([way.real, way.imag]).astype(int)
    streak = cv2.line(np.zeros((21, 21), np.float32), 10 - reach, 10 + reach, 1)
    return cv2.filter2D(patch, -1, streak / streak.sum())


def _spoiled(patch: np.ndarray, rng: Generator) -> np.ndarray:
    """Fresh faults each time that a scene is used: a shaken camera, a lamp's tinted glare, bleached ink."""
    fault = rng.random()
    if fault < 0.1:
        reach = rng.integers(-2, 3, 2)
        streak = cv2.line(np.zeros((5, 5), np.float32), 2 - reach, 2 + reach, 1)
        streak[2 - reach[1], 2 - reach[0]] += rng.uniform(0, 2)
        return cv2.filter2D(patch, -1, streak / streak.sum())
    if fault < 0.22:
        paper, veil = patch[8:-8, 13:-13].max(axis=(0, 1)), rng.uniform(0.1, 0.6)
        tint = np.array([rng.uniform(0.55, 1.1), rng.uniform(0.8, 1), 1])
        return (
            (patch + (paper - patch.astype(np.float32)).clip(0) * veil * tint).clip(0, 255).astype(np.uint8)
        )
    if fault < 0.3:
        return cv2.addWeighted(patch, 0.5, cv2.dilate(patch, np.ones((2, 2), np.uint8)), 0.5, 0)
    return patch


def _shaken(pose: Pose, rng: Generator, strength: float) -> Pose:
    x, y, growth, turn = rng.normal(0, [0.07, 0.07, 0.12, 0.19]) * strength
    slant = pose.slant * np.exp(complex(rng.normal(0.03, 0.15), rng.normal(0, 0.1)))
    return Pose(
        pose.centre + pose.to_picture(complex(x, y)), pose.down * np.exp(complex(growth, turn)), slant
    )


def _amiss(truth: Truth, rng: Generator) -> Pose:
    """As rough as the finder gives it, or as fine as a second look has it."""
    if rng.random() < 0.45:
        return _shaken(Pose(truth.centre, truth.down), rng, 1)
    slant = (truth.across / truth.down * 1j) ** rng.uniform(0.3, 1)
    return _shaken(Pose(truth.centre, truth.down, slant), rng, 0.35)


def _too_large(truth: Truth, rng: Generator) -> Pose:
    """The whole index stands where a rank should, and the card's own pips stand in for the suit."""
    inwards = -1 if truth.on_right else 1
    down = truth.down * np.exp(complex(rng.uniform(0.55, 1.15), -inwards * rng.uniform(0, 0.7)))
    return _shaken(Pose(truth.centre + rng.uniform(0.15, 0.35) * down, down), rng, 0.5)


def _astray(truth: Truth, rng: Generator) -> Pose:
    """Turned about the rank, so that a 6 is a 9, or a neighbour's pip stands in for the suit."""
    down = truth.down * np.exp(complex(rng.normal(0.1, 0.2), rng.choice([np.pi, rng.uniform(1, 5.3)])))
    return Pose(truth.centre - 0.25 * truth.down + 0.25 * down, down)


def _miss(pose: Pose, truth: Truth) -> float:
    """1 is as far off as an index can be and still be read."""
    error = np.log(truth.down / pose.down)
    return max(
        abs(truth.centre - pose.centre) / pose.size / 0.33, abs(error.real) / 0.45, abs(error.imag) / 0.75
    )


def _targets(pose: Pose, truth: Truth | None) -> tuple[np.ndarray, ...]:
    ranks, suits = np.zeros(len(LETTERS) + 1, np.float32), np.zeros(len(SUITS) + 1, np.float32)
    if truth is None or _miss(pose, truth) > 1:
        ranks[-1] = suits[-1] = 1
        return ranks, suits, np.float32(0), np.zeros(9, np.float32), np.float32(0)
    # A glyph that is partly covered may be another: an 8 can look like a 3, and a Q like a 0.
    for chances, answer, seen in (ranks, truth.letter, truth.rank_seen), (suits, truth.suit, truth.suit_seen):
        chances[answer] = np.clip((seen - 0.5) / 0.3, 0, 1)
        chances[-1] += 1 - chances[answer]
    across = pose.from_picture(truth.across)
    square = pose.from_picture(truth.down) * -1j
    vectors = (
        pose.from_picture(truth.centre - pose.centre),
        np.log(square),
        np.log(across / square),
        pose.from_picture(truth.corner - truth.centre) / square - namer.USUAL_CORNER,
    )
    shape = [part for v in vectors for part in (v.real, v.imag)] + [
        np.log(truth.card_length / namer.USUAL_LENGTH)
    ]
    whole = truth.rank_seen + truth.suit_seen > 1.3
    return ranks, suits, np.float32(truth.on_right), np.array(shape, np.float32), np.float32(whole)


def loss(
    answer: Tensor, ranks: Tensor, suits: Tensor, on_right: Tensor, shape: Tensor, whole: Tensor
) -> Tensor:
    naming = functional.cross_entropy(answer[:, namer.LETTER_ODDS], ranks)
    naming += functional.cross_entropy(answer[:, namer.SUIT_ODDS], suits)
    side = functional.binary_cross_entropy_with_logits(
        answer[:, namer.RIGHT_ODDS], on_right, reduction="none"
    )
    errors = functional.smooth_l1_loss(answer[:, namer.SHAPE], shape, reduction="none", beta=0.04)
    placing = errors @ torch.tensor([2, 2, 2, 2, 0.7, 1, 0.7, 0.7, 1])
    return naming + ((0.4 * side + placing) * whole).mean()
