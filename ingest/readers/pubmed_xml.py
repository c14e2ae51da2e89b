"""The records of a PubMed file, each as the XML of its parts, quickly and in flat memory.

Parsing costs most of a build's reading, and little of a record is used. So one that is laid out as
NLM's DTD says is cut into its parts by a regular expression. Anything else is left to the parser.
"""

import re
from collections.abc import Iterator
from itertools import count
from typing import BinaryIO

from lxml import etree
from lxml.etree import _Element as Element

from litrank.base.errors import DataError

Parts = dict[str, bytes]
"""The XML of a record's elements by name, from any of the levels in `_LAYOUT`."""

SETS = ("PubmedArticleSet", "PubmedBookArticleSet", "BookDocumentSet", "MedlineCitationSet")
ARTICLES = ("PubmedArticle", "PubmedBookArticle")
MAX_CITATION_BYTES = 50_000_000
ATTRIBUTES = r'(?:[^>"/]++|"[^"]*+")*+'

_CITATIONS = ("MedlineCitation", "BookDocument")
_CHUNK_BYTES = 1 << 17
# Each name is an element that may be missing. With * it may be repeated, and with = it is used.
_LAYOUT = """
    <MedlineCitation> PMID= DateCreated DateCompleted DateRevised
      <Article>=
        <Journal> ISSN <JournalIssue> Volume Issue PubDate= </JournalIssue> Title= ISOAbbreviation
        </Journal>
        ArticleTitle= Pagination ELocationID*= Abstract= AuthorList= Language* DataBankList
        GrantList PublicationTypeList= VernacularTitle= ArticleDate=
      </Article>
      MedlineJournalInfo ChemicalList SupplMeshList CitationSubset* CommentsCorrectionsList=
      GeneSymbolList MeshHeadingList= NumberOfReferences PersonalNameSubjectList OtherID*
      OtherAbstract*= KeywordList*= CoiStatement SpaceFlightMission* InvestigatorList* GeneralNote*
    </MedlineCitation>
    <PubmedData> History= PublicationStatus ArticleIdList= ObjectList
"""
_REPEATED = {*re.findall(r"(\w+)\*=", _LAYOUT), "PublicationType", "ArticleIdList"}
# Another encoding, or entities or namespaces that hold for the whole file, need the parser.
_PLAIN_START = re.compile(
    rb'(?:<\?xml version="1.0"(?: encoding="(?i:utf-8)")?\s*\?>)?\s*(?:<!DOCTYPE[^[>]*>\s*)?<\w+>'
)


def _through_end_of(name: str) -> str:
    """The quickest way to a name's next use is from one of its last capital to the next."""
    start, capital, rest = re.split("([A-Z])(?=[a-z]*$)", name)
    between = rf"(?:[^{capital}]*+{capital}(?!(?<=[</]{start}{capital}){rest}\b))*+"
    return rf"{between}[^{capital}]*+{capital}{rest}>(?<=</{name}>)[^<]*+"


def _pattern(item: str) -> str:
    name, times = item.strip("</>*="), "*+" if "*" in item else "?+"
    if item.startswith("<"):
        pattern = rf'{item.rstrip(">=")}(?: \w++="[^"]*+")*+>[^<]*+'
    else:
        pattern = rf"(?:<{name}\b{ATTRIBUTES}(?:/>[^<]*+|>{_through_end_of(name)})){times}"
    return f"(?P<{name}>{pattern})" if item.endswith("=") else pattern


_RECORD = re.compile(
    rf"<PubmedArticle>[^<]*+{''.join(map(_pattern, _LAYOUT.split()))}"
    rf"(?=<ReferenceList|<\?|</PubmedData){_through_end_of('PubmedData')}</PubmedArticle>".encode()
)


def top_level_items(stream: BinaryIO) -> Iterator[Parts | Element]:
    """The parts of each record, and any other element as it is."""
    cut_out: dict[str | None, Parts] = {}
    numbers = count()

    def stand_in(record: re.Match[bytes]) -> bytes:
        cut_out[number := str(next(numbers))] = record.groupdict()
        return f"<CutOut>{number}</CutOut>".encode()

    chunks = (_RECORD.sub(stand_in, chunk) if plain else chunk for chunk, plain in _chunks(stream))
    for element in _elements(chunks):
        if element.tag == "CutOut" and element.text in cut_out:
            yield cut_out.pop(element.text)
        else:
            yield _parts(element) if element.tag in (*ARTICLES, *_CITATIONS) else element


def _chunks(stream: BinaryIO) -> Iterator[tuple[bytes, bool]]:
    """Pieces that end with a record where they can, and whether all that looks like a tag is."""
    rest, is_plain = b"", None
    while block := stream.read(_CHUNK_BYTES):
        if is_plain is None:
            is_plain = bool(_PLAIN_START.match(block))
        end = block.rfind(b"<PubmedArticle>")
        end = len(block) if end < 0 else end
        chunk, rest = b"".join((rest, memoryview(block)[:end])), block[end:]
        is_plain = is_plain and not _needs_parser(chunk)
        yield chunk, is_plain
    yield rest, bool(is_plain) and not _needs_parser(rest)


def _needs_parser(chunk: bytes) -> bool:
    at = chunk.find(b"!")  # A search for one byte is many times quicker than one for several.
    while at >= 0 and not chunk.startswith((b"<!--", b"<![CDATA"), at - 1):
        at = chunk.find(b"!", at + 1)
    return at >= 0 or b"\r" in chunk or b"\0" in chunk


def _elements(chunks: Iterator[bytes]) -> Iterator[Element]:
    # huge_tree admits a text node over 10 MB, so that the limit below is the only one.
    parser = etree.XMLPullParser(
        ["start"], tag=SETS, remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = None
    pending_bytes = 0
    for chunk in chunks:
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


def _parts(element: Element) -> Parts:
    """An element's own parts outrank those of the levels within it, as a chapter's its book's."""
    own: Parts = {}
    inner: Parts = {}
    for child in element:
        if (name := str(child.tag)) in (*_CITATIONS, "Article", "Journal", "JournalIssue", "Book"):
            inner |= _parts(child) | {name: child.get("PubModel", "").encode()}
            if name == "Book":
                inner.pop("ELocationID", None)
        elif name in ("PubmedData", "PubmedBookData"):
            own = _parts(child)
            own["ArticleIdList"] = inner.get("ArticleIdList", b"") + own.get("ArticleIdList", b"")
        else:
            xml = etree.tostring(child, encoding="utf-8", with_tail=False)
            own[name] = own.get(name, b"") + xml if name in _REPEATED else xml
    return inner | own
