"""What became of each name of a user's own list, including those that have no row."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from litrank.base.options import declared
from litrank.base.question import Question
from litrank.ranking.rankings import STATUSES
from litrank.web.answers import Answering
from litrank.web.forms import column_option

MOST_NAMED = 300

_KEPT = {*declared(Question), "key_phrase", "key_phrases", "key_phrases_column", "versus"}


def own_lists(command: str, question: Mapping[str, Any]) -> list[str]:
    """The options that hold a pasted or uploaded list to account for."""
    options = ("targets", "via") if command in ("rank", "timeline", "discover") else ()
    return [name for name in options if isinstance(question.get(name), dict | list)]


def account(answering: Answering, question: Mapping[str, Any], option: str) -> pd.DataFrame:
    """The ranking of every name of that list against the question's topic."""
    every = {name: value for name, value in question.items() if name in _KEPT} | {
        "key_phrase": question.get("key_phrase", question.get("source")),
        "targets": question[option],
        "column": question.get(column_option(option)),
        "without": question.get("without") if option == "targets" else None,
        "all": True,
        "top": None,
    }
    return answering.ask("rank", answering.arguments("rank", every))


def by_status(ranking: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """With several topics, a name has the best status that any gives it."""
    for status in STATUSES:
        names = ranking["target"][ranking["status"] == status].unique()
        ranking = ranking[~ranking["target"].isin(names)]
        yield {"status": status, "count": len(names), "names": list(names[:MOST_NAMED])}
