"""KinderMiner, which is Algorithm 1 of Kuusisto et al. (2017), on all targets at once."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from litrank.base.question import Question
from litrank.indexing.search.scope import Scope
from litrank.ranking.counting import Pairs, Tables, count_tables
from litrank.ranking.rankings import best_first, finished, limit_rows, refuse_too_many_rows
from litrank.ranking.significance import FalseDiscoveries, tested
from litrank.terms.names.parsed import Terms


def rank_targets(scope: Scope, targets: Terms, keys: Terms, question: Question) -> pd.DataFrame:
    """Every target against every key phrase, indexed by their positions `key` and `item`."""
    refuse_too_many_rows(question, len(keys), len(targets))
    pairs = Pairs.of(targets, keys)
    return kinderminer(pairs, count_tables(scope, pairs, every=question.all), question)


def kinderminer(pairs: Pairs, counted: Iterable[Tables], question: Question) -> pd.DataFrame:
    """Test each table, keep the significant targets, and sort them by their ratio."""
    discoveries = FalseDiscoveries(len(pairs), question)
    rankings = []
    for tables in counted:
        tests = tested(tables, question)
        discoveries.add(tables, tests)
        kept = tests.passes(question.p_value) | question.all
        hits = tables[kept]
        ratio = hits.joint_count / np.maximum(hits.target_count, 1)
        rankings.append(best_first(hits, ratio, tests[kept], pairs.targets, question))
        limit_rows(sum(map(len, rankings)))
    return finished(rankings, discoveries, pairs.targets)
