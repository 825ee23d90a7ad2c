"""Encounters that a pack writes as steps, and the game that plays them."""
