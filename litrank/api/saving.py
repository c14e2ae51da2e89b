"""Results to files and standard output."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from litrank.api.options import PathLike
from litrank.report.formats import Format

if TYPE_CHECKING:
    import pandas as pd


def save(
    table: "pd.DataFrame", path: PathLike | None = None, *, format: Format | None = None
) -> None:
    """Write a result as TSV."""
    table.to_csv(Path(path) if path else sys.stdout, sep="\t", index=False)
