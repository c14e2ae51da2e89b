"""Taking inputs out of a workspace."""

import os
from collections.abc import Sequence
from pathlib import Path

from litrank.base.errors import DataError, abridged, notice
from litrank.base.workspace import Workspace
from litrank.ingesting.corpus.catalog import ENDING, Manifest, current_manifests
from litrank.ingesting.corpus.file_changes import Inputs
from litrank.ingesting.corpus.folders import full_path
from litrank.ingesting.corpus.keys import hash64
from litrank.ingesting.corpus.loose_files import file_paths, file_table, without_files
from litrank.ingesting.corpus.pipeline import list_skipped


def remove_inputs(workspace: Workspace, given: Sequence[Path]) -> None:
    """Each is a file, a folder, or a name that `info` lists. Nothing goes unless all are found."""
    inputs = Inputs(workspace)
    whole: dict[str, Manifest] = {}
    loose: dict[str, set[int]] = {}
    for path in given:
        files, parts = _files(inputs, path), _loose_files(inputs, path)
        if not (files or parts):
            files = _by_file_name(inputs, path)
        whole |= {file.name: file for file in files}
        for name, keys in parts.items():
            loose.setdefault(name, set()).update(keys)

    for batch in list(inputs.held.values()):
        if batch.name in loose and batch.name not in whole:
            without_files(workspace, batch, loose[batch.name])
            inputs.retire(batch)
    for file in whole.values():
        inputs.retire(file)
    list_skipped(workspace, current_manifests(workspace))
    gone = [file.source.path for file in whole.values()]
    gone += [f"{len(set().union(*loose.values())):,} loose PMC file(s)"] if loose else []
    notice(f"removed {abridged(gone)}; a file that is given to `litrank index` again comes back")


def _files(inputs: Inputs, given: Path) -> list[Manifest]:
    """The input with this corpus file or this path, or those that lie in this folder."""
    if named := inputs.held.get(given.name.removesuffix(ENDING)):
        return [named]
    path = str(full_path(given))
    held = inputs.held.values()
    if at_path := [file for file in held if path == file.source.path or path in file.copies]:
        return _only(given, at_path)
    return [file for file in held if _is_in(file.source.path, path)]


def _by_file_name(inputs: Inputs, given: Path) -> list[Manifest]:
    """`info` may still list an input under the name that it was read by."""
    if found := [
        file
        for file in inputs.held.values()
        if str(given) in (file.source.file_name, Path(file.source.first_path).name)
    ]:
        return _only(given, found)
    raise DataError(f"{given}: not an input of this workspace; `litrank info` lists those")


def _loose_files(inputs: Inputs, given: Path) -> dict[str, set[int]]:
    """For each batch, the keys of its files that have this path or lie in this folder."""
    path, found = str(full_path(given)), {}
    key = hash64(path)  # Of a file that format 1 read, only this is known.
    for batch in inputs.held.values():
        if batch.source.kind == "articles":
            keys = file_table(inputs.workspace, batch.name)[:, 0].tolist()
            files = zip(keys, file_paths(inputs.workspace, batch.name), strict=True)
            if leaving := {at for at, file in files if at == key or _is_in(file, path)}:
                found[batch.name] = leaving
    return found


def _only(given: Path, files: list[Manifest]) -> list[Manifest]:
    """The workspace may hold the only copy of an input, so nothing is removed on a guess."""
    if len(files) > 1:
        files = sorted(files, key=lambda file: file.source.arrival)
        choices = abridged((f"{file.name} ({file.documents:,} records)" for file in files), 20)
        raise DataError(
            f"{given}: several inputs have this name; give any of {choices}, oldest first"
        )
    return files


def _is_in(path: str, folder: str) -> bool:
    return path.startswith(folder.rstrip(os.sep) + os.sep)
