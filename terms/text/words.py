"""English, as far as matching needs it: ordinary words and plurals.

Both are fixed rules, not learnt from the corpus, so later papers cannot change a censored result.
"""

import re
from bisect import bisect_right
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from isal import igzip

_PAGE_BYTES = 2048
_COMMON = 100
"""The dictionary counts words in film subtitles, and gives about 50 to those never heard there."""

_PLURAL_ENDINGS = [
    (re.compile(f"{singular}$"), plural)
    for singular, plural in (
        ("(?<![sxz])(?<![cs]h)(?<![^aeiou]y)", "s"),
        ("(?:(?<=[sxzo])|(?<=[cs]h))", "es"),
        ("(?<=[^aeiou])y", "ies"),
        ("(?<=...)is", "es"),
        ("(?<=...)us", "i"),
        ("(?<=...)um", "a"),
        # Klebsiella pneumoniae is no plural of pneumonia.
        ("(?<=...)(?<!oni|eri|enz|ler|ari|hoe)a", "ae"),
        ("(?<=...)[ei]x", "ices"),
        ("(?:(?<=dri)|(?<=gli)|(?<=eri)|(?<=men))on", "a"),
        ("(?<=^[ml])ouse", "ice"),
        ("(?:^|(?<=wo))man", "men"),
        ("(?<=^child)", "ren"),
        ("(?<=^f)oot", "eet"),
        ("(?<=^t)ooth", "eeth"),
    )
]


@lru_cache(maxsize=1 << 16)
def plurals_of(token: str) -> list[str]:
    """Regular and classical plurals. HA and WA get none, or they would match `has` and `was`."""
    if len(token) < 3 or not token[-1].isalpha():
        return []
    return [ending.sub(plural, token) for ending, plural in _PLURAL_ENDINGS if ending.search(token)]


def is_word(token: str) -> bool:
    """Whether a token is in an English dictionary, which has many medical words too."""
    return _frequency(token) > 0


def is_common_word(token: str) -> bool:
    """Whether a token is a word of everyday English, as `rest` is and `sars` is not."""
    return _frequency(token) >= _COMMON


@lru_cache(maxsize=1 << 16)
def _frequency(token: str) -> int:
    text, first_lines, starts = _dictionary()
    wanted = b'\n"%b": ' % token.encode(errors="replace")
    page = bisect_right(first_lines, wanted, 1) - 1
    at = text.find(wanted, starts[page], starts[page + 1] + len(wanted))
    return 0 if at < 0 else int(text[at + len(wanted) : text.index(b"\n", at + 1)].rstrip(b","))


@cache
def _dictionary() -> tuple[bytes, list[bytes], list[int]]:
    """pyspellchecker's word list, with the first line of each page and where the pages start.

    The file is JSON with one word a line, in order. Looking words up as in a printed dictionary
    spares the decoding of all 160,000.
    """
    package = find_spec("spellchecker")
    assert package and package.origin
    text = igzip.decompress((Path(package.origin).parent / "resources/en.json.gz").read_bytes())
    starts = [text.index(b"\n", at) for at in range(0, text.rindex(b'\n"'), _PAGE_BYTES)]
    first_lines = [text[start : text.index(b"\n", start + 1)] for start in starts]
    return text, first_lines, [*starts, len(text)]
