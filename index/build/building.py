"""The steps of a build, under the workspace's lock and with its workers."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from litrank.base.errors import DataError
from litrank.base.resources import Resources
from litrank.base.workers import Workers, start_workers
from litrank.base.workspace import Workspace
from litrank.indexing.build.migration import migrate
from litrank.indexing.build.updates import update_index
from litrank.ingesting.corpus.file_changes import Answer
from litrank.ingesting.corpus.pipeline import ingest_paths
from litrank.ingesting.corpus.removal import remove_inputs
from litrank.ingesting.readers.corpus_columns import CorpusLayout


class Given(NamedTuple):
    """The files to read, and what the user says of them."""

    paths: list[Path]
    columns: object
    answer: Answer


def ingest(workspace: Workspace, given: Given, resources: Resources) -> int:
    with _ingested(workspace, given, resources) as (_, records):
        return records


def index(workspace: Workspace, given: Given, resources: Resources, rebuild: bool) -> int:
    only_migrates = workspace.is_outdated() and not given.paths
    with _ingested(workspace, given, resources) as (workers, _):
        return update_index(workspace, workers, rebuild=rebuild, quiet=only_migrates)


def remove(workspace: Workspace, inputs: list[Path], resources: Resources) -> int:
    if not workspace.exists():
        raise DataError(f"{workspace.root}: no workspace here; name another with `workspace=`")
    with _building(workspace, resources) as workers:
        remove_inputs(workspace, inputs)
        return update_index(workspace, workers, rebuild=False)


@contextmanager
def _ingested(
    workspace: Workspace, given: Given, resources: Resources
) -> Iterator[tuple[Workers, int]]:
    if missing := [path for path in given.paths if not path.exists()]:
        raise DataError(f"{missing[0]}: no such file or folder; check the path")
    layout = CorpusLayout(**vars(given.columns))
    if not given.paths and not workspace.exists():
        raise DataError(f"{workspace.root}: nothing to index; give files: `litrank index PATH`")
    with _building(workspace, resources) as workers:
        written = ingest_paths(workspace, given.paths, layout, workers, given.answer)
        yield workers, sum(manifest.documents for manifest in written)


@contextmanager
def _building(workspace: Workspace, resources: Resources) -> Iterator[Workers]:
    pool = start_workers(resources.workers, resources.memory, resources.scheduler)
    with workspace.building(), pool as workers:
        if workspace.is_outdated():
            migrate(workspace, workers)
        yield workers
