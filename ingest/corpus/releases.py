"""Checks on the years and numbers of NLM's baseline and update files."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from litrank.base.errors import abridged, notice
from litrank.ingesting.corpus.catalog import Source


def of_another_baseline(held: Iterable[Source], new: Sequence[Source]) -> tuple[set[Source], str]:
    """The new files to refuse, and why. Laid over an old baseline, they would miss deletions."""
    numbers = [number for source in held if (number := source.nlm_number)]
    numbered = {source: number for source in new if (number := source.nlm_number)}
    years = {number: year for year, number in numbers}
    clashes = [
        source
        for source, (year, number) in numbered.items()
        if years.setdefault(number, year) != year
    ]
    if not clashes:
        return set(), ""
    # The files of that baseline that clash with none must stay out too.
    held_years = {year for year, _ in numbers}
    refused = {*clashes, *(file for file, (year, _) in numbered.items() if year not in held_years)}
    shared = numbered[clashes[0]][1]
    return refused, (
        f"{clashes[0].path}: there is also a file {shared:04} of year {years[shared]}, and "
        "a new year's baseline is a full reload; index it alone, in a new workspace"
    )


def report_gaps_and_years(sources: Iterable[Source]) -> None:
    numbered = sorted(filter(None, (source.nlm_number for source in sources)))
    gaps = [
        f"{low + 1:04}" if high == low + 2 else f"{low + 1:04}-{high - 1:04}"
        for (year, low), (next_year, high) in pairwise(numbered)
        if year == next_year and high > low + 1
    ]
    if gaps:
        notice(f"gap in the PubMed file numbers: {abridged(gaps)} missing")
    if len(years := sorted({f"20{year:02}" for year, _ in numbered})) > 1:
        notice(
            f"PubMed files of different years are mixed ({abridged(years)}), so papers that NLM "
            "deleted in between still count; a whole new baseline needs a new workspace"
        )
