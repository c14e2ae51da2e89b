"""PubMed XML to documents and deletions."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import BinaryIO

from lxml import etree
from lxml.etree import _Element as Element

from litrank.base import dates
from litrank.base.errors import DataError
from litrank.ingesting.corpus.document import Deletion, Document, Skipped, parse_pmcid, parse_pmid
from litrank.ingesting.readers.markup import plain_text
from litrank.ingesting.readers.pubmed_text import text_of
from litrank.ingesting.readers.pubmed_xml import ARTICLES, ATTRIBUTES, SETS, Parts, top_level_items

ROOTS = frozenset(SETS + ARTICLES)

_DELETIONS = ("DeleteCitation", "DeleteDocument")

# The mark that each publication type gives. Older files have a type's name but not its id.
_TYPES = {
    "review": {
        "D016454": "Review",
        "D000078182": "Systematic Review",
        "D000098583": "Scoping Review",
        "D017418": "Meta-Analysis",
        "D000099094": "Network Meta-Analysis",
    },
    "preprint": {"D000076942": "Preprint"},
    "retracted": {"D016441": "Retracted Publication", "D016440": "Retraction of Publication"},
    "erratum": {"D016425": "Published Erratum"},
}
MARK_OF_TYPE: dict[str | None, str] = {
    key: mark for mark, types in _TYPES.items() for key in (*types, *types.values())
}
_MARK_OF_LINK: dict[str | None, str] = {
    "RetractionIn": "retracted",
    "RetractionOf": "retracted",
    "ErratumFor": "erratum",
}
_PLACEHOLDERS = ("", "not available", "in process citation")
_LONGEST_PLACEHOLDER = 24

# The usual forms of some parts. Any other form is parsed.
_PMID = re.compile(rb'<PMID Version="1">([1-9][0-9]{0,8})</PMID>')
_IDS = re.compile(rb'<ArticleId\b(?: IdType="(\w++)">([^<&]++)</ArticleId>)?')
_FIRST_AUTHOR = re.compile(
    rb"<[^<]*+<Author(?: ValidYN=.Y.[^>]*+)?>[^<]*+<LastName>([^<&]++)</LastName>[^<]*+"
    rb"(?:<ForeName>[^<]*+</ForeName>[^<]*+)?<Initials>([^<&]*+)</Initials>"
)
_ENTRY_DATE = re.compile(
    rb'PubStatus="pubmed">[^<]*+<Year>(\d++)</Year>[^<]*+<Month>(\d++)</Month>[^<]*+'
    rb"<Day>(\d++)</Day>[^<]*+(?:<Hour>(\d++))?"
)
_PARSER = etree.XMLParser(remove_pis=True, huge_tree=True)


def read_records(stream: BinaryIO, name: str = "") -> Iterator[Document | Deletion | Skipped]:
    """A file's records. One without a PMID is skipped, unless the file has no other."""
    skipped: list[Skipped] = []
    number = 0
    for item in top_level_items(stream):
        if isinstance(item, dict):
            number += 1
            try:
                yield _document(item)
            except DataError as error:
                skipped.append(Skipped(f"{name}: record {number}", str(error)))
            except UnicodeDecodeError:
                raise DataError("malformed XML (it is not UTF-8); get the file again") from None
        elif item.tag in _DELETIONS:
            for pmid in item.iterchildren("PMID"):
                yield Deletion(*_pmid_and_version(pmid))
    if skipped and len(skipped) == number:
        raise DataError(skipped[0].cause)
    yield from skipped


def _document(parts: Parts) -> Document:
    part = parts.get
    if usual := _PMID.match(xml := part("PMID", b"")):
        pmid, version = usual[1].decode(), 1
    else:
        pmid, version = _pmid_and_version(_parsed(xml).find("PMID"))
    ids = _ids(part("ArticleIdList", b""))
    pmcid = parse_pmcid(written) if (written := ids.get("pmc") or ids.get("pmcid")) else None
    document = Document(
        id=pmid,
        date=_first_date(parts, version),
        title=_title(parts),
        abstract=_texts(part("Abstract"), "AbstractText"),
        journal=_journal(part("Title") or part("BookTitle")),
        pmid=pmid,
        pmcid=pmcid[0] if pmcid else None,
        doi=ids.get("doi", "").strip() or None,
        keywords=_texts(part("KeywordList"), "Keyword"),
        mesh=_texts(part("MeshHeadingList"), "DescriptorName"),
        version=version,
        author=_first_author(part("AuthorList")),
    )
    if not document.doi and (xml := part("ELocationID", b"")):
        document.doi = _parsed(xml).findtext("ELocationID[@EIdType='doi']", "").strip() or None
    if not document.abstract and (xml := part("OtherAbstract", b"")):
        english = [other for other in _parsed(xml) if other.get("Language", "eng") == "eng"]
        document.abstract = _parsed_texts(english[0], "AbstractText") if english else []
    for mark in _marks(part("PublicationTypeList") or part("PublicationType", b"")):
        setattr(document, mark, True)
    if (xml := part("CommentsCorrectionsList", b"")) and (b"Retract" in xml or b"Erratum" in xml):
        for link in _parsed(xml)[0]:
            if linked := _MARK_OF_LINK.get(link.get("RefType")):
                setattr(document, linked, True)
    return document


def _parsed(xml: bytes) -> Element:
    """An element that holds a part's elements."""
    return etree.fromstring(b"<part>%b</part>" % xml, _PARSER)


def _texts(xml: bytes | None, name: str) -> list[str]:
    """The text of each element of this name in a part, but for empty ones."""
    if not xml:
        return []
    found = _without_markup(name).findall(xml)
    if all(found) and "&" not in (joined := b"\0".join(found).decode()):
        return list(filter(None, map(str.strip, joined.split("\0"))))
    return _parsed_texts(_parsed(xml), name)


@cache
def _without_markup(name: str) -> re.Pattern[bytes]:
    return re.compile(rf"<{name}\b(?:{ATTRIBUTES}>([^<]*+)</{name}>)?".encode())


def _parsed_texts(holder: Element, name: str) -> list[str]:
    return list(filter(None, map(text_of, list(holder.iter(name)))))


def _values(element: Element) -> dict[object, str | None]:
    """The text of each child, by tag."""
    return {child.tag: child.text for child in element}


def _pmid_and_version(element: Element | None) -> tuple[str, int]:
    if element is None:
        raise DataError("a record has no PMID; get the file again")
    written, version = element.text or "", element.get("Version", "1")
    pmid = parse_pmid(written)
    if not (pmid and version.isdecimal() and len(version) < 5):
        raise DataError(f"a record has no valid PMID (found {written[:20]!r}); get the file again")
    return pmid, int(version)


def _ids(xml: bytes) -> dict[str | None, str]:
    if (b"", b"") not in (found := _IDS.findall(xml)):
        return {kind.decode(): text.decode() for kind, text in found}
    return {item.get("IdType"): item.text or "" for item in _parsed(xml).iter("ArticleId")}


def _title(parts: Parts) -> str:
    title = "".join(_texts(parts.get("ArticleTitle"), "ArticleTitle"))
    if len(title) > _LONGEST_PLACEHOLDER or title.strip("[].").lower() not in _PLACEHOLDERS:
        return title
    others = (_texts(parts.get(name), name) for name in ("VernacularTitle", "BookTitle"))
    return next(filter(None, map("".join, others)), "")


@lru_cache(maxsize=1 << 14)
def _journal(xml: bytes | None) -> str | None:
    return (text_of(_parsed(xml)[0]) or None) if xml else None


@lru_cache(maxsize=1 << 14)
def _marks(xml: bytes) -> set[str]:
    kinds = (kind.get("UI") or kind.text for kind in _parsed(xml).iter("PublicationType"))
    return set(filter(None, map(MARK_OF_TYPE.get, kinds)))


def _first_author(xml: bytes | None) -> str | None:
    if not xml:
        return None
    if usual := _FIRST_AUTHOR.match(xml):
        return (b"%b %b" % usual.groups()).decode().strip()
    for author in _parsed(xml)[0]:
        if author.get("ValidYN") != "N":  # NLM keeps a misprinted name beside the right one.
            name = _values(author)
            if surname := name.get("LastName"):
                return plain_text(f"{surname} {name.get('Initials') or ''}").strip()
            return text_of(author.find("CollectiveName")) or None
    return None


def _first_date(parts: Parts, version: int) -> str | None:
    electronic = _date(parts.get("ArticleDate"))
    # A later version or a chapter has a date of its own. The others may be those of an older text.
    if date := _date(parts.get("ContributionDate")) or (electronic if version > 1 else None):
        return date
    if electronic and b"Electronic-eCollection" in parts.get("Article", b""):
        published: str | None = electronic  # The date is only the label of a collection.
    else:
        published = dates.earliest((_date(parts.get("PubDate")), electronic))
    return dates.earliest((published, _entered(parts.get("History"))))


def _entered(xml: bytes | None) -> str | None:
    """When the record entered PubMed. No paper was published later than that."""
    if not xml:
        return None
    if usual := _ENTRY_DATE.search(xml):
        year, month, day, hour = map(bytes.decode, usual.groups(b""))
    else:
        event = _parsed(xml).find("*/PubMedPubDate[@PubStatus='pubmed']")
        parts = {} if event is None else _values(event)
        year, month, day, hour = (
            parts.get(name) or "" for name in ("Year", "Month", "Day", "Hour")
        )
    date = dates.from_parts(year, month, day)
    # A made-up date has no hour.
    return dates.without_made_up_parts(date) if date and hour in ("", "0", "00") else date


@lru_cache(maxsize=1 << 14)
def _date(xml: bytes | None) -> str | None:
    if not xml:
        return None
    parts = _values(_parsed(xml)[0])
    if "Year" not in parts:
        return dates.from_text(parts.get("MedlineDate") or "")
    month = parts.get("Month") or parts.get("Season")
    return dates.from_parts(parts["Year"], month, parts.get("Day"))
