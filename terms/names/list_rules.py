"""The one thing that a list decides about its names: whether they are genes."""

import re
from collections.abc import Sequence

from litrank.terms.files.cells import is_gene_heading
from litrank.terms.files.entries import Entry, TermList
from litrank.terms.names import known_symbols as known
from litrank.terms.names.lookup import Vocabularies
from litrank.terms.text.words import is_word

_SHAPED_LIKE_A_SYMBOL = re.compile(r"[A-Za-z]{1,8}|(?=.*[0-9-])[A-Za-z0-9][\w.@αβγ-]{0,19}")
_SURELY_A_GENE = re.compile(r"(?:[A-Z]{2,8}[0-9]|C[0-9XY]+ORF|HLA-|MT-)[A-Z0-9-]*")
_LEAST_SHAPED, _LEAST_SHAPED_UNDER_HEADING, _LEAST_SURE = 0.8, 0.5, 0.25
_BETWEEN_GENES = re.compile(r"\s*(?:///|[;,])\s*|\s+-\s+")
# The V600E of BRAF V600E, and the B27 of HLA B27, are no genes of their own.
_WORD_OF_A_GENE = re.compile(r"(?![A-Z][0-9]{2,}[A-Z]?$)[A-Za-z][\w.-]+")


def gene_rows(
    names: TermList, vocabularies: Vocabularies, symbols: bool | None
) -> list[tuple[int, Entry]] | None:
    """If the list is genes: each gene, with the number of its row. A cell may hold several."""
    if names.kind != "list":
        rows = list(enumerate(names.entries))
        is_genes = names.kind != "vocabulary" or _look_like_genes(
            names, names.entries, Vocabularies()
        )
        return rows if is_genes else None
    if symbols is False:
        return None
    rows = [
        (at, entry._replace(name=gene, term=gene) if gene != entry.term else entry)
        for at, entry in enumerate(names.entries)
        for gene in _genes_in(entry, vocabularies)
    ]
    entries = [entry for _, entry in rows]
    is_genes = symbols or _look_like_genes(names, entries, vocabularies)
    return rows if is_genes else None


def _genes_in(entry: Entry, vocabularies: Vocabularies) -> list[str]:
    cells = list(filter(None, _BETWEEN_GENES.split(entry.term)))
    words = [word for cell in cells for word in cell.split()]
    if len(words) < 2 or entry.aliases:
        return [entry.term]
    if len(words) == len(cells):
        are_genes = all(
            word[0].isalpha() and _SHAPED_LIKE_A_SYMBOL.fullmatch(word) for word in words
        )
    else:  # Spaces also stand inside names, so each word must look the part.
        are_genes = all(_WORD_OF_A_GENE.fullmatch(word) and _is_no_word(word) for word in words)
    return words if are_genes and not vocabularies.read(entry.term, True).meaning else [entry.term]


def _is_no_word(word: str) -> bool:
    is_symbol = not word.islower() or any(map(str.isdigit, word))
    return is_symbol and (word.lower() in known.WORDS or len(word) < 4 or not is_word(word.lower()))


def _look_like_genes(names: TermList, entries: Sequence[Entry], vocabularies: Vocabularies) -> bool:
    symbols = [entry.name.partition("|")[0].strip() for entry in entries]
    shaped = sum(map(bool, map(_SHAPED_LIKE_A_SYMBOL.fullmatch, symbols))) / len(symbols)
    if is_gene_heading(names.heading or ""):
        return shaped >= _LEAST_SHAPED_UNDER_HEADING
    sure = (_is_surely_a_gene(name) or _is_read_as_a_gene(name, vocabularies) for name in symbols)
    return shaped >= _LEAST_SHAPED and sum(sure) >= _LEAST_SURE * len(symbols)


def _is_read_as_a_gene(name: str, vocabularies: Vocabularies) -> bool:
    meaning = vocabularies.read(name, None).meaning
    return bool(meaning and meaning.vocabulary.is_genes)


def _is_surely_a_gene(name: str) -> bool:
    has_shape = _SURELY_A_GENE.fullmatch(name.upper()) is not None
    if name.islower():
        return has_shape and not is_word(name.rstrip("0123456789"))
    return has_shape or name.lower() in known.WORDS
