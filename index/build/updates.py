"""Bringing the index up to date with the corpus, in one atomic commit."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from litrank.base.cache import drop_other_segments
from litrank.base.errors import DataError, abridged, notice
from litrank.base.files import delete
from litrank.base.workers import Job, Workers
from litrank.base.workspace import Workspace
from litrank.indexing.build.parts import Part, split_into_parts
from litrank.indexing.lucene.commits import Input, is_published, open_commit
from litrank.indexing.lucene.writing import prepare_to_publish, publish_changes, publish_whole
from litrank.indexing.word_filter import ENDING as FILTER
from litrank.ingesting.corpus.catalog import ENDING, Manifest, current_manifests
from litrank.ingesting.corpus.index_changes import Summary, find_changes
from litrank.ingesting.corpus.keys import Numbers
from litrank.ingesting.corpus.leases import delete_unused, write_lease

# Index bytes for each byte of JSONL, with the staged copy.
_DISK_RATIO = 0.6
_SMALL_BYTES = 100_000_000
_PART_FILE = re.compile(r"[0-9a-f]{32}(\.\w+)?")


def update_index(
    workspace: Workspace, workers: Workers, *, rebuild: bool, quiet: bool = False
) -> int:
    """Index what has changed, say what that was, and return the number of documents."""
    manifests = current_manifests(workspace)
    files = [manifest.name for manifest in manifests]
    if not (files or is_published(workspace)):
        raise DataError(f"{workspace.root}: its corpus is empty; give files to index")
    held = None if rebuild else _indexed_files(workspace, set(files))
    is_whole, indexed = held is None, held or []
    summary = Summary()
    write_lease(workspace, files)
    if is_whole or set(indexed) != set(files):
        changes = find_changes(workspace, indexed, manifests)
        remove, summary = changes.remove, changes.summary
        index_bytes = 0 if is_whole else workspace.sizes()[workspace.index]
        parts = split_into_parts(workspace, changes.plan, files, workers, index_bytes)
        del changes
        _build_parts(workspace, parts, workers)
        _publish(workspace, parts, remove, manifests, workers.memory, replace=is_whole)
    _clear_staging(workspace)
    delete_unused(workspace, files)
    with open_commit(workspace) as commit:
        segments = [segment.id for segment in commit.segments]
        drop_other_segments(workspace, segments)
        for path in workspace.index.glob(f"*{FILTER}"):
            if path.stem not in segments:
                path.unlink()
    if not quiet:
        notice(str(summary))
    return commit.documents


def _indexed_files(workspace: Workspace, current: set[str]) -> list[str] | None:
    """None if there is no index, or one is lost: only its records could say what it was part of."""
    if not is_published(workspace):
        return None
    with open_commit(workspace) as commit:
        inputs = commit.inputs
    if gone := [
        source.file
        for source in inputs
        if source.corpus_file not in current
        and not (workspace.retired / f"{source.corpus_file}{ENDING}").exists()
    ]:
        notice(f"{abridged(gone)}: its corpus file is gone, so it leaves the index")
        return None
    return [source.corpus_file for source in inputs]


def _build_parts(workspace: Workspace, parts: Sequence[Part], workers: Workers) -> None:
    _clear_staging(workspace, keep={part.path for part in parts})
    missing = [part for part in parts if not part.path.exists()]
    size = sum(part.size for part in missing)
    workspace.require_space(size * _DISK_RATIO)
    small = len(missing) == 1 and size < _SMALL_BYTES
    brief = not (small or workers.remote) and size < _SMALL_BYTES * workers.count
    jobs = [Job(partial(part.build, brief=brief), part.cost, part.cost) for part in missing]
    for done, _ in enumerate(workers.run("index", jobs, workspace.staging, small=small), 1):
        if len(jobs) - done < workers.count:  # An idle core starts the Java that will publish.
            prepare_to_publish(workspace.index)


def _publish(
    workspace: Workspace,
    parts: Sequence[Part],
    remove: Numbers,
    manifests: Sequence[Manifest],
    memory: int,
    *,
    replace: bool,
) -> None:
    if replace and not _is_readable(workspace):
        delete(workspace.index)
    inputs = [
        Input(m.source.file_name, m.md5, m.documents, m.name, m.source.layout) for m in manifests
    ]
    paths = [part.path for part in parts]
    if replace:
        publish_whole(workspace.index, paths, inputs)
    else:
        publish_changes(workspace.index, paths, remove, inputs, memory)


def _is_readable(workspace: Workspace) -> bool:
    with suppress(DataError), open_commit(workspace):
        return True
    return False


def _clear_staging(workspace: Workspace, keep: Collection[Path] = ()) -> None:
    for path in workspace.staging.iterdir():
        if _PART_FILE.fullmatch(path.name) and path not in keep:
            delete(path)
