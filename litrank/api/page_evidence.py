"""The papers behind a result's rows, from the index and the parsed question that made it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import pandas as pd

from litrank.api.open_index import OpenIndex
from litrank.base.errors import DataError, collecting_notices
from litrank.base.question import Order
from litrank.indexing.search.scope import Scope
from litrank.open_index.inquiry import filtered
from litrank.provenance.results import Asked
from litrank.ranking.best_papers import Joint, documents_of_each
from litrank.ranking.evidence import MOST_SEARCHED, find_evidence
from litrank.ranking.via_column import names_by_row
from litrank.report.destination import Provenance
from litrank.report.page import (
    EVIDENCE_PAPERS,
    EVIDENCE_PATHS,
    EVIDENCE_ROWS,
    EVIDENCE_SEARCHED,
    MOST_ROWS,
    Pair,
    Shared,
)
from litrank.report.sections import Section
from litrank.terms.names.parsed import Terms
from litrank.terms.names.queries import Query

_COUNTS = ("joint_count", "target_count", "key_phrase_count", "total_count")


def evidence_for_page(
    section: Section, provenance: Provenance, index: OpenIndex | None
) -> dict[Pair, Shared]:
    """The best papers of the best rows. Without an open index, the result's own is opened."""
    asked = _asked(section, provenance)
    if asked is None or not (pairs := list(_best_pairs(section))):
        return {}
    with _reading(section, asked, index) as reader:
        return reader.shared(pairs, "best", range(EVIDENCE_PAPERS), EVIDENCE_SEARCHED)


def evidence_for_site(
    index: OpenIndex,
    section: Section,
    provenance: Provenance,
    pair: Pair,
    order: Order,
    papers: range,
) -> Shared | None:
    """One page of a pair's papers."""
    if (asked := _asked(section, provenance)) is None:
        return None
    with _reading(section, asked, index) as reader:
        return reader.shared([pair], order, papers, MOST_SEARCHED).get(pair)


def _asked(section: Section, provenance: Provenance) -> Asked | None:
    asked: dict[str, Asked] = getattr(provenance, "asked", {})
    return asked.get(section.record.get("name", "")) if section.can_be_plotted else None


def _best_pairs(section: Section) -> Iterator[Pair]:
    rows = section.rows.reset_index(drop=True).assign(weak=section.is_weak)[:MOST_ROWS]
    rows = rows.dropna(subset="target")
    if section.command == "discover":
        rows = rows.sort_values(["weak", "rank"], kind="stable")[:EVIDENCE_ROWS]
        for place, via, joint in zip(
            rows.index, names_by_row(rows), rows["joint_count"], strict=True
        ):
            for name in via[:EVIDENCE_PATHS]:
                yield from (Pair(place, "ab", name), Pair(place, "bc", name))
            if joint:
                yield Pair(place)
        return
    rows = rows[rows["joint_count"] > 0]
    order = ["weak", "rank", "log10_p"]
    if section.command == "timeline":  # A target's first and last years matter most.
        years = rows.groupby("target")["year"]
        between = (rows["year"] > years.transform("min")) & (rows["year"] < years.transform("max"))
        rows, order = rows.assign(between=between), ["between", *order]
    yield from map(Pair, rows.sort_values(order).index[:EVIDENCE_ROWS])


@contextmanager
def _reading(section: Section, asked: Asked, index: OpenIndex | None) -> Iterator["_Reader"]:
    # The notices were given when the result was made.
    with collecting_notices(quiet=True), ExitStack() as stack:
        index = index or stack.enter_context(OpenIndex(asked.workspace))
        searcher = stack.enter_context(index.commits.searcher())
        if searcher.described_inputs != section.record["inputs"]:
            raise _changed(asked)
        window = asked.selection.since, asked.selection.until
        scope = filtered(searcher, asked.selection, asked.terms).in_window(*window)
        yield _Reader(section.rows, asked, scope)


class _Sought(NamedTuple):
    """Rows that seek the same, as the paths through one B term do, share their papers."""

    target: Query
    key: Query
    until: str | None


class _Reader:
    def __init__(self, rows: pd.DataFrame, asked: Asked, scope: Scope) -> None:
        self._rows, self._asked, self._scope = rows, asked, scope
        self._finders = {role: _Finder(terms) for role, terms in asked.terms.items()}

    def shared(
        self, pairs: Sequence[Pair], order: Order, papers: range, searched: int
    ) -> dict[Pair, Shared]:
        """A pair is left out where its row does not say which terms it stands for."""
        sought: dict[Pair, _Sought] = {}
        stated: dict[_Sought, list[int]] = {}
        for pair in pairs:
            row = self._rows.iloc[pair.place]
            target, key = self._queries(pair, row)
            if target and key:
                is_timeline = "first_joint_year" in row and "year" in row
                sought[pair] = _Sought(target, key, str(row["year"]) if is_timeline else None)
                if pair.leg == "direct":
                    stated[sought[pair]] = [int(row.get(name, 0)) for name in _COUNTS]
        if not (joints := self._joints(dict.fromkeys(sought.values()))):
            return {}
        if any(len(joints[each].numbers) != counts[0] for each, counts in stated.items()):
            raise _changed(self._asked)
        counts = stated | self._counts({s: joints[s] for s in joints if s not in stated})
        found = find_evidence(self._scope, list(joints.values()), papers.stop, order, searched)
        shared = {
            each: Shared(counts[each], evidence[papers.start :])
            for each, evidence in zip(joints, found, strict=True)
        }
        return {pair: shared[each] for pair, each in sought.items()}

    def _joints(self, sought: Iterable[_Sought]) -> dict[_Sought, Joint]:
        """All targets of one key phrase and year are searched together."""
        groups: dict[tuple[Query, str | None], list[Query]] = {}
        for target, key, until in sought:
            groups.setdefault((key, until), []).append(target)
        joints = {}
        for (key, until), targets in groups.items():
            found = documents_of_each(self._scope.in_window(None, until).matching(key), targets)
            for target, numbers in zip(targets, found, strict=True):
                joints[_Sought(target, key, until)] = Joint((target, key), numbers)
        return joints

    def _counts(self, legs: Mapping[_Sought, Joint]) -> dict[_Sought, list[int]]:
        """The counts of the legs of paths, which their rows do not give."""
        if not legs:
            return {}
        queries = list({query: None for joint in legs.values() for query in joint.queries})
        sizes = self._scope.counts(Terms.searching(queries)).tolist()
        alone, total = dict(zip(queries, sizes, strict=True)), self._scope.total
        return {
            leg: [len(joint.numbers), alone[leg.target], alone[leg.key], total]
            for leg, joint in legs.items()
        }

    def _queries(self, pair: Pair, row: "pd.Series[Any]") -> tuple[Query | None, Query | None]:
        """The pair's target and key phrase. B is the target of A, and the key phrase of C."""
        finders = self._finders
        target = finders["targets"].query(row["target"], dict(row))
        if "key_phrases" in finders:
            return target, finders["key_phrases"].query(row["key_phrase"], {})
        key = self._asked.terms["key_phrase"].query(0)
        if pair.leg == "direct":
            return target, key
        via = finders["via"].query(pair.via, {}) if "via" in finders else None
        return (via, key) if pair.leg == "ab" else (target, via)


class _Finder:
    """Finds a row's term again, however the user has sorted or filtered the table."""

    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._positions: dict[str, list[int]] = {}
        for position, name in enumerate(terms.names):
            self._positions.setdefault(name, []).append(position)

    def query(self, name: str, row: Mapping[str, Any]) -> Query | None:
        """None where the row does not tell apart two terms of one name."""
        found = self._positions.get(name, [])
        for column, values in (("target_id", self._terms.ids), ("term", self._terms.written)):
            if isinstance(value := row.get(column), str):
                found = [position for position in found if values[position] == value]
        is_one = len({self._terms.digests[position] for position in found}) == 1
        return self._terms.query(found[0]) if is_one else None


def _changed(asked: Asked) -> DataError:
    return DataError(
        f"{asked.workspace}: the index or the table has changed since this result was made, so "
        "its evidence would not match; make the result again"
    )
