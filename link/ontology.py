"""An ontology made ready for linking: everything that does not depend on the documents."""

import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array

from litrank.base.errors import notice
from litrank.linking.words import Flags, Matrix, Numbers, Texts, Vocabulary, tally
from litrank.terms.files.entries import Entry
from litrank.terms.files.obo import read_obo
from litrank.terms.text.function_words import FUNCTION_WORDS
from litrank.terms.text.tokens import tokenize

NAME, EXACT, RELATED = range(3)

# Short, and without three small letters in a row: `ER`, `PI3K` and `RNAi`, but not `ATPase`.
_ABBREVIATION = re.compile(r"(?!.*[a-z]{3})[ -~]{1,8}")
_CAPITALS = re.compile(r"\b[A-Z]+\b")


@dataclass(frozen=True)
class Ontology:
    """The current terms, numbered in the order of their ids."""

    release: str | None
    ids: list[str]
    names: list[str]
    definitions: list[str]
    alternative_ids: dict[str, int]
    obsolete: dict[str, list[str]]
    """The replacements of each obsolete term, under its id and under its name."""
    undefined_parents: list[str]
    children: csr_array
    descendants: csr_array
    """Row by row: the term itself, and all that lies below it through `is_a` and `part_of`."""
    tokens: list[str]
    labels: Texts
    """Each term's name, followed by its synonyms."""
    label_kinds: NDArray[np.int8]
    is_abbreviation: Flags
    """For each label. A term's name never counts as one."""
    needs_stop_word: Flags
    """For each label, whether a stop word in capitals is part of its meaning: `vitamin A`."""
    definition_texts: Texts


def read_ontology(path: Path) -> Ontology:
    release, everything = read_obo(path)
    terms = sorted((term for term in everything if not term.obsolete), key=lambda term: term.id)
    numbers = {other: n for n, term in enumerate(terms) for other in term.alternative_ids}
    alternative_ids = dict(numbers)
    numbers |= {term.id: n for n, term in enumerate(terms)}
    edges = [(numbers[p], n) for n, term in enumerate(terms) for p in term.parents if p in numbers]
    parents, below = np.array(edges, np.int32).reshape(-1, 2).T
    children = tally(parents, below, (len(terms), len(terms))).sign()
    vocabulary = Vocabulary()
    label_texts = [[t.name, *t.exact_synonyms, *t.other_synonyms] for t in terms]
    labels = vocabulary.read(label_texts)
    definition_texts = vocabulary.read([term.definition] for term in terms)
    sizes = [n for t in terms for n in (1, len(t.exact_synonyms), len(t.other_synonyms))]
    kinds = np.tile(np.array([NAME, EXACT, RELATED], np.int8), len(terms)).repeat(sizes)
    written = [text for texts in label_texts for text in texts]
    short = [bool(_ABBREVIATION.fullmatch(text)) for text in written]
    return Ontology(
        release=release,
        ids=[term.id for term in terms],
        names=[term.name or term.id for term in terms],
        definitions=[term.definition for term in terms],
        alternative_ids=alternative_ids,
        obsolete={
            key: term.replaced_by
            for term in everything
            if term.obsolete
            for key in (term.id, *term.alternative_ids, term.name.removeprefix("obsolete "))
        },
        undefined_parents=sorted(
            {parent for term in terms for parent in term.parents} - {*numbers}
        ),
        children=children,
        descendants=_closure(children),
        tokens=list(vocabulary.numbers),
        labels=labels,
        label_kinds=kinds,
        is_abbreviation=np.array(short) & (kinds != NAME),
        needs_stop_word=np.array(list(map(_needs_stop_word, written))),
        definition_texts=definition_texts,
    )


def find_terms(ontology: Ontology, wanted: Iterable[Entry]) -> Numbers:
    """The terms with these ids, names or exact synonyms. What is not found gets a notice."""
    ids = {key.casefold(): n for key, n in ontology.alternative_ids.items()}
    ids |= {key.casefold(): n for n, key in enumerate(ontology.ids)}
    obsolete = {key.casefold(): others for key, others in ontology.obsolete.items()}
    found: list[int] = []
    numbers = {token: number for number, token in enumerate(ontology.tokens)}
    for entry in wanted:
        # Names change between releases, so an id that the ontology knows decides.
        known = entry.id and (entry.id.casefold() in ids or entry.id.casefold() in obsolete)
        text = entry.id if entry.id and known else entry.name
        key = text.casefold()
        if key in ids:
            found.append(ids[key])
        elif named := _labelled(ontology, text, [numbers.get(t, -1) for t in tokenize(text)]):
            found += named
            if len(named) > 1:
                notice(f"'{text}' names {len(named)} terms; all are linked; give an id for one")
        elif (others := obsolete.get(key.removeprefix("obsolete "))) is not None:
            remedy = f"; use {' or '.join(others)}" if others else ""
            notice(f"'{text}' is obsolete in this ontology, and is left out{remedy}")
        else:
            notice(f"'{text}' is no id, name or exact synonym in this ontology, and is left out")
    return np.array(list(dict.fromkeys(found)), np.int32)


def to_bytes(ontology: Ontology) -> bytes:
    return msgspec.msgpack.encode(ontology, enc_hook=_encoded)


def from_bytes(stored: bytes) -> Ontology:
    return msgspec.msgpack.decode(stored, type=Ontology, dec_hook=_decoded)


def _labelled(ontology: Ontology, text: str, words: list[int]) -> list[int]:
    """The terms that a text names.

    A name that is spelled exactly so comes first. Without one, names with the same words are taken,
    and without those, exact synonyms.
    """
    if not words:
        return []
    labels = ontology.labels
    found = np.flatnonzero(np.diff(labels.bounds) == len(words))
    for position, word in enumerate(words):
        found = found[labels.words[labels.bounds[found] + position] == word]
    named, synonymous = (
        np.unique(labels.owners[found[ontology.label_kinds[found] == kind]]).tolist()
        for kind in (NAME, EXACT)
    )
    return [term for term in named if ontology.names[term] == text] or named or synonymous


def _needs_stop_word(label: str) -> bool:
    if label.islower() or label.isupper():
        return False
    return any(word.lower() in FUNCTION_WORDS for word in _CAPITALS.findall(label))


def _closure(children: Matrix) -> Matrix:
    step = children.astype(np.bool_)
    reached = frontier = eye_array(children.shape[0], dtype=np.bool_, format="csr")
    while frontier.nnz:  # Each pair is followed only once, so a cycle cannot loop for ever.
        frontier = step @ frontier > reached
        reached = reached + frontier
    return reached.astype(np.float32)


def _encoded(value: Any) -> object:
    if isinstance(value, csr_array):
        return value.indices, value.indptr
    stream = io.BytesIO()
    np.save(stream, value)
    return stream.getvalue()


def _decoded(kind: type, value: Any) -> object:
    if kind is not csr_array:
        return np.load(io.BytesIO(value))
    columns, bounds = (np.load(io.BytesIO(part)) for part in value)
    size = len(bounds) - 1
    return csr_array((np.ones(len(columns), np.float32), columns, bounds), shape=(size, size))
