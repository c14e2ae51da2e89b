"""The sources of exports that litrank knows, as `exports.toml` describes them."""

import tomllib
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from litrank.base.tables import heading
from litrank.base.written_dates import DateOrder

USUAL = "usual"
TEXT_PARTS = ("title", "text", "inverted_text", "body")
_SETTINGS = ("tags", "pmid_where", "date_order", "comma_lists", "given_name_first")


@dataclass(frozen=True, eq=False)
class Export:
    """How one source writes its records. The one called `usual` stands for a user's own corpus."""

    name: str
    signs: Sequence[frozenset[str]]
    headings: Mapping[str, Sequence[str]]
    """For each part of a paper, the headings that may hold it, the best first."""
    tags: bool = False
    pmid_where: Sequence[Sequence[str]] = ()
    date_order: DateOrder | None = None
    comma_lists: bool = False
    given_name_first: bool = False

    @property
    def is_known(self) -> bool:
        return self.name != USUAL


@cache
def exports() -> dict[str, Export]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {name: _export(name, dict(entry), table[USUAL]) for name, entry in table.items()}


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """What `Publication Date`, `publication_date` and `publicationDate` have in common."""
    return heading(name).replace(" ", "")


@cache
def text_headings() -> frozenset[str]:
    """Every heading under which some source keeps a title or other text, as its key."""
    parts = (export.headings.get(part, ()) for export in exports().values() for part in TEXT_PARTS)
    return frozenset(column_key(name) for names in parts for name in names)


def recognise(headings: Set[str]) -> Export:
    """The source of a file with these headings, each of which has been through `heading`."""
    for export in exports().values():
        if any(sign <= headings for sign in export.signs):
            return export
    return exports()[USUAL]


def _export(name: str, entry: dict[str, Any], usual: dict[str, list[str]]) -> Export:
    signs = [frozenset(map(heading, sign)) for sign in entry.pop("signs", ())]
    settings = {key: entry.pop(key) for key in _SETTINGS if key in entry}
    if name != USUAL and not settings.get("tags"):
        entry |= {part: [*entry.get(part, ()), *names] for part, names in usual.items()}
    return Export(name, signs, entry, **settings)
