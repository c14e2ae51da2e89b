"""The papers behind a count, from the very queries that made it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from litrank.base.errors import UsageError
from litrank.base.question import Order
from litrank.indexing.search.scope import Scope
from litrank.ingesting.corpus.document import Document
from litrank.ranking.best_papers import Joint, Marked, best_papers, marked_papers, mask_of
from litrank.terms.names.passages import Piece, passage
from litrank.terms.names.queries import Query

MAX_PAPERS = 1_000_000
MOST_SEARCHED = 2_000
"""How many papers are read in search of a few that have all terms in one sentence."""


@dataclass(frozen=True)
class Evidence:
    id: str
    date: str | None
    title: str
    passage: list[Piece]
    url: str | None
    author: str | None = None
    journal: str | None = None
    doi: str | None = None

    @property
    def marked(self) -> str:
        """The passage on one line, with each match between double asterisks."""
        pieces = (
            text if query is None or not text else f"**{text}**" for text, query in self.passage
        )
        return " ".join("".join(pieces).split())


def evidence_table(
    scope: Scope, queries: Sequence[Query], top: int | None, order: Order
) -> pd.DataFrame:
    joint = Joint(tuple(queries), np.flatnonzero(reduce(Scope.matching, queries, scope).mask))
    [papers] = find_evidence(scope, [joint], top, order, MOST_SEARCHED)
    rows = [
        (each.id, each.date, each.title, each.marked, each.url, each.author, each.journal, each.doi)
        for each in papers
    ]
    columns = ["id", "date", "title", "passage", "url", "author", "journal", "doi"]
    return pd.DataFrame(rows, columns=columns)


def evidence_of_path(
    scope: Scope, path: tuple[Query, Query, Query], top: int | None, order: Order
) -> pd.DataFrame:
    """The papers that join A to B, and then those that join B to C."""
    a, b, c = path
    legs = {"ab": [b, a], "bc": [c, b]}
    tables = {leg: evidence_table(scope, queries, top, order) for leg, queries in legs.items()}
    return pd.concat(tables, names=["leg"]).reset_index("leg")


def find_evidence(
    scope: Scope, joints: Sequence[Joint], top: int | None, order: Order, searched: int
) -> Iterator[list[Evidence]]:
    """The first papers of each joint, with the passages in which its queries match."""
    most = max(len(joint.numbers) for joint in joints)
    wanted = min(top or most, most)
    if wanted > MAX_PAPERS:
        raise UsageError(f"{most:,} papers are more than the limit of {MAX_PAPERS:,}; use `top=`")
    searcher = scope.searcher
    chosen: Iterable[Iterable[Marked]]
    if order == "best":
        chosen = best_papers(scope, joints, wanted, searched)
    else:
        in_order = searcher.columns.newest if order == "newest" else searcher.columns.earliest
        chosen = (
            marked_papers(
                scope, each.queries, in_order(mask_of(searcher, [each.numbers]), wanted), wanted
            )
            for each in joints
        )
    for joint, papers in zip(joints, chosen, strict=True):
        yield [_evidence(paper, passage(found, len(joint.queries))) for paper, found in papers]


def _evidence(paper: Document, passage: list[Piece]) -> Evidence:
    return Evidence(
        paper.id,
        paper.date,
        paper.title,
        passage,
        paper.url,
        paper.author,
        paper.journal,
        paper.doi,
    )
