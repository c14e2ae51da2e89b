"""Snapshots: a second workspace that shares its files with the first, by hard links.

That is safe because litrank never changes a file of a workspace in place. It writes a new one.
"""

import shutil
from contextlib import ExitStack, suppress
from pathlib import Path

from litrank.base.errors import DataError, notice
from litrank.base.files import PARTIAL, delete, link_or_copy, locked, partial_path
from litrank.base.workspace import Workspace
from litrank.indexing.lucene.commits import require_index
from litrank.ingesting.corpus.leases import LEASE

# Locks belong to a file and not to its name, so two workspaces must not share these.
_LOCK_ENDINGS = (".lock", LEASE)
_WORK, _LOCK = ".snapshot", "snapshot.lock"


def take_snapshot(workspace: Workspace, folder: Path) -> Path:
    require_index(workspace)
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise DataError(f"{folder}: there is something here already; name a new folder")
    if workspace.owns(folder):
        raise DataError(f"{folder}: this lies in the workspace's own folders; name another")
    folder.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned(folder.parent)
    # The lock lies beside the draft, and tells it from that of a snapshot that was killed.
    work = folder.parent / f"{_WORK}{partial_path(folder).name}"
    draft = Workspace(work / "draft")
    with ExitStack() as stack:
        work.mkdir()
        stack.callback(delete, work)
        stack.enter_context(
            locked(work / _LOCK, f"{folder.parent}: another snapshot is being made here; try again")
        )
        if workspace.lock.exists():
            refusal = f"{workspace.root}: a build is running here; wait for it to finish"
            stack.enter_context(locked(workspace.lock, refusal, shared=True))
        copied = _fill(draft, workspace)
        draft.root.rename(folder)  # This fails if the folder has been filled meanwhile.
    how = f"; {copied / 1e6:,.0f} MB could not be linked, and were copied" if copied else ""
    notice(f"the snapshot is ready; ask it with `workspace={folder}`{how}")
    return folder


def _remove_abandoned(parent: Path) -> None:
    for work in parent.glob(f"{_WORK}.{'[0-9a-f]' * 32}{PARTIAL}"):
        with suppress(DataError, OSError), locked(work / _LOCK, "it is still being made"):
            delete(work)


def _fill(draft: Workspace, workspace: Workspace) -> int:
    """Returns the bytes that had to be copied for want of a hard link."""
    copied = 0
    for folder in (workspace.corpus, workspace.catalog, workspace.retired, workspace.index):
        if not folder.exists():
            continue
        (twin := draft.root / folder.name).mkdir(parents=True)
        for path in folder.iterdir():
            if path.name.endswith(_LOCK_ENDINGS):
                shutil.copyfile(path, twin / path.name)
            elif path.is_file() and not path.name.endswith(PARTIAL):
                copied += link_or_copy(path, twin / path.name)
    # These are the user's, who may write over one in place, so they are always copied.
    if workspace.vocabularies.exists():
        shutil.copytree(workspace.vocabularies, draft.vocabularies, ignore=_dangling_links)
    draft.write_marker()
    return copied


def _dangling_links(folder: str, names: list[str]) -> list[str]:
    """`copytree` itself would look for the target of a relative link in the working folder."""
    dangling = [name for name in names if not Path(folder, name).exists()]
    for name in dangling:
        notice(f"{Path(folder, name)}: this link leads nowhere, so the snapshot lacks it")
    return dangling
