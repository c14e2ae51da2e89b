"""The formats of results, how one is chosen, and what is refused before any work."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, cast, get_args

from litrank.base.errors import UsageError
from litrank.report.destination import is_stream, provenance_path

Format = Literal["table", "tsv", "csv", "json", "xlsx", "html", "png", "svg", "pdf", "ris"]
PLOT_FORMATS = ("png", "svg", "pdf")

PLOTTED = ("rank", "timeline", "discover", "reproduce", "backtest")


def formats_of(command: str | None) -> list[Format]:
    """The formats in which a command's result can be written."""
    needs = dict.fromkeys(PLOT_FORMATS, PLOTTED) | {"ris": ("evidence",)}
    return [name for name in get_args(Format) if name not in needs or command in needs[name]]


def choose_format(
    command: str | None,
    path: Path | None,
    format: str | None,
    inputs: Iterable[str | Path] = (),
    in_a_pipe: Format = "tsv",
) -> Format:
    """The format to write a command's result in, if it can be written there without harm."""
    on_terminal = _is_terminal(path)
    if format is None:
        unnamed = is_stream(path) and not (path and path.suffix)
        default = "table" if on_terminal else in_a_pipe
        format = path.suffix.lower()[1:] if path and not unnamed else default
    if format not in get_args(Format):
        raise UsageError(
            f"{path or format}: unknown format; end the name in, or give `format=`, one of "
            + ", ".join(get_args(Format))
        )
    if format in PLOT_FORMATS and format not in formats_of(command):
        raise UsageError(
            f"{command or 'this table'} has no plot to write as {format}; choose tsv, xlsx or html"
        )
    if format == "ris" and format not in formats_of(command):
        raise UsageError("only evidence lists papers to write as ris; choose tsv, xlsx or html")
    if format in ("png", "pdf", "xlsx") and on_terminal:
        raise UsageError(f"{format} is not for a terminal; give -o FILE.{format}")
    if path and not is_stream(path):
        _check_file(path, [Path("/dev/stdin" if name == "-" else name) for name in inputs])
    return cast(Format, format)


def _is_terminal(path: Path | None) -> bool:
    return (path is None or str(path) in ("-", "/dev/stdout")) and sys.stdout.isatty()


def _check_file(path: Path, inputs: list[Path]) -> None:
    for file in (path, provenance_path(path)):
        folder = file.resolve().parent
        if not folder.is_dir():
            raise UsageError(f"{path}: there is no folder {path.parent}; make it first")
        if file.is_dir():
            raise UsageError(f"{file}: this is a folder; name a file in it")
        if not all(os.access(part, os.W_OK) for part in (folder, file) if part.exists()):
            raise UsageError(f"{file}: cannot be written; check the rights, or write elsewhere")
        if file.exists() and any(other.exists() and file.samefile(other) for other in inputs):
            raise UsageError(f"{file}: this is an input of the command; name another output")
