"""Packs and decks: every word and picture that the table shows."""
