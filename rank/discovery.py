"""Serial KinderMiner: from A to its best Bs, and from each B to the Cs."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from litrank.base.errors import collecting_notices, notice
from litrank.base.question import Question
from litrank.indexing.search.scope import Scope
from litrank.ranking.kinderminer import rank_targets
from litrank.ranking.matched import add_matched_as, with_key_phrases
from litrank.ranking.rankings import positions, refuse_too_many_rows
from litrank.ranking.significance import is_significant
from litrank.ranking.statistics import Floats
from litrank.terms.names.parsed import Terms

_LEG_COLUMNS = [
    "joint_count",
    "target_count",
    "key_phrase_count",
    "ratio",
    "p_value",
    "log10_p",
    "matched_as",
    "expected_count",
    "adjusted_p",
    "log10_adjusted_p",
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
    if chain.paths:
        refuse_too_many_rows(question, min(chain.top_via, len(chain.via)), len(chain.targets))

    plain = Question(p_value=question.p_value, test=question.test)

    def against_source(documents: Scope) -> pd.DataFrame:
        ranking = rank_targets(documents, chain.targets, chain.source, replace(plain, all=True))
        return ranking.droplevel("key").sort_index()

    found = against_source(scope)
    if chain.novel:
        found = found[found["joint_count"] == 0]
        if found.empty:
            notice("every target already occurs with A; leave out `novel=True` to see them")
    if later is not None:
        then = against_source(later)
        found = found.join(
            then.filter(["joint_count", "p_value", "adjusted_p"]).add_prefix("later_")
        )
        found["borne_out"] = is_significant(then.loc[found.index], question.p_value)

    paths = _paths(scope, chain, question)
    linked = paths[paths["path_score"].notna()].groupby("item")
    found = found.assign(
        score=linked["path_score"].sum().reindex(found.index, fill_value=0.0),
        via_count=linked.size().reindex(found.index, fill_value=0),
        via=linked["via"].agg(_joined).reindex(found.index, fill_value=""),
    )
    if not question.all:
        found = found[found["via_count"] > 0]
    found = found.sort_values(["score", "target"], ascending=[False, True]).iloc[: question.top]
    found["rank"] = np.arange(1, len(found) + 1)
    direct = np.zeros(len(found), np.int64)
    add_matched_as(found, chain.targets, direct, with_key_phrases(scope, chain.source))
    if chain.paths:
        found = found.drop(columns="via").reset_index().merge(paths, on="item").set_index("item")
        vias = [[at] for at in found.pop("between").tolist()]
    else:
        of_item = linked["between"].agg(list).to_dict()
        vias = [of_item.get(item, []) for item in found.index]
    return found, vias


def _joined(names: Iterable[str]) -> str:
    """A name that contains the separator is quoted, as it would be in CSV."""
    return "; ".join(
        '"{}"'.format(name.replace('"', '""')) if "; " in name else name for name in names
    )


def _paths(scope: Scope, chain: Chain, question: Question) -> pd.DataFrame:
    """Both legs of each path, strongest first. A path has a score where both are significant."""
    # Two spellings of one B would score twice, so only the first is kept.
    firsts = {frozenset(names): at for at, names in reversed(list(enumerate(chain.via.identities)))}
    places = np.array(sorted(firsts.values()))
    via = chain.via.take(places.tolist())
    first = rank_targets(scope, via, chain.source, replace(question, all=False, top=chain.top_via))
    threshold = f"p < {question.p_value:g}"
    second = first[:0]
    if len(first):
        every = replace(question, top=None, sort=None, all=question.all and chain.paths)
        kept = via.take(positions(first, "item"))
        # A target that is also a B term is still ranked, through the other B terms.
        with collecting_notices(quiet=True):
            second = rank_targets(scope, chain.targets, kept, every)
        if chain.paths:
            add_matched_as(
                first, via, positions(first, "key"), with_key_phrases(scope, chain.source)
            )
            add_matched_as(
                second, chain.targets, positions(second, "key"), with_key_phrases(scope, kept)
            )
        if second.empty:
            notice(f"no target passes {threshold} with any B term")
    elif scope.counts(chain.source).any():
        notice(f"no B term passes {threshold} with A; try a higher `p_value=`")
    first = first.assign(between=places[positions(first, "item")])
    first = first.iloc[positions(second, "key")].set_axis(second.index)
    passes = is_significant(second, question.p_value)
    weaker = np.minimum(_strength(first), _strength(second))
    paths = pd.concat(
        [
            first["target"].rename("via"),
            first["between"],
            pd.Series(weaker, second.index, name="path_score").where(passes),
            first.filter(_LEG_COLUMNS).add_prefix("ab_"),
            second.filter(_LEG_COLUMNS).add_prefix("bc_"),
        ],
        axis="columns",
    )
    paths = paths.sort_values("path_score", ascending=False, kind="stable")
    return paths.reset_index("item").reset_index(drop=True)


def _strength(leg: pd.DataFrame) -> Floats:
    """Normalised pointwise mutual information: 1 for terms that only occur together.

    A hub occurs with everything at about the rate of chance, so it scores near 0 whatever its p.
    """
    joint, target, key, total = (
        leg[f"{name}_count"].to_numpy(float) for name in ("joint", "target", "key_phrase", "total")
    )
    with np.errstate(divide="ignore", invalid="ignore"):  # Only where the leg is not significant.
        strength: Floats = np.log(joint * total / (target * key)) / np.log(total / joint)
    return strength
