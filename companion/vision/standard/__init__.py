"""Reads ordinary playing cards by their corner indices, with nothing taught."""
