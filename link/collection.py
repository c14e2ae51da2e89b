"""Documents and an ontology in one vocabulary, and what can be seen in them without a model."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from litrank.ingesting.corpus.document import Document
from litrank.linking.labels import sort_labels
from litrank.linking.ontology import NAME, RELATED, Ontology
from litrank.linking.phrases import Found, find_nearby, find_phrases
from litrank.linking.word_forms import singular_table, stem_tables
from litrank.linking.words import Flags, Matrix, Numbers, Reals, Vocabulary, frequencies, tally
from litrank.terms.text.sentences import sentence_spans

MATCHES = ("semantic", "words", "literal")

_MOST_GAPS = 2
_PAIRS_AT_ONCE = 1 << 20


class Collection:
    """The documents to be linked come first in its matrices, and the background after them."""

    def __init__(
        self, documents: Sequence[Document], ontology: Ontology, background: Sequence[Document] = ()
    ) -> None:
        self.documents = documents
        self.ontology = ontology
        self.size = len(documents) + len(background)
        self.vocabulary = Vocabulary(ontology.tokens)
        self.sentences = self.vocabulary.read(map(_sentences, [*documents, *background]))
        self.is_title = np.diff(self.sentences.owners, prepend=-1) > 0
        self.stems, self.roots = stem_tables(self.vocabulary.numbers)
        self.singulars = singular_table(self.vocabulary.numbers, ontology.tokens)
        self.width = int(self.stems.max(initial=0)) + 1
        """The number of stems."""
        self.stemmed_sentences = self.sentences.translated(self.stems)
        self.stemmed_labels = ontology.labels.only(~ontology.is_abbreviation).translated(self.stems)
        self.is_naming, self.key_words = sort_labels(ontology, self.roots)
        self.rooted_sentences = self.sentences.translated(self.roots)
        self.counts = self.stemmed_sentences.counts((self.size, self.width))
        """Documents by stems."""
        self.frequencies = frequencies(self.counts)
        self.names = self.label_counts(ontology.label_kinds == NAME)

    def label_counts(self, chosen: Flags) -> Matrix:
        """Terms by stems, over the chosen labels."""
        return self.stemmed_labels.only(chosen).counts((len(self.ontology.ids), self.width))

    def phrase_counts(self, found: Found, weights: Reals | None = None) -> tuple[Matrix, Matrix]:
        """Terms by phrases, and documents by phrases, for labels that were found in the sentences.

        An occurrence counts as much as its sentence's weight, by default 1.
        """
        width = int(found.numbers.max(initial=0)) + 1
        occurs = found.numbers >= 0
        terms, documents = self.ontology.labels.owners[occurs], self.sentences.owners[found.texts]
        weights = None if weights is None else weights[found.texts]
        return (
            tally(terms, found.numbers[occurs], (len(self.ontology.ids), width)).sign(),
            tally(documents, found.phrases, (self.size, width), weights),
        )

    def occurrences(self, found: Found) -> Matrix:
        """Labels by documents, without the background: 1 where the label was found."""
        documents = self.phrase_counts(found)[1][: len(self.documents)]
        labels = np.flatnonzero(found.numbers >= 0).astype(np.int32)
        phrases = tally(labels, found.numbers[labels], (len(found.numbers), documents.shape[1]))
        return phrases @ documents.T.tocsr().sign()

    @cached_property
    def named(self) -> Found:
        """Where a label that names its term stands as a phrase."""
        names = self.ontology.labels.only(self.is_naming).translated(self.singulars)
        sentences = self.sentences.only(self.sentences.owners < len(self.documents))
        return find_phrases(names, sentences.translated(self.singulars))

    @cached_property
    def literal(self) -> Matrix:
        """Terms by documents: how often the document names the term."""
        terms, documents = self.phrase_counts(self.named)
        counts = terms @ documents[: len(self.documents)].T.tocsr()
        counts.sort_indices()
        return counts

    @cached_property
    def nearby(self) -> Found:
        """Where all words of a label stand close together in a sentence, in any order."""
        return find_nearby(self.key_words, self.rooted_sentences, _MOST_GAPS)

    @cached_property
    def coverage(self) -> Reals:
        """The share of a term's name, or its best exact synonym, that the documents have words for.

        Rare words count most, so that `maltose binding` is hardly covered without `maltose`.
        """
        labels = self.stemmed_labels
        found = self.frequencies[labels.words]
        weights = np.log((self.size + 1) / np.maximum(found, 1)) ** 2
        known, total = (
            np.bincount(labels.text_of_word, part, len(labels.owners))
            for part in (weights * (found > 0), weights)
        )
        shares = known / np.maximum(total, 1e-30) * (self.ontology.label_kinds != RELATED)
        best = np.zeros(len(self.ontology.ids), np.float32)
        np.maximum.at(best, labels.owners, shares.astype(np.float32))
        best[np.diff(self.literal.indptr) > 0] = 1
        return best

    def matches(self, terms: Numbers, documents: Numbers) -> NDArray[np.int8]:
        """For each pair, its place in `MATCHES`."""
        parts = (slice(n, n + _PAIRS_AT_ONCE) for n in range(0, len(terms), _PAIRS_AT_ONCE))
        matches = (self._matches(terms[part], documents[part]) for part in parts)
        return np.concatenate([np.empty(0, np.int8), *matches])

    def _matches(self, terms: Numbers, documents: Numbers) -> NDArray[np.int8]:
        names = self.names[terms].tocoo()
        found = np.zeros(len(terms))
        if names.nnz:  # SciPy answers an empty index with a sparse array.
            present: Flags = self.counts[documents[names.row], names.col] > 0
            found += np.bincount(names.row, present, len(terms))
        all_words = (found > 0) & (found == np.diff(self.names.indptr)[terms])
        is_named = self.literal[terms, documents] > 0
        return np.where(is_named, MATCHES.index("literal"), all_words).astype(np.int8)


def _sentences(document: Document) -> list[str]:
    """The title, and then the abstract's sentences."""
    sentences = (
        text[start:end] for text in document.abstract for start, end in sentence_spans(text)
    )
    return [document.title, *sentences]
