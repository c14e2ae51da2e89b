"""Results to files and standard output."""

from typing import TYPE_CHECKING, Annotated

from litrank.api import late
from litrank.base.declaring import command
from litrank.base.options import Option, PathLike, as_paths
from litrank.report.formats import Format

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@command
def save(
    table: "late.DataFrame",
    path: Annotated[PathLike | None, Option("The file. The default is standard output.")] = None,
    *,
    format: Annotated[Format | None, Option("The default is what the file's ending names.")] = None,
) -> None:
    """Write a result to a file, with `FILE.provenance.json` beside it, or to standard output.

    On standard output the default is an aligned table on a terminal, and TSV in a pipe.
    """
    late.saving.save(table, None if path is None else as_paths(path)[0], format)


def plot(table: "late.DataFrame") -> "Figure":
    """Draw a result of `rank`, `timeline`, `discover` or `reproduce` as a matplotlib figure."""
    return late.plots.plot(table)
