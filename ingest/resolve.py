"""Which records make up each paper, after revisions, versions, deletions and full text.

The answer depends on the corpus files alone, never on the order in which they arrived.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from litrank.ingest import dates
from litrank.ingest.catalog import Manifest
from litrank.ingest.corpus import read_columns
from litrank.ingest.document import PMID_LIMIT, Document
from litrank.ingest.workspace import Workspace

Numbers = NDArray[np.integer[Any]]

PLAN = np.dtype([("paper", "i8"), ("file", "i4"), ("row", "i4"), ("size", "i4")])
"""One record to index. The records of a paper are adjacent, its PubMed record first."""


@dataclass(frozen=True)
class Changes:
    remove: Numbers
    """The keys of the papers to take out of the index, before `plan` is put in."""
    plan: NDArray[np.void]


@dataclass(frozen=True)
class _Records:
    """Records of several corpus files, later ones taking precedence."""

    key: Numbers
    link: Numbers
    version: Numbers
    size: Numbers
    file: Numbers
    row: Numbers

    def plan(self, chosen: Numbers, papers: Numbers) -> NDArray[np.void]:
        plan = np.empty(len(chosen), PLAN)
        plan["paper"] = papers
        for column in ("file", "row", "size"):
            plan[column] = getattr(self, column)[chosen]
        return plan


def find_changes(workspace: Workspace, indexed: set[str], current: Sequence[Manifest]) -> Changes:
    """What turns an index of the files named `indexed` into one of the `current` files."""
    affected = None
    remove: Numbers = np.empty(0, np.int64)
    if indexed:
        affected, remove = _affected_keys(workspace, indexed, {file.name for file in current})

    def records(*kinds: str) -> _Records:
        files = {i: file.name for i, file in enumerate(current) if file.source.kind in kinds}
        return _load(workspace, files, affected)

    return Changes(
        remove, _resolve(records("pubmed"), records("package", "articles"), records("own"))
    )


def merge(paper: int, records: Sequence[Document]) -> Document:
    """One document from a paper's records. Each part comes from the first record that has it."""
    first = records[0]
    if len(records) > 1:
        parts = {
            name: next((part for record in records if (part := getattr(record, name))), default)
            for name, default in msgspec.structs.asdict(first).items()
        }
        first = Document(**parts | {"date": dates.earliest(record.date for record in records)})
    if paper < PMID_LIMIT:
        first.id = first.pmid = str(paper)
    elif paper < 2 * PMID_LIMIT:  # Any PMID that this full text gave is another paper's.
        first.id, first.pmid = f"PMC{paper - PMID_LIMIT}", None
    return first


def _resolve(pubmed: _Records, full_text: _Records, own: _Records) -> NDArray[np.void]:
    latest = _last_of_each(pubmed.key << 15 | pubmed.version)
    mentioned = pubmed.key[latest]
    surviving = latest[pubmed.size[latest] > 0]
    del latest
    surviving = surviving[_last_of_each(pubmed.key[surviving])]
    alive = pubmed.key[surviving]

    # PubMed's word on a PMID, a deletion included, stands above a user's copy.
    rows = _last_of_each(own.key)
    rows = rows[~_contains(mentioned, own.key[rows])]
    plans = [pubmed.plan(np.sort(surviving), pubmed.key[np.sort(surviving)])]
    rows.sort()
    plans.append(own.plan(rows, own.key[rows]))
    plan = np.concatenate(plans)
    if not len(full_text.key):
        return plan

    by_version = np.argsort(full_text.version, kind="stable")
    articles = np.sort(by_version[_last_of_each(full_text.key[by_version])])
    papers = _papers_of(full_text.key[articles], full_text.link[articles], pubmed, alive)
    kept = _contains(alive, papers) | ~_contains(mentioned, papers)
    return _grouped(np.concatenate([plan, full_text.plan(articles[kept], papers[kept])]))


def _papers_of(pmcids: Numbers, claims: Numbers, pubmed: _Records, alive: Numbers) -> Numbers:
    """The paper of each full text: by PubMed's link, else by its own PMID, else itself."""
    # A link outlives a revision that omits it.
    links = np.flatnonzero(pubmed.link)
    links = links[_last_of_each(pubmed.key[links])]
    contradicted = _contains(pubmed.key[links], claims) & (pmcids < 2 * PMID_LIMIT)
    papers = np.where((claims > 0) & ~contradicted, claims, pmcids)
    links = links[np.argsort(_contains(alive, pubmed.key[links]), kind="stable")]
    links = links[_last_of_each(pubmed.link[links])]
    linked = _contains(pubmed.link[links], pmcids)
    papers[linked] = pubmed.key[links[pubmed.link[links].searchsorted(pmcids[linked])]]
    return papers


def _grouped(plan: NDArray[np.void]) -> NDArray[np.void]:
    """Move each record up to the first of its paper, so that files are still read in order."""
    _, first, paper = np.unique(plan["paper"], return_index=True, return_inverse=True)
    return plan[np.argsort(first[paper], kind="stable")]


def _affected_keys(
    workspace: Workspace, indexed: set[str], current: set[str]
) -> tuple[Numbers, Numbers]:
    """The keys that changed files touch, through any chain of links; and those now indexed."""
    tables = {name: read_columns(workspace, name, "key", "link") for name in indexed | current}
    affected = frontier = _distinct(
        [column for name in indexed ^ current for column in tables[name]]
    )
    held = []
    while len(frontier):
        reached = []
        for name in indexed:
            keys, links = tables[name]
            touched = _contains(frontier, keys) | _contains(frontier, links)
            reached += [keys[touched], links[touched]]
        held += reached
        frontier = _distinct(reached)
        frontier = frontier[~_contains(affected, frontier)]
        affected = _distinct([affected, frontier])
    return affected, _distinct(held)


def _load(workspace: Workspace, files: dict[int, str], wanted: Numbers | None) -> _Records:
    columns: list[list[Numbers]] = [[np.empty(0, kind)] for kind in "qqhiii"]
    for file, name in files.items():
        [keys] = read_columns(workspace, name, "key")
        rows = np.arange(len(keys)) if wanted is None else np.flatnonzero(_contains(wanted, keys))
        if len(rows):
            rest = read_columns(workspace, name, "link", "version", "size")
            chosen = [column[rows] for column in (keys, *rest)]
            places = [np.full(len(rows), file, np.int32), rows.astype(np.int32)]
            for parts, part in zip(columns, chosen + places, strict=True):
                parts.append(part)
    return _Records(*(np.concatenate(columns.pop(0)) for _ in range(len(columns))))


def _last_of_each(keys: Numbers) -> Numbers:
    """The position of the last occurrence of each key, in order of key."""
    order = np.argsort(keys, kind="stable")
    ordered = keys[order]
    last = np.ones(len(keys), bool)
    last[:-1] = ordered[1:] != ordered[:-1]
    return order[last]


def _distinct(parts: Sequence[Numbers]) -> Numbers:
    keys = np.sort(np.concatenate([np.zeros(1, np.int64), *parts]))
    return keys[1:][keys[1:] != keys[:-1]]  # Without zero, which stands for no link.


def _contains(ordered: Numbers, keys: Numbers) -> NDArray[np.bool_]:
    if not len(ordered):
        return np.zeros(len(keys), bool)
    found: NDArray[np.bool_] = ordered.take(ordered.searchsorted(keys), mode="clip") == keys
    return found
