"""From the numbers of documents in the index to their records in the corpus."""

import numpy as np

from litrank.base.progress import in_steps
from litrank.base.workspace import Workspace
from litrank.index.commits import REBUILD
from litrank.index.java import Java, using_lucene
from litrank.index.sets import Positions
from litrank.ingest.corpus.document import Document
from litrank.ingest.corpus.records import CorpusReader
from litrank.ingest.corpus.resolve import merge

_DOCUMENTS_A_TURN = 200


class DocumentReader:
    """The documents of one commit of the index. Threads may share it."""

    def __init__(self, workspace: Workspace, reader: Java) -> None:
        self._workspace = workspace
        self._reader = reader

    def read(self, numbers: Positions) -> list[Document]:
        corpus = CorpusReader(self._workspace)
        ordered = np.sort(numbers).tolist()  # Neighbours in the index are neighbours in the corpus.
        documents = {}
        starts = range(0, len(ordered), _DOCUMENTS_A_TURN)
        for start in in_steps(starts, len(starts), "read"):
            turn = ordered[start : start + _DOCUMENTS_A_TURN]
            with using_lucene(self._workspace.index, REBUILD):
                stored = self._reader.storedFields()
                lines = [stored.document(number).get("places") for number in turn]
            for number, line in zip(turn, lines, strict=True):
                paper, *places = line.split()
                rows = zip(places[::2], places[1::2], strict=True)
                records = [corpus.read(name, int(row)) for name, row in rows]
                documents[number] = merge(int(paper), records)
        return [documents[number] for number in numbers.tolist()]
