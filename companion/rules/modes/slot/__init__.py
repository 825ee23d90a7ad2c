"""A convention slot: a group of strangers, a programme of games, and a clock that they must fit."""
