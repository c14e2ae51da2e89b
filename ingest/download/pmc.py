"""PMC's articles by PMCID, with their revisions and withdrawals."""

import re
import threading
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from litrank.base.errors import DataError, abridged, notice
from litrank.base.tables import read_text
from litrank.ingesting.corpus.document import Document, parse_pmcid
from litrank.ingesting.download.fetching import PRESENT, Source, fetch_all
from litrank.ingesting.download.transfer import BadFileError, MissingFileError
from litrank.ingesting.readers.pmc import read_articles, withdrawal

UNAVAILABLE_LIST = "unavailable.txt"

_WITHDRAWN, _UNAVAILABLE = "withdrawn", "not available"
_PMCID_IN_TEXT = re.compile(r"\bPMC[0-9]+(?:\.[0-9]+)?\b", re.IGNORECASE)
# A version of an article, such as PMC123.1, is the name of a folder. Names are taken from a
# listing by this pattern alone, so none can lead out of the download's folder.
_VERSION = re.compile(r"\b(PMC[0-9]+)\.([0-9]{1,4})(?=/|\Z)")
_WHOLE_LISTING = re.compile(
    r"<ListBucketResult\b.*<IsTruncated>false</IsTruncated>.*</ListBucketResult>", re.DOTALL
)


def read_pmcids(path: Path) -> list[str]:
    """The PMCIDs of a list or a table, each once and with its version if it has one."""
    rows = read_text(path).split("\n")
    lines = [_PMCID_IN_TEXT.findall(row) for row in rows if row.strip(" \t,;")]
    parsed = filter(None, (parse_pmcid(word) for line in lines for word in line))
    pmcids = {f"{pmcid}.{version}" if version else pmcid: None for pmcid, version in parsed}
    if not pmcids:
        raise DataError(
            f"{path} holds no PMCID; write each as PMC123, since a bare number could be a PMID"
        )
    if without := lines[1:].count([]):  # The first may be a heading.
        notice(f"{path}: lines left out because they hold no PMCID such as PMC123: {without:,}")
    return list(pmcids)


def download_pmc(source: Source, pmcids: Sequence[str]) -> None:
    """The XML of each article, in the layout of the bucket."""
    held = defaultdict(list)
    for path in source.folder.iterdir():
        if found := _VERSION.fullmatch(path.name):
            held[found[1]].append(path.name)
    # A list may hold both PMC123 and PMC123.1, which must not be written at the same time.
    locks = {key.partition(".")[0]: threading.Lock() for key in pmcids}

    def fetch(key: str) -> str:
        pmcid = key.partition(".")[0]
        with locks[pmcid]:
            return _fetch_article(source, key, held.get(pmcid, []))

    outcomes = fetch_all(source, fetch, pmcids)
    unavailable = [key for key in pmcids if outcomes[key] == _UNAVAILABLE]
    _list_unavailable(source, unavailable)
    if len(unavailable) == len(pmcids) and not any(pmcid in held for pmcid in locks):
        raise DataError(f"{source.url} has none of these articles; only open ones can be had")


def _fetch_article(source: Source, key: str, held: list[str]) -> str:
    """Bring the highest version, or the one that the key names, up to date."""
    pmcid, _, pinned = key.partition(".")
    held = [version for version in held if not pinned or version == key]
    listing = _listing(source, f"{pmcid}.") if held or not pinned else ""
    listed = [found[0] for found in _VERSION.finditer(listing) if found[1] == pmcid]
    # A mirror's listing, or an error page, says nothing about what PMC still has.
    is_from_bucket = _WHOLE_LISTING.search(listing)
    if held and not (is_from_bucket or _VERSION.search(listing)):
        raise BadFileError(f"{source.url} answered with something other than a list of articles")
    outcome = _UNAVAILABLE
    for version in [key] if pinned else sorted(set(listed), key=_number, reverse=True):
        with suppress(MissingFileError):
            outcome = _save(source, version)
            break
    for version in held if is_from_bucket else ():
        if version not in listed and _withdraw(source, version):
            outcome = _WITHDRAWN if outcome in (_UNAVAILABLE, PRESENT) else outcome
    return outcome


def _withdraw(source: Source, version: str) -> bool:
    """Put the mark of a withdrawal in place of an unlisted version, if it is really gone."""
    path, mark = source.folder / _xml_name(version), withdrawal(version)
    if not path.is_file() or (path.stat().st_size == len(mark) and path.read_bytes() == mark):
        return False
    with suppress(MissingFileError):
        _save(source, version)
        return False
    if not _VERSION.search(_listing(source, "PMC", "&max-keys=1")):
        raise DataError(
            f"{source.url} lists no article at all, so none is taken as withdrawn; "
            "check the address, or try again later"
        )
    return source.ledger.write(path, mark)


def _listing(source: Source, prefix: str, more: str = "") -> str:
    return source.client.text(f"{source.url}/?list-type=2&delimiter=/&prefix={prefix}{more}")


def _save(source: Source, version: str) -> str:
    name = _xml_name(version)
    return source.save(name, source.folder / name, _is_article, checksummed=False)


def _xml_name(version: str) -> str:
    return f"{version}/{version}.xml"


def _number(version: str) -> int:
    return int(version.partition(".")[2])


def _is_article(path: Path) -> bool:
    with path.open("rb") as stream, suppress(DataError):
        return sum(isinstance(record, Document) for record in read_articles(stream, "")) > 0
    return False


def _list_unavailable(source: Source, pmcids: list[str]) -> None:
    path = source.folder / UNAVAILABLE_LIST
    if source.ledger.is_foreign(path):
        if pmcids:
            notice(f"not in PMC's open collection: {abridged(pmcids)}; move {path} to get a list")
    elif pmcids:
        source.ledger.write(path, "".join(f"{pmcid}\n" for pmcid in pmcids).encode())
        notice(f"{path} lists the articles that are not in PMC's open collection")
    else:
        path.unlink(missing_ok=True)
