"""What a name means: entries to queries, and their mentions in a text."""
