from pathlib import Path

from hardware.wiring import USUAL_PINS

DOCS = Path(__file__).parents[2] / "docs"


def test_the_diagram_and_the_guide_have_the_default_pins():
    diagram, guide = (
        (DOCS / name).read_text("utf-8") for name in ("pictures/wiring.svg", "builder/parts.md")
    )
    for part, pin in USUAL_PINS.items():
        assert f"{part}: GPIO {pin}<" in diagram, "run tools/draw_wiring.py"
        assert f"| {pin} |" in guide
