"""Finding the names that lie inside longer phrases, among hundreds of thousands."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

_MIXER = np.uint64(0x9E3779B97F4A7C15)  # Any large odd number would do.
_SLOTS_A_PHRASE = 32


def nested(phrases: Sequence[str], is_name: Sequence[bool]) -> Iterator[tuple[int, str]]:
    """Each run of words that is a name and part of a longer phrase, with that phrase's place.

    Runs are compared by their hashes, so a few that are no names come too. Shorter runs come
    first, and those of one length come in order.
    """
    if not phrases:
        return
    words = " ".join(phrases).split(" ")
    word_hashes = np.fromiter(map(hash, words), np.int64, len(words)).view(np.uint64)
    sizes = np.array([phrase.count(" ") + 1 for phrase in phrases])
    ends = np.cumsum(sizes)
    bits = (_SLOTS_A_PHRASE * len(phrases)).bit_length()

    # A run starts at every word, and grows by a word a round for as long as some name starts so.
    starts = np.arange(len(words))
    places = np.repeat(np.arange(len(phrases)), sizes)
    hashes = np.zeros(len(words), np.uint64)
    name_starts = np.zeros(len(words), bool)
    name_starts[(ends - sizes)[np.array(is_name)]] = True
    length = 1
    while len(starts):
        hashes = (hashes + word_hashes[starts + length - 1]) * _MIXER
        slots = (hashes >> np.uint64(64 - bits)).view(np.int64)
        starts_name, ends_phrase = name_starts[starts], starts + length == ends[places]
        found = _among(slots, starts_name & ends_phrase, bits) & (length < sizes[places])
        for place, start in zip(places[found].tolist(), starts[found].tolist(), strict=True):
            yield place, " ".join(words[start : start + length])
        grows = np.flatnonzero(_among(slots, starts_name & ~ends_phrase, bits) & ~ends_phrase)
        starts, places, hashes = starts[grows], places[grows], hashes[grows]
        length += 1


def _among(slots: NDArray[np.int64], chosen: NDArray[np.bool_], bits: int) -> NDArray[np.bool_]:
    """Which of the slots equal a chosen one."""
    table = np.zeros(1 << bits, bool)
    table[slots[chosen]] = True
    return table[slots]
