"""How a ranking's drugs and diseases are related, on a page. That needs no option."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace

import pandas as pd

from litrank.indexing.search.searcher import Searcher
from litrank.ranking.relations.kinds import drug_positions
from litrank.ranking.relations.pairs import COLUMNS
from litrank.ranking.relations.rows import relations_of
from litrank.report.exact import values_of
from litrank.report.sections import Section

MOST_READ = 300
"""Of a table that was made without `relations=True`, so many rows are read."""


def with_relations(
    section: Section, searcher_of: Callable[[Section], AbstractContextManager[Searcher]]
) -> Section:
    """With the columns of `relations=True` for its best drugs or diseases, if it has any."""
    asked, unread = section.asked, _unread(section)
    if not asked or unread.empty:
        return section
    chosen = unread[:MOST_READ]
    pairs = list(zip(chosen["item"], chosen["key"], strict=True))
    with searcher_of(section) as searcher:
        scope, targets = asked.scope(searcher), asked.terms["targets"]
        found = relations_of(scope, targets, asked.keys, pairs, list(chosen["drug"]))
    rows = section.rows.join(found.set_axis(chosen.index))
    rows.loc[unread.index[MOST_READ:], "relation"] = "not read"
    return replace(section, rows=rows)


def shown_apart(section: Section, rows: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, object]]:
    """The rows with `relation` beside the target, and the other columns for `relations.js`."""
    if section.command == "evidence":  # The passage starts with the deciding sentence.
        return rows.drop(columns=["sentence", "in_sample"], errors="ignore"), {}
    if is_pending := not _unread(section).empty:
        rows = rows.reindex(columns=[*rows, *COLUMNS]).astype({"relation": object})
    elif not {"target", *COLUMNS} <= set(rows):
        return rows, {}
    others = rows.drop(columns=COLUMNS)
    if is_pending or rows["as_cause"].notna().any():
        others.insert(list(others).index("target") + 1, "relation", rows["relation"])
    return others, {"relations": "pending" if is_pending else findings(rows)}


def findings(rows: pd.DataFrame) -> dict[int, dict[str, object]]:
    """What was read, by the row's place."""
    names = ["target", *COLUMNS]
    cells = zip(
        *(values_of(column) for _, column in rows.reindex(columns=names).items()), strict=True
    )
    return {at: dict(zip(names, row, strict=True)) for at, row in enumerate(cells) if any(row[1:])}


def _unread(section: Section) -> pd.DataFrame:
    """The rows of a drug and a disease that share papers, best first, unless they were read."""
    asked = section.asked
    if not asked or section.command != "rank" or not set(COLUMNS).isdisjoint(section.rows):
        return pd.DataFrame()
    rows = asked.rows.assign(weak=section.is_weak).dropna(subset="item")
    rows = rows[rows["joint_count"] > 0].sort_values(["weak", "rank"], kind="stable")
    rows = rows[["item", "key"]].astype(int)
    pairs = list(zip(rows["item"], rows["key"], strict=True))
    drugs = drug_positions(asked.terms["targets"], asked.keys, pairs, assumes=False)
    return rows.assign(drug=pd.array(drugs, "Int64")).dropna().astype(int)
