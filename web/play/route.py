"""Where the display draws the stops of a route: they zigzag up the picture."""

WIDTH, HEIGHT = 640, 1160
MARGIN = 165


def stops_of(count: int) -> list[tuple[int, int]]:
    rise = (HEIGHT - 2 * MARGIN) / (count - 1)
    return [
        (WIDTH - MARGIN if stop % 2 else MARGIN, round(HEIGHT - MARGIN - stop * rise))
        for stop in range(count)
    ]


def points(stops: list[tuple[int, int]]) -> str:
    return " ".join(f"{x},{y}" for x, y in stops)
