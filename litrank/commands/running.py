"""What a command does with its function's result. Each gets the function and its arguments."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import echo

import litrank
from litrank.api import late
from litrank.api.reproducing import experiments_of, file_to_replay, replayed
from litrank.base.declaring import command, options_of
from litrank.base.errors import DataError, abridged, notice
from litrank.base.options import Option, one_or_more
from litrank.commands.generating import Command
from litrank.report.destination import deliver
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
        _write_replayed(file, arguments.get("workspace"), path, format)
    else:
        choose_format(function.__name__, path, format, _input_files(function, arguments))
        litrank.save(function(**arguments), path, format=format)


def _write_replayed(file: Path, folder: str | None, path: Path | None, format: str | None) -> None:
    """Write a result again, by default in its own format. Then other bytes are an error."""
    record = late.replay.read_record(file)
    chosen = choose_format(record.question.command, path, format, [file], in_a_pipe=record.format)
    with litrank.OpenIndex(folder) as index:
        table, data, is_same, verdict = replayed(index.opened, record)
        if chosen != record.format:
            data = late.saving.as_bytes(index.opened, table, chosen)
    deliver([data], path, table.attrs["provenance"], chosen)
    if not is_same:
        raise DataError(verdict)
    notice(verdict)


def _input_files(function: Command, arguments: Arguments) -> Iterable[str | Path]:
    if function is litrank.reproduce:
        read = experiments_of(arguments.get("configs", ()), arguments["lists"])
        return (
            [file for each in read for file in each.files] if isinstance(read, list) else read.files
        )
    options = options_of(function)
    return [
        each
        for name, value in arguments.items()
        if (option := options[name].option) and option.metavar == "FILE"
        for each in one_or_more(value)
    ]
