"""Asking the open index, and its results as responses."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
import pandas as pd
from starlette.responses import Response

from litrank.api.querying import evidence
from litrank.api.requests import COMMANDS, without_paths
from litrank.base.budget import require
from litrank.base.declaring import options_of
from litrank.base.errors import diverted_notices
from litrank.open_index.opened import Opened
from litrank.open_index.saving import as_bytes
from litrank.report.exact import json_rows
from litrank.report.formats import Format, formats_of
from litrank.web.arguments import arguments_of
from litrank.web.limits import MOST_LISTED_PAPERS, Refusal
from litrank.web.uploads import Uploads

MEDIA_TYPES = {
    "table": "text/plain",
    "tsv": "text/tab-separated-values",
    "csv": "text/csv",
    "json": "application/json",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "html": "text/html",
    "png": "image/png",
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
    "ris": "application/x-research-info-systems",
}
WITHOUT_TABLE = ("info", "count")

_CELL_CHARACTERS = 40
_CELLS_A_SHEET_CELL = 5
"""A workbook takes so many times the memory of other formats while it is written."""


@dataclass(frozen=True)
class Answering:
    index: Opened
    uploads: Uploads

    def api(self, command: str, given: Mapping[str, Any], format: str | None) -> Response:
        chosen = (
            None if format is None or command in WITHOUT_TABLE else checked_format(command, format)
        )
        arguments = self.arguments(command, given)
        if command in WITHOUT_TABLE:
            with diverted_notices() as notices:
                value = COMMANDS[command](self.index, **arguments)
            answer = value if isinstance(value, dict) else {command: value}
            if command == "info":
                answer["workspace"] = self.index.workspace.root.name
            return as_json(answer | {"notices": list(map(self.without_paths, notices))})
        table = self.ask(command, arguments)
        if chosen:
            return self.download(table, chosen)
        rows = msgspec.Raw(b"".join(json_rows(table)))
        return as_json({"rows": rows, "provenance": dict(table.attrs["provenance"])})

    def arguments(self, command: str, given: Mapping[str, Any]) -> dict[str, Any]:
        return arguments_of(command, given, self.index, self.uploads)

    def ask(self, command: str, arguments: dict[str, Any]) -> pd.DataFrame:
        with diverted_notices():
            question = _bounded_evidence if command == "evidence" else COMMANDS[command]
            table: pd.DataFrame = question(self.index, **arguments)
        require("rows", len(table))
        require("cells", _size_in_cells(table))
        notices = table.attrs["provenance"]["notices"]
        notices[:] = map(self.without_paths, notices)
        return table

    def download(self, table: pd.DataFrame, format: Format) -> Response:
        require("cells", table.size * (_CELLS_A_SHEET_CELL if format == "xlsx" else 1))
        with diverted_notices():
            content = as_bytes(self.index, table, format)
        name = f"{table.attrs['provenance']['command']}.{'txt' if format == 'table' else format}"
        headers = {"content-disposition": f'attachment; filename="{name}"'}
        return Response(content, headers=headers, media_type=MEDIA_TYPES[format])

    def without_paths(self, message: str) -> str:
        return without_paths(message, self.index.workspace.root, *self.uploads.folders)


def _size_in_cells(table: pd.DataFrame) -> int:
    """A long text, which many rows may share until they are written, counts as several."""
    texts = (column.dropna() for _, column in table.items() if column.dtype.kind == "O")
    return (
        table.size
        + sum(sum(map(len, map(str, each.tolist()))) for each in texts) // _CELL_CHARACTERS
    )


def as_json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


def checked_format(command: str, format: str) -> Format:
    for known in formats_of(command):
        if known == format:
            return known
    raise Refusal(
        400, f"{command} has no such format; choose from {', '.join(formats_of(command))}"
    )


def _bounded_evidence(index: Opened, **arguments: Any) -> pd.DataFrame:
    """Papers are slow to read, so only one more than the limit is ever asked for."""
    top = options_of(evidence)["top"].read(arguments.get("top"))
    table = evidence(
        index, **arguments | {"top": min(top or MOST_LISTED_PAPERS + 1, MOST_LISTED_PAPERS + 1)}
    )
    if len(table) > MOST_LISTED_PAPERS:
        raise Refusal(
            413,
            f"the server lists {MOST_LISTED_PAPERS:,} papers at most; narrow them with `top=`, "
            "or use the command",
        )
    table.attrs["provenance"]["options"]["top"] = top
    return table
