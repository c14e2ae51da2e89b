"""The open index, the lists that it keeps, and one question to it."""
