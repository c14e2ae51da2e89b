"""Alias tables, which give the names of a list their synonyms."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from litrank.base.errors import DataError
from litrank.base.tables import heading
from litrank.terms.files.cells import BLANK, MISSING, is_alias_heading, is_id_heading, notice_dates
from litrank.terms.files.entries import Entry, Kind, TermList, other_names
from litrank.terms.files.name_columns import headed_places
from litrank.terms.files.name_tables import NameTable
from litrank.terms.files.sources import Source, open_source

# A comma between numbers or single letters belongs to a name, as in N,N-dimethylformamide.
_LIST_DIVIDER = re.compile(r";|(?!(?<=[0-9]),[0-9]|(?:(?<=\b\w)|(?<=\b\w')),\w\b),")


def read_synonyms(source: Source) -> TermList:
    """An alias table, vocabulary, lexicon or dict, with one entry for each name.

    Names that differ in case stay apart: in the fly, dl and Dl are two genes.
    """
    with open_source(source) as found:
        if isinstance(found, NameTable):
            synonyms = _alias_table(found)
        elif found.kind == "sets":
            raise DataError("holds gene sets, whose members are no aliases; give it as a list")
        elif found.kind == "list":
            groups = (_entry(entry.term, entry.aliases) for entry in found.entries)
            synonyms = replace(found, entries=[entry for entry in groups if entry.name])
        else:
            return replace(found, entries=_merged(found.entries))
        entries = _merged(synonyms.entries)
        if not any(entry.aliases or entry.id for entry in entries):
            raise DataError("no aliases found; write name|alias|alias on each line")
    notice_dates(found.name, (name for entry in entries for name in (entry.name, *entry.aliases)))
    return replace(synonyms, entries=entries)


def _merged(entries: Iterable[Entry]) -> list[Entry]:
    """The entries of a repeated name as one, which has the aliases and ids of them all."""
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.name, []).append(entry)
    return [group[0] if len(group) == 1 else _joined(group) for group in groups.values()]


def _joined(group: list[Entry]) -> Entry:
    first = min(group, key=lambda entry: entry.minor)
    ids = (id or "" for entry in group for id in (entry.id, *entry.other_ids))
    return first._replace(
        aliases=other_names(first.name, (alias for entry in group for alias in entry.aliases)),
        other_ids=other_names(first.id or "", ids),
    )


def _entry(group: str, aliases: Iterable[str], id: str | None = None) -> Entry:
    """The entry for a name, or for a group `name|alias`, with more aliases."""
    name, *others = [part for part in map(str.strip, group.split("|")) if part] or [""]
    texts = (" ".join(alias.split()) for alias in (*others, *aliases))
    return Entry(name, name, id, other_names(name, (text for text in texts if text not in BLANK)))


def _alias_table(table: NameTable) -> TermList:
    main, others, id_place = _places(table)
    dividers = {place: _divider(table, place) for place in others}

    def entries() -> Iterator[Entry]:
        for _, cells in table.rows:
            if cells[main] in MISSING and not table.is_plain:
                continue
            aliases = (alias for at in others for alias in dividers[at].split(cells[at]))
            id = None if id_place is None or cells[id_place] in MISSING else cells[id_place]
            if (entry := _entry(cells[main], aliases, id)).name:
                yield entry

    is_lexicon = id_place is not None and not others
    names_heading = table.header[main] if table.header else None
    kind: Kind = "vocabulary" if is_lexicon else "list"
    return TermList(table.name, kind, list(entries()), names_heading or None)


def _divider(table: NameTable, place: int) -> re.Pattern[str]:
    """A column with a plural heading and no `|` divides its aliases with commas or semicolons."""
    is_plural = table.header and heading(table.header[place]).endswith(("ses", "ms", "ls"))
    if is_plural and not any("|" in cells[place] for _, cells in table.rows):
        return _LIST_DIVIDER
    return re.compile(r"\|")


def _places(table: NameTable) -> tuple[int, list[int], int | None]:
    """The column of main names, the columns of aliases, and the column of ids."""
    header = table.header or []
    others = [at for at, cell in enumerate(header) if is_alias_heading(cell)]
    names = headed_places(table)
    if others and len(names) == 1:
        ids = (at for at, cell in enumerate(header) if is_id_heading(cell) and at not in others)
        return names[0], others, next(ids, None)
    if table.width == 1:
        return 0, [], None
    if table.width == 2 and table.holds_ids(0):
        return 1, [], 0
    if table.width == 2 and (len(others) == 1 or not header):
        return (1, [0], None) if others == [0] else (0, [1], None)
    raise DataError(
        f"cannot tell names from aliases ({table.first_row()}); "
        "head one column 'symbol' or 'name', and the others 'aliases'"
    )
