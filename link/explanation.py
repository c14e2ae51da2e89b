"""For the page: counts up the tree, the terms to start with, and the words behind each link."""

import numpy as np

from litrank.linking.collection import Collection
from litrank.linking.default import DefaultMethod
from litrank.linking.linker import Linker
from litrank.linking.selection import Links, blocks
from litrank.linking.support import Support
from litrank.linking.words import Matrix, Numbers, tally

_CONTRIBUTING_WORDS = 6
_LEAST_CONTRIBUTION = 0.2
"""A word is shown only if it adds this share of what the strongest word adds."""
_WORTH_OF_MATCH = np.array([0.01, 0.1, 1], np.float32)
"""How much a link counts towards making its term informative, in the order of `MATCHES`."""
_WORTH_ONCE_SHOWN = 0.3
"""Each chosen term multiplies the worth of its documents by this, so that the next one differs."""
_CANDIDATES_A_PLACE = 100


def rolled_up_counts(linker: Linker, links: Links) -> Numbers:
    """For each term, the distinct documents that are linked to it or to a term below it."""
    below = linker.collection.ontology.descendants
    linked = _matrix(linker, links)
    parts = blocks(np.arange(below.shape[0], dtype=np.int32), max(linked.shape[1], 1))
    return np.concatenate([np.diff((below[part] @ linked).indptr) for part in parts])


def informative_terms(linker: Linker, links: Links, counts: Numbers, most: int) -> list[int]:
    """Terms that are specific, named in many documents, and unlike those before them."""
    size = len(linker.collection.documents)
    matches = linker.collection.matches(links.terms, links.documents)
    linked = _matrix(linker, links, _WORTH_OF_MATCH[matches])
    # Information content: a term that takes in every document tells nothing about any.
    information = np.log((size + 1) / np.maximum(counts, 1))
    novelty = np.ones(size, np.float32)
    worth = linked @ novelty * information
    considered = min(_CANDIDATES_A_PLACE * most, np.count_nonzero(worth))
    candidates = np.argsort(-worth, kind="stable")[:considered]
    linked, information = linked[candidates], information[candidates]
    chosen = []
    for _ in range(min(most, len(candidates))):
        place = int(np.argmax(linked @ novelty * information))
        chosen.append(int(candidates[place]))
        information[place] = -1
        novelty[linked[[place]].indices] *= _WORTH_ONCE_SHOWN
    return chosen


def supporting_labels(linker: Linker, links: Links) -> tuple[Numbers, Numbers]:
    """For each link, the label that its document has, or -1, and the way in which it has it."""
    model = linker.model
    support = model.support if isinstance(model, DefaultMethod) else Support(linker.collection)
    return support.reasons(links.terms, links.documents)


def matching_stems(collection: Collection, labels: Numbers) -> Matrix:
    """These labels by the stems of all words that stand for theirs, as `teeth` does for `tooth`."""
    stems, words = collection.stems, np.flatnonzero(collection.stems >= 0).astype(np.int32)

    def by_form(forms: Numbers) -> Matrix:
        own = collection.ontology.labels.translated(forms).by_text(len(stems))[labels]
        return own @ tally(forms[words], stems[words], (len(stems), collection.width))

    return (by_form(collection.roots) + by_form(collection.singulars)).sorted_indices()


def contributing_stems(linker: Linker, links: Links) -> list[list[int]]:
    """For each link, the document's stems that add most to its latent similarity to the term."""
    stems: list[list[int]] = [[] for _ in links.terms]
    if (model := linker.model) is None or not stems:
        return stems
    terms, places = np.unique(links.terms, return_inverse=True)
    directions = model.directions(terms)
    order = np.argsort(links.documents, kind="stable")
    for group in np.split(order, np.flatnonzero(np.diff(links.documents[order])) + 1):
        row = model.weights[[links.documents[group[0]]]]
        parts = directions[places[group]] @ (model.words[row.indices].T * row.data)
        greatest = np.argsort(-parts)[:, :_CONTRIBUTING_WORDS]
        parts = np.take_along_axis(parts, greatest, 1)
        sizes = (parts > np.maximum(parts[:, :1], 0) * _LEAST_CONTRIBUTION).sum(axis=1)
        for link, words, size in zip(group, row.indices[greatest].tolist(), sizes, strict=True):
            stems[link] = words[:size]
    return stems


def _matrix(linker: Linker, links: Links, weights: np.ndarray | None = None) -> Matrix:
    shape = len(linker.collection.ontology.ids), len(linker.collection.documents)
    return tally(links.terms, links.documents, shape, weights)
