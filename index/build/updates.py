"""Bringing the index up to date with the corpus, in one atomic commit."""

import dataclasses
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from litrank.base.cache import drop_other_segments
from litrank.base.errors import DataError, abridged, notice
from litrank.base.files import delete, partial_path
from litrank.base.progress import progress_bar
from litrank.base.workers import Workers
from litrank.base.workspace import Workspace
from litrank.indexing.build.parts import TICK_RECORDS, Part, split_into_parts
from litrank.indexing.lucene.commits import Input, is_published, open_commit
from litrank.indexing.lucene.writing import prepare_to_publish, publish
from litrank.indexing.word_filter import ENDING as FILTER
from litrank.ingesting.corpus.catalog import ENDING, Manifest, current_manifests
from litrank.ingesting.corpus.index_changes import Summary, find_changes
from litrank.ingesting.corpus.keys import Numbers
from litrank.ingesting.corpus.leases import delete_unused, write_lease
from litrank.ingesting.corpus.plans import PLAN, Plan

# Index bytes for each byte of JSONL, with the staged copy.
_DISK_RATIO = 0.6
_SMALL_BYTES = 100_000_000
_PART_FILE = re.compile(r"[0-9a-f]{32}(\.\w+)?")


class _Staged(NamedTuple):
    """A part whose plan waits on disk, since the plan of all PubMed takes a gigabyte."""

    part: Part
    plan: Path
    records: int
    size: int

    def build(self, *, brief: bool) -> None:
        dataclasses.replace(self.part, plan=np.fromfile(self.plan, PLAN)).build(brief=brief)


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
        staged = _stage(workspace, changes.plan, files, workers)
        del changes
        _build_parts(workspace, staged, workers)
        parts = [each.part for each in staged]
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


def _stage(
    workspace: Workspace, plan: Plan, files: Sequence[str], workers: Workers
) -> list[_Staged]:
    staged = []
    for part in split_into_parts(workspace, plan, files, workers.count, workers.memory):
        (path := partial_path(workspace.staging)).write_bytes(part.plan.data)
        size = int(part.plan["size"].sum())
        empty = dataclasses.replace(part, plan=np.empty(0, PLAN))
        staged.append(_Staged(empty, path, len(part.plan), size))
    return staged


def _build_parts(workspace: Workspace, staged: Sequence[_Staged], workers: Workers) -> None:
    _clear_staging(workspace, keep={each.part.path for each in staged})
    missing = [each for each in staged if not each.part.path.exists()]
    size = sum(each.size for each in missing)
    workspace.require_space(size * _DISK_RATIO)
    small = len(missing) == 1 and size < _SMALL_BYTES
    brief = not (small or workers.remote) and size < _SMALL_BYTES * workers.count
    tasks = [partial(each.build, brief=brief) for each in missing]
    with progress_bar("index", sum(each.records for each in missing), " records") as bar:
        unfinished = len(tasks)
        for finished in workers.run(tasks, small=small):
            bar.update(sum(map(_records_done, missing)) - bar.n)
            unfinished -= len(finished)
            if unfinished < workers.count:  # An idle core starts the Java that will publish.
                prepare_to_publish(workspace.index)


def _records_done(staged: _Staged) -> int:
    part = staged.part
    if part.path.exists():
        return staged.records
    return part.ticks.stat().st_size * TICK_RECORDS if part.ticks.exists() else 0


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
    publish(workspace.index, paths, remove, inputs, memory, replace=replace)


def _is_readable(workspace: Workspace) -> bool:
    with suppress(DataError), open_commit(workspace):
        return True
    return False


def _clear_staging(workspace: Workspace, keep: Collection[Path] = ()) -> None:
    for path in workspace.staging.iterdir():
        if _PART_FILE.fullmatch(path.name) and path not in keep:
            delete(path)
