"""Automatic backups, downloading and restoring one, and recovery from a corrupt journal."""
