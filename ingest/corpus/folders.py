"""Finding the files in the paths that a user gives, and accounting for those that are not read."""

import os
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from litrank.base.errors import notice
from litrank.base.files import READ_ERRORS, open_input
from litrank.base.tables import ending
from litrank.base.workspace import Workspace, looks_like_workspace

COPIES = "copy or copies of what is or was here already"

_PROVENANCE = ".provenance.json"
_COMPANIONS = (".md5", _PROVENANCE)
_TABLES = (".csv", ".tsv")
# Each of litrank's tables has all the columns of one of these groups.
_RESULT_COLUMNS = (
    {"id", "title", "passage", "url"},
    {"joint_count", "target_count"},
    {"ab_joint_count", "bc_joint_count"},
    {"synonym", "tokens", "hits"},
    {"go_id", "id", "score", "match"},
)
_RESULT_SHEETS = {b"result", b"provenance"}
_HEADER_BYTES = 4096
_NAMES_SHOWN = 5


class PassedOver:
    """Counts the files that are not read, by reason, and keeps the first few names of each."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._names: dict[str, list[str]] = {}

    def add(self, reason: str, path: Path | str) -> None:
        self._counts[reason] += 1
        self._names[reason] = sorted([*self._names.get(reason, ()), str(path)])[:_NAMES_SHOWN]

    def report(self) -> None:
        for reason, count in self._counts.items():
            names = ", ".join(self._names[reason])
            more = f" and {count - _NAMES_SHOWN:,} more" if count > _NAMES_SHOWN else ""
            notice(f"passed over {count:,} {reason}: {names}{more}")


def full_path(given: Path) -> Path:
    """An absolute path. A link to a file keeps its own name, which may say what the file is."""
    return given.resolve() if given.is_dir() else given.absolute().parent.resolve() / given.name


def walk(folder: Path, workspace: Workspace, passed_over: PassedOver) -> Iterator[Path]:
    """The files at any depth, but for hidden ones and those that belong to a workspace."""
    ours = Workspace(folder).own_names() if looks_like_workspace(folder) else ()
    with os.scandir(folder) as entries:  # Not sorted, as PMC's tree has millions in one folder.
        for entry in entries:
            name, path = entry.name, folder / entry.name
            if name.startswith(".") or name.endswith(_COMPANIONS) or name in ours:
                continue
            if entry.is_symlink() and _leads_back(path, workspace):
                continue
            if not (path.is_dir() if entry.is_symlink() else entry.is_dir()):
                yield path
            elif not looks_like_workspace(path):
                yield from walk(path, workspace, passed_over)
            elif path.resolve() != workspace.root:
                passed_over.add("other workspace(s)", path)


def is_result(path: Path) -> bool:
    """Whether litrank wrote this file, which would otherwise count its papers again."""
    with suppress(FileNotFoundError):
        # Provenance is written after its result. A file that is newer has taken the result's place.
        if Path(f"{path}{_PROVENANCE}").stat().st_mtime_ns > path.stat().st_mtime_ns:
            return True
    with suppress(*READ_ERRORS, zipfile.BadZipFile, KeyError):  # Its reader will say what is wrong.
        return _looks_like_result(path)
    return False


def _looks_like_result(path: Path) -> bool:
    if ending(path) == ".xlsx":
        with zipfile.ZipFile(path) as book, book.open("xl/workbook.xml") as stream:
            sheets = set(re.findall(rb'<sheet name="(\w+)"', stream.read(_HEADER_BYTES)))
        return sheets >= _RESULT_SHEETS
    with open_input(path) as stream:
        start = stream.read(_HEADER_BYTES).decode("latin-1")
    if ending(path) == ".ris":
        return "\nDP  - litrank" in start
    header = set(re.findall(r"\w+", start.partition("\n")[0]))
    return ending(path) in _TABLES and any(header >= columns for columns in _RESULT_COLUMNS)


def _leads_back(link: Path, workspace: Workspace) -> bool:
    """Whether a link leads into the workspace, or to a folder that the link lies in."""
    target = Path(os.path.realpath(link))  # Unlike `resolve`, this allows a link to itself.
    return workspace.owns(target) or link.parent.resolve().is_relative_to(target)
