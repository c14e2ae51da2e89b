"""The formats of results, and how one is chosen."""

import sys
from pathlib import Path
from typing import Literal, cast, get_args

from litrank.ingest.errors import UsageError

Format = Literal["table", "tsv", "csv", "json", "xlsx", "html", "png", "svg"]


def choose_format(path: Path | None, format: Format | None) -> Format:
    if path is None:
        return format or ("table" if sys.stdout.isatty() else "tsv")
    ending = format or path.suffix.lower().lstrip(".")
    if ending not in get_args(Format):
        raise UsageError(f"{path}: unknown ending; use --format")
    return cast(Format, ending)
