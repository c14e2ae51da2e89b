"""PubMed's baseline and updates, verified by NLM's checksums."""

import re
from functools import partial
from pathlib import Path

from litrank.base.checksums import agrees_with_sidecar, md5_of, parse_md5
from litrank.base.errors import DataError, notice
from litrank.ingesting.download.fetching import PRESENT, Source, fetch_all
from litrank.ingesting.download.transfer import BadFileError, MissingFileError

# Names are taken from a listing by this pattern alone, so none can lead out of the folder.
_NAME = re.compile(r"\bpubmed([0-9]{2})n[0-9]{4}\.xml\.gz\b")


def download_pubmed(source: Source, limit: int | None) -> None:
    """The newest baseline, then its updates."""
    baseline = _listing(source, "baseline")
    if not baseline:
        raise DataError(f"{source.url}/baseline/ lists no PubMed file; check the address")
    year = max(baseline.values())
    for path in source.folder.rglob("pubmed*.xml.gz"):
        if (found := _NAME.fullmatch(path.name)) and found[1] != year:
            raise DataError(
                f"{path} is not of the 20{year} baseline, which replaces all earlier files; "
                "download to a new folder with `to=`, and index it in a new workspace"
            )
    files = baseline | _listing(source, "updatefiles")
    keys = [key for key in sorted(files) if files[key] == year]
    fetch_all(source, partial(_fetch_file, source), keys[:limit])


def _listing(source: Source, part: str) -> dict[str, str]:
    """The files in one of the server's folders, and the year of each."""
    try:
        page = source.client.text(f"{source.url}/{part}/")
    except MissingFileError as error:
        if part != "baseline":
            notice(f"{error}, so there are no updates")
        return {}
    return {f"{part}/{found[0]}": found[1] for found in _NAME.finditer(page)}


def _fetch_file(source: Source, key: str) -> str:
    path = source.folder / Path(key).name
    sidecar = path.with_name(f"{path.name}.md5")
    digest = md5_of(path) if path.exists() else None
    if digest and sidecar.exists() and agrees_with_sidecar(path, digest):
        return PRESENT
    text = source.client.text(f"{source.url}/{key}.md5")
    if not (expected := parse_md5(text)):
        raise BadFileError(f"{source.url}/{key}.md5 holds no checksum")
    source.ledger.write(sidecar, text.encode("latin-1"))
    if digest == expected:
        return PRESENT
    return source.save(key, path, lambda fetched: md5_of(fetched) == expected, checksummed=True)
