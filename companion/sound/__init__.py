"""The beds and the effects, made from noise and sine waves, and a mixer. Knows no game."""
