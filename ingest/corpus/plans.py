"""Which records make up each paper, after revisions, versions, deletions and full text.

The answer depends on the corpus files alone, never on the order in which they arrived. All of
PubMed passes through here at once, so each large array is let go as soon as it has served.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from litrank.ingesting.corpus.catalog_rows import FileRows, Records
from litrank.ingesting.corpus.columns import IDS
from litrank.ingesting.corpus.keys import (
    Numbers,
    contains,
    distinct,
    ends_of_runs,
    first_given,
    joined,
    looked_up,
)
from litrank.ingesting.corpus.lookalikes import Rows, join_lookalikes
from litrank.ingesting.corpus.paper_ids import Ids, papers_by_id

PLAN = np.dtype([("paper", "i8"), ("file", "i4"), ("row", "i4"), ("size", "i4")])
"""One record to index. The records of a paper are adjacent: PubMed's, PMC's, then the user's."""

Plan = NDArray[np.void]


class Resolution(NamedTuple):
    plan: Plan
    at_odds: Plan
    """The records whose PMID is not the one that their PMCID leads to."""


def resolve(
    names: Sequence[str], selected: Mapping[str, FileRows], numbers: Mapping[str, int]
) -> Resolution:
    """The papers in the selected rows of some files, which are named in order of precedence."""

    def records(*kinds: str) -> Records:
        files = [(numbers[name], selected[name]) for name in names if name in selected]
        return Records([file for file in files if file[1].manifest.source.kind in kinds])

    citations = records("pubmed")
    pmids = citations.column("pmid")
    rows, deleted = _surviving(citations, pmids)
    living = pmids[rows]
    del pmids
    texts, own = records("package", "articles"), records("own")
    others, ranks, at_odds = _other_records(texts, own, citations, living, deleted)

    # Each record moves up to the first of its paper, so that files are still read in order.
    leaders = _leaders(others["paper"], living, rows, len(citations))
    del living
    order = np.lexsort((ranks, leaders))
    others = others[order]
    rows.sort()
    places = rows.searchsorted(leaders[order], "right") + np.arange(len(others))
    del leaders, order, ranks
    plan = np.empty(len(rows) + len(others), PLAN)
    plan[places] = others
    del others
    is_citation = np.ones(len(plan), bool)
    is_citation[places] = False
    _fill(plan, np.arange(len(plan), dtype=np.int32)[is_citation], citations, rows)
    return Resolution(plan, at_odds)


def _surviving(records: Records, keys: Numbers) -> tuple[Numbers, Numbers]:
    """The row of each key's highest version that is not deleted, and the keys that have none.

    Both are in order of key. Of two rows with one key and version, the later counts.
    """
    versions = records.column("version")
    rows = np.lexsort((versions, keys)).astype(np.int32)
    rows = rows[ends_of_runs(keys[rows]) | ends_of_runs(versions[rows])]
    is_deletion = records.column("size")[rows] == 0
    deleted = distinct(keys[rows[is_deletion]])
    rows = rows[~is_deletion]
    living = keys[rows]
    return rows[ends_of_runs(living)], deleted[~contains(living, deleted)]


def _surviving_texts(texts: Records) -> Numbers:
    """The rows of the full texts that count."""
    keys = first_given(*map(texts.column, ("pmcid", "doi", "private", "pmid")))
    last_rows, _ = _surviving(texts, keys)
    # One copy of a meeting's book is a run of rows, which stand or fall with the last of them.
    parts = texts.column("part")
    starts = np.ones(len(keys), bool)
    starts[1:] = (keys[1:] != keys[:-1]) | (parts[:-1] == 0) | (parts[1:] <= parts[:-1])
    copies = np.cumsum(starts, dtype=np.int32)
    return np.flatnonzero(contains(np.sort(copies[last_rows]), copies))


def _other_records(
    texts: Records, own: Records, citations: Records, living: Numbers, deleted: Numbers
) -> tuple[Plan, Numbers, Plan]:
    """The records beside PubMed's, the rank of each within its paper, and those at odds."""
    text_rows = _surviving_texts(texts)
    own_rows = np.flatnonzero(own.column("private"))
    pmid, pmcid, doi, private, title = (
        joined([texts.column(name, text_rows), own.column(name, own_rows)])
        for name in (*IDS, "title")
    )
    is_own = np.arange(len(pmid)) >= len(text_rows)
    # An abstract in a meeting's book has a private key, and its other ids are the book's.
    is_part = (private != 0) & ~is_own
    pmcid[is_part] = pmid[is_part] = doi[is_part] = 0
    # A DOI alone makes one paper of the rows that spell their title in the same way.
    ids = Ids(pmid, pmcid, first_given((doi ^ title) * (doi != 0), private), is_own)
    papers, at_odds = papers_by_id(ids, citations, living)
    kept = ~contains(deleted, papers)
    tables = (
        Rows(records, rows[kept[side]], papers[side & kept])
        for records, rows, side in ((texts, text_rows, ~is_own), (own, own_rows, is_own))
    )
    papers = first_given(looked_up(papers, join_lookalikes(citations, living, *tables)), papers)

    # Full texts rank by their keys, and then come the user's records, the latest first.
    ranks = first_given(pmcid, doi, private) - np.iinfo(np.int64).max
    ranks[is_own] = np.arange(len(own_rows), 0, -1)
    del ids, pmid, pmcid, doi, private
    plan = np.empty(len(papers), PLAN)
    _fill(plan, np.flatnonzero(~is_own), texts, text_rows)
    _fill(plan, np.flatnonzero(is_own), own, own_rows)
    plan["paper"] = papers
    return plan[kept], ranks[kept], plan[at_odds & kept]


def _leaders(papers: Numbers, living: Numbers, rows: Numbers, citations: int) -> Numbers:
    """The row of each paper's PubMed record, or else its first place here, after all of those."""
    keys, first, paper = np.unique(papers, return_index=True, return_inverse=True)
    leaders = first + citations
    in_pubmed = contains(living, keys)
    leaders[in_pubmed] = rows[living.searchsorted(keys[in_pubmed])]
    return leaders[paper]


def _fill(plan: Plan, places: Numbers, records: Records, rows: Numbers) -> None:
    """Write sorted rows into their places in a plan, each with its PMID as its paper."""
    for stretch, number, file, chosen in records.places(rows):
        pmids, sizes = file.columns("pmid", "size")
        at = places[stretch]
        plan["paper"][at] = pmids[chosen]
        plan["file"][at] = number
        plan["row"][at] = chosen if file.rows is None else file.rows[chosen]
        plan["size"][at] = sizes[chosen]
