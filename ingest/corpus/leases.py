"""Keeping replaced corpus files for as long as an open index still reads from them.

Each commit has a lease file that lists its corpus files. Readers hold a shared lock on it, and a
build deletes only what no locked lease lists.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from litrank.base.errors import DataError
from litrank.base.files import locked, write_atomically
from litrank.base.workspace import Workspace
from litrank.ingesting.corpus.keys import hash64

LEASE = ".lease"

_OURS = re.compile(r"(.*\.[0-9a-f]{16})(?:\.json|\.zip|\.jsonl\.gz)")


def write_lease(workspace: Workspace, names: Sequence[str]) -> None:
    if not (path := _lease(workspace, names)).exists():
        with write_atomically(path, durable=False) as stream:
            stream.write("\n".join(names).encode())


@contextmanager
def leasing(workspace: Workspace, names: Sequence[str]) -> Iterator[bool]:
    """Hold a commit's files, and yield whether that worked. A build may have got there first."""
    path = _lease(workspace, names)
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(path, "a build is deleting it", shared=True))
            is_held = path.exists()
        except (DataError, OSError):
            is_held = False
        yield is_held


def delete_unused(workspace: Workspace, names: Sequence[str]) -> None:
    """Delete the files of earlier commits, after one with these corpus files is published."""
    in_use = set(names)
    for path in set(workspace.catalog.glob(f"*{LEASE}")) - {_lease(workspace, names)}:
        try:
            with locked(path, "a reader holds it"):
                path.unlink()
        except DataError:
            in_use.update(path.read_text().split())
    for folder, kept in ((workspace.retired, in_use - set(names)), (workspace.catalog, in_use)):
        for path in folder.glob("*"):
            if (found := _OURS.fullmatch(path.name)) and found[1] not in kept:
                path.unlink()
    with suppress(OSError):
        workspace.retired.rmdir()


def _lease(workspace: Workspace, names: Sequence[str]) -> Path:
    return workspace.catalog / f"{hash64(' '.join(sorted(names))):016x}{LEASE}"
