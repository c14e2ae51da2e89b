"""What a vocabulary needs beyond a list: its entries compared, and its names indexed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from litrank.terms.data import lines_of, phrases_of
from litrank.terms.files.entries import Entry, other_names
from litrank.terms.names import known_symbols as known
from litrank.terms.names import overlaps
from litrank.terms.names.expressions import is_expression
from litrank.terms.names.name_index import (
    Claim,
    Hit,
    NameIndex,
    exact_key,
    id_key,
    is_safe,
    is_symbol,
    name_keys,
)
from litrank.terms.names.parsed import ParsedList, Term
from litrank.terms.names.queries import Name, Phrase, Thing
from litrank.terms.names.reading import synonyms_in
from litrank.terms.names.rules import Rules
from litrank.terms.text.definitions import has_protein_word
from litrank.terms.text.tokens import tokenize
from litrank.terms.text.words import plurals_of

_LONGEST_PROTEIN_NAME = 4
_MOST_SUGGESTED_WORDS = 3


def with_all_aliases(entry: Entry, is_gene: bool) -> Entry:
    """In a lexicon, the names after the first are aliases. A gene gets its well-known names."""
    if "|" in entry.term and not is_expression(entry.term):
        first, *others = synonyms_in(entry.term)
        entry = entry._replace(term=first, aliases=(*others, *entry.aliases))
    if is_gene and (more := known.well_known_names(entry)):
        # They come first, so that `matched_as` shows them as papers write them.
        entry = entry._replace(aliases=other_names(entry.name, (*more, *entry.aliases)))
    if is_gene and (products := _products().get(entry.name.upper())):
        entry = entry._replace(narrower=products)
    return entry


@cache
def _products() -> dict[str, tuple[tuple[str, ...], ...]]:
    found: dict[str, tuple[tuple[str, ...], ...]] = defaultdict(tuple)
    for gene, _, products in (line.partition(": ") for line in lines_of("gene_products")):
        found[gene] += tuple(tuple(each.split(", ")) for each in products.split("; "))
    return found


def compared(
    entries: Sequence[Entry], terms: list[Term], rules: Rules, genes: ParsedList | None
) -> list[Term]:
    """After the rules that compare all entries' names, which an expression turns off."""
    things = [term.query for term in terms if isinstance(term.query, Thing)]
    if len(things) < len(terms):
        return terms
    things = overlaps.with_telling_definitions(things)
    if rules.vocabulary:
        proteins = genes.protein_names.splitlines() if genes and not rules.genes else []
        others = proteins + _with_plurals(map(tokenize, phrases_of("longer_names")))
        things = overlaps.with_longest_names_winning(things, entries, rules.genes, others)
    return [term._replace(query=thing) for term, thing in zip(terms, things, strict=True)]


def protein_names(genes: Sequence[Term]) -> list[str]:
    """How the genes' long names start, up to a word such as `receptor`."""
    names = set()
    for name in (name for gene in genes for name in _names(gene) if " " in name.label):
        for words in (form.text.split() for form in name.forms if type(form) is Phrase):
            ends = range(1, min(len(words), _LONGEST_PROTEIN_NAME))
            if end := next((at for at in ends if has_protein_word(words[at].encode())), 0):
                names.add(tuple(words[: end + 1]))
    return _with_plurals(names)


def _with_plurals(phrases: Iterable[Sequence[str]]) -> list[str]:
    texts = (
        " ".join([*start, each]) for *start, last in phrases for each in (last, *plurals_of(last))
    )
    return sorted(set(texts))


def indexed(entries: Sequence[Entry], terms: Sequence[Term]) -> tuple[NameIndex, list[Term]]:
    """Also returns the narrower concepts."""
    labels = {name.label for term in terms for name in _names(term)}
    labels.update(name for entry in entries for names in entry.narrower for name in names)
    key_of = dict(zip(labels, name_keys(list(labels)), strict=True))
    hits: list[tuple[str, Hit]] = []
    concepts: list[Term] = []
    safe: list[str] = []
    for position, (entry, term) in enumerate(zip(entries, terms, strict=True)):
        hits += [
            (id_key(id), Hit(Claim.ID, position, False))
            for id in filter(None, (entry.id, *entry.other_ids))
        ]
        if not (names := _names(term)):
            continue
        hits.append((exact_key(entry.name), Hit(Claim.EXACT, position, is_symbol(names[0]))))
        # A name of a narrower concept stands for that concept alone.
        places: dict[Name, int] = {}
        for concept in entry.narrower:
            keys = set(map(key_of.__getitem__, concept))
            if own := tuple(name for name in names[1:] if key_of[name.label] in keys):
                places |= dict.fromkeys(own, ~len(concepts))
                identity = (key_of[concept[0]],)
                concepts.append(Term(concept[0], Thing(own), identity=identity, kind=term.kind))
        for number, name in enumerate(names):
            claim = (Claim.ALIAS if number else Claim.OWN) + (not is_safe(name))
            hits.append(
                (key_of[name.label], Hit(claim, places.get(name, position), is_symbol(name)))
            )
            if not number or (is_safe(name) and name.label.count(" ") < _MOST_SUGGESTED_WORDS):
                safe.append(name.label)
    return NameIndex.of(hits, safe), concepts


def _names(term: Term) -> list[Name]:
    return (
        [name for name in term.query.names if name.forms] if isinstance(term.query, Thing) else []
    )
