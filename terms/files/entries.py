"""What every reader of names returns."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import msgspec

Kind = Literal["list", "vocabulary", "genes", "sets"]


class Entry(NamedTuple):
    """One item of a list."""

    name: str
    """Shown in results."""
    term: str
    """As a list or lexicon writes it (`a|b`, or an expression). Otherwise it is the name."""
    id: str | None = None
    aliases: tuple[str, ...] = ()
    """Other names, each literal text. For a gene set, its members."""
    full_name: str | None = None
    """A gene's approved name, which is among the aliases too."""
    other_ids: tuple[str, ...] = ()
    """Such as `HGNC:5` and `ENSG00000121410`."""
    minor: bool = False
    """Whether this is a gene that codes for no protein."""
    narrower: tuple[tuple[str, ...], ...] = ()
    """The aliases of each MeSH concept that is not the heading's own, its preferred term first."""
    trade_names: tuple[str, ...] = ()
    """The aliases that MeSH marks as a brand or a laboratory's code."""
    kind_of: tuple[str, ...] = ()
    """For a disease, the ids of all that stand above it in MeSH's tree."""


@dataclass(frozen=True)
class TermList:
    name: str
    """What messages call the list."""
    kind: Kind
    """`genes` is gene_info or HGNC, `vocabulary` is MeSH, OBO or a lexicon, and `sets` is GMT."""
    entries: list[Entry]
    heading: str | None = None
    """The heading of the column of names, if it has one."""
    columns: dict[str, list[object]] = field(default_factory=dict)
    """A table's other columns, each with a value for every entry."""
    outdated: bool = False
    """Whether these are diseases or drugs as 0.2.0 chose them, which a new download replaces."""

    @property
    def checksum(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self.entries)).hexdigest()


def other_names(name: str, names: Iterable[str]) -> tuple[str, ...]:
    """The names in order, each once, without `name` itself and without empty ones."""
    distinct = dict.fromkeys(names)
    distinct.pop(name, None)
    distinct.pop("", None)
    return tuple(distinct)
