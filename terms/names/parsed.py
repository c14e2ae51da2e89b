"""Terms that are ready to be counted, in a form that is quick to keep and to load."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from litrank.base.checksums import digest
from litrank.base.errors import UsageError, abridged
from litrank.base.stored_list import StoredList
from litrank.terms.names.name_index import Hit, NameIndex, exact_key, id_key
from litrank.terms.names.queries import Query, labels, without_names

_PAGE = 32
_NOT_STORED = StoredList(None, None, None)
_ENCODER, _DECODER = msgspec.msgpack.Encoder(), msgspec.msgpack.Decoder(Query)


class Term(NamedTuple):
    name: str
    query: Query
    written: str = ""
    """The term as its list writes it, where that says more than the name."""
    id: str | None = None
    identity: tuple[str, ...] = ()
    """Its own names in a standard spelling, which tell when two terms are the same."""
    read_as: str | None = None
    """The entry that it was looked up as."""
    kind: str = ""
    """`genes`, `diseases` or `drugs`, where that is known."""
    is_unknown: bool = False
    """Whether it was looked up in vain."""


@dataclass(frozen=True, eq=False)
class Terms:
    """A list for each part of a term. Queries stay encoded until one is needed."""

    names: list[str]
    written: list[str]
    ids: list[str | None]
    identities: list[tuple[str, ...]]
    read_as: list[str | None]
    kinds: list[str]
    are_unknown: list[bool]
    queries: list[bytes]
    digests: list[int]
    label_counts: list[int]

    @classmethod
    def of(cls, terms: Sequence[Term]) -> Self:
        queries = [_ENCODER.encode(term.query) for term in terms]
        return cls(
            names=[term.name for term in terms],
            written=[term.written or term.name for term in terms],
            ids=[term.id for term in terms],
            identities=[term.identity for term in terms],
            read_as=[term.read_as for term in terms],
            kinds=[term.kind for term in terms],
            are_unknown=[term.is_unknown for term in terms],
            queries=queries,
            digests=list(map(digest, queries)),
            label_counts=[len(labels(term.query)) for term in terms],
        )

    @classmethod
    def joined(cls, lists: Sequence[Self]) -> Self:
        parts = ((getattr(each, part.name) for each in lists) for part in fields(cls))
        return cls(*(list(chain.from_iterable(part)) for part in parts))

    @classmethod
    def searching(cls, queries: Iterable[Query]) -> Self:
        return cls.of([Term("", query) for query in queries])

    def __len__(self) -> int:
        return len(self.names)

    def query(self, position: int) -> Query:
        query: Query = _DECODER.decode(self.queries[position])
        return query

    def position_of(self, name: str) -> int:
        """That of the term with this id or name, in any case if none has it exactly."""
        for fold in (str, str.casefold):
            rows = zip(self.ids, self.names, self.written, self.read_as, strict=True)
            found = [at for at, row in enumerate(rows) if fold(name) in map(fold, _names_in(*row))]
            if len({self.digests[at] for at in found}) == 1:
                return found[0]
            if found:
                others = abridged(self.ids[at] or self.written[at] for at in found)
                raise UsageError(
                    f"several entries of the list are called {name!r}; give one of {others}"
                )
        raise UsageError(f"the list has no entry called {name!r}; give a row's target or its id")

    def take(self, positions: Iterable[int]) -> Self:
        chosen = list(positions)
        lists = (getattr(self, part.name) for part in fields(self))
        return type(self)(*([values[at] for at in chosen] for values in lists))

    def without(self, labels: Sequence[str]) -> Self:
        """These terms with some of their names dropped. `SOD1: ALS` drops one from SOD1 alone."""
        if not labels:
            return self
        unwanted = {label.strip().lower() for label in labels}
        queries, digests = list(self.queries), list(self.digests)
        # Most queries need no decoding: the longest word of an ASCII name shows in their bytes.
        ends = (label.rpartition(": ")[2] for label in unwanted)
        words = (max(re.findall(r"\w+", end), key=len, default="") for end in ends)
        hints = [word.encode() if word.isascii() else b"" for word in words]
        for at, encoded in enumerate(map(bytes.lower, self.queries)):
            if any(map(encoded.__contains__, hints)):
                row = _names_in(self.ids[at], self.names[at], self.written[at], self.read_as[at])
                starts = [f"{name.lower()}: " for name in row]
                own = {label.removeprefix(start) for label in unwanted for start in starts}
                queries[at] = _ENCODER.encode(without_names(self.query(at), own))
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


@dataclass(frozen=True)
class OwnRows:
    """The rows of a table that has columns of its own. Several may name one term."""

    numbers: list[int]
    terms: list[int]
    names: list[str]
    ids: list[str | None]
    columns: dict[str, list[Any]]

    @classmethod
    def of(cls, rows: Sequence[tuple[int, int, Term]], columns: dict[str, list[Any]]) -> Self:
        numbers, positions, terms = map(list, zip(*rows, strict=True))
        own = {name: [values[at] for at in numbers] for name, values in columns.items()}
        return cls(numbers, positions, [t.name for t in terms], [t.id for t in terms], own)


@dataclass(frozen=True, eq=False)
class ParsedList:
    pages: list[msgspec.Raw]
    """Its `Terms`, a few at a time, so that one name is looked up without decoding them all."""
    checksum: str
    is_genes: bool
    """Its names have the shape of gene symbols, whether or not they were matched as such."""
    is_matched_as_genes: bool
    problems: list[tuple[str, str]]
    """The entries that cannot be searched, and why."""
    kind: str
    """Which of the workspace's genes, diseases and drugs it is, if any."""
    own_rows: OwnRows | None = None
    index: NameIndex | None = None
    """Only a vocabulary or an alias table has one."""
    concepts: list[msgspec.Raw] = field(default_factory=list)
    """The pages of the narrower concepts under its entries. Their positions are below zero."""
    protein_names: str = ""
    """One a line: the phrases, such as `alanine aminotransferase`, that start a gene's name."""
    notices: list[str] = field(default_factory=list)
    stored: StoredList = _NOT_STORED

    @cached_property
    def terms(self) -> Terms:
        return Terms.joined(list(map(_PAGE_DECODER.decode, self.pages)))

    @cached_property
    def meanings(self) -> Terms:
        """All that a name can be read as: its entries, and then the narrower concepts."""
        return Terms.joined([self.terms, *map(_PAGE_DECODER.decode, self.concepts)])

    def find(self, keys: Iterable[str]) -> Iterable[Hit]:
        return self.index.find(keys) if self.index else ()

    def has_id(self, position: int, text: str) -> bool:
        is_name = any(self.find([exact_key(text)]))
        return not is_name and any(hit.position == position for hit in self.find([id_key(text)]))

    def meaning(self, position: int) -> Term:
        page, at = divmod(max(position, ~position), _PAGE)
        terms = _PAGE_DECODER.decode((self.concepts if position < 0 else self.pages)[page])
        name, query = terms.names[at], terms.query(at)
        return Term(name, query, "", terms.ids[at], terms.identities[at], kind=terms.kinds[at])


_PAGE_DECODER = msgspec.msgpack.Decoder(Terms)


def paged(terms: Sequence[Term]) -> list[msgspec.Raw]:
    pages = (Terms.of(terms[at : at + _PAGE]) for at in range(0, len(terms), _PAGE))
    return [msgspec.Raw(_ENCODER.encode(page)) for page in pages]


def _names_in(id: str | None, name: str, written: str, read_as: str | None) -> Iterable[str]:
    return filter(None, (id, name, written, read_as, *name.split("|")))
