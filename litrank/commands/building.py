"""The commands that fill a workspace."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, echo

import litrank
from litrank.commands.options import Building, flag, takes

_PATHS = Argument(help="PubMed or PMC XML, PMC packages, JSONL, CSV or TSV; or folders of them.")


@takes(Building)
def ingest(paths: Annotated[list[Path], _PATHS], **options: Any) -> None:
    """Turn files or folders into corpus/*.jsonl.gz."""
    echo(f"{litrank.ingest(paths, **options):,} new records", err=True)


@takes(Building)
def index(
    paths: Annotated[list[Path] | None, _PATHS] = None,
    rebuild: Annotated[
        bool, flag("--rebuild", "Make the whole index again from the corpus.")
    ] = False,
    **options: Any,
) -> None:
    """Ingest what is given, then bring the index up to date."""
    documents = litrank.index(paths or (), rebuild=rebuild, **options)
    echo(f"{documents:,} documents in the index", err=True)
