"""The syntax of a term: a phrase, synonyms as a|b, or an expression with AND, OR and NOT."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from litrank.base.errors import UsageError
from litrank.terms.names.queries import AllOf, Query, any_of

MAX_TERM_CHARACTERS = 200_000
MAX_PHRASE_CHARACTERS = 2_000
MAX_PHRASES = 5_000
MAX_DEPTH = 50

_BARE = "\0"
"""Marks a phrase whose quotes were not typed."""
_CURLY_QUOTES = str.maketrans("“”„‟", '""""')
_QUOTED_PIECE = re.compile(r'"[^"]*"|[()|]|[^\s"()|]+')
_OPERATOR = re.compile(r"(?<![^\s()])(AND|OR|NOT)(?![^\s()])")
_ONLY_SYNTAX = re.compile(r"(?:[\s()|]|\b(?:AND|OR|NOT)\b)*+", re.IGNORECASE)


class Unsearchable(UsageError):
    """The cause alone, before the term is named."""


def parse(term: str, phrase: Callable[[str, bool], Query], *, bare_operators: bool) -> Query:
    """`phrase` makes the query for each `a` or `a|b`, and is told whether it was in quotes."""
    try:
        if len(term) > MAX_TERM_CHARACTERS:
            raise Unsearchable(f"a term may have {MAX_TERM_CHARACTERS:,} characters at most")
        if not is_expression(term, bare_operators=bare_operators):
            limit_phrases(term.count("|"))
            return phrase(term, False)
        straight = term.translate(_CURLY_QUOTES)
        if straight.count('"') % 2:
            raise Unsearchable("unbalanced double quotes; close the quote, or remove it")
        pieces = _QUOTED_PIECE.findall(_quoted(straight) if bare_operators else straight)
        limit_phrases(term.count("|") + sum(piece[0] == '"' for piece in pieces))
        return _Expression(pieces[::-1], phrase).closed_by(None, 0)
    except Unsearchable as error:
        shown = term if len(term) <= 60 else f"{term[:60]}..."
        raise UsageError(f"cannot search {shown!r}: {error}") from None


def is_expression(term: str, *, bare_operators: bool = False) -> bool:
    if '"' in (term if term.isascii() else term.translate(_CURLY_QUOTES)):
        return True
    return bare_operators and len(term.split()) > 1 and _OPERATOR.search(term) is not None


def limit_phrases(count: int) -> None:
    if count > MAX_PHRASES:
        raise Unsearchable(f"a term may have {MAX_PHRASES:,} synonyms or phrases at most")


def _quoted(term: str) -> str:
    """The expression with its bare phrases in quotes too."""
    parts = term.split('"')
    for at in range(0, len(parts), 2):
        if not _ONLY_SYNTAX.fullmatch(parts[at]):
            pieces = _OPERATOR.split(parts[at])
            pieces[::2] = map(_quoted_phrase, pieces[::2])
            parts[at] = " ".join(pieces)
    return '"'.join(parts)


def _quoted_phrase(text: str) -> str:
    """Brackets that pair up inside a phrase belong to it, as in poly(ADP-ribose) polymerase."""
    if not text.strip("()| \t\n"):
        return text
    depth = lowest = 0
    for character in text:
        depth += {"(": 1, ")": -1}.get(character, 0)
        lowest = min(lowest, depth)
    return f'{"(" * (depth - lowest)}"{_BARE}{text.strip().strip("() ")}"{")" * -lowest}'


@dataclass
class _Expression:
    """Recursive descent. AND and NOT bind more tightly than OR."""

    pieces: list[str]
    """In reverse, so that the next is the last."""
    phrase: Callable[[str, bool], Query]

    def closed_by(self, end: str | None, depth: int) -> Query:
        if depth > MAX_DEPTH:
            raise Unsearchable(f"parentheses may be nested {MAX_DEPTH} deep at most")
        options = [self._conjunction(depth)]
        while self._take("OR") or self._take("|"):
            options.append(self._conjunction(depth))
        if end and not self.pieces:
            raise Unsearchable("a bracket is left open; close it with ), or remove it")
        if not (self._take(end) if end else not self.pieces):
            raise self._expected(f"AND, OR, NOT or {end or 'the end'}")
        return any_of(options)

    def _conjunction(self, depth: int) -> Query:
        required, excluded = [self._operand(depth)], []
        while True:
            joined = self._take("AND")
            if self._take("NOT"):
                excluded.append(self._operand(depth))
            elif joined:
                required.append(self._operand(depth))
            elif len(required) + len(excluded) > 1:
                return AllOf(tuple(required), tuple(excluded))
            else:
                return required[0]

    def _operand(self, depth: int) -> Query:
        if self._take("("):
            return self.closed_by(")", depth + 1)
        if not (self.pieces and self.pieces[-1].startswith('"')):
            raise self._expected("a phrase in double quotes")
        text = self.pieces.pop()[1:-1]
        return self.phrase(text.removeprefix(_BARE), not text.startswith(_BARE))

    def _take(self, piece: str) -> bool:
        found = bool(self.pieces) and self.pieces[-1].upper() == piece
        if found:
            self.pieces.pop()
        return found

    def _expected(self, what: str) -> Unsearchable:
        found = self.pieces[-1][:30] if self.pieces else "the end"
        return Unsearchable(
            f'expected {what} but found {found}; write "a" AND ("b" OR "c") NOT "d"'
        )
