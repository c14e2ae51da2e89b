"""The site and the JSON API, on an open index."""

import signal
import sys
import threading
from contextlib import ExitStack, suppress
from typing import Annotated

from litrank.api.open_index import open
from litrank.base.declaring import WorkspaceOption, command
from litrank.base.options import Option

_SECONDS_A_TURN = 0.0001
"""A quick question hands over Python's lock at every call into Java or numpy. Beside a busy thread
it would wait for the default of 5 ms each time."""


def _port(number: int) -> int:
    if not 0 <= number < 2**16:
        raise ValueError("give a number from 0 to 65535")
    return number


@command
def serve(
    *,
    host: Annotated[
        str,
        Option(
            "The address to listen on. With 0.0.0.0, other machines can connect.",
            "ADDRESS",
        ),
    ] = "127.0.0.1",
    port: Annotated[int, Option("The port. With 0, any free one.", "N", read=_port)] = 8000,
    workspace: WorkspaceOption = None,
) -> None:
    """Serve a site and a JSON API for a workspace, until Ctrl-C."""
    from litrank.web.running import listening  # It loads the server, which `--help` does not need.

    with ExitStack() as stack:
        index = stack.enter_context(open(workspace))
        server = stack.enter_context(listening(index.opened, host, port))
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(_SECONDS_A_TURN)
        if threading.current_thread() is threading.main_thread():
            # Being told to stop ends as Ctrl-C does, with the pasted lists removed.
            earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
            stack.callback(signal.signal, signal.SIGTERM, earlier)
            if signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:  # So does closing the terminal.
                signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
                stack.callback(signal.signal, signal.SIGHUP, signal.SIG_DFL)
        with suppress(KeyboardInterrupt):
            print(f"{server.address}?token={server.token}", flush=True)
            print("Open that address in a browser. Ctrl-C stops the server.", file=sys.stderr)
            server.run()
