"""What a segment holds, so that most names that occur nowhere need no search.

This is a Bloom filter of the segment's tags, and of the runs of two and three words in its text. It
may say yes wrongly, but never no. A segment whose file is missing or damaged has every name
searched for.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from litrank.base.checksums import crc_of
from litrank.base.files import write_atomically
from litrank.indexing.sets import Mask, Positions

Hashes = NDArray[np.uint64]
Cells = NDArray[np.uint64]
"""The filter. An item sets three bits, all in one cell."""

ENDING = ".filter"

_CELL_BITS, _PATTERN_BITS, _GLUE_BITS = 22, 12, 14
_FEWEST_CELLS, _TEXT_BYTES_A_CELL = 16, 256
_FULLEST = 0.4
_BYTES_AT_ONCE = 1 << 17
_TWO_WORDS = re.compile(rb"(?:\s*\S+){0,2}")
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_ODD = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD6E8FEB86659FD93)
_GLUE = b"""# $ | an and are as at be been between by for from has have in is not of on or that the
    these this to was we were which with"""
"""Most runs of three words hold one of these, and few names do. Such runs are left out."""


class FilterWriter:
    def __init__(self, text_bytes: int, merged_bytes: int = 0) -> None:
        """A filter cannot grow, so it starts with room for what it may be merged with."""
        self._may_fold = not merged_bytes
        text_bytes = max(text_bytes, merged_bytes)
        count = _FEWEST_CELLS << (text_bytes // _TEXT_BYTES_A_CELL // _FEWEST_CELLS).bit_length()
        self._cells = np.zeros(min(count, 1 << _CELL_BITS), np.uint64)

    def add(self, text: bytes, tags: bytes) -> None:
        """Both are tokens with spaces or line ends between them."""
        for piece in _pieces(text):
            pairs, triples, _ = _runs(_words(piece)[0])
            self._set(pairs)
            self._set(triples)
        self._set(_tag_hashes(tags))

    def write(self, folder: Path, segments: Collection[str]) -> None:
        cells = self._cells
        while len(cells) > _FEWEST_CELLS and self._may_fold:
            half = cells[: len(cells) // 2] | cells[len(cells) // 2 :]
            if np.bitwise_count(half).mean() > _FULLEST * 64:
                break
            cells = half
        _write(folder, segments, cells)

    def _set(self, hashes: Hashes) -> None:
        # Of two items for one cell, numpy writes only the last. The other is written next time.
        while len(hashes := hashes[_lacking(self._cells, hashes)]):
            places, patterns = _places(self._cells, hashes)
            self._cells[places] |= patterns


class Sought:
    """Phrases and tags, ready to be put to the filter of any segment."""

    def __init__(self, phrases: Sequence[str], tags: Sequence[str]) -> None:
        text = "\n".join(phrases).encode()
        words, ends = _words(text)
        lines = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n")).searchsorted(ends)
        pairs, triples, firsts = _runs(words)
        # No run reaches from one phrase into the next.
        own_pairs, own_triples = lines[:-1] == lines[1:], lines[firsts] == lines[firsts + 2]
        self._runs = np.append(pairs[own_pairs], triples[own_triples])
        self._owners = np.append(lines[:-1][own_pairs], lines[firsts[own_triples]])
        self._phrase_count = len(phrases)
        self._tags = _tag_hashes(" ".join(tags).encode())

    def may_occur(self, cells: Cells) -> tuple[Mask, Mask]:
        """Which of the phrases, and which of the tags."""
        phrases, tags = np.ones(self._phrase_count, bool), np.ones(len(self._tags), bool)
        phrases[self._owners[_lacking(cells, self._runs)]] = False
        tags[_lacking(cells, self._tags)] = False
        return phrases, tags


def read_filter(index: Path, segment: str) -> Cells | None:
    with suppress(OSError, ValueError):  # An empty file cannot be mapped.
        stored = np.memmap(index / f"{segment}{ENDING}", mode="r").data
        if len(stored) > 4 and bytes(stored[-4:]) == crc_of(segment, stored[:-4]):
            return np.frombuffer(stored[:-4], "<u8")
    return None


def merge_filters(index: Path, sources: Collection[str], merged: Collection[str]) -> None:
    """Give merged segments a filter of all that their sources held, if each source has one."""
    filters = [cells for each in sources if (cells := read_filter(index, each)) is not None]
    if merged and filters and len(filters) == len(sources):
        union = np.zeros(max(map(len, filters)), np.uint64)
        for cells in filters:  # Repeating a filter undoes its folding.
            union.reshape(-1, len(cells))[:] |= cells
        _write(index, merged, union)


def _write(folder: Path, segments: Collection[str], cells: Cells) -> None:
    stored = cells.astype("<u8").tobytes()
    for segment in segments:
        with write_atomically(folder / f"{segment}{ENDING}") as stream:
            stream.writelines([stored, crc_of(segment, stored)])


def _pieces(text: bytes) -> Iterator[bytes]:
    """Pieces that fit the processor's cache. Each ends with the first two words of the next."""
    start = 0
    while start < len(text):
        cut = text.find(b" ", start + _BYTES_AT_ONCE) + 1 or len(text)
        overlap = _TWO_WORDS.match(text, cut)
        assert overlap
        yield text[start : overlap.end()]
        start = cut


def _words(text: bytes) -> tuple[Hashes, Positions]:
    """The hash of each word, from its length and its first eight bytes, and where it ends."""
    padded = np.frombuffer(b" %b        " % text, np.uint8)
    is_letter = padded > ord(" ")
    starts, ends = np.flatnonzero(is_letter[1:] != is_letter[:-1]).reshape(-1, 2).T
    lengths = ends - starts
    eights = np.ndarray(len(padded) - 8, "<u8", padded, offset=1, strides=(1,))
    words = eights[starts] & _FIRST_BYTES.take(lengths, mode="clip")
    words = (words + lengths.view(np.uint64) * _ODD[1]) * _ODD[0]
    return words ^ words >> np.uint64(32), ends


def _runs(words: Hashes) -> tuple[Hashes, Hashes, Positions]:
    """The hashes of the pairs and the triples, and the first word of each triple."""
    pairs = _joined(words[:-1], words[1:])
    telling = _telling().take(_top(words, _GLUE_BITS))
    firsts = np.flatnonzero(telling[:-2] & telling[1:-1] & telling[2:])
    return pairs, _joined(pairs.take(firsts), words[2:].take(firsts)), firsts


def _tag_hashes(text: bytes) -> Hashes:
    """The tags of one symbol differ only in their last two letters."""
    words, ends = _words(text)
    letters = np.frombuffer(text, np.uint8)
    field, use = (letters.take(ends - back, mode="clip").astype(np.uint64) for back in (2, 1))
    return _joined(_joined(words, field), use)


def _joined(first: Hashes, second: Hashes) -> Hashes:
    return (first * _ODD[1] + second) * _ODD[0]


def _top(hashes: Hashes, bits: int) -> NDArray[np.int64]:
    return (hashes >> np.uint64(64 - bits)).view(np.int64)


def _places(cells: Cells, hashes: Hashes) -> tuple[Positions, Cells]:
    """Each item's cell and bits. Folding the filter in half keeps both right."""
    top = _top(hashes, _PATTERN_BITS + _CELL_BITS)
    return top & len(cells) - 1, _patterns().take(top >> _CELL_BITS)


def _lacking(cells: Cells, hashes: Hashes) -> Positions:
    places, patterns = _places(cells, hashes)
    return np.flatnonzero(cells.take(places, mode="clip") & patterns != patterns)


@cache
def _patterns() -> Cells:
    numbers = np.arange(1 << _PATTERN_BITS, dtype=np.uint64)
    bits = np.stack([numbers & np.uint64(63), numbers >> np.uint64(6), numbers * _ODD[0] >> 58])
    patterns: Cells = np.bitwise_or.reduce(np.uint64(1) << bits)
    return patterns


@cache
def _telling() -> Mask:
    telling = np.ones(1 << _GLUE_BITS, bool)
    telling[_top(_words(_GLUE)[0], _GLUE_BITS)] = False
    return telling
