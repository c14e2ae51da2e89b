"""PMC full text, in files and in packages, to documents."""

import io
import re
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, cast

from isal import igzip

from litrank.base.errors import DataError
from litrank.base.files import MAX_RECORD_BYTES, READ_ERRORS, open_input
from litrank.ingesting.corpus.document import Deletion, Skipped, parse_pmcid
from litrank.ingesting.corpus.records import Record
from litrank.ingesting.readers.pmc_article import documents_of
from litrank.ingesting.readers.pmc_xml import article_elements

_XML_NAME = re.compile(r"(?:^|/)([^./][^/]*)\.n?xml(\.gz)?\Z", re.IGNORECASE)
_IN_ARTICLE_FOLDER = re.compile(r"(?:^|/)(PMC[0-9]+\.[0-9]+)/(.+)")
_WITHDRAWAL = b"""<pmc-articleset><withdrawn id="%b"/></pmc-articleset>\n"""


def is_supplement(name: str) -> bool:
    """Whether a file lies in an article's folder, `PMC123.1/`, and is not the article."""
    found = _IN_ARTICLE_FOLDER.search(name)
    return found is not None and _stem(found[2]) != found[1]


def withdrawal(version: str) -> bytes:
    """What a download puts in place of a version, such as `PMC123.1`, that PMC has withdrawn."""
    return _WITHDRAWAL % version.encode()


def read_articles(stream: BinaryIO, name: str) -> Iterator[Record]:
    """The articles of one XML file. A name such as `PMC123.2.xml` adds to what the XML says.

    A bad article in a set is skipped, unless the file has no good one.
    """
    stem = _stem(name)
    named = parse_pmcid(stem) if stem.upper().startswith("PMC") else None
    skipped: list[Skipped] = []
    number = 0
    for number, element in enumerate(article_elements(stream), 1):
        try:
            if isinstance(element, DataError):
                raise element
            if element.tag == "withdrawn":
                yield _deletion(element.get("id", ""))
            else:
                yield from documents_of(element, named if element.getparent() is None else None)
        except DataError as error:
            skipped.append(Skipped(f"{name}: article {number}", str(error)))
    if not number:
        raise DataError("it holds no article, as in the answer to a failed request; get it again")
    if len(skipped) == number:
        raise DataError(skipped[0].cause)
    yield from skipped


def _deletion(version: str) -> Deletion:
    if not (parsed := parse_pmcid(version)):
        raise DataError("it marks a withdrawal, but names no PMCID; download the article again")
    return Deletion(parsed[0], parsed[1] or 1)


def read_package(path: Path) -> Iterator[Record]:
    """The articles of a tar archive. Damage to the archive may be raised after the last of them."""
    empty = True
    try:
        for name, content in _xml_members(path):
            try:
                records = _read_member(name, content)
            except DataError as error:
                yield Skipped(name, str(error))
            else:
                empty = False
                yield from records
    except (tarfile.TarError, *READ_ERRORS) as error:
        raise DataError(f"the archive is cut short or damaged ({error}); get it again") from None
    if empty:
        raise DataError(
            "the archive holds no readable PMC article; "
            "if it holds PubMed XML or other files, unpack it and give the folder"
        )


def _xml_members(path: Path) -> Iterator[tuple[str, BinaryIO]]:
    """Names and contents. Each content can be read until the next is taken."""
    with open_input(path) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # It would keep every member.
            if member.isfile() and _stem(member.name) and not is_supplement(member.name):
                yield member.name, cast(BinaryIO, archive.extractfile(member))
        # tarfile stops in silence at a missing or damaged header. A whole archive ends in blocks
        # of zeros, and reading them also makes gzip verify its checksum.
        padding = 0
        while block := archive.fileobj.read(tarfile.RECORDSIZE):
            if any(block):
                raise tarfile.ReadError("a member has no valid header")
            padding += len(block)
        if padding < tarfile.BLOCKSIZE:
            raise tarfile.ReadError("its end marker is missing")


def _read_member(name: str, content: BinaryIO) -> list[Record]:
    if not name.lower().endswith(".gz"):
        return list(read_articles(content, name))
    # Read first, so that damage to the archive is not taken for damage to this member.
    compressed = io.BytesIO(content.read(MAX_RECORD_BYTES))
    try:
        return list(read_articles(cast(BinaryIO, igzip.open(compressed)), name))
    except READ_ERRORS as error:
        raise DataError(f"its compressed data is damaged ({error})") from None


def _stem(name: str) -> str:
    """An XML file's name without folder and ending. Other files, and hidden ones, have none."""
    found = _XML_NAME.search(name)
    return found[1] if found else ""
