"""Searching the segments for things that the cache does not hold."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from litrank.base.garbage import without_garbage_collection
from litrank.base.progress import in_steps
from litrank.indexing.lucene.commits import REBUILD
from litrank.indexing.lucene.jvm import Java, using_lucene
from litrank.indexing.lucene.packing import MatchPacker
from litrank.indexing.lucene.segments import Segment, run_jobs
from litrank.indexing.lucene.unpacking import PackedSets
from litrank.indexing.search.lookups import Lookups, Request
from litrank.indexing.search.set_cache import FEW_TERMS
from litrank.indexing.search.weighing import Found, Plan, needs_weighing
from litrank.indexing.sets import Positions
from litrank.indexing.word_filter import read_filter
from litrank.terms.names.queries import Thing

_TEXTS_A_JOB = {"term": 1_000, "phrase": 1_000, "query": 100}
_TAGS_A_JOB = 5_000
"""Most tags are rare, while a word may be in every document."""


class Fetcher:
    def __init__(self, index: Path, reader: Java) -> None:
        self._index = index
        with using_lucene(index, REBUILD):
            self._packer = MatchPacker(reader)

    def fetch(
        self, things: Sequence[Thing], fields: tuple[str, ...], segments: Sequence[Segment]
    ) -> Iterator[tuple[Segment, Positions, Found]]:
        """For each segment, some of the things' positions at a time, and their documents."""
        order, brief = np.arange(len(things)), len(things) <= FEW_TERMS
        if not brief:  # A few terms are kept under their keys in the order given.
            order = np.argsort(list(map(needs_weighing, things)), kind="stable")
        with without_garbage_collection():
            plan = Plan([things[at] for at in order.tolist()], fields)
        for segment, packed, forms in self._look_up(plan.lookups, segments, brief):
            for run, found in plan.weigh(packed, forms):
                yield segment, order[run.start : run.stop], found

    def _look_up(
        self, lookups: Lookups, segments: Sequence[Segment], brief: bool
    ) -> Iterator[tuple[Segment, PackedSets, Positions]]:
        """Each segment's sets, and the form that each is of. Java works a few jobs ahead."""
        jobs = {}
        for segment in segments:
            cells = read_filter(self._index, segment.id) if lookups.wants_filter else None
            jobs[segment] = _split(lookups.requests(cells))
        starters = (
            partial(self._packer.pack, segment.context, job.lookup, job.texts, brief=brief)
            for segment in segments
            for job in jobs[segment]
        )
        results = in_steps(run_jobs(self._index, starters), sum(map(len, jobs.values())), "search")
        for segment, own in jobs.items():
            packed = PackedSets([(len(job.texts), next(results)) for job in own])
            forms = np.concatenate([np.empty(0, np.int64), *(job.forms for job in own)])
            yield segment, packed, forms


def _split(requests: Iterable[Request]) -> list[Request]:
    """Requests that are each short enough to keep all of Java's threads busy to the end."""
    return [
        Request(lookup, texts[start : start + step], forms[start : start + step])
        for lookup, texts, forms in requests
        for step in [_TAGS_A_JOB if lookup.field == "tags" else _TEXTS_A_JOB[lookup.kind]]
        for start in range(0, len(texts), step)
    ]
