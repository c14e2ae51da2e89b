"""Dumps to dated JSONL documents, and downloads."""
