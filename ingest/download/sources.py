"""What can be downloaded, and from where."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from litrank.base.errors import DataError, UsageError
from litrank.ingesting.download import fetching, fixed_files, pmc, pubmed, vocabularies
from litrank.ingesting.download.addresses import ADDRESSES, MIRROR_FOLDERS, VOCABULARIES


def download(
    what: str,
    folder: Path,
    ids: Path | None,
    limit: int | None,
    mirror: str | None,
    salts: list[str],
) -> None:
    _check_options(what, ids is not None, limit)
    url = _address(what, mirror or os.environ.get("LITRANK_MIRROR"))
    pmcids = [] if ids is None else pmc.read_pmcids(ids.expanduser())
    try:
        with fetching.open_source(url, folder) as source:
            if what == "pubmed":
                pubmed.download_pubmed(source, limit)
            elif what == "pmc":
                pmc.download_pmc(source, pmcids[:limit])
            elif what in VOCABULARIES:
                vocabularies.download_vocabulary(source, what, salts)
            else:
                fixed_files.download_fixed(source, what)
    except OSError as error:
        raise DataError(
            f"{folder}: cannot download to it ({error.strerror or error}); "
            "mend that, or choose another folder with `to=`"
        ) from None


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
