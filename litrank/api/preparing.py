"""Keeping a workspace's dates and vocabularies ready, so that a first ranking is quick."""

from collections import deque

from litrank.api.open_index import OpenIndex
from litrank.base.errors import LitrankError, collecting_notices, notice
from litrank.base.question import Selection
from litrank.base.workspace import Workspace


def prepare(workspace: Workspace) -> None:
    """Only the segments that are new are searched."""
    selection = Selection()
    with OpenIndex(workspace.root) as index, index.commits.searcher() as searcher:
        _ = searcher.columns.dates, searcher.columns.live  # Reading puts them in the cache.
        for name, path in index.lists.vocabularies().items():
            try:
                with collecting_notices(quiet=True):
                    terms = index.lists.parsed(path, None, selection, lambda: None).terms
                    deque(searcher.blocks(terms, selection.fields), maxlen=0)
            except LitrankError as error:
                notice(f"the vocabulary {name} is not ready: {error}")
