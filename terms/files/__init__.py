"""Lists, tables and vocabularies to entries."""
