"""The default score: a blend of latent similarity, phrases, and likeness to the best documents."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from litrank.linking.collection import Collection
from litrank.linking.latent import decompose, lengths, unit
from litrank.linking.ontology import NAME
from litrank.linking.phrases import Found, find_phrases
from litrank.linking.words import (
    Matrix,
    Numbers,
    Reals,
    by_row,
    frequencies,
    unit_rows,
    with_values,
)

_K1, _B = 1.2, 0.75  # BM25's usual values.
_TITLE_WEIGHT = 3
_NAME_WEIGHT = 0.4
_FEEDBACK_DOCUMENTS = 10
# A word in more of the names than this, such as `regulation` or `activity`, is skipped in phrases.
_FORMULA_SHARE = 0.05
_LEAST_FORMULA_NAMES = 20


@dataclass(frozen=True)
class Constants:
    """`benchmarks/link_quality.py --tune` measures how much the results depend on these."""

    dimensions: int = 200
    lexical: float = 0.6
    """The weight of phrases and the name's words, against 1 for latent similarity."""
    feedback: float = 0.75
    """The weight of likeness to the best documents, against 1 for all else."""


@dataclass(frozen=True)
class Queries:
    """What is searched for. Both matrices have a row of length 1 for each term."""

    wide: Matrix
    """The stems of the names, synonyms and definitions of the term and of those below it."""
    lexical: Matrix
    """The features: the name's stems, and the labels of the term and of those below it."""

    def __getitem__(self, rows: Numbers) -> "Queries":
        return Queries(self.wide[rows], self.lexical[rows])


class Blend:
    def __init__(self, collection: Collection, constants: Constants, seed: int) -> None:
        self._constants = constants
        weights = np.where(collection.is_title, _TITLE_WEIGHT, 1).astype(np.float32)
        counts = collection.stemmed_sentences.counts(collection.counts.shape, weights)
        self.weights = _weighted(counts, _idf(frequencies(counts), counts.shape[0]))
        """Documents by stems."""
        with ThreadPoolExecutor(1) as thread:
            space = thread.submit(_latent_space, self.weights, constants.dimensions, seed)
            self._prepare_features(collection, counts, weights)
        self.words, self._documents = space.result()

    def _prepare_features(self, collection: Collection, counts: Matrix, weights: Reals) -> None:
        """Set the documents' features and the terms' queries. `weights` are those of sentences."""
        found = _find_phrases(collection), collection.nearby
        term_phrases, phrase_counts = zip(
            *(collection.phrase_counts(each, weights) for each in found), strict=True
        )
        parts = [_saturated(counts, _B), *(_saturated(each, 0) for each in phrase_counts)]
        features = hstack(parts, format="csr")
        self.frequencies = frequencies(features)
        """The number of documents that have each feature."""
        self.feature_kinds = np.arange(len(parts), dtype=np.int32).repeat(
            [p.shape[1] for p in parts]
        )
        """0 for stems, 1 for phrases, and 2 for words that stand close together."""
        idf = _idf(self.frequencies, counts.shape[0])

        # Features are divided by their standard deviation and queries multiplied by it. Parts of
        # a query that have the same length then move the score about equally.
        variances: Reals = features.power(2).mean(axis=0) - features.mean(axis=0) ** 2
        deviations = np.sqrt(np.maximum(variances, 1e-6))
        self._features = _scaled(features, 1 / deviations).T.tocsr()
        by_kind = [(idf * deviations)[self.feature_kinds == kind] for kind in range(len(parts))]
        self.queries = Queries(
            _wide_queries(collection, idf), _lexical_queries(collection, term_phrases, by_kind)
        )

    def scores(self, queries: Queries) -> tuple[Reals, Reals]:
        """The scores as queries by documents, and the latent direction of each query."""
        constants, documents = self._constants, self._documents
        size = len(documents)
        direction = queries.wide @ self.words
        scores = direction @ documents.T
        spread = lengths(scores)
        scores /= spread
        lexical = (queries.lexical @ self._features).toarray()
        lexical -= lexical.mean(axis=1, keepdims=True)
        lexical *= constants.lexical / lengths(lexical)
        scores += lexical

        # Feedback: documents that resemble the best ones gain.
        centre = _excess(scores, min(_FEEDBACK_DOCUMENTS, size // 10)) @ documents
        likeness = centre @ documents.T
        weight = constants.feedback * lengths(scores) / lengths(likeness)
        likeness *= weight
        scores += likeness

        # The sum is given the spread of the latent scores. That is wider for words that belong
        # together than for random ones, and so sets real terms apart from decoys.
        scores *= spread / lengths(scores)
        return scores, direction / spread + centre * weight


def _latent_space(weights: Matrix, dimensions: int, seed: int) -> tuple[Reals, Reals]:
    """The stems and the documents, each by latent dimensions."""
    vectors, values = decompose(weights, dimensions, np.random.default_rng(seed))
    documents = unit(vectors * values)
    documents -= documents.mean(axis=0)
    return weights.T @ (vectors / values), documents


def _idf(found: Numbers, documents: int) -> Reals:
    return np.asarray(np.log((documents + 1) / (found + 0.5)) * (found > 0), np.float32)


def _wide_queries(collection: Collection, idf: Reals) -> Matrix:
    ontology, names = collection.ontology, collection.names
    synonyms = collection.label_counts(ontology.label_kinds != NAME)
    present = np.where(idf[collection.stems] > 0, collection.stems, -1)
    defining = ontology.definition_texts.translated(present).counts(names.shape)
    definitions = ontology.descendants @ defining.sign()
    labels = _scaled(names + synonyms, idf).sign()
    below = ontology.descendants @ labels - labels
    first, *rest = (_weighted(part, idf) for part in (names, synonyms, definitions, below))
    return unit_rows(sum(rest, first))


def _lexical_queries(
    collection: Collection, term_phrases: Sequence[Matrix], feature_weights: Sequence[Reals]
) -> Matrix:
    parts = [_weighted(collection.names, feature_weights[0]) * _NAME_WEIGHT]
    for phrases, weights in zip(term_phrases, feature_weights[1:], strict=True):
        # A phrase that also labels terms elsewhere in the ontology says less about this one.
        everywhere = np.maximum(frequencies(phrases), 1).astype(np.float32)
        shares = _scaled(collection.ontology.descendants @ phrases, 1 / everywhere)
        parts.append(unit_rows(_scaled(shares.sqrt(), weights)))
    return unit_rows(hstack(parts, format="csr"))


def _find_phrases(collection: Collection) -> Found:
    """The labels as phrases of stems, skipping the words that many names share."""
    most = max(_LEAST_FORMULA_NAMES, _FORMULA_SHARE * len(collection.ontology.ids))
    stems = np.arange(collection.width, dtype=np.int32)
    stems[frequencies(collection.names) > most] = -1
    labels, sentences = collection.stemmed_labels, collection.stemmed_sentences
    return find_phrases(labels.translated(stems), sentences.translated(stems))


def _scaled(matrix: Matrix, by_column: np.ndarray) -> Matrix:
    return with_values(matrix, matrix.data * by_column[matrix.indices])


def _weighted(counts: Matrix, idf: Reals) -> Matrix:
    return unit_rows(counts, np.log1p(counts.data) * idf[counts.indices])


def _saturated(counts: Matrix, b: float) -> Matrix:
    """BM25's weight for each count. `b` says how much a long document's counts are lowered."""
    sizes: np.ndarray = counts.sum(axis=1)
    damping = _K1 * (1 - b + b * sizes / max(sizes.mean(), 1))
    return with_values(counts, counts.data / (counts.data + by_row(counts, damping)))


def _excess(scores: Reals, count: int) -> Matrix:
    """By how much each of a row's `count` highest scores exceeds the next."""
    columns = np.argpartition(scores, -count - 1)[:, -count - 1 :]
    highest = np.take_along_axis(scores, columns, 1)
    bounds = np.arange(len(scores) + 1) * (count + 1)
    return csr_array(((highest - highest[:, :1]).ravel(), columns.ravel(), bounds), scores.shape)
