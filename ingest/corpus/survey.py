"""From the paths that a user gives to the files that have to be read."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from litrank.base.checksums import agrees_with_sidecar
from litrank.base.errors import DataError, abridged, notice
from litrank.base.progress import progress_bar
from litrank.ingesting.corpus.catalog import Source, stamp_of
from litrank.ingesting.corpus.corpus_options import CorpusOptions
from litrank.ingesting.corpus.file_changes import Inputs
from litrank.ingesting.corpus.folders import COPIES, full_path, is_result, walk
from litrank.ingesting.corpus.loose_files import Batcher
from litrank.ingesting.readers.corpus_columns import CorpusLayout
from litrank.ingesting.readers.reading import cause_of, kind_of, why_not_read


class Survey:
    """Collects the sources and batches to ingest, and one line for each file that is refused."""

    def __init__(self, inputs: Inputs, given: CorpusLayout) -> None:
        held = list(inputs.held.values())
        self.sources: dict[str, Source] = {}
        self.batcher = Batcher(inputs.workspace, held)
        self.failures: list[str] = []
        self.arrival = max((manifest.source.arrival for manifest in held), default=0)
        self._inputs, self._options = inputs, CorpusOptions(inputs, given)
        self._copies = {path: file for file in held for path in file.copies}

    def visit(self, paths: Iterable[Path]) -> None:
        with progress_bar("survey", None, " files") as bar:
            for given in paths:
                for _ in self._visit_path(given):
                    bar.update()
        if self._options.not_applied:
            notice(
                f"{abridged(self._options.not_applied)}: still read with the options first "
                "given; to change those, name the file and not its folder"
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
        source = Source(
            kind, str(path), str(path), status.st_size, stamp_of(status), self.arrival + 1
        )
        return self._consider(source, named)

    def _consider(self, source: Source, named: bool) -> bool:
        inputs, path = self._inputs, Path(source.path)
        held, original = inputs.at(source.path), self._copies.get(source.path)
        is_unchanged = (
            held and held.source.stamp == source.stamp and agrees_with_sidecar(path, held.md5)
        )
        if not (named or is_unchanged):
            if original and original.copies[source.path] == source.stamp and original.has_file():
                inputs.passed_over.add(COPIES, path)
                return True
            if source.kind == "own" and is_result(path):
                inputs.passed_over.add("result(s) of litrank", path)
                return False
        if source.kind == "own":
            source = replace(source, layout=self._options.of(path, named))
        if held and is_unchanged and not held.outdated and source.layout == held.source.layout:
            return True
        if named and inputs.answer == "keep":
            inputs.wanted.add(source.path)
        if named or source.path not in self.sources:
            self.sources[source.path], self.arrival = source, source.arrival
        return True
