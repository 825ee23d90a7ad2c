"""Table Companion: a box that reads real cards, keeps time and tells the story."""
