"""Latent semantic analysis: the truncated singular value decomposition of weighted words."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy.linalg import eigh, qr

from litrank.base.workers import THREADS
from litrank.linking.words import Matrix, Reals

_EXACT_UP_TO = 2500
_POWER_STEPS = 4
_COLUMNS_AT_ONCE = 64


def decompose(weights: Matrix, dimensions: int, random: np.random.Generator) -> tuple[Reals, Reals]:
    """V and S of A = U S V^T, where `weights` is A^T: documents by words. U is A V / S.

    There are at most a third as many dimensions as documents. With one for each document, the
    decomposition would only repeat the matrix, and would not bring related words together.
    """
    size = weights.shape[0]
    dimensions = max(1, min(dimensions, size // 3))
    if size <= max(_EXACT_UP_TO, 2 * dimensions):
        values, vectors = eigh((weights @ weights.T).toarray(), driver="evd")
    else:
        # Randomised subspace iteration (Halko, Martinsson and Tropp 2011): linear in the size.
        basis = random.standard_normal((size, dimensions * 3 // 2), np.float32)
        for _ in range(_POWER_STEPS):
            basis = _orthonormal(_power_step(weights, basis))
        image = weights.T @ basis
        values, rotation = eigh(image.T @ image, driver="evd")
        vectors = basis @ rotation
    values, vectors = values[::-1][:dimensions], vectors[:, ::-1][:, :dimensions]
    # Identical documents give dimensions that hold nothing but rounding errors.
    real = values > values[0] * 1e-5
    return np.ascontiguousarray(vectors[:, real]), np.sqrt(values[real])


def unit(vectors: Reals) -> Reals:
    """The rows scaled to length 1. A row of zeros stays as it is."""
    return vectors / lengths(vectors)


def lengths(vectors: Reals) -> Reals:
    """The length of each row, as a column that is safe to divide by."""
    squares: Reals = np.einsum("ij,ij->i", vectors, vectors)[:, None]
    return np.maximum(np.sqrt(squares), np.float32(1e-12))


def _power_step(weights: Matrix, basis: Reals) -> Reals:
    """`weights @ weights.T @ basis`, a few columns at a time, to fit the processor's cache."""
    parts = np.array_split(basis, range(_COLUMNS_AT_ONCE, basis.shape[1], _COLUMNS_AT_ONCE), axis=1)
    with ThreadPoolExecutor(THREADS) as threads:
        return np.hstack(list(threads.map(lambda part: weights @ (weights.T @ part), parts)))


def _orthonormal(basis: Reals) -> Reals:
    return qr(basis, mode="economic", overwrite_a=True, check_finite=False)[0]
