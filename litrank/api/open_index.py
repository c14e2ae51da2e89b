"""The open index, and the module's functions on top of it."""

import inspect
import weakref
from collections.abc import Callable
from functools import wraps
from typing import Any, Self

from litrank.api import experiments, linking, querying, ranking
from litrank.api.declaring import Result, WorkspaceOption, command, describe, options_of, summary_of


class OpenIndex:
    """A workspace that stays open between questions, with the query commands as its methods.

    It keeps Lucene's reader, parsed lists and sets of documents, so later questions are quick. Each
    question sees the newest build. Threads may share it.
    """

    info = querying.info
    count = querying.count
    evidence = querying.evidence
    check = querying.check
    rank = ranking.rank
    timeline = ranking.timeline
    discover = ranking.discover
    reproduce = experiments.reproduce
    link = linking.link

    def __init__(self, workspace: WorkspaceOption = None) -> None:
        from litrank.base.cache import Cache
        from litrank.base.workspace import Workspace
        from litrank.indexing.search.newest_commit import NewestCommit
        from litrank.open_index.list_cache import KeptLists

        self.workspace = Workspace.at(workspace)
        self.cache = Cache(self.workspace)
        self.commits = NewestCommit(self.workspace, self.cache)
        self.lists = KeptLists(self.workspace, self.cache)
        # Left to itself, an index that is never closed would call Java after Python's shutdown.
        weakref.finalize(self, self.commits.close)

    def close(self) -> None:
        """Free the index's files and memory. Questions that are running finish first."""
        self.commits.close()
        self.lists.clear()
        self.cache.clear_memory()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"litrank.open({str(self.workspace.root)!r})"


@command
def open(workspace: WorkspaceOption = None) -> OpenIndex:
    """Open a workspace for many questions: `with litrank.open() as index: index.rank(...)`."""
    index = OpenIndex(workspace)
    with index.commits.searcher():  # A missing or damaged index fails here, and not later.
        return index


def on_workspace(method: Callable[..., Result]) -> Callable[..., Result]:
    """A method of the open index as a function that opens a workspace for that one question."""
    [place] = options_of(open).values()

    @wraps(method)
    def function(*arguments: Any, workspace: WorkspaceOption = None, **keywords: Any) -> Result:
        with OpenIndex(place.read(workspace)) as index:
            return method(index, *arguments, **keywords)

    _, *parameters = inspect.signature(method).parameters.values()
    parameters.append(inspect.Parameter(place.name, inspect.Parameter.KEYWORD_ONLY, default=None))
    options = options_of(method) | {place.name: place}
    describe(function, summary_of(method), inspect.Signature(parameters), options)
    function.__module__ = "litrank"  # Where pickle must look for it.
    return function
