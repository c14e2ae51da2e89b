"""A back-test with no known answers: the papers after a cut-off say which targets were right."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import get_args

import numpy as np
import pandas as pd

from litrank.base.errors import DataError
from litrank.base.question import Question, Sort
from litrank.indexing.search.scope import Scope
from litrank.indexing.sets import Mask, Positions, run_starts
from litrank.ranking.backtest import FEWEST_DOCUMENTS, RESAMPLES, Score, average_precision
from litrank.ranking.counting import Pairs, count_tables
from litrank.ranking.prediction import Prediction, predict
from litrank.ranking.rankings import best_first, positions
from litrank.ranking.significance import tested
from litrank.terms.names.parsed import Terms

CANDIDATES = ("never together", "named together")


def score_orders(
    scope: Scope,
    later: Scope,
    keys: Terms,
    via: Terms,
    targets: Terms,
    top_via: int,
    question: Question,
) -> pd.DataFrame:
    counts = scope.counts(targets)
    if not len(kept := np.flatnonzero(counts >= FEWEST_DOCUMENTS)):
        raise DataError(
            f"no target is in {FEWEST_DOCUMENTS} papers up to the cut-off; give a later `until=`"
        )
    targets = targets.take(kept.tolist())
    pairs = Pairs.of(targets, keys)
    outcomes = _outcomes(later, pairs, question)
    precisions: dict[tuple[str, str], list[dict[str, float]]] = {
        (candidates, outcome): [] for candidates in CANDIDATES for outcome in outcomes
    }
    prediction = predict(scope, keys, via, targets, top_via, question)
    for key, candidates, orders in _orders(scope, pairs, prediction, question):
        for outcome, holds in outcomes.items():
            if right := int(holds[key, orders["popularity"]].sum()):
                found = {name: holds[key, order] for name, order in orders.items()}
                precisions[candidates, outcome].append(
                    {name: _precision(each, right) for name, each in found.items()}
                )
    scores = [row for task, each in precisions.items() if each for row in _scores(*task, each)]
    if not scores:
        raise DataError(
            "the later papers tie no target to any key phrase, so there is nothing to score; "
            "give an earlier `until=`, or more key phrases"
        )
    return pd.DataFrame(scores)


def _outcomes(later: Scope, pairs: Pairs, question: Question) -> dict[str, Mask]:
    """For each key phrase (row) and target, what the later papers alone say."""
    two, significant = np.zeros((2, len(pairs.keys), len(pairs.targets)), bool)
    for tables in count_tables(later, pairs, every=False):
        two[tables.key, tables.item] = tables.joint_count >= 2
        significant[tables.key, tables.item] = tested(tables, question).passes(question.p_value)
    return {"two papers": two, "significant": significant}


def _orders(
    scope: Scope, pairs: Pairs, prediction: Prediction, question: Question
) -> Iterator[tuple[int, str, dict[str, Positions]]]:
    """For each key phrase and kind of candidate, the targets as each order lists them."""
    new, together = CANDIDATES
    for tables in count_tables(scope, pairs, every=True):
        tables = tables[tables.key_phrase_count > 0]
        tests = tested(tables, question)
        for start, stop in pairwise([*run_starts(tables.key).tolist(), len(tables.key)]):
            key = int(tables.key[start])
            scores = prediction.scores(key) * prediction.has_start[key]
            shares_papers = tables.joint_count[start:stop] > 0
            for candidates, chosen in ((new, ~shares_papers), (together, shares_papers)):
                places = start + np.flatnonzero(chosen)
                own, ties = tables[places], pairs.targets.name_order[tables.item[places]]
                orders = {"discover": np.lexsort((ties, -scores[own.item]))}
                # What `discover` would not list is a miss.
                orders["discover"] = orders["discover"][: np.count_nonzero(scores[own.item])]
                if candidates == together:
                    ratio = own.joint_count / own.target_count
                    for sort in get_args(Sort):
                        asked = replace(question, sort=sort)
                        ranking = best_first(own, ratio, tests[places], pairs.targets, asked)
                        orders[sort] = own.item.searchsorted(positions(ranking, "item"))
                    orders["joint count"] = np.lexsort((ties, -own.joint_count))
                orders["popularity"] = np.lexsort((ties, -own.target_count))
                yield key, candidates, {name: own.item[order] for name, order in orders.items()}


def _precision(is_right: Mask, right: int) -> float:
    ranks = (np.flatnonzero(is_right) + 1).tolist()
    return average_precision(ranks + [None] * (right - len(ranks)))


def _scores(candidates: str, outcome: str, precisions: list[dict[str, float]]) -> Iterator[Score]:
    """The intervals come from resampling the key phrases, alike for every order."""
    table, size = pd.DataFrame(precisions), len(precisions)
    # This generator's numbers are the same in every release of numpy.
    samples = np.random.RandomState(0).randint(size, size=(RESAMPLES, size))
    means = {order: table[order].to_numpy()[samples].mean(axis=1) for order in table}
    for order, resampled in means.items():
        mean = table[order].mean()
        low, high = np.percentile(resampled, (2.5, 97.5))
        fewest, most = np.percentile(resampled / means["popularity"], (2.5, 97.5))
        times = mean / table["popularity"].mean()
        yield Score(candidates, outcome, str(order), size, mean, low, high, times, fewest, most)
