"""Results to files and standard output."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from litrank.api.options import PathLike
from litrank.report.destination import deliver
from litrank.report.formats import Format, choose_format

if TYPE_CHECKING:
    import pandas as pd


def save(
    table: "pd.DataFrame", path: PathLike | None = None, *, format: Format | None = None
) -> None:
    """Write a result to a file, with `FILE.provenance.json` beside it, or to standard output."""
    import pandas as pd

    from litrank.report.exact import delimited, json_rows
    from litrank.report.readable import aligned

    provenance = table.attrs.get("provenance", {})
    file = None if path is None else Path(path).expanduser()
    format = choose_format(provenance.get("command"), file, format)
    rows = pd.DataFrame(table)
    chunks: Iterable[bytes]
    if format == "table":
        chunks = [aligned(rows).encode()]
    elif format == "json":
        chunks = json_rows(rows)
    else:
        chunks = delimited(rows, "," if format == "csv" else "\t")
    deliver(chunks, file, provenance)
