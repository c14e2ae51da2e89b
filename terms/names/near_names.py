"""The known names that are nearest to a misspelt one."""

from collections.abc import Iterable, Sequence
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from litrank.terms.names.name_index import as_compared
from litrank.terms.names.parsed import ParsedList

_LETTERS_A_SLIP = 8
_MOST = 3


def near_names(names: Sequence[str], vocabularies: Iterable[ParsedList]) -> list[list[str]]:
    indexes = [each.index for each in vocabularies if each.index]
    of_length = cache(lambda length: [each.names_of_length(length) for each in indexes])
    near = []
    for name in map(as_compared, names):
        slips = 1 + len(name) // _LETTERS_A_SLIP  # Two letters that are swapped are one slip.
        found: dict[str, tuple[int, bool, str]] = {}
        for length in range(len(name) - slips, len(name) + slips + 1):
            for compared, written in of_length(length):
                hits = process.extract(
                    name, compared, scorer=OSA.distance, score_cutoff=slips, limit=None
                )
                for each, distance, at in hits:
                    # Of names that are equally near, one with the same letters is the likeliest.
                    found.setdefault(each, (distance, sorted(each) != sorted(name), written[at]))
        best = sorted(found.values(), key=lambda each: each[:2])[:_MOST]
        near.append([written for _, _, written in best])
    return near
