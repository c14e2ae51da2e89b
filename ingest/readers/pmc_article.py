"""One JATS article to its document, or to one for each abstract of a meeting's book."""

import hashlib
import re

from lxml import etree
from lxml.etree import _Element as Element

from litrank.base import dates
from litrank.base.errors import DataError
from litrank.ingesting.corpus.document import Document, parse_pmcid, parse_pmid
from litrank.ingesting.readers.jats import blocks, flatten
from litrank.ingesting.readers.meeting_books import Abstract, abstracts_of

Named = tuple[str, int | None] | None
"""The PMCID and the version in a file's name."""

_NOT_PUBLICATION = re.compile(
    r"pmc-release|submitted|received|accepted|rev-|retracted|corrected|update"
)
_REVIEWS = ("review-article", "systematic-review")
_RETRACTIONS = ("retraction", "partial-retraction")

_TITLE = etree.XPath("title-group/article-title | title-group/subtitle")
_ABSTRACTS = etree.XPath("abstract | trans-abstract[not(../abstract) or lang('en')]")
_JOURNAL = etree.XPath("(front/journal-meta//journal-title)[1]")
_FIRST_AUTHOR = etree.XPath(
    "(contrib-group/contrib[not(@contrib-type) or contains(@contrib-type, 'author')])[1]"
)
_SUB_ARTICLE_META = etree.XPath("front-stub | front/article-meta")
# Of the back matter: appendices, methods and displays, but not funding or authors' declarations.
_BODY = etree.XPath(
    "body | floats-group | floats-wrap | back/app-group"
    " | back/sec[contains(@sec-type, 'methods') or .//fig or .//table-wrap]"
)
_PROPERTIES = etree.XPath(
    "custom-meta-group/custom-meta[meta-value = 'yes']/meta-name/text()"
    " | related-article/@related-article-type",
    smart_strings=False,
)


def documents_of(article: Element, named: Named) -> list[Document]:
    """The article's documents. Its tree is used up in making them."""
    meta = article.find("front/article-meta")
    if meta is None:
        if article.find("body") is None:
            raise DataError("its <article> has no front and no body, so it is not JATS")
        meta = etree.Element("article-meta")
    parts = list(map(_take_abstract, abstracts_of(article)))
    # What remains of a book's body is a preface or, with no paragraph, the sessions' headings.
    has_preface = parts and article.find("body//p") is not None
    whole = _document(article, meta, named)
    if has_preface or (parts and whole.abstract):
        parts.append(Document("", title=whole.title, abstract=[*whole.abstract, *whole.body]))
    for number, part in enumerate(parts, 1):
        part.id, part.part = f"{whole.pmcid or whole.id}#{number}", number
        part.pmcid, part.version, part.journal = whole.pmcid, whole.version, whole.journal
        part.date, part.date_precision = whole.date, whole.date_precision
    return parts or [whole]


def _document(article: Element, meta: Element, named: Named) -> Document:
    kind, properties = article.get("article-type"), _PROPERTIES(meta)
    ids = {
        item.get("pub-id-type"): (item.text or "").strip()
        for item in meta.iterchildren("article-id", reversed=True)
    }
    document = _text(article, meta)
    document.pmid, document.doi = parse_pmid(ids.get("pmid", "")), ids.get("doi") or None
    document.pmcid, document.version = _pmcid_and_version(ids, named)
    document.id = document.pmid or document.pmcid or _other_id(document)
    document.date = _first_published(meta)
    document.date_precision = dates.precision(document.date)
    document.journal = " ".join(blocks(_JOURNAL(article))) or None
    document.review = kind in _REVIEWS
    document.preprint = kind == "preprint" or "pmc-prop-preprint" in properties
    document.retracted = kind in _RETRACTIONS or "retraction-forward" in properties
    document.erratum = kind == "correction"
    return document


def _text(article: Element, meta: Element) -> Document:
    """A document with the author and the text of an article or a sub-article, and no more."""
    author = _first_author(meta)
    # Headings of an abstract are labels, as in PubMed, and a title's footnote is not the title.
    etree.strip_elements(meta, "title", "label", "fn", with_tail=False)
    flatten(article)
    return Document(
        id="",
        title=": ".join(filter(None, (" ".join(blocks([part])) for part in _TITLE(meta)))),
        abstract=blocks(_ABSTRACTS(meta)),
        body=blocks(_BODY(article)),
        keywords=blocks(meta.iter("kwd", "compound-kwd-part")),
        author=author,
    )


def _take_abstract(elements: Abstract) -> Document:
    """A meeting abstract's text, which is taken out of the book's tree."""
    first = elements[0]
    if first.tag == "sub-article":
        document = _text(first, next(iter(_SUB_ARTICLE_META(first)), etree.Element("front-stub")))
        document.abstract, document.body = [*document.abstract, *document.body], ()
    else:
        author = next(map(_first_author, first.iterchildren("sec-meta")), None)
        for section in elements:
            flatten(section)
        title = " ".join(blocks(first.iterchildren("title")))
        for heading in first.findall("title"):
            heading.clear(keep_tail=True)
        document = Document("", title=title, abstract=blocks(elements), author=author)
    for element in elements:
        element.clear()
    return document


def _first_author(meta: Element) -> str | None:
    for author in _FIRST_AUTHOR(meta):
        # A group's name comes before those of its members.
        for name in author.iter("name", "string-name", "collab", "collab-name"):
            surname = name.find("surname")
            if surname is None:
                etree.strip_elements(name, "contrib-group", "xref", "address", with_tail=False)
                return _words(name) or None
            return f"{_words(surname)} {initials(_words(name.find('given-names')))}".strip() or None
    return None


def _words(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def initials(given_names: str) -> str:
    """`JA` for John A., for Jean-Alain and for JA."""
    names = re.findall(r"[^\W\d]+", given_names)
    return "".join(name if len(name) < 4 and name.isupper() else name[0].upper() for name in names)


def _pmcid_and_version(ids: dict[str | None, str], named: Named) -> tuple[str | None, int]:
    own = [parse_pmcid(ids.get(kind, "")) for kind in ("pmcid", "pmc", "pmcid-ver")]
    pmcid = next((claim[0] for claim in (*own, named) if claim), None)
    versions = (claim[1] for claim in (named, *own) if claim and claim[0] == pmcid)
    return pmcid, next(filter(None, versions), 1)


def _other_id(document: Document) -> str:
    if document.doi:
        return f"doi:{document.doi.lower()}"
    text = "\0".join([document.title, *document.abstract, *document.body])
    return "text:" + hashlib.sha256(text.encode()).hexdigest()[:24]


def _first_published(meta: Element) -> str | None:
    """The earliest date of publication. A collection's date counts only if there is no other."""
    published: list[str | None] = []
    labels: list[str | None] = []
    for element in meta.iterchildren("pub-date"):
        kind = f"{element.get('pub-type')} {element.get('date-type')}"
        if not _NOT_PUBLICATION.search(kind):
            (labels if "collection" in kind else published).append(_date(element))
    return dates.earliest(published) or dates.earliest(labels)


def _date(element: Element) -> str | None:
    parts = {child.tag: child.text for child in element}
    month = parts.get("month") or parts.get("season")
    return (
        dates.from_parts(parts.get("year"), month, parts.get("day"))
        or dates.from_parts(*element.get("iso-8601-date", "").split("-")[:3])
        or dates.from_text(parts.get("string-date") or "")
    )
