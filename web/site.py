"""The site's page, and the requests that its script makes. These are not part of the API."""

import hashlib
import shlex
import threading
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import msgspec
import pandas as pd
from starlette.responses import HTMLResponse, Response

from litrank.api.open_index import QUESTIONS
from litrank.api.requests import ontologies
from litrank.base.declaring import options_of
from litrank.base.errors import diverted_notices
from litrank.base.flags import flag_of
from litrank.base.question import Order
from litrank.base.version import VERSION
from litrank.open_index.saving import as_bytes, searcher_of
from litrank.ranking.evidence import MOST_SEARCHED
from litrank.ranking.result_papers import Leg, Pair
from litrank.report.destination import provenance_file
from litrank.report.formats import formats_of
from litrank.report.page import section_html
from litrank.report.plots import image
from litrank.report.relations import findings, with_relations
from litrank.report.sections import sections_of
from litrank.report.templating import render
from litrank.web.answers import Answering, as_json, checked_format
from litrank.web.arguments import read_json
from litrank.web.forms import FORMS, form_of
from litrank.web.limits import MOST_LISTED_PAPERS, Refusal

FIRST_PAPERS, MORE_PAPERS = 5, 20
MOST_KEPT_RESULTS, MOST_KEPT_ROWS = 16, 500_000

_ROWS_OF_A_MODEL = MOST_KEPT_ROWS // 3
"""A result of `link` keeps its model, which takes about as much memory as so many rows."""


class _Download(msgspec.Struct):
    question: dict[str, Any]
    format: str


class _Papers(msgspec.Struct):
    question: dict[str, Any]
    place: Annotated[int, msgspec.Meta(ge=0)]
    target: str
    leg: Leg
    via: Annotated[int, msgspec.Meta(ge=0)]
    order: Order
    start: Annotated[int, msgspec.Meta(ge=0)]


class Site:
    """Keeps the latest results, so that a plot, a download or a row's papers need no new count."""

    def __init__(self, answering: Answering) -> None:
        self._answering = answering
        self._index = answering.index
        self._lock = threading.Lock()
        self._results: dict[bytes, pd.DataFrame] = {}

    def page(self) -> Response:
        vocabularies = self._index.lists.vocabularies()
        setup = {
            "forms": [form_of(name) for name in FORMS],
            "formats": {name: formats_of(name) for name in FORMS},
            "vocabularies": sorted(vocabularies.keys() - ontologies(vocabularies).keys()),
            "ontologies": sorted(ontologies(vocabularies)),
        }
        return HTMLResponse(render("site.html", "web", setup=setup, version=VERSION))

    def table(self, command: str, body: bytes) -> Response:
        """Always a new answer, so that asking again sees an update of the index."""
        question = read_json(body)
        arguments = self._answering.arguments(command, question)
        table = self._ask(command, question, arguments)
        named = {name: self._name_of(value) for name, value in arguments.items()}
        [section] = sections_of(table)
        with diverted_notices():
            html = as_bytes(self._index, table, "html") if section.linked else section_html(section)
        return as_json({"html": html.decode(), "command": command_line(command, named)})

    def plot(self, command: str, body: bytes) -> Response:
        checked_format(command, "svg")
        sections = sections_of(self._recall(command, read_json(body)))
        return Response(image(sections, "svg", titled=False), media_type="image/svg+xml")

    def relations(self, command: str, body: bytes) -> Response:
        """What a table still waits for, and the plot that is coloured by it."""
        [section] = sections_of(self._recall(command, read_json(body)))
        section = with_relations(section, partial(searcher_of, self._index))
        plot = image([section], "svg", titled=False).decode()
        return as_json({"relations": findings(section.rows), "plot": plot})

    def download(self, command: str, body: bytes) -> Response:
        wanted: _Download = read_json(body, _Download)
        table = self._recall(command, wanted.question)
        if wanted.format == "provenance.json":
            # One file serves all downloads, so a replay compares the table as TSV.
            sha256 = hashlib.sha256(as_bytes(self._index, table, "tsv")).hexdigest()
            text = provenance_file(table.attrs["provenance"], "tsv", sha256)
            return Response(text, media_type="application/json")
        return self._answering.download(table, checked_format(command, wanted.format))

    def papers(self, command: str, body: bytes) -> Response:
        wanted: _Papers = read_json(body, _Papers)
        if wanted.start >= MOST_LISTED_PAPERS:
            raise Refusal(
                413, f"the site lists {MOST_LISTED_PAPERS:,} papers; litrank evidence lists all"
            )
        table = self._recall(command, wanted.question)
        [section] = sections_of(table[wanted.place : wanted.place + 1])
        asked, pair = section.asked, Pair(0, wanted.leg, wanted.via)
        if not asked or list(asked.rows["target"]) != [wanted.target] or not asked.has(pair):
            raise Refusal(409, "the index has changed since this result was made; ask again")
        papers = range(wanted.start, wanted.start + (MORE_PAPERS if wanted.start else FIRST_PAPERS))
        with searcher_of(self._index, section) as searcher:
            return as_json(
                asked.papers(searcher, [pair], wanted.order, papers, MOST_SEARCHED)[pair]
            )

    def _ask(
        self, command: str, question: dict[str, Any], arguments: dict[str, Any]
    ) -> pd.DataFrame:
        table = self._answering.ask(command, arguments)
        key = _key(command, question)
        with self._lock:
            self._results.pop(key, None)
            self._results[key] = table
            while (
                len(self._results) > MOST_KEPT_RESULTS
                or sum(map(_size_in_rows, self._results.values())) > MOST_KEPT_ROWS
            ):
                del self._results[next(iter(self._results))]
        return table

    def _recall(self, command: str, question: dict[str, Any]) -> pd.DataFrame:
        if (table := self._results.get(_key(command, question))) is not None:
            return table
        return self._ask(command, question, self._answering.arguments(command, question))

    def _name_of(self, value: object) -> object:
        """What the command line would call a list."""
        if isinstance(value, tuple):
            return list(map(self._name_of, value))
        names = {file: name for name, file in self._index.lists.vocabularies().items()}
        return names.get(value, value.name) if isinstance(value, Path) else value


def _size_in_rows(table: pd.DataFrame) -> int:
    return len(table) + _ROWS_OF_A_MODEL * ("go_id" in table)


def _key(command: str, question: dict[str, Any]) -> bytes:
    return msgspec.json.encode([command, question], order="sorted")


def command_line(name: str, arguments: Mapping[str, Any]) -> str:
    """A call of the Python API as the command that does the same."""
    options = options_of(QUESTIONS[name])
    positional, flags = [], []
    for key, value in arguments.items():
        flag, option = flag_of(key), options[key].option
        if option and option.argument:
            positional.append(str(value))
        elif isinstance(value, bool):
            if value != options[key].default:
                flags.append(flag if value else f"--no-{flag[2:]}")
        else:
            for each in value if isinstance(value, list) else [value]:
                flags += [flag, str(each)]
    if any(word.startswith("-") for word in positional):
        return shlex.join(["litrank", name, *flags, "--", *positional])
    return shlex.join(["litrank", name, *positional, *flags])
