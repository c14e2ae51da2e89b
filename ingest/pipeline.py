"""Ingest: each source becomes one corpus file, side by side."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
from lxml import etree

from litrank.ingest import own_corpus, pmc, pubmed
from litrank.ingest.catalog import (
    ENDING,
    Manifest,
    Source,
    current_manifests,
    read_manifest,
    report_gaps,
    write_manifest,
)
from litrank.ingest.checksums import checked_md5
from litrank.ingest.corpus import Record, hash64, read_columns, write_corpus_file
from litrank.ingest.document import Skipped
from litrank.ingest.errors import DataError, notice
from litrank.ingest.files import READ_ERRORS, open_input, write_atomically
from litrank.ingest.inputs import LooseArticle, Survey, is_archive
from litrank.ingest.own_corpus import CorpusLayout
from litrank.ingest.progress import progress_bar
from litrank.ingest.workers import Workers
from litrank.ingest.workspace import Workspace

_BAD_INPUT = (DataError, etree.XMLSyntaxError, PermissionError, FileNotFoundError, *READ_ERRORS)
_SMALL_BYTES = 2_000_000


def ingest_paths(
    workspace: Workspace, paths: Sequence[Path], layout: CorpusLayout, workers: Workers
) -> list[Manifest]:
    """Ingest what is new or changed. A bad file fails the run only after the others are done."""
    survey = Survey(workspace, current_manifests(workspace), layout)
    survey.visit(paths)
    # Largest first, so that no worker is left alone with a long task at the end.
    sources = sorted(survey.sources, key=lambda source: -source.size)
    total = sum(source.size for source in sources)
    workspace.require_space(sum(map(_expected_size, sources)))
    tasks = [
        partial(_ingest_batch if source.kind == "articles" else _ingest_file, workspace, source)
        for source in sources
    ]
    small = total < (_SMALL_BYTES if len(tasks) > 1 else 50 * _SMALL_BYTES)
    written, failures = [], survey.failures
    with progress_bar("ingest", total, "B") as bar:
        for finished in workers.run(tasks, small=small):
            bar.update(sum(sources[position].size for position, _ in finished))
            for outcome in (outcome for _, outcomes in finished for outcome in outcomes):
                if isinstance(outcome, str):
                    failures.append(outcome)
                else:
                    written.append(outcome)
    if written:
        manifests = current_manifests(workspace)
        report_gaps(manifests)
        _report_left_out(workspace, written, manifests)
    if failures:
        more = [f"and {len(failures) - 20:,} more files"] if failures[20:] else []
        raise DataError("\n".join(sorted(failures)[:20] + more))
    return sorted(written, key=Manifest.precedence)


def _expected_size(source: Source) -> float:
    compressed = source.path.lower().endswith("gz")
    return source.size * (1 if source.kind == "own" else 0.3) * (1 if compressed else 0.3)


def _ingest_file(workspace: Workspace, source: Source) -> list[Manifest | str]:
    """The manifest of the new corpus file, or the line that says why there is none."""
    path = Path(source.path)
    stem = re.sub(r"(\.(gz|tgz|tar|xml|jsonl|csv|tsv))+$", "", path.name)
    stem = re.sub(r"[^A-Za-z0-9_.-]", "_", stem).lstrip(".")[:100]
    try:
        md5 = checked_md5(path)
        name = f"{stem}.{hash64(f'{source.origin} {md5} {source.layout}'):016x}"
        if not (workspace.corpus / f"{name}{ENDING}").exists():
            return [write_corpus_file(workspace, name, source, md5, _read_file(path, source))]
    except _BAD_INPUT as error:
        return [f"{path}: {_cause(error)}"]
    # Only touched or moved.
    write_manifest(
        workspace, msgspec.structs.replace(read_manifest(workspace, name), source=source)
    )
    return []


def _read_file(path: Path, source: Source) -> Iterator[Record]:
    if source.layout:
        yield from own_corpus.read_corpus(path, source.layout)
    elif is_archive(path):
        for record in pmc.read_package(path):
            if isinstance(record, Skipped):
                yield record._replace(name=f"{path}:{record.name}")
            else:
                yield record
    else:
        with open_input(path) as stream:
            if source.kind == "pubmed":
                yield from pubmed.read_records(stream)
            else:
                yield from pmc.read_articles(stream, str(path))


def _ingest_batch(workspace: Workspace, source: Source) -> list[Manifest | str]:
    """One corpus file for many loose articles, and a line for each that fails the run."""
    articles = msgspec.msgpack.decode(Path(source.path).read_bytes(), type=list[LooseArticle])
    failures: list[str] = []
    done: list[int] = []

    def records() -> Iterator[Record]:
        for article in articles:
            path = Path(os.fsdecode(article.path))
            try:
                yield from list(_read_file(path, source))  # All of a file, or none of it.
            except _BAD_INPUT as error:
                if article.named or isinstance(error, PermissionError):
                    failures.append(f"{path}: {_cause(error)}")
                    continue
                yield Skipped(str(path), _cause(error))
            done.append(article.fingerprint)

    batch = msgspec.structs.replace(source, path=f"{len(articles):,} loose PMC files")
    name = f"articles.{source.origin}"
    return [write_corpus_file(workspace, name, batch, None, records(), done), *failures]


def _cause(error: BaseException) -> str:
    if isinstance(error, etree.XMLSyntaxError):
        # Lines are counted after the unused lists were dropped, so their numbers would mislead.
        detail = re.sub(r",? line \d+(, column \d+)?|\s+(?=\s|$)", "", error.msg)
        return f"cut or malformed XML ({detail}); get the file again"
    if isinstance(error, READ_ERRORS):
        return f"cut or corrupt gzip data ({error}); get the file again"
    return str(getattr(error, "strerror", error))


def _report_left_out(workspace: Workspace, written: list[Manifest], held: list[Manifest]) -> None:
    listing = workspace.root / "skipped.tsv"
    if lines := [f"{line}\n" for manifest in held for line in manifest.skipped]:
        with write_atomically(listing) as stream:
            stream.write("".join(lines).encode())
    else:
        listing.unlink(missing_ok=True)
    if skipped := sum(len(manifest.skipped) for manifest in written):
        notice(f"skipped {skipped:,} malformed PMC article(s), listed in {listing}")
    for manifest in written:
        if manifest.source.kind == "own":
            [keys] = read_columns(workspace, manifest.name, "key")
            if repeats := np.count_nonzero(np.diff(np.sort(keys)) == 0):
                notice(
                    f"{manifest.source.path}: {repeats:,} row(s) repeat an id; "
                    "the last row of each id counts"
                )
