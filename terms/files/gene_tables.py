"""The gene vocabularies of NCBI (gene_info) and HGNC (the complete set, or a custom download)."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter

from litrank.base.errors import DataError, abridged, notice
from litrank.base.tables import Row, heading
from litrank.terms.files.entries import Entry, other_names

GeneReader = Callable[[list[str], Iterable[Row]], list[Entry]]
"""Takes a header and the rows below it."""

_GENE_INFO_COLUMNS = (
    "#tax_id",
    "GeneID",
    "Symbol",
    "Synonyms",
    "dbXrefs",
    "description",
    "type_of_gene",
    "Symbol_from_nomenclature_authority",
    "Full_name_from_nomenclature_authority",
    "Other_designations",
)
_NCBI_PLACEHOLDER = "NEWENTRY"
_NCBI_SITE = re.compile(r"^fragile site|integration site")
# These are kept as other ids. OMIM's and miRBase's are not: a bare number means NCBI's own id.
_CROSS_REFERENCE = re.compile(r"\b(?:Ensembl|HGNC|MGI|FLYBASE|WormBase|SGD|ZFIN):([^|]+)")
# NCBI's file for a species also has a few genes of its relatives, such as Neanderthals.
_MAIN_SPECIES_SHARE = 0.9
_NOTICED_SPECIES_SHARE = 0.01

# Each part's heading in the complete set, then in custom downloads of today and of earlier years.
_HGNC_COLUMNS = {
    "id": ("hgnc id",),
    "symbol": ("symbol", "approved symbol"),
    "name": ("name", "approved name"),
    "status": ("status",),
    "group": ("locus group",),
    "type": ("locus type",),
    "alias symbols": ("alias symbol", "alias symbols", "synonyms"),
    "previous symbols": ("prev symbol", "previous symbols", "previous symbol"),
    "alias names": ("alias name", "alias names", "name synonyms"),
    "previous names": ("prev name", "previous name", "previous names"),
    "ncbi": ("entrez id", "ncbi gene id", "ncbi gene id supplied by ncbi", "entrez gene id"),
    "ensembl": ("ensembl gene id", "ensembl id supplied by ensembl"),
}
_HGNC_NOT_GENES = frozenset(("phenotype only", "fragile site", "region", "virus integration site"))
_HGNC_CODING = frozenset(("protein-coding gene", "gene with protein product"))
_SYMBOL_DIVIDER = re.compile(r"\||, ")
_NAME_DIVIDER = re.compile(r'\||", "')


def gene_reader(header: list[str]) -> GeneReader | None:
    """The reader for a table with this header, if it is NCBI's or HGNC's."""
    if {"taxid", "geneid", "typeofgene"} <= set(map(_compact, header)):
        return _read_gene_info
    headings = [heading(cell) for cell in header if cell]
    is_complete_set = {"hgnc id", "symbol", "locus group", "alias symbol"} <= set(headings)
    # A user's own table may have borrowed some of HGNC's columns, but does not start with them.
    is_custom = headings[:2] in (
        ["hgnc id", "approved symbol"],
        ["approved symbol", "approved name"],
    )
    return _read_hgnc if is_complete_set or is_custom else None


def _compact(cell: str) -> str:
    return heading(cell).replace(" ", "")


def _read_gene_info(header: list[str], rows: Iterable[Row]) -> list[Entry]:
    headings = list(map(_compact, header))
    if missing := [column for column in _GENE_INFO_COLUMNS if _compact(column) not in headings]:
        raise DataError(
            f"looks like NCBI's gene_info, but has no column {abridged(missing)}; "
            "download the file again, or name a column of names with `column=`"
        )
    pick = itemgetter(*(headings.index(_compact(column)) for column in _GENE_INFO_COLUMNS))
    species: dict[str, list[Entry]] = {}
    for cells in _whole_rows(header, rows):
        taxon, id, symbol, synonyms, links, description, kind, official, full, others = pick(cells)
        if kind != "protein-coding" and not _is_gene(kind, symbol, description, links):
            continue
        # The official symbol is the safer name: NCBI calls MT-CO2 `COX2`, which mostly means PTGS2.
        main = symbol if official in ("-", "") else official
        full_name = description if full in ("-", "") else full
        names = f"{symbol}|{synonyms}|{full_name}|{description}|{others}".split("|")
        species.setdefault(taxon, []).append(
            Entry(
                main,
                main,
                id,
                other_names(main, filter("-".__ne__, names)),
                None if full_name in ("-", "") else full_name,
                tuple(_CROSS_REFERENCE.findall(links)),
                kind != "protein-coding",
            )
        )
    return _main_species(species)


def _is_gene(kind: str, symbol: str, description: str, links: str) -> bool:
    if kind == "unknown":  # Nearly all of these are loci that are known only by a phenotype.
        return "HGNC:" in links
    if kind == "other":
        return symbol != _NCBI_PLACEHOLDER and not _NCBI_SITE.search(description)
    return kind != "biological-region"


def _main_species(species: dict[str, list[Entry]]) -> list[Entry]:
    sizes = Counter({taxon: len(genes) for taxon, genes in species.items()})
    if not sizes:
        return []
    [(main, size)] = sizes.most_common(1)
    if size < _MAIN_SPECIES_SHARE * sizes.total():
        taxa = abridged(taxon for taxon, _ in sizes.most_common())
        raise DataError(
            f"holds the genes of several species (tax_id {taxa}); "
            "use the file of one species, such as Homo_sapiens.gene_info.gz"
        )
    if (others := sizes.total() - size) > _NOTICED_SPECIES_SHARE * size:
        notice(f"gene_info is read for tax_id {main}; {others:,} genes of others are left out")
    return species[main]


def _read_hgnc(header: list[str], rows: Iterable[Row]) -> list[Entry]:
    headings = [heading(cell) for cell in header]
    # A column that was not downloaded is read from an empty cell that is added to each row.
    places = (
        next((headings.index(name) for name in names if name in headings), -1)
        for names in _HGNC_COLUMNS.values()
    )
    pick = itemgetter(*places)
    entries = []
    for cells in _whole_rows(header, rows):
        id, symbol, full_name, status, group, kind, *lists, ncbi, ensembl = pick([*cells, ""])
        if not symbol or "withdrawn" in f"{status} {symbol}".lower() or kind in _HGNC_NOT_GENES:
            continue
        # A custom download divides symbols with commas, and puts each name in quotes.
        symbols = _SYMBOL_DIVIDER.split(f"{lists[0]}|{lists[1]}")
        names = _NAME_DIVIDER.split(f"{lists[2]}|{lists[3]}")
        aliases = (name.strip(' "') for name in (*symbols, full_name, *names))
        entries.append(
            Entry(
                symbol,
                symbol,
                id or None,
                other_names(symbol, aliases),
                full_name or None,
                tuple(filter(None, (ncbi, ensembl))),
                (group or kind or "protein-coding gene") not in _HGNC_CODING,
            )
        )
    return entries


def _whole_rows(header: list[str], rows: Iterable[Row]) -> Iterator[list[str]]:
    for number, cells in rows:
        if len(cells) < len(header):
            raise DataError(
                f"line {number}: has {len(cells)} of {len(header)} cells, so the file is cut short "
                "or damaged; download it again"
            )
        yield cells
