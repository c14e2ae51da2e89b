"""Listening on an address, until the process is told to stop."""

import os
import re
import secrets
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import uvicorn

from litrank.base.errors import UsageError
from litrank.open_index.opened import Opened
from litrank.web.answers import Answering
from litrank.web.app import LANES, application
from litrank.web.guard import is_loopback
from litrank.web.lanes import Lane
from litrank.web.uploads import Uploads

_MOST_CONNECTIONS = 500
_SECONDS_TO_FINISH = 3


class Listening(NamedTuple):
    server: uvicorn.Server
    socket: socket.socket
    address: str
    token: str | None

    def run(self) -> None:
        self.server.run([self.socket])


@contextmanager
def listening(index: Opened, host: str, port: int) -> Iterator[Listening]:
    """A server whose socket already takes connections. It answers them once it is run."""
    with ExitStack() as stack:
        listener = stack.enter_context(_bound(host, port))
        bound, port = listener.getsockname()[:2]
        token = _token(bound)
        folder = stack.enter_context(TemporaryDirectory(prefix="litrank-lists-"))
        lanes = {name: Lane(*sizes) for name, sizes in LANES.items()}
        for lane in lanes.values():
            stack.callback(lane.close)
        config = uvicorn.Config(
            application(Answering(index, Uploads(Path(folder))), lanes, token),
            log_level="warning",
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=_MOST_CONNECTIONS,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        name = socket.gethostname() if bound in ("0.0.0.0", "::") else bound
        address = f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"
        yield Listening(uvicorn.Server(config), listener, address, token)


def _bound(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise UsageError(
            f"cannot listen on port {port} of {host}: {cause.partition(' (')[0].lower()}; "
            "choose another `port=` or `host=`"
        ) from None
    # Connections inherit this. Without it, each answer waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _token(address: str) -> str | None:
    if chosen := os.environ.get("LITRANK_TOKEN"):
        if not re.fullmatch(r"[A-Za-z0-9_-]{16,200}", chosen):
            raise UsageError("LITRANK_TOKEN must be 16 to 200 letters, digits, - or _")
        return chosen
    return None if is_loopback(address) else secrets.token_urlsafe(24)
