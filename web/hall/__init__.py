"""The hall's board, which is an app of its own."""
