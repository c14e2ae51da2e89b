"""A list or an ontology as a provenance file holds it."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class StoredList:
    """It stands in for its file when a question is asked again."""

    file: str | None
    """The name to show. It is never opened."""
    md5: str | None
    """Of the file as it was."""
    data: bytes | None
    """Compressed by gzip. A vocabulary of the workspace has none: its checksum finds it."""
    cells: dict[int, list[Any]] = field(default_factory=dict)
    """Of a table's own columns, only the rows that the result shows, by their numbers."""
