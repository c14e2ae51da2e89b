"""Which documents have the words that a link to a term needs.

A high score alone is not enough. An abstract on mitochondria scores high for every term on
organelles, those on chloroplasts included, because their definitions read alike.
"""

import numpy as np
from scipy.sparse import eye_array, vstack

from litrank.linking.collection import Collection
from litrank.linking.phrases import find_phrases
from litrank.linking.words import Flags, Matrix, Numbers, by_row, tally, width_of, with_values

AS_PHRASE, ALL_WORDS, NAMED = 1, 2, 3
"""The ways in which a document can have a label. Only an inexact synonym has the first."""

_BROAD_SHARE = 0.01
_LEAST_BROAD_TERMS = 100
_LABELS_AT_ONCE = 500
_PAIRS_AT_ONCE = 10_000


class Support:
    """A document supports a term if it has all words of a label of the term, or of one below it."""

    def __init__(self, collection: Collection) -> None:
        # An inexact synonym is a step away from the term already, so it must occur as a phrase.
        inexact = collection.key_words.only(~collection.is_naming)
        phrases = collection.occurrences(find_phrases(inexact, collection.rooted_sentences))
        self._ways = (collection.occurrences(collection.named) * NAMED).maximum(
            phrases * AS_PHRASE + _with_all_words(collection) * ALL_WORDS
        )
        """Labels by documents: the best way in which the document has the label."""
        owners = collection.ontology.labels.owners
        shape = len(collection.ontology.ids), len(owners)
        self._labels = tally(owners, np.arange(len(owners), dtype=np.int32), shape)
        self._own = self._labels @ self._ways
        self._sources = _sources(collection.ontology.descendants)
        self.in_any_document: Flags = self._sources @ np.diff(self._own.indptr) > 0

    def of(self, terms: Numbers) -> Flags:
        """These terms by documents."""
        return (self._sources[terms] @ self._own).toarray() > 0

    def reasons(self, terms: Numbers, documents: Numbers) -> tuple[Numbers, Numbers]:
        """For each pair, the label that supports it best, or -1, and the way in which it is there.

        A term's own labels come before those of the terms below it.
        """
        labels, ways = np.full(len(terms), -1, np.int32), np.zeros(len(terms), np.int32)
        by_document = self._ways.T.tocsr()
        for start in range(0, len(terms), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            held, own = by_document[documents[part]], self._labels[terms[part]]
            for candidates in (self._sources[terms[part]] @ self._labels, own):
                found = (candidates.sign() * held).tocoo()
                order = np.lexsort((found.col, -found.data, found.row))
                pairs, firsts = np.unique(found.row[order], return_index=True)
                labels[start + pairs] = found.col[order[firsts]]
                ways[start + pairs] = found.data[order[firsts]]
        return labels, ways


def _sources(descendants: Matrix) -> Matrix:
    """For each term, the terms whose labels support it.

    A term with a hundredth of the ontology below it, such as `cellular process`, has only its own.
    Nearly every document would support it otherwise, and the link would tell a reader nothing.
    """
    size = descendants.shape[0]
    is_narrow = np.diff(descendants.indptr) <= max(_LEAST_BROAD_TERMS, _BROAD_SHARE * size)
    below = with_values(descendants, by_row(descendants, is_narrow))
    return below + eye_array(size, dtype=np.float32, format="csr")


def _with_all_words(collection: Collection) -> Matrix:
    """Labels by documents that have all their words, however far apart.

    That is weak evidence, so it counts only for names whose words some author has put together.
    """
    key_words, size = collection.key_words, len(collection.documents)
    used = np.flatnonzero((collection.nearby.numbers >= 0) & collection.is_naming)
    _, firsts, places = np.unique(
        collection.nearby.numbers[used], return_index=True, return_inverse=True
    )
    sentences = collection.rooted_sentences
    width = width_of(key_words, sentences)
    word_sets = key_words.by_text(width)[used[firsts]]
    by_word = sentences.counts((collection.size, width))[:size].sign().T.tocsr()
    parts = []
    for start in range(0, len(firsts) + 1, _LABELS_AT_ONCE):
        part = word_sets[start : start + _LABELS_AT_ONCE]
        found = part @ by_word
        parts.append(with_values(found, found.data == by_row(found, np.diff(part.indptr))))
    shape = len(key_words.owners), len(firsts)
    return tally(used.astype(np.int32), places.astype(np.int32), shape) @ vstack(parts, "csr")
