"""What a list as a whole shows about its names, such as that they are gene symbols."""

import re
from collections.abc import Sequence

from litrank.base.question import Matching
from litrank.terms.files.entries import Entry, TermList
from litrank.terms.names import known_symbols as known
from litrank.terms.names.parsed import ParsedList
from litrank.terms.names.rules import Rules
from litrank.terms.text.words import is_word

_SHAPED_LIKE_A_SYMBOL = re.compile(r"[A-Za-z]{1,8}|(?=.*[0-9-])[A-Za-z0-9][\w.@αβγ-]{0,19}")
_SURELY_A_GENE = re.compile(r"(?:[A-Z]{2,8}[0-9]|C[0-9XY]+ORF|HLA-|MT-)[A-Z0-9-]*")
_GENE_HEADING = re.compile(r"gene(?!ric)|symbol|hgnc", re.IGNORECASE)
_LEAST_SHAPED, _LEAST_SHAPED_UNDER_HEADING, _LEAST_SURE = 0.8, 0.5, 0.25


def are_genes(names: TermList, entries: Sequence[Entry], synonyms: ParsedList | None) -> bool:
    return _looks_like_genes(names, entries) or _are_known_genes(entries, synonyms)


def rules_for(
    names: TermList, entries: Sequence[Entry], matching: Matching, is_genes: bool
) -> Rules:
    is_vocabulary = names.kind in ("vocabulary", "genes") and not matching.literal
    symbols_by_default = is_genes and not matching.literal
    return Rules(
        literal=matching.literal,
        plurals=matching.plurals or is_vocabulary,
        genes=symbols_by_default if matching.symbols is None else matching.symbols,
        vocabulary=is_vocabulary,
    )


def _looks_like_genes(names: TermList, entries: Sequence[Entry]) -> bool:
    if names.kind in ("genes", "sets"):
        return True
    symbols = [entry.name.partition("|")[0].strip() for entry in entries]
    shaped = sum(map(bool, map(_SHAPED_LIKE_A_SYMBOL.fullmatch, symbols))) / len(symbols)
    if _GENE_HEADING.search(names.heading or ""):
        return shaped >= _LEAST_SHAPED_UNDER_HEADING
    sure = sum(map(_is_surely_a_gene, symbols)) / len(symbols)
    return shaped >= _LEAST_SHAPED and sure >= _LEAST_SURE


def _are_known_genes(entries: Sequence[Entry], synonyms: ParsedList | None) -> bool:
    if not (synonyms and synonyms.is_genes):
        return False
    found = sum(synonyms.find(entry.term, by_alias=False) is not None for entry in entries)
    return 2 * found > len(entries)


def _is_surely_a_gene(name: str) -> bool:
    has_shape = _SURELY_A_GENE.fullmatch(name.upper()) is not None
    if name.islower():
        return has_shape and not is_word(name.rstrip("0123456789"))
    return has_shape or name.lower() in known.WORDS
