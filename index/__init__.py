"""Text to tokens, terms to queries, and building and querying Lucene."""
