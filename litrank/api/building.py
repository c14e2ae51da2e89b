"""Filling a workspace."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from litrank.api import late
from litrank.base.declaring import WorkspaceOption, command
from litrank.base.errors import UsageError
from litrank.base.options import Option, PathLike, Paths, as_paths, one_or_more
from litrank.base.resources import Resources
from litrank.base.workspace import Workspace

_PATHS = Option("Files of papers, or folders of them.", "PATHS...", argument=True)
_MANY_DOCUMENTS = 200_000
"""With fewer, a first question reads their dates in no time."""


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


@dataclass(frozen=True)
class Changed:
    """The answers to the one question that a build may ask."""

    replace: Annotated[bool, Option("If a changed file lacks papers that it had, drop them.")] = (
        False
    )
    keep: Annotated[bool, Option("If a changed file lacks papers that it had, keep them.")] = False

    def answer(self) -> Literal["replace", "keep"] | None:
        if self.replace and self.keep:
            raise UsageError("give `replace=True` or `keep=True`, not both")
        return "replace" if self.replace else "keep" if self.keep else None


@command
def ingest(
    paths: Annotated[Paths, _PATHS],
    *,
    workspace: WorkspaceOption = None,
    resources: Resources,
    columns: Columns,
    changed: Changed,
) -> int:
    """Read files or folders into the corpus, without indexing them.

    Returns the number of new records.
    """
    given = late.building.Given(as_paths(paths), columns, changed.answer())
    return late.building.ingest(Workspace.at(workspace), given, resources)


@command
def index(
    paths: Annotated[Paths, _PATHS] = (),
    *,
    rebuild: Annotated[bool, Option("Make the whole index again from the corpus.")] = False,
    workspace: WorkspaceOption = None,
    resources: Resources,
    columns: Columns,
    changed: Changed,
) -> int:
    """Read what is given, then bring the index up to date.

    Returns the number of documents in the index.
    """
    place = Workspace.at(workspace)
    given = late.building.Given(as_paths(paths), columns, changed.answer())
    return _prepared(place, late.building.index(place, given, resources, rebuild))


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
    place = Workspace.at(workspace)
    return _prepared(place, late.building.remove(place, as_paths(inputs), resources))


def _prepared(workspace: Workspace, documents: int) -> int:
    """Fill the cache for a build's new segments, and hand on its number of documents."""
    if documents > _MANY_DOCUMENTS or workspace.vocabularies.exists():
        with closing(late.opened.Opened(workspace.root)) as opened:
            opened.prepare()
    return documents


@command
def snapshot(
    folder: Annotated[PathLike, Option("A new or empty folder.", "FOLDER", argument=True)],
    *,
    workspace: WorkspaceOption = None,
) -> Path:
    """Freeze the workspace in another folder, which gives the same answers after any update.

    Returns that folder.
    """
    return late.snapshots.take_snapshot(
        Workspace.at(workspace), Path(folder).expanduser().resolve()
    )
