"""Searching the segments for things that the cache does not hold."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from litrank.base.budget import charge
from litrank.base.garbage import without_garbage_collection
from litrank.base.progress import in_steps, stop_if_unwanted
from litrank.indexing.lucene.commits import Commit
from litrank.indexing.lucene.segments import Segment
from litrank.indexing.lucene.unpacking import PackedSets
from litrank.indexing.search.lookups import Request
from litrank.indexing.search.set_cache import FEW_TERMS
from litrank.indexing.search.weighing import Found, Plan, needs_weighing
from litrank.indexing.sets import Positions
from litrank.indexing.word_filter import read_filter
from litrank.terms.names.queries import Thing

_TEXTS_A_JOB = {"term": 1_000, "phrase": 1_000, "query": 100}
_TAGS_A_JOB = 5_000
"""Most tags are rare, while a word may be in every document."""
_SMALL_INDEX = 100_000


def fetch(
    commit: Commit, things: Sequence[Thing], fields: tuple[str, ...], segments: Sequence[Segment]
) -> Iterator[tuple[Segment, Positions, Found]]:
    """For each segment, some of the things' positions at a time, and their documents."""
    order, brief = np.arange(len(things)), len(things) <= FEW_TERMS
    if not brief:  # A few terms are kept under their keys in the order given.
        order = np.argsort(list(map(needs_weighing, things)), kind="stable")
    with without_garbage_collection():
        plan = Plan([things[at] for at in order.tolist()], fields)
    jobs = {}
    for segment in segments:
        cells = read_filter(commit.index, segment.id) if plan.lookups.wants_filter else None
        jobs[segment] = _split(plan.lookups.requests(cells))
    searches = [(segment, job.lookup, job.texts) for segment in segments for job in jobs[segment]]
    results = commit.matches(searches, brief=brief)
    for segment in in_steps(segments, "search", len):
        own = jobs[segment]
        packed = PackedSets([(len(job.texts), next(results)) for job in own])
        forms = np.concatenate([np.empty(0, np.int64), *(job.forms for job in own)])
        charge_matches(commit, plan.postings(packed, forms))
        for run, found in plan.weigh(packed, forms):
            stop_if_unwanted()
            yield segment, order[run.start : run.stop], found


def charge_matches(commit: Commit, postings: int) -> None:
    """Matches are counted for each document of the index, so that one limit fits any corpus."""
    charge("matches", postings / max(commit.documents, _SMALL_INDEX))


def _split(requests: Iterable[Request]) -> list[Request]:
    """Requests that are each short enough to keep all of Java's threads busy to the end."""
    return [
        Request(lookup, texts[start : start + step], forms[start : start + step])
        for lookup, texts, forms in requests
        for step in [_TAGS_A_JOB if lookup.field == "tags" else _TEXTS_A_JOB[lookup.kind]]
        for start in range(0, len(texts), step)
    ]
