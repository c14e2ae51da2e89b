"""Which paper a full text, or a record of the user's, belongs to.

PMIDs and PMCIDs decide from the catalog alone. A shared DOI, title or text is only a hint, so the
few records that have no better tie are read from the corpus and compared.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice, product, starmap
from typing import NamedTuple

import numpy as np

from litrank.ingesting.corpus.columns import HINTS
from litrank.ingesting.corpus.document import PMID_LIMIT, Document, OwnRecord
from litrank.ingesting.corpus.keys import (
    Flags,
    Numbers,
    contains,
    distinct,
    doi_key,
    first_given,
    joined,
    last_of_each,
    looked_up,
)
from litrank.ingesting.corpus.selection import Records
from litrank.ingesting.corpus.titles import are_alike, authors_agree, titles_agree

_OPENING = 300
_MOST_RIVALS = 20
"""A record is compared with so many papers that share a key, since a supplement has thousands."""
_MADE_UP_ID = re.compile("[0-9a-f]{16}")


class Ids(NamedTuple):
    """The keys of the records to place."""

    pmid: Numbers
    pmcid: Numbers
    other: Numbers
    """The key of a paper that has neither."""
    is_own: Flags


class Rows(NamedTuple):
    """Some rows of a table, in order, and the paper of each."""

    records: Records
    rows: Numbers
    papers: Numbers


def pubmed_links(citations: Records) -> tuple[Numbers, Numbers]:
    """PMCIDs and their PMIDs. A link outlives a revision that omits it."""
    pairs = [(ids[ids != 0], pmids[ids != 0]) for ids, pmids in citations.by_file("pmcid", "pmid")]
    pmcids, pmids = (joined(pair[side] for pair in pairs) for side in (0, 1))
    latest = last_of_each(pmids)
    return pmcids[latest], pmids[latest]


def papers_by_id(ids: Ids, citations: Records, living: Numbers) -> tuple[Numbers, Flags]:
    """The key of each record's paper, and whether its PMID and its PMCID are at odds."""
    if not ids.pmcid.any():
        return first_given(ids.pmid, ids.other), np.zeros(len(ids.pmid), bool)
    # A PMCID goes to the PMID that PubMed links it to. Failing that, a record's own PMID is
    # believed, PMC's before the user's, unless PubMed links that one to another PMCID.
    pmcids, pmids = pubmed_links(citations)
    is_living = contains(living, pmids)
    believed = (ids.pmid != 0) & (ids.pmcid != 0) & ~contains(pmids, ids.pmid)
    by_pmcid = looked_up(
        ids.pmcid,
        *((pmcids[some], pmids[some]) for some in (is_living, ~is_living)),
        *((ids.pmcid[some], ids.pmid[some]) for some in (believed & ~ids.is_own, believed)),
    )
    at_odds = (ids.pmid != 0) & (ids.pmcid != 0) & (by_pmcid != ids.pmid)
    stands = ids.is_own | (ids.pmcid == 0)
    return first_given(ids.pmid * stands, by_pmcid, ids.pmcid, ids.other), at_odds


@dataclass
class _Paper:
    """What the records of a paper say of it, as far as they have been read."""

    key: int
    ids: dict[str, str | int] = field(default_factory=dict)
    """Its id of each kind. Each table of the user's has a kind of its own."""
    titles: set[str] = field(default_factory=set)
    authors: set[str] = field(default_factory=set)
    openings: set[str] = field(default_factory=set)
    part_of: "_Paper | None" = None

    def whole(self) -> "_Paper":
        return self.part_of.whole() if self.part_of else self

    def note(self, record: Document) -> None:
        ids: dict[str, str | int | None] = {"pmcid": record.pmcid, "doi": doi_key(record.doi)}
        ids["pmid"] = self.key < PMID_LIMIT and self.key
        # An export may hold a paper twice, under the numbers of two databases.
        if isinstance(record, OwnRecord) and not (record.export or _MADE_UP_ID.match(record.id)):
            ids[record.file] = record.id
        self.ids |= {kind: value for kind, value in ids.items() if value}
        self.titles.update(filter(None, [record.title]))
        self.authors.update(filter(None, [record.author]))
        self.openings.update(
            filter(None, [" ".join([*record.abstract[:3], *record.body[:1]])[:_OPENING]])
        )

    def may_be(self, other: "_Paper", hint: str) -> bool:
        kinds = (
            self.ids.keys()
            & other.ids.keys()
            & ({"pmid", "pmcid"} if hint == "doi" else self.ids.keys())
        )
        if any(self.ids[kind] != other.ids[kind] for kind in kinds):
            return False
        if hint == "doi":
            return _agree(self.titles, other.titles, titles_agree)
        if hint == "title_and_year":
            return _agree(self.authors, other.authors, authors_agree)
        return _agree(self.titles, other.titles, are_alike) and _agree(
            self.openings, other.openings, are_alike
        )

    def take(self, other: "_Paper") -> None:
        self.key, other.part_of = min(self.key, other.key), self
        self.ids |= other.ids
        self.titles |= other.titles
        self.authors |= other.authors
        self.openings |= other.openings


def _agree(ours: set[str], theirs: set[str], agree: Callable[[str, str], bool]) -> bool:
    return not (ours and theirs) or any(
        starmap(agree, islice(product(sorted(ours), sorted(theirs)), _MOST_RIVALS**2))
    )


def join_by_hints(
    citations: Records, living: Numbers, texts: Rows, own: Rows
) -> tuple[Numbers, Numbers]:
    """The papers that were compared, and their new keys. No two PMIDs are ever joined."""
    papers: dict[int, _Paper] = {}
    for hint in ("doi", *HINTS):
        # A title joins only the user's records, so NLM's files alone never pay for it.
        asking = (texts, own) if hint == "doi" else (own,)
        wanted = distinct(*(_keys(some, hint)[some.papers >= PMID_LIMIT] for some in asking))
        if not len(wanted):
            continue
        rows = citations.find(hint, wanted)
        rows = rows[contains(living, citations.column("pmid", rows))]
        in_pubmed = Rows(citations, rows, citations.column("pmid", rows))
        for group in _groups((in_pubmed, texts, own), hint, wanted, papers):
            rivals: list[_Paper] = []
            for paper in map(_Paper.whole, group):
                same = next(
                    (each for each in rivals if each is paper or each.may_be(paper, hint)), None
                )
                if same is None:
                    rivals = [*rivals, paper][:_MOST_RIVALS]
                elif same is not paper:
                    same.take(paper)
    new_keys = [paper.whole().key for paper in papers.values()]
    return np.array(list(papers), np.int64), np.array(new_keys, np.int64)


def _keys(some: Rows, hint: str) -> Numbers:
    # The ids of an abstract in a meeting's book are the book's.
    is_whole = some.records.column("part", some.rows) == 0
    return np.where(is_whole, some.records.column(hint, some.rows), 0)


def _groups(
    tables: Sequence[Rows], hint: str, wanted: Numbers, papers: dict[int, _Paper]
) -> Iterator[Iterable[_Paper]]:
    """The papers of each wanted key that several share. Their records are noted in `papers`."""
    columns = [_keys(table, hint) for table in tables]
    keys, owners = joined(columns), joined(table.papers for table in tables)
    is_wanted = contains(wanted, keys)
    keys, owners = np.unique([keys[is_wanted], owners[is_wanted]], axis=1)
    shared = distinct(keys[1:][keys[1:] == keys[:-1]])
    for table, column in zip(tables, columns, strict=True):
        chosen = contains(shared, column)
        records = table.records.read(table.rows[chosen])
        for owner, record in zip(table.papers[chosen].tolist(), records, strict=True):
            papers.setdefault(owner, _Paper(owner)).whole().note(record)
    is_shared = contains(shared, keys)
    pairs = zip(keys[is_shared].tolist(), owners[is_shared].tolist(), strict=True)
    for _, group in groupby(pairs, lambda pair: pair[0]):
        yield [papers[owner] for _, owner in group]
