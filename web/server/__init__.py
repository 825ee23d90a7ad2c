"""The HTTP server, its limits, and reading request bodies."""
