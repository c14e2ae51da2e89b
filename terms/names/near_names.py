"""The known names that are nearest to a misspelt one."""

from collections.abc import Iterable, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from litrank.terms.names.parsed import ParsedList

_LETTERS_A_SLIP = 8
_MOST = 3
_LAST_WORDS = (" disease\n", " syndrome\n", " disorder\n")
"""People leave it out."""


def near_names(names: Sequence[str], vocabularies: Iterable[ParsedList]) -> list[list[str]]:
    text = b"\n".join(each.index.safe_names for each in vocabularies if each.index).decode()
    known, small = text.split("\n"), _shortened(text)
    near = []
    for name in (_shortened(name)[0] for name in names):
        slips = 1 + len(name) // _LETTERS_A_SLIP  # Two letters that are swapped are one slip.
        found = process.extract(name, small, scorer=OSA.distance, score_cutoff=slips, limit=None)
        # Among names that are equally near, one with the very same letters is the likeliest.
        found.sort(key=lambda each: (each[1], sorted(each[0]) != sorted(name)))
        near.append(
            list({each: known[at] for each, _, at in reversed(found)}.values())[::-1][:_MOST]
        )
    return near


def _shortened(lines: str) -> list[str]:
    text = f"{lines.lower()}\n"
    for word in _LAST_WORDS:
        text = text.replace(f"'s{word}", "\n").replace(word, "\n")
    return text.split("\n")[:-1]
