"""Decks: the built-in ones, and teaching, storing, importing, drawing and printing them."""
