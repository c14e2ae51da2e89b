"""Which of an ontology's names and synonyms can be trusted, and for what."""

import numpy as np

from litrank.linking.ontology import NAME, RELATED, Ontology
from litrank.linking.words import Flags, Numbers, Texts, width_of

_GENERIC_SHARE = 0.1
_LEAST_GENERIC_NAMES = 20


def sort_labels(ontology: Ontology, roots: Numbers) -> tuple[Flags, Texts]:
    """For each label, whether it names its term wherever it occurs as a phrase, and its key words.

    Those are the roots that point to the term when they occur together, unless they would mislead.
    """
    kinds = ontology.label_kinds
    shortened = _without_generic_ends(ontology)
    key_words = shortened.translated(roots)
    words = key_words.by_text(width_of(key_words))
    name_words = words[np.flatnonzero(kinds == NAME)[key_words.owners]]
    size, name_size = np.diff(words.indptr), np.diff(name_words.indptr)
    within_name = np.diff((words * name_words).indptr) == size

    # `apoptosis` is no exact synonym of `apoptotic process`, but it is that name in another form.
    restates_name = within_name & (size == name_size)
    naming = ((kinds != RELATED) | restates_name) & ~ontology.is_abbreviation & (size > 0)
    # An inexact synonym that only leaves words of the name out stands for something wider.
    is_wider = within_name & ~naming
    # One word alone is too ambiguous, unless it names the term: `catalase` for `catalase activity`.
    is_whole = np.diff(ontology.labels.bounds) == 1
    is_one_word_name = (np.diff(shortened.bounds) == 1) & naming & (is_whole | (kinds == NAME))
    # As a set of words, `cell-cell signaling` would be `cell signaling`.
    repeats_word = (size <= 2) & (np.diff(key_words.bounds) > size)
    misleads = is_wider | repeats_word | ontology.is_abbreviation | ontology.needs_stop_word
    return naming, key_words.only(((size > 1) | is_one_word_name) & ~misleads)


def _without_generic_ends(ontology: Ontology) -> Texts:
    """The labels, less a last word that ends a tenth of all names: `activity` and `process`."""
    labels = ontology.labels
    longer = np.diff(labels.bounds) > 1
    ends = labels.bounds[1:][longer] - 1
    in_names = labels.words[ends[ontology.label_kinds[longer] == NAME]]
    most = max(_LEAST_GENERIC_NAMES, _GENERIC_SHARE * len(ontology.ids))
    is_generic = np.bincount(in_names, minlength=len(ontology.tokens)) > most
    kept = np.ones(len(labels.words), np.bool_)
    kept[ends] = ~is_generic[labels.words[ends]]
    return labels.filtered(kept)
