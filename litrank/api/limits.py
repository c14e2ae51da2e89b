"""What a question may cost when another program asks it. The command has no such limits."""

from math import ceil, inf
from typing import NamedTuple

from litrank.base.budget import Cost
from litrank.base.workers import machine_memory


class Limit(NamedTuple):
    small: float
    """Up to here a question takes so little memory that several may run at once."""
    most: float
    unit: str = ""
    remedy: str = ""


_SHORTEN = "shorten it, or put it among the vocabularies"
LIMITS: dict[Cost, Limit] = {
    "bytes": Limit(1_000_000, 50_000_000, "bytes of lists, once unpacked", _SHORTEN),
    "terms": Limit(30_000, 200_000, "terms or lines in a list", _SHORTEN),
    "names": Limit(
        30_000,
        400_000,
        "names in a list, with all synonyms (a long one counts as several)",
        _SHORTEN,
    ),
    "synonyms": Limit(5, 5, "lists of synonyms", "join some"),
    "new names": Limit(30_000, inf),
    "processes": Limit(0, inf),
    "matches": Limit(
        50, 1_000, "matches for each paper", "leave out the names that are common words"
    ),
    "key phrases": Limit(
        20, 200, "matches of key phrases for each paper", "leave out those that are common words"
    ),
    "pairs": Limit(
        3_000_000,
        20_000_000,
        "pairs of a target and a key phrase, B term or year",
        "ask in several parts",
    ),
    "rows": Limit(75_000, 500_000, "rows", "narrow it with `top=`"),
    "cells": Limit(
        2_000_000,
        6_000_000,
        "cells in a table (a fifth as many for Excel)",
        "leave out some columns or rows",
    ),
    "papers": Limit(
        3_000, machine_memory() // 100_000, "papers to read", "narrow the query or the window"
    ),
}
SMALL = {cost: limit.small for cost, limit in LIMITS.items()}
MOST = {cost: limit.most for cost, limit in LIMITS.items()}


def past_limit(cost: Cost, amount: float) -> str:
    _, _, unit, remedy = LIMITS[cost]
    return (
        f"the server takes {MOST[cost]:,} {unit} at most, and this has {ceil(amount):,} or more; "
        f"{remedy}, or use the command"
    )
