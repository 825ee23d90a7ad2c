"""Reads ordinary playing cards by their corner indices, with nothing taught."""

from companion.vision.standard.reader import StandardReader

__all__ = ["StandardReader"]
