"""Encounters that a pack writes in steps."""
