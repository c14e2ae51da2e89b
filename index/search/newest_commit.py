"""Following the newest commit, while questions to an older one finish."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from litrank.base.cache import Cache
from litrank.base.errors import UsageError, notice
from litrank.base.workspace import Workspace
from litrank.indexing.lucene.commits import open_commit
from litrank.indexing.lucene.jvm import refuse_if_forked
from litrank.indexing.search.searcher import Searcher
from litrank.ingesting.corpus.catalog import corpus_names


@dataclass
class _Opened:
    stamp: object
    searcher: Searcher
    resources: ExitStack
    users: int = 1
    """The questions that use it, and one more for as long as it is the newest."""
    corpus_stamp: object = None
    is_behind: bool = False


class NewestCommit:
    def __init__(self, workspace: Workspace, cache: Cache) -> None:
        self._workspace = workspace
        self._cache = cache
        self._lock = threading.RLock()
        self._opened: _Opened | None = None
        self._is_closed = False
        self._process = os.getpid()

    @contextmanager
    def searcher(self) -> Iterator[Searcher]:
        refuse_if_forked()  # Before the lock, which a thread of the parent may have held.
        with self._lock:
            opened = self._newest()
            opened.users += 1
        try:
            if self._is_behind(opened):
                notice(
                    "the corpus has changes that this answer lacks, until `litrank index` has run"
                )
            yield opened.searcher
        finally:
            self._release(opened)

    def close(self) -> None:
        self._is_closed = True
        if self._process == os.getpid():
            self._replace(None)

    def _newest(self) -> _Opened:
        if self._is_closed:
            raise UsageError("this index was closed; open it again with litrank.open()")
        stamp = None
        with suppress(OSError):  # `open_commit` says what is wrong.
            commits = self._workspace.index.glob("segments_*")
            stamp = sorted((path.name, path.stat().st_mtime_ns) for path in commits)
        if not (stamp and self._opened and self._opened.stamp == stamp):
            with ExitStack() as stack:
                commit = stack.enter_context(open_commit(self._workspace))
                searcher = Searcher(self._workspace, commit, self._cache)
                self._replace(_Opened(stamp, searcher, stack.pop_all()))
        assert self._opened
        return self._opened

    def _is_behind(self, opened: _Opened) -> bool:
        """Whether files were ingested or removed since this commit."""
        corpus = self._workspace.corpus
        stamp = corpus.stat().st_mtime_ns if corpus.exists() else 0
        if stamp != opened.corpus_stamp:
            indexed = {source.corpus_file for source in opened.searcher.inputs}
            opened.is_behind = corpus_names(self._workspace) != indexed
            opened.corpus_stamp = stamp
        return opened.is_behind

    def _replace(self, opened: _Opened | None) -> None:
        with self._lock:
            earlier, self._opened = self._opened, opened
            if earlier:
                self._release(earlier)

    def _release(self, opened: _Opened) -> None:
        with self._lock:
            opened.users -= 1
            if not opened.users:
                opened.resources.close()
