"""Lists and typed terms to the queries that are counted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec

from litrank.base.errors import DataError, UsageError, notice
from litrank.base.question import Matching
from litrank.terms.files.entries import Entry, TermList, other_names
from litrank.terms.names import known_symbols as known
from litrank.terms.names import overlaps
from litrank.terms.names.expressions import Unsearchable, is_expression, parse
from litrank.terms.names.list_rules import are_genes, rules_for
from litrank.terms.names.namer import Namer
from litrank.terms.names.parsed import ParsedList, Term, Terms
from litrank.terms.names.queries import AnyOf, Name, Phrase, Query, Thing
from litrank.terms.names.rules import Rules
from litrank.terms.text.tokens import tokenize
from litrank.terms.text.words import is_word

_SHORTEST_STEM = 3


def parse_list(
    names: TermList, matching: Matching, synonyms: ParsedList | None, *, as_synonyms: bool = False
) -> ParsedList:
    """The searchable entries of a list, each once. The others are reported, and not counted."""
    rows = _first_rows(names.entries)
    entries = [names.entries[at] for at in rows]
    if synonyms is not None:
        entries = [_by_id(entry, synonyms) for entry in entries]
    is_genes = are_genes(names, entries, synonyms)
    rules = rules_for(names, entries, matching, is_genes)
    parser = _Parser(Namer(rules), synonyms)
    if names.kind == "sets":
        parser.namer.keys.learn({member for entry in entries for member in entry.aliases})
    else:
        if rules.vocabulary:
            entries = list(map(_with_aliases_apart, entries))
        if rules.vocabulary and names.kind == "genes":
            entries = list(map(_with_well_known_names, entries))
        parser.namer.survey([name for entry in entries for name in _synonyms(entry.term)], entries)
    query_of = parser.gene_set if names.kind == "sets" else parser.query
    queries, kept, problems = [], [], []
    for at, entry in enumerate(entries):
        try:
            queries.append(query_of(entry))
            kept.append(at)
        except UsageError as error:
            problems.append((entry.term, str(error)))
    if not queries:
        raise DataError(f"{names.name}: no term of the list can be searched ({problems[0][1]})")
    if (rules.vocabulary or as_synonyms) and not rules.literal:
        queries = _compared(queries, rules)
    if not as_synonyms:
        _report(names, rules, matching, problems, len(names.entries) - len(rows))
    entries, rows = [entries[at] for at in kept], [rows[at] for at in kept]
    if names.kind == "sets":
        terms = [
            Term(entry.name, query, identity=(entry.name,))
            for entry, query in zip(entries, queries, strict=True)
        ]
    else:
        written = [names.entries[at] for at in rows] if names.kind == "vocabulary" else entries
        terms = [
            Term(entry.name, query, given.term, entry.id, _identity(query, parser.namer))
            for entry, query, given in zip(entries, queries, written, strict=True)
        ]
    columns = {name: [values[at] for at in rows] for name, values in names.columns.items()}
    return ParsedList(
        Terms.of(terms, columns),
        len(names.entries),
        names.checksum,
        is_genes,
        rules.genes,
        problems,
        other_names=_other_names(entries) if as_synonyms else b"",
    )


def parse_typed(
    text: str, matching: Matching, synonyms: ParsedList | None, *, may_be_gene: bool
) -> Terms:
    """A typed term. A key phrase is never forced to be a gene, since CAD may be a disease."""
    text = text.strip().encode(errors="replace").decode()  # An argument need not be UTF-8.
    plain = Rules(matching.literal, matching.plurals)
    parsers = {
        genes: _Parser(Namer(replace(plain, genes=genes)), synonyms, is_typed=True)
        for genes in (False, True)
    }

    def phrase(part: str) -> Query:
        if may_be_gene and matching.symbols:
            return parsers[all(map(_is_typed_as_symbol, _synonyms(part)))].phrase(part)
        return parsers[False].phrase(part)

    query = parse(text, phrase, bare_operators=not matching.literal)
    return Terms.of([Term(text, query, identity=_identity(query, parsers[False].namer))])


@dataclass(frozen=True)
class _Parser:
    namer: Namer
    synonyms: ParsedList | None
    is_typed: bool = False

    def query(self, entry: Entry) -> Query:
        if is_expression(entry.term):
            return parse(entry.term, self.phrase, bare_operators=False)
        return parse(entry.term, lambda text: self.phrase(text, entry), bare_operators=False)

    def gene_set(self, entry: Entry) -> Query:
        members = (parse(name, self.phrase, bare_operators=False) for name in entry.aliases)
        return AnyOf(tuple(dict.fromkeys(members)))

    def phrase(self, text: str, entry: Entry | None = None) -> Thing:
        own = _synonyms(text)
        borrowed: list[Name] = []
        if self.synonyms is not None:
            borrowed = [name for each in own for name in self._borrowed(each, self.synonyms)]
            self.namer.keys.learn([name.label for name in borrowed])
        thing = self.namer.thing(own, entry or Entry(text, text), borrowed)
        return _truncated(thing) if self.is_typed and not self.namer.rules.literal else thing

    def _borrowed(self, name: str, synonyms: ParsedList) -> tuple[Name, ...]:
        """The names that the alias table has for this one."""
        is_strict = self.is_typed and not self.namer.rules.literal
        place = synonyms.find(name, by_alias=not is_strict)
        if place is None:
            return ()
        if is_strict and synonyms.is_genes and not name.isupper() and is_word(name.lower()):
            return ()  # A typed `rest` is not the gene.
        query = synonyms.terms.query(place)
        return query.names if isinstance(query, Thing) else ()


def _first_rows(entries: Sequence[Entry]) -> list[int]:
    """Where each distinct entry first stands."""
    return sorted(dict(zip(reversed(entries), reversed(range(len(entries))), strict=True)).values())


def _compared(queries: list[Query], rules: Rules) -> list[Query]:
    """The queries after the rules that compare all entries' names, which expressions turn off."""
    things = [query for query in queries if isinstance(query, Thing)]
    if len(things) < len(queries):
        return queries
    things = overlaps.with_telling_definitions(things)
    if rules.vocabulary:
        things = overlaps.with_longest_names_winning(things, rules.genes)
    return list(things)


def _synonyms(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.split("|")))) if "|" in text else [text.strip()]


def _with_aliases_apart(entry: Entry) -> Entry:
    """In a lexicon, the names after the first are aliases."""
    if "|" not in entry.term or is_expression(entry.term):
        return entry
    first, *others = _synonyms(entry.term) or [""]
    return entry._replace(term=first, aliases=(*others, *entry.aliases))


def _with_well_known_names(gene: Entry) -> Entry:
    """They come first, so that `matched_as` shows them as papers write them."""
    more = known.NAMES.get(gene.name.upper())
    return gene._replace(aliases=other_names(gene.name, (*more, *gene.aliases))) if more else gene


def _by_id(entry: Entry, synonyms: ParsedList | None) -> Entry:
    """An entry that is an id of the alias table stands for that entry's name."""
    if synonyms is None or synonyms.find(entry.term, by_alias=False) is not None:
        return entry
    if (place := synonyms.find_id(entry.term)) is None:
        return entry
    name = synonyms.terms.names[place]
    return entry._replace(name=name, term=name, id=entry.id or entry.term)


def _other_names(entries: Sequence[Entry]) -> bytes:
    aliases = [
        {name.casefold() for name in (*_synonyms(entry.term), *entry.aliases)} for entry in entries
    ]
    owners = Counter(name for names in aliases for name in names)
    places = {name: at for at, names in enumerate(aliases) for name in names if owners[name] == 1}
    for at, entry in enumerate(entries):
        places |= {f"\0{id.casefold()}": at for id in filter(None, (entry.id, *entry.other_ids))}
    return msgspec.msgpack.encode(places)


def _identity(query: Query, namer: Namer) -> tuple[str, ...]:
    """A term's own names, by which it is known to be the key phrase. Its aliases do not count."""
    if isinstance(query, Thing):
        return tuple([namer.plain_keys[name.label] for name in query.names[: query.own]])
    if isinstance(query, AnyOf):
        return tuple(name for part in query.choices for name in _identity(part, namer))
    return (repr(query),)


def _is_typed_as_symbol(name: str) -> bool:
    """REST, Nanog and p53 are. Asthma and asthma are not."""
    return name.isupper() or not ((name.islower() and name.isalpha()) or is_word(name.lower()))


def _truncated(thing: Thing) -> Thing:
    """A name that ends in `*` matches any ending of its last word."""

    def truncated(name: Name) -> Name:
        if not (name.label.endswith("*") and name.forms):
            return name
        texts = [form.text for form in name.forms if isinstance(form, Phrase)]
        texts = texts or [" ".join(tokenize(name.label))]
        if len(texts[0].rpartition(" ")[2]) < _SHORTEST_STEM:
            raise Unsearchable(f"a * needs {_SHORTEST_STEM} letters or digits before it")
        long_enough = (text for text in texts if len(text.rpartition(" ")[2]) >= _SHORTEST_STEM)
        return Name(name.label, tuple(Phrase(f"{text}*") for text in long_enough), name.rule)

    return Thing(tuple(map(truncated, thing.names)), thing.own)


def _report(
    names: TermList,
    rules: Rules,
    matching: Matching,
    problems: list[tuple[str, str]],
    repeats: int,
) -> None:
    for _, problem in problems:
        notice(f"left out: {problem}")
    if repeats:
        notice(f"{repeats:,} repeated line(s) of the list count once")
    if rules.genes and matching.symbols is None and names.kind != "genes":
        notice(
            "the list is read as genes, so a symbol counts only where it means the gene; "
            "if they are not genes, give `symbols=False`"
        )
