"""Reading a list of names, from a file or a Python object."""

from litrank.terms.files.cells import notice_dates
from litrank.terms.files.entries import TermList
from litrank.terms.files.name_columns import table_as_list
from litrank.terms.files.sources import Source, open_source


def read_list(source: Source, column: str | int | None = None) -> TermList:
    """The entries in order. `column` is a table's column of names, by heading or number from 1."""
    column = None if column is None else str(column)
    with open_source(source, column) as found:
        names = found if isinstance(found, TermList) else table_as_list(found, column)
    notice_dates(names.name, (entry.name for entry in names.entries))
    return names
