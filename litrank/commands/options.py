"""Groups of options, declared once, so that each means the same in every command."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

import litrank
from litrank.rank.criteria import Criteria, Sort
from litrank.report.formats import Format, choose_format

if TYPE_CHECKING:
    import pandas as pd

Command = Callable[..., Any]

_INPUT_FILES = ("file", "targets", "key_phrases", "via", "synonyms")


def option(help: str, metavar: str | None = None, *names: str) -> Any:
    """An option whose default goes without saying."""
    return Option(*names, help=help, metavar=metavar, show_default=False)


def flag(name: str, help: str) -> Any:
    return Option(name, help=help)


Column = Annotated[str | None, option("The column of a table that holds the terms.", "NAME")]


@dataclass
class Place:
    workspace: Annotated[
        Path | None,
        option(
            "The workspace; else LITRANK_WORKSPACE, else ./workspace.",
            "FOLDER",
            "-w",
            "--workspace",
        ),
    ] = None


@dataclass
class Building(Place):
    workers: Annotated[int | None, option("Worker processes; else one a core.", "N")] = None
    memory: Annotated[
        str | None, option("Memory for all workers, such as 8G; else 60% of the machine's.", "SIZE")
    ] = None
    scheduler: Annotated[str | None, option("Run on this Dask cluster.", "ADDRESS")] = None
    id_column: Annotated[str | None, option("Own corpus: the column of ids.", "NAME")] = None
    date_column: Annotated[str | None, option("Own corpus: the column of dates.", "NAME")] = None
    title_column: Annotated[str | None, option("Own corpus: the column of titles.", "NAME")] = None
    text_columns: Annotated[
        list[str] | None,
        option("Own corpus: a column of text. Repeat for more.", "NAME", "--text-column"),
    ] = None
    date_order: Annotated[
        Literal["day-first", "month-first"] | None, option("Own corpus: how to read 01/02/2004.")
    ] = None
    pmids: Annotated[bool, flag("--pmids", "Own corpus: its ids are PMIDs.")] = False


@dataclass
class Querying(Place):
    since: Annotated[
        str | None, option("First year, month or day of the window.", "DATE", "--from")
    ] = None
    until: Annotated[str | None, option("Last year, month or day of the window.", "DATE")] = None
    fields: Annotated[
        list[str] | None,
        option("Of title, abstract, body, keywords, mesh; else the first three.", "NAME,..."),
    ] = None
    exclude: Annotated[
        list[str] | None, option("Leave out reviews, preprints, retracted.", "KIND,...")
    ] = None
    within: Annotated[str | None, option("Count only documents that match this.", "TERM")] = None
    symbols: Annotated[
        bool, flag("--symbols", "Keep symbols such as REST from matching prose.")
    ] = False
    plurals: Annotated[bool, flag("--plurals", "Also match the plural of a last word.")] = False
    synonyms: Annotated[Path | None, option("Also match the aliases in this table.", "FILE")] = None


@dataclass
class Ranking(Querying):
    column: Column = None
    p_value: Annotated[float, Option(help="Keep targets with a p below this.", metavar="P")] = (
        Criteria.p_value
    )
    all: Annotated[bool, flag("--all", "Keep every target, whatever its p.")] = False
    top: Annotated[int | None, option("Keep the best N of each ranking.", "N")] = None
    sort: Annotated[Sort, Option(help="What makes a target better.")] = Criteria.sort


@dataclass
class Output:
    output: Annotated[
        Path | None, option("Write here, in the format of the ending.", "FILE", "-o", "--output")
    ] = None
    format: Annotated[Format | None, option("Else a table on a terminal, and TSV in a pipe.")] = (
        None
    )


def takes(group: type) -> Callable[[Command], Command]:
    """Give a command the options of a group, in its `**options`."""

    def decorate(command: Command) -> Command:
        own = inspect.signature(command).parameters.values()
        parameters = [
            parameter.replace(kind=parameter.KEYWORD_ONLY)
            for parameter in (*own, *inspect.signature(group).parameters.values())
            if parameter.kind != parameter.VAR_KEYWORD
        ]
        vars(command)["__signature__"] = inspect.Signature(parameters)
        command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return command

    return decorate


def writes_table(command: Callable[..., "pd.DataFrame"]) -> Command:
    """Give a command `--output` and `--format`, and write the table that it returns."""

    @wraps(command)
    def write(output: Path | None, format: Format | None, **options: Any) -> None:
        inputs = filter(None, map(options.get, _INPUT_FILES))
        choose_format(command.__name__, output, format, inputs)  # Refuses before the work.
        litrank.save(command(**options), output, format=format)

    return takes(Output)(write)
