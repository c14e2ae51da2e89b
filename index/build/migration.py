"""From format 1, which litrank 0.1.0 wrote, to today's. No other code knows format 1.

A whole new workspace is built in a hidden folder of the old one, which stays as it is meanwhile.
Writing the marker then decides the matter, and the new folders take the places of the old. A run
that is killed on either side of that moment is finished by the next.
"""

import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from litrank.base.checksums import md5_of
from litrank.base.errors import DataError, abridged, collecting_notices, notice
from litrank.base.files import READ_ERRORS, delete, open_input, partial_path
from litrank.base.workers import Workers
from litrank.base.workspace import Workspace
from litrank.indexing.build.updates import update_index
from litrank.ingesting.corpus.batches import LooseFile, batch_source, write_batch
from litrank.ingesting.corpus.catalog import (
    ENDING,
    Kind,
    Manifest,
    Source,
    corpus_names,
    current_manifests,
    stamp_of,
)
from litrank.ingesting.corpus.document import Deletion, Document, Skipped
from litrank.ingesting.corpus.keys import Numbers, hash64
from litrank.ingesting.corpus.pipeline import Job, Outcome, list_skipped, run_jobs
from litrank.ingesting.corpus.records import Record
from litrank.ingesting.corpus.writing import write_corpus_file
from litrank.ingesting.readers.own_corpus import CorpusLayout
from litrank.ingesting.readers.reading import BAD_INPUT, read_records

_DRAFT = ".migration-"
_NLM_ORIGIN = re.compile(r"pubmed[0-9]{2}n[0-9]{4}")
_VERIFIED_LINE = re.compile(r"\S+ [0-9]+ [0-9]+")


class _OldSource(msgspec.Struct):
    kind: Kind
    origin: str
    """A later source of the same origin replaced it: NLM's number, a path, or a batch's number."""
    path: str
    size: int
    arrival: int
    layout: CorpusLayout | None = None


class _OldManifest(msgspec.Struct):
    name: str
    source: _OldSource
    md5: str | None
    documents: int
    skipped: list[Skipped]


def migrate(workspace: Workspace, workers: Workers) -> None:
    if not workspace.is_migrating():
        notice(f"{workspace.root}: written by litrank 0.1.0, so it is now indexed again, once")
        _build_draft(workspace, workers)
        workspace.write_marker(migrating=True)
    for folder in workspace.root.glob(f"{_DRAFT}*"):
        _move_in(Workspace(folder), workspace)
    held = current_manifests(workspace)
    list_skipped(workspace, held)
    workspace.write_marker()
    _report(held)


def _build_draft(workspace: Workspace, workers: Workers) -> None:
    manifests = _old_manifests(workspace)
    # Finished work is of use only if 0.1.0 has not changed the corpus since.
    state = hash64(" ".join(sorted(old.name for old in manifests)))
    draft = Workspace(workspace.root / f"{_DRAFT}{state:016x}")
    for folder in set(workspace.root.glob(f"{_DRAFT}*")) - {draft.root}:
        delete(folder)
    with draft.building(), collecting_notices(quiet=True):
        done = corpus_names(draft)
        left = [old for old in manifests if _new_name(old) not in done]
        draft.require_space(sum(_corpus_file(workspace, old).stat().st_size for old in left))
        jobs: list[Job] = [
            (old.source.size, partial(_convert, workspace, old, draft)) for old in left
        ]
        run_jobs(jobs, workers)
        if manifests:
            update_index(draft, workers, rebuild=False)
    _delete_derived_files(workspace, manifests)


def _old_manifests(workspace: Workspace) -> list[_OldManifest]:
    manifests = []
    for name in corpus_names(workspace):
        path = workspace.catalog / f"{name}.json"
        try:
            manifests.append(msgspec.json.decode(path.read_bytes(), type=_OldManifest))
        except (FileNotFoundError, msgspec.DecodeError):
            raise _damaged(workspace, name, path) from None
    manifests.sort(key=lambda old: old.source.arrival)
    return list({old.source.origin: old for old in manifests}.values())


def _convert(workspace: Workspace, old: _OldManifest, draft: Workspace) -> list[Outcome]:
    """Read an input again if it is still there unchanged, or else take its stored records."""
    name, was, path = _new_name(old), old.source, Path(old.source.path)
    if was.kind == "articles":
        files = _stored_files(workspace, old)
        source = batch_source(int(was.path.split()[0].replace(",", "")), was.size, int(was.origin))
        return [write_batch(draft, name, source, files, settled=True, outdated=True)]
    first_path = (
        f"{was.origin}.xml" if _NLM_ORIGIN.fullmatch(was.origin) else was.origin.rstrip("'")
    )
    source = Source(was.kind, first_path, was.path, was.size, (), was.arrival, was.layout)
    write = partial(write_corpus_file, draft, name, md5=old.md5, settled=True)
    with suppress(*BAD_INPUT, NotADirectoryError, IsADirectoryError):
        stamp = stamp_of(path.stat())
        if md5_of(path) == old.md5:
            source_now = replace(source, stamp=stamp)
            return [write(source=source_now, records=read_records(path, source_now))]
    return [write(source=source, records=_stored_records(workspace, old), outdated=True)]


def _stored_records(workspace: Workspace, old: _OldManifest) -> Iterator[Record]:
    yield from _stored_documents(workspace, old)
    # The rows after those of the documents are deletions.
    pmids, versions = (
        _column(workspace, old, name)[old.documents :] for name in ("key", "version")
    )
    yield from map(Deletion, map(str, pmids.tolist()), versions.tolist())
    yield from old.skipped


def _stored_files(workspace: Workspace, old: _OldManifest) -> Iterator[LooseFile]:
    """Format 1 kept only a hash of each path. With no fingerprint, a file is read when next met."""
    documents, start = _stored_documents(workspace, old), 0
    skipped = {hash64(line.name): [line] for line in old.skipped}
    for key, _, end in _column(workspace, old, "files").reshape(-1, 3).tolist():
        malformed = skipped.get(key, [])
        path = malformed[0].name if malformed else ""
        yield LooseFile(path, key, 0, [*islice(documents, end - start), *malformed])
        start = end
    next(documents, None)  # Reaching the end checks that none is missing.


def _stored_documents(workspace: Workspace, old: _OldManifest) -> Iterator[Document]:
    path, decode, count = _corpus_file(workspace, old), msgspec.json.Decoder(Document).decode, 0
    try:
        with open_input(path) as lines:
            for line in lines:
                count += 1
                yield decode(line)
    except (*READ_ERRORS, ValueError, msgspec.DecodeError):
        raise _damaged(workspace, old.name, path) from None
    if count != old.documents:
        raise _damaged(workspace, old.name, path)


def _column(workspace: Workspace, old: _OldManifest, name: str) -> Numbers:
    path = workspace.catalog / f"{old.name}.npz"
    try:
        with np.load(path) as table:
            return np.asarray(table[name])
    except (FileNotFoundError, zipfile.BadZipFile, RuntimeError, ValueError, EOFError, KeyError):
        raise _damaged(workspace, old.name, path) from None


def _delete_derived_files(workspace: Workspace, manifests: Sequence[_OldManifest]) -> None:
    """Delete what 0.1.0 can do without, if it is 0.1.0's and not a file of the user's."""
    skipped = {"\t".join(line) for old in manifests for line in old.skipped}
    for path, is_ours in (
        (workspace.skipped, skipped.__contains__),
        (workspace.root / "verified.txt", _VERIFIED_LINE.fullmatch),
    ):
        if path.is_file() and is_ours(path.read_text("utf-8", "replace").partition("\n")[0]):
            path.unlink()
    for folder in (workspace.cache, workspace.staging):
        for path in folder.glob("[0-9a-f]" * 32 + "*"):
            delete(path)
    delete(workspace.cache / "ontologies")


def _move_in(draft: Workspace, workspace: Workspace) -> None:
    """Each step can be repeated. The old folders end up in the draft's, and go with it."""
    if draft.corpus.exists():
        for path in workspace.corpus.iterdir():
            if not path.name.endswith(ENDING):  # The user put it there.
                path.rename(draft.corpus / path.name)
    for new in (draft.corpus, draft.catalog, draft.index):
        old = workspace.root / new.name
        if new.exists():
            if old.exists():
                old.rename(partial_path(draft.root))
            new.rename(old)
    delete(draft.root)


def _report(held: Sequence[Manifest]) -> None:
    files = [file for file in held if file.source.kind != "articles"]
    stored = [file.source.path for file in files if file.outdated]
    line = f"migrated: {len(files) - len(stored):,} input(s) were read again, {len(stored):,} not"
    if stored:
        line += (
            f", as they are gone, changed or unreadable: {abridged(stored)}. Those keep the "
            "records that 0.1.0 read, until you give them to `litrank index`"
        )
    notice(line)
    if loose := sum(file.documents for file in held if file.source.kind == "articles"):
        notice(
            f"{loose:,} article(s) from loose PMC files were not read again, as 0.1.0 did not keep "
            "their paths; give their folder to `litrank index` for that"
        )


def _new_name(old: _OldManifest) -> str:
    return f"{old.name.rpartition('.')[0]}.{hash64(old.name):016x}"


def _corpus_file(workspace: Workspace, old: _OldManifest) -> Path:
    return workspace.corpus / f"{old.name}{ENDING}"


def _damaged(workspace: Workspace, name: str, path: Path) -> DataError:
    return DataError(
        f"{path}: missing or damaged; move {workspace.corpus / (name + ENDING)} out of the "
        "workspace and run `litrank index` on its input file"
    )
