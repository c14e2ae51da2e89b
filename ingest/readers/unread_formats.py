"""Formats in which people keep papers and that litrank does not read, each with its remedy."""

import re
from pathlib import Path
from typing import NamedTuple

from litrank.base.errors import DataError
from litrank.base.tables import ending


class UnreadFormat(NamedTuple):
    name: str
    remedy: str
    endings: tuple[str, ...]
    start: str | None = None
    """A pattern that finds it in the start of a file, whatever the file is called."""


_AS_RIS = "export RIS from the database or from a reference manager"
_BY_PMID = "export these PMIDs from PubMed as .nbib, or write the texts as JSONL"
_FORMATS = (
    UnreadFormat("BibTeX", _AS_RIS, (".bib", ".bibtex"), r"^[ \t]*@[A-Za-z]+ *\{[^\n{}=]*,"),
    UnreadFormat("EndNote tagged", _AS_RIS, (".enw",), r"^%0 [A-Z]"),
    UnreadFormat("EndNote library", "export it as XML or RIS", (".enl", ".enlx")),
    UnreadFormat("PubTator", _BY_PMID, (".pubtator",), r"\A\s*\w+\|t\|"),
    UnreadFormat("BioC", _BY_PMID, (".bioc", ".biocxml", ".biocjson"), r'<passage>|"passages" ?:'),
    UnreadFormat("Excel 97 (.xls)", "save it as .xlsx or .csv", (".xls",)),
    UnreadFormat("PDF", "give the paper's XML from PMC, or its text in a table", (".pdf",)),
    UnreadFormat("ZIP", "unpack it first", (".zip",)),
)


def unread_format(path: Path, start: str) -> UnreadFormat | None:
    for form in _FORMATS:
        if ending(path) in form.endings or (form.start and re.search(form.start, start, re.M)):
            return form
    return None


def refuse_unread_format(path: Path, start: str) -> None:
    if form := unread_format(path, start):
        raise DataError(
            f"this is in {form.name} format, which litrank does not read; {form.remedy}"
        )
