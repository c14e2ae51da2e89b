"""Who may ask. This comes before every route."""

import hashlib
import secrets

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from litrank.report.templating import render

_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"content-security-policy", b"frame-ancestors 'none'"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]
_COOKIE_SECONDS = 90 * 24 * 3600


class Guard:
    """Keeps out everyone who lacks the token, and other sites' pages, which have the cookie."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        answer = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (answer or self._app)(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        if _is_from_another_site(request):
            return _error(
                403,
                "this server does not answer the pages of other sites; if this is its own page, "
                "the proxy must pass on the Host header with its port "
                "(in nginx: proxy_set_header Host $http_host)",
            )
        is_site = request.method == "GET" and request.scope["path"] == "/"
        cookie = _cookie_name(request)
        if is_site and self._is_token(request.query_params.get("token", "")):
            # The token moves to a cookie, so that it is not in the links that people share.
            # Given no path, a browser takes that of the address, with any prefix of a proxy's.
            moved = RedirectResponse("./", 303)
            moved.set_cookie(cookie, self._token, _COOKIE_SECONDS, path=None, httponly=True)
            return moved
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        given = bearer if scheme.lower() == "bearer" else request.cookies.get(cookie, "")
        if self._is_token(given):
            return None
        refusal = (
            HTMLResponse(render("token.html", "web", is_wrong="token" in request.query_params), 401)
            if is_site
            else _error(
                401,
                "send the server's token as 'Authorization: Bearer TOKEN', or open the address "
                "that it printed; the token is at its end, and LITRANK_TOKEN sets it",
            )
        )
        refusal.headers["www-authenticate"] = "Bearer"
        return refusal

    def _is_token(self, given: str) -> bool:
        return secrets.compare_digest(given.strip().encode(), self._token.encode())


def _is_from_another_site(request: Request) -> bool:
    """A browser's own word holds whatever a proxy does. It gives none over HTTP to other hosts."""
    origin, host = request.headers.get("origin"), request.headers.get("host", "")
    if origin is None or request.headers.get("sec-fetch-site") == "same-origin":
        return False
    return origin.lower() not in (f"http://{host.lower()}", f"https://{host.lower()}")


def _cookie_name(request: Request) -> str:
    """Browsers share cookies between the ports of a host, so each server has its own name."""
    place = f"{request.headers.get('host')} {request.scope['server'][1]}"
    return "litrank-" + hashlib.sha256(place.encode()).hexdigest()[:8]


def _error(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)
