"""Which targets (C) will be named with a key phrase (A), judging by the terms (B) between them.

A pair's excess is its joint count less the count expected by chance. A path from A through B to C
scores excess(A, B) / documents of B * excess(B, C). A target's score is the sum over its paths,
divided by the cube root of its documents, so that a target does not lead just by being everywhere.
It is then scaled down if those documents are old, since few new papers name such a target.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from litrank.base.errors import collecting_notices
from litrank.base.question import Question
from litrank.indexing.search.scope import Scope
from litrank.indexing.sets import Mask, Positions
from litrank.ranking.counting import Pairs, Tables, count_tables, counts_by_year
from litrank.ranking.significance import tested
from litrank.ranking.statistics import Floats
from litrank.terms.names.parsed import Terms

_HALF_LIFE_YEARS = 5
_CHANCE_OF_A_FALSE_START = 0.001


@dataclass(frozen=True)
class Prediction:
    between: Positions
    """The B terms that were kept for any key phrase, as positions in their list."""
    first_legs: "csr_array[np.float64]"
    """Each key phrase (row) with those B terms."""
    second_legs: "csr_array[np.float64]"
    """Each of those B terms (row) with the targets."""
    has_start: Mask
    """For each key phrase, whether chance cannot explain even its best B term."""

    def scores(self, key: int) -> Floats:
        scores: Floats = (self.first_legs[[key]] @ self.second_legs).toarray()[0]
        return scores

    def paths(self, key: int) -> tuple[Positions, Positions, Floats]:
        """The B term, the target and the score of each path."""
        legs, weights = self.second_legs.tocoo(), self.first_legs[[key]].toarray()[0]
        return self.between[legs.row], legs.col, weights[legs.row] * legs.data


def predict(
    scope: Scope, keys: Terms, via: Terms, targets: Terms, top_via: int, question: Question
) -> Prediction:
    with collecting_notices(quiet=True):  # A term may well be in two of the lists.
        first_legs, has_start = _first_legs(scope, Pairs.of(via, keys), top_via, question)
        between = np.unique(first_legs.indices)
        # Most of a vocabulary is in no document, and would only widen the tables.
        items = np.flatnonzero(scope.counts(targets))
        pairs = Pairs.of(targets.take(items.tolist()), via.take(between.tolist()))
    second_legs = csr_array((len(between), len(targets)))
    recency = np.sqrt(_recency(scope, pairs.targets))
    for tables in count_tables(scope, pairs, every=False):
        weights = np.maximum(_excess(tables, question), 0) / np.cbrt(tables.target_count)
        weights *= recency[tables.item]
        places = tables.key, items[tables.item]
        second_legs = second_legs + csr_array((weights, places), second_legs.shape)
    return Prediction(between, first_legs[:, between].sorted_indices(), second_legs, has_start)


def _first_legs(
    scope: Scope, pairs: Pairs, top_via: int, question: Question
) -> "tuple[csr_array[np.float64], Mask]":
    """Each key phrase's B terms are those with the largest excess."""
    via, has_start = pairs.targets, np.zeros(len(pairs.keys), bool)
    legs = csr_array((len(pairs.keys), len(via)))
    # Of so many B terms, one may well pass by chance. Bonferroni's bound allows for that, and
    # it is strict because a false start gives thousands of rows.
    strict = min(question.p_value, _CHANCE_OF_A_FALSE_START / len(via))
    for tables in count_tables(scope, pairs, every=False):
        excess = _excess(tables, question) * _is_first_spelling(via, tables.item)
        order = np.lexsort((tables.item, -excess, tables.key))
        places = np.arange(len(order)) - tables.key.searchsorted(tables.key)
        kept = order[(places < top_via) & (excess[order] > 0)]
        best = tables[kept]
        legs = legs + csr_array(
            (excess[kept] / best.target_count, (best.key, best.item)), legs.shape
        )
        tests = tested(best, replace(question, p_value=strict, all=False))
        has_start[best.key[tests.passes(strict)]] = True
    return legs, has_start


def _excess(tables: Tables, question: Question) -> Floats:
    expected = (
        tables.by_stratum().expected(tables.key, tables.item)
        if question.test == "adjusted"
        else tables.key_phrase_count * tables.target_count / max(tables.total_count, 1)
    )
    # Rounding must not make an excess of a count that is just as expected.
    excess: Floats = np.round(tables.joint_count - expected, 9)
    return excess


def _recency(scope: Scope, targets: Terms) -> Floats:
    """The mean weight of a target's dated documents, which halves with age. 1 if it has none."""
    years = scope.years()
    counts = counts_by_year(scope.dated(), targets, years)
    weighted, dated = np.zeros(len(targets)), counts.sum(axis=0)
    for of_year in counts:
        weighted = weighted * 0.5 ** (1 / _HALF_LIFE_YEARS) + of_year
    return np.where(dated > 0, weighted / np.maximum(dated, 1), 1)


def _is_first_spelling(via: Terms, items: Positions) -> Mask:
    """Two spellings of one B would score twice."""
    firsts = {frozenset(via.identities[at]): at for at in np.unique(items)[::-1].tolist()}
    return np.isin(items, list(firsts.values()))
