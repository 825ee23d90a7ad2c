"""Sentences to speech, and sound to the Pi's speaker. What is said, and when, is the engine's."""
