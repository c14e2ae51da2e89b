"""Which papers two files share, from the keys in the catalog."""

from collections.abc import Sequence

import numpy as np

from litrank.base.workspace import Workspace
from litrank.ingesting.corpus.catalog import Manifest
from litrank.ingesting.corpus.columns import read_columns
from litrank.ingesting.corpus.keys import (
    Numbers,
    distinct,
    first_given,
    is_repeated,
    joined,
    looked_up,
)

_PUBLIC = ("pmid", "pmcid", "doi")
_WORDING = ("private", "title", "text", "id_and_start", "id_and_end")
_ITSELF = 1 << 14  # A record's bit, beside those of its parts.


class _Table:
    """The rows of a file that count, which leaves out those that a later row repeats."""

    def __init__(self, workspace: Workspace, file: Manifest) -> None:
        table = read_columns(workspace, file.name, *_PUBLIC, *_WORDING, "own_id", "parts")
        counts = first_given(*table[:4]) != 0
        *self.marks, own_ids, parts = (column[counts] for column in table)
        # Rows may have been numbered anew, and the id of a row that had none is made from its text.
        self.marks[-2:] = [np.where(ends, ends ^ own_ids, 0) for ends in self.marks[-2:]]
        self.parts = parts | _ITSELF
        self.all_ids = np.bitwise_xor.reduce(own_ids, keepdims=True)
        """Ids may be row numbers, so they are a mark only all together."""
        self._is_own = file.source.kind == "own"

    def telling_marks(self) -> list[Numbers]:
        """A row is known by a PMID, PMCID or DOI that no other has, or else by its wording."""
        if not self._is_own:
            return self.marks
        marks = [column * ~is_repeated(column) for column in self.marks]
        public, wording = marks[: len(_PUBLIC)], marks[len(_PUBLIC) :]
        return public + [column * (first_given(*public) == 0) for column in wording]


def papers_lacking(workspace: Workspace, old: Manifest, new: Manifest) -> int:
    """How many records of the old file the new one lacks, or has without one of their parts."""
    before, after = _Table(workspace, old), _Table(workspace, new)
    columns = zip(before.telling_marks(), after.marks, strict=True)
    found = first_given(*(looked_up(ours, (theirs, after.parts)) for ours, theirs in columns))
    return int(np.count_nonzero(before.parts & ~found))


def closest_pairs(
    workspace: Workspace, gone: Sequence[Manifest], new: Sequence[Manifest]
) -> dict[str, Manifest]:
    """By name, the new files that share something with a file that is gone, and that file.

    The pairs that share the most come first, then those of the latest input. No file is in two.
    """
    new = [file for file in new if not file.source.release]
    if not (gone and new):
        return {}
    tables = (_Table(workspace, file) for file in gone)
    arrays = [distinct(*table.telling_marks(), table.all_ids) for table in tables]
    order = (keys := joined(arrays)).argsort()
    keys, holders = keys[order], np.repeat(np.arange(len(gone)), list(map(len, arrays)))[order]
    choices = []
    for file in new:
        table = _Table(workspace, file)
        marks = distinct(*table.marks, table.all_ids)
        sizes = (ends := keys.searchsorted(marks, "right")) - keys.searchsorted(marks)
        places = np.repeat(ends - sizes.cumsum(), sizes) + np.arange(sizes.sum())
        shared = np.bincount(holders[places])
        for at in np.flatnonzero(shared).tolist():
            if gone[at].source.kind == file.source.kind:
                choices.append((-shared[at], -gone[at].source.arrival, file.name, at))
    pairs: dict[str, Manifest] = {}
    taken = set()
    for *_, name, at in sorted(choices):
        if name not in pairs and at not in taken:
            pairs[name] = gone[at]
            taken.add(at)
    return pairs
