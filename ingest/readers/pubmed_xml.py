"""The records of a PubMed file as elements, parsed quickly and in flat memory.

Three quarters of a file are lists of which little or nothing is read. They are shortened before
they cost any parsing. A list that is in any doubt (nested, laid out another way, after a comment)
is left whole, so the reader takes both forms.
"""

import re
from collections.abc import Callable, Iterator
from typing import BinaryIO

from lxml import etree
from lxml.etree import _Element as Element

from litrank.base.errors import DataError

SETS = ("PubmedArticleSet", "PubmedBookArticleSet", "BookDocumentSet", "MedlineCitationSet")
MAX_CITATION_BYTES = 50_000_000

_CHUNK_BYTES = 1 << 17
_DESCRIPTOR = re.compile(rb"<DescriptorName[^>]*>([^<]*)")
_FIRST_AUTHOR = re.compile(
    rb"\s*+<Author(?: ValidYN=.Y.[^>]*+)?>\s*+<LastName>([^<]*+)</LastName>\s*+"
    rb"(?:<ForeName>[^<]*+</ForeName>\s*+)?<Initials>([^<]*+)</Initials>"
)
_ENTRY_DATE = re.compile(
    rb'PubStatus="pubmed">\s*+<Year>(\d++)</Year>\s*+<Month>(\d++)</Month>\s*+'
    rb"<Day>(\d++)</Day>\s*+(?:<Hour>(\d++))?"
)


def top_level_elements(stream: BinaryIO) -> Iterator[Element]:
    # huge_tree admits a text node over 10 MB, so that the limit below is the only one.
    parser = etree.XMLPullParser(
        ["start"], tag=SETS, remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = None
    pending_bytes = 0
    for chunk in _with_short_lists(stream):
        parser.feed(chunk)
        pending_bytes += len(chunk)
        for _, element in parser.read_events():
            root = element if root is None else root
        if root is not None and len(root) > 1:
            yield from root[:-1]  # The last one may be unfinished.
            del root[:-1]
            pending_bytes = 0
        if pending_bytes > MAX_CITATION_BYTES:
            raise DataError(
                f"a record is larger than the limit of {MAX_CITATION_BYTES:,} bytes; "
                "take it out of the file"
            )
    root = parser.close()
    yield from root if root.tag in SETS else [root]


def _with_short_lists(stream: BinaryIO) -> Iterator[bytes]:
    """Pieces that end with a record where they can, so that few lists are split."""
    rest, in_doubt = b"", False
    while block := stream.read(_CHUNK_BYTES):
        end = block.rfind(b"</PubmedArticle>")
        end = len(block) if end < 0 else end
        chunk, rest = b"".join((rest, memoryview(block)[:end])), block[end:]
        in_doubt = in_doubt or _has_comment(chunk)  # What looks like a tag may then be text.
        yield chunk if in_doubt else _shortened(chunk)
    yield rest


def _has_comment(chunk: bytes) -> bool:
    at = chunk.find(b"!")  # A search for one byte is many times quicker than one for several.
    while at >= 0 and not chunk.startswith((b"<!--", b"<![CDATA"), at - 1):
        at = chunk.find(b"!", at + 1)
    return at >= 0


def _shortened(chunk: bytes) -> bytes:
    kept: list[bytes] = []
    start = position = 0
    while found := _LIST.search(chunk, position):
        name, (opening, position) = found[1], found.span()
        end_tag, shorten = b"</%b>" % name, _SHORTENERS[name]
        end = chunk.find(name, position) - 2
        if not chunk.startswith(end_tag, end):
            continue
        short = shorten(chunk, position, end) if shorten else b""
        if short is not None:
            kept += chunk[start:opening], short
            start = position = end + len(end_tag)
    kept.append(chunk[start:])
    return b"".join(kept)


def _first_author(chunk: bytes, start: int, end: int) -> bytes | None:
    """The first author's surname and initials, as the list's own text."""
    found = _FIRST_AUTHOR.match(chunk, start, end)
    return found and b"<AuthorList>%b %b</AuthorList>" % found.groups()


def _entry_date(chunk: bytes, start: int, end: int) -> bytes | None:
    """The year, month, day and hour of the entry into PubMed, as the list's own text."""
    found = _ENTRY_DATE.search(chunk, start, end)
    return found and b"<History>%b %b %b %b</History>" % found.groups(b"0")


def _descriptors(chunk: bytes, start: int, end: int) -> bytes:
    """All of a record's MeSH descriptors as the list's own text, a line each."""
    lines = b"\n".join(_DESCRIPTOR.findall(chunk, start, end))
    return b"<MeshHeadingList>%b</MeshHeadingList>" % lines


_SHORTENERS: dict[bytes, Callable[[bytes, int, int], bytes | None] | None] = {
    b"AuthorList": _first_author,
    b"History": _entry_date,
    b"MeshHeadingList": _descriptors,
    b"ReferenceList": None,
    b"ChemicalList": None,
    b"GrantList": None,
    b"InvestigatorList": None,
    b"MedlineJournalInfo": None,
    b"DateCompleted": None,
    b"DateRevised": None,
}
"""For each list, what gives its short form. A list with None is dropped."""
_LIST = re.compile(rb"<(%b)(?: [^>/]*+)?>" % b"|".join(_SHORTENERS))
