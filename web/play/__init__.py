"""What is open during a game: the GM's panel, the display and the JSON API."""
