"""Reads any deck from one picture of each card."""
