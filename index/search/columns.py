"""What is known of every document without reading it: its date, order, cell and deletion."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from litrank.base.cache import SEGMENTS, Cache
from litrank.indexing.arrays import as_arrays, as_bytes
from litrank.indexing.lucene.commits import Commit
from litrank.indexing.lucene.schema import DATE_SHIFT, UNDATED, words_in
from litrank.indexing.lucene.segments import Segment
from litrank.indexing.lucene.unpacking import PackedSets
from litrank.indexing.search.cells import Cells
from litrank.indexing.sets import Mask, Positions

_DATES, _ORDER = "dates.column", "order.column"
_BARE_TITLE = 31
"""Beside abstracts, documents up to this length hold too few terms to need several classes."""


class Columns:
    def __init__(self, commit: Commit, cache: Cache) -> None:
        self._commit = commit
        self._segments = segments = commit.segments
        self._cache = cache
        self.size = segments[-1].span.stop if segments else 0
        """One more than the highest document number."""
        self._cells: dict[tuple[str, ...], dict[Segment, Cells]] = {}

    @cached_property
    def live(self) -> Mask:
        """The documents that were not deleted or replaced."""
        live = np.ones(self.size, bool)
        names = {each: f"{each.deletions}.deleted" for each in self._segments if each.deletions}
        for segment, packed in self._of_segments(names, self._commit.deleted):
            deleted = PackedSets([(1, bytes(packed))]).take(np.arange(1)).documents
            live[segment.span][deleted] = False
        return live

    @cached_property
    def dates(self) -> NDArray[np.int32]:
        """Each document's `date_number`. Most questions need only its year, from its cell."""

        def of_segments(segments: list[Segment]) -> Iterator[bytes]:
            return (
                (order >> DATE_SHIFT).astype("<i4").tobytes() for _, order in self._orders(segments)
            )

        dates = np.empty(self.size, np.int32)
        for segment, column in self._of_segments(
            dict.fromkeys(self._segments, _DATES), of_segments
        ):
            dates[segment.span] = np.frombuffer(column, "<i4")
        return dates

    def cells(self, fields: tuple[str, ...]) -> dict[Segment, Cells]:
        """Length is that of these fields."""

        def of_segments(segments: list[Segment]) -> Iterator[bytes]:
            least = _BARE_TITLE if {"abstract", "body"} & set(fields) else 0
            columns = zip(
                self._orders(segments), self._commit.column("lengths", segments), strict=True
            )
            for (_, order), lengths in columns:
                words = np.maximum(words_in(np.frombuffer(lengths, "<i8"), fields), least)
                yield as_bytes(vars(Cells.of(order >> DATE_SHIFT, words)).values())

        if fields not in self._cells:
            names = dict.fromkeys(self._segments, f"cells.{'.'.join(fields)}.column")
            stored = self._of_segments(names, of_segments)
            self._cells[fields] = {each: Cells(*as_arrays(column)) for each, column in stored}
        return self._cells[fields]

    def earliest(self, mask: Mask, limit: int | None = None) -> Positions:
        """The documents of a mask by date, and then by id."""
        return self._first(mask, limit, lambda order: order)

    def newest(self, mask: Mask, limit: int | None = None) -> Positions:
        """The reverse of `earliest`, but undated documents still come last."""
        return self._first(
            mask, limit, lambda order: np.where(order >> DATE_SHIFT == UNDATED, order, -order)
        )

    def sample(self, mask: Mask, size: int) -> Positions:
        """Documents chosen as if at random, but alike however the index was built."""
        return self._first(mask, size, _scrambled)

    def _first(
        self, mask: Mask, limit: int | None, key: Callable[[Positions], Positions]
    ) -> Positions:
        numbers: list[Positions] = [np.empty(0, np.int64)]
        keys = numbers.copy()
        for segment, order in self._orders(self._segments):
            own = np.flatnonzero(mask[segment.span])
            own_keys = key(order[own])
            if limit is not None and limit < len(own):
                kept = np.flatnonzero(own_keys <= np.partition(own_keys, limit)[limit])
                own, own_keys = own[kept], own_keys[kept]
            numbers.append(own + segment.span.start)
            keys.append(own_keys)
        return np.concatenate(numbers)[np.argsort(np.concatenate(keys), kind="stable")[:limit]]

    def _orders(self, segments: Iterable[Segment]) -> Iterator[tuple[Segment, NDArray[np.int64]]]:
        for segment, column in self._of_segments(
            dict.fromkeys(segments, _ORDER), partial(self._commit.column, "order")
        ):
            yield segment, np.frombuffer(column, "<i8")

    def _of_segments(
        self, names: dict[Segment, str], pack: Callable[[list[Segment]], Iterator[bytes]]
    ) -> Iterator[tuple[Segment, bytes | memoryview]]:
        """What a loop gives for each segment, from the cache where it is there."""
        kept = {each: self._cache.read(_entry(each, name)) for each, name in names.items()}
        results = pack([each for each in kept if kept[each] is None])
        for segment, value in kept.items():
            if value is None:
                self._cache.write(_entry(segment, names[segment]), packed := next(results))
            yield segment, packed if value is None else value


def _entry(segment: Segment, name: str) -> str:
    return f"{SEGMENTS}/{segment.id}/{name}"


def _scrambled(order: Positions) -> Positions:
    mixed = order.view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(32)
    return (mixed * np.uint64(0xD6E8FEB86659FD93)).view(np.int64)
