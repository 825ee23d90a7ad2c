"""Draws docs/pictures/wiring.svg from the default pins: `python tools/draw_wiring.py`. Needs schemdraw."""

from math import cos, radians, sin
from pathlib import Path

import schemdraw
from schemdraw import elements as elm
from schemdraw.segments import Segment

from hardware.pins import mock_pins
from hardware.wiring import USUAL_PINS, Part

OUT = Path(__file__).parents[1] / "docs" / "pictures" / "wiring.svg"
COLOURS = {"beacon": "#c2410c", "lantern": "#7e22ce", "buzzer": "#0369a1", "button": "#15803d"}
COLOURS |= {"table_button": "#a16207"}
COLOURS |= {"(3.3 V)": "#b91c1c", "(5 V)": "#b91c1c"}
SUPPLIES = {"GND": "ground", "3V3": "(3.3 V)", "5V": "(5 V)"}
HEADER = mock_pins().board_info.headers["J8"].pins
PITCH, LEFT, ROW = 0.7, 7.5, 3.3


def place_of(gpio: int) -> int:
    return next(place for place, pin in HEADER.items() if pin.name == f"GPIO{gpio}")


def header(drawing: schemdraw.Drawing, pins: dict[Part, int]) -> None:
    parts = {place_of(gpio): part for part, gpio in pins.items()}
    drawing += (
        elm.Label().at((PITCH / 2, 1.2)).label("The header, from above,\nwith the USB ports at the bottom")
    )
    for place, pin in HEADER.items():
        row, right = divmod(place - 1, 2)
        name = parts.get(place, SUPPLIES.get(pin.name, ""))
        colour = COLOURS.get(name, "black" if name else "#999")
        dot = elm.Dot(radius=0.2, open=not name).at((right * PITCH, -row * PITCH)).color(colour)
        text = f"{place}  {name}" if right else f"{name}  {place}"
        drawing += dot.right().label(text.strip(), loc="right" if right else "left", ofst=0.15)


def lead(drawing: schemdraw.Drawing, part: Part, row: float) -> None:
    gpio = USUAL_PINS[part]
    label = f"{part}: GPIO {gpio}\npin {place_of(gpio)}"
    drawing += (
        elm.Dot(radius=0.15).right().at((LEFT, -row * ROW)).color(COLOURS[part]).label(label, loc="left")
    )


def light(drawing: schemdraw.Drawing, resistor: str) -> None:
    drawing += elm.ResistorIEC().right().label(resistor)
    drawing += elm.LED().right().label("long leg", loc="bottom", halign="right")
    drawing += elm.Ground()


def sounder(drawing: schemdraw.Drawing, x: float, y: float) -> None:
    """A buzzer's symbol, which schemdraw lacks: a bowl on two legs."""
    bowl = [(0.7 * cos(radians(turn)), 1 - 0.7 * sin(radians(turn))) for turn in range(0, 181, 10)]
    symbol = elm.Element()
    symbol.segments += [Segment([*bowl, bowl[0]])]
    symbol.segments += [Segment([(side * 2.25, 0), (side * 0.3, 0), (side * 0.3, 0.37)]) for side in (-1, 1)]
    drawing += symbol.right().at((x, y))
    for across, up, text in (-0.8, 0.25, "+"), (0.8, 0.25, "−"), (0, 1.3, "piezo buzzer"):
        drawing += elm.Label().at((x + across, y + up)).label(text)


def buzzer(drawing: schemdraw.Drawing) -> None:
    drawing += elm.Line().right(1.5).dot()
    x, y = drawing.here
    sounder(drawing, x + 2.25, y)
    drawing += elm.Line().at((x + 4.5, y)).down(1.4).dot()
    drawing += elm.Line().at((x, y)).down(1.4)
    drawing += elm.ResistorIEC().right(4.5).label("10 kΩ pull-down", loc="bottom")
    drawing += elm.Ground()


def main() -> None:
    drawing = schemdraw.Drawing(canvas="svg", show=False, bgcolor="white", fontsize=12, margin=0.6)
    header(drawing, USUAL_PINS)
    lead(drawing, "beacon", 0)
    light(drawing, "470 Ω")
    lead(drawing, "buzzer", 1)
    buzzer(drawing)
    lead(drawing, "lantern", 2.4)
    light(drawing, "2.2 kΩ")
    for button, row in ("button", 3.3), ("table_button", 4.1):
        lead(drawing, button, row)
        drawing += elm.Button().right(6).label("closed while held", loc="bottom")
        drawing += elm.Ground()
    drawing.save(str(OUT))


if __name__ == "__main__":
    main()
