"""Word lists, as text files. The lines that start with # say what a list is, and its source."""

import re
from pathlib import Path


def lines_of(name: str) -> list[str]:
    lines = Path(__file__).with_name(f"{name}.txt").read_text("utf-8").splitlines()
    return [line.partition(" #")[0].rstrip() for line in lines if line and line[0] != "#"]


def words_of(name: str) -> frozenset[str]:
    return frozenset(" ".join(lines_of(name)).split())


def phrases_of(name: str) -> list[str]:
    """For a list whose phrases are divided by commas, bars or line ends."""
    return [phrase for line in lines_of(name) for phrase in re.split(r", |\|", line)]
