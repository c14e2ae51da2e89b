"""The plot of each kind of result."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator, NullLocator, PercentFormatter

from litrank.base.errors import UsageError
from litrank.ranking.backtest import recall
from litrank.ranking.result_papers import COUNTS
from litrank.report import figures
from litrank.report.figures import BLUE, COLOURS, FAINT, GREY, NAME_WIDTH, ORANGE, say_empty
from litrank.report.formats import PLOTTED
from litrank.report.readable import clipped
from litrank.report.sections import METHOD_NAMES, Section, sections_of

_WIDTH, _HEIGHT = 10, 3.9
_NAMED_POINTS = 20
_VECTOR_POINTS = 2_000
_HEAT_TARGETS, _HEAT_KEYS = 40, 25
_BARS = 20
# A frame keeps the legend's dots from being read as data.
_KEY: dict[str, Any] = {"fontsize": 8, "frameon": True, "edgecolor": "#dde1e6", "handlelength": 1.4}
_RELATIONS = {"treats": COLOURS[2], "causes": ORANGE, "both": COLOURS[3]}
_NOTHING = "No target is significant"

Labels = list[tuple[Axes, list[tuple[str, float, float]]]]
Plot = Callable[[SubFigure, Section], Labels]
"""Draws on a figure, and returns the points to name once the layout is known."""


def plot(table: pd.DataFrame) -> Figure:
    sections = sections_of(table)
    if sections[0].command not in PLOTTED:
        raise UsageError(f"only a result of {', '.join(PLOTTED)} can be plotted")
    return _draw(sections)


def image(sections: Sequence[Section], format: str) -> bytes:
    figure = _draw(sections)
    with figures.house_style():
        return figures.image_bytes(figure, format)


def _draw(sections: Sequence[Section]) -> Figure:
    if not all(section.can_be_plotted for section in sections):
        raise UsageError("this table has lost columns that its plot needs; keep them all")
    plots: dict[str, Plot] = {
        "rank": _ranking,
        "timeline": _timeline,
        "discover": _discovery,
        "reproduce": _experiment,
        "backtest": _back_test,
    }
    with figures.house_style():
        figure = figures.NotebookFigure((_WIDTH, _HEIGHT * len(sections)))
        panels = figure.subfigures(len(sections), squeeze=False)[:, 0]
        labels = []
        for panel, section in zip(panels, sections, strict=True):
            labels += plots[section.command](panel, section)
            lines = [clipped(section.title, 120), clipped(section.facts, 130)]
            if section.record.get("warning"):
                lines.append("This corpus is too small to compare with the paper")
            panel.suptitle("\n".join(lines), x=0.01, ha="left", fontsize=10, linespacing=1.5)
        figure.set_figheight(figure.get_figheight() + 0.8 * len(sections))
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        for axes, points in labels:
            figures.label_points(axes, points)
    return figure


def _ranking(panel: SubFigure, section: Section) -> Labels:
    if "key_phrases" in section.record:
        return _heat_map(panel, section)
    if "versus" in section.record:
        return _contrast(panel, section)
    return _scatter(panel.subplots(), section)


def _contrast(panel: SubFigure, section: Section) -> Labels:
    """For each side's best targets, the share of either side's papers that name them."""
    sides = [section.record[role] for role in ("key_phrase", "versus")]
    rows = section.rows.assign(name=_names(section.rows))[section.passes]
    panels = panel.subplots(1, 2)
    for axes, side, colour, other in zip(panels, sides, (BLUE, ORANGE), sides[::-1], strict=True):
        axes.set_title(f"more in papers on {clipped(side, NAME_WIDTH)}", fontsize=9, color=colour)
        best = rows[rows["key_phrase"] == side].nsmallest(_BARS * 3 // 4, "rank")
        if best.empty:
            say_empty(axes, _NOTHING)
            continue
        joint, target, key, total = (best[name].to_numpy(float) for name in COUNTS)
        places = np.arange(len(best))
        axes.barh(places - 0.2, joint / key, 0.4, color=colour, label=clipped(side, NAME_WIDTH))
        elsewhere = (target - joint) / (total - key)
        axes.barh(places + 0.2, elsewhere, 0.4, color=GREY, label=clipped(other, NAME_WIDTH))
        axes.set_yticks(places, [clipped(name, NAME_WIDTH) for name in best["name"]])
        axes.set(
            ylim=(max(len(best), 5) - 0.4, -0.6), xlabel="share of papers that name the target"
        )
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="x")
        axes.legend(loc="best", **_KEY)
    return []


def _scatter(axes: Axes, section: Section) -> Labels:
    axes.set(xlabel="significance (−log₁₀ p)", ylabel="ratio (joint count / target count)")
    rows = section.rows.dropna(subset="target")
    rows = rows[rows["joint_count"] > 0]
    if rows.empty:
        say_empty(axes, _NOTHING)
        return []
    passes = section.passes[rows.index].to_numpy()
    known = rows["known"].to_numpy(bool) if "known" in rows else np.zeros(len(rows), bool)
    x, y = -rows["log10_p"].to_numpy(float), rows["ratio"].to_numpy(float)
    relation = rows.reindex(columns=["relation"])["relation"]
    undecided = passes & ~known & ~relation.isin(list(_RELATIONS)).to_numpy()
    plain, ink = ("no verdict", FAINT) if relation.notna().any() else ("significant", BLUE)
    groups = [
        ("not significant", ~passes, GREY, 9),
        (plain, undecided, ink, 22),
        *(
            (name, passes & (relation == name).to_numpy(), of, 22)
            for name, of in _RELATIONS.items()
        ),
        ("known answer", known, ORANGE, 34),
    ]
    for name, chosen, colour, size in groups:
        if count := np.count_nonzero(chosen):
            style: dict[str, Any] = {"lw": 0, "alpha": 0.85, "rasterized": count > _VECTOR_POINTS}
            axes.scatter(x[chosen], y[chosen], size, colour, label=name, clip_on=False, **style)
    threshold = section.record["options"]["p_value"]
    axes.axvline(-math.log10(threshold), color=FAINT, lw=0.8, ls="--", label=f"p = {threshold:g}")
    if x.max() > 50:
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
        _plain_ticks(axes.xaxis, x.max() * 1.3)
        axes.set_xlim(min(x.min(), -math.log10(threshold)) * 0.8, x.max() * 1.3)
    axes.set_ylim(0, y.max() * 1.1)
    axes.grid()
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=6, **_KEY)
    best = np.flatnonzero(passes)[:_NAMED_POINTS]
    named = dict.fromkeys([*np.flatnonzero(known), *np.argsort(-x, kind="stable")[:3], *best])
    names = _names(rows)
    return [(axes, [(names.iloc[at], x[at], y[at]) for at in named])]


def _experiment(panel: SubFigure, section: Section) -> Labels:
    left, axes = panel.subplots(1, 2, width_ratios=(3, 2))
    methods = section.record["scores"]["methods"]
    top = section.record["options"]["top"]
    deepest = max(top, *(rank or 0 for scored in methods.values() for rank in scored["ranks"]))
    styles = {
        "ranking": (BLUE, "-", 2.4),
        "popularity": (GREY, "-", 1.6),
        "paper": (ORANGE, ":", 1.6),
    }
    for method, scored in methods.items():
        ranks, (colour, dashes, width) = scored["ranks"], styles[method]
        depths = sorted({1, *filter(None, ranks), top if method == "paper" else deepest + 1})
        shares = [recall(ranks, depth) for depth in depths]
        axes.step(
            depths, shares, where="post", c=colour, ls=dashes, lw=width, label=METHOD_NAMES[method]
        )
    axes.set(
        xscale="log", ylim=(-0.03, 1.03), xlabel="top k", ylabel="share of known answers found"
    )
    _plain_ticks(axes.xaxis, deepest)
    axes.grid()
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, columnspacing=1, **_KEY)
    return _scatter(left, section)


def _back_test(panel: SubFigure, section: Section) -> Labels:
    """Each order's precision with its interval, for each kind of candidate and outcome."""
    rows = section.rows
    kinds, outcomes = (list(rows[name].unique()) for name in ("candidates", "outcome"))
    if rows.empty:
        say_empty(panel.subplots(), "No order is left")
        return []
    heights = [rows["order"][rows["candidates"] == kind].nunique() + 1 for kind in kinds]
    grid = panel.subplots(len(kinds), len(outcomes), squeeze=False, height_ratios=heights)
    for (down, across), axes in np.ndenumerate(grid):
        own = rows[(rows["candidates"] == kinds[down]) & (rows["outcome"] == outcomes[across])]
        axes.set_title(f"{kinds[down]} before; later: {outcomes[across]}", fontsize=9)
        if own.empty:
            say_empty(axes, "No candidate was right")
            continue
        places = np.arange(len(own))
        shades = {"discover": ORANGE, "popularity": FAINT, "joint count": FAINT}
        colours = [shades.get(order, BLUE) for order in own["order"]]
        axes.hlines(places, own["precision_low"], own["precision_high"], colours)
        axes.scatter(own["precision"], places, 26, colours, clip_on=False)
        axes.set_yticks(places, own["order"])
        label = f"mean average precision, over {own['key_phrases'].max():,} key phrases"
        axes.set(xlim=(0, None), ylim=(len(own) - 0.4, -0.6), xlabel=label)
        axes.grid(axis="x")
    panel.figure.set_figheight(_HEIGHT + 0.8)
    return []


def _heat_map(panel: SubFigure, section: Section) -> Labels:
    axes = panel.subplots()
    rows = section.rows[section.passes].sort_values("log10_p", kind="stable")
    if rows.empty:
        say_empty(axes, _NOTHING)
        return []
    keys = rows["key_phrase"].unique()
    shown = rows[rows["key_phrase"].isin(keys[:_HEAT_KEYS])]
    shown = shown.assign(name=_names(shown)).sort_values("rank", kind="stable")
    shown = shown[shown["name"].isin(shown["name"].unique()[:_HEAT_TARGETS])]
    # Each target stands with the key phrase that suits it best, so blocks appear.
    shown = shown.assign(column=pd.Index(keys).get_indexer(pd.Index(shown["key_phrase"])))
    homes = shown.sort_values("ratio", ascending=False, kind="stable").drop_duplicates("name")
    names = pd.Index(homes.sort_values("column", kind="stable")["name"])
    cells = np.full((len(names), min(len(keys), _HEAT_KEYS)), np.nan)
    cells[names.get_indexer(pd.Index(shown["name"])), shown["column"]] = shown["ratio"]
    scale = PowerNorm(0.5, 0, shown["ratio"].max())
    mesh = axes.pcolormesh(cells, cmap="YlGnBu", norm=scale, edgecolors="#e8ebee", lw=0.5)
    for (row, column), ratio in np.ndenumerate(cells):
        if ratio > 0:
            ink = "white" if scale(ratio) > 0.55 else "black"
            text = f"{ratio:.2f}" if ratio >= 0.005 else "<.01"
            axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", size=7, color=ink)
    for axis, texts in ((axes.xaxis, keys[:_HEAT_KEYS]), (axes.yaxis, names)):
        axis.set_ticks(np.arange(len(texts)) + 0.5, [clipped(text, NAME_WIDTH) for text in texts])
    for label in axes.get_xticklabels():
        label.set(rotation=40, ha="right", rotation_mode="anchor")
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    part = f"the best {shown.shape[0]:,} of " if len(shown) < len(rows) else ""
    axes.set_title(f"{part}{len(rows):,} significant pairs", fontsize=8, color=FAINT)
    panel.colorbar(mesh, label="ratio (joint count / target count)", aspect=30, fraction=0.04)
    panel.figure.set_figheight(2.4 + 0.19 * len(names))
    return []


def _timeline(panel: SubFigure, section: Section) -> Labels:
    axes = panel.subplots()
    axes.set(xlabel="literature to the end of the year", ylabel="rank")
    rows = section.rows[section.rows["joint_count"] > 0]
    if rows.empty:
        say_empty(axes, _NOTHING)
        return []
    rows = rows.assign(name=_names(rows)).sort_values(["year", "rank"], ascending=[False, True])
    # The latest leaders, and then those that stood highest for longest, as on a page.
    merits = (rows["rank"] ** -2.0).groupby(rows["name"]).sum().sort_values(ascending=False)
    names = list(dict.fromkeys([*rows["name"][:3], *merits.index]))
    years = range(rows["year"].min(), rows["year"].max() + 1)
    lines, texts, lowest = [], [], 1
    for name, colour in zip(names, COLOURS, strict=False):
        ranks = rows[rows["name"] == name].groupby("year")["rank"].min().reindex(years)
        lines += axes.plot(years, ranks, "o-", color=colour, ms=3, lw=1.6)
        texts.append(clipped(name, NAME_WIDTH))
        lowest = max(lowest, int(ranks.max()))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter("{x:.0f}")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set_ylim(lowest + 0.5, 0.5)
    if lowest > 20:
        axes.set(yscale="log", ylim=(lowest * 1.2, 0.85))
        _plain_ticks(axes.yaxis, lowest)
    axes.grid()
    title = f"{len(lines)} of {len(names):,}" if len(names) > len(lines) else None
    axes.legend(
        lines, texts, loc="upper left", bbox_to_anchor=(1, 1), title=title, alignment="left"
    )
    return []


def _discovery(panel: SubFigure, section: Section) -> Labels:
    axes = panel.subplots()
    axes.set_xlabel("score, summed over the terms between")
    rows = section.rows[section.rows["score"] > 0]
    if rows.empty:
        say_empty(axes, "No target is linked through another term")
        return []
    best = rows.drop_duplicates("rank").nsmallest(_BARS, "rank")
    via = rows[rows["rank"].isin(best["rank"])].groupby("rank")["via"].agg("; ".join)
    places, direct = np.arange(len(best)), best["joint_count"].to_numpy() > 0
    source = clipped(section.record["key_phrase"], NAME_WIDTH)
    for name, chosen, colour in (
        (f"already in a paper with {source}", direct, BLUE),
        (f"in no paper with {source}", ~direct, ORANGE),
    ):
        if chosen.any():
            axes.barh(places[chosen], best["score"][chosen], 0.7, color=colour, label=name)
    axes.set_yticks(places, [clipped(name, NAME_WIDTH) for name in _names(best)])
    axes.invert_yaxis()
    right = axes.secondary_yaxis("right")
    right.set_ticks(
        places, [clipped(via.get(rank, ""), 60) for rank in best["rank"]], color=FAINT, size=8
    )
    right.spines[:].set_visible(False)
    right.tick_params(length=0)
    axes.grid(axis="x")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, **_KEY)
    panel.figure.set_figheight(1.2 + 0.22 * len(best))
    return []


def _names(rows: pd.DataFrame) -> "pd.Series[str]":
    """The targets' names, with the id where a lexicon gives two entries one name."""
    if "target_id" not in rows:
        return rows["target"]
    shared = rows.groupby("target")["target_id"].transform("nunique") > 1
    return rows["target"].mask(shared, rows["target"] + " (" + rows["target_id"].fillna("") + ")")


def _plain_ticks(axis: Any, limit: float) -> None:
    """A logarithmic axis that reads 1, 2, 5, 10."""
    steps = (1, 2, 5) if limit < 2000 else (1,)
    ticks = [step * 10**power for power in range(9) for step in steps if step * 10**power <= limit]
    axis.set_ticks(ticks, [f"{tick:,}" for tick in ticks])
    axis.set_minor_locator(NullLocator())
