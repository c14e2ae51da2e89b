"""The phrases that a name is searched as: its spellings, notations, signs and plurals."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from litrank.terms.names.notations import species_wordings, variant_wordings
from litrank.terms.names.queries import Phrase
from litrank.terms.text.definitions import has_protein_word
from litrank.terms.text.signs import SIGN_WORDS, signs, with_signs_as_words
from litrank.terms.text.spellings import numeral_spellings, spellings, uninverted
from litrank.terms.text.tokens import fold
from litrank.terms.text.words import plurals_of

Plurals = Callable[[str], list[str]]

_SIGN_OF = {word: sign for sign, word in SIGN_WORDS.items()}
_MAY_HAVE_SIGN = re.compile(r"[+⁺⁻−]|[‐‑‒–-](?!\w)|[Pp]ositive|[Nn]egative|POSITIVE|NEGATIVE")
_SIGN_AS_WORD = re.compile(r"(?<=\w)[ ()-]+(positive|negative)\b\)?", re.IGNORECASE)


def wordings(name: str, *, is_own: bool, prose: bool) -> list[str]:
    """The tokens of each way to write a name. Without `prose`, only its spelling varies."""
    upright = uninverted(name)
    texts = spellings(upright or name, prose=prose)
    if "kB" in name:  # People type the k of NF-kB for a kappa.
        texts += spellings(name.replace("kB", "kappaB"), prose=prose)
    if prose:
        for notation in (numeral_spellings, variant_wordings, species_wordings):
            if notation(texts[0]):
                texts += [other for text in texts for other in notation(text)]
    # Two words as they stand, such as `weight, body`, are mostly an accident of prose.
    if upright and (is_own or name.count(" ") > 1):
        texts += spellings(name, prose=False)
    return texts


def phrases(
    texts: Iterable[str], weight: int, plurals: Plurals | None, signs: tuple[str, ...] = ()
) -> tuple[Phrase, ...]:
    distinct = dict.fromkeys(texts)
    if plurals:
        for text in list(distinct):
            start, space, last = text.rpartition(" ")
            for plural in plurals(last):
                distinct[f"{start}{space}{plural}"] = None
    return tuple([Phrase(text, weight, (), signs) for text in distinct])


def signed_phrases(name: str, weight: int, plurals: Plurals | None) -> tuple[Phrase, ...]:
    """CD4+ T cells and CD4-positive T cells, for either. None for a name that has no sign."""
    if not _MAY_HAVE_SIGN.search(name):
        return ()
    in_words = with_signs_as_words(fold([uninverted(name) or name])).decode()
    in_signs = _SIGN_AS_WORD.sub(lambda word: f"{_SIGN_OF[word[1].lower()]} ", in_words)
    # Capitals let a minus after any word be read as a sign.
    keys = tuple(sign.key for sign in signs(in_signs.upper().encode()))
    if in_signs == in_words or not keys:
        return ()
    worded, signed = (wordings(each, is_own=True, prose=True) for each in (in_words, in_signs))
    ends_in_sign = keys[-1][-1] in SIGN_WORDS
    plurals = None if ends_in_sign else plurals
    return phrases(worded, weight, plurals) + phrases(signed, weight, plurals, keys)


@lru_cache(maxsize=1 << 16)
def protein_plurals(word: str) -> list[str]:
    """A gene's name has a plural only where it ends in a word such as `receptor`."""
    return plurals_of(word) if has_protein_word(word.encode()) else []
