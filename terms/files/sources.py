"""Opening whatever holds names, and telling what it is."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from litrank.base.errors import DataError
from litrank.base.files import MAX_RECORD_BYTES
from litrank.base.tables import WORKBOOKS, ending, naming, open_text
from litrank.terms.files.code_fences import unfenced
from litrank.terms.files.entries import TermList
from litrank.terms.files.name_tables import NameTable, parse_names, read_workbook
from litrank.terms.files.python_lists import read_object
from litrank.terms.files.totals import without_total
from litrank.terms.files.vocabularies import gene_table, is_mesh, mesh_vocabulary, text_vocabulary

Source = str | os.PathLike[str] | Iterable[str] | Mapping[str, str | Iterable[str]]
"""A path, `-` for standard input, strings, a dict of aliases, a DataFrame, a Series or an Index."""

_CHUNK_CHARACTERS = 1 << 16
_INVISIBLE = ("\ufeff", "\u200b")
_UNREAD_ENDINGS = {
    **dict.fromkeys((".zip", ".tar", ".tgz", ".bz2", ".xz"), "unpack it first"),
    **dict.fromkeys((".ods", ".numbers", ".rds", ".parquet"), "save the table as .xlsx or .csv"),
}
# Without this check, each line of such a file would pass for a name.
_OTHER_FORMATS = {
    "a web page": r"<!doctype html|<html",
    "XML other than MeSH's desc or supp file": r"<[?!]|<[\w:]+(?:>\s*<|\s+xmlns)",
    "JSON": r'\{\s*"|\[\s*["{]',
    "RDF or OWL": r"@prefix |prefix\(|<https?://",
    "MeSH in its ASCII format": r"\*NEWRECORD",
    "RTF": r"\{\\rtf",
    "a pointer of Git LFS": r"version https://git-lfs",
}


@contextmanager
def open_source(source: Source, column: str | None = None) -> Iterator[TermList | NameTable]:
    """A finished list, or a table whose columns are still to be chosen. Errors name the source."""
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        name = "standard input" if str(path) == "-" else str(path)
        with naming(name):
            found = _read_file(name, path, column)
    else:
        found = read_object(source)
    with naming(found.name):
        if isinstance(found, NameTable) and found.header and column is None:
            found = gene_table(found.name, found.header, found.rows) or found
        yield without_total(found) if isinstance(found, NameTable) else found


def _read_file(name: str, path: Path, column: str | None) -> TermList | NameTable:
    if ending(path) in WORKBOOKS:
        return read_workbook(path, column)
    if remedy := _UNREAD_ENDINGS.get(ending(path)):
        raise DataError(f"{ending(path)} files are not read; {remedy}")
    with open_text(path) as stream:
        start = stream.read(_CHUNK_CHARACTERS)
        if is_mesh(start):
            rest = iter(partial(stream.read, _CHUNK_CHARACTERS), "")
            return mesh_vocabulary(name, start, rest)
        _refuse_other_formats(start)
        text = start + stream.read(MAX_RECORD_BYTES)
    if len(text) > MAX_RECORD_BYTES:
        remedy = "check that this is the right file"
        if start.startswith("#tax_id"):
            remedy = "use the gene_info of one species, such as Homo_sapiens.gene_info.gz"
        raise DataError(f"larger than the limit of {MAX_RECORD_BYTES // 1_000_000} MB; {remedy}")
    for character in _INVISIBLE:
        text = text.replace(character, "")
    text = unfenced(name, text.replace("\xa0", " "))
    _refuse_other_formats(text[:_CHUNK_CHARACTERS])  # A fence may have hidden one.
    # With `column=`, a gene table is read as any other table is.
    found = text_vocabulary(name, text, ending(path), genes=column is None)
    return found or parse_names(name, text, path, column)


def _refuse_other_formats(start: str) -> None:
    for description, pattern in _OTHER_FORMATS.items():
        if re.match(pattern, start.lstrip(), re.IGNORECASE):
            raise DataError(
                f"this is {description}, which is not read as a list; give one name a line, "
                "a table, gene_info, HGNC's TSV, MeSH's XML, OBO or GMT"
            )
