"""How well a ranking finds known answers, beside popularity alone and a published table."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import pandas as pd

from litrank.ranking.experiments import Config, PublishedRow
from litrank.ranking.significance import is_significant

FEWEST_DOCUMENTS = 3
"""Of a target, for it to be a candidate where the later papers give the answers."""
RESAMPLES = 2_000

_DEPTHS = (5, 10, 20)
_COMPARABLE_SHARE = 0.5

EUROPE_PMC = (
    "The published counts came from Europe PMC, which also searches the full text of closed-access "
    "articles and holds records that PubMed lacks. A workspace has titles, abstracts and whatever "
    "open full text was indexed, so expect lower counts and other hits, even on all of PubMed."
)


class Score(NamedTuple):
    """One order's mean average precision over the key phrases, with 95% intervals."""

    candidates: str
    outcome: str
    order: str
    key_phrases: int
    precision: float
    precision_low: float
    precision_high: float
    times_popularity: float
    times_low: float
    times_high: float


def significant(ranking: pd.DataFrame, p_value: float) -> pd.DataFrame:
    """What `rank` keeps of a ranking of all targets."""
    hits = ranking[is_significant(ranking, p_value)]
    return hits.drop(columns="status").reset_index(drop=True)


def score(ranking: pd.DataFrame, config: Config, p_value: float) -> dict[str, Any]:
    """The scores of a ranking of all targets. A known answer that has no rank is a miss."""
    known = list({_folded(name): name.strip() for name in config.known}.values())
    hits = significant(ranking, p_value)
    popular = ranking[ranking["target_count"] > 0].sort_values(
        ["target_count", "target"], ascending=[False, True]
    )
    ranks = {"ranking": _ranks(known, _names(hits)), "popularity": _ranks(known, _names(popular))}
    if config.published:
        ranks["paper"] = _ranks(known, [row.target for row in config.published.rows])
    depths = [*(depth for depth in _DEPTHS if depth < config.top), config.top]
    listed = _ranks(known, _names(ranking))
    return {
        "significant": len(hits),
        "known": known,
        "not_listed": [name for name, rank in zip(known, listed, strict=True) if not rank],
        "methods": {
            method: {
                "ranks": found,
                "recall_at": {str(depth): recall(found, depth) for depth in depths},
                "average_precision": average_precision(found),
            }
            for method, found in ranks.items()
        },
    }


def recall(ranks: Sequence[int | None], depth: int) -> float:
    return sum(rank <= depth for rank in filter(None, ranks)) / len(ranks)


def average_precision(ranks: Sequence[int | None]) -> float:
    found = sorted(set(filter(None, ranks)))
    return sum(number / rank for number, rank in enumerate(found, 1)) / len(ranks)


def side_by_side(ranking: pd.DataFrame, config: Config, p_value: float) -> pd.DataFrame:
    """Row n holds our n-th hit and the paper's. `paper_rank` is where the paper put ours."""
    ours = significant(ranking, p_value)[: config.top]
    rows = config.published.rows if config.published else []
    known = set(map(_folded, config.known))
    answers = [not known.isdisjoint(_spellings(names)) for names in _names(ours)]
    ours = ours.assign(
        known=pd.array(answers, "boolean"),
        paper_rank=pd.array(_ranks(ours["target"], [row.target for row in rows]), "Int64"),
    )
    theirs = pd.DataFrame(rows, columns=PublishedRow._fields).astype(PublishedRow.__annotations__)
    sides = [
        side.astype(dict.fromkeys(side.select_dtypes("int64"), "Int64"))
        for side in (ours, theirs.add_prefix("paper_"))
    ]
    table = pd.concat(sides, axis="columns")
    return table.assign(rank=range(1, len(table) + 1))


def too_small(documents: int, config: Config) -> str | None:
    """A warning, if the published table stood on a far larger corpus."""
    theirs = config.published.documents if config.published else None
    if not theirs or documents >= theirs * _COMPARABLE_SHARE:
        return None
    return (
        f"This corpus is too small to compare with the paper: {documents:,} documents in the "
        f"window, where the paper searched some {theirs:,}. Differences say nothing of the method."
    )


def _names(ranking: pd.DataFrame) -> list[str]:
    """All that each target may be called, between bars."""
    columns = [
        ranking[name].fillna("") for name in ("target", "term", "target_id") if name in ranking
    ]
    return ["|".join(names) for names in zip(*columns, strict=True)]


def _ranks(wanted: Iterable[str], ranked: Sequence[str]) -> list[int | None]:
    first: dict[str, int] = {}
    for rank, names in enumerate(ranked, 1):
        for name in _spellings(names):
            first.setdefault(name, rank)
    return [first.get(_folded(name)) for name in wanted]


def _spellings(names: str) -> set[str]:
    return {_folded(name) for name in names.split("|")} - {""}


def _folded(name: str) -> str:
    """A term is known by its first synonym."""
    return " ".join(name.partition("|")[0].casefold().split())
