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
from litrank.ranking.relations.labels import read_paper
from litrank.ranking.relations.pairs import samples
from litrank.terms.names.passages import Piece, Sentence, as_line, passage
from litrank.terms.names.queries import Query

MAX_PAPERS = 1_000_000
MOST_SEARCHED = 2_000
"""How many papers are read in search of a few that have all terms in one sentence."""

_COLUMNS = ["id", "date", "title", "passage", "url", "author", "journal", "doi"]
_OF_LABELS = ["label", "sentence", "found_in"]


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
    label: str | None = None
    """Only a paper of a drug and a disease has one."""
    sentence: str | None = None
    """The one that decided the label."""
    found_in: str | None = None


def evidence_table(
    scope: Scope, queries: Sequence[Query], top: int | None, order: Order, drug: int | None = None
) -> pd.DataFrame:
    numbers = np.flatnonzero(reduce(Scope.matching, queries, scope).mask)
    joint = Joint(tuple(queries), numbers, drug)
    [papers] = find_evidence(scope, [joint], top, order, MOST_SEARCHED)
    rows = [vars(each) | {"passage": as_line(each.passage)} for each in papers]
    table = pd.DataFrame(rows, columns=_COLUMNS + _OF_LABELS * (drug is not None))
    if drug is not None:
        [sample] = samples(scope.searcher, [joint])
        table["in_sample"] = table["id"].isin(
            [each.id for each in scope.searcher.documents(sample)]
        )
    return table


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
        yield [_evidence(paper, sentences, joint) for paper, sentences in papers]


def _evidence(paper: Document, sentences: list[Sentence], joint: Joint) -> Evidence:
    label, deciding, size = None, None, len(joint.queries)
    if joint.drug is not None:
        shared = [each for each in sentences if len(each.queries) == size]
        label, deciding, _ = read_paper(shared, joint.drug)
        sentences = sorted(sentences, key=lambda each: each is not deciding)
    return Evidence(
        paper.id,
        paper.date,
        paper.title,
        passage(sentences, size),
        paper.url,
        paper.author,
        paper.journal,
        paper.doi,
        label.value if label else None,
        as_line(deciding.pieces()) if deciding else None,
        deciding.field if deciding else None,
    )
