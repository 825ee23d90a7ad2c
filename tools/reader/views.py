"""A straightened card as a camera gives it: a little out of line, badly lit, and perhaps partly hidden."""

import cv2
import numpy as np
from numpy.random import Generator

from companion.vision.taught.checker import HEIGHT, SIZE, WIDTH
from tools.reader import designs

_PIXELS = np.dstack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))).astype(np.float32)
_GRAIN = np.random.default_rng(0).standard_normal((4 * HEIGHT, WIDTH, 3), np.float32) * np.float32(
    [1, 0.8, 1]
)


def view(face: np.ndarray, harshness: float, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """The picture, and how far glare has washed out each pixel, from 0 to 1. `harshness` is up to 1."""
    astray = _smooth(rng, rng.choice([2, 3, 5]), 2) * (1.1 * (harshness * rng.random()) ** 2 + 0.15)
    image = cv2.remap(face, _PIXELS + astray, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    image, glare = _lit(rng, _printed(rng, image).astype(np.float32), harshness)
    return _recorded(rng, _blurred(rng, image, harshness), harshness), glare


def reprinted(face: np.ndarray, rng: Generator) -> np.ndarray:
    """The same card from other plates: lines of another weight, a little astray, and figures touched up."""
    astray = _smooth(rng, 8, 2) * rng.uniform(0.2, 0.7)
    image = cv2.remap(face, _PIXELS + astray, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    weight, spread = rng.uniform(0.1, 0.6), rng.choice([cv2.erode, cv2.dilate])(image, None)
    image = cv2.GaussianBlur(
        cv2.addWeighted(image, 1 - weight, spread, weight, 0), (5, 5), rng.uniform(0.3, 1.1)
    )
    busy = np.clip(cv2.blur(cv2.Canny(face, 80, 200), (21, 21)) / np.float32(25) - 1.4, 0, 1)
    patches = _smooth(rng, 20, 3) * rng.uniform(5, 22) + _smooth(rng, 26)[..., None] * rng.uniform(5, 22)
    return np.clip(image + patches * busy[..., None], 0, 255).astype(np.uint8)


def faded(face: np.ndarray, rng: Generator) -> np.ndarray:
    """As a small or soft picture has it: the ink is paler, and has lost much of its colour."""
    colour, depth = rng.uniform(0.55, 1), rng.uniform(0.6, 1)
    mixing = depth * (colour * np.eye(3) + (1 - colour) / 3)
    return cv2.transform(face, np.column_stack([mixing, np.full(3, 250 * (1 - depth))]))


def covered(face: np.ndarray, other: np.ndarray, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """The face under the card `other`, a finger, or dice and tokens; and a mask of what they hide."""
    kind, mask, things = rng.random(), np.zeros((HEIGHT, WIDTH), np.uint8), face.copy()
    if kind < 0.5:
        centre = np.array(SIZE) / 2 + rng.uniform(55, 120) * _way(rng)
        placing = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), rng.choice([15, 180]) * rng.normal(), 1)
        placing[:, 2] += centre - np.array(SIZE) / 2
        things, mask = (cv2.warpAffine(each, placing, SIZE) for each in (other, mask + 255))
    elif kind < 0.62:
        tip, way = rng.uniform(0.15, 0.85, 2) * SIZE, _way(rng)
        skin = np.array([0.55, 0.68, 1]) * rng.uniform(90, 240)
        things = np.clip(skin * (1 + 0.12 * _smooth(rng, 7))[..., None], 0, 255).astype(np.uint8)
        cv2.line(mask, tip.astype(int), (tip + 200 * way).astype(int), 255, int(rng.integers(18, 34)))
    else:
        for _ in range(rng.choice([1, 1, 2, 3])):
            _token(rng, things, mask)
    cover = cv2.blur(mask, (2, 2)) / np.float32(255)
    reach = int(rng.choice([3, 3, 5, 9] if kind < 0.5 else [5, 9, 13]))
    shadow = cv2.blur(cover, (reach, reach), anchor=rng.integers(0, reach, 2).tolist()) * rng.uniform(
        0.15, 0.7
    )
    below = cv2.multiply(face, cv2.merge([(1 - shadow).astype(np.float32)] * 3), dtype=cv2.CV_8U)
    return cv2.blendLinear(things, below, cover, 1 - cover), mask


def _token(rng: Generator, things: np.ndarray, mask: np.ndarray) -> None:
    """A die with its side showing, a coin or a counter."""
    centre, radius, sides = rng.uniform(0.1, 0.9, 2) * SIZE, rng.uniform(9, 24), rng.choice([4, 4, 6, 24, 24])
    turns = np.arange(sides) * 2 * np.pi / sides + rng.uniform(0, 7)
    top = centre + radius * np.column_stack([np.cos(turns), np.sin(turns)])
    colour = designs.ink(rng) if rng.random() < 0.7 else np.full(3, rng.uniform(190, 250))
    whole = cv2.convexHull(np.vstack([top, top + rng.uniform(1, 6) * _way(rng)]).astype(np.int32))
    cv2.fillConvexPoly(mask, whole, 255)
    cv2.fillConvexPoly(things, whole, (colour * rng.uniform(0.4, 0.8)).tolist())
    cv2.fillConvexPoly(things, top.astype(np.int32), colour.tolist(), cv2.LINE_AA)
    marks = [255 * float(colour.mean() < 140)] * 3
    if sides == 4:
        for spot in rng.permutation([*top, centre])[: rng.integers(1, 6)]:
            cv2.circle(things, ((spot + centre) / 2).astype(int), int(radius / 6), marks, -1, cv2.LINE_AA)
    elif rng.random() < 0.7:
        corner = (centre + radius * np.array([-0.4, 0.4])).astype(int)
        cv2.putText(things, str(rng.integers(10)), corner, cv2.FONT_HERSHEY_SIMPLEX, radius / 26, marks, 2)


def _way(rng: Generator) -> np.ndarray:
    angle = rng.uniform(0, 2 * np.pi)
    return np.array([np.cos(angle), np.sin(angle)])


def _smooth(rng: Generator, steps: int, channels: int = 1) -> np.ndarray:
    coarse = rng.standard_normal((steps + 1, steps, channels), np.float32)
    return cv2.resize(coarse, SIZE, interpolation=cv2.INTER_CUBIC if steps > 2 else cv2.INTER_LINEAR)


def _printed(rng: Generator, image: np.ndarray) -> np.ndarray:
    """Heavier or lighter lines, and specks of dirt and wear."""
    if rng.random() < 0.15:
        spread = rng.choice([cv2.erode, cv2.dilate])(image, np.ones((2, 2), np.uint8))
        image = cv2.addWeighted(image, 0.5, spread, 0.5, 0)
    if rng.random() < 0.25:
        for x, y in rng.integers(0, SIZE, (rng.integers(1, 6), 2)):
            image[y : y + rng.integers(1, 3), x : x + rng.integers(1, 3)] = rng.choice([110, 170, 240])
    return image


def _lit(rng: Generator, image: np.ndarray, harshness: float) -> tuple[np.ndarray, np.ndarray]:
    light = cv2.merge([1 + 0.14 * harshness * rng.random() * _smooth(rng, 2)] * 3)
    if rng.random() < 0.3 * harshness:
        shade = np.clip(_smooth(rng, rng.choice([2, 3])) * rng.uniform(1, 14) - rng.uniform(0, 2), 0, 1)
        depths = rng.uniform(0.15, 0.6) * (1 + rng.normal(0, 0.12) * np.array([1, 0, -1]))
        light *= cv2.merge([1 - float(depth) * shade for depth in depths])
    if rng.random() < 0.2 * harshness:  # Foil, or lamps of two colours.
        light *= 1 + _smooth(rng, rng.choice([2, 4]), 3) * (0.02 + 0.14 * rng.random() ** 2)
    glare = np.full((HEIGHT, WIDTH), 0.25 * harshness * rng.random() ** 3, np.float32)
    if rng.random() < 0.35 * harshness:
        offsets = (_PIXELS - np.float32(rng.random(2) * SIZE)) @ np.float32(rng.normal(0, 1, (2, 2)))
        distance = cv2.magnitude(offsets[..., 0], offsets[..., 1]) / float(np.exp(rng.uniform(1.6, 4)))
        glare += np.exp(-(distance**2)) * float(rng.uniform(0.2, 1.2)) * (1 + 0.12 * _smooth(rng, 14))
    glare = glare.clip(0, 1)
    shine = np.float32(rng.uniform(230, 330) * np.exp(rng.normal(0, 0.06, 3)))
    image *= light
    return image + (shine - image) * cv2.merge([glare] * 3), glare


def _blurred(rng: Generator, image: np.ndarray, harshness: float) -> np.ndarray:
    image = cv2.GaussianBlur(image, (7, 7), 0.25 + (0.8 + 0.5 * harshness) * rng.random() ** 3)
    if rng.random() < 0.1 * harshness:
        reach = rng.integers(-2, 3, 2)
        streak = cv2.line(np.zeros((5, 5), np.float32), 2 - reach, 2 + reach, 1)
        image = cv2.filter2D(image, -1, streak / streak.sum())
    if rng.random() < 0.5:  # Cameras keep less of colour than of brightness, so thin lines turn grey.
        grey = cv2.transform(image, np.full((3, 3), 1 / 3))
        image = grey + cv2.GaussianBlur(image - grey, (7, 7), rng.uniform(0.6, 1.8))
    if rng.random() < 0.35:
        amount = rng.uniform(0.2, 1.1)
        image = cv2.addWeighted(image, 1 + amount, cv2.blur(image, (3, 3)), -amount, 0)
    return image


def _recorded(rng: Generator, image: np.ndarray, harshness: float) -> np.ndarray:
    """A camera's own colours, exposure, noise and compression."""
    exposure = rng.choice(
        [rng.uniform(0.25, 0.7), rng.uniform(0.7, 1), rng.uniform(1, 1.3)], p=[0.25, 0.6, 0.15]
    )
    cast = np.diag(np.exp(rng.normal(0, 0.16 * harshness) * np.array([1, 0, -0.7]) + rng.normal(0, 0.035, 3)))
    saturation, bleeding = rng.uniform(0.6, 1.45), rng.normal(0, 0.055, (3, 3))
    mixing = saturation * np.eye(3) + (1 - saturation) / 3 + bleeding - bleeding.mean(axis=1, keepdims=True)
    black = np.full(3, rng.uniform(-25, 25) * exposure)
    image = cv2.transform(image, np.column_stack([exposure * cast @ mixing, black]))
    first = rng.integers(3 * HEIGHT)
    image = cv2.scaleAdd(_GRAIN[first : first + HEIGHT], 5 * harshness * rng.random() ** 2, image)
    curve = 255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.22))
    picture = cv2.LUT(np.clip(image, 0, 255).astype(np.uint8), curve.astype(np.uint8))
    if rng.random() < 0.4:
        jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(65, 98))])[1]
        picture = cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
    return picture
