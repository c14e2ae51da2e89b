"""What a command does with its function's result. Each gets the function and its arguments."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import echo

import litrank
from litrank.api.declaring import command, options_of
from litrank.api.experiments import experiments_of, file_to_replay
from litrank.base.errors import abridged
from litrank.base.options import Option
from litrank.commands.generating import Command
from litrank.report.formats import Format, choose_format

Arguments = Mapping[str, Any]
OutputOption = Annotated[
    str | None, Option("Write to this file, in the format that its ending names.", "FILE")
]
FormatOption = Annotated[
    Format | None, Option("The default is a table on a terminal, and TSV in a pipe.")
]


def say_nothing(function: Command, arguments: Arguments) -> None:
    function(**arguments)


def print_value(function: Command, arguments: Arguments) -> None:
    echo(function(**arguments))


def print_records(function: Command, arguments: Arguments) -> None:
    echo(f"{function(**arguments):,} new records", err=True)


def print_documents(function: Command, arguments: Arguments) -> None:
    echo(f"{function(**arguments):,} documents in the index", err=True)


@command
def print_facts(
    function: Command,
    arguments: Arguments,
    format: Annotated[
        Literal["table", "tsv", "json"], Option("JSON also lists every input.")
    ] = "table",
) -> None:
    facts = function(**arguments)
    if format == "json":
        echo(json.dumps(facts, indent=2))
        return
    names = [source["file"] for source in facts["inputs"]]
    for name, value in (facts | {"inputs": abridged(names)}).items():
        echo(f"{name}\t{value}".expandtabs(16) if format == "table" else f"{name}\t{value}")


@command
def write_table(
    function: Command,
    arguments: Arguments,
    output: OutputOption = None,
    format: FormatOption = None,
) -> None:
    """A wrong output is refused before the work."""
    path = None if output is None else Path(output).expanduser()
    if function is litrank.reproduce and (file := file_to_replay(arguments.get("configs", ()))):
        from litrank.provenance.replay import write_replayed

        with litrank.OpenIndex(arguments.get("workspace")) as index:
            write_replayed(index, file, path, format)
        return
    chosen = choose_format(function.__qualname__, path, format, _input_files(function, arguments))
    if function is litrank.link and chosen == "html":  # Its page needs more than the table.
        function(**arguments, page=path or "-")
    else:
        litrank.save(function(**arguments), path, format=format)


def _input_files(function: Command, arguments: Arguments) -> Iterable[str | Path]:
    if function is litrank.reproduce:
        experiments = experiments_of(arguments.get("configs", ()), arguments["lists"])
        return [file for experiment in experiments for file in experiment.files]
    options = options_of(function)
    return [
        value
        for name, value in arguments.items()
        if (option := options[name].option) and option.metavar == "FILE"
    ]
