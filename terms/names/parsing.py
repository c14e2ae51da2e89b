"""A list, a vocabulary or a typed term to the terms that are counted."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Literal

from litrank.base.budget import require
from litrank.base.errors import DataError, UsageError, abridged, notice
from litrank.base.question import Matching
from litrank.terms.files.entries import Entry, TermList
from litrank.terms.names import vocabulary
from litrank.terms.names.list_rules import gene_rows
from litrank.terms.names.lookup import Reading, Vocabularies
from litrank.terms.names.namer import Namer
from litrank.terms.names.parsed import OwnRows, ParsedList, Term, Terms, paged
from litrank.terms.names.reading import Reader, synonyms_in
from litrank.terms.names.rules import Rules

Use = Literal["targets", "key phrases", "synonyms"]

_MOST_NOTICES = 5


def parse_typed(
    text: str, matching: Matching, vocabularies: Vocabularies
) -> tuple[Terms, dict[str, Reading]]:
    """Also returns how each of its names was read."""
    text = text.strip().encode(errors="replace").decode()  # An argument need not be UTF-8.
    rules = Rules(matching.literal, matching.plurals, genes=bool(matching.symbols))
    reader = Reader(Namer(rules), vocabularies, matching.symbols, is_typed=True)
    term, _ = reader.term(Entry(text, text))
    return Terms.of([term._replace(name=text)]), reader.readings


def parse_list(
    names: TermList, matching: Matching, vocabularies: Vocabularies, use: Use, kind: str = ""
) -> ParsedList:
    """Each thing of a list once. An entry that cannot be searched is reported, and not counted."""
    require("terms", len(names.entries))
    require("names", sum(map(_cost_in_names, names.entries)))
    is_vocabulary = names.kind in ("vocabulary", "genes")
    is_typed = use == "key phrases" and not is_vocabulary
    as_genes = None if is_typed else gene_rows(names, vocabularies, matching.symbols)
    is_genes = as_genes is not None
    genes = is_genes and not matching.literal if matching.symbols is None else matching.symbols
    rows = as_genes if as_genes and not matching.literal else list(enumerate(names.entries))
    by_vocabulary = is_vocabulary and not matching.literal
    rules = Rules(matching.literal, matching.plurals or by_vocabulary, genes, by_vocabulary)
    if by_vocabulary:
        rows = [(at, vocabulary.with_all_aliases(each, names.kind == "genes")) for at, each in rows]
    reader = Reader(
        _namer(rules, names, [entry for _, entry in rows]),
        Vocabularies(vocabularies.given) if is_vocabulary else vocabularies,
        genes or matching.symbols,
        is_typed,
    )

    things: dict[Hashable, list[tuple[int, Entry, Term]]] = {}
    problems = []
    for at, entry in rows:
        try:
            term, thing = reader.gene_set(entry) if names.kind == "sets" else reader.term(entry)
        except UsageError as error:
            problems.append((entry.term, str(error)))
            continue
        if names.kind == "vocabulary":
            term = term._replace(written=names.entries[at].term)
        if matching.literal or use == "synonyms" or is_vocabulary:
            thing = entry
        term = term._replace(kind=term.kind or (kind if is_vocabulary else "") or "genes" * genes)
        things.setdefault(thing, []).append((at, entry, term))
    if not things:
        raise DataError(f"{names.name}: no term of the list can be searched ({problems[0][1]})")

    groups = list(things.values())
    entries = [group[0][1] for group in groups]
    terms = [_one_term([term for _, _, term in group]) for group in groups]
    if (is_vocabulary or use == "synonyms") and not matching.literal:
        terms = vocabulary.compared(entries, terms, rules, vocabularies.genes)
    parsed = ParsedList(paged(terms), names.checksum, is_genes, genes, problems, kind)
    if is_vocabulary or use == "synonyms":
        index, concepts = vocabulary.indexed(entries, terms)
        parsed = replace(parsed, index=index, concepts=paged(concepts))
        if kind == "genes":
            parsed = replace(parsed, protein_names="\n".join(vocabulary.protein_names(terms)))
    elif names.columns or any(entry.id for entry in names.entries):
        own = [(at, number, term) for number, each in enumerate(groups) for at, _, term in each]
        parsed = replace(parsed, own_rows=OwnRows.of(own, names.columns))
    if use != "synonyms":
        repeats = 0 if parsed.own_rows else len(rows) - len(problems) - len(groups)
        _report(parsed, reader, repeats, decided=matching.symbols is None and not is_vocabulary)
    return parsed


def _cost_in_names(entry: Entry) -> int:
    """A long name costs as much as several."""
    return 1 + max(entry.term.count("|"), len(entry.term) // 50) + len(entry.aliases)


def _namer(rules: Rules, names: TermList, entries: Sequence[Entry]) -> Namer:
    """Only entries that bring aliases of their own are compared with each other."""
    namer = Namer(rules)
    own = [name for entry in entries for name in synonyms_in(entry.term)]
    if names.kind != "sets" and (rules.vocabulary or any(entry.aliases for entry in entries)):
        namer.survey(own, entries)
    else:
        namer.keys.learn({*own, *(member for entry in entries for member in entry.aliases)})
    return namer


def _one_term(terms: Sequence[Term]) -> Term:
    """Entries that are one thing share a row, which names them all."""
    if len({term.name for term in terms}) == 1:
        return terms[0]
    names: dict[str, str] = {}
    for name in (name for term in terms for name in term.name.split("|")):
        names.setdefault(name.casefold(), name)
    return terms[0]._replace(name="|".join(names.values()), written="")


def _report(parsed: ParsedList, reader: Reader, repeats: int, *, decided: bool) -> None:
    for _, problem in parsed.problems:
        notice(f"left out: {problem}")
    if repeats:
        notice(f"{repeats:,} line(s) of the list name the same thing as another, and share its row")
    if parsed.is_matched_as_genes and decided:
        notice(
            "the list is read as genes, so a symbol counts only where it means the gene; "
            "if they are not genes, give `symbols=False`"
        )
    if parsed.index or not reader.vocabularies:
        return
    readings = reader.readings
    as_typed = [name for name in readings if not readings[name].meaning]
    if len(as_typed) < len(readings):
        others = f"; these are matched as typed: {abridged(as_typed)}" if as_typed else ""
        notice(
            f"{len(readings) - len(as_typed):,} of the list's {len(readings):,} name(s) are read "
            f"as entries of a vocabulary, with all their names{others}"
        )
    for name in [name for name in as_typed if readings[name].choices][:_MOST_NOTICES]:
        notice(unclear(name, readings[name]))


def unclear(name: str, reading: Reading) -> str:
    return (
        f"{name!r} is matched as typed; to count its other names too, give its full name, "
        f"or an id if you mean {reading.advice}"
    )
