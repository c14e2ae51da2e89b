"""The rows of the catalog that a build has to look at."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from litrank.base.workspace import Workspace
from litrank.ingesting.corpus.catalog import Manifest
from litrank.ingesting.corpus.columns import HINTS, IDS, TYPES, read_columns
from litrank.ingesting.corpus.document import Document
from litrank.ingesting.corpus.keys import Numbers, contains, distinct, finder, joined
from litrank.ingesting.corpus.records import CorpusReader

_KEPT_COLUMNS = (*IDS, *HINTS, "title", "version", "part", "size")
_NLM_KEYS = ("pmid", "pmcid", "doi", "title_and_year")
_MOST_KEPT_ROWS = 2_000_000


@dataclass(frozen=True)
class FileRows:
    """Some rows of one corpus file, or all of them."""

    workspace: Workspace
    manifest: Manifest
    rows: Numbers | None = None
    kept: Mapping[str, Numbers] | None = None
    """The columns of those rows, if they are few enough to keep in memory."""

    def __len__(self) -> int:
        whole = self.manifest.documents + self.manifest.deletions
        return whole if self.rows is None else len(self.rows)

    def columns(self, *names: str) -> list[Numbers]:
        if self.kept:
            return [self.kept[name] for name in names]
        table = read_columns(self.workspace, self.manifest.name, *names)
        return table if self.rows is None else [column[self.rows] for column in table]


class Records:
    """The rows of several files as one table, in order of precedence."""

    def __init__(self, files: Sequence[tuple[int, FileRows]]) -> None:
        """Each file comes with the number that a plan knows it by."""
        self._files = files
        self._starts = np.cumsum([0, *(len(file) for _, file in files)])

    def __len__(self) -> int:
        return int(self._starts[-1])

    def column(self, name: str, rows: Numbers | None = None) -> Numbers:
        """All of it, or sorted rows. It is read anew each time, as all PubMed's takes 320 MB."""
        if rows is not None:
            return joined(file.columns(name)[0][some] for _, _, file, some in self.places(rows))
        whole = np.empty(len(self), TYPES[name])
        for start, (part,) in zip(self._starts, self.by_file(name), strict=False):
            whole[start : start + len(part)] = part
        return whole

    def find(self, name: str, keys: Numbers) -> Numbers:
        """The rows that have one of the sorted keys in this column."""
        find, parts = finder(keys), zip(self._starts, self.by_file(name), strict=False)
        return joined(start + find(part) for start, (part,) in parts)

    def read(self, rows: Numbers) -> Iterator[Document]:
        for _, _, file, some in self.places(rows):
            read = CorpusReader(file.workspace).read
            for row in (some if file.rows is None else file.rows[some]).tolist():
                yield read(file.manifest.name, row)

    def by_file(self, *names: str) -> Iterator[list[Numbers]]:
        return (file.columns(*names) for _, file in self._files)

    def places(self, chosen: Numbers) -> Iterator[tuple[slice, int, FileRows, Numbers]]:
        """For each file: its stretch of the sorted positions, its number, and its own positions."""
        cuts = chosen.searchsorted(self._starts.astype(np.promote_types(chosen.dtype, np.int32)))
        for at, (number, file) in enumerate(self._files):
            if cuts[at] < cuts[at + 1]:
                stretch = slice(cuts[at], cuts[at + 1])
                yield stretch, number, file, chosen[stretch] - self._starts[at]


def affected_rows(
    workspace: Workspace, changed: Sequence[Manifest], unchanged: Sequence[Manifest]
) -> dict[str, FileRows]:
    """All of the changed files, and the rows of the others that any chain of keys ties to them."""
    selected = {file.name: FileRows(workspace, file) for file in changed}
    if not unchanged:
        return selected
    # PubMed records are tied to each other by their PMIDs alone.
    others = [file for file in (*changed, *unchanged) if file.source.kind != "pubmed"]
    names: tuple[str, ...] = IDS if any(file.linked for file in others) else ("pmid", "private")
    # Wording ties records only where one of them is a user's, and has no PMID.
    own = (read_columns(workspace, f.name, "pmid") for f in others if f.source.kind == "own")
    names += () if all(pmids.all() for [pmids] in own) else HINTS
    tables = (read_columns(workspace, file.name, *names) for file in changed)
    seen = frontier = distinct(*(column[column != 0] for table in tables for column in table))
    found: dict[str, list[Numbers]] = {}
    while len(frontier):
        find, reached = finder(frontier), []
        for file in unchanged:
            used = [name for name in names if name in _NLM_KEYS or file.source.kind != "pubmed"]
            table = read_columns(workspace, file.name, *used)
            if len(rows := joined(map(find, table))):
                found.setdefault(file.name, []).append(rows.astype(np.int32))
                reached.append(distinct(*(column[rows] for column in table)))
        frontier = distinct(*reached)
        frontier = frontier[~contains(seen, frontier)]
        seen = distinct(seen, frontier)

    room = _MOST_KEPT_ROWS
    for file in unchanged:
        if file.name in found:
            some = FileRows(workspace, file, np.unique(joined(found.pop(file.name))))
            if (room := room - len(some)) >= 0:
                kept = dict(zip(_KEPT_COLUMNS, some.columns(*_KEPT_COLUMNS), strict=True))
                some = FileRows(workspace, file, some.rows, kept)
            selected[file.name] = some
    return selected
