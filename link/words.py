"""Texts as arrays of word numbers, and the sparse matrices made from them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from litrank.terms.text.tokens import BLOCK_BREAK, fold, searchable

Numbers: TypeAlias = NDArray[np.int32]
Reals: TypeAlias = NDArray[np.float32]
Flags: TypeAlias = NDArray[np.bool_]
Matrix: TypeAlias = "csr_array[np.float32]"

_TEXTS_AT_ONCE = 500
_BREAK = BLOCK_BREAK.decode().strip()


@dataclass(frozen=True)
class Texts:
    """Texts end to end. Each has an owner: the document or the term that it belongs to."""

    words: Numbers
    bounds: Numbers
    owners: Numbers

    @cached_property
    def text_of_word(self) -> Numbers:
        return np.repeat(np.arange(len(self.owners), dtype=np.int32), np.diff(self.bounds))

    def translated(self, table: Numbers) -> "Texts":
        """Each word replaced by its entry in `table`, or dropped where that is negative."""
        words = table[self.words]
        return Texts(words, self.bounds, self.owners).filtered(words >= 0)

    def filtered(self, kept: Flags) -> "Texts":
        """The same texts, with only the words at the places that `kept` marks."""
        places = np.flatnonzero(kept)
        bounds = np.searchsorted(places, self.bounds).astype(np.int32)
        return Texts(self.words[places], bounds, self.owners)

    def only(self, chosen: Flags) -> "Texts":
        """The same texts, of which all but the chosen are emptied."""
        return self.filtered(chosen[self.text_of_word])

    def counts(self, shape: tuple[int, int], weights: Reals | None = None) -> Matrix:
        """Owners by words. A word counts as much as its text's weight, by default 1."""
        return tally(
            self.owners[self.text_of_word],
            self.words,
            shape,
            None if weights is None else weights[self.text_of_word],
        )

    def by_text(self, width: int) -> Matrix:
        """Texts by words, with 1 where the text has the word."""
        return tally(self.text_of_word, self.words, (len(self.owners), width)).sign()


class Vocabulary:
    """Numbers tokens in the order in which they are met."""

    def __init__(self, known: Sequence[str] = ()) -> None:
        self.numbers = defaultdict(count(len(known)).__next__, zip(known, count()))

    def read(self, texts_by_owner: Iterable[Sequence[str]]) -> Texts:
        groups = list(texts_by_owner)
        texts = [text.replace("\0", " ") for group in groups for text in group]
        owners = np.repeat(np.arange(len(groups), dtype=np.int32), list(map(len, groups)))
        parts = [np.empty(0, np.int32)]
        self.numbers[_BREAK] = -1
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            tokens = searchable(fold([*texts[start : start + _TEXTS_AT_ONCE], ""])).decode().split()
            parts.append(np.fromiter(map(self.numbers.__getitem__, tokens), np.int32, len(tokens)))
        del self.numbers[_BREAK]
        words = np.concatenate(parts)
        ends = np.flatnonzero(words < 0) - np.arange(len(texts))
        return Texts(words[words >= 0], np.append(0, ends).astype(np.int32), owners)


def width_of(*texts: Texts) -> int:
    """How many columns a matrix needs for the words of these texts."""
    return max(int(each.words.max(initial=0)) for each in texts) + 1


def tally(
    rows: Numbers, columns: Numbers, shape: tuple[int, int], weights: Reals | None = None
) -> Matrix:
    """The sum of the weights, by default 1 each, at each row and column."""
    values = np.ones(len(rows), np.float32) if weights is None else weights
    return csr_array((values, (rows, columns)), shape=shape)


def with_values(matrix: Matrix, values: np.ndarray) -> Matrix:
    """A new matrix with these values in the same places, less those that are zero."""
    parts = values.astype(np.float32), matrix.indices.copy(), matrix.indptr.copy()
    result: Matrix = csr_array(parts, shape=matrix.shape)
    result.eliminate_zeros()
    return result


def by_row(matrix: Matrix, values: np.ndarray) -> np.ndarray:
    """Each row's value, repeated for each of its stored entries."""
    return np.repeat(values, np.diff(matrix.indptr))


def unit_rows(matrix: Matrix, values: NDArray[np.floating] | None = None) -> Matrix:
    """A copy with rows of length 1. With `values`, they replace its own first."""
    result = with_values(matrix, matrix.data if values is None else values)
    squares = csr_array((result.data**2, result.indices, result.indptr), shape=result.shape)
    result.data /= by_row(result, np.sqrt(squares.sum(axis=1)))
    return result


def frequencies(matrix: Matrix) -> Numbers:
    """The number of rows in which each column occurs."""
    return np.bincount(matrix.indices, minlength=matrix.shape[1]).astype(np.int32)
