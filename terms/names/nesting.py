"""Finding the names that lie inside longer phrases."""

from collections.abc import Container, Iterable, Iterator


def nested(phrases: Iterable[str], names: Container[str]) -> Iterator[tuple[int, str]]:
    """Each run of words that is a name and part of a longer phrase, with that phrase's place."""
    for place, phrase in enumerate(phrases):
        words = phrase.split(" ")
        for start in range(len(words)):
            part = ""
            for word in words[start:]:
                part = f"{part} {word}" if part else word
                if part in names and part != phrase:
                    yield place, part
