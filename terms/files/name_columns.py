"""Which column of a table holds the names, and the table as a list."""

import re

from litrank.base.errors import DataError, UsageError, abridged, notice
from litrank.base.tables import heading
from litrank.terms.files.cells import (
    BLANK,
    MISSING,
    NAME_WORDS,
    are_ids,
    are_numbers,
    is_alias_heading,
    is_gene_heading,
    is_id,
    is_id_heading,
    is_known_heading,
    is_name_heading,
    typed_values,
)
from litrank.terms.files.entries import Entry, Kind, TermList, other_names
from litrank.terms.files.name_tables import NameTable

# What R and pandas write over row names, also after reading and saving a table again.
_ROW_NAME_HEADINGS = ("", "row names", "rownames", "unnamed 0")
_GENE_ID_HEADING = re.compile(r"(?:ensembl |ncbi |entrez ?)?gene ?(?:stable )?id|entrez ?id")
_DESCRIPTION_HEADING = re.compile(r"(?:description|type)$")
_SYMBOL_ALTERNATIVE = re.compile(r"(?:gene |external gene |approved )?name")


def table_as_list(table: NameTable, column: str | None) -> TermList:
    if table.is_plain:
        return TermList(table.name, "list", [Entry(name, name) for _, [name] in table.rows])
    if column is None and _is_one_line_of_names(table):
        return TermList(table.name, "list", [Entry(name, name) for name in table.rows[0][1]])
    place = _names_place(table) if column is None else _given_place(table, column)
    if not table.header and (table.width == 1 or column is not None):
        _notice_no_header(table, place)
    rows = [cells for _, cells in table.rows if cells[place] not in MISSING]
    if not rows:
        raise DataError("the column of names is empty; name another with `column=`")
    if len(rows) < len(table.rows):
        _notice_missing(table, place)

    is_lexicon = table.width == 2 and place == 1 and not _holds_row_numbers(table, 0)
    id_place = _id_place(table, place)
    if id_place is None and is_lexicon and not table.header:
        id_place = 0
    entries = []
    for cells in rows:
        term = " ".join(cells[place].splitlines())
        id = None if id_place is None or cells[id_place] in MISSING else cells[id_place]
        entries.append(lexicon_entry(term, id) if is_lexicon else Entry(term, term, id))
    columns = {
        label: typed_values([cells[at] for cells in rows], table.separator)
        for at, label in enumerate(_labels(table))
        if at not in (place, id_place) and not _holds_row_numbers(table, at)
    }
    names_heading = table.header[place] if table.header else ""
    # The names of a vocabulary are not looked up. So a table with a header is a plain list, unless
    # it brings synonyms of its own for things other than genes.
    has_synonyms = any(entry.aliases for entry in entries) and not is_gene_heading(names_heading)
    is_vocabulary = is_lexicon and id_place is not None and (has_synonyms or not table.header)
    kind: Kind = "vocabulary" if is_vocabulary else "list"
    return TermList(table.name, kind, entries, names_heading or None, columns)


def _is_one_line_of_names(table: NameTable) -> bool:
    cells = table.rows[0][1]
    is_one_line = not table.header and len(table.rows) == 1 and table.width > 1
    return is_one_line and not any(is_id(cell) or are_numbers([cell]) for cell in cells)


def lexicon_entry(term: str, id: str | None) -> Entry:
    """The entry for `name|synonym`. A term with quotes is an expression, and stays whole."""
    if any(quote in term for quote in '"“”„'):
        return Entry(term, term, id)
    names = [name.strip() for name in term.split("|")]
    name = next(filter(None, names), term)
    return Entry(name, term, id, other_names(name, names))


def headed_places(table: NameTable) -> list[int]:
    """The columns whose headings say that they hold names."""
    header = table.header or []
    places = [at for at, cell in enumerate(header) if is_name_heading(cell)]
    # DESeq2's tables often have Ensembl ids under `gene`, and the symbols further on.
    places = [at for at in places if not are_ids(table.sample(at))] or places
    if any(heading(header[at]).endswith("symbol") for at in places):
        # Beside a symbol, `name` is a description.
        return [at for at in places if not _SYMBOL_ALTERNATIVE.fullmatch(heading(header[at]))]
    return places


def _given_place(table: NameTable, column: str) -> int:
    header = table.header or []
    places = [at for at, cell in enumerate(header) if cell == column] or [
        at for at, cell in enumerate(header) if heading(cell) == heading(column)
    ]
    if len(places) > 1:
        numbers = " or ".join(str(at + 1) for at in places)
        raise UsageError(
            f"{table.name}: several columns are headed {column!r}; give `column=` {numbers}"
        )
    if places:
        return places[0]
    if column not in map(str, range(1, table.width + 1)):
        raise UsageError(
            f"{table.name}: no column {column!r}; give `column=` one of {table.first_row()}, "
            f"or a number up to {table.width}"
        )
    place = int(column) - 1
    if header and header[place] and not is_name_heading(header[place]):
        notice(f"{table.name}: {header[place]!r} is taken for the heading of column {column}")
    return place


def _names_place(table: NameTable) -> int:
    """The column of names, by the rule of docs/lists.md."""
    if table.width == 1:
        return 0
    places = headed_places(table)
    if len(places) > 1:
        header = table.header or []
        plain = [at for at in places if heading(header[at]) in NAME_WORDS]
        if plain:
            return _chosen(table, plain[0], rivals=places)
    elif places:
        return _chosen(table, places[0], rivals=_rivals_before(table, places[0]))
    elif _is_lexicon(table):
        if table.header and not _is_lexicon_heading(table.header[1]):
            return _chosen(table, 1, rivals=[0])
        return 1
    elif _first_holds_names(table):
        # Ids are the last resort, as a column with an unknown heading may have the symbols.
        return _chosen(table, 0, rivals=_word_places(table) if table.holds_ids(0) else [])
    raise UsageError(
        f"{table.name}: cannot tell which column holds the names ({table.first_row()}); "
        "give `column=` its heading or number"
    )


def _chosen(table: NameTable, place: int, rivals: list[int]) -> int:
    """Say which column is read, if another could have been meant."""
    labels = _labels(table)
    if others := abridged((labels[at] for at in rivals if at != place), quoted=True):
        notice(
            f"{table.name}: the names are read from {labels[place]!r}, not from {others}; "
            "choose with `column=`"
        )
    return place


def _word_places(table: NameTable) -> list[int]:
    """The columns that hold text other than numbers and ids."""
    return [
        at
        for at in range(table.width)
        if not (table.holds_ids(at) or are_numbers(table.sample(at)))
        and not BLANK.issuperset(table.sample(at))
    ]


def _rivals_before(table: NameTable, place: int) -> list[int]:
    """Earlier columns of other words, as `TF` is before `target`. A symbol has no rivals."""
    header = table.header or []
    if heading(header[place]).endswith("symbol"):
        return []
    return [
        at
        for at in _word_places(table)
        if at < place
        and table.sample(at)[0] != table.sample(place)[0]
        and not is_alias_heading(header[at])
        and not _DESCRIPTION_HEADING.search(heading(header[at]))
    ]


def _is_lexicon(table: NameTable) -> bool:
    """Whether there are two columns, of ids and of names."""
    if table.width != 2 or not table.holds_ids(0) or are_numbers(table.sample(1)):
        return False
    second = table.header[1] if table.header else ""
    return not (is_id_heading(second) or _DESCRIPTION_HEADING.search(heading(second)))


def _is_lexicon_heading(cell: str) -> bool:
    return is_known_heading(cell) or heading(cell).removesuffix("s").endswith(NAME_WORDS)


def _first_holds_names(table: NameTable) -> bool:
    """Whether the first column has gene ids or R's row names, or only numbers stand beside it."""
    first = heading(table.header[0]) if table.header else None
    if first and _GENE_ID_HEADING.fullmatch(first):
        return True
    if are_numbers(table.sample(0)):
        return False
    others = range(1, table.width)
    return first in _ROW_NAME_HEADINGS or all(are_numbers(table.sample(at)) for at in others)


def _id_place(table: NameTable, names_place: int) -> int | None:
    """The first column that is headed as ids, or else a first column that holds them."""
    header = table.header or []
    if places := [
        at for at, cell in enumerate(header) if at != names_place and is_id_heading(cell)
    ]:
        # BioMart's tables may have the ids of transcripts before those of genes.
        return min(places, key=lambda at: heading(header[at]).startswith(("transcript", "protein")))
    if names_place == 0 or not are_ids(table.sample(0)) or _holds_row_numbers(table, 0):
        return None
    # Under an unknown heading in a wide table, bare numbers may be ranks or counts.
    return None if table.header and table.width > 2 and are_numbers(table.sample(0)) else 0


def _holds_row_numbers(table: NameTable, place: int) -> bool:
    is_unnamed = table.header is not None and heading(table.header[place]) in _ROW_NAME_HEADINGS
    return place == 0 and is_unnamed and are_numbers(table.sample(0))


def _labels(table: NameTable) -> list[str]:
    """A distinct name for each column."""
    labels: dict[str, None] = {}
    for number, cell in enumerate(table.header or [""] * table.width, 1):
        label = " ".join(cell.split()) or f"column {number}"
        while label in labels:
            label += f" (column {number})"
        labels[label] = None
    return list(labels)


def _notice_no_header(table: NameTable, place: int) -> None:
    cells = table.rows[0][1]
    # A row with an id or a number in it is no header.
    if (first := cells[place]) and not any(is_id(c) or are_numbers([c]) for c in cells):
        notice(
            f"{table.name}: no header was found, so {first!r} is read as a name; "
            "if it is a heading, give it as `column=`"
        )


def _notice_missing(table: NameTable, place: int) -> None:
    missing = [(number, cells[place]) for number, cells in table.rows if cells[place] in MISSING]
    marks = abridged(dict.fromkeys(cell or "an empty cell" for _, cell in missing))
    notice(
        f"{table.name}: {len(missing):,} row(s) without a name ({marks}) are left out; "
        f"the first is row {missing[0][0]}"
    )
