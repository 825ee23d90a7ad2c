"""The small language of the pictures in builtin/art. docs/reference/art-format.md describes it.

A line is `COLOUR PEN ARGUMENTS | EFFECT ARGUMENTS | ...`, and lines are printed one over another:

    ink twin 0:0 8,10 0:30 | shade paper 1 2 0 0.4 | at -20,50 / 20,50 0.5
"""

import math
import random
import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from companion.decks.art import curves
from companion.decks.art.curves import Knot, Points, flipped, turn, unit


class Mark(NamedTuple):
    """A filled shape or, given a width, a round-ended line."""

    colour: str
    points: Points
    width: float = 0


Marks = list[Mark]


class Arguments(NamedTuple):
    """The words after a pen or an effect, sorted by kind. A slash starts another path."""

    name: str
    numbers: list[float]
    paths: list[list[Knot]]

    @classmethod
    def read(cls, text: str) -> "Arguments":
        name, numbers = "", []
        paths: list[list[Knot]] = [[]]
        for word in text.split():
            if word == "/":
                paths.append([])
            elif point := re.fullmatch(r"(.+)([,:])(.+)", word):
                paths[-1].append(Knot(complex(float(point[1]), float(point[3])), corner=point[2] == ":"))
            elif word[0].isalpha():
                name = word
            else:
                numbers.append(float(word))
        return cls(name, numbers, paths)

    @property
    def points(self) -> Points:
        return [knot.at for path in self.paths for knot in path]


def carve(picture: str, motifs: Mapping[str, str]) -> Marks:
    """The marks of a picture, from the bottom layer up. The same text always gives the same marks."""
    marks = []
    for line in re.sub(r"\n +", " ", picture).splitlines():
        if line and not line.startswith("#"):
            marks += _carve_line(line, motifs)
    return marks


def _carve_line(line: str, motifs: Mapping[str, str]) -> Marks:
    stroke, *effects = line.split(" | ")
    colour, pen, text = stroke.split(maxsplit=2)
    if pen == "use":
        motif = carve(motifs[text], motifs)
        marks = [mark._replace(colour=colour) if mark.colour == "any" else mark for mark in motif]
    else:
        marks = [Mark(colour, *shape) for shape in _shapes(pen, Arguments.read(text))]
    chance = random.Random(stroke)
    for effect in effects:
        name, _, text = effect.partition(" ")
        marks = _apply(name, text, marks, chance)
    return marks


def _shapes(pen: str, given: Arguments) -> Iterator[tuple[Points, float]]:
    for path in given.paths:
        match pen, given.numbers:
            case "fill", []:
                yield curves.loop(path), 0
            case "twin", []:
                other_half = [Knot(flipped(knot.at), knot.corner) for knot in path[-2:0:-1]]
                yield curves.loop(path + other_half), 0
            case "disc", [*radii]:
                yield from ((curves.ellipse(knot.at, radii[0], radii[-1]), 0) for knot in path)
            case "ring", [width, *radii]:
                rings = (curves.ellipse(knot.at, radii[0], radii[-1]) for knot in path)
                yield from (([*ring, ring[0]], width) for ring in rings)
            case "line", [width]:
                yield curves.curve(path), width
            case "cut", [width]:
                yield curves.ribbon(curves.curve(path), _swelling(width)), 0
            case "limb", [width, *tip]:
                yield curves.ribbon(curves.curve(path), _tapering(width, *tip)), 0
            case _:
                raise ValueError(f"There is no pen {pen!r} that takes the numbers {given.numbers}.")


def _swelling(width: float) -> Callable[[float], float]:
    return lambda share: width * math.sin(math.pi * share)


def _tapering(width: float, tip: float = 0.15) -> Callable[[float], float]:
    return lambda share: width + (tip - width) * share


def _apply(effect: str, text: str, marks: Marks, chance: random.Random) -> Marks:
    given = Arguments.read(text)
    shapes = [mark.points for mark in marks if not mark.width and mark.colour == marks[0].colour]
    match effect, given.numbers:
        case "edge", [width]:
            return [_rim(mark, given.name, width) for mark in marks] + marks
        case "shade", [width, gap, degrees, reach]:
            chords = (chord for shape in shapes for chord in curves.chords(shape, gap, degrees))
            return marks + [Mark(given.name, _wedge(*chord, width, reach, chance)) for chord in chords]
        case "hatch", [width, gap, degrees]:
            chords = (chord for shape in shapes for chord in curves.chords(shape, gap, degrees))
            return marks + [
                Mark(given.name, cut) for chord in chords for cut in _gouges(*chord, width, chance)
            ]
        case "mirror", []:
            return marks + _placed(marks, 0, -1)
    return [mark for place in _places(effect, text, chance) for mark in _placed(marks, *place)]


def _places(effect: str, text: str, chance: random.Random) -> list[tuple[complex, *tuple[float, ...]]]:
    """Where an effect puts its copies: a point, and perhaps a scale and an angle."""
    given = Arguments.read(text)
    match effect, given.numbers:
        case "at", _:
            return [(each.points[0], *each.numbers) for each in map(Arguments.read, text.split("/"))]
        case "row", [count]:
            return [(given.points[0] * index,) for index in range(int(count))]
        case "fan", [count, degrees]:
            return [(0, 1, degrees * index) for index in range(int(count))]
        case "along", [count, first, last]:
            return [
                (point, first + (last - first) * share, degrees)
                for path in given.paths
                for share, point, degrees in curves.stations(curves.curve(path), int(count))
            ]
        case "strew", [count]:
            return [(point, chance.uniform(0.55, 1.1)) for point in _strewn(int(count), given.points, chance)]
    raise ValueError(f"There is no effect {effect!r} that takes the numbers {given.numbers}.")


def _placed(marks: Marks, origin: complex, scale: float = 1, degrees: float = 0) -> Marks:
    """A negative scale flips left for right."""
    factor = abs(scale) * turn(degrees)
    return [
        Mark(colour, [origin + factor * (flipped(p) if scale < 0 else p) for p in points], width * abs(scale))
        for colour, points, width in marks
    ]


def _strewn(count: int, corners: Points, chance: random.Random) -> Points:
    """Random points in a box, each the loneliest of a few tries, so that they do not clump."""
    a, b = corners
    points: Points = []
    for _ in range(count):
        tries = [complex(chance.uniform(a.real, b.real), chance.uniform(a.imag, b.imag)) for _ in range(6)]
        points.append(max(tries, key=lambda new: min((abs(new - old) for old in points), default=0)))
    return points


def _rim(mark: Mark, colour: str, width: float) -> Mark:
    points = mark.points if mark.width else [*mark.points, mark.points[0]]
    return Mark(colour, points, mark.width + 2 * width)


def _wedge(start: complex, end: complex, width: float, reach: float, chance: random.Random) -> Points:
    """A cut that goes in at the edge of a shape and lifts out part of the way across."""
    side = unit(end - start) * 0.5j * width
    run = (end - start) * reach * chance.uniform(0.7, 1.15)
    return [
        start + side,
        start + run / 2 + side * 0.7,
        start + run,
        start + run / 2 - side * 0.7,
        start - side,
    ]


def _gouges(start: complex, end: complex, width: float, chance: random.Random) -> Iterator[Points]:
    """A broken line of cuts, each pointed at both ends."""
    heading, length = unit(end - start), abs(end - start)
    gone = chance.uniform(0, 3)
    while gone < length - 2:
        run = min(chance.uniform(7, 24), length - gone)
        a, third = start + heading * gone, heading * run / 3
        side = heading * 0.5j * width * chance.uniform(0.6, 1.2)
        yield [
            a,
            a + third + side,
            a + 2 * third + side,
            a + 3 * third,
            a + 2 * third - side,
            a + third - side,
        ]
        gone += run + chance.uniform(-1, 4)
