"""Ingest: each source or batch becomes one corpus file, side by side."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from litrank.base.checksums import checked_md5
from litrank.base.errors import DataError, collecting_notices, notice
from litrank.base.files import write_atomically
from litrank.base.workers import Job, Workers
from litrank.base.workspace import Workspace
from litrank.ingesting.corpus.catalog import Manifest, Source, new_name
from litrank.ingesting.corpus.columns import IDS, read_columns
from litrank.ingesting.corpus.file_changes import Answer, Inputs
from litrank.ingesting.corpus.keys import first_given
from litrank.ingesting.corpus.loose_files import still_skipped
from litrank.ingesting.corpus.releases import of_another_baseline, report_gaps_and_years
from litrank.ingesting.corpus.survey import Survey
from litrank.ingesting.corpus.writing import write_corpus_file
from litrank.ingesting.readers.corpus_columns import CorpusLayout
from litrank.ingesting.readers.reading import BAD_INPUT, cause_of, read_records

Outcome = Manifest | str
"""The manifest of a new corpus file, or the line that says why a file gave none."""

_Reported = tuple[Sequence[Outcome], list[str]]

_KEPT_OPTIONS = (
    " (it keeps the options that it was first read with: name the file to add to them, "
    "or give `keep=True` if it now holds other papers)"
)
_SMALL_BYTES = 8_000_000
_GZIP_COST = 4
_MOST_LINES = 20
# Compressed JSONL for each byte of XML, and of gzipped XML or plain JSONL.
_XML_RATIO, _GZIP_RATIO = 0.1, 0.35


def ingest_paths(
    workspace: Workspace,
    paths: Sequence[Path],
    layout: CorpusLayout,
    workers: Workers,
    answer: Answer = None,
) -> list[Manifest]:
    """Ingest what is new or changed. A bad file fails the run only after the others are done."""
    inputs = Inputs(workspace, answer)
    with collecting_notices(quiet=True) as notices:
        survey = Survey(inputs, layout)
        survey.visit(paths)
        outcomes = run_jobs(workspace, _jobs(inputs, survey, layout), workers)
        manifests = [outcome for outcome in outcomes if isinstance(outcome, Manifest)]
        written = inputs.resumed + inputs.settle(manifests)
    held = list(inputs.held.values())
    for line in _first_lines(notices, "notes"):
        notice(line)
    inputs.passed_over.report()
    if written:
        if any(manifest.source.nlm_number for manifest in written):
            report_gaps_and_years(manifest.source for manifest in held)
        listing = list_skipped(workspace, held)
        if skipped := sum(len(manifest.skipped) for manifest in written):
            notice(f"skipped {skipped:,} malformed article(s), listed in {listing}")
    unread = [line for line in outcomes if isinstance(line, str)]
    if failures := survey.failures + unread + list(inputs.questions.values()):
        raise DataError("\n".join(_first_lines(sorted(failures), "files")))
    return written


def reading_job(task: Callable[[], Sequence[Outcome]], size: int, path: str = "") -> Job[_Reported]:
    """A task that reads so many bytes, from this file if it is only one."""
    return Job(partial(_run, task), size, size * (_GZIP_COST if path.lower().endswith("gz") else 1))


def run_jobs(
    workspace: Workspace, jobs: Sequence[Job[_Reported]], workers: Workers
) -> list[Outcome]:
    small = sum(job.cost for job in jobs) < _SMALL_BYTES * (1 if len(jobs) > 1 else 50)
    outcomes: list[Outcome] = []
    for results, notices in workers.run("ingest", jobs, workspace.staging, small=small):
        outcomes += results
        for line in notices:
            notice(line)
    return outcomes


def list_skipped(workspace: Workspace, held: Sequence[Manifest]) -> Path:
    """Write the list of malformed articles. Its twin in the catalog shows that it is litrank's."""
    listing, twin = workspace.skipped, workspace.catalog / workspace.skipped.name
    with suppress(OSError):
        if listing.read_bytes() == twin.read_bytes():
            listing.unlink()
    twin.unlink(missing_ok=True)
    places = [twin] if listing.exists() else [twin, listing]
    text = "".join("\t".join(line) + "\n" for line in still_skipped(workspace, held))
    for path in places if text else ():
        with write_atomically(path) as stream:
            stream.write(text.encode())
    return places[-1]


def _expected_size(source: Source) -> float:
    if source.path.lower().endswith("gz"):
        return source.size * (1 if source.kind == "own" else _GZIP_RATIO)
    return source.size * (_GZIP_RATIO if source.kind == "own" else _XML_RATIO)


def _jobs(inputs: Inputs, survey: Survey, given: CorpusLayout) -> list[Job[_Reported]]:
    workspace, batches = inputs.workspace, survey.batcher.batches
    held, sources = (file.source for file in inputs.held.values()), list(survey.sources.values())
    refused, cause = of_another_baseline(held, sources)
    survey.failures += [cause] if refused else []
    needed = _XML_RATIO * sum(batch.size for batch in batches)
    jobs = []
    for source in sources:
        if source not in refused:
            twins = _possible_twins(inputs, source)
            needed += 0 if twins else _expected_size(source)
            task = partial(_ingest_file, workspace, given, source, twins)
            jobs.append(reading_job(task, source.size, source.path))
    workspace.require_space(needed)
    for arrival, batch in enumerate(batches, survey.arrival + 1):
        jobs.append(reading_job(partial(batch.ingest, workspace, arrival), batch.size))
    return jobs


def _possible_twins(inputs: Inputs, source: Source) -> list[Manifest]:
    """The inputs that spare the reading of a file, if it turns out to have their bytes."""
    held = inputs.at(source.path)
    return [
        file
        for file in ([held] if held else inputs.by_size.get(source.size, []))
        if (file.source.size, file.source.release, file.source.layout)
        == (source.size, source.release, source.layout)
        and not (file.outdated or source.path in inputs.wanted)
    ]


def _run(task: Callable[[], Sequence[Outcome]]) -> _Reported:
    """A worker hands its notices back, so that they reach the user as all others do."""
    with collecting_notices(quiet=True) as notices:
        return task(), notices


def _ingest_file(
    workspace: Workspace, given: CorpusLayout, source: Source, twins: Sequence[Manifest]
) -> list[Outcome]:
    path = Path(source.path)
    try:
        md5 = checked_md5(path)
        if same := [twin for twin in twins if twin.md5 == md5]:
            return [replace(same[0], source=source)]
        name = new_name(workspace, source, md5)
        manifest = write_corpus_file(workspace, name, source, md5, read_records(path, source))
    except BAD_INPUT as error:
        has_kept_options = source.layout not in (None, given)
        return [f"{path}: {cause_of(error)}{_KEPT_OPTIONS if has_kept_options else ''}"]
    if source.kind == "own":
        keys = first_given(*read_columns(workspace, name, *IDS))
        if repeats := len(keys) - np.count_nonzero(keys):
            notice(f"{path}: {repeats:,} row(s) repeat an id; the last row of each id counts")
    return [manifest]


def _first_lines(lines: Sequence[str], noun: str) -> list[str]:
    more = len(lines) - _MOST_LINES
    return [*lines[:_MOST_LINES], *([f"and {more:,} more {noun}"] if more > 0 else [])]
