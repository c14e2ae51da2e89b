"""The sheets of an .xlsx file as rows of text."""

import datetime
import io
import warnings
import zipfile
from itertools import islice
from typing import Any, BinaryIO

from litrank.base.budget import OverBudget, charge
from litrank.base.errors import DataError
from litrank.base.files import MAX_RECORD_BYTES


def read_sheets(
    stream: BinaryIO, most_rows: int | None = None
) -> dict[str, list[tuple[int, list[str]]]]:
    """The visible sheets that hold anything, by name, or just their first rows."""
    import openpyxl  # It takes 0.1 s to import, and few files are workbooks.

    data = io.BytesIO(stream.read(MAX_RECORD_BYTES))
    sheets = {}
    try:
        if sum(part.file_size for part in zipfile.ZipFile(data).infolist()) > MAX_RECORD_BYTES:
            raise ValueError(f"it unpacks to over {MAX_RECORD_BYTES // 1_000_000} MB")
        # openpyxl warns of every style and extension that it ignores.
        with warnings.catch_warnings(action="ignore"):
            for sheet in openpyxl.load_workbook(data, read_only=True, data_only=True).worksheets:
                # Some programs record a wrong size, which would hide rows.
                sheet.reset_dimensions()
                texts = (_texts(row) for row in islice(sheet.iter_rows(), most_rows))
                rows = [(number, cells) for number, cells in enumerate(texts, 1) if any(cells)]
                if rows and sheet.sheet_state == "visible":
                    sheets[sheet.title] = rows
    except OverBudget:
        raise
    except Exception as error:  # openpyxl lets through whatever zipfile and the XML parser raise
        cause = " ".join(str(error).split())[:100]
        raise DataError(f"not a readable workbook ({cause}); save it as CSV") from None
    return sheets


def _texts(row: tuple[Any, ...]) -> list[str]:
    charge("cells", len(row))  # The empty cells before the last take no room in the file.
    return list(map(_text, row))


def _text(cell: Any) -> str:
    """A cell's value as text. A date keeps only the parts that the spreadsheet shows."""
    value = cell.value
    if not isinstance(value, datetime.date):
        return "" if value is None else str(value).strip()
    shown = cell.number_format.lower()
    if "y" not in shown:
        return f"{value.day}-{value:%b}"  # A symbol such as SEPT2 that was taken for a date.
    return value.strftime("%Y-%m-%d" if "d" in shown else "%Y-%m" if "m" in shown else "%Y")
