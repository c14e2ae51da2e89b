"""The only command that uses the network."""

from pathlib import Path
from typing import Annotated

from typer import Argument

import litrank
from litrank.commands.options import option


def download(
    what: Annotated[str, Argument(metavar="pubmed|pmc|go|lists", help="What to fetch.")],
    to: Annotated[Path | None, option("Write here; else data/pubmed and so on.", "FOLDER")] = None,
    ids: Annotated[Path | None, option("For pmc: a list or table of PMCIDs.", "FILE")] = None,
    limit: Annotated[int | None, option("For pubmed and pmc: only the first N files.", "N")] = None,
    mirror: Annotated[
        str | None, option("Fetch from here; else LITRANK_MIRROR, else the originals.", "URL")
    ] = None,
) -> None:
    """Fetch PubMed, PMC articles, the Gene Ontology or the paper's term lists."""
    litrank.download(what, to=to, ids=ids, limit=limit, mirror=mirror)
