"""The site's latest results, so that a download or a row's papers need no new count."""

import hashlib
import threading
from typing import Any

import msgspec
import pandas as pd

from litrank.web.answers import Answering
from litrank.web.limits import Refusal

MOST_KEPT_RESULTS, MOST_KEPT_ROWS = 16, 500_000

_ROWS_OF_A_MODEL = MOST_KEPT_ROWS // 3
"""A result of `link` keeps its model, which takes about as much memory as so many rows."""
_CHANGED = "the index or a vocabulary has changed since this result was made; ask again"


class Shown(msgspec.Struct):
    """The result that a page shows. All that it then asks for is of that result, or refused."""

    question: dict[str, Any]
    commit: str
    result: str
    """The digest of its question and its provenance, which has the checksum of each list."""

    def require_commit(self, commit: str) -> None:
        if commit != self.commit:
            raise Refusal(409, _CHANGED)


class KeptResults:
    def __init__(self, answering: Answering) -> None:
        self._answering = answering
        self._lock = threading.Lock()
        self._tables: dict[str, pd.DataFrame] = {}

    def ask(
        self, command: str, question: dict[str, Any], arguments: dict[str, Any]
    ) -> tuple[pd.DataFrame, Shown]:
        table = self._answering.ask(command, arguments)
        record = table.attrs["provenance"]
        result = digest_of([question, {**record, "notices": None}])
        with self._lock:
            self._tables.pop(result, None)
            self._tables[result] = table
            while (
                len(self._tables) > MOST_KEPT_RESULTS
                or sum(map(_size_in_rows, self._tables.values())) > MOST_KEPT_ROWS
            ):
                del self._tables[next(iter(self._tables))]
        return table, Shown(question, digest_of(record["inputs"]), result)

    def recall(self, command: str, shown: Shown) -> pd.DataFrame:
        shown.require_commit(self.newest_commit())
        if (table := self._tables.get(shown.result)) is None:
            arguments = self._answering.arguments(command, shown.question)
            table, made = self.ask(command, shown.question, arguments)
            if made.result != shown.result:
                raise Refusal(409, _CHANGED)
        return table

    def newest_commit(self) -> str:
        with self._answering.index.commits.searcher() as searcher:
            return digest_of(searcher.described_inputs)


def digest_of(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:24]


def _size_in_rows(table: pd.DataFrame) -> int:
    return len(table) + _ROWS_OF_A_MODEL * ("go_id" in table)
