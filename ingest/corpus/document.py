"""What the readers yield. A `Document` is one line of a corpus file."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote

import msgspec

from litrank.base.dates import precision

PMID_LIMIT = 1 << 40

_PMCID = re.compile(r"(?:PMC)*0*([1-9][0-9]{0,8})(?:\.([0-9]{1,4}))?", re.IGNORECASE)
_PMID = re.compile(
    r"(?:pmid:? *|https?://pubmed\.ncbi\.nlm\.nih\.gov/)?0*([1-9][0-9]{0,8})(?:\.0+|/)?",
    re.IGNORECASE,
)
_DOI = re.compile(
    r"(?:doi:? *|(?P<link>(?:https?://)?(?:dx\.|www\.)?doi\.org/))?(?P<doi>10\.[0-9.]+/\S+)",
    re.IGNORECASE,
)


def parse_pmid(text: str) -> str | None:
    """The PMID in `123`, `PMID: 123`, a link to PubMed, or a spreadsheet's `123.0`."""
    found = _PMID.fullmatch(text.strip())
    return found[1] if found else None


def parse_doi(text: str) -> str | None:
    """The DOI in `10.1/x`, `doi:10.1/x` or a link. It keeps its case, which means nothing."""
    found = _DOI.fullmatch(text.strip())
    if not found:
        return None
    return unquote(found["doi"]) if found["link"] else found["doi"]


def parse_pmcid(text: str) -> tuple[str, int | None] | None:
    """The PMCID and the version in `123`, `PMC123` or `PMC123.2`."""
    found = _PMCID.fullmatch(text.strip())
    return (f"PMC{found[1]}", int(found[2]) if found[2] else None) if found else None


class Document(msgspec.Struct, gc=False):
    """One paper. Each item of `abstract`, `body`, `keywords` and `mesh` is a block."""

    id: str
    date: str | None = None
    date_precision: str | None = None
    title: str = ""
    abstract: Sequence[str] = ()
    body: Sequence[str] = ()
    journal: str | None = None
    pmid: str | None = None
    pmcid: str | None = None
    doi: str | None = None
    keywords: Sequence[str] = ()
    mesh: Sequence[str] = ()
    review: bool = False
    preprint: bool = False
    retracted: bool = False
    version: int = 1
    author: str | None = None
    """The first author, as `Smith JA`."""
    erratum: bool = False
    part: int = 0
    """Counts from 1 through the abstracts of a meeting's book, which share the book's `pmcid`."""

    def __post_init__(self) -> None:
        self.date_precision = precision(self.date)

    @property
    def url(self) -> str | None:
        if self.pmid:
            return f"https://pubmed.ncbi.nlm.nih.gov/{self.pmid}/"
        return self.pmcid and f"https://pmc.ncbi.nlm.nih.gov/articles/{self.pmcid}/"


class ExportRecord(Document, gc=False):
    export: str = ""
    """The name of its source in `exports.toml`, or nothing for a row of the user's own table."""


class OwnRecord(ExportRecord, gc=False):
    """A stored record of an export or a table, which counts for less than NLM's."""

    file: str = ""


def blocks_of(document: Document, field: str) -> Sequence[str]:
    return (document.title,) if field == "title" else getattr(document, field)


class Deletion(NamedTuple):
    """NLM's withdrawal of one version of a record."""

    id: str
    """A PMID, or the PMCID of a withdrawn full text, which leaves the paper's PubMed record."""
    version: int


class Skipped(NamedTuple):
    """An article that could not be read, among others that could."""

    name: str
    cause: str
