"""The known names that are nearest to a misspelt one."""

from collections.abc import Iterable, Iterator, Sequence

from rapidfuzz import fuzz, process

from litrank.terms.names.parsed import ParsedList

_LEAST_SCORE = 80
_MOST = 3


def near_names(names: Sequence[str], vocabularies: Iterable[ParsedList]) -> Iterator[list[str]]:
    text = b"\n".join(each.index.safe_names for each in vocabularies if each.index).decode()
    known, small = text.split("\n"), text.lower().split("\n")
    for name in map(str.lower, names):
        found = process.extract(name, small, scorer=fuzz.ratio, score_cutoff=_LEAST_SCORE)
        yield list({each: known[at] for each, _, at in found if each != name}.values())[:_MOST]
