"""The only function that uses the network."""

import os
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from litrank.api.declaring import WorkspaceOption, command
from litrank.base.errors import DataError, UsageError
from litrank.base.options import Option, PathLike
from litrank.ingesting.download.addresses import ADDRESSES, MIRROR_FOLDERS, VOCABULARIES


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
    from litrank.base.workspace import Workspace
    from litrank.ingesting.download import fetching, fixed_files, pmc, pubmed, vocabularies

    _check_options(what, ids is not None, limit)
    url = _address(what, mirror or os.environ.get("LITRANK_MIRROR"))
    pmcids = [] if ids is None else pmc.read_pmcids(Path(ids).expanduser())
    if to is not None:
        folder = Path(to).expanduser()
    else:
        folder = (
            Workspace.at(workspace).vocabularies if what in VOCABULARIES else Path("data", what)
        )
    try:
        with fetching.open_source(url, folder) as source:
            if what == "pubmed":
                pubmed.download_pubmed(source, limit)
            elif what == "pmc":
                pmc.download_pmc(source, pmcids[:limit])
            elif what in VOCABULARIES:
                vocabularies.download_vocabulary(source, what)
            elif what == "go":
                fixed_files.download_go(source)
            else:
                fixed_files.download_lists(source)
    except OSError as error:
        raise DataError(
            f"{folder}: cannot download to it ({error.strerror or error}); "
            "mend that, or choose another folder with `to=`"
        ) from None
    return folder


def _check_options(what: str, has_ids: bool, limit: int | None) -> None:
    if what not in ADDRESSES:
        raise UsageError(f"cannot download {what!r}; choose one of {', '.join(ADDRESSES)}")
    if what == "pmc" and not has_ids:
        raise UsageError("pmc needs `ids=`, a file of PMCIDs; for all of PMC see docs/downloads.md")
    if what != "pmc" and has_ids:
        raise UsageError("`ids=` applies only to pmc; leave it out")
    if limit is not None and (limit < 1 or what not in ("pubmed", "pmc")):
        raise UsageError("`limit=` must be 1 or more, and applies only to pubmed and pmc")


def _address(what: str, mirror: str | None) -> str:
    if not mirror:
        return ADDRESSES[what]
    try:
        parts = urlsplit(mirror)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return f"{mirror.rstrip('/')}/{MIRROR_FOLDERS[what]}"
    except ValueError:
        pass
    raise UsageError(f"the mirror {mirror!r} is not a web address; write it as https://HOST/PATH")
