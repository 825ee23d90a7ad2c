"""Cameras and the panel. Knows no game."""
