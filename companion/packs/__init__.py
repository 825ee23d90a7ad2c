"""Content packs: their schema, loading, checking, storing, links to cards, and page import."""
