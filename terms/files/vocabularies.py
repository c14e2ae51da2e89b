"""Recognising a vocabulary or a file of gene sets by its content, and reading it."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from litrank.base.errors import DataError, abridged, notice
from litrank.base.tables import HEADER_LINES, SEPARATORS, Row, split_line, text_table
from litrank.ingesting.download.headings import is_saved
from litrank.terms.files.cells import MISSING, are_numbers
from litrank.terms.files.entries import Entry, Kind, TermList, other_names
from litrank.terms.files.gene_tables import gene_reader
from litrank.terms.files.mesh import read_mesh
from litrank.terms.files.obo import is_obo, missing_parents, parse_obo

_MESH_ROOT = re.compile(r"<(?:Descriptor|Supplemental)RecordSet\b")
_CREDIT_OF_0_2 = ", chosen by litrank. Courtesy of the U.S. National Library of Medicine. -->"
_SET_DESCRIPTION = re.compile(r"https?://\S+|na|")
_MEMBER_WEIGHT = re.compile(r",-?[0-9.]+$")  # Enrichr writes `TP53,1.0`.


def is_mesh(start: str) -> bool:
    return is_saved(start) or _MESH_ROOT.search(start) is not None


def mesh_vocabulary(name: str, start: str, rest: Iterable[str]) -> TermList:
    found = _vocabulary(name, "vocabulary", read_mesh(start, rest))
    return replace(found, outdated=_CREDIT_OF_0_2 in start)


def gene_table(name: str, header: list[str], rows: Iterable[Row]) -> TermList | None:
    """The genes of NCBI's or HGNC's table. Any other table gives None."""
    reader = gene_reader(header)
    return _vocabulary(name, "genes", reader(header, rows)) if reader else None


def text_vocabulary(name: str, text: str, ending: str, *, genes: bool) -> TermList | None:
    """The entries of an OBO file, a GMT file or, with `genes`, a gene table. Otherwise None."""
    if ending == ".obo" or is_obo(text):
        return _vocabulary(name, "vocabulary", _obo_entries(name, text))
    lines = text.split("\n")
    if genes:
        table = text_table(lines[:HEADER_LINES], lambda row: bool(gene_reader(row)), SEPARATORS)
        if table.header:
            number, header = table.header
            return gene_table(name, header, _rows(lines, number, table.separator))
    if ending == ".gmt" or _is_gmt(lines[:HEADER_LINES]):
        return _vocabulary(name, "sets", _gene_sets(name, lines))
    return None


def _vocabulary(name: str, kind: Kind, entries: list[Entry]) -> TermList:
    if not entries:
        raise DataError("holds no entries; download it again")
    return TermList(name, kind, entries)


def _obo_entries(source: str, text: str) -> list[Entry]:
    _, terms = parse_obo(text)
    if missing := missing_parents(terms):
        notice(f"{source}: may be cut short, as it lacks terms that it names ({abridged(missing)})")
    return [
        Entry(
            term.name,
            term.name,
            term.id,
            other_names(term.name, term.exact_synonyms),
            other_ids=tuple(term.alternative_ids),
        )
        for term in terms
        if term.name and not term.obsolete
    ]


def _rows(lines: list[str], start: int, separator: str) -> Iterator[Row]:
    """A row for each line. This is several times quicker than the reader of users' tables."""
    for number, line in enumerate(islice(lines, start, None), start + 1):
        cells = _unquoted_cells(line, separator) if '"' in line else line.split(separator)
        if " " + separator in line or separator + " " in line or line != line.strip(" "):
            cells = [cell.strip() for cell in cells]
        if any(cells):
            yield number, cells


def _unquoted_cells(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:  # HGNC's custom download has cells such as `"a", "b"`.
        return split_line(line, separator)


def _is_gmt(lines: list[str]) -> bool:
    """Whether each line has a name, then an address, `na` or nothing, and then words."""
    rows = [cells for _, cells in _rows(lines, 0, "\t")]
    return any(any(cells[3:]) for cells in rows) and all(
        len(cells) > 2
        and cells[0]
        and _SET_DESCRIPTION.fullmatch(cells[1])
        and (cells[1] or not are_numbers(cells[2:3]))
        for cells in rows
    )


def _gene_sets(source: str, lines: list[str]) -> list[Entry]:
    entries = []
    for number, cells in _rows(lines, 0, "\t"):
        name = cells[0].strip()
        if name.startswith("#"):
            continue
        if not name or len(cells) < 2:
            raise DataError(
                f"line {number}: not a gene set; write a name, a description and the genes, "
                "divided by tabs"
            )
        genes = (_MEMBER_WEIGHT.sub("", cell.strip()) for cell in cells[2:])
        entries.append(
            Entry(name, name, None, other_names("", (g for g in genes if g not in MISSING)))
        )
    if empty := [entry.name for entry in entries if not entry.aliases]:
        notice(f"{source}: sets without genes are left out: {abridged(empty, quoted=True)}")
    return [entry for entry in entries if entry.aliases]
