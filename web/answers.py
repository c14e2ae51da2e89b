"""Asking the open index, and its results as responses."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import msgspec
import pandas as pd
from starlette.responses import Response

from litrank.api.open_index import QUESTIONS
from litrank.api.querying import evidence
from litrank.base.declaring import options_of
from litrank.open_index.opened import Opened
from litrank.open_index.saving import as_bytes
from litrank.report.exact import json_rows
from litrank.report.formats import Format, formats_of
from litrank.web.arguments import arguments_of
from litrank.web.limits import MOST_PAPERS, MOST_ROWS, Refusal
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

_notices: ContextVar[list[str] | None] = ContextVar("notices of a request", default=None)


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
                value = QUESTIONS[command](self.index, **arguments)
            answer = value if isinstance(value, dict) else {command: value}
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
            question = _bounded_evidence if command == "evidence" else QUESTIONS[command]
            table: pd.DataFrame = question(self.index, **arguments)
        if len(table) > MOST_ROWS:
            raise Refusal(
                413,
                f"that is {len(table):,} rows, and the server gives {MOST_ROWS:,} at most; "
                "narrow it with `top=`, or use the command",
            )
        notices = table.attrs["provenance"]["notices"]
        notices[:] = map(self.without_paths, notices)
        return table

    def download(self, table: pd.DataFrame, format: Format) -> Response:
        with diverted_notices():
            content = as_bytes(self.index, table, format)
        name = f"{table.attrs['provenance']['command']}.{'txt' if format == 'table' else format}"
        headers = {"content-disposition": f'attachment; filename="{name}"'}
        return Response(content, headers=headers, media_type=MEDIA_TYPES[format])

    def without_paths(self, message: str) -> str:
        """The server's folders mean nothing to a client."""
        folder = self.index.workspace.vocabularies
        message = self.uploads.without_paths(message).replace(f"{folder}/", "")
        return message.replace(f"{folder.parent}: ", "")


def as_json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


def checked_format(command: str, format: str) -> Format:
    for known in formats_of(command):
        if known == format:
            return known
    raise Refusal(
        400, f"{command} has no such format; choose from {', '.join(formats_of(command))}"
    )


@contextmanager
def diverted_notices() -> Iterator[list[str]]:
    """A request's notices are for its client, and stay out of the server's log."""
    logging.getLogger("litrank").addFilter(_divert)
    token = _notices.set(notices := list[str]())
    try:
        yield notices
    finally:
        _notices.reset(token)


def _divert(record: logging.LogRecord) -> bool:
    if (notices := _notices.get()) is not None:
        notices.append(record.getMessage())
    return notices is None


def _bounded_evidence(index: Opened, **arguments: Any) -> pd.DataFrame:
    """Papers are slow to read, so only one more than the limit is ever asked for."""
    top = options_of(evidence)["top"].read(arguments.get("top"))
    table = evidence(index, **arguments | {"top": min(top or MOST_PAPERS + 1, MOST_PAPERS + 1)})
    if len(table) > MOST_PAPERS:
        raise Refusal(
            413,
            f"the server lists {MOST_PAPERS:,} papers at most; narrow them with `top=`, "
            "or use the command",
        )
    table.attrs["provenance"]["options"]["top"] = top
    return table
