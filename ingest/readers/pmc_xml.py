"""The `article` elements of a PMC file, parsed without its DTD and in flat memory."""

import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import Any, BinaryIO

from lxml import etree
from lxml.etree import _Element as Element

from litrank.base.errors import DataError
from litrank.base.files import MAX_RECORD_BYTES
from litrank.ingesting.readers.jats import make_plain
from litrank.ingesting.readers.long_articles import condense
from litrank.ingesting.readers.markup import NAMED_CHARACTERS

ROOTS = frozenset({"article", "pmc-articleset", "OAI-PMH"})

_CHUNK_BYTES = 1 << 20
_LONG_ARTICLE_BYTES = 2_000_000
_LONGEST_HEAD_BYTES = 100_000
_RECORDS = ("{*}article", "withdrawn")
_SETS = ("pmc-articleset", "{*}OAI-PMH")
_ARTICLE_START = re.compile(rb"<article[\s/>]")
_REFERENCES = re.compile(rb"<ref-list(?: [^>/]*)?>")
# libxml2 reports nothing while it waits for the end of an entity, a comment or a quote.
_NO_END = "a tag or an entity in the article has no end"
_SET_END = re.compile(rb"</(?:pmc-articleset|OAI-PMH)>\Z")
# huge_tree admits a text node over 10 MB. libxml2 still bounds nesting and entity expansion.
# collect_ids must stay on: switching it off makes libxml2 load the DTD.
_OPTIONS: dict[str, Any] = {
    "resolve_entities": False,
    "huge_tree": True,
    "remove_comments": True,
    "remove_pis": True,
}
_ENTITY = re.compile(rb"&(?!#|lt;|gt;|amp;)([A-Za-z0-9]+;)")
# An entity, or the start tag of an article, that the end of a chunk has divided.
_UNFINISHED = re.compile(rb"[&<][A-Za-z0-9]*\Z")


def article_elements(stream: BinaryIO) -> Iterator[Element | DataError]:
    """Each article or mark of a withdrawal, or the fault of an article that others may follow.

    An element has no namespace and no entities, and is valid until the next is taken.
    """
    chunks = _chunks(stream)
    start = list(islice(chunks, 2))
    if len(start) == 1:  # Nearly every file. Parsing it in one go is quicker.
        try:
            root = etree.fromstring(_without_references(start[0]), etree.XMLParser(**_OPTIONS))
        except etree.XMLSyntaxError:
            pass  # The slower way finds out whether any of it can be read.
        else:
            _check_root(root)
            yield from map(_plain, [root] if root.tag == "article" else list(root.iter(*_RECORDS)))
            return
    yield from _streamed(chain(start, chunks))


def _without_references(xml: bytes) -> bytes:
    """They are never read, and hold half of an article's elements."""
    if not (start := _REFERENCES.search(xml)):
        return xml
    references, end, rest = xml[start.end() :].partition(b"</ref-list>")
    is_doubtful = any(mark in references for mark in (b"-->", b"]]>", b"</article>"))
    return xml if is_doubtful else xml[: start.end()] + end + rest


def _streamed(chunks: Iterator[bytes]) -> Iterator[Element | DataError]:
    """After a fault in a set, a new parser is given the file's head and then the next article."""
    head = ending = b""
    in_head = True
    parser: _Parser | None = _Parser()
    for piece in _split_at_articles(chunks):
        starts_article = _ARTICLE_START.match(piece) is not None
        in_head = in_head and not starts_article
        if in_head and len(head) < _LONGEST_HEAD_BYTES:
            head += piece
        ending = (ending + piece[-200:]).rstrip()[-200:]
        if parser and starts_article and parser.has_ended:
            raise DataError("it is several XML files joined into one; give them one by one")
        if parser and starts_article and parser.is_in_article_of_set:
            yield _malformed(_NO_END)
            parser = None
        if parser is None:
            if not starts_article:
                continue
            parser, piece = _Parser(), head + piece
        try:
            yield from parser.feed(piece)
        except DataError as fault:
            if in_head or not parser.is_set:
                raise
            yield fault
            parser = None
    if parser and not parser.is_in_article_of_set:
        parser.close()
    elif not _SET_END.search(ending):
        raise _malformed("the set is cut short")
    elif parser:
        yield _malformed(_NO_END)


class _Parser:
    """Parses a file piece by piece, and holds no more than one article."""

    def __init__(self) -> None:
        self.is_set = self.has_ended = False
        self._probe: etree.XMLPullParser | None = etree.XMLPullParser(["start"], **_OPTIONS)
        self._parser = etree.XMLPullParser(["start", "end"], tag=(*_RECORDS, *_SETS), **_OPTIONS)
        self._article: Element | None = None
        self._article_bytes = 0

    @property
    def is_in_article_of_set(self) -> bool:
        return self.is_set and self._article is not None

    def feed(self, piece: bytes) -> Iterator[Element]:
        self._article_bytes += len(piece)
        if self._article_bytes > MAX_RECORD_BYTES:
            raise DataError(
                f"an article is larger than the limit of {MAX_RECORD_BYTES:,} bytes; leave it out"
            )
        try:
            self._look_at_root(piece)
            self._parser.feed(piece)
        except etree.XMLSyntaxError as error:
            raise _malformed(error.msg) from None
        for event, article in self._parser.read_events():
            self.has_ended = event == "end" and article.getparent() is None
            if self.is_set and article.getparent() is None:
                continue
            self._article = article if event == "start" else None
            if event == "end":
                yield _plain(article)
                self._article_bytes = 0
                article.clear(keep_tail=True)
                _forget_before(article)
        if self._article is not None and self._article_bytes > _LONG_ARTICLE_BYTES:
            condense(self._article, is_open=True)

    def close(self) -> None:
        try:
            self._parser.close()
        except etree.XMLSyntaxError as error:
            # A prefix such as xlink: that was never declared is an error, but not a fatal one.
            log = self._parser.feed_error_log
            if not log or log.filter_from_fatals():
                raise _malformed(error.msg) from None

    def _look_at_root(self, piece: bytes) -> None:
        if self._probe:
            self._probe.feed(piece)
            for _, root in self._probe.read_events():
                self.is_set = _check_root(root) != "article"
                self._probe = None
                break


def without_line_numbers(fault: str) -> str:
    """A parser is not given all of a file, so the numbers in its messages would mislead."""
    return " ".join(re.sub(r",? line \d+(, column \d+)?", "", fault).split())


def _malformed(fault: str) -> DataError:
    cause = without_line_numbers(fault)
    return DataError(f"it is not well-formed XML ({cause}); get the file again")


def _split_at_articles(chunks: Iterator[bytes]) -> Iterator[bytes]:
    for chunk in chunks:
        starts = [found.start() for found in _ARTICLE_START.finditer(chunk)]
        for start, end in pairwise([0, *starts, len(chunk)]):
            if end > start:
                yield chunk[start:end]


def _forget_before(element: Element) -> None:
    while (parent := element.getparent()) is not None:
        del parent[: parent.index(element)]
        element = parent


def _check_root(root: Element) -> str:
    name = str(root.tag).rpartition("}")[2]
    if name not in ROOTS:
        raise DataError(f"its root element is <{name}>, so it is not a PMC article; leave it out")
    return name


def _chunks(stream: BinaryIO) -> Iterator[bytes]:
    unfinished = b""
    while chunk := stream.read(_CHUNK_BYTES):
        chunk = unfinished + chunk
        found = _UNFINISHED.search(chunk[-40:])
        unfinished = found[0] if found else b""
        yield _ENTITY.sub(_by_number, chunk.removesuffix(unfinished))
    if unfinished:
        yield unfinished


def _by_number(entity: re.Match[bytes]) -> bytes:
    characters = NAMED_CHARACTERS.get(entity[1].decode(), "")
    return b"".join(b"&#%d;" % ord(character) for character in characters) or entity[0]


def _plain(article: Element) -> Element:
    if namespace := "".join(str(article.tag).rpartition("}")[:2]):
        for element in article.iter(f"{namespace}*"):
            element.tag = str(element.tag).removeprefix(namespace)
    make_plain(article)
    return article
