"""How each name of a list is matched, how often, and what looks wrong."""

from collections import Counter
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import pandas as pd
from msgspec.structs import replace

from litrank.base.budget import require
from litrank.indexing.search.scope import Scope
from litrank.terms.files.cells import looks_like_date
from litrank.terms.names.known_symbols import may_be_prose
from litrank.terms.names.lookup import Vocabularies
from litrank.terms.names.near_names import near_names
from litrank.terms.names.parsed import Terms
from litrank.terms.names.queries import ENOUGH, Name, Phrase, Query, Symbol, Thing, things
from litrank.terms.names.rules import REASONS
from litrank.terms.text.symbols import DEFINED

_MOST_SUGGESTED = 500
_CELLS_A_NAME = 60
"""Searching for a name by itself takes as much memory as so many cells."""


class Finding(NamedTuple):
    """One name of one entry."""

    target: str
    synonym: str
    tokens: str
    hits: int | None
    """The documents that have this name, whether or not that is enough."""
    flags: str
    matched: str


def check_table(
    scope: Scope,
    terms: Terms,
    problems: list[tuple[str, str]],
    key: Query | None,
    known: Vocabularies,
) -> pd.DataFrame:
    unsearchable = (
        Finding(term, term, "", None, why, REASONS["unsearchable"]) for term, why in problems
    )
    table = pd.DataFrame([*_findings(scope, terms, key), *unsearchable], columns=Finding._fields)
    if known:
        unknown = list(compress(terms.names, terms.are_unknown))
        near = map(", ".join, near_names(unknown[:_MOST_SUGGESTED], known))
        table["read_as"] = table["target"].map(dict(zip(terms.names, terms.read_as, strict=True)))
        table["did_you_mean"] = table["target"].map(dict(zip(unknown, near, strict=False)))
    return table.astype({"hits": "Int64"})


def _findings(scope: Scope, terms: Terms, key: Query | None) -> Iterator[Finding]:
    require("rows", terms.label_starts[-1])
    require("cells", terms.label_starts[-1] * _CELLS_A_NAME)
    names = [
        (at, name)
        for at in range(len(terms))
        for thing in dict.fromkeys(things(terms.query(at), excluded=True))
        for name in thing.names
    ]
    hits = scope.counts(Terms.searching(_alone(name) for _, name in names)).tolist()
    entries_of = Counter(map(frozenset, terms.identities))
    spelled = [_spellings(name) for _, name in names]
    users = {
        (tuple(own[:1]), frozenset(terms.identities[at]))
        for own, (at, _) in zip(spelled, names, strict=True)
    }
    terms_of = Counter(first for first, _ in users)
    key_phrases = (
        [text for thing in things(key) for name in thing.names for text in _spellings(name)]
        if key
        else []
    )
    for (at, name), texts, count in zip(names, spelled, hits, strict=True):
        flags = {
            "no hits": not count,
            "ordinary word": name.rule in ("literal", "phrase", "alias")
            and may_be_prose(name.label),
            "duplicate": entries_of[frozenset(terms.identities[at])] > 1,
            "shared synonym": terms_of[tuple(texts[:1])] > 1,
            "contains key phrase": any(
                f" {part} " in f" {text} " for part in key_phrases for text in texts
            ),
            "looks like a date": looks_like_date(name.label),
        }
        raised = "; ".join(flag for flag, holds in flags.items() if holds) if texts else "dropped"
        yield Finding(
            terms.names[at],
            name.label,
            " | ".join(texts),
            count if texts else None,
            raised,
            REASONS[name.rule],
        )


def _alone(name: Name) -> Thing:
    forms = (replace(form, weight=ENOUGH) for form in name.forms)
    return Thing((Name("", tuple(dict.fromkeys(forms))),))


def _spellings(name: Name) -> list[str]:
    texts = (
        form.text if isinstance(form, Phrase) else form.key
        for form in name.forms
        if isinstance(form, Phrase) or (isinstance(form, Symbol) and form.uses != DEFINED)
    )
    return list(dict.fromkeys(texts))
