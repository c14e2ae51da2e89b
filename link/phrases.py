"""Finding many phrases in many texts at once, by walking a trie one level at a time."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from litrank.linking.words import Numbers, Texts, width_of

REACH = 7
"""How far from a phrase's rarest word `find_nearby` looks for its other words."""

_HASHES = 1 << 20


class Found(NamedTuple):
    numbers: Numbers
    """For each phrase, a number that equal phrases share, or -1 if it does not occur."""
    texts: Numbers
    """For each occurrence, the text that it is in."""
    phrases: Numbers
    """For each occurrence, the number of its phrase."""


def find_phrases(phrases: Texts, texts: Texts) -> Found:
    """Where the words of a phrase stand side by side and in order."""
    return _walk(phrases, texts, lambda depth: [depth], gaps=0)


def find_nearby(phrases: Texts, texts: Texts, gaps: int) -> Found:
    """Where the words of a phrase stand in any order, with at most `gaps` others among them."""
    # Words are renumbered from the rarest up, so that each search starts in few places.
    occurrences = np.bincount(texts.words, minlength=width_of(phrases, texts))
    rarity = np.argsort(np.argsort(occurrences, kind="stable")).astype(np.int32)
    sets = phrases.translated(rarity).by_text(len(rarity))
    rarest_first = Texts(sets.indices, sets.indptr, phrases.owners)
    around = [offset for offset in range(-REACH, REACH + 1) if offset]
    return _walk(
        rarest_first, texts.translated(rarity), lambda depth: around if depth else [0], gaps
    )


def _walk(
    phrases: Texts, texts: Texts, offsets: Callable[[int], Iterable[int]], gaps: int
) -> Found:
    """`offsets(n)` says where word n of a phrase may stand, counted from its word 0."""
    width = np.int64(width_of(phrases, texts) | 1)  # An odd number spreads the edges' hashes.
    lengths = np.diff(phrases.bounds)
    numbers = np.full(len(lengths), -1, np.int32)
    found_texts, found_numbers = [np.empty(0, np.int32)], [np.empty(0, np.int32)]
    unfinished = np.flatnonzero(lengths)
    phrase_nodes = np.zeros(len(unfinished), np.int64)
    first_words = phrases.words[phrases.bounds[unfinished]]
    starts = np.flatnonzero(np.isin(texts.words, first_words)).astype(np.int32)
    matches = _Matches(np.zeros_like(starts), starts, starts, starts)
    depth = total = 0
    while len(unfinished) and len(matches.nodes):
        # An edge of the trie is a node and a word. Its place among the edges is the next node.
        steps = phrase_nodes * width + phrases.words[phrases.bounds[unfinished] + depth]
        edges, phrase_nodes = np.unique(steps, return_inverse=True)
        matches = _extended(matches, texts, offsets(depth), edges, width)
        depth += 1

        close = matches.take(matches.lasts - matches.firsts < depth + gaps)
        complete = (lengths[unfinished] == depth) & np.isin(phrase_nodes, close.nodes)
        ends = np.unique(phrase_nodes[complete])
        numbers[unfinished[complete]] = total + np.searchsorted(ends, phrase_nodes[complete])
        hits = close.take(np.isin(close.nodes, ends))
        found_texts.append(texts.text_of_word[hits.starts])
        found_numbers.append((total + np.searchsorted(ends, hits.nodes)).astype(np.int32))
        total += len(ends)

        longer = (lengths[unfinished] > depth) & np.isin(phrase_nodes, matches.nodes)
        unfinished, phrase_nodes = unfinished[longer], phrase_nodes[longer]
        matches = matches.take(np.isin(matches.nodes, phrase_nodes))
    return Found(numbers, np.concatenate(found_texts), np.concatenate(found_numbers))


class _Matches(NamedTuple):
    """Partial matches: the node that each has reached, and places in the texts' words."""

    nodes: Numbers
    starts: Numbers
    """Where the search began."""
    firsts: Numbers
    lasts: Numbers

    def take(self, chosen: np.ndarray) -> "_Matches":
        return _Matches._make(column[chosen] for column in self)


def _extended(
    matches: _Matches, texts: Texts, offsets: Iterable[int], edges: np.ndarray, width: np.int64
) -> _Matches:
    """The matches that go on with a word at one of these offsets, inside the same text."""
    owners = texts.text_of_word[matches.starts]
    begins, ends = texts.bounds[owners], texts.bounds[owners + 1]
    # Most steps are no edge, and a table of the edges' hashes tells that sooner than a search.
    may_be_edge = np.zeros(_HASHES, bool)
    may_be_edge[edges & (_HASHES - 1)] = True
    bases = matches.nodes * width
    parts = []
    for offset in offsets:
        places = matches.starts + offset
        steps = bases + texts.words.take(places, mode="clip")
        inside = np.flatnonzero(
            may_be_edge[steps & (_HASHES - 1)] & (begins <= places) & (places < ends)
        )
        steps = steps[inside]
        nodes = np.minimum(np.searchsorted(edges, steps), len(edges) - 1).astype(np.int32)
        is_edge = edges[nodes] == steps
        _, starts, firsts, lasts = matches.take(inside[is_edge])
        places = starts + offset
        parts.append(
            (nodes[is_edge], starts, np.minimum(firsts, places), np.maximum(lasts, places))
        )
    return _Matches._make(map(np.concatenate, zip(*parts, strict=True)))
