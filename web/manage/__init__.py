"""The GM's pages beside the panel: decks, packs, backups, saved tables and set-up."""
