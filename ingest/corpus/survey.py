"""From the paths that a user gives to the files that have to be read."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from litrank.base.checksums import agrees_with_sidecar, checked_md5
from litrank.base.errors import DataError, abridged, notice
from litrank.base.progress import progress_bar
from litrank.base.workers import Workers
from litrank.ingesting.corpus.batches import Batcher
from litrank.ingesting.corpus.catalog import Manifest, Source, stamp_of
from litrank.ingesting.corpus.folders import PassedOver, full_path, is_result, walk
from litrank.ingesting.corpus.inputs import COPIES, Inputs, preference
from litrank.ingesting.corpus.layouts import Recogniser, overlaid
from litrank.ingesting.readers.own_corpus import CorpusLayout
from litrank.ingesting.readers.reading import cause_of, kind_of, why_not_read

_QUICK_HASH_BYTES = 500_000_000


class _Found(NamedTuple):
    source: Source
    named: bool
    """The user named this very file, and not only its folder."""


class Survey:
    """Collects the sources and batches to ingest, and one line for each file that is refused."""

    def __init__(self, inputs: Inputs, given: CorpusLayout, passed_over: PassedOver) -> None:
        held = inputs.manifests()
        self.sources: list[Source] = []
        self.batcher = Batcher(inputs.workspace, held)
        self.failures: list[str] = []
        self.arrival = max((manifest.source.arrival for manifest in held), default=0)
        self._inputs = inputs
        self._given = given
        self._passed_over = passed_over
        self._recogniser = Recogniser(inputs.workspace, held, given)
        self._found: dict[str, _Found] = {}
        self._with_other_options: list[str] = []

    def visit(self, paths: Iterable[Path], workers: Workers) -> None:
        with progress_bar("survey", None, " files") as bar:
            for given in paths:
                for _ in self._visit_path(given):
                    bar.update()
        found = sorted(self._found.values(), key=lambda file: preference(file.source.path))
        checksums = self._checksums([file.source for file in found], workers)
        for file in found:
            try:
                self._decide(file, checksums.get(file.source.path))
            except OSError as error:
                self.failures.append(f"{file.source.path}: {cause_of(error)}")
        self._inputs.save()
        if self._with_other_options:
            notice(
                f"{abridged(self._with_other_options)}: still read with the options first given; "
                "to change those, name the file and not its folder"
            )

    def _visit_path(self, given: Path) -> Iterable[None]:
        """Yields once for each file."""
        workspace, start, named = self._inputs.workspace, full_path(given), not given.is_dir()
        if workspace.owns(given.resolve()):
            self._passed_over.add("part(s) of this workspace", start)
            return
        any_input = start == workspace.root
        for path in [start] if named else walk(start, workspace, self._passed_over):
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
        if not named and (reason := why_not_read(path)):
            self._passed_over.add(reason, path)
            return False
        if bytes(path).decode(errors="replace") != str(path):
            raise DataError("its path is not UTF-8; rename it")
        status = path.stat()
        if self.batcher.take_if_known(path, status, named):
            return True
        stamp, held = stamp_of(status), self._inputs.at(str(path))
        if held and held.source.stamp == stamp and agrees_with_sidecar(path, held.md5):
            if not held.outdated and self._layout_for(held, path, named) == held.source.layout:
                return True
        elif (copy := self._inputs.copy_at(str(path))) and copy.stamp == stamp and not named:
            self._passed_over.add(COPIES, path)
            return True
        kind = kind_of(path)
        if kind == "articles":
            self.batcher.take(path, status, named)
        elif kind == "own" and not named and is_result(path):
            self._passed_over.add("result(s) of litrank", path)
            return False
        elif named or str(path) not in self._found:
            source = Source(kind, str(path), str(path), status.st_size, stamp, arrival=0)
            self._found[str(path)] = _Found(source, named)
        return True

    def _checksums(self, sources: Sequence[Source], workers: Workers) -> dict[str, str]:
        """The MD5s of the files whose size suggests that they were touched, moved or copied."""
        sizes = self._inputs.sizes()
        likely = [source for source in sources if source.size in sizes]
        tasks = [partial(_md5_or_nothing, Path(source.path)) for source in likely]
        total = sum(source.size for source in likely)
        checksums: dict[str, str] = {}
        with progress_bar("compare", total, "B") as bar:
            for finished in workers.run(tasks, small=total < _QUICK_HASH_BYTES):
                bar.update(sum(likely[position].size for position, _ in finished))
                checksums |= {likely[position].path: md5 for position, md5 in finished if md5}
        return checksums

    def _decide(self, file: _Found, md5: str | None) -> None:
        source, path = file.source, Path(file.source.path)
        copy = self._inputs.copy_at(source.path)
        if copy and md5 == copy.md5 and not (file.named and self._reads_again(source.path)):
            self._inputs.touch_copy(source)
            self._passed_over.add(COPIES, path)
            return
        earlier = same_bytes = self._inputs.with_bytes(source, md5) if md5 else None
        if source.kind == "own":
            earlier = earlier or self._recogniser.corpus_of(path, self._inputs.at(source.path))
            layout = self._layout_for(earlier, path, file.named) if earlier else self._given
            source = replace(source, layout=layout)
        if earlier and (earlier.outdated or earlier.source.layout != source.layout):
            source = replace(source, rereads=earlier.name)
        elif same_bytes:
            self._inputs.add_twin(same_bytes, source, md5, self._passed_over)
            return
        self.arrival += 1
        self.sources.append(replace(source, arrival=self.arrival))

    def _reads_again(self, path: str) -> bool:
        """Whether a copy that the user names may differ from its input, or be given options."""
        copy = self._inputs.copy_at(path)
        return bool(copy and copy.stale) or self._given != CorpusLayout()

    def _layout_for(self, corpus: Manifest, path: Path, named: bool) -> CorpusLayout | None:
        """A corpus keeps its options. Only naming its file adds to them."""
        layout = corpus.source.layout
        if layout is None or named:
            return layout and overlaid(layout, self._given)
        if overlaid(layout, self._given) != layout:
            self._with_other_options.append(str(path))
        return layout


def _md5_or_nothing(path: Path) -> str | None:
    try:
        return checked_md5(path)
    except (DataError, OSError):  # Reading the file will say what is wrong with it.
        return None
