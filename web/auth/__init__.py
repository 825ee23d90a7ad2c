"""The GM's code, pairing a browser, and guarding routes."""
