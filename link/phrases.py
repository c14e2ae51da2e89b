"""Finding many phrases in many texts at once, by walking a trie one level at a time."""

import numpy as np

from litrank.link.words import Numbers, Texts


def find_phrases(phrases: Texts, texts: Texts) -> tuple[Numbers, Numbers, Numbers]:
    """A number for each phrase; then, for each occurrence, its text and its phrase's number.

    Equal phrases share a number. They run from 0 over the phrases found; the rest have -1.
    """
    width = max(phrases.words.max(initial=0), texts.words.max(initial=0)) + np.int64(1)
    lengths = np.diff(phrases.bounds)
    numbers = np.full(len(lengths), -1, np.int32)
    found_texts, found_numbers = [np.empty(0, np.int32)], [np.empty(0, np.int32)]
    alive = np.flatnonzero(lengths)
    starts = np.flatnonzero(np.isin(texts.words, phrases.words[phrases.bounds[alive]]))
    phrase_nodes, text_nodes = np.zeros(len(alive), np.int64), np.zeros(len(starts), np.int64)
    depth = total = 0
    while len(alive) and len(starts):
        steps = phrase_nodes * width + phrases.words[phrases.bounds[alive] + depth]
        edges, phrase_nodes = np.unique(steps, return_inverse=True)
        steps = text_nodes * width + texts.words[starts + depth]
        text_nodes = np.minimum(np.searchsorted(edges, steps), len(edges) - 1)
        matched = edges[text_nodes] == steps
        starts, text_nodes = starts[matched], text_nodes[matched]
        depth += 1

        reached = np.bincount(text_nodes, minlength=len(edges))[phrase_nodes] > 0
        complete = reached & (lengths[alive] == depth)
        ends = np.unique(phrase_nodes[complete])
        node_numbers = np.full(len(edges), -1, np.int32)
        node_numbers[ends] = total + np.arange(len(ends))
        total += len(ends)
        numbers[alive[complete]] = node_numbers[phrase_nodes[complete]]
        owners, hits = texts.text_of_word[starts], node_numbers[text_nodes]
        found_texts.append(owners[hits >= 0])
        found_numbers.append(hits[hits >= 0])

        longer = reached & ~complete
        alive, phrase_nodes = alive[longer], phrase_nodes[longer]
        inside = starts + depth < texts.bounds[owners + 1]
        starts, text_nodes = starts[inside], text_nodes[inside]
    return numbers, np.concatenate(found_texts), np.concatenate(found_numbers)
