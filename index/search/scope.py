"""The documents that a question is asked of: a window of dates, less what is excluded."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from litrank.base.fields import CONTENT_FIELDS, KINDS
from litrank.base.periods import date_number, first_day, last_day
from litrank.base.question import Documents
from litrank.indexing.lucene.schema import UNDATED
from litrank.indexing.search.searcher import Block, Searcher
from litrank.indexing.sets import Counts, Mask
from litrank.ingesting.corpus.document import Document
from litrank.terms.names.parsed import Terms
from litrank.terms.names.queries import Name, Query, Tag, Thing


@dataclass(frozen=True)
class Scope:
    """Some documents of an index, and the fields in which terms are looked for."""

    searcher: Searcher
    fields: tuple[str, ...]
    mask: Mask

    @property
    def total(self) -> int:
        return int(np.count_nonzero(self.mask))

    def blocks(self, terms: Terms, *, by_label: bool = False) -> Iterator[Block]:
        return self.searcher.blocks(terms, self.fields, by_label=by_label)

    def counts(self, terms: Terms) -> Counts:
        """How many of these documents each term matches."""
        counts = np.zeros(len(terms), np.int64)
        for block in self.blocks(terms):
            counts[block.positions] += block.pack.sizes_within(self.mask[block.span])[block.rows]
        return counts

    def matching(self, query: Query) -> "Scope":
        mask = np.zeros(len(self.mask), bool)
        for block in self.blocks(Terms.searching([query])):
            found = block.sets.documents
            mask[block.span][found] = self.mask[block.span][found]
        return replace(self, mask=mask)

    def with_just_one(self, one: Query, other: Query) -> "Scope":
        return self.where(self.matching(one).mask ^ self.matching(other).mask)

    def where(self, mask: Mask) -> "Scope":
        return replace(self, mask=self.mask & mask)

    def of_kind(self, kind: str) -> "Scope":
        """The reviews, say. `kind` is one of `KINDS`."""
        return self.matching(Thing((Name(kind, (Tag(KINDS[kind]),)),)))

    def undated(self) -> "Scope":
        return self.where(self.searcher.columns.dates == UNDATED)

    def in_window(self, since: str | None, until: str | None) -> "Scope":
        """The documents whose whole year, month or day lies inside. Both ends are included."""
        if not (since or until):
            return self
        dates = self.searcher.columns.dates
        inside = dates <= date_number(last_day(until)) if until else dates < UNDATED
        if since:  # A year comes before its months, and a month before its days.
            periods = _periods(first_day(since))
            inside &= dates >= date_number(next(p for p in periods if first_day(p) == periods[-1]))
        for date in _cut_periods(since, until):
            inside &= dates != date
        return self.where(inside)

    def vaguely_dated(self, since: str | None, until: str | None) -> int:
        """How many are dated only by a year or month that lies partly inside a window."""
        cut = _cut_periods(since, until)
        return sum(self.where(self.searcher.columns.dates == date).total for date in cut)

    def after(self, until: str) -> "Scope":
        dates = self.searcher.columns.dates
        return self.where((dates > date_number(last_day(until))) & (dates < UNDATED))

    def years(self) -> range:
        """From the first year with a document to the last."""
        dates = self.searcher.columns.dates
        dated = self.mask & (dates < UNDATED)
        first, last = dates.min(where=dated, initial=UNDATED), dates.max(where=dated, initial=0)
        return range(int(first) // 10_000, int(last) // 10_000 + 1)

    def documents(self, limit: int | None = None) -> list[Document]:
        """Earliest first."""
        return self.searcher.documents(self.searcher.columns.earliest(self.mask, limit))

    def sample(self, size: int) -> list[Document]:
        return self.searcher.documents(self.searcher.columns.sample(self.mask, size))


def whole_index(searcher: Searcher, fields: tuple[str, ...] = CONTENT_FIELDS) -> Scope:
    return Scope(searcher, fields, searcher.columns.live)


def filtered(searcher: Searcher, selection: Documents, within: Terms | None) -> Scope:
    """The documents that pass a selection's filters, whatever their date."""
    documents = whole_index(searcher, selection.fields)
    for kind in selection.exclude:
        documents = documents.where(~documents.of_kind(kind).mask)
    return documents.matching(within.query(0)) if within else documents


def _periods(day: str) -> tuple[str, str, str]:
    return day[:4], day[:7], day


def _cut_periods(since: str | None, until: str | None) -> set[int]:
    """The years and months that a window's ends cut through."""
    first, last = first_day(since or "0001"), last_day(until or "9998")
    around = (*_periods(first), *_periods(last))
    return {
        date_number(date) for date in around if first_day(date) < first or last_day(date) > last
    }
