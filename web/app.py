"""The routes, their description, and errors as one line of JSON."""

from collections.abc import Callable
from functools import partial
from typing import Any

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from litrank.api.open_index import QUESTIONS
from litrank.api.requests import ontologies
from litrank.base.declaring import summary_of
from litrank.base.errors import LitrankError, UsageError, diverted_notices
from litrank.base.version import VERSION
from litrank.report.formats import formats_of
from litrank.web.answers import MEDIA_TYPES, WITHOUT_TABLE, Answering, as_json
from litrank.web.arguments import read_json, schema_of
from litrank.web.forms import FORMS
from litrank.web.guard import Guard
from litrank.web.lanes import Lanes
from litrank.web.limits import MOST_BYTES, MOST_UPLOADED_BYTES, Refusal
from litrank.web.site import Site

Work = Callable[[Request, bytes], Response]

_ERROR = {"type": "object", "properties": {"error": {"type": "string"}}, "required": ["error"]}
_REFUSED: dict[int | str, dict[str, Any]] = {
    "4XX": {"description": "Refused.", "content": {"application/json": {"schema": _ERROR}}}
}
# FastAPI would otherwise report to a collector that the environment names.
_NO_TELEMETRY: Any = dict.fromkeys(["auto_configure", "tracing", "metrics", "logs"], False)


def application(answering: Answering, lanes: Lanes, token: str) -> FastAPI:
    index, site = answering.index, Site(answering)
    # FastAPI's own pages of documentation load their scripts from other hosts.
    app = FastAPI(
        title="litrank",
        version=VERSION,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        telemetry=_NO_TELEMETRY,
    )
    app.add_middleware(Guard, token=token)
    for kind in (Refusal, LitrankError, HTTPException, ClientDisconnect):
        app.add_exception_handler(kind, partial(_error, answering))

    def route(method: str, path: str, lane: str, work: Work, **description: Any) -> None:
        async def endpoint(request: Request) -> Response:
            most_bytes = MOST_UPLOADED_BYTES if work is upload else MOST_BYTES
            return await lanes.answer(lane, request, most_bytes, partial(work, request))

        app.add_api_route(
            path,
            endpoint,
            methods=[method],
            include_in_schema=bool(description),
            responses=_REFUSED,
            **description,
        )

    def api(command: str, request: Request, body: bytes) -> Response:
        return answering.api(command, read_json(body), request.query_params.get("format"))

    def vocabularies(*_: object) -> Response:
        found = index.lists.vocabularies()
        return as_json({"vocabularies": sorted(found), "ontologies": sorted(ontologies(found))})

    def upload(request: Request, body: bytes) -> Response:
        path = answering.uploads.keep(request.query_params.get("file", ""), body)
        return as_json({"file": path.name, "upload": path.parent.name})

    route("GET", "/", "quick", lambda *_: site.page())
    route("GET", "/api/vocabularies", "quick", vocabularies, summary="List the vocabularies")
    route("POST", "/api/lists", "files", upload, **_UPLOAD)
    for name in QUESTIONS:
        lane = "quick" if name in WITHOUT_TABLE else "large" if name == "link" else "questions"
        route("POST", f"/api/{name}", lane, partial(api, name), **_description(name))
    for ask, lane in ((site.corpus, "quick"), (site.term, "quick"), (site.names, "questions")):
        route("POST", f"/site/{ask.__name__}", lane, _on_body(ask))
    for name in FORMS:
        lane, files = ("large", "large") if name == "link" else ("questions", "files")
        saved = (site.download, site.references)
        for part in (site.examples, site.table, site.accounts, site.relations, site.papers, *saved):
            its_lane = files if part in saved else lane
            route("POST", f"/site/{name}/{part.__name__}", its_lane, _on_body(partial(part, name)))
    return app


def _on_body(part: Callable[[bytes], Response]) -> Work:
    def work(_: Request, body: bytes) -> Response:
        with diverted_notices():
            return part(body)

    return work


async def _error(answering: Answering, _: Request, error: Exception) -> Response:
    status, message, headers = 422, str(error), {}
    if isinstance(error, HTTPException):
        status, headers = error.status_code, dict(error.headers or {})
        message = f"{error.detail.lower()}; /openapi.json lists what the server answers"
    elif isinstance(error, Refusal):
        status, headers = error.status, {"retry-after": "1"} if error.status == 429 else {}
    elif isinstance(error, UsageError):
        status = 400
    response = as_json({"error": answering.without_paths(message)}, status)
    response.headers.update(headers)
    return response


def _description(command: str) -> dict[str, Any]:
    summary = summary_of(QUESTIONS[command]).partition("\n\n")[0]
    arguments = {"content": {"application/json": {"schema": schema_of(command)}}}
    extra: dict[str, Any] = {"requestBody": arguments}
    answer: dict[str, Any] = {"type": "object"}
    files: dict[str, Any] = {}
    if command not in WITHOUT_TABLE:
        formats = formats_of(command)
        about = "Answer with the file that the command would write in this format."
        extra["parameters"] = [_parameter("format", {"type": "string", "enum": formats}, about)]
        rows = {"type": "array", "items": {"type": "object"}}
        whole = answer | {"properties": {"rows": rows, "provenance": answer}}
        answer, files = {"anyOf": [whole, rows]}, {MEDIA_TYPES[name]: {} for name in formats}
    extra["responses"] = {"200": {"content": files | {"application/json": {"schema": answer}}}}
    return {"operation_id": command, "summary": summary, "openapi_extra": extra}


def _parameter(name: str, schema: dict[str, Any], description: str) -> dict[str, Any]:
    return {"name": name, "in": "query", "schema": schema, "description": description}


_UPLOAD: dict[str, Any] = {
    "summary": "Upload a list or a table. The answer can then be given in place of a list.",
    "openapi_extra": {
        "parameters": [_parameter("file", {"type": "string"}, "Its name, such as genes.xlsx.")],
        "requestBody": {
            "content": {
                "application/octet-stream": {"schema": {"type": "string", "format": "binary"}}
            }
        },
    },
}
