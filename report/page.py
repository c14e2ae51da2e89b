"""A result as a page: its plot, and rows that open to their evidence.

A saved page holds all of that. The site shows the same section, and fetches the rest when asked.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

import numpy as np
import pandas as pd

from litrank.base.errors import notice
from litrank.indexing.search.searcher import Searcher
from litrank.ranking.result_papers import COUNTS, Pair, Shared
from litrank.report.destination import Provenance
from litrank.report.meanings import label_of, meaning_of
from litrank.report.methods import methods_of
from litrank.report.readable import is_number, log_column, readable
from litrank.report.relations import shown_apart, with_relations
from litrank.report.sections import METHOD_NAMES, Section
from litrank.report.templating import render

MOST_ROWS = 50_000
EVIDENCE_ROWS = 100
EVIDENCE_PATHS = 3
EVIDENCE_PAPERS = 5
EVIDENCE_SEARCHED = 100
"""How many of a pair's papers are read for a saved page, which has hundreds of pairs."""

_FIRST = (
    *("year", "rank", "target", "key_phrase", "relation", "joint_count", "expected_count"),
    *("target_count", "ratio", "p_value", "adjusted_p", "fdr"),
)
_FIRST_OF_DISCOVERY = ("rank", "target", "score", "via")
"""The direct count comes later, as it is not why a row is there."""
# These wait in the opened row, so that the rest fit a screen.
_DETAILS = {
    "log10_p",
    "log10_adjusted_p",
    "ratio_low",
    "ratio_high",
    "target_id",
    "term",
    "read_as",
    "matched_as",
    "status",
}
# A discovery's row is there for its paths, whatever the test of A against C says.
_OF_DIRECT_TEST = {
    "target_count",
    "ratio",
    "p_value",
    "log10_p",
    "ratio_low",
    "ratio_high",
    "fdr",
    "expected_count",
    "adjusted_p",
    "log10_adjusted_p",
}


def page(
    sections: Sequence[Section],
    provenance: Provenance,
    searcher_of: Callable[[Section], AbstractContextManager[Searcher]],
) -> bytes:
    views = []
    for section in (with_relations(each, searcher_of) for each in sections):
        if len(section.rows) > MOST_ROWS:
            notice(
                f"the page lists the first {MOST_ROWS:,} of {len(section.rows):,} rows; TSV has all"
            )
        papers = {}
        if section.asked and (pairs := list(_best_pairs(section))):
            with searcher_of(section) as searcher:
                first = range(EVIDENCE_PAPERS)
                papers = section.asked.papers(searcher, pairs, "best", first, EVIDENCE_SEARCHED)
        views.append(_view(section, papers))
    return render("page.html", provenance=provenance, sections=views)


def section_html(section: Section) -> bytes:
    """A section without its evidence, which is quick to make."""
    return render("section.html", section=_view(section, {}), several=False)


def _best_pairs(section: Section) -> Iterator[Pair]:
    rows = section.rows.reset_index(drop=True).assign(weak=section.is_weak)[:MOST_ROWS]
    rows = rows.dropna(subset="target")
    if section.command == "discover":
        paths = _vias(section)
        for place in rows.sort_values(["weak", "rank"], kind="stable").index[:EVIDENCE_ROWS]:
            for via in paths[place][:EVIDENCE_PATHS]:
                yield from (Pair(place, "ab", via), Pair(place, "bc", via))
            if rows["joint_count"][place]:
                yield Pair(place)
            if "later_joint_count" in rows and rows["later_joint_count"][place]:
                yield Pair(place, "later")
        return
    rows = rows[rows["joint_count"] > 0]
    order = ["weak", "rank", "log10_p"]
    if section.command == "timeline":  # A target's first and last years matter most.
        years = rows.groupby("target")["year"]
        between = (rows["year"] > years.transform("min")) & (rows["year"] < years.transform("max"))
        rows, order = rows.assign(between=between), ["between", *order]
    yield from map(Pair, rows.sort_values(order).index[:EVIDENCE_ROWS])


def _vias(section: Section) -> list[list[int]]:
    """The positions of each row's B terms in their list."""
    cells = section.asked.rows["paths"] if section.asked else [None] * len(section.rows)
    return [cell if isinstance(cell, list) else [] for cell in cells[:MOST_ROWS]]


def _view(section: Section, evidence: Mapping[Pair, Shared]) -> dict[str, object]:
    rows, relations = shown_apart(section, section.rows[:MOST_ROWS])
    # The paper's own list is another table, which sorting ours must leave alone.
    printed = [name for name in rows if section.command == "reproduce" and _is_printed(str(name))]
    published = []
    if printed:
        theirs = rows.filter(["rank", *printed]).dropna(subset=printed, how="all")
        published = _cells(theirs.rename(columns=lambda name: name.removeprefix("paper_")))
        rows = rows.drop(columns=printed)
    return {
        "about": section,
        # On the site, the column of relations is filled in later.
        "methods": methods_of(replace(section, rows=rows) if "relation" in rows else section),
        "scores": [_cells(table) for table in section.score_tables],
        "published": published,
        "most_rows": MOST_ROWS,
        "data": _data(section, rows) | _evidence(evidence) | relations,
    }


def _is_printed(column: str) -> bool:
    return column.startswith("paper_") and column != "paper_rank"


def _plot(section: Section) -> dict[str, object] | None:
    """Which plot `plots.js` draws, and what it needs beside the rows."""
    if not section.can_be_plotted:
        return None
    record = section.record
    kind = section.command
    if kind == "rank":
        kind = next((role for role in ("key_phrases", "versus") if role in record), kind)
    methods = record["scores"]["methods"] if kind == "reproduce" else {}
    ranks = {METHOD_NAMES[method]: scored["ranks"] for method, scored in methods.items()}
    return {"kind": kind, "threshold": record["options"]["p_value"], "ranks": ranks}


def _cells(table: pd.DataFrame) -> list[Sequence[str]]:
    return [
        [name.replace("_", " ") for name in table.columns],
        *zip(*(readable(table, name) for name in table.columns), strict=True),
    ]


def _data(section: Section, rows: pd.DataFrame) -> dict[str, object]:
    """What `table.js` and `opened.js` show."""
    command, counted = section.command, {"target", *COUNTS} <= set(rows)
    is_cited = command == "evidence" and {"id", "title"} <= set(rows)
    columns = [
        {
            "name": str(name),
            "label": label_of(str(name), command),
            "meaning": meaning_of(str(name), command),
            "number": is_number(rows, name),
            "shown": _where_shown(str(name), command) if counted or is_cited else "table",
            "texts": readable(rows, name),
            "order": _order(rows, name),
        }
        for name in rows.columns
    ]
    # The user's own columns stay last, in their order.
    first = _FIRST_OF_DISCOVERY if command == "discover" else _FIRST if counted else ()
    place = {name: at for at, name in enumerate(first)}
    columns.sort(key=lambda column: place.get(str(column["name"]), len(place)))
    return {
        "command": command,
        "size": len(rows),
        "key": section.record.get("key_phrase"),
        "versus": section.record.get("versus"),
        "counted": counted,
        "plot": _plot(section),
        "columns": columns,
        "weak": np.flatnonzero(section.is_weak[: len(rows)]).tolist(),
    } | (_paths(section) if command == "discover" else {})


def _paths(section: Section) -> dict[str, object]:
    paths, names = _vias(section), section.asked.terms["via"].names if section.asked else []
    return {"between": {at: names[at] for via in paths for at in via}, "paths": paths}


def _where_shown(column: str, command: str) -> str:
    if command == "evidence":
        return "cited" if column in ("url", "author", "journal", "doi") else "table"
    if column == "via_shares":  # They stand beside the names in `via`.
        return "nowhere"
    if column in COUNTS[2:] or (command == "discover" and column in {*_OF_DIRECT_TEST, "status"}):
        return "nowhere"
    is_of_a_leg = column.startswith(("ab_", "bc_", "later_")) and column != "later_joint_count"
    return "opened" if column in _DETAILS or is_of_a_leg else "table"


def _evidence(evidence: Mapping[Pair, Shared]) -> dict[str, object]:
    """Many paths have one first leg, whose papers are held once."""
    places = {shared: at for at, shared in enumerate(dict.fromkeys(evidence.values()))}
    return {
        "shared": list(places),
        "pairs": {" ".join(map(str, pair)): places[shared] for pair, shared in evidence.items()},
    }


def _order(rows: pd.DataFrame, name: str) -> list[int] | None:
    """Each number's place among the column's, as the digits shown would tie. Remarks are last."""
    column = rows[log_column(rows, name) or name]
    if not is_number(rows, name):
        column = column.map(lambda value: value if type(value) in (int, float) else None)
        if column.isna().all():
            return None
    values = column.to_numpy(float, na_value=np.nan)
    places: list[int] = np.unique(values, return_inverse=True)[1].tolist()
    return places
