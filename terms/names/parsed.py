"""Terms that are ready to be counted, in a form that is quick to keep and to load."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from litrank.base.errors import UsageError, abridged
from litrank.terms.names.queries import Query, labels, without_names

_ENCODER, _DECODER = msgspec.msgpack.Encoder(), msgspec.msgpack.Decoder(Query)


class Term(NamedTuple):
    name: str
    query: Query
    written: str = ""
    """The term as its list writes it, where that says more than the name."""
    id: str | None = None
    identity: tuple[str, ...] = ()
    """Its own names in a standard spelling, which tell when two terms are the same."""


@dataclass(frozen=True, eq=False)
class Terms:
    """A list for each part of a term. Queries stay encoded until one is needed."""

    names: list[str]
    written: list[str]
    ids: list[str | None]
    identities: list[tuple[str, ...]]
    queries: list[bytes]
    digests: list[int]
    label_counts: list[int]
    columns: dict[str, list[Any]] = field(default_factory=dict)
    """The other columns of the user's table."""

    @classmethod
    def of(cls, terms: Sequence[Term], columns: dict[str, list[Any]] | None = None) -> Self:
        queries = [_ENCODER.encode(term.query) for term in terms]
        return cls(
            names=[term.name for term in terms],
            written=[term.written or term.name for term in terms],
            ids=[term.id for term in terms],
            identities=[term.identity for term in terms],
            queries=queries,
            digests=list(map(digest, queries)),
            label_counts=[len(labels(term.query)) for term in terms],
            columns=columns or {},
        )

    @classmethod
    def searching(cls, queries: Iterable[Query]) -> Self:
        return cls.of([Term("", query) for query in queries])

    def __len__(self) -> int:
        return len(self.names)

    def query(self, position: int) -> Query:
        query: Query = _DECODER.decode(self.queries[position])
        return query

    def query_of(self, name: str) -> Query:
        """The query of the term with this id or name, in any case if none has it exactly."""
        for fold in (str, str.casefold):
            rows = zip(self.ids, self.names, self.written, strict=True)
            found = [
                at for at, row in enumerate(rows) if fold(name) in map(fold, filter(None, row))
            ]
            if len({self.digests[at] for at in found}) == 1:
                return self.query(found[0])
            if found:
                others = abridged(self.ids[at] or self.written[at] for at in found)
                raise UsageError(
                    f"several entries of the list are called {name!r}; give one of {others}"
                )
        raise UsageError(f"the list has no entry called {name!r}; give a row's target or its id")

    def take(self, positions: Iterable[int]) -> Self:
        chosen = list(positions)
        parts = (getattr(self, part.name) for part in fields(self) if part.name != "columns")
        lists: list[Any] = [[values[at] for at in chosen] for values in parts]
        columns = {name: [values[at] for at in chosen] for name, values in self.columns.items()}
        lists.append(columns)
        return type(self)(*lists)

    def without(self, labels: Sequence[str]) -> Self:
        """These terms with some of their names dropped. Only the terms that have one change."""
        if not labels:
            return self
        unwanted = {label.strip().lower() for label in labels}
        # Most queries need no decoding: an ASCII name shows in their bytes.
        hints = [label.encode() if label.isascii() else b"" for label in unwanted]
        queries, digests = list(self.queries), list(self.digests)
        for at, encoded in enumerate(map(bytes.lower, self.queries)):
            if any(map(encoded.__contains__, hints)):
                queries[at] = _ENCODER.encode(without_names(self.query(at), unwanted))
                digests[at] = digest(queries[at])
        return replace(self, queries=queries, digests=digests)

    def same_as(self, identity: tuple[str, ...]) -> list[int]:
        """The terms whose own names include these, or lie among them."""
        mine = set(identity)
        sharing = {position for name in mine for position in self._holders.get(name, ())}
        return [
            position
            for position in sorted(sharing)
            if mine <= (theirs := set(self.identities[position])) or theirs <= mine
        ]

    @cached_property
    def keys(self) -> NDArray[np.uint64]:
        """The number under which each term's documents are cached."""
        return np.array(self.digests, np.uint64)

    @cached_property
    def label_starts(self) -> NDArray[np.int64]:
        """Where each term's labels start among those of all terms, and where the last ones end."""
        return np.append(0, np.cumsum(self.label_counts, dtype=np.int64))

    @cached_property
    def name_order(self) -> NDArray[np.int64]:
        """Each name's place in the alphabet."""
        return np.argsort(sorted(range(len(self)), key=self.names.__getitem__))

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        holders: dict[str, list[int]] = {}
        for position, identity in enumerate(self.identities):
            for name in identity:
                holders.setdefault(name, []).append(position)
        return holders


@dataclass(frozen=True, eq=False)
class ParsedList:
    terms: Terms
    entries: int
    checksum: str
    is_genes: bool
    """Its names have the shape of gene symbols, whether or not they were matched as such."""
    is_matched_as_genes: bool
    problems: list[tuple[str, str]]
    """The entries that cannot be searched, and why."""
    notices: list[str] = field(default_factory=list)
    other_names: bytes = b""
    """For an alias table, encoded: the entry of each id, and of each alias that has only one."""
    held: bytes | None = None
    """The list as it was read, for a provenance file to hold."""

    def find(self, name: str, *, by_alias: bool) -> int | None:
        """The entry with this main name, else with it in another case, else with this alias."""
        for places, key in ((self._by_name, name), (self._by_folded_name, name.casefold())):
            if key in places:
                return places[key]
        return self._by_other_name.get(name.casefold()) if by_alias else None

    def find_id(self, name: str) -> int | None:
        # Ensembl's ids may end in a version.
        return self._by_other_name.get(f"\0{name.casefold().partition('.')[0]}")

    @cached_property
    def _by_name(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.terms.names)}

    @cached_property
    def _by_folded_name(self) -> dict[str, int | None]:
        places: dict[str, int | None] = {}
        for at, name in enumerate(map(str.casefold, self.terms.names)):
            places[name] = None if name in places else at
        return places

    @cached_property
    def _by_other_name(self) -> dict[str, int]:
        return msgspec.msgpack.decode(self.other_names, type=dict[str, int])


def digest(data: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest())
