"""Plays a hidden-role game that a pack describes, with the box as its moderator."""
