"""The best papers of some terms: those with all of the terms in a title, or in one sentence."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from litrank.indexing.search.scope import Scope
from litrank.indexing.search.searcher import Searcher
from litrank.indexing.sets import Mask, Positions
from litrank.ingesting.corpus.document import Document
from litrank.terms.names.parsed import Terms
from litrank.terms.names.passages import Sentence, marked_sentences
from litrank.terms.names.queries import Query

_LARGEST_BATCH = 1_000
_QUICK_TO_SORT = 20_000


@dataclass(frozen=True)
class Joint:
    """Some queries, and the papers that match them all."""

    queries: tuple[Query, ...]
    numbers: Positions
    """In ascending order."""
    drug: int | None = None
    """Of a drug and a disease, the position of the drug's query."""


class Sought(NamedTuple):
    """Rows that seek the same, as the paths through one B term do, share their papers."""

    target: Query
    key: Query
    until: str | None = None
    drug: int | None = None


class Marked(NamedTuple):
    paper: Document
    sentences: list[Sentence]


def joints_of(scope: Scope, sought: Iterable[Sought]) -> dict[Sought, Joint]:
    """All targets of one key phrase and year are searched together."""
    groups: dict[tuple[Query, str | None], list[Sought]] = {}
    for each in dict.fromkeys(sought):
        groups.setdefault((each.key, each.until), []).append(each)
    joints = {}
    for (key, until), group in groups.items():
        targets = [each.target for each in group]
        found = _documents_of_each(scope.in_window(None, until).matching(key), targets)
        for each, numbers in zip(group, found, strict=True):
            joints[each] = Joint((each.target, key), numbers, each.drug)
    return joints


def _documents_of_each(scope: Scope, queries: Sequence[Query]) -> list[Positions]:
    """For each query, its documents in ascending order. One search serves them all."""
    sets = scope.documents_of(Terms.searching(queries))
    return [sets[at] for at in range(len(sets))]


def mask_of(searcher: Searcher, sets: Sequence[Positions]) -> Mask:
    mask = np.zeros(searcher.columns.size, bool)
    for numbers in sets:
        mask[numbers] = True
    return mask


def places_in(
    searcher: Searcher, order: Callable[[Mask], Positions], sets: Sequence[Positions]
) -> list[Positions]:
    """Where the documents of each set stand in an order. One pass over the index serves all."""
    ordered = order(mask_of(searcher, sets))
    places = np.argsort(ordered)
    ascending = ordered[places]
    return [places[ascending.searchsorted(numbers)] for numbers in sets]


def best_papers(
    scope: Scope, joints: Sequence[Joint], top: int, searched: int
) -> Iterator[list[Marked]]:
    """For each joint, the papers with all terms in one sentence, and then the others.

    The index knows titles but not sentences. Papers are therefore read until enough are found,
    and those whose titles have the most terms are read first. The search ends after `searched`.
    """
    limit = max(top, searched)
    for joint, numbers in zip(joints, _titles_first(scope, joints, limit), strict=True):
        together: list[Marked] = []
        apart: list[Marked] = []
        for paper in marked_papers(scope, joint.queries, numbers, top):
            has_all = any(len(each.queries) == len(joint.queries) for each in paper.sentences)
            (together if has_all else apart).append(paper)
            if len(together) == top:
                break
        yield (together + apart)[:top]


def marked_papers(
    scope: Scope, queries: Sequence[Query], numbers: Positions, size: int
) -> Iterator[Marked]:
    """The batches grow, so that a caller who stops early has had few papers read in vain."""
    start = 0
    while start < len(numbers):
        size = min(size, _LARGEST_BATCH)
        for paper in scope.searcher.documents(numbers[start : start + size]):
            yield Marked(paper, marked_sentences(paper, queries, scope.fields))
        start, size = start + size, 2 * size


def _titles_first(scope: Scope, joints: Sequence[Joint], limit: int) -> list[Positions]:
    """The papers whose titles have all terms, some, and none. Each group starts at its earliest."""
    searcher = scope.searcher
    candidates = []
    for joint, groups in zip(joints, _title_groups(scope, joints), strict=True):
        numbers = joint.numbers
        if len(numbers) > max(limit, _QUICK_TO_SORT):
            keys = groups << 32 | searcher.columns.dates[numbers]
            kept = keys <= np.partition(keys, limit)[limit]
            numbers, groups = numbers[kept], groups[kept]
        candidates.append((numbers, groups))
    places = places_in(searcher, searcher.columns.earliest, [each for each, _ in candidates])
    return [
        numbers[np.lexsort((by_date, groups))[:limit]]
        for (numbers, groups), by_date in zip(candidates, places, strict=True)
    ]


def _title_groups(scope: Scope, joints: Sequence[Joint]) -> Iterator[Positions]:
    """For each joint's papers: 0 where the title has all terms, 1 for some, and 2 for none."""
    titled: dict[Query, Positions] = {}
    if "title" in scope.fields:
        queries = list({query: None for joint in joints for query in joint.queries})
        mask = mask_of(scope.searcher, [joint.numbers for joint in joints])
        titles = replace(scope, fields=("title",), mask=mask)
        titled.update(zip(queries, _documents_of_each(titles, queries), strict=True))
    for joint in joints:
        found = np.array([np.isin(joint.numbers, titled.get(query, ())) for query in joint.queries])
        yield np.select([found.all(axis=0), found.any(axis=0)], [0, 1], 2)
