"""Which papers two files share, from the keys in the catalog."""

from collections.abc import Sequence

import numpy as np

from litrank.base.workspace import Workspace
from litrank.ingesting.corpus.catalog import Manifest
from litrank.ingesting.corpus.columns import IDS, read_columns
from litrank.ingesting.corpus.keys import (
    Numbers,
    distinct,
    first_given,
    is_repeated,
    joined,
    looked_up,
)

_ITSELF = 1 << 14  # Beside the bits of its parts.
_MARKS = (*IDS, "title", "text", "id_and_start", "id_and_end")


def papers_lacking(workspace: Workspace, old: Manifest, new: Manifest) -> int:
    """How many records of the old file the new one lacks, or has without one of their parts.

    A record is known by a PMID, PMCID or DOI, or else by its wording. In a table, one
    that several rows share tells none of them from the others.
    """
    (*before, had), (*after, has) = (_marks(workspace, file, "parts") for file in (old, new))
    if old.source.kind == "own":
        before = [marks * ~is_repeated(marks) for marks in before]
        is_public = first_given(*before[:3]) != 0
        before[3:] = [marks * ~is_public for marks in before[3:]]
    found = first_given(
        *(
            looked_up(ours, (theirs, has | _ITSELF))
            for ours, theirs in zip(before, after, strict=True)
        )
    )
    return int(np.count_nonzero((had | _ITSELF) & ~found))


def closest_pairs(
    workspace: Workspace, gone: Sequence[Manifest], new: Sequence[Manifest]
) -> dict[str, Manifest]:
    """By name, the new files that share something with a file that is gone, and that file.

    Each file is in one pair at most. Papers count for more than ids, which may be row numbers.
    """
    new = [file for file in new if not file.source.release]
    gone = [file for file in gone if file.source.kind in {each.source.kind for each in new}]
    if not gone:
        return {}
    by_paper, by_id = map(_Holders, zip(*(_keys(workspace, file) for file in gone), strict=True))
    choices = []
    for at, file in enumerate(new):
        papers, ids = (
            each.count(keys)
            for each, keys in zip((by_paper, by_id), _keys(workspace, file), strict=True)
        )
        for other in np.flatnonzero(papers + ids).tolist():
            if gone[other].source.kind == file.source.kind:
                gap = abs(gone[other].documents - file.documents)
                choices.append((-papers[other], -ids[other], gap, at, other))
    pairs: dict[str, Manifest] = {}
    taken = set()
    for *_, at, other in sorted(choices):
        if new[at].name not in pairs and other not in taken:
            pairs[new[at].name] = gone[other]
            taken.add(other)
    return pairs


def _marks(workspace: Workspace, file: Manifest, more: str) -> list[Numbers]:
    """What each record is known by, and one more column. A row that a later one repeats is out."""
    table = read_columns(workspace, file.name, *_MARKS, more)
    counts = first_given(*table[: len(IDS)]) != 0
    return [column[counts] for column in table]


def _keys(workspace: Workspace, file: Manifest) -> tuple[Numbers, Numbers]:
    *marks, own_ids = _marks(workspace, file, "own_id")
    return distinct(*marks), distinct(own_ids)


class _Holders:
    """Which of several arrays hold a key."""

    def __init__(self, arrays: Sequence[Numbers]) -> None:
        order = (keys := joined(arrays)).argsort()
        self._keys, self._arrays = keys[order], len(arrays)
        self._holders = np.repeat(np.arange(len(arrays)), list(map(len, arrays)))[order]

    def count(self, keys: Numbers) -> Numbers:
        """How many of these keys each array holds."""
        starts = self._keys.searchsorted(keys)
        sizes = self._keys.searchsorted(keys, "right") - starts
        places = np.repeat(starts - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum())
        return np.bincount(self._holders[places], minlength=self._arrays)
