"""From the paths that a user gives to the files that have to be read, and their options."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from litrank.base.checksums import agrees_with_sidecar, md5_of
from litrank.base.errors import DataError, abridged, collecting_notices, notice
from litrank.base.progress import progress_bar
from litrank.ingesting.corpus.batches import Batcher
from litrank.ingesting.corpus.catalog import Manifest, Source, stamp_of
from litrank.ingesting.corpus.columns import read_columns
from litrank.ingesting.corpus.file_changes import Inputs
from litrank.ingesting.corpus.folders import COPIES, full_path, is_result, walk
from litrank.ingesting.corpus.keys import Numbers, contains, distinct
from litrank.ingesting.corpus.writing import OWN_KEYS, own_keys
from litrank.ingesting.readers.own_corpus import CorpusLayout, read_corpus
from litrank.ingesting.readers.reading import BAD_INPUT, cause_of, kind_of, why_not_read

_FIRST_ROWS = 100
_ROW_KEYS = ("private", "id_and_start", "id_and_end")


class Survey:
    """Collects the sources and batches to ingest, and one line for each file that is refused."""

    def __init__(self, inputs: Inputs, given: CorpusLayout) -> None:
        held = list(inputs.held.values())
        self.sources: dict[str, Source] = {}
        self.batcher = Batcher(inputs.workspace, held)
        self.failures: list[str] = []
        self.arrival = max((manifest.source.arrival for manifest in held), default=0)
        self.by_size: dict[int, list[Manifest]] = {}
        for file in held:
            self.by_size.setdefault(file.source.size, []).append(file)
        self._inputs, self._given = inputs, given
        self._copies = {path: file for file in held for path in file.copies}
        self._layouts = list(dict.fromkeys(filter(None, (file.source.layout for file in held))))
        self._rows: dict[CorpusLayout, Numbers] = {}
        self._with_other_options: list[str] = []

    def visit(self, paths: Iterable[Path]) -> None:
        with progress_bar("survey", None, " files") as bar:
            for given in paths:
                for _ in self._visit_path(given):
                    bar.update()
        if self._with_other_options:
            notice(
                f"{abridged(self._with_other_options)}: still read with the options first given; "
                "to change those, name the file and not its folder"
            )

    def _visit_path(self, given: Path) -> Iterable[None]:
        """Yields once for each file."""
        workspace, start, named = self._inputs.workspace, full_path(given), not given.is_dir()
        if workspace.owns(given.resolve()):
            self._inputs.passed_over.add("part(s) of this workspace", start)
            return
        any_input = start == workspace.root
        for path in [start] if named else walk(start, workspace, self._inputs.passed_over):
            try:
                any_input |= self._visit_file(path, named)
            except (DataError, OSError) as error:
                any_input = True
                self.failures.append(f"{path}: {cause_of(error)}")
            yield
        if not any_input:
            self.failures.append(f"{given}: holds no XML, PMC package, table or export to read")

    def _visit_file(self, path: Path, named: bool) -> bool:
        """Whether the file is an input, be it new or held."""
        inputs = self._inputs
        if not named and (reason := why_not_read(path)):
            inputs.passed_over.add(reason, path)
            return False
        if bytes(path).decode(errors="replace") != str(path):
            raise DataError("its path is not UTF-8; rename it")
        status = path.stat()
        if self.batcher.take_if_known(path, status, named):
            return True
        if (kind := kind_of(path)) == "articles":
            self.batcher.take(path, status, named)
            return True
        stamp, held, original = stamp_of(status), inputs.at(str(path)), self._copies.get(str(path))
        if named and inputs.answer == "keep":
            inputs.wanted.add(str(path))
        if held and held.source.stamp == stamp and agrees_with_sidecar(path, held.md5):
            layout = held.source.layout
            if not held.outdated and self._with_given(layout, path, named) == layout:
                return True
        elif (
            not (named or held)
            and original
            and original.copies[str(path)] == stamp
            and not (original.kept or original.is_gone())
        ):
            inputs.passed_over.add(COPIES, path)
            return True
        elif kind == "own" and not named and is_result(path):
            inputs.passed_over.add("result(s) of litrank", path)
            return False
        if named or str(path) not in self.sources:
            self.arrival += 1
            layout = (
                self._with_given(self._held_layout(path, held), path, named)
                if kind == "own"
                else None
            )
            self.sources[str(path)] = Source(
                kind,
                str(path),
                str(path),
                status.st_size,
                stamp,
                self.arrival,
                layout or (self._given if kind == "own" else None),
            )
        return True

    def _held_layout(self, path: Path, held: Manifest | None) -> CorpusLayout | None:
        """The options of the corpus that has this file's bytes, one of its rows, or its path."""
        if self._layouts in ([], [self._given]):
            return None
        if alike := self.by_size.get(path.stat().st_size):
            md5 = md5_of(path)
            if same := [file for file in (held, *alike) if file and file.md5 == md5]:
                return same[0].source.layout
        at_path = held.source.layout if held else None
        for layout in sorted(self._layouts, key=lambda layout: layout != at_path):
            with collecting_notices(quiet=True), suppress(*BAD_INPUT):  # This is only a trial.
                rows = [own_keys(row) for row in islice(read_corpus(path, layout), _FIRST_ROWS)]
                keys = [row[OWN_KEYS.index(name)] for row in rows for name in _ROW_KEYS]
                if contains(self._rows_of(layout), np.array(keys, np.int64)).any():
                    return layout
        return None if self._inputs.answer == "keep" else at_path

    def _rows_of(self, layout: CorpusLayout) -> Numbers:
        if layout not in self._rows:
            files = (file for file in self._inputs.held.values() if file.source.layout == layout)
            tables = (read_columns(self._inputs.workspace, file.name, *_ROW_KEYS) for file in files)
            self._rows[layout] = distinct(*(keys for table in tables for keys in table))
        return self._rows[layout]

    def _with_given(
        self, held: CorpusLayout | None, path: Path, named: bool
    ) -> CorpusLayout | None:
        """A corpus keeps its options. Only naming its file adds to them."""
        if held is None:
            return None
        both = replace(held, **{name: value for name, value in vars(self._given).items() if value})
        if both != held and not named and str(path) not in self._with_other_options[-1:]:
            self._with_other_options.append(str(path))
        return both if named else held
