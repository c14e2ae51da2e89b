"""One document from the records of a paper."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from litrank.base import dates
from litrank.ingesting.corpus.document import PMID_LIMIT, Document, OwnRecord, blocks_of
from litrank.ingesting.corpus.keys import LEAST_HASH, pmcid_of

_TEXT = {"title": "abstract", "abstract": "abstract", "body": "body"}
"""Where a further text of each field goes."""


def merge(paper: int, records: Sequence[Document]) -> Document:
    """Each part comes from the first record that has it, and the user's further texts are added."""
    document = records[0]
    if len(records) > 1:
        parts: dict[str, Any] = {
            name: next(
                filter(None, (getattr(record, name) for record in records)), getattr(document, name)
            )
            for name in Document.__struct_fields__
        }
        parts["date"] = _date(records)
        document = Document(**parts)
        _add_texts(document, [record for record in records if isinstance(record, OwnRecord)])
    if paper < PMID_LIMIT:
        document.id = document.pmid = str(paper)
    elif paper < LEAST_HASH:  # Any PMID that this full text gave is another paper's.
        document.id, document.pmid = pmcid_of(paper), None
    return document


def _date(records: Sequence[Document]) -> str | None:
    """The earliest date of NLM's XML, or else of PubMed's exports, or else the latest of all.

    Other exports often fill in January 1 for a year, which must not carry a paper past a cut-off.
    """
    own = [record for record in records if isinstance(record, OwnRecord)]
    return (
        dates.earliest(record.date for record in records if not isinstance(record, OwnRecord))
        or dates.earliest(record.date for record in own if record.export.startswith("PubMed's"))
        or max(record.date or "" for record in records)
        or None
    )


def _add_texts(document: Document, own: Sequence[OwnRecord]) -> None:
    """Add what is mostly new. Records of one file are seldom copies, so they keep more."""
    known = {block for field in _TEXT for block in blocks_of(document, field)}
    others = [
        (record, field, block)
        for record in own
        for field in _TEXT
        for block in blocks_of(record, field)
        if block and block not in known
    ]
    words = _words(" ".join(known)) if others else set()
    in_file = Counter(record.file for record in own)
    for record, field, block in others:
        new = _words(block) - words
        is_wanted = 2 * len(new) > len(_words(block))
        if in_file[record.file] > 1:
            is_wanted |= not record.export or (field == "title" and bool(new))
        if is_wanted and block not in known:
            setattr(document, _TEXT[field], [*getattr(document, _TEXT[field]), block])
            known.add(block)
            words |= new


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
