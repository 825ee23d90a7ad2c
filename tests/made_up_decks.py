"""Decks that nobody sells, and photos of them that nobody took."""

from functools import cache

import cv2
import numpy as np

from companion.decks.art.ordinary import ordinary_picture

WIDTH, HEIGHT = 250, 350
TABLES = {"baize": (62, 104, 38), "black mat": (24, 22, 22), "oak": (105, 150, 195), "linen": (200, 212, 218)}
FONT = cv2.FONT_HERSHEY_DUPLEX


@cache
def illustrated(number):
    """A card with a picture and a text of its own, in the frame that the whole deck shares."""
    random = np.random.default_rng(number)
    art = cv2.resize(random.integers(30, 230, (4, 4, 3), np.uint8), (206, 170), interpolation=cv2.INTER_CUBIC)
    for _ in range(22):
        corners = random.integers(0, (206, 170)) + random.integers(-30, 30, (4, 2))
        cv2.fillPoly(art, [corners], random.integers(0, 256, 3).tolist(), cv2.LINE_AA)
    face = np.full((HEIGHT, WIDTH, 3), 245, np.uint8)
    face[12:-12, 12:-12], face[22:192, 22:228], face[204:-22, 22:228] = (90, 50, 40), art, (205, 228, 238)
    for line in range(4):
        words = "".join(random.choice(list("aeinorst  hdl"), 18))
        cv2.putText(face, words, (30, 230 + 27 * line), FONT, 0.6, (30, 30, 30), 1, cv2.LINE_AA)
    return face


def numbered(number):
    """Near twins: one picture for all, and a small number in the corner."""
    face = illustrated(0).copy()
    face[24:70, 24:84] = 245
    cv2.putText(face, f"{number:02}", (30, 59), FONT, 1.15, (20, 20, 20), 2, cv2.LINE_AA)
    return face


def signed(number):
    """Four near twins to a picture. A small sign is round or square, and black or red."""
    face = illustrated(100 + number // 4).copy()
    face[24:64, 24:64] = 245
    colour = (30, 30, 200) if number % 2 else (20, 20, 20)
    if number // 2 % 2:
        face[33:55, 33:55] = colour
    else:
        cv2.circle(face, (44, 44), 12, colour, -1, cv2.LINE_AA)
    return face


@cache
def ordinary(card):
    return np.array(ordinary_picture(card, HEIGHT).convert("RGB"))[..., ::-1].copy()


def corners_at(x, y, turn=0.0, height=200):
    half = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (height * WIDTH / HEIGHT, height) / 2
    return (half @ cv2.getRotationMatrix2D((0, 0), turn, 1)[:, :2].T + (x, y)).astype(np.float32)


def in_two_rows(faces, seed=0):
    """Up to eight cards, apart and at any angle, for a picture of the default size."""
    random = np.random.default_rng(seed)
    places = [(x, y) for y in (190, 530) for x in (190, 490, 790, 1090)]
    return [
        (face, corners_at(*place, random.uniform(0, 360))) for face, place in zip(faces, places, strict=False)
    ]


def photo(cards, table="baize", size=(1280, 720), seed=0, slant=0.0):
    """`cards` are faces with their corners, the lowest first. The light is uneven and tinted."""
    random = np.random.default_rng(seed)
    grain = cv2.resize(random.normal(1, 0.04, (size[1] // 4, size[0] // 60)).astype(np.float32), size)
    picture = cv2.transform(grain, np.array(TABLES[table], np.float32)[:, None])
    for face, corners in cards:
        _lay(picture, face, corners)
    light = random.uniform(0.65, 0.95, (2, 3, 1)) * random.uniform(0.88, 1.05, 3)
    picture *= cv2.resize(light.astype(np.float32), size)
    whole = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]) * np.float32(size)
    leaning = whole + np.float32([(1, 0.5), (-1, 0.5), (0, 0), (0, 0)]) * np.float32(slant * size[0])
    onto = cv2.getPerspectiveTransform(whole, leaning)
    picture = cv2.warpPerspective(picture, onto, size, borderValue=TABLES["black mat"])
    picture = cv2.GaussianBlur(picture, (0, 0), 0.8) + 2.5 * random.standard_normal(picture.shape, np.float32)
    return picture.clip(0, 255).astype(np.uint8)


def in_bad_light(picture, cards, seed):
    """By turns as it is, out of focus, with a patch of glare on each card, or with a shadow across each."""
    random, kind = np.random.default_rng(seed), seed % 4
    if kind < 2:
        return cv2.GaussianBlur(picture, (0, 0), 1.1) if kind else picture
    patches = np.zeros((picture.shape[0] // 4, picture.shape[1] // 4), np.float32)
    for _, corners in cards:
        middle = (corners.mean(axis=0) + random.uniform(-60, 60, 2)) / 4
        cv2.ellipse(patches, (middle, (9, 16) if kind == 2 else (18, 70), random.uniform(0, 180)), 1, -1)
    patches = cv2.resize(cv2.GaussianBlur(patches, (0, 0), 2), picture.shape[1::-1])[..., None]
    return (picture + patches * (0.6 * (255 - picture) if kind == 2 else -0.35 * picture)).astype(np.uint8)


def _lay(picture, face, corners):
    left, top = np.maximum(corners.min(axis=0).astype(int) - 8, 0)
    right, bottom = corners.max(axis=0).astype(int) + 8
    patch = picture[top:bottom, left:right]
    size = patch.shape[1::-1]
    height = round(1.3 * np.linalg.norm(corners[0] - corners[3]))
    face = cv2.resize(face, (height * WIDTH // HEIGHT, height), interpolation=cv2.INTER_AREA)
    own = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]) * np.float32(face.shape[1::-1]) - 0.5
    onto = cv2.getPerspectiveTransform(own, corners - np.float32((left, top)))
    cover = cv2.warpPerspective(np.ones(face.shape[:2], np.float32), onto, size)
    patch *= 1 - 0.3 * cv2.GaussianBlur(cover, (0, 0), 1.5)[..., None]
    patch += cover[..., None] * (
        cv2.warpPerspective(face, onto, size, borderMode=cv2.BORDER_REPLICATE) - patch
    )
