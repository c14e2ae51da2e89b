"""The table of `rank`: the ranking, and what each row was matched as."""

import pandas as pd

from litrank.base.errors import notice
from litrank.base.question import Question
from litrank.indexing.search.scope import Scope
from litrank.ranking.kinderminer import rank_targets
from litrank.ranking.matched import add_matched_as, with_key_phrases
from litrank.ranking.rankings import picked, positions
from litrank.terms.names.parsed import Terms


def ranking_table(
    scope: Scope, targets: Terms, keys: Terms, question: Question, *, names_keys: bool
) -> pd.DataFrame:
    ranking = rank_targets(scope, targets, keys, question)
    add_matched_as(ranking, targets, positions(ranking, "key"), with_key_phrases(scope, keys))
    if names_keys:
        ranking["key_phrase"] = picked(keys.names, positions(ranking, "key"))
    if ranking.empty and not question.all:
        notice(f"no target passes p < {question.p_value:g}; `all=True` shows every count")
    return ranking
