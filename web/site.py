"""The site's page, and the requests that its script makes. These are not part of the API."""

import hashlib
from functools import partial
from typing import Annotated, Any

import msgspec
import pandas as pd
from starlette.responses import HTMLResponse, Response

from litrank.api.requests import ontologies
from litrank.base.question import Order
from litrank.base.version import VERSION
from litrank.indexing.search.scope import whole_index
from litrank.open_index.saving import as_bytes, searcher_of
from litrank.ranking.evidence import MOST_SEARCHED
from litrank.ranking.result_papers import Leg, Pair, Shared
from litrank.report.citations import ris
from litrank.report.destination import provenance_file
from litrank.report.formats import formats_of
from litrank.report.page import section_html
from litrank.report.relations import findings, with_relations
from litrank.report.sections import sections_of
from litrank.report.templating import render
from litrank.terms.names.passages import as_line
from litrank.web.accounts import account, by_status, own_lists
from litrank.web.answers import MEDIA_TYPES, Answering, as_json, checked_format
from litrank.web.arguments import read_json
from litrank.web.command_lines import command_line
from litrank.web.examples import Example, examples
from litrank.web.forms import FORMS, form_of
from litrank.web.kept_results import KeptResults, Shown, digest_of
from litrank.web.limits import MOST_LISTED_PAPERS, MOST_UPLOADED_BYTES, Refusal
from litrank.web.recognition import SELECTION, list_reading, term_reading


class _Download(Shown):
    format: str
    relations: bool = False
    """Whether the page has filled them in, so that the file must have them too."""


class _Papers(Shown):
    place: Annotated[int, msgspec.Meta(ge=0)]
    leg: Leg
    via: Annotated[int, msgspec.Meta(ge=0)]
    order: Order
    size: Annotated[int, msgspec.Meta(ge=1)]


class Site:
    def __init__(self, answering: Answering) -> None:
        self._answering = answering
        self._index = answering.index
        self._results = KeptResults(answering)
        self._examples: dict[str, tuple[object, list[Example]]] = {}

    def page(self) -> Response:
        vocabularies = self._index.lists.vocabularies()
        setup = {
            "forms": [form_of(name) | {"formats": formats_of(name)} for name in FORMS],
            "vocabularies": sorted(vocabularies.keys() - ontologies(vocabularies).keys()),
            "ontologies": sorted(ontologies(vocabularies)),
            "selection": SELECTION,
            "workspace": self._index.workspace.root.name,
            "mostUploadedBytes": MOST_UPLOADED_BYTES,
        }
        return HTMLResponse(render("site.html", "web", setup=setup, version=VERSION))

    def corpus(self, _: bytes) -> Response:
        with self._index.commits.searcher() as searcher:
            documents, commit = whole_index(searcher), digest_of(searcher.described_inputs)
            years = list(documents.years())
            return as_json(
                {"commit": commit, "papers": documents.total, "years": years[:1] + years[-1:]}
            )

    def term(self, body: bytes) -> Response:
        arguments = self._answering.arguments("count", read_json(body))
        return as_json(term_reading(self._index, str(arguments["term"]), arguments))

    def names(self, body: bytes) -> Response:
        reading = list_reading(self._index, self._answering.arguments("check", read_json(body)))
        if "error" in reading:
            reading["error"] = self._answering.without_paths(reading["error"])
        return as_json(reading)

    def examples(self, command: str, body: bytes) -> Response:
        state = self._results.newest_commit(), self._index.lists.vocabularies()
        if self._examples.get(command, [None])[0] != state:
            self._examples[command] = state, examples(self._answering, command)
        return as_json(self._examples[command][1])

    def table(self, command: str, body: bytes) -> Response:
        """Always a new answer, so that asking again sees an update of the index."""
        arguments = self._answering.arguments(command, question := read_json(body))
        table, shown = self._results.ask(command, question, arguments)
        [section] = sections_of(table)
        html = as_bytes(self._index, table, "html") if section.linked else section_html(section)
        answer = {
            "html": html.decode(),
            "shown": shown,
            "rows": len(table),
            "command": command_line(self._index, command, arguments),
            "accounts": own_lists(command, question),
        }
        return as_json(answer)

    def accounts(self, command: str, body: bytes) -> Response:
        shown: Shown = read_json(body, Shown)
        found: dict[str, Any] = {}
        for option in own_lists(command, shown.question):
            ranking = account(self._answering, shown.question, option)
            shown.require_commit(digest_of(ranking.attrs["provenance"]["inputs"]))
            found[option] = list(by_status(ranking))
        return as_json(found)

    def relations(self, command: str, body: bytes) -> Response:
        """What a table still waits for."""
        [section] = sections_of(self._results.recall(command, read_json(body, Shown)))
        return as_json(findings(with_relations(section, partial(searcher_of, self._index)).rows))

    def download(self, command: str, body: bytes) -> Response:
        wanted: _Download = read_json(body, _Download)
        table = self._results.recall(command, wanted)
        if wanted.relations:
            arguments = self._answering.arguments(command, wanted.question | {"relations": True})
            table = self._answering.ask(command, arguments)
            wanted.require_commit(digest_of(table.attrs["provenance"]["inputs"]))
        if wanted.format == "provenance.json":
            # One file serves all downloads, so a replay compares the table as TSV.
            sha256 = hashlib.sha256(as_bytes(self._index, table, "tsv")).hexdigest()
            text = provenance_file(table.attrs["provenance"], "tsv", sha256)
            return Response(text, media_type="application/json")
        return self._answering.download(table, checked_format(command, wanted.format))

    def papers(self, command: str, body: bytes) -> Response:
        return as_json(self._shared(command, body))

    def references(self, command: str, body: bytes) -> Response:
        papers = self._shared(command, body).papers
        table = pd.DataFrame([vars(each) | {"passage": as_line(each.passage)} for each in papers])
        return Response(b"".join(ris(table)), media_type=MEDIA_TYPES["ris"])

    def _shared(self, command: str, body: bytes) -> Shared:
        wanted: _Papers = read_json(body, _Papers)
        if wanted.size > MOST_LISTED_PAPERS:
            raise Refusal(
                413, f"the site lists {MOST_LISTED_PAPERS:,} papers at most; narrow the years"
            )
        table = self._results.recall(command, wanted)
        [section] = sections_of(table[wanted.place : wanted.place + 1])
        asked, pair = section.asked, Pair(0, wanted.leg, wanted.via)
        if not asked or asked.rows.empty or not asked.has(pair):
            raise Refusal(404, "this result has no such row")
        with searcher_of(self._index, section) as searcher:
            papers = range(wanted.size)
            return asked.papers(searcher, [pair], wanted.order, papers, MOST_SEARCHED)[pair]
