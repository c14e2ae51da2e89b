"""The keyword options that several functions share. Each means what its command option does."""

import os
from collections.abc import Iterable
from typing import Literal, TypedDict

from litrank.rank.criteria import Sort

PathLike = str | os.PathLike[str]
TermList = PathLike | Iterable[str]
"""A file, `-` for standard input, or the terms themselves."""


class QueryOptions(TypedDict, total=False):
    workspace: PathLike | None
    since: str | int | None
    until: str | int | None
    fields: str | Iterable[str] | None
    exclude: str | Iterable[str] | None
    within: str | None
    symbols: bool
    plurals: bool
    synonyms: PathLike | None


class RankOptions(QueryOptions, total=False):
    column: str | None
    p_value: float
    all: bool
    top: int | None
    sort: Sort


class BuildOptions(TypedDict, total=False):
    workspace: PathLike | None
    workers: int | None
    memory: str | None
    scheduler: str | None
    id_column: str | None
    date_column: str | None
    title_column: str | None
    text_columns: str | Iterable[str] | None
    date_order: Literal["day-first", "month-first"] | None
    pmids: bool


def refuse_unknown(function: str, options: Iterable[str], accepted: type) -> None:
    """A misspelt `until` must never give an uncensored result."""
    if unknown := set(options) - set(accepted.__annotations__):
        raise TypeError(f"{function}() got an unexpected keyword argument {min(unknown)!r}")
