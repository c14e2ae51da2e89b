"""PubMed XML to documents and deletions."""

from collections.abc import Iterator
from typing import BinaryIO

from lxml.etree import _Element as Element

from litrank.base import dates
from litrank.base.errors import DataError
from litrank.ingesting.corpus.document import Deletion, Document, Skipped, parse_pmcid, parse_pmid
from litrank.ingesting.readers.markup import plain_text
from litrank.ingesting.readers.pubmed_text import text_of
from litrank.ingesting.readers.pubmed_xml import SETS, top_level_elements

_ARTICLES = ("PubmedArticle", "PubmedBookArticle")
ROOTS = frozenset(SETS + _ARTICLES)

_CITATIONS = ("MedlineCitation", "BookDocument")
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

_Children = dict[object, Element]


def read_records(stream: BinaryIO, name: str = "") -> Iterator[Document | Deletion | Skipped]:
    """A file's records. One without a PMID is skipped, unless the file has no other."""
    skipped: list[Skipped] = []
    number = 0
    for element in top_level_elements(stream):
        tag = element.tag
        if tag in _ARTICLES or tag in _CITATIONS:
            number += 1
            try:
                yield _article(element) if tag in _ARTICLES else _document(element, {})
            except DataError as error:
                skipped.append(Skipped(f"{name}: record {number}", str(error)))
        elif tag in _DELETIONS:
            for pmid in element.iterchildren("PMID"):
                yield Deletion(*_pmid_and_version(pmid))
    if skipped and len(skipped) == number:
        raise DataError(skipped[0].cause)
    yield from skipped


def _article(element: Element) -> Document:
    parts = _children(element)
    citation = parts.get("MedlineCitation", parts.get("BookDocument"))
    if citation is None:
        raise DataError("a record has no MedlineCitation; get the file again")
    return _document(citation, _children(parts.get("PubmedData", parts.get("PubmedBookData"))))


def _document(citation: Element, pubmed_data: _Children) -> Document:
    parts = _children(citation)
    pmid, version = _pmid_and_version(parts.get("PMID"))
    # A book chapter holds directly what an article holds in its Article element.
    article_element = parts.get("Article", citation)
    article = _children(article_element)
    source = _children(article.get("Journal", article.get("Book")))
    ids = {}
    for holder in (parts, pubmed_data):
        for item in holder.get("ArticleIdList", ())[:]:
            ids[item.get("IdType")] = item.text or ""
    pmcid = parse_pmcid(written) if (written := ids.get("pmc") or ids.get("pmcid")) else None
    # A later version or a chapter has a date of its own. The others may be those of an older text.
    date = _date(
        article.get("ContributionDate", article.get("ArticleDate") if version > 1 else None)
    )
    if not date:
        published = _published(article, source, article_element.get("PubModel"))
        date = dates.earliest((published, _entered(pubmed_data.get("History"))))
    document = Document(
        id=pmid,
        date=date,
        title=_title(article, source),
        abstract=_abstract(article.get("Abstract")),
        journal=text_of(source.get("Title", source.get("BookTitle"))) or None,
        pmid=pmid,
        pmcid=pmcid[0] if pmcid else None,
        doi=ids.get("doi", "").strip() or None,
        keywords=_keywords(citation) if "KeywordList" in parts else [],
        mesh=_descriptors(parts.get("MeshHeadingList")),
        version=version,
        author=_first_author(article.get("AuthorList", source.get("AuthorList"))),
    )
    if not document.doi and "ELocationID" in article:
        document.doi = article_element.findtext("ELocationID[@EIdType='doi']", "").strip() or None
    if not document.abstract and "OtherAbstract" in parts:
        others = citation.iterchildren("OtherAbstract")
        english = (other for other in others if other.get("Language", "eng") == "eng")
        document.abstract = _abstract(next(english, None))
    types = article.get("PublicationTypeList")
    for kind in citation.iterchildren("PublicationType") if types is None else types[:]:
        if mark := MARK_OF_TYPE.get(kind.get("UI") or kind.text):
            setattr(document, mark, True)
    for link in parts.get("CommentsCorrectionsList", ()):
        if mark := _MARK_OF_LINK.get(link.get("RefType")):
            setattr(document, mark, True)
    return document


def _children(element: Element | None) -> _Children:
    """Children by tag, which is several times quicker than a `find` for each."""
    # A slice is quicker than lxml's iterator.
    return {} if element is None else {child.tag: child for child in element[:]}


def _values(element: Element) -> dict[object, str | None]:
    """The text of each child, by tag."""
    return {child.tag: child.text for child in element[:]}


def _pmid_and_version(element: Element | None) -> tuple[str, int]:
    if element is None:
        raise DataError("a record has no PMID; get the file again")
    written, version = element.text or "", element.get("Version", "1")
    pmid = parse_pmid(written)
    if not (pmid and version.isdecimal() and len(version) < 5):
        raise DataError(f"a record has no valid PMID (found {written[:20]!r}); get the file again")
    return pmid, int(version)


def _title(article: _Children, source: _Children) -> str:
    title = text_of(article.get("ArticleTitle"))
    if len(title) > _LONGEST_PLACEHOLDER or title.strip("[].").lower() not in _PLACEHOLDERS:
        return title
    return text_of(article.get("VernacularTitle")) or text_of(source.get("BookTitle"))


def _abstract(element: Element | None) -> list[str]:
    if element is None:
        return []
    return [text for part in element[:] if part.tag == "AbstractText" and (text := text_of(part))]


def _keywords(citation: Element) -> list[str]:
    lists = citation.iterchildren("KeywordList")
    return [text for keywords in lists for keyword in keywords[:] if (text := text_of(keyword))]


def _descriptors(headings: Element | None) -> list[str]:
    if headings is None:
        return []
    if not len(headings):  # The list was shortened.
        return [] if (text := headings.text or "").isspace() else text.splitlines()
    return [name.text for name in headings.iter("DescriptorName") if name.text]


def _first_author(authors: Element | None) -> str | None:
    if authors is None:
        return None
    if not len(authors):  # The list was shortened.
        return plain_text(authors.text or "").strip() or None
    for author in authors[:]:
        if author.get("ValidYN") != "N":  # NLM keeps a misprinted name beside the right one.
            name = _values(author)
            if surname := name.get("LastName"):
                return plain_text(f"{surname} {name.get('Initials') or ''}").strip()
            return text_of(author.find("CollectiveName")) or None
    return None


def _published(article: _Children, source: _Children, model: str | None) -> str | None:
    electronic = _date(article.get("ArticleDate"))
    if electronic and model == "Electronic-eCollection":
        return electronic  # The issue's date is only the label of a collection.
    issue = _children(source["JournalIssue"]) if "JournalIssue" in source else source
    printed = _date(issue.get("PubDate"))
    return dates.earliest((printed, electronic)) if electronic else printed


def _entered(history: Element | None) -> str | None:
    """When the record entered PubMed. No paper was published later than that."""
    if history is None:
        return None
    if not len(history):  # The list was shortened.
        return _entry_date(*(history.text or "").split()[:4])
    event = history.find("PubMedPubDate[@PubStatus='pubmed']")
    parts = {} if event is None else _values(event)
    return _entry_date(*map(parts.get, ("Year", "Month", "Day", "Hour")))


def _entry_date(*parts: str | None) -> str | None:
    """The parts are the year, month, day and hour. A made-up date has no hour."""
    date, has_hour = dates.from_parts(*parts[:3]), set(parts[3:]) - {None, "0", "00"}
    return dates.without_made_up_parts(date) if date and not has_hour else date


def _date(element: Element | None) -> str | None:
    if element is None:
        return None
    parts = _values(element)
    if "Year" not in parts:
        return dates.from_text(parts.get("MedlineDate") or "")
    month = parts.get("Month") or parts.get("Season")
    return dates.from_parts(parts["Year"], month, parts.get("Day"))
