"""Never lose a game: backups, restoring from them, and what is done with a damaged journal."""
