"""Telling what kind of input a file is, and handing it to the reader of that kind."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from lxml import etree

from litrank.base.errors import DataError
from litrank.base.files import READ_ERRORS, open_input
from litrank.base.tables import ending
from litrank.ingesting.corpus.catalog import Kind, Source
from litrank.ingesting.corpus.document import Skipped
from litrank.ingesting.corpus.records import Record
from litrank.ingesting.readers import endnote_xml, own_corpus, pmc, pmc_xml, pubmed
from litrank.ingesting.readers.unread_formats import refuse_unread_format, unread_format

BAD_INPUT = (DataError, etree.XMLSyntaxError, PermissionError, FileNotFoundError, *READ_ERRORS)

_XML = (".xml", ".nxml")
_ARCHIVES = (".tar", ".tgz")
_LARGEST_LOOSE_BYTES = 5_000_000
_LONGEST_PROLOG_BYTES = 1 << 20
_LENIENT_PARSER = etree.XMLParser(resolve_entities=False, recover=True)


def why_not_read(path: Path) -> str | None:
    """What a file that is met in a folder is, if it is not one to read."""
    if pmc.is_supplement(str(path)) or ".filelist." in path.name:
        return "supplement(s) or file list(s) of PMC"
    if ending(path) in (*_XML, *_ARCHIVES) or own_corpus.is_corpus(path):
        return None
    if form := unread_format(path, own_corpus.vague_start(path)):
        return f"file(s) in {form.name} format, which litrank does not read ({form.remedy})"
    return "file(s) of a kind that litrank does not read"


def kind_of(path: Path) -> Kind:
    suffix = ending(path)
    if suffix in own_corpus.SUFFIXES or own_corpus.is_export(path):
        return "own"
    if suffix in _ARCHIVES:
        return "package"
    if suffix not in _XML:
        if path.is_file() and not path.stat().st_size:
            raise DataError("it is empty; check that the export finished")
        refuse_unread_format(path, own_corpus.start_of(path))
        raise DataError(
            "this is no export that litrank knows; give PubMed or PMC XML, RIS, or a table whose "
            "name ends in .csv, .tsv, .xlsx or .jsonl"
        )
    root = _root_name(path)
    if root in pubmed.ROOTS:
        return "pubmed"
    if root == endnote_xml.ROOT:
        return "own"
    if root in pmc_xml.ROOTS and path.stat().st_size > _LARGEST_LOOSE_BYTES:
        return "package"
    if root in pmc_xml.ROOTS or (not root and (suffix == ".nxml" or path.name.startswith("PMC"))):
        return "articles"
    if root:
        refuse_unread_format(path, own_corpus.start_of(path))
        raise DataError(
            f"XML of another kind (its root is <{root}>); give PubMed or PMC XML, or RIS"
        )
    raise DataError(
        "empty, corrupt or not XML; get the file again, or mend its name if .gz is wrong there"
    )


def read_records(path: Path, source: Source) -> Iterator[Record]:
    if source.layout:
        yield from own_corpus.read_corpus(path, source.layout)
    elif ending(path) in _ARCHIVES:
        for record in pmc.read_package(path):
            if isinstance(record, Skipped):
                yield record._replace(name=f"{path}:{record.name}")
            else:
                yield record
    else:
        reader = pubmed.read_records if source.kind == "pubmed" else pmc.read_articles
        with open_input(path) as stream:
            yield from reader(stream, str(path))


def cause_of(error: BaseException) -> str:
    if isinstance(error, etree.XMLSyntaxError):
        detail = pmc_xml.without_line_numbers(error.msg)
        return f"cut or malformed XML ({detail}); get the file again"
    if isinstance(error, READ_ERRORS):
        return f"cut or corrupt gzip data ({error}); get the file again"
    return str(getattr(error, "strerror", error))


def _root_name(path: Path) -> str | None:
    """The name of a file's root element, which is whole once a child has begun.

    A pull parser would keep 14 kB for each file, until the garbage collector next ran.
    """
    start, root = b"", None
    with suppress(etree.XMLSyntaxError, *READ_ERRORS), open_input(path) as stream:
        while len(start) < _LONGEST_PROLOG_BYTES and (more := stream.read(len(start) or 512)):
            start += more
            root = etree.fromstring(start, _LENIENT_PARSER)
            if root is not None and len(root):
                break
    return None if root is None else str(root.tag).rpartition("}")[2]
