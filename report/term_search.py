"""What the page of links needs to search its terms by the rules for names.

The rules run here, on the terms' own words, and the page only looks their outcome up.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from litrank.terms.text.spellings import numeral_spellings, spellings
from litrank.terms.text.symbols import symbol_key
from litrank.terms.text.tokens import tokenize
from litrank.terms.text.words import plurals_of

LETTERS = {letter: tokenize(letter)[0] for letter in "αβγδεζηθικλμνξοπρσςτυφχψωøłđı"}
"""The letters that lose more than an accent in a token."""


def searched_labels(labels: Iterable[str]) -> list[str]:
    """Labels as tokens, and again with other numerals, and with `kb` for `kappab`."""
    found = []
    for label in labels:
        short = " ".join(map(_as_symbol, label.split()))
        found += [label, short, *numeral_spellings(label)]
    return list(dict.fromkeys(found))


def other_forms(words: set[str], singulars: Iterable[str]) -> list[tuple[str, list[str]]]:
    """What may be typed, with those of the `words` that are its plural, singular or spelling."""
    found = defaultdict(set)
    for singular in singulars:
        spelled = spellings(singular, prose=False) if singular.isalpha() else [singular]
        forms = {form for each in spelled for form in (each, *plurals_of(each)) if " " not in form}
        for word in forms & words:
            for form in forms:
                if form not in word:  # The page finds that by itself.
                    found[form].add(word)
    return sorted((form, sorted(its)) for form, its in found.items())


@lru_cache(maxsize=1 << 16)
def _as_symbol(word: str) -> str:
    return symbol_key(word.encode()).decode()
