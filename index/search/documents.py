"""From the numbers of documents in the index to their records in the corpus."""

import numpy as np

from litrank.base.progress import in_steps
from litrank.base.workspace import Workspace
from litrank.indexing.lucene.commits import Commit
from litrank.indexing.sets import Positions
from litrank.ingesting.corpus.document import Document
from litrank.ingesting.corpus.merging import merge
from litrank.ingesting.corpus.records import CorpusReader, Place

_DOCUMENTS_A_TURN = 200


class DocumentReader:
    """The documents of one commit of the index. Threads may share it."""

    def __init__(self, workspace: Workspace, commit: Commit) -> None:
        self._commit = commit
        self._corpus = CorpusReader(workspace)

    def read(self, numbers: Positions) -> list[Document]:
        ordered = np.sort(numbers).tolist()  # Neighbours in the index are neighbours in the corpus.
        documents: dict[int, Document] = {}
        starts = range(0, len(ordered), _DOCUMENTS_A_TURN)
        for start in in_steps(starts, "read"):
            turn = ordered[start : start + _DOCUMENTS_A_TURN]
            papers = list(map(_parsed, self._commit.places(turn)))
            records = self._corpus.read_scattered(each for _, places in papers for each in places)
            for number, (paper, places) in zip(turn, papers, strict=True):
                documents[number] = merge(paper, [records[place] for place in places])
        return [documents[number] for number in numbers.tolist()]


def _parsed(stored: str) -> tuple[int, list[Place]]:
    """A paper's key, and the places of its records."""
    paper, *places = stored.split()
    return int(paper), list(zip(places[::2], map(int, places[1::2]), strict=True))
