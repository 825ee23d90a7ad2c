"""Keys and values in, sentences in the table's language out."""
