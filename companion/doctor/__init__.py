"""Checks of an installation, for the command line and the page alike."""
