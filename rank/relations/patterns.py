"""The patterns that overrule the model: denials, and wordings that only look like a relation."""

import re
from functools import cache

from litrank.ranking.relations.wording import rows_of

_GAP = re.compile(r" ~(\d+)")


def means(classes: str, meaning: str) -> bool:
    """Whether a wording's classes, each between spaces, have a meaning of `patterns.txt`."""
    return _pattern(meaning).search(classes) is not None


@cache
def _pattern(meaning: str) -> re.Pattern[str]:
    choices = "|".join(pattern for name, pattern in rows_of("patterns") if name == meaning)
    return re.compile(_GAP.sub(r"(?: (?!(?:BUT|NOT?|X|Y) )\\S+){0,\1}?", f" (?:{choices}) "))
