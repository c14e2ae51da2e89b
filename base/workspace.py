"""The folder that holds a corpus and its index."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from litrank.base.errors import DataError
from litrank.base.files import PARTIAL, delete, locked, write_atomically

FORMAT = 3

_MARKER = "format.json"
_HASH = "[0-9a-f]"


def looks_like_workspace(folder: Path) -> bool:
    return (folder / _MARKER).exists() and (folder / "catalog").is_dir()


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def at(cls, folder: str | os.PathLike[str] | None) -> "Workspace":
        chosen = folder or os.environ.get("LITRANK_WORKSPACE") or "workspace"
        return cls(Path(chosen).expanduser().resolve())

    @property
    def corpus(self) -> Path:
        return self.root / "corpus"

    @property
    def catalog(self) -> Path:
        """What is known about each corpus file: its input, and the keys of its records."""
        return self.root / "catalog"

    @property
    def retired(self) -> Path:
        """Replaced corpus files, kept while an index that is in use still points into them."""
        return self.root / "retired"

    @property
    def staging(self) -> Path:
        """Work that is not published yet."""
        return self.root / "staging"

    @property
    def index(self) -> Path:
        return self.root / "index"

    @property
    def cache(self) -> Path:
        return self.root / "cache"

    @property
    def vocabularies(self) -> Path:
        """The user's own folder: litrank neither ingests nor deletes what lies here."""
        return self.root / "vocabularies"

    @property
    def skipped(self) -> Path:
        return self.root / "skipped.tsv"

    @property
    def lock(self) -> Path:
        return self.root / "build.lock"

    @property
    def marker(self) -> Path:
        return self.root / _MARKER

    def own_names(self) -> set[str]:
        """What belongs to the workspace in its folder. Anything else there is the user's."""
        folders = (self.corpus, self.catalog, self.retired, self.staging, self.index, self.cache)
        files = (self.skipped, self.lock, self.marker)
        return {path.name for path in (*folders, self.vocabularies, *files)}

    def owns(self, path: Path) -> bool:
        return path.is_relative_to(self.root) and not self.own_names().isdisjoint(
            path.relative_to(self.root).parts[:1]
        )

    def exists(self) -> bool:
        """Whether there is a workspace here. One of a newer format is refused."""
        return self.stated() is not None

    def is_outdated(self) -> bool:
        """Whether an earlier release wrote it, and its migration is still to begin or to end."""
        stated = self.stated()
        return stated is not None and (stated["format"] < FORMAT or "migrating" in stated)

    def write_marker(self, **more: object) -> None:
        with write_atomically(self.marker) as stream:
            stream.write(json.dumps({"format": FORMAT, **more}).encode())

    @contextmanager
    def building(self) -> Iterator[None]:
        """Become the only builder."""
        if not self.exists():
            self._refuse_if_taken()
        self.root.mkdir(parents=True, exist_ok=True)
        with locked(
            self.lock, f"{self.root}: another build is running here; wait for it to finish"
        ):
            if not self.exists():
                self.write_marker()
            for folder in (self.corpus, self.catalog, self.staging):
                folder.mkdir(exist_ok=True)
            self._remove_unfinished()
            try:
                yield
            finally:
                self._remove_unfinished()
                with suppress(OSError):  # It stays if it holds work to resume.
                    self.staging.rmdir()

    def sizes(self) -> dict[Path, int]:
        """Bytes in the folders that grow."""
        sizes = dict.fromkeys((self.corpus, self.index, self.cache), 0)
        for folder in sizes:
            for path in folder.rglob("*"):
                with suppress(FileNotFoundError):  # A build may be running.
                    sizes[folder] += path.stat().st_size
        return sizes

    def require_space(self, size: float) -> None:
        free = shutil.disk_usage(self.root).free
        if size > free:
            raise DataError(
                f"{self.root}: the next step needs about {size / 1e6:,.0f} MB of disk and "
                f"{free / 1e6:,.0f} MB are free; make room and run the same command again"
            )

    def stated(self) -> dict[str, Any] | None:
        """What the marker says, or None where there is no workspace."""
        try:
            stated: dict[str, Any] = json.loads(self.marker.read_bytes())
            is_newer = stated["format"] > FORMAT
        except (FileNotFoundError, NotADirectoryError):
            if not any(self.catalog.glob(f"*.{_HASH * 16}.json")) or self.marker.exists():
                return None
            raise self._lost_marker() from None
        except (ValueError, LookupError, TypeError):
            raise self._lost_marker() from None
        if is_newer:
            raise DataError(f"{self.root}: written in a newer format; upgrade litrank to open it")
        return stated

    def _lost_marker(self) -> DataError:
        # Each format has a key in its manifests that the one before it lacks.
        manifest = next((path.read_bytes() for path in self.catalog.glob("*.json")), b'"kept":')
        number = 3 if b'"kept":' in manifest else 2 if b'"digest":' in manifest else 1
        text = json.dumps({"format": number})
        return DataError(f"{self.marker}: missing or damaged; write {text} into it again")

    def _refuse_if_taken(self) -> None:
        if self.root.is_file():
            raise DataError(f"{self.root}: this is a file; give `workspace=` a folder")
        for folder in (self.corpus, self.catalog, self.index, self.cache):
            # Another builder may have made the workspace just now.
            if folder.exists() and any(folder.iterdir()) and not self.exists():
                raise DataError(
                    f"{self.root}: not a workspace, yet it has a folder '{folder.name}' that a "
                    "build would overwrite; choose another with `workspace=`"
                )

    def _remove_unfinished(self) -> None:
        for folder in (self.root, self.corpus, self.catalog, self.staging):
            for path in folder.glob(f".{_HASH * 32}{PARTIAL}"):
                delete(path)
