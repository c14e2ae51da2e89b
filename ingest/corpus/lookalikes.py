"""Records that share no PMID or PMCID, and may yet be one paper.

A shared DOI, title or row is only a hint, so those few records are read and compared.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, product, starmap
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from litrank.ingesting.corpus.catalog_rows import Records
from litrank.ingesting.corpus.columns import HINTS
from litrank.ingesting.corpus.document import PMID_LIMIT, Document, OwnRecord
from litrank.ingesting.corpus.keys import Numbers, contains, distinct, doi_key, joined
from litrank.ingesting.corpus.titles import are_alike, authors_agree, titles_agree

_TESTS: dict[str, dict[str, Callable[[str, str], bool]]] = {
    "doi": {"title": titles_agree},
    "title_and_year": {"author": authors_agree},
    "id_and_start": {"title": are_alike, "text": are_alike},
    "id_and_end": {"title": are_alike, "text": are_alike},
}
"""For each hint, the parts that must agree where both papers have them."""
_CHARACTERS = 300
_MOST_RIVALS = 20  # A supplement's thousands of abstracts may share one DOI.
_MADE_UP_ID = re.compile("[0-9a-f]{16}")


class Rows(NamedTuple):
    """Some rows of a table, in order, and the paper of each."""

    records: Records
    rows: Numbers
    papers: Numbers

    def keys(self, hint: str) -> Numbers:
        """The ids of an abstract in a meeting's book are the book's, so it has none."""
        is_whole = self.records.column("part", self.rows) == 0
        return np.where(is_whole, self.records.column(hint, self.rows), 0)


class _Paper:
    """What the records of a paper say of it, as far as they have been read."""

    def __init__(self, key: int) -> None:
        self.key = key
        self.ids: dict[str, object] = {"pmid": key} if key < PMID_LIMIT else {}
        self.parts: defaultdict[str, set[str]] = defaultdict(set)
        self.joined_to: _Paper | None = None

    def whole(self) -> "_Paper":
        paper = self
        while paper.joined_to:
            paper = paper.joined_to
        return paper

    def note(self, record: Document) -> None:
        ids = {"pmcid": record.pmcid, "doi": doi_key(record.doi)}
        # A table's ids tell its rows apart. An export may hold a paper under two databases' ids.
        if isinstance(record, OwnRecord) and not (record.export or _MADE_UP_ID.match(record.id)):
            ids[record.file] = record.id
        self.ids |= {kind: value for kind, value in ids.items() if value}
        text = " ".join([*record.abstract, *record.body[:1]])
        for name, part in (("title", record.title), ("author", record.author), ("text", text)):
            if part and len(self.parts[name]) < _MOST_RIVALS:
                self.parts[name].add(part[:_CHARACTERS])

    def may_be(self, other: "_Paper", hint: str) -> bool:
        kinds = {"pmid", "pmcid"} if hint == "doi" else self.ids.keys()
        if any(
            self.ids[kind] != other.ids[kind] for kind in kinds & self.ids.keys() & other.ids.keys()
        ):
            return False
        return all(
            any(starmap(agree, product(self.parts[name], other.parts[name])))
            for name, agree in _TESTS[hint].items()
            if self.parts[name] and other.parts[name]
        )

    def take(self, other: "_Paper") -> None:
        self.key, other.joined_to = min(self.key, other.key), self
        self.ids |= other.ids
        for name, parts in other.parts.items():
            self.parts[name] = set(sorted(self.parts[name] | parts)[:_MOST_RIVALS])


def join_lookalikes(
    citations: Records, living: Numbers, texts: Rows, own: Rows
) -> tuple[Numbers, Numbers]:
    """The papers that were compared, and their new keys. No two PMIDs are ever joined."""
    papers: dict[int, _Paper] = {}
    for hint in ("doi", *HINTS):
        # Only the user's records are sought by their wording, so NLM's files never pay for that.
        seeking = (texts, own) if hint == "doi" else (own,)
        wanted = distinct(*(some.keys(hint)[some.papers >= PMID_LIMIT] for some in seeking))
        if not len(wanted):
            continue
        rows = citations.find(hint, wanted)
        rows = rows[contains(living, citations.column("pmid", rows))]
        in_pubmed = Rows(citations, rows, citations.column("pmid", rows))
        for group in _groups((in_pubmed, texts, own), hint, wanted, papers):
            _join(group, hint)
    new_keys = [paper.whole().key for paper in papers.values()]
    return np.array(list(papers), np.int64), np.array(new_keys, np.int64)


def _groups(
    tables: Sequence[Rows], hint: str, wanted: Numbers, papers: dict[int, _Paper]
) -> Iterator[list[_Paper]]:
    """The papers of each wanted key that several share. Their records are noted in `papers`."""
    columns = [table.keys(hint) for table in tables]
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
    for _, group in groupby(pairs, itemgetter(0)):
        yield [papers[owner] for _, owner in group]


def _join(group: Sequence[_Paper], hint: str) -> None:
    """Each paper joins the first before it that it may be."""
    rivals: list[_Paper] = []
    for paper in map(_Paper.whole, group):
        if paper in rivals:
            continue
        if same := next((rival for rival in rivals if rival.may_be(paper, hint)), None):
            same.take(paper)
        elif len(rivals) < _MOST_RIVALS:
            rivals.append(paper)
