"""Notices about how a question was read. They name only what affects its answer."""

from collections.abc import Mapping
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from litrank.base.errors import abridged, notice
from litrank.indexing.search.scope import Scope
from litrank.terms.names.known_symbols import may_be_prose
from litrank.terms.names.lookup import Reading, Vocabularies
from litrank.terms.names.near_names import near_names
from litrank.terms.names.parsed import ParsedList, Terms
from litrank.terms.names.parsing import unclear
from litrank.terms.names.queries import Name, Query, Thing, things

if TYPE_CHECKING:
    import pandas as pd

_TOP_HITS = 20
_FEW_DOCUMENTS = 10
_MOST_CHECKED, _MOST_SUGGESTED = 200, 5
_MUCH_MORE, _LEAST_MORE = 1.25, 5


def on_left_out(undated: int, vague: int) -> None:
    kinds = {
        "undated document(s)": undated,
        "document(s) dated only by a year or month that lies partly outside it": vague,
    }
    if parts := [f"{count:,} {kind}" for kind, count in kinds.items() if count]:
        notice(f"the window leaves out {', and '.join(parts)}")


def on_readings(readings: Mapping[str, Reading]) -> None:
    for name, reading in readings.items():
        if reading.meaning:
            entry = reading.meaning.term
            notice(
                f"{name!r} is read as {entry.name}{f' ({entry.id})' if entry.id else ''}, with "
                "all its names; in double quotes it would be those words alone"
            )
        elif reading.choices:
            notice(unclear(name, reading))


def on_typed(scope: Scope, term: Terms, known: Vocabularies) -> None:
    text, count = term.names[0], int(scope.counts(term)[0])
    names = [
        name for thing in things(term.query(0), excluded=True) for name in thing.names[: thing.own]
    ]
    if words := [name.label for name in names if name.rule == "capitals"]:
        notice(f"{abridged(words)} counts only in capitals; for the word, write it in lower case")
    if not count:
        notice(f"{text!r} matches no document; check its spelling, the window and the filters")
    if count < _FEW_DOCUMENTS and term.are_unknown[0]:
        _suggest([text], known)
    elif term.are_unknown[0] and not ({"|", "*"} & set(text) or known.read(text, None).choices):
        notice(
            f"{text!r} is in no vocabulary, so only those words count, in whatever sense; "
            "add other names with |"
        )


def on_plurals(scope: Scope, term: Terms, plural: Terms) -> None:
    count = int(scope.counts(term)[0])
    more = _count_with_plurals(scope, term.query(0), plural.query(0), count)
    if more >= max(_MUCH_MORE * count, count + _LEAST_MORE):
        notice(f"{term.names[0]!r} is in {count:,} documents, and in {more:,} with `plurals=True`")


def _count_with_plurals(scope: Scope, given: Query, wider: Query, count: int) -> int:
    """A common phrase is slow to search for, so only the forms that are new are looked up."""
    if not (isinstance(given, Thing) and isinstance(wider, Thing)):
        return scope.matching(wider).total
    known = {form for name in given.names for form in name.forms}
    new = tuple(form for name in wider.names for form in name.forms if form not in known)
    plural = scope.matching(Thing((Name("", new),)))
    return count + plural.total - int(plural.counts(Terms.searching([given]))[0])


def on_hits(scope: Scope, parsed: ParsedList, ranking: "pd.DataFrame", known: Vocabularies) -> None:
    hits = ranking[(ranking["rank"] <= _TOP_HITS) & (ranking["joint_count"] > 0)]
    names = list(dict.fromkeys(hits["target"].tolist()))
    if not names and not scope.counts(parsed.terms).any():
        notice("no name of the list matches any document; `litrank check` shows how it is read")
    unknown = parsed.terms.take(np.flatnonzero(parsed.terms.are_unknown)[:_MOST_CHECKED].tolist())
    _suggest(list(compress(unknown.names, scope.counts(unknown) == 0))[:_MOST_SUGGESTED], known)
    if (
        parsed.is_genes
        and not parsed.is_matched_as_genes
        and (words := list(filter(may_be_prose, names)))
    ):
        notice(
            f"top hits that are also words or other abbreviations: {abridged(words, 10)}; "
            "for genes, give `symbols=True`"
        )


def _suggest(names: list[str], known: Vocabularies) -> None:
    if not names:
        return
    for name, near in zip(names, near_names(names, known), strict=True):
        if near:
            notice(f"{name!r} is in no vocabulary; did you mean {' or '.join(map(repr, near))}?")
