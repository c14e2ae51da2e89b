"""The documents that a question is asked of: a window of dates, less what is excluded."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from litrank.base.fields import CONTENT_FIELDS, KINDS
from litrank.base.periods import date_number, first_day, last_day
from litrank.base.question import Documents
from litrank.indexing.lucene.schema import UNDATED
from litrank.indexing.lucene.segments import Segment
from litrank.indexing.search.blocks import Block
from litrank.indexing.search.cells import ALL_YEARS, NO_YEAR, Part, Totals, totals_of
from litrank.indexing.search.searcher import Searcher
from litrank.indexing.sets import Counts, DocumentSets, Mask, Positions
from litrank.ingesting.corpus.document import Document
from litrank.terms.names.parsed import Terms
from litrank.terms.names.queries import Name, Query, Tag, Thing


@dataclass(frozen=True)
class Scope:
    """Some documents of an index, and the fields in which terms are looked for."""

    searcher: Searcher
    fields: tuple[str, ...]
    mask: Mask
    _years: range = ALL_YEARS
    """No document lies outside them."""
    _parts: dict[Segment, Part] = field(default_factory=dict, init=False)
    _cells: list[Totals] = field(default_factory=list, init=False)

    @property
    def total(self) -> int:
        return int(np.count_nonzero(self.mask))

    def part(self, segment: Segment) -> Part:
        if segment not in self._parts:
            cells = self.searcher.columns.cells(self.fields)[segment]
            self._parts[segment] = Part.of(self.mask[segment.span], cells, self._years)
        return self._parts[segment]

    def blocks(self, terms: Terms, *, by_label: bool = False) -> Iterator[Block]:
        return self.searcher.blocks(terms, self.fields, by_label=by_label)

    def counts(self, terms: Terms) -> Counts:
        """How many of these documents each term matches."""
        counts = np.zeros(len(terms), np.int64)
        for block in self.blocks(terms):
            block.add_counts(counts, self.part(block.segment))
        return counts

    @property
    def cells(self) -> Totals:
        if not self._cells:  # `cached_property` would make all threads wait, before Python 3.12.
            self._cells.append(totals_of(list(map(self.part, self.searcher.segments))))
        return self._cells[0]

    def counts_by(
        self, terms: Terms, groups: Positions, width: int, *, by_label: bool = False
    ) -> NDArray[np.int32]:
        """For each term (row), its documents in each of some groups. Each of `cells` has one."""
        # The last column takes the cells that have none of these documents.
        counts = np.zeros((terms.label_starts[-1] if by_label else len(terms), width + 1), np.int32)
        codes, groups = np.append(self.cells.codes, -1), np.append(groups, width)
        for block in self.blocks(terms, by_label=by_label):
            part = self.part(block.segment)
            at = codes[:-1].searchsorted(part.cells.codes)
            columns = np.where(codes[at] == part.cells.codes, groups[at], width)
            for positions, cells, found in block.tallies(part):
                places = positions * (width + 1) + columns.take(cells)
                np.add.at(counts.reshape(-1), places, np.asarray(found, np.int32))
        return counts[:, :-1]

    def documents_of(self, terms: Terms, *, by_label: bool = False) -> DocumentSets:
        """The numbers of the documents that each term, or each label, matches."""
        found = [np.empty(0, np.int64)]
        for block in self.blocks(terms, by_label=by_label):
            positions, documents = block.pairs(self.mask[block.segment.span])
            found.append(positions << 32 | documents + block.segment.span.start)
        pairs = np.sort(np.concatenate(found))
        size = terms.label_starts[-1] if by_label else len(terms)
        return DocumentSets(pairs.searchsorted(np.arange(size + 1) << 32), pairs.astype(np.int32))

    def matching(self, query: Query) -> "Scope":
        mask = np.zeros(len(self.mask), bool)
        for block in self.blocks(Terms.searching([query])):
            span = block.segment.span
            mask[span][block.pairs(self.mask[span])[1]] = True
        return replace(self, mask=mask)

    def with_just_one(self, one: Query, other: Query) -> "Scope":
        return self.where(self.matching(one).mask ^ self.matching(other).mask)

    def where(self, mask: Mask) -> "Scope":
        return replace(self, mask=self.mask & mask)

    def of_kind(self, kind: str) -> "Scope":
        """The reviews, say. `kind` is one of `KINDS`."""
        return self.matching(Thing((Name(kind, (Tag(KINDS[kind]),)),)))

    def undated(self) -> "Scope":
        return self._in_years(NO_YEAR, NO_YEAR)

    def dated(self) -> "Scope":
        return self._in_years(0, NO_YEAR - 1)

    def in_window(self, since: str | None, until: str | None) -> "Scope":
        """The documents whose whole year, month or day lies inside. Both ends are included."""
        if not (since or until):
            return self
        years = self._in_years(int((since or "0")[:4]), int(until[:4]) if until else NO_YEAR - 1)
        if not (cut := _cut_periods(since, until)):
            return years
        dates = self.searcher.columns.dates
        inside = dates <= date_number(last_day(until)) if until else dates < UNDATED
        if since:  # A year comes before its months, and a month before its days.
            periods = _periods(first_day(since))
            inside &= dates >= date_number(next(p for p in periods if first_day(p) == periods[-1]))
        for date in cut:
            inside &= dates != date
        return years.where(inside)

    def _in_years(self, first: int, last: int) -> "Scope":
        years = range(max(first, self._years.start), min(last + 1, self._years.stop))
        mask = np.empty(len(self.mask), bool)
        for segment, cells in self.searcher.columns.cells(self.fields).items():
            inside = cells.documents_in(cells.of_years(years))
            np.logical_and(self.mask[segment.span], inside, out=mask[segment.span])
        return replace(self, mask=mask, _years=years)

    def vaguely_dated(self, since: str | None, until: str | None) -> int:
        """How many are dated only by a year or month that lies partly inside a window."""
        cut = _cut_periods(since, until)
        return sum(self.where(self.searcher.columns.dates == date).total for date in cut)

    def after(self, until: str) -> "Scope":
        later = self.searcher.columns.dates > date_number(last_day(until))
        return self._in_years(int(until[:4]), NO_YEAR - 1).where(later)

    def years(self) -> range:
        """From the first year with a document to the last."""
        years = [year for year in self.cells.years.tolist() if year != NO_YEAR]
        return range(years[0], years[-1] + 1) if years else range(0)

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
