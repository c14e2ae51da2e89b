"""The `litrank` program."""

import atexit
import gc
import logging
import os
import sys
from typing import Annotated, NoReturn

import typer

import litrank
from litrank.base.flags import with_flags
from litrank.commands import running
from litrank.commands.generating import Command, generated

COMMANDS: dict[Command, Command] = {
    litrank.download: running.say_nothing,
    litrank.ingest: running.print_records,
    litrank.index: running.print_documents,
    litrank.remove: running.print_documents,
    litrank.snapshot: running.say_nothing,
    litrank.info: running.print_facts,
    litrank.count: running.print_value,
    litrank.rank: running.write_table,
    litrank.evidence: running.write_table,
    litrank.check: running.write_table,
    litrank.timeline: running.write_table,
    litrank.discover: running.write_table,
    litrank.reproduce: running.write_table,
    litrank.link: running.write_table,
    litrank.serve: running.say_nothing,
    litrank.mcp: running.say_nothing,
}
"""Each function that is a command, and what becomes of its result."""

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Loading rich would double the time of --help.
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _function, _run in COMMANDS.items():
    app.command()(generated(_function, _run))


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"litrank {litrank.__version__}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    """Mine PubMed, PMC or your own corpus, offline."""


class _Note(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return f"note: {with_flags(record.getMessage())}"


def main() -> None:
    # Most objects here last until the exit, and looking among them for garbage takes 0.1 s.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    # OpenBLAS's idle threads would spin on the core that Java needs to start.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    notices = logging.StreamHandler()
    notices.setFormatter(_Note())
    logging.getLogger("litrank").addHandler(notices)
    try:
        app(prog_name="litrank")
    except litrank.LitrankError as error:
        _fail(str(error), error.exit_code)
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        _fail(f"{place}{error.strerror or error}; mend that and run the same command again", 1)


def _fail(message: str, exit_code: int) -> NoReturn:
    for line in with_flags(message).splitlines():
        typer.echo(f"error: {line}", err=True)
    sys.exit(exit_code)
