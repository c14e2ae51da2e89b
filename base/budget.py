"""What a question will cost, declared before the work, so that a server can refuse it.

Without a budget, as on the command line, nothing here has any effect.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from math import inf
from typing import Literal, TypeVar

Cost = Literal[
    "bytes",
    "terms",
    "names",
    "synonyms",
    "new names",
    "processes",
    "matches",
    "key phrases",
    "pairs",
    "rows",
    "cells",
    "papers",
]
Value = TypeVar("Value")


class OverBudget(Exception):
    """No `LitrankError`, which a reader might take for one bad entry and pass over."""

    def __init__(self, cost: Cost, amount: float) -> None:
        super().__init__(cost, amount)
        self.cost, self.amount = cost, amount


@dataclass
class _Budget:
    limits: Mapping[Cost, float]
    spent: dict[Cost, float] = field(default_factory=lambda: defaultdict(float))


_budget: ContextVar[_Budget | None] = ContextVar("budget", default=None)


@contextmanager
def budget(limits: Mapping[Cost, float]) -> Iterator[None]:
    """Bound this thread's work. A cost that has no limit is free."""
    token = _budget.set(_Budget(limits))
    try:
        yield
    finally:
        _budget.reset(token)


def require(cost: Cost, amount: float) -> None:
    """Declare the whole size of what comes next."""
    if (current := _budget.get()) and amount > current.limits.get(cost, inf):
        raise OverBudget(cost, amount)


def charge(cost: Cost, amount: float) -> None:
    """Declare one more part of a cost that adds up."""
    if current := _budget.get():
        current.spent[cost] += amount
        require(cost, current.spent[cost])


def budgeted(work: Callable[[], Value], *, is_vocabulary: bool) -> Callable[[], Value]:
    """The reading of a list, with this thread's limits to itself, in whichever process it runs.

    A vocabulary is the owner's choice. It has no limits.
    """
    current = _budget.get()
    return partial(_within, current.limits if current and not is_vocabulary else {}, work)


def _within(limits: Mapping[Cost, float], work: Callable[[], Value]) -> Value:
    with budget(limits):
        return work()
