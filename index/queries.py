"""Queries as plain values, and their translation to Lucene's."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby

from litrank.index.java import Java, lucene
from litrank.index.schema import CONTENT_FIELDS, SECTION_MARKS, symbol_tag


@dataclass(frozen=True)
class Phrase:
    tokens: tuple[str, ...]
    fields: tuple[str, ...] = CONTENT_FIELDS
    symbol: bool = False
    """The one token counts only where it is written as a symbol."""

    @property
    def padded(self) -> str:
        """With a space at each end, so that a substring test finds whole tokens only."""
        return f" {' '.join(self.tokens)} "


@dataclass(frozen=True)
class Tag:
    name: str


@dataclass(frozen=True)
class Dates:
    """The documents whose date, as text, lies between two others or equals one."""

    low: str
    high: str


@dataclass(frozen=True)
class AnyOf:
    choices: tuple["Query", ...]


@dataclass(frozen=True)
class AllOf:
    """With nothing required, all documents but the excluded."""

    required: tuple["Query", ...] = ()
    excluded: tuple["Query", ...] = ()


Query = Phrase | Tag | Dates | AnyOf | AllOf


def any_of(queries: Iterable[Query]) -> Query:
    distinct = tuple(dict.fromkeys(choice for query in queries for choice in choices(query)))
    return distinct[0] if len(distinct) == 1 else AnyOf(distinct)


def choices(query: Query) -> tuple[Query, ...]:
    return query.choices if isinstance(query, AnyOf) else (query,)


def phrases(query: Query) -> Iterator[Phrase]:
    """The phrases that can make a document match."""
    if isinstance(query, Phrase):
        yield query
    elif isinstance(query, AnyOf | AllOf):
        for part in query.choices if isinstance(query, AnyOf) else query.required:
            yield from phrases(part)


def to_lucene(query: Query) -> Java:
    match query:
        case Phrase(tokens, fields, symbol=True):
            return to_lucene(any_of(Tag(symbol_tag(field, tokens[0])) for field in fields))
        case Phrase(tokens, fields):
            return _boolean(SHOULD=list(_phrase_in_fields(tokens, fields)))
        case Tag(name):
            return _phrase("tags", (name,))
        case Dates(low, high):
            return lucene("search.TermRangeQuery").newStringRange("date", low, high, True, True)
        case AnyOf(options):
            return _boolean(SHOULD=list(map(to_lucene, options)))
        case AllOf(required, excluded):
            return _boolean(
                FILTER=list(map(to_lucene, required)) or [lucene("search.MatchAllDocsQuery")()],
                MUST_NOT=list(map(to_lucene, excluded)),
            )


def _phrase_in_fields(tokens: tuple[str, ...], fields: tuple[str, ...]) -> Iterator[Java]:
    for wanted, run in groupby(enumerate(CONTENT_FIELDS), lambda section: section[1] in fields):
        sections = [number for number, _ in run]
        if wanted and len(sections) == len(CONTENT_FIELDS):
            yield _phrase("contents", tokens)
        elif wanted:
            yield _phrase_in_sections(tokens, sections[0], sections[-1])
    yield from (_phrase(field, tokens) for field in fields if field not in CONTENT_FIELDS)


def _phrase_in_sections(tokens: tuple[str, ...], first: int, last: int) -> Java:
    intervals = lucene("queries.intervals.Intervals")
    source = intervals.phrase(*tokens)
    if first > 0:
        source = intervals.after(source, intervals.term(SECTION_MARKS[first - 1]))
    if last < len(SECTION_MARKS):
        source = intervals.before(source, intervals.term(SECTION_MARKS[last]))
    return lucene("queries.intervals.IntervalQuery")("contents", source)


def _phrase(field: str, tokens: tuple[str, ...]) -> Java:
    signature = "(Ljava/lang/String;[Ljava/lang/String;)V"
    return lucene("search.PhraseQuery")(field, *tokens, signature=signature)


def _boolean(**clauses: list[Java]) -> Java:
    pairs = [(query, occur) for occur, queries in clauses.items() for query in queries]
    if len(pairs) == 1:
        return pairs[0][0]
    builder = _boolean_builder()()
    for query, occur in pairs:
        builder.add(query, getattr(lucene("search.BooleanClause$Occur"), occur))
    return builder.build()


@cache
def _boolean_builder() -> Java:
    # Terms have limits of their own, above Lucene's 1,024 clauses.
    lucene("search.IndexSearcher").setMaxClauseCount(1 << 30)
    return lucene("search.BooleanQuery$Builder")
