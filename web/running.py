"""Listening on an address, until the process is told to stop."""

import ctypes
import gc
import os
import re
import secrets
import socket
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import uvicorn

from litrank.base.errors import UsageError
from litrank.open_index.opened import Opened
from litrank.web.answers import Answering
from litrank.web.app import application
from litrank.web.connections import Connection
from litrank.web.lanes import Lanes
from litrank.web.uploads import Uploads

_MOST_CONNECTIONS = 500
_SECONDS_TO_FINISH = 3


class Listening(NamedTuple):
    server: uvicorn.Server
    socket: socket.socket
    address: str
    token: str

    def run(self) -> None:
        self.server.run([self.socket])


@contextmanager
def listening(index: Opened, host: str, port: int) -> Iterator[Listening]:
    """A server whose socket already takes connections. It answers them once it is run."""
    with ExitStack() as stack:
        listener = stack.enter_context(_bound(host, port))
        bound, port = listener.getsockname()[:2]
        token = _token()
        folder = stack.enter_context(TemporaryDirectory(prefix="litrank-lists-"))
        uploads = Uploads(index.workspace.cache, Path(folder))
        stack.enter_context(index.cache.private())
        lanes = stack.enter_context(closing(Lanes(after_large=partial(_free_memory, index))))
        config = uvicorn.Config(
            application(Answering(index, uploads), lanes, token),
            log_level="warning",
            access_log=False,
            lifespan="off",
            http=Connection,
            ws="none",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=_MOST_CONNECTIONS,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        name = socket.gethostname() if bound in ("0.0.0.0", "::") else bound
        address = f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"
        yield Listening(uvicorn.Server(config), listener, address, token)


def _free_memory(index: Opened) -> None:
    """The next large list is parsed in another process, which cannot use what this one keeps."""
    index.lists.clear()
    gc.collect()
    with suppress(AttributeError):  # Only glibc has this, and needs it.
        ctypes.CDLL(None).malloc_trim(0)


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


def _token() -> str:
    if chosen := os.environ.get("LITRANK_TOKEN"):
        if not re.fullmatch(r"[A-Za-z0-9_-]{16,200}", chosen):
            raise UsageError("LITRANK_TOKEN must be 16 to 200 letters, digits, - or _")
        return chosen
    return secrets.token_urlsafe(24)
