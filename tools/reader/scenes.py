"""Cards on a table, as a poor camera in poor light sees them, with the truth about every index."""

import pickle
from dataclasses import dataclass
from multiprocessing import Pool
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from companion.vision.standard.indices import SUITS
from companion.vision.standard.letters import LETTERS
from tools.reader import art
from tools.reader.faces import HEIGHT, Box, Deck, Face, printed_matter

INDEX_PIXELS = (22, 56)
SCENES, SHELF = 30_000, 3000


@dataclass(frozen=True)
class Truth:
    """One index. Points and vectors are x + iy in the scene's pixels."""

    letter: int
    suit: int
    centre: complex
    down: complex
    across: complex
    corner: complex
    on_right: bool
    card_length: float
    rank_seen: float
    suit_seen: float


@dataclass(frozen=True)
class Scene:
    jpeg: bytes
    indices: list[Truth]

    def picture(self) -> np.ndarray:
        return cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR)


def library(folder: Path) -> list[Scene]:
    """The scenes, rendered once and then kept in `folder`."""
    scenes = []
    art.suit_shapes()  # Loaded here once, and not by each process.
    for first in range(0, SCENES, SHELF):
        path = folder / f"scenes-{first}.pickle"
        if not path.exists():
            with Pool() as pool:
                path.write_bytes(pickle.dumps(pool.map(render, range(first, first + SHELF))))
        scenes += pickle.loads(path.read_bytes())
    return scenes


def render(seed: int) -> Scene:
    rng = np.random.default_rng(seed)
    decks = [Deck(rng), Deck(rng)]
    index_pixels = np.exp(rng.uniform(*np.log(INDEX_PIXELS)))
    side = int(index_pixels * 11)
    picture, owner = _table(rng, side), np.zeros((side, side), np.uint8)
    laid: list[tuple[Face, np.ndarray]] = []
    for deck in decks:
        for placement in _placements(rng, deck, index_pixels / deck.index_height, side):
            laid.append((deck.any_face(), placement))
            _lay(rng, picture, owner, *laid[-1], len(laid))
    _clutter(rng, picture, owner)
    indices = [truth for n, card in enumerate(laid, 1) for truth in _truths(*card, owner == n)]
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 98))]
    return Scene(cv2.imencode(".jpg", _photograph(rng, picture, index_pixels), quality)[1].tobytes(), indices)


def _noise(rng: Generator, side: int, rows: int, columns: int) -> np.ndarray:
    coarse = rng.standard_normal((max(2, rows), max(2, columns)), np.float32)
    return cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC)


def _table(rng: Generator, side: int) -> np.ndarray:
    """Felt, wood, carpet, a patterned cloth or a newspaper."""
    kind = rng.random()
    if kind < 0.1:
        theme = art.themes()[rng.choice(list(art.themes()))]
        return cv2.resize(theme.back if kind < 0.06 else theme.courts["KS"], (side, side))
    grain = int(side / rng.uniform(2, 14))
    texture = _noise(rng, side, grain, grain // rng.choice([1, 1, 6, 20])) * rng.choice([0.02, 0.08, 0.3])
    texture += 1 + 0.08 * _noise(rng, side, 8, 8)
    colour = rng.uniform(190, 255, 3) if rng.random() < 0.3 else rng.uniform(50, 230, 3) * rng.uniform(0.1, 1)
    table = cv2.merge([cv2.convertScaleAbs(texture, alpha=channel) for channel in colour])
    return printed_matter(rng, table) if kind > 0.87 else table


def _turn(angle: float, stretch: float = 1) -> np.ndarray:
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, -sin], [stretch * sin, stretch * cos]])


def _placements(rng: Generator, deck: Deck, scale: float, side: int) -> list[np.ndarray]:
    """Affine maps from face to scene, for three or four cards: scattered, or spread in a fan or a column."""
    tilt = rng.uniform(0.42, 1) if rng.random() < 0.45 else 1
    view = _turn(rng.uniform(0, 7)) @ _turn(rng.uniform(0, 7), tilt) * scale / tilt**0.5
    middle, spread = np.array([deck.width, HEIGHT]) / 2, rng.random() < 0.35
    steps = [(2 * deck.column, 0), (0, deck.top + deck.index_height), (2 * deck.column, 30), (deck.width, 0)]
    step, fan = np.array(steps[rng.integers(4)]), rng.choice([0, 0.05, 0.25])
    centre, angle = rng.uniform(0.3, 0.7, 2) * side, rng.uniform(0, 7)
    placements = []
    for _ in range(rng.integers(3, 5)):
        if spread:
            centre = centre + view @ _turn(angle) @ (step * rng.uniform(0.85, 1.5) + rng.normal(0, 3, 2))
            angle += fan * rng.uniform(-0.3, 1)
        else:
            centre, angle = rng.uniform(0.1, 0.9, 2) * side, rng.uniform(0, 7)
        linear = view @ _turn(angle)
        placements.append(np.column_stack([linear, centre - linear @ middle]))
    return placements


def _lay(
    rng: Generator, picture: np.ndarray, owner: np.ndarray, face: Face, placement: np.ndarray, number: int
) -> None:
    height, width = face.image.shape[:2]
    shape = np.zeros((height, width), np.uint8)
    cv2.polylines(
        shape,
        [np.array([(9, 9), (width - 10, 9), (width - 10, height - 10), (9, height - 10)])],
        True,
        255,
        17,
    )
    shape[9:-9, 9:-9] = 255
    paper = rng.uniform(0.88, 1) * rng.uniform([0.92, 0.98, 0.98], 1)
    card = cv2.multiply(cv2.merge([_worn(rng, face.image), shape]), (*paper, 1))
    # Blurred first, or the warp would skip thin strokes.
    card = cv2.GaussianBlur(
        card, (5, 5), 0.38 / np.sqrt(abs(np.linalg.det(placement[:, :2]))), borderType=cv2.BORDER_CONSTANT
    )
    corners = np.array([(0, 0, 1), (width, 0, 1), (width, height, 1), (0, height, 1)]) @ placement.T
    left, top = np.clip(corners.min(0) - 4, 0, len(picture)).astype(int)
    right, bottom = np.clip(corners.max(0) + 4, 0, len(picture)).astype(int)
    if right - left < 4 or bottom - top < 4:
        return
    area = np.s_[top:bottom, left:right]
    warped = cv2.warpAffine(card, placement - [[0, 0, left], [0, 0, top]], (right - left, bottom - top))
    cover = warped[..., 3] / np.float32(255)
    shadow = cv2.blur(cover, (5, 5), anchor=rng.integers(1, 4, 2).tolist()) * float(rng.uniform(0.05, 0.6))
    below = cv2.multiply(picture[area], cv2.merge([1 - shadow] * 3), dtype=cv2.CV_8U)
    picture[area] = cv2.blendLinear(cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR), below, cover, 1 - cover)
    owner[area][cover > 0.5] = number


def _worn(rng: Generator, image: np.ndarray) -> np.ndarray:
    """Some cards have ink rubbed off in specks."""
    if rng.random() > 0.12:
        return image
    specks = _noise(rng, HEIGHT, 110, 110)[:, : image.shape[1]] - rng.uniform(0.6, 1.6)
    return cv2.max(image, cv2.merge([np.clip(specks * 260, 0, 235).astype(np.uint8)] * 3))


def _clutter(rng: Generator, picture: np.ndarray, owner: np.ndarray) -> None:
    """Chips, coins, pens and fingers."""
    side = len(picture)
    for _ in range(rng.integers(0, 3)):
        start = rng.integers(0, side, 2)
        end = start + rng.integers(-side // 3, side // 3, 2) * rng.integers(2)
        thickness = int(side * rng.uniform(0.02, 0.16))
        cv2.line(picture, start, end, rng.uniform(0, 230, 3).tolist(), thickness, cv2.LINE_AA)
        cv2.line(owner, start, end, 0, thickness)


def _truths(face: Face, placement: np.ndarray, seen: np.ndarray) -> list[Truth]:
    if face.suit is None:
        return []
    height, width = face.image.shape[:2]
    x_axis, y_axis, origin = placement[0] + 1j * placement[1]
    truths = []
    for start, way in (origin, 1), (origin + x_axis * (width - 1) + y_axis * (height - 1), -1):
        across, down = way * x_axis, way * y_axis
        for rank, suit in face.boxes:
            on_right = rank[0] > width / 2
            length = suit[1] + suit[3] - rank[1]
            truth = Truth(
                letter=LETTERS.index(face.letter),
                suit=SUITS.index(face.suit),
                centre=start + across * (rank[0] + rank[2] / 2 - 0.5) + down * (rank[1] + length / 2 - 0.5),
                down=down * length,
                across=across * length,
                corner=start + across * on_right * (width - 1),
                on_right=on_right,
                card_length=height / length,
                rank_seen=_share_seen(rank, start, across, down, seen),
                suit_seen=_share_seen(suit, start, across, down, seen),
            )
            truths += [truth] if truth.rank_seen + truth.suit_seen else []
    return truths


def _share_seen(box: Box, start: complex, across: complex, down: complex, seen: np.ndarray) -> float:
    steps = (np.arange(8) + 0.5) / 8
    points = start + across * (box[0] + box[2] * steps) + down * (box[1] + box[3] * steps[:, None])
    x, y = np.rint(points.real).astype(int), np.rint(points.imag).astype(int)
    inside = (np.minimum(x, y) >= 0) & (np.maximum(x, y) < len(seen))
    return float(seen[y[inside], x[inside]].sum() / inside.size)


def _photograph(rng: Generator, picture: np.ndarray, index_pixels: float) -> np.ndarray:
    side = len(picture)
    light = 1 + rng.uniform(0, 0.15) * _noise(rng, side, 3, 3)
    if rng.random() < 0.3:
        shade = np.clip(_noise(rng, side, 4, 4) * rng.uniform(2, 25), 0, 1)
        light *= 1 - rng.uniform(0.2, 0.7) * shade
    image = picture.astype(np.float32)
    if rng.random() < 0.3:
        glare = np.clip(_noise(rng, side, 5, 5) * rng.uniform(0.1, 0.5), 0, rng.uniform(0.3, 0.75))
        image += (255 - image) * cv2.merge([glare] * 3)
    image = _blurred(rng, image * cv2.merge([light] * 3), index_pixels)
    exposure = rng.choice(
        [rng.uniform(0.2, 0.7), rng.uniform(0.7, 1.1), rng.uniform(1.1, 1.55)], p=[0.27, 0.58, 0.15]
    )
    cast = np.diag(np.exp(rng.normal(0, [0.17, 0.05, 0.09]) * rng.choice([0.4, 1.3])))
    saturation = rng.uniform(0.5, 1.25)
    colour = exposure * cast @ (saturation * np.eye(3) + (1 - saturation) / 3)
    image = cv2.transform(image, np.column_stack([colour, np.full(3, rng.uniform(-12, 25) * exposure)]))
    grain = rng.standard_normal((side, side), np.float32) * float(
        rng.uniform(0.5, 7) * min(1, exposure + 0.2)
    )
    image += cv2.merge([grain] * 3)
    curve = 255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.22))
    return cv2.LUT(np.clip(image, 0, 255).astype(np.uint8), curve.astype(np.uint8))


def _blurred(rng: Generator, image: np.ndarray, index_pixels: float) -> np.ndarray:
    """Soft focus, a shaken camera, and the halo of a phone's sharpening."""
    image = cv2.GaussianBlur(image, (0, 0), 0.3 + index_pixels * 0.042 * rng.random() ** 3)
    if rng.random() < 0.15:
        reach = np.rint(np.clip(rng.normal(0, index_pixels * 0.035, 2), -3, 3)).astype(int)
        streak = cv2.line(np.zeros((7, 7), np.float32), 3 - reach, 3 + reach, 1)
        image = cv2.filter2D(image, -1, streak / streak.sum())
    if rng.random() < 0.35:
        amount = rng.uniform(0.3, 1.3)
        image = cv2.addWeighted(image, 1 + amount, cv2.blur(image, (5, 5)), -amount, 0)
    return image
