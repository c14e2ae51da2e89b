"""The only function that uses the network."""

from pathlib import Path
from typing import Annotated

from litrank.api import late
from litrank.base.declaring import WorkspaceOption, command
from litrank.base.options import Option, PathLike
from litrank.base.workspace import Workspace
from litrank.ingesting.download.addresses import ADDRESSES, VOCABULARIES
from litrank.terms.data import phrases_of


@command
def download(
    what: Annotated[str, Option("What to fetch.", "|".join(ADDRESSES), argument=True)],
    *,
    to: Annotated[
        PathLike | None,
        Option(
            "The folder to write to. The default is data/WHAT, or for genes, diseases and drugs "
            "the workspace's vocabularies folder.",
            "FOLDER",
        ),
    ] = None,
    ids: Annotated[PathLike | None, Option("For pmc: a list or table of PMCIDs.", "FILE")] = None,
    limit: Annotated[int | None, Option("For pubmed and pmc: only the first N files.", "N")] = None,
    mirror: Annotated[
        str | None,
        Option("Fetch from this address. The default is LITRANK_MIRROR, or the originals.", "URL"),
    ] = None,
    workspace: WorkspaceOption = None,
) -> Path:
    """Fetch PubMed, PMC articles, a vocabulary, the Gene Ontology or the paper's term lists.

    Returns the folder that holds the files. A later call fetches only what is new or changed.
    """
    folder = Workspace.at(workspace).vocabularies if what in VOCABULARIES else Path("data", what)
    folder = folder if to is None else Path(to).expanduser()
    salts = phrases_of("salts")
    late.sources.download(what, folder, None if ids is None else Path(ids), limit, mirror, salts)
    return folder
