"""The network that compares two cards: its layers, its lessons and its loss."""

import string
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from companion.vision.taught.checker import ANSWERS, GRID, HEIGHT, SIZE, WIDTH, paired
from tools.reader import art, designs, views
from tools.reader.faces import stamp
from tools.reader.layers import convolution

BATCH = 16
STEPS, REVISION_STEPS = 22_000, 6000
FAMILIES, HARD_FAMILIES = 7000, 3000
FREE_AXES = {0: "pairs"}
SAME, RECOLOURED, REDRAWN, HIDDEN = range(len(ANSWERS))
UNFAIR = -100
"""A cell that is too near the border between two answers to be asked about."""
CONFUSABLE = ("68", "38", "56", "69", "08", "17", "27", "BR", "OQ", "♠♣", "♥♦", "♠♥", "●⬟")


class Network(nn.Module):
    """A close look at each cell, and a wide one to tell a shadow or a cover from a different print."""

    def __init__(self) -> None:
        super().__init__()
        self.close = nn.Sequential(
            convolution(9, 16, stride=2, size=4),
            convolution(16, 32, stride=2),
            convolution(32, 32),
            convolution(32, 48, stride=2),
        )
        self.wide = nn.Sequential(
            convolution(48, 48, stride=2),
            convolution(48, 48),
            convolution(48, 48),
            nn.Upsample(scale_factor=2),
        )
        self.answer = nn.Sequential(convolution(48, 48), nn.Conv2d(48, len(ANSWERS), 1))

    def forward(self, pairs: Tensor) -> Tensor:
        close = self.close(pairs)
        return self.answer(close + self.wide(close))


network = Network


def library(work: Path, family: Callable[[int], list[np.ndarray]], count: int) -> np.ndarray:
    path = work / f"{family.__name__}.npy"
    if not path.exists():
        np.save(path, np.array([family(seed) for seed in range(count)]))
    return np.load(path)


def lessons(work: Path, rng: Generator) -> Iterator[tuple[np.ndarray, ...]]:
    return _lessons(library(work, designs.family, FAMILIES), rng)


def revision(work: Path, rng: Generator) -> Iterator[tuple[np.ndarray, ...]]:
    """For after the first course: the same lessons, among many of those that it learns worst."""
    hard = _lessons(library(work, designs.hard_family, HARD_FAMILIES), rng, fading=True)
    usual = lessons(work, rng)
    while True:
        yield next(hard if rng.random() < 0.35 else usual)


def _lessons(families: np.ndarray, rng: Generator, fading: bool = False) -> Iterator[tuple[np.ndarray, ...]]:
    """Two views of one card, of twins, or of strangers."""

    def any_face() -> np.ndarray:
        return families[rng.integers(len(families)), rng.integers(designs.FAMILY)]

    while True:
        family, first, kind = (
            families[rng.integers(len(families))],
            rng.integers(designs.FAMILY),
            rng.random(),
        )
        twin = family[abs(first - rng.choice([1, 1, 1, 2]))]
        other = family[first] if kind < 0.38 else twin if kind < 0.96 else any_face()
        seen, taught = (each.copy() for each in rng.permutation([family[first], other]))
        for _ in range(rng.choice([0, 0, 1, 3, 5])):
            _mark(rng, seen, taught)
        pair, answers = _lesson(rng, seen, taught, any_face(), fading)
        yield pair, answers
        # A lesson costs as much to make as to learn, so it serves again: mirrored, red and blue swapped.
        yield pair[[2, 1, 0, 5, 4, 3, 6, 7, 8], :, ::-1], answers[:, ::-1]


def _mark(rng: Generator, *faces: np.ndarray) -> None:
    """A small sign on both cards, which may differ in shape or colour, or be missing from one."""
    centre, size = rng.uniform(0.08, 0.92, 2) * designs.SIZE, np.exp(rng.uniform(2.2, 3.3))
    signs = (
        rng.choice(CONFUSABLE)
        if rng.random() < 0.5
        else rng.choice(list(designs.SIGNS + string.ascii_letters), 2)
    )
    font = rng.choice(art.fonts()) if "".join(signs).isascii() else "DejaVuSans"
    change, colours = rng.random(), [designs.ink(rng) * rng.choice([0.3, 1]), designs.ink(rng)]
    backed = rng.random() < 0.5
    for which, face in enumerate(faces):
        if backed:
            cv2.circle(face, centre.astype(int), int(0.75 * size), (240, 240, 240), cv2.FILLED, cv2.LINE_AA)
        if not (which and change < 0.1):
            shape = art.glyph(font, signs[which * (0.1 < change < 0.5)])
            stamp(face, shape, centre, (0.7 * size, size), colours[which * (0.5 < change < 0.62)])


def _lesson(
    rng: Generator, seen: np.ndarray, taught: np.ndarray, other: np.ndarray, fading: bool
) -> tuple[np.ndarray, ...]:
    margins = rng.uniform(-0.04, 0.06, 4) * rng.choice([0, 0.5, 1])
    (seen, table), (taught, _) = (_cut_out(rng, face, margins) for face in (seen, taught))
    answers, hidden = _differences(seen, taught, table), table
    visible = np.full((HEIGHT, WIDTH), 255, np.uint8)
    if fading:
        seen, taught = (views.faded(face, rng) if rng.random() < 0.3 else face for face in (seen, taught))
    if (printing := rng.random()) < 0.1:
        taught = views.reprinted(taught, rng)
    elif printing < 0.14:
        seen = views.reprinted(seen, rng)
    if rng.random() < 0.3:
        seen, cover = views.covered(seen, cv2.resize(other, SIZE, interpolation=cv2.INTER_AREA), rng)
        hidden = hidden | cover
        if rng.random() < 0.25:  # The reader has found what lies on top, though not to the pixel.
            visible = ~cv2.blur(cover, (7, 7)) & 128
    seen, glare = views.view(seen, 0.5 if rng.random() < 0.5 else 1, rng)
    taught, old_glare = views.view(taught, 0.1 if rng.random() < 0.4 else 0.6, rng)
    washed = np.maximum(glare, old_glare)
    lost = _in_cells(np.maximum(hidden / np.float32(255), np.clip((washed - 0.55) / 0.3, 0, 1)))
    answers[lost > 0.3] = UNFAIR
    answers[lost > 0.6] = HIDDEN
    answers[_in_cells(np.float32(visible == 0)) > 0.25] = UNFAIR
    pair, flip = paired(seen, taught, visible), rng.choice([1, -1])
    return pair[:, ::flip, ::flip], answers[::flip, ::flip]


def _cut_out(rng: Generator, face: np.ndarray, margins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """At the network's size, with some table showing round it; and a mask of that table."""
    left, top, right, bottom = np.rint(margins * [*SIZE, *SIZE]).astype(int)
    width, height = WIDTH - left - right, HEIGHT - top - bottom
    card = cv2.resize(face, (width, height), interpolation=cv2.INTER_AREA)
    shape = cv2.rectangle(np.zeros((height, width), np.uint8), (4, 4), (width - 5, height - 5), 255, 9)
    shape[4:-4, 4:-4] = 255
    shift = np.float32([[1, 0, left], [0, 1, top]])
    card, shape = (cv2.warpAffine(each, shift, SIZE, flags=cv2.INTER_NEAREST) for each in (card, shape))
    table = cv2.resize(np.uint8(rng.random(3) * rng.uniform(20, 200) + rng.uniform(0, 55, (6, 6, 1))), SIZE)
    return cv2.copyTo(card, shape, table), ~shape


def _differences(one: np.ndarray, other: np.ndarray, table: np.ndarray) -> np.ndarray:
    """The answer for each cell, from the two prints before any camera has seen them."""
    blue, green, red = cv2.split(cv2.absdiff(one, other))
    gap = cv2.max(cv2.max(blue, green), red) & ~table
    amount = _in_cells(np.clip((gap - np.float32(8)) / 50, 0, 1))
    answers = np.full(GRID[::-1], SAME)
    if amount.max() < 0.01:
        return answers
    answers[(cv2.dilate(amount, None) > 0.05) | (amount > 0.01)] = UNFAIR
    (x, y), (other_x, other_y) = _lines(one), _lines(other)
    shared = _in_cells(np.abs(x * other_x + y * other_y))
    both = _in_cells(x * x + y * y + other_x * other_x + other_y * other_y)
    # Cameras change a colour by more than they change bare paper.
    on_paper = cv2.max(one, other).min(axis=2) > 225
    changed = _in_cells(np.float32(gap > np.where(on_paper, 14, 65))) > 0.07
    answers[changed] = np.where((2 * shared + 0.03) / (both + 0.03) > 0.75, RECOLOURED, REDRAWN)[changed]
    return answers


def _lines(face: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which way each line runs, whether it is faint or bold."""
    grey = cv2.cvtColor(face, cv2.COLOR_BGR2GRAY)
    x, y = (cv2.Sobel(grey, cv2.CV_32F, across, 1 - across) for across in (1, 0))
    strength = cv2.blur(cv2.magnitude(x, y), (5, 5)) + 40
    return x / strength, y / strength


def _in_cells(plane: np.ndarray) -> np.ndarray:
    return cv2.resize(plane, GRID, interpolation=cv2.INTER_AREA)


def loss(answer: Tensor, truth: Tensor) -> Tensor:
    """A lone cell that differs matters as much as a whole picture that does, so few of a kind weigh more."""
    losses = functional.cross_entropy(answer, truth, reduction="none")
    differs = (truth == RECOLOURED) | (truth == REDRAWN)
    weights = torch.where(
        differs, (40 / differs.sum((1, 2), keepdim=True).clamp(min=1)).sqrt().clamp(0.6, 4), 1
    )
    # What matters most is whether a cell is the same; and one false alarm can cost a card its name.
    chances = answer.log_softmax(1)
    same, fair = truth == SAME, truth != UNFAIR
    plain = -torch.where(same, chances[:, SAME], chances[:, 1:].logsumexp(1)) * fair
    worst = (plain * same).flatten(1).max(1).values
    return ((0.5 * losses + plain) * weights).mean() + 0.01 * worst.mean()
