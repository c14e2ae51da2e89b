"""The vocabularies of genes, diseases and drugs, fetched again whenever their source changes."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path

from isal import igzip

from litrank.base.checksums import md5_of
from litrank.base.errors import DataError
from litrank.base.files import READ_ERRORS
from litrank.ingesting.download import mesh
from litrank.ingesting.download.addresses import GENE_INFO, VOCABULARIES
from litrank.ingesting.download.fetching import FETCHED, PRESENT, UPDATED, Source, fetch_all
from litrank.ingesting.download.headings import as_json
from litrank.ingesting.download.transfer import MissingFileError

_MESH_NAME = re.compile(r"\b(desc|supp)(2[0-9]{3})\.gz\b")
_MESH_ROOTS = {"desc": b"<DescriptorRecordSet", "supp": b"<SupplementalRecordSet"}


def download_vocabulary(source: Source, name: str, salts: Collection[str]) -> None:
    """`salts` are the words that make a drug's name that of its salt, in lower case."""
    path = source.folder / VOCABULARIES[name]
    # In a workspace, every file whose name starts alike stands for this vocabulary.
    in_workspace = source.folder.name == "vocabularies"
    namesakes = set(source.folder.glob(f"{name}.*")) - {path} if in_workspace else set()
    for other in (path, *sorted(namesakes)):
        if source.ledger.is_foreign(other):
            raise DataError(
                f"{other} is not as litrank wrote it, so it is kept; "
                f"to get the published {name}, move it away or use `to=`"
            )
    fetch = _fetch_genes if name == "genes" else partial(_fetch_mesh, salts=salts)
    fetch_all(source, partial(fetch, source), [name])
    for earlier in namesakes:  # An earlier release saved the vocabulary under this name.
        earlier.unlink()


def _fetch_genes(source: Source, name: str) -> str:
    path = source.folder / VOCABULARIES[name]
    return source.save(GENE_INFO, path, _is_gzip_of(b"#tax_id\tGeneID\t"), checksummed=True)


def _fetch_mesh(source: Source, name: str, salts: Collection[str]) -> str:
    """NLM's own files are kept under hidden names, so that each is fetched only when it changes."""
    year = _newest_year(source)
    descriptors, supplement = originals = [source.folder / f".mesh-{k}.gz" for k in _MESH_ROOTS]
    for kind, original in zip(_MESH_ROOTS, originals, strict=True):
        source.save(f"{kind}{year}.gz", original, _is_gzip_of(_MESH_ROOTS[kind]), checksummed=True)
    path = source.folder / VOCABULARIES[name]
    origin = " ".join([version("litrank"), *map(md5_of, originals)])
    entry = source.ledger.entry(path)
    if entry and entry.origin == origin:
        return PRESENT
    if name == "diseases":
        headings = mesh.diseases(descriptors, supplement)
    else:
        headings = mesh.drugs(descriptors, supplement, salts)
    if not headings:
        raise DataError(f"MeSH {year} at {source.url} holds no {name}; check the address")
    content = igzip.compress(as_json(headings, f"The {name} of MeSH {year}"), mtime=0)
    if not source.ledger.write(path, content, origin):
        return PRESENT
    return UPDATED if entry else FETCHED


def _newest_year(source: Source) -> str:
    listed = set()
    with suppress(MissingFileError):
        listed = set(_MESH_NAME.findall(source.client.text(f"{source.url}/")))
    years: list[str] = [year for _, year in listed if all((k, year) in listed for k in _MESH_ROOTS)]
    if not years:
        names = " and ".join(f"{kind}YEAR.gz" for kind in _MESH_ROOTS)
        raise DataError(f"{source.url}/ does not list MeSH's {names}; check the address")
    return max(years)


def _is_gzip_of(mark: bytes) -> Callable[[Path], bool]:
    """A check that a file has this near its start, and that gzip's own checksum holds."""

    def check(path: Path) -> bool:
        with suppress(*READ_ERRORS), igzip.open(path) as stream:
            start = stream.read(4096)
            while stream.read(1 << 20):
                pass
            return mark in start
        return False

    return check
