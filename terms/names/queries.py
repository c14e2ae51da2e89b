"""What is searched for a term, as plain values."""

from collections.abc import Container, Iterable, Iterator
from typing import Literal

import msgspec

from litrank.terms.text.spellings import uninverted

ENOUGH = 4
"""A document mentions a thing when the weights of the names that it uses add up to this."""
WEAK = ENOUGH // 2
"""The weight of a name that needs another name of its entry beside it."""
FAINT = 1
"""The weight of a name that only shows in `matched_as`, unless several such names agree."""

Role = Literal[
    "own",  # The entry's main name, or one that the user gave.
    "approved",  # A gene's full name.
    "known",  # One of a gene's well-known names.
    "alias",
    "shared",  # An alias that other entries have too.
    "family",  # The stem of several entries' names.
    "minor",  # An alias of a gene that codes for no protein.
]


class _Value(msgspec.Struct, frozen=True, array_like=True, gc=False):
    pass


class Phrase(_Value, frozen=True, tag=0):
    """Tokens in a row, separated by spaces. A final `*` stands for any ending."""

    text: str
    weight: int = ENOUGH
    outside: tuple[str, ...] = ()
    """Longer phrases, inside which it does not count."""
    signs: tuple[str, ...] = ()
    """The keys of signs, such as `cd4+t`, all of which the document must have too."""


class Symbol(_Value, frozen=True, tag=1):
    """A symbol that the document uses in one of these ways, each a letter from `symbols.py`."""

    key: str
    uses: str
    weight: int = ENOUGH


class Tag(_Value, frozen=True, tag=2):
    """A kind of document, such as a review."""

    name: str
    weight: int = ENOUGH


Form = Phrase | Symbol | Tag


class Name(_Value, frozen=True):
    """One name of a thing. In a document it weighs as much as the heaviest form found there."""

    label: str
    forms: tuple[Form, ...]
    """None at all for a name that was dropped."""
    rule: str = ""
    """Why it is matched so: a key of `rules.REASONS`."""


class Thing(_Value, frozen=True, tag=3):
    names: tuple[Name, ...]
    own: int = 1
    """How many of the first names the list or the user gave. The others are aliases."""


class AnyOf(_Value, frozen=True, tag=4):
    choices: "tuple[Thing | AnyOf | AllOf, ...]"


class AllOf(_Value, frozen=True, tag=5):
    required: "tuple[Thing | AnyOf | AllOf, ...]"
    excluded: "tuple[Thing | AnyOf | AllOf, ...]" = ()


Query = Thing | AnyOf | AllOf


def any_of(queries: Iterable[Query]) -> Query:
    distinct = tuple(dict.fromkeys(queries))
    return distinct[0] if len(distinct) == 1 else AnyOf(distinct)


def things(query: Query, *, excluded: bool = False) -> Iterator[Thing]:
    """The things that can make a document match and, with `excluded`, those that can stop it."""
    match query:
        case Thing():
            yield query
            return
        case AnyOf():
            parts = query.choices
        case AllOf():
            parts = query.required + (query.excluded if excluded else ())
    for part in parts:
        yield from things(part, excluded=excluded)


def without_names(query: Query, unwanted: Container[str]) -> Query:
    """The query with some names dropped. `unwanted` holds them in small letters."""

    def dropped(parts: Iterable[Query]) -> tuple[Query, ...]:
        return tuple(without_names(part, unwanted) for part in parts)

    match query:
        case Thing():
            names = (
                Name(name.label, (), "without") if _is_among(name, unwanted) else name
                for name in query.names
            )
            return Thing(tuple(names), query.own)
        case AnyOf():
            return AnyOf(dropped(query.choices))
        case AllOf():
            return AllOf(dropped(query.required), dropped(query.excluded))


def _is_among(name: Name, unwanted: Container[str]) -> bool:
    return name.label.lower() in unwanted or _upright(name).lower() in unwanted


def _upright(name: Name) -> str:
    """As papers write it. A gene's `interleukin 1, beta` has no capital, and is not inverted."""
    may_be_inverted = name.rule != "literal" and name.label[:1].isupper()
    return (may_be_inverted and uninverted(name.label)) or name.label


def labels(query: Query) -> list[str]:
    """What `matched_as` counts: a thing's names, or the things of an expression."""
    if isinstance(query, Thing):
        return list(map(_upright, query.names))
    return [_upright(thing.names[0]) for thing in dict.fromkeys(things(query))]
