"""The default score: latent similarity, phrases and feedback, blended."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from litrank.link.collection import Collection
from litrank.link.latent import decompose, lengths, unit
from litrank.link.ontology import NAME
from litrank.link.words import Matrix, Numbers, Reals, by_row, frequencies, unit_rows, with_values

_K1, _B = 1.2, 0.75  # BM25's usual values.
_TITLE_WEIGHT = 3
_NAME_WEIGHT = 0.4
_FEEDBACK_DOCUMENTS = 10
_LEAST_FORMULA_NAMES = 20


@dataclass(frozen=True)
class Constants:
    """`benchmarks/link_quality.py --tune` cross-validates these over terms."""

    dimensions: int = 200
    formula: float = 0.05
    """A word in this share of all names (`regulation`, `activity`) is no part of a phrase."""
    lexical: float = 0.8
    """The weight of phrases and the name's words, against 1 for latent similarity."""
    feedback: float = 1.0
    """The weight of likeness to the best documents, against 1 for all else."""


@dataclass(frozen=True)
class Queries:
    """A row of length 1 for each term."""

    wide: Matrix
    """Over stems: the name, the synonyms, the labels below, and the definitions at and below."""
    lexical: Matrix
    """Over stems, then phrases: the name's words, and the labels at and below the term."""

    def __getitem__(self, rows: Numbers) -> "Queries":
        return Queries(self.wide[rows], self.lexical[rows])


class Blend:
    def __init__(self, collection: Collection, constants: Constants, seed: int) -> None:
        self._constants = constants
        block_weights = np.where(collection.is_title, _TITLE_WEIGHT, 1).astype(np.float32)
        counts = collection.stemmed_blocks.counts(collection.counts.shape, block_weights)
        term_phrases, phrase_counts = _phrases(collection, block_weights, constants.formula)
        features = hstack([_saturated(counts, _B), _saturated(phrase_counts, 0)], format="csr")
        self.frequencies = frequencies(features)
        """Of stems, then phrases."""
        idf = np.log((counts.shape[0] + 1) / (self.frequencies + 0.5)) * (self.frequencies > 0)
        idf = idf.astype(np.float32)

        self.weights = _weighted(counts, idf)
        """Documents by stems."""
        vectors, values = decompose(self.weights, constants.dimensions, np.random.default_rng(seed))
        self.words: Reals = self.weights.T @ (vectors / values)
        self._documents = unit(vectors * values)
        self._documents -= self._documents.mean(axis=0)

        # With features in units of their deviation, a query's length is the deviation it causes.
        variances: Reals = features.power(2).mean(axis=0) - features.mean(axis=0) ** 2
        deviations = np.sqrt(np.maximum(variances, 1e-6))
        self._features = _scaled(features, 1 / deviations).T.tocsr()
        self.queries = Queries(
            _wide_queries(collection, idf),
            _lexical_queries(collection, term_phrases, idf * deviations),
        )

    def scores(self, queries: Queries) -> tuple[Reals, Reals]:
        """Queries by documents; and the latent direction in which each query looks."""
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

        centre = _excess(scores, min(_FEEDBACK_DOCUMENTS, size // 10)) @ documents
        likeness = centre @ documents.T
        weight = constants.feedback * lengths(scores) / lengths(likeness)
        likeness *= weight
        scores += likeness

        # Back on the latent scale, where words that belong together reach further than random ones.
        scores *= spread / lengths(scores)
        return scores, direction / spread + centre * weight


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


def _lexical_queries(collection: Collection, term_phrases: Matrix, worth: Reals) -> Matrix:
    # A phrase that also labels terms elsewhere in the ontology says less about this one.
    everywhere = np.maximum(frequencies(term_phrases), 1).astype(np.float32)
    shares = _scaled(collection.ontology.descendants @ term_phrases, 1 / everywhere)
    phrases = unit_rows(_scaled(shares.sqrt(), worth[collection.width :]))
    words = _weighted(collection.names, worth) * _NAME_WEIGHT
    return unit_rows(hstack([words, phrases], format="csr"))


def _phrases(collection: Collection, weights: Reals, formula: float) -> tuple[Matrix, Matrix]:
    most = max(_LEAST_FORMULA_NAMES, formula * len(collection.ontology.ids))
    stems = np.arange(collection.width, dtype=np.int32)
    stems[frequencies(collection.names) > most] = -1
    labels = collection.stemmed_labels.translated(stems)
    blocks = collection.stemmed_blocks.translated(stems)
    return collection.phrase_counts(labels, np.ones(len(labels.owners), bool), blocks, weights)


def _scaled(matrix: Matrix, by_column: np.ndarray) -> Matrix:
    return with_values(matrix, matrix.data * by_column[matrix.indices])


def _weighted(counts: Matrix, idf: Reals) -> Matrix:
    return unit_rows(counts, np.log1p(counts.data) * idf[counts.indices])


def _saturated(counts: Matrix, b: float) -> Matrix:
    sizes: np.ndarray = counts.sum(axis=1)
    damping = _K1 * (1 - b + b * sizes / max(sizes.mean(), 1))
    return with_values(counts, counts.data / (counts.data + by_row(counts, damping)))


def _excess(scores: Reals, count: int) -> Matrix:
    """By how much each of a row's `count` highest scores exceeds the next."""
    columns = np.argpartition(scores, -count - 1)[:, -count - 1 :]
    highest = np.take_along_axis(scores, columns, 1)
    bounds = np.arange(len(scores) + 1) * (count + 1)
    return csr_array(((highest - highest[:, :1]).ravel(), columns.ravel(), bounds), scores.shape)
