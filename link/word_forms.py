"""The forms that a word takes: its stem, its root, and its singular."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import count

import numpy as np
import Stemmer

from litrank.linking.words import Numbers
from litrank.terms.data import words_of
from litrank.terms.text.function_words import FUNCTION_WORDS
from litrank.terms.text.words import plurals_of

# Porter's algorithm joins an action with the word that it comes from: `lipidation` with `lipid`,
# `activation` with `activity`, `organization` with `organ`. These endings keep them apart.
_ACTION = re.compile(r".{4}(?:at(?:e[ds]?|ing|ions?|ors?|ory)|i[sz](?:e[ds]?|ing|ations?))$")
_OWN_ROOTS = words_of("own_roots")

# What Porter's algorithm leaves of Greek and Latin endings, with the words that each line joins.
_CLASSICAL_ENDING = re.compile(
    r"""(?: (?<=..[oy]) (?:si|t)          # apoptosis, apoptotic; glycolysis, glycolytic
        | (?<=..gen) (?:esi|et)           # angiogenesis, angiogenic; morphogenetic
        | (?<=synthe) (?:si|t)            # biosynthesis, biosynthetic
        | (?<=...) i (?:um|a|al|ari)      # cilium, cilia, ciliary; bacterial
        | (?<=dr) ion                     # mitochondrion, mitochondria
        | (?<=....) (?:um|u|a|ar|i)       # nucleus, nuclei, nuclear; autophagy, autophagic
    )$""",
    re.VERBOSE,
)


def stem_tables(tokens: Mapping[str, int]) -> tuple[Numbers, Numbers]:
    """The number of each token's stem, and that of its root. Both are -1 for a stop word.

    Stems are Porter's, and serve to score documents. Roots come closer to joining just the words
    of one meaning, and serve to decide whether a document has the words of a label.
    """
    stems = Stemmer.Stemmer("porter", maxCacheSize=0).stemWords(tokens)
    roots = map(_root, tokens, stems)
    stop_words = [tokens[word] for word in FUNCTION_WORDS if word in tokens]
    return _numbered(stems, stop_words), _numbered(roots, stop_words)


def singular_table(tokens: Mapping[str, int], singulars: list[str]) -> Numbers:
    """The number of each token or, if it is the plural of one of `singulars`, of that word."""
    table = np.arange(len(tokens), dtype=np.int32)
    # Of two singulars the longer wins, so `endocytoses` goes to `endocytosis`, not `endocytose`.
    for word in sorted(singulars, key=len):
        for plural in plurals_of(word):
            if plural in tokens and plural not in _OWN_ROOTS:
                table[tokens[plural]] = tokens[word]
    return table


def _root(token: str, stem: str) -> str:
    if token in _OWN_ROOTS:
        return f"{token} itself"
    root = _CLASSICAL_ENDING.sub("", stem)
    return f"{root} as an action" if _ACTION.search(token) else root


def _numbered(forms: Iterable[str], stop_words: list[int]) -> Numbers:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    table = np.array([numbers[form] for form in forms], np.int32)
    table[stop_words] = -1
    return table
