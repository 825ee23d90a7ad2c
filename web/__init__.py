"""The GM's page and the table's display."""
