"""Filling a workspace."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from litrank.api.declaring import WorkspaceOption, command
from litrank.base.errors import DataError
from litrank.base.options import Option, PathLike, Paths, as_paths, one_or_more

if TYPE_CHECKING:
    from litrank.base.workers import Workers
    from litrank.base.workspace import Workspace

_PATHS = Option("Files of papers, or folders of them.", "PATHS...", argument=True)
_MANY_DOCUMENTS = 200_000
"""With fewer, a first question reads their dates in no time."""


@dataclass(frozen=True)
class Resources:
    workers: Annotated[
        int | None, Option("The number of worker processes. The default is one for each core.", "N")
    ] = None
    memory: Annotated[
        str | None,
        Option("Memory for the build, such as 8G. The default is 60% of the machine's.", "SIZE"),
    ] = None
    scheduler: Annotated[str | None, Option("Run on this Dask cluster.", "ADDRESS")] = None


@dataclass(frozen=True)
class Columns:
    """What a user may say about a corpus of their own."""

    id_column: Annotated[str | None, Option("Your corpus's column of ids.", "NAME")] = None
    date_column: Annotated[str | None, Option("Your corpus's column of dates.", "NAME")] = None
    title_column: Annotated[str | None, Option("Your corpus's column of titles.", "NAME")] = None
    text_columns: Annotated[
        tuple[str, ...],
        Option(
            "A column of text in your corpus. Can be repeated.",
            "NAME",
            accepts=str | Iterable[str] | None,
            read=one_or_more,
        ),
    ] = ()
    date_order: Annotated[
        Literal["day-first", "month-first"] | None, Option("How to read a date such as 01/02/2004.")
    ] = None
    pmids: Annotated[bool, Option("Your corpus's ids are PMIDs.")] = False


@command
def ingest(
    paths: Annotated[Paths, _PATHS],
    *,
    workspace: WorkspaceOption = None,
    resources: Resources,
    columns: Columns,
) -> int:
    """Read files or folders into the corpus, without indexing them.

    Returns the number of new records.
    """
    with _ingested(as_paths(paths), workspace, resources, columns) as (_, _, records):
        return records


@command
def index(
    paths: Annotated[Paths, _PATHS] = (),
    *,
    rebuild: Annotated[bool, Option("Make the whole index again from the corpus.")] = False,
    workspace: WorkspaceOption = None,
    resources: Resources,
    columns: Columns,
) -> int:
    """Read what is given, then bring the index up to date.

    Returns the number of documents in the index.
    """
    from litrank.indexing.build.updates import update_index

    with _ingested(as_paths(paths), workspace, resources, columns) as (place, workers, _):
        documents = update_index(place, workers, rebuild=rebuild)
    if documents > _MANY_DOCUMENTS or place.vocabularies.exists():
        from litrank.api.preparing import prepare

        prepare(place)
    return documents


@command
def remove(
    inputs: Annotated[
        Paths,
        Option(
            "Files or folders that were indexed, or names that `info` lists.",
            "INPUTS...",
            argument=True,
        ),
    ],
    *,
    workspace: WorkspaceOption = None,
    resources: Resources,
) -> int:
    """Take inputs out of the workspace and its index. Your own files are not touched.

    Returns the number of documents that are left.
    """
    from litrank.base.workspace import Workspace
    from litrank.indexing.build.updates import update_index
    from litrank.ingesting.corpus.removal import remove_inputs

    place = Workspace.at(workspace)
    if not place.exists():
        raise DataError(f"{place.root}: no workspace here; name another with `workspace=`")
    with _building(place, resources) as workers:
        remove_inputs(place, as_paths(inputs))
        return update_index(place, workers, rebuild=False)


@command
def snapshot(
    folder: Annotated[PathLike, Option("A new or empty folder.", "FOLDER", argument=True)],
    *,
    workspace: WorkspaceOption = None,
) -> Path:
    """Freeze the workspace in another folder, which gives the same answers after any update.

    Returns that folder.
    """
    from litrank.base.workspace import Workspace
    from litrank.indexing.build.snapshots import take_snapshot

    return take_snapshot(Workspace.at(workspace), Path(folder).expanduser().resolve())


@contextmanager
def _ingested(
    inputs: list[Path], folder: WorkspaceOption, resources: Resources, columns: Columns
) -> Iterator[tuple["Workspace", "Workers", int]]:
    from litrank.base.workspace import Workspace
    from litrank.ingesting.corpus.pipeline import ingest_paths
    from litrank.ingesting.readers.own_corpus import CorpusLayout

    if missing := [path for path in inputs if not path.exists()]:
        raise DataError(f"{missing[0]}: no such file or folder; check the path")
    layout, workspace = CorpusLayout(**vars(columns)), Workspace.at(folder)
    if not inputs and not workspace.exists():
        raise DataError(f"{workspace.root}: nothing to index; give files: `litrank index PATH`")
    with _building(workspace, resources) as workers:
        written = ingest_paths(workspace, inputs, layout, workers)
        yield workspace, workers, sum(manifest.documents for manifest in written)


@contextmanager
def _building(workspace: "Workspace", resources: Resources) -> Iterator["Workers"]:
    from litrank.base.workers import start_workers

    pool = start_workers(resources.workers, resources.memory, resources.scheduler)
    with workspace.building(), pool as workers:
        if workspace.is_outdated():
            from litrank.indexing.build.migration import migrate

            migrate(workspace, workers)
        yield workers
