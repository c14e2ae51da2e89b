"""Names given as Python objects: strings, a dict of aliases, or one of pandas' containers."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any

from litrank.base.errors import UsageError, notice
from litrank.terms.files.cells import BLANK
from litrank.terms.files.entries import Entry, TermList, other_names
from litrank.terms.files.name_tables import NameTable

_EMPTY = "the term list is empty; give at least one term"


def read_object(source: object) -> TermList | NameTable:
    # If the caller has not imported pandas, the source cannot be one of its objects.
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(source, pandas.DataFrame):
        return _frame_table(source)
    if pandas and isinstance(source, pandas.Series | pandas.Index):
        return _series_list(source)
    if isinstance(source, Mapping):
        return _term_list("the dict", [_dict_entry(*item) for item in source.items()])
    if not isinstance(source, Iterable) or isinstance(source, bytes | bytearray):
        raise UsageError(
            "a list of names is a path, strings, a DataFrame, a Series or a dict, "
            f"not {type(source).__name__}"
        )
    terms = [_term(number, term) for number, term in enumerate(source, 1)]
    if isinstance(source, set | frozenset):
        terms.sort()  # A set's order changes from run to run.
    return _term_list("the term list", [Entry(term, term) for term in terms])


def _term_list(name: str, entries: list[Entry], heading: str | None = None) -> TermList:
    if not (entries := [entry for entry in entries if entry.name]):
        raise UsageError(_EMPTY)
    return TermList(name, "list", entries, heading)


def _term(number: int, term: object) -> str:
    if isinstance(term, str):
        return str(term).strip()
    hint = "; if pandas read the name NA as missing, pass it keep_default_na=False"
    raise UsageError(f"term {number} is {_shown(term)}, not text{hint if _is_nan(term) else ''}")


def _dict_entry(name: object, aliases: object) -> Entry:
    if not isinstance(name, str):
        raise UsageError(f"the dict's key {_shown(name)} is not text; map names to their aliases")
    if isinstance(aliases, str):
        aliases = aliases.split("|")
    values: list[Any] = [aliases]
    if isinstance(aliases, Iterable) and not isinstance(aliases, Mapping):
        values = list(aliases)
    values = [value for value in values if value is not None and not _is_nan(value)]
    if not all(isinstance(value, str) for value in values):
        raise UsageError(f"the aliases of {name!r} are {_shown(aliases)}; give a string or strings")
    if isinstance(aliases, set | frozenset):
        values.sort()
    name = str(name).strip()
    texts = (str(value).strip() for value in values)
    return Entry(name, name, None, other_names(name, (t for t in texts if t not in BLANK)))


def _series_list(series: Any) -> TermList:
    name = f"the {'Series' if hasattr(series, 'iloc') else 'Index'}"
    values = series.tolist() if getattr(series, "nlevels", 1) > 1 else series.dropna().tolist()
    if missing := len(series) - len(values):
        notice(f"{name}: {missing:,} missing value(s) are left out")
    # NCBI's gene ids are whole numbers, which pandas keeps as floats beside a missing value.
    terms = [
        str(int(value)) if type(value) in (int, float) and value % 1 == 0 else _term(number, value)
        for number, value in enumerate(values, 1)
    ]
    heading = series.name if isinstance(series.name, str) else None
    return _term_list(name, [Entry(term, term) for term in terms], heading)


def _frame_table(frame: Any) -> NameTable:
    """The table as a file would hold it. Its index is the first column, unless it only counts."""
    columns = [frame.iloc[:, place] for place in range(frame.shape[1])]
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    columns[:0] = [
        level
        for level in levels
        if (level.name is not None or level.dtype.kind not in "iu")
        and level.name not in list(frame.columns)
    ]
    if not columns or not len(frame):
        raise UsageError(_EMPTY)
    header = ["" if column.name is None else str(column.name).strip() for column in columns]
    rows = zip(*map(_cells, columns), strict=True)
    return NameTable("the DataFrame", header, list(enumerate(map(list, rows), 1)))


def _cells(column: Any) -> list[str]:
    pairs = zip(column.tolist(), column.isna().tolist(), strict=True)
    return ["" if is_missing else _cell(value) for value, is_missing in pairs]


def _cell(value: object) -> str:
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    if isinstance(value, list | tuple):
        return "|".join(map(str, value))
    return str(value).strip()


def _is_nan(value: object) -> bool:
    return (isinstance(value, float) and value != value) or type(value).__name__ == "NAType"


def _shown(value: object) -> str:
    return " ".join(repr(value).split())[:60]
