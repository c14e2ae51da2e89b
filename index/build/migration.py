"""From the formats of earlier releases to today's, by writing the stored records again.

A whole new workspace is built in a hidden folder of the old one, which stays as it is meanwhile.
Writing the marker then decides the matter, and the new folders take the places of the old. A run
that is killed on either side of that moment is finished by the next.
"""

import re
from functools import partial

from litrank.base.errors import notice
from litrank.base.files import delete, partial_path
from litrank.base.workers import Workers
from litrank.base.workspace import FORMAT, Workspace
from litrank.indexing.build.old_formats import OldFile, old_files
from litrank.indexing.build.updates import update_index
from litrank.indexing.lucene.commits import documents_in
from litrank.ingesting.corpus.catalog import ENDING, corpus_names, current_manifests
from litrank.ingesting.corpus.keys import hash64
from litrank.ingesting.corpus.pipeline import list_skipped, reading_job, run_jobs

_DRAFT = ".migration-"
_VERIFIED_LINE = re.compile(r"\S+ [0-9]+ [0-9]+")


def migrate(workspace: Workspace, workers: Workers) -> None:
    _switch(workspace)  # The run that was stopped may have been an earlier release's.
    if workspace.is_outdated():
        notice(f"{workspace.root}: written by an earlier release, so it is now indexed again, once")
        summary = _build_draft(workspace, workers)
        workspace.write_marker(migrating=summary)
        _switch(workspace)


def _build_draft(workspace: Workspace, workers: Workers) -> str:
    """Returns the summary."""
    files = old_files(workspace)
    # Finished work is of use only if the earlier release has not changed the corpus since.
    draft = Workspace(workspace.root / f"{_DRAFT}{hash64(repr([FORMAT, *files])):016x}")
    for folder in set(workspace.root.glob(f"{_DRAFT}*")) - {draft.root}:
        delete(folder)
    with draft.building():
        done = corpus_names(draft)
        jobs = [
            reading_job(partial(old.write_into, draft), old.corpus_file.stat().st_size, ENDING)
            for old in files
            if old.new_name not in done
        ]
        draft.require_space(sum(job.size for job in jobs))
        run_jobs(draft, jobs, workers)
        documents = update_index(draft, workers, rebuild=False, quiet=True) if files else 0
    summary = _summary(files, documents_in(workspace.index), documents)
    _delete_derived_files(workspace, files)
    return summary


def _summary(files: list[OldFile], before: int | None, after: int) -> str:
    records = sum(old.manifest.documents for old in files)
    line = f"migrated all {records:,} stored record(s), which make {after:,} document(s)"
    if before is None:
        return line
    if before == after:
        return f"{line}, as before"
    cause = "merged into one paper, with their texts" if after < before else "told apart"
    return f"{line}; the old index had {before:,}, as some records are now {cause}"


def _delete_derived_files(workspace: Workspace, files: list[OldFile]) -> None:
    """Delete what the earlier release can do without, unless it is a file of the user's."""
    skipped = {"\t".join(line) for old in files for line in old.manifest.skipped}
    for path, is_ours in (
        (workspace.skipped, skipped.__contains__),
        (workspace.root / "verified.txt", _VERIFIED_LINE.fullmatch),
    ):
        if path.is_file() and is_ours(path.read_text("utf-8", "replace").partition("\n")[0]):
            path.unlink()
    for folder in (workspace.cache, workspace.staging):
        for path in folder.glob("[0-9a-f]" * 32 + "*"):
            delete(path)
    for name in ("lists", "ontologies", "segments"):
        delete(workspace.cache / name)


def _switch(workspace: Workspace) -> None:
    """Finish a migration that is decided. Each step can be repeated."""
    stated = workspace.stated() or {}
    if "migrating" not in stated:
        return
    for draft in map(Workspace, workspace.root.glob(f"{_DRAFT}*")):
        if draft.corpus.exists():
            for path in workspace.corpus.iterdir():
                if not path.name.endswith(ENDING):  # The user put it there.
                    path.rename(draft.corpus / path.name)
        for new in (draft.corpus, draft.catalog, draft.index):
            old = workspace.root / new.name
            if new.exists():
                if old.exists():  # It ends up in the draft's folder, and goes with that.
                    old.rename(partial_path(draft.root))
                new.rename(old)
        delete(draft.root)
    if stated["format"] == FORMAT:
        list_skipped(workspace, current_manifests(workspace))
        notice(stated["migrating"])
    workspace.write_marker(format=stated["format"])
