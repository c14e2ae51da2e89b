"""The table of `discover`: targets by their predicted tie to A, with the paths that explain it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from litrank.base.errors import collecting_notices, notice
from litrank.base.question import Question
from litrank.indexing.search.scope import Scope
from litrank.indexing.sets import Positions
from litrank.ranking.counting import Pairs, count_tables
from litrank.ranking.kinderminer import kinderminer, rank_targets
from litrank.ranking.matched import add_matched_as, with_key_phrases
from litrank.ranking.prediction import Prediction, predict
from litrank.ranking.rankings import limit_rows, picked, positions
from litrank.ranking.significance import is_significant
from litrank.terms.names.parsed import Terms

SHOWN_PATHS = 5

_ADJUSTED_COLUMNS = ["expected_count", "adjusted_p", "log10_adjusted_p"]
_LEG_COLUMNS = [
    *("joint_count", "target_count", "key_phrase_count", "ratio", "p_value", "log10_p"),
    "matched_as",
]


@dataclass(frozen=True)
class Chain:
    source: Terms
    via: Terms
    targets: Terms
    top_via: int
    novel: bool
    paths: bool


def discover_targets(
    scope: Scope, later: Scope | None, chain: Chain, question: Question
) -> tuple[pd.DataFrame, list[list[int]]]:
    """A row for each C, with its direct counts against A; or one for each A-B-C path.

    Also returns the positions of each row's B terms.
    """
    every = replace(question, all=True, top=None, sort=None)
    found = rank_targets(scope, chain.targets, chain.source, every).droplevel("key").sort_index()
    if chain.novel:
        found = found[found["joint_count"] == 0]
        if found.empty:
            notice("every target already occurs with A; leave out `novel=True` to see them")
    if later is not None:
        with collecting_notices(quiet=True):
            then = rank_targets(later, chain.targets, chain.source, every)
        then = then.droplevel("key").loc[found.index]
        found = found.join(
            then.filter(["joint_count", "p_value", "adjusted_p"]).add_prefix("later_")
        )
        found["borne_out"] = is_significant(then, question.p_value)

    prediction = predict(scope, chain.source, chain.via, chain.targets, chain.top_via, question)
    found["score"] = prediction.scores(0)[found.index]
    if not prediction.has_start[0] and found["key_phrase_count"].any():
        notice(
            f"no B term is tied to A more than chance would give among {len(chain.via):,}, so the "
            "scores are noise; `all=True` shows them"
        )
    elif prediction.has_start[0] and len(found) and not found["score"].any():
        notice("no target goes with any of A's B terms")
    if not question.all:
        found = found[(found["score"] > 0) & prediction.has_start[0]]
    found = found.sort_values(["score", "target"], ascending=[False, True]).iloc[: question.top]
    found["rank"] = np.arange(1, len(found) + 1)
    direct = np.zeros(len(found), np.int64)
    add_matched_as(found, chain.targets, direct, with_key_phrases(scope, chain.source))

    paths = _paths(prediction, found, chain.via)
    found["via_count"] = np.bincount(paths["place"], minlength=len(found))
    if not (chain.paths and question.all):
        paths = paths.groupby("place").head(SHOWN_PATHS)
    if chain.paths:
        return _by_path(scope, found, paths, chain, every), paths[["between"]].to_numpy().tolist()
    starts = paths["place"].searchsorted(np.arange(len(found) + 1)).tolist()
    rows = list(map(slice, starts, starts[1:]))
    names, between = paths["via"].tolist(), paths["between"].tolist()
    shares = [f"{share:.2f}" for share in paths["path_share"].tolist()]
    found["via"] = pd.array([_joined(names[row]) for row in rows], "str")
    found["via_shares"] = pd.array(["; ".join(shares[row]) for row in rows], "str")
    return found, [between[row] for row in rows]


def _paths(prediction: Prediction, found: pd.DataFrame, via: Terms) -> pd.DataFrame:
    """The paths of each row of `found`, by its place, the strongest first."""
    between, items, scores = prediction.paths(0)
    places = found.index.get_indexer(pd.Index(items))
    order = np.lexsort((between, -scores, places))[np.count_nonzero(places < 0) :]
    columns = {
        "place": places[order],
        "between": between[order],
        "via": picked(via.names, between[order]),
        "path_score": scores[order],
        "path_share": scores[order] / found["score"].to_numpy()[places[order]],
    }
    return pd.DataFrame(columns)


def _by_path(
    scope: Scope, found: pd.DataFrame, paths: pd.DataFrame, chain: Chain, every: Question
) -> pd.DataFrame:
    limit_rows(len(paths))
    rows = found.iloc[paths["place"]]
    distinct, between = np.unique(paths["between"], return_inverse=True)
    via = chain.via.take(distinct.tolist())
    first = _legs(scope, chain.source, via, np.zeros_like(between), between, every)
    second = _legs(scope, via, chain.targets, between, rows.index.to_numpy(), every)
    paths = paths.drop(columns=["place", "between"]).assign(
        path_significant=is_significant(first, every.p_value)
        & is_significant(second, every.p_value)
    )
    legs = first.add_prefix("ab_"), second.add_prefix("bc_")
    parts = (part.reset_index(drop=True) for part in (rows, paths, *legs))
    return pd.concat(parts, axis="columns").set_axis(rows.index)


def _legs(
    scope: Scope, keys: Terms, targets: Terms, key: Positions, item: Positions, every: Question
) -> pd.DataFrame:
    """The rows that `rank` would give for these pairs, in their order."""
    columns = _LEG_COLUMNS + _ADJUSTED_COLUMNS * (every.test == "adjusted")
    if not len(key):
        return pd.DataFrame(columns=columns)
    with collecting_notices(quiet=True):
        pairs = Pairs.of(targets, keys)
    wanted = key * len(targets) + item
    counted = (
        tables[np.isin(tables.key * len(targets) + tables.item, wanted)]
        for tables in count_tables(scope, pairs, every=False)
    )
    legs = kinderminer(pairs, counted, every)
    add_matched_as(legs, targets, positions(legs, "key"), with_key_phrases(scope, keys))
    return legs[columns].reindex(pd.MultiIndex.from_arrays([key, item]))


def _joined(names: Iterable[str]) -> str:
    """A name that contains the separator is quoted, as it would be in CSV."""
    return "; ".join(
        '"{}"'.format(name.replace('"', '""')) if "; " in name else name for name in names
    )
