"""The question: every option that decides what is counted and what is kept, declared once."""

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal, Self

from litrank.base.errors import UsageError
from litrank.base.fields import CONTENT_FIELDS, FIELDS, KINDS
from litrank.base.options import (
    Option,
    TermSource,
    at_least_one,
    declared,
    one_or_more,
    probability,
)
from litrank.base.periods import first_day, last_day
from litrank.base.written_dates import parse_date

Sort = Literal["ratio", "lower-bound", "p-value", "skim"]
Test = Literal["adjusted", "fisher"]
Order = Literal["earliest", "newest", "best"]


def _date(help: str) -> Option:
    accepted = str | int | float | datetime.date | None
    return Option(help, "DATE", accepts=accepted, read=lambda given: parse_date(str(given)))


def _several(help: str, metavar: str, known: Sequence[str], default: Sequence[str] = ()) -> Option:
    read = partial(_chosen, known=known, default=default)
    return Option(help, metavar, accepts=str | Iterable[str] | None, read=read)


def _chosen(
    given: str | Iterable[str], known: Sequence[str], default: Sequence[str]
) -> tuple[str, ...]:
    """Names from a fixed set, in its order. Commas separate them, and a final s is optional."""
    text = given if isinstance(given, str) else ",".join(given)
    names = {name.removesuffix("s") for name in text.lower().replace(",", " ").split()}
    chosen = tuple(name for name in known if name.removesuffix("s") in names)
    if len(chosen) < len(names):
        raise ValueError(f"choose from {', '.join(known)}")
    return chosen or tuple(default)


def _tables(given: TermSource) -> tuple[TermSource, ...]:
    """A list is of several tables, unless it holds the lines of one, such as `a|b`."""
    if not isinstance(given, list | tuple) or any(
        "|" in each for each in given if type(each) is str
    ):
        return (given,)
    return tuple(given)


@dataclass(frozen=True)
class Documents:
    """Which documents are counted."""

    since: Annotated[
        str | None, _date("Count only papers from this year, month or day onwards.")
    ] = None
    until: Annotated[
        str | None, _date("Count only papers up to the end of this year, month or day.")
    ] = None
    fields: Annotated[
        tuple[str, ...],
        _several(
            "Search these fields: title, abstract, body, keywords, mesh. "
            "The default is the first three.",
            "NAME,...",
            FIELDS,
            CONTENT_FIELDS,
        ),
    ] = CONTENT_FIELDS
    exclude: Annotated[
        tuple[str, ...],
        _several(f"Leave out these kinds of paper: {', '.join(KINDS)}.", "KIND,...", list(KINDS)),
    ] = ()
    within: Annotated[str | None, Option("Count only the papers that match this term.", "TERM")] = (
        None
    )

    def __post_init__(self) -> None:
        if self.since and self.until and first_day(self.since) > last_day(self.until):
            raise UsageError(f"`since={self.since}` is after `until={self.until}`; swap them")


@dataclass(frozen=True)
class Matching:
    """How a name is matched. Parsing sees these options and no others, and is cached by them."""

    literal: Annotated[
        bool, Option("Count exact strings, as the paper does, with no spellings or gene rules.")
    ] = False
    symbols: Annotated[
        bool | None,
        Option(
            "Match names as gene symbols, only where they mean the gene. "
            "The default is to do so for a list that looks like genes."
        ),
    ] = None
    plurals: Annotated[bool, Option("Also match the plural of a term's last word.")] = False


@dataclass(frozen=True)
class Selection(Matching, Documents):
    """Which documents are counted, and how a term matches them."""

    synonyms: Annotated[
        tuple[TermSource, ...],
        Option(
            "Look names up in this alias table or vocabulary, before the workspace's genes, "
            "diseases and drugs. Can be repeated.",
            "FILE",
            accepts=TermSource | None,
            read=_tables,
        ),
    ] = ()
    without: Annotated[
        tuple[str, ...],
        Option(
            "Do not match a target by this name, as matched_as writes it. With 'TARGET: NAME', "
            "only that target loses it. Can be repeated.",
            "NAME",
            accepts=str | Iterable[str] | None,
            read=one_or_more,
        ),
    ] = ()

    @property
    def matching(self) -> Matching:
        return Matching(**{name: getattr(self, name) for name in declared(Matching)})


@dataclass(frozen=True)
class Question(Selection):
    """A selection, and which targets a ranking keeps, in what order."""

    p_value: Annotated[
        float, Option("Keep the targets whose p is below this.", "P", read=probability)
    ] = 1e-5
    test: Annotated[
        Test | None,
        Option(
            "adjusted also asks that a target pass among papers of like length and decade. "
            "fisher is the paper's test alone, and the default for literal matching."
        ),
    ] = None
    all: Annotated[bool, Option("Keep every target, whatever its p.")] = False
    top: Annotated[
        int | None, Option("Keep only the best N of each ranking.", "N", read=at_least_one)
    ] = None
    sort: Annotated[
        Sort | None,
        Option(
            "The order of the targets. The default is ratio for a list, and "
            "lower-bound for terms that litrank finds."
        ),
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "test", self.test or ("fisher" if self.literal else "adjusted"))

    def with_sort(self, *, listed: bool) -> Self:
        """Of the terms that litrank finds, those with few documents must not lead."""
        return replace(self, sort=self.sort or ("ratio" if listed else "lower-bound"))
