"""A result to bytes. A page's papers are read from the index that made the result."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

import pandas as pd

from litrank.base.errors import DataError, collecting_notices, notice
from litrank.indexing.search.searcher import Searcher
from litrank.open_index.opened import Opened
from litrank.report.destination import deliver, is_stream
from litrank.report.formats import Format, choose_format
from litrank.report.scorecard import score_notices
from litrank.report.sections import Section, sections_of
from litrank.report.writing import chunks


def save(table: pd.DataFrame, path: Path | None, format: str | None) -> None:
    sections, provenance = sections_of(table), table.attrs.get("provenance", {})
    chosen = choose_format(provenance.get("command"), path, format)
    deliver(_chunks(None, table, chosen), path, provenance, chosen)
    if sections[0].command == "reproduce" and not (chosen == "table" and is_stream(path)):
        for line in score_notices(sections, provenance):
            notice(line)


def as_bytes(index: Opened, table: pd.DataFrame, format: Format) -> bytes:
    """What `save` would write."""
    return b"".join(_chunks(index, table, format))


@contextmanager
def searcher_of(index: Opened | None, section: Section) -> Iterator[Searcher]:
    """The commit that a result was made from. Without an open index, the result's own is opened."""
    assert section.asked
    # The notices were given when the result was made.
    with collecting_notices(quiet=True), ExitStack() as stack:
        index = index or stack.enter_context(closing(Opened(section.asked.workspace)))
        searcher = stack.enter_context(index.commits.searcher())
        if searcher.described_inputs != section.record["inputs"]:
            raise DataError(
                f"{index.workspace.root}: the index has changed since this result was made, so "
                "its evidence would not match; make the result again"
            )
        yield searcher


def _chunks(index: Opened | None, table: pd.DataFrame, format: Format) -> Iterable[bytes]:
    return chunks(table, format, partial(searcher_of, index))
