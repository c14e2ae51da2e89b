"""The papers behind a result's rows, from the very queries that made them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple, Self

import pandas as pd

from litrank.base.question import Order, Selection
from litrank.indexing.search.scope import Scope, filtered
from litrank.indexing.search.searcher import Searcher
from litrank.ranking.best_papers import Joint, Sought, joints_of
from litrank.ranking.evidence import Evidence, find_evidence
from litrank.ranking.relations.kinds import drug_positions
from litrank.terms.names.parsed import Terms

COUNTS = ["joint_count", "target_count", "key_phrase_count", "total_count"]
Leg = Literal["direct", "later", "ab", "bc"]
"""`later` is the direct pair in the papers after the window."""

_ROW_KEY = ["rank", "target", "key_phrase", "year", "via"]


class Pair(NamedTuple):
    """Two terms of a row: its target and key phrase, or one leg of its path through a B term."""

    place: int
    """The row's position in its table."""
    leg: Leg = "direct"
    via: int = 0
    """The B term's position in its list."""


@dataclass(frozen=True, eq=False)
class Shared:
    """Some of the papers that a pair shares."""

    counts: list[int]
    papers: list[Evidence]


@dataclass(frozen=True)
class Asked:
    """A question as it was parsed, and the terms of each row of its answer. It is never written."""

    workspace: Path
    selection: Selection
    terms: dict[str, Terms]
    """By role: `key_phrase`, `targets`, `within` and so on."""
    rows: pd.DataFrame
    """Each row's counts, and the positions of its terms: `key`, `item`, and the list `paths`."""

    @staticmethod
    def rows_of(table: pd.DataFrame, paths: Sequence[Sequence[int]] | None) -> pd.DataFrame:
        rows = table.filter([*_ROW_KEY, *COUNTS, "relation"]).reset_index()
        return rows if paths is None else rows.assign(paths=pd.Series(paths, dtype=object))

    def of(self, table: pd.DataFrame) -> Self:
        """With the rows that are left in the answer, however it was sorted or filtered."""
        key = [name for name in _ROW_KEY if name in table and name in self.rows]
        distinct = self.rows.drop_duplicates(key, keep=False)
        return replace(self, rows=table[key].merge(distinct, "left", key))

    def has(self, pair: Pair) -> bool:
        row = self.rows.iloc[pair.place]
        if pair.leg in ("ab", "bc"):
            return pair.via in row.get("paths", ())
        return pd.notna(row["item"]) and (pair.leg == "direct" or bool(self.selection.until))

    def papers(
        self, searcher: Searcher, pairs: Iterable[Pair], order: Order, papers: range, searched: int
    ) -> dict[Pair, Shared]:
        found: dict[Pair, Shared] = {}
        held = list(filter(self.has, pairs))
        for later in (False, True):
            if chosen := [pair for pair in held if (pair.leg == "later") == later]:
                scope = self.scope(searcher, later=later)
                found |= self._papers(scope, chosen, order, papers, searched)
        return found

    def _papers(
        self, scope: Scope, pairs: Iterable[Pair], order: Order, papers: range, searched: int
    ) -> dict[Pair, Shared]:
        sought = {pair: self._sought(pair) for pair in pairs}
        joints = joints_of(scope, sought.values())
        counts = {
            each: [int(self.rows[name].iloc[pair.place]) for name in COUNTS]
            for pair, each in sought.items()
            if pair.leg == "direct"
        }
        counts |= _counts(scope, {leg: joints[leg] for leg in joints if leg not in counts})
        found = find_evidence(scope, list(joints.values()), papers.stop, order, searched)
        shared = {
            each: Shared(counts[each], evidence[papers.start :])
            for each, evidence in zip(joints, found, strict=True)
        }
        return {pair: shared[each] for pair, each in sought.items()}

    def scope(self, searcher: Searcher, *, later: bool = False) -> Scope:
        """The documents that were counted, or those after them."""
        scope = filtered(searcher, self.selection, self.terms.get("within"))
        if later:
            return scope.after(self.selection.until or "")
        scope = scope.in_window(self.selection.since, self.selection.until)
        if "versus" in self.terms:
            scope = scope.with_just_one(self.keys.query(0), self.keys.query(1))
        return scope

    @cached_property
    def keys(self) -> Terms:
        roles = ("key_phrases", "key_phrase", "versus")
        return Terms.joined([self.terms[role] for role in roles if role in self.terms])

    @cached_property
    def _drugs(self) -> list[int | None]:
        pairs = self.rows.reindex(columns=["item", "key"]).fillna(0).astype(int).to_numpy().tolist()
        is_asked = "relation" in self.rows
        return drug_positions(self.terms["targets"], self.keys, pairs, assumes=is_asked)

    def _sought(self, pair: Pair) -> Sought:
        """B is the target of A, and the key phrase of C."""
        row, terms = self.rows.iloc[pair.place], self.terms
        target = terms["targets"].query(int(row["item"]))
        key = self.keys.query(int(row.get("key", 0)))
        if pair.leg in ("direct", "later"):
            until = str(int(row["year"])) if "year" in row else None
            return Sought(target, key, until, self._drugs[pair.place])
        via = terms["via"].query(pair.via)
        return Sought(via, key) if pair.leg == "ab" else Sought(target, via)


def _counts(scope: Scope, legs: Mapping[Sought, Joint]) -> dict[Sought, list[int]]:
    """The counts of the legs of paths, which their rows do not give."""
    queries = list({query: None for joint in legs.values() for query in joint.queries})
    alone = dict(zip(queries, scope.counts(Terms.searching(queries)).tolist(), strict=True))
    return {
        leg: [len(joint.numbers), alone[leg.target], alone[leg.key], scope.total]
        for leg, joint in legs.items()
    }
