"""What an open index holds between questions."""

import weakref
from collections import deque
from pathlib import Path
from typing import Any

import msgspec

from litrank import indexing, linking, terms
from litrank.base.cache import PREPARED, Cache
from litrank.base.errors import LitrankError, collecting_notices, notice
from litrank.base.fields import KINDS
from litrank.base.options import PathLike
from litrank.base.question import Selection
from litrank.base.workspace import FORMAT, Workspace
from litrank.indexing.search.newest_commit import NewestCommit
from litrank.indexing.search.scope import whole_index
from litrank.open_index.list_cache import ListCache

_MAKERS_OF_CACHED_VALUES = tuple(Path(room.__path__[0]) for room in (terms, indexing, linking))


class Opened:
    def __init__(self, folder: PathLike | None) -> None:
        self.workspace = Workspace.at(folder)
        self.cache = Cache(self.workspace, _MAKERS_OF_CACHED_VALUES)
        self.commits = NewestCommit(self.workspace, self.cache)
        self.lists = ListCache(self.workspace.vocabularies, self.cache)
        self._said: set[str] = set()
        # Left to itself, an index that is never closed would call Java after Python's shutdown.
        weakref.finalize(self, self.commits.close)

    def close(self) -> None:
        self.commits.close()
        self.lists.clear()
        self.cache.clear_memory()

    def say_once(self, text: str) -> None:
        """A notice about the workspace, which is no part of any result."""
        if text not in self._said:
            self._said.add(text)
            with collecting_notices():
                notice(text)

    def facts(self) -> dict[str, Any]:
        with self.commits.searcher() as searcher:
            documents = whole_index(searcher)
            years = documents.years()
            return {
                "workspace": str(self.workspace.root),
                "format": FORMAT,
                "documents": documents.total,
                "first_year": years[0] if years else None,
                "last_year": years[-1] if years else None,
                "undated": documents.undated().total,
                **{kind: documents.of_kind(kind).total for kind in KINDS},
                **{f"{folder.name}_bytes": size for folder, size in self.workspace.sizes().items()},
                "inputs": msgspec.to_builtins(searcher.inputs),
            }

    def prepare(self) -> None:
        """Fill the cache with the vocabularies. Only new segments are searched."""
        selection, folders = Selection(), []
        with self.commits.searcher() as searcher:
            _ = searcher.columns.cells(selection.fields), searcher.columns.live
            for name, path in self.lists.vocabularies().items():
                try:
                    with collecting_notices(quiet=True):
                        content, known = self.lists.files.content(path), self.lists.known(selection)
                        parsed = self.lists.parsed(content, None, selection.matching, known)
                        folders += (
                            searcher.vocabularies.prepare(parsed.meanings) if parsed.index else []
                        )
                        deque(searcher.blocks(parsed.terms, selection.fields), maxlen=0)
                except LitrankError as error:
                    notice(f"the vocabulary {name} is not ready: {error}")
        self.cache.keep_only(PREPARED, folders)
