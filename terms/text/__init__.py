"""Tokens, symbols, sentences and plurals. The index's format depends on this folder."""
