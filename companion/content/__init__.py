"""The built-in pack, the spirits and their art. Data alone."""

from pathlib import Path

BUILTIN = Path(__file__).parent / "builtin"
LOCALE = BUILTIN.with_name("locale")
