"""The open index, and the module's functions on top of it."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, Self

from litrank.api import discovering, late, linking, querying, ranking, reproducing
from litrank.base.declaring import (
    Result,
    WorkspaceOption,
    command,
    describe,
    options_of,
    summary_of,
)

QUESTIONS: dict[str, Callable[..., Any]] = {
    "info": querying.info,
    "count": querying.count,
    **reproducing.REPLAYABLE,
    "reproduce": reproducing.reproduce,
}
"""The commands that ask an open index. Each takes its `Opened` first."""


def _method(question: Callable[..., Result]) -> Callable[..., Result]:
    @wraps(question)
    def method(index: "OpenIndex", *arguments: Any, **keywords: Any) -> Result:
        return question(index.opened, *arguments, **keywords)

    return method


class OpenIndex:
    """A workspace that stays open between questions, with the query commands as its methods.

    It keeps Lucene's reader, parsed lists and sets of documents, so later questions are quick. Each
    question sees the newest build. Threads may share it.
    """

    info = _method(querying.info)
    count = _method(querying.count)
    evidence = _method(querying.evidence)
    check = _method(querying.check)
    rank = _method(ranking.rank)
    timeline = _method(ranking.timeline)
    discover = _method(discovering.discover)
    reproduce = _method(reproducing.reproduce)
    link = _method(linking.link)

    def __init__(self, workspace: WorkspaceOption = None) -> None:
        self.opened = late.opened.Opened(workspace)

    def close(self) -> None:
        """Free the index's files and memory. Questions that are running finish first."""
        self.opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"litrank.open({str(self.opened.workspace.root)!r})"


@command
def open(workspace: WorkspaceOption = None) -> OpenIndex:
    """Open a workspace for many questions: `with litrank.open() as index: index.rank(...)`."""
    index = OpenIndex(workspace)
    with index.opened.commits.searcher():  # A missing or damaged index fails here, and not later.
        return index


def start_java() -> None:
    """Start Java as litrank needs it. Call this first if you also use pyserini or pyjnius."""
    late.jvm.start()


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
