"""The site and the JSON API, on an open index."""

import shlex
import signal
import sys
import threading
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Annotated, Any

from litrank.api.declaring import WorkspaceOption, command, options_of, summary_of
from litrank.api.open_index import OpenIndex, open
from litrank.base.flags import flag_of
from litrank.base.options import Option
from litrank.base.turns import short_turns

if TYPE_CHECKING:
    from litrank.web.service import Service

SERVED = ("info", "count", "rank", "timeline", "discover", "evidence", "check", "reproduce", "link")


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
            "The address to listen on. With 0.0.0.0, other machines can connect, using a token.",
            "ADDRESS",
        ),
    ] = "127.0.0.1",
    port: Annotated[int, Option("The port. With 0, any free one.", "N", read=_port)] = 8000,
    workspace: WorkspaceOption = None,
) -> None:
    """Serve a site and a JSON API for a workspace, until Ctrl-C."""
    from litrank.web.running import listening

    with ExitStack() as stack:
        index = stack.enter_context(open(workspace))
        server = stack.enter_context(listening(service_of(index), host, port))
        import_module("litrank.report.plots")  # Now, so that no question waits for it.
        stack.enter_context(short_turns())
        if threading.current_thread() is threading.main_thread():
            # Being told to stop ends as Ctrl-C does, with the uploaded lists removed.
            earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
            stack.callback(signal.signal, signal.SIGTERM, earlier)
        with suppress(KeyboardInterrupt):
            print(server.address + (f"?token={server.token}" if server.token else ""), flush=True)
            print("Open that address in a browser. Ctrl-C stops the server.", file=sys.stderr)
            server.run()


def service_of(index: OpenIndex) -> "Service":
    from litrank import __version__
    from litrank.api.page_evidence import evidence_for_site
    from litrank.api.saving import as_bytes
    from litrank.web.service import Command, Service

    methods = {name: getattr(OpenIndex, name) for name in SERVED}
    return Service(
        commands={
            name: Command(name, summary_of(method), options_of(method), partial(method, index))
            for name, method in methods.items()
        },
        version=__version__,
        vocabulary_folder=index.workspace.vocabularies,
        vocabularies=index.lists.vocabularies,
        as_bytes=partial(as_bytes, index),
        papers=partial(evidence_for_site, index),
        flag_of=flag_of,
        command_line=command_line,
    )


def command_line(name: str, arguments: Mapping[str, Any]) -> str:
    """A call of the Python API as the command that does the same."""
    options = options_of(getattr(OpenIndex, name))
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
