"""Pictures of cards, drawn by code."""
