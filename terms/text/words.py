"""English, as far as matching needs it: ordinary words and plurals.

Both are fixed rules, not learnt from the corpus, so later papers cannot change a censored result.
"""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgspec
from isal import igzip

from litrank.terms.data import words_of

_FALSE_PLURALS = words_of("false_plurals")
_COMMON = 100
"""The dictionary counts words in film subtitles, and gives about 50 to those never heard there."""

_PLURAL_ENDINGS = [
    (re.compile(before), singular, plural)
    for before, singular, plural in (
        ("(?<![sxz])(?<![cs]h)(?<![^aeiou]y)", "", "s"),
        ("(?<=[sxzo])|(?<=[cs]h)", "", "es"),
        ("(?<=[^aeiou])", "y", "ies"),
        ("(?<=...)(?<!it)", "is", "es"),
        ("(?<=...)(?<!typh)", "us", "i"),
        # India and ammonia are no plurals, but bacteria and epithelia are.
        ("(?<=...)(?<!i|n)|(?<=teri|heli|cili|atri|etri|medi|ardi|podi|modi|ridi)", "um", "a"),
        # Klebsiella pneumoniae is no plural of pneumonia.
        ("(?<=...)(?<!oni|eri|enz|ler|ari|hoe)", "a", "ae"),
        ("(?<=...)", "ex", "ices"),
        ("(?<=...)", "ix", "ices"),
        ("(?<=dri|gli|eri|men)", "on", "a"),
        ("(?<=^[ml])", "ouse", "ice"),
        ("^|(?<=wo)", "man", "men"),
        ("^", "child", "children"),
        ("^", "foot", "feet"),
        ("^", "tooth", "teeth"),
    )
]


def plurals_of(token: str) -> list[str]:
    """Regular and classical plurals. HA and WA get none, or they would match `has` and `was`."""
    if len(token) < 3 or not token[-1].isalpha():
        return []
    forms = (
        token.removesuffix(singular) + plural
        for before, singular, plural in _PLURAL_ENDINGS
        if token.endswith(singular) and before.match(token, len(token) - len(singular))
    )
    # Synapses are the plural of synapse, and not of synapsis.
    return [form for form in forms if form not in _FALSE_PLURALS or form.startswith(token)]


def is_word(token: str) -> bool:
    """Whether a token is in an English dictionary, which has many medical words too."""
    return token in _dictionary()


def is_common_word(token: str) -> bool:
    """Whether a token is a word of everyday English, as `rest` is and `sars` is not."""
    return _dictionary().get(token, 0) >= _COMMON


@cache
def _dictionary() -> dict[str, int]:
    """pyspellchecker's counts. Its own way to load them would add a sixth to a quick command."""
    package = find_spec("spellchecker")
    assert package and package.origin
    stored = (Path(package.origin).parent / "resources/en.json.gz").read_bytes()
    return msgspec.json.decode(igzip.decompress(stored), type=dict[str, int])
