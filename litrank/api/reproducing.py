"""Reproducing: the paper's experiments, back-tests of one's own, and any saved result."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from litrank.api import late
from litrank.api.discovering import backtest, discover
from litrank.api.linking import link
from litrank.api.querying import check, evidence
from litrank.api.ranking import rank, timeline
from litrank.base.declaring import command
from litrank.base.errors import UsageError, notice
from litrank.base.options import Option, PathLike, Paths, as_paths

REPLAYABLE = {
    question.__name__: question for question in (rank, timeline, discover, evidence, check, link)
}


def file_to_replay(configs: Paths) -> Path | None:
    """The file to replay, where `reproduce` is given one in place of experiments."""
    files = as_paths(configs)
    if not any(file.suffix.lower() == ".json" for file in files):
        return None
    if len(files) > 1:
        raise UsageError("give one provenance file at a time, and no experiment beside it")
    return files[0]


def experiments_of(
    configs: Paths, lists: PathLike
) -> "list[late.experiments.Experiment] | late.experiments.BackTest":
    return late.experiments.read_experiments(as_paths(configs), Path(lists).expanduser())


@command
def reproduce(
    index: "late.opened.Opened",
    configs: Annotated[
        Paths,
        Option(
            "A result's FILE.provenance.json, or experiments as TOML files. "
            "The default is the paper's four experiments.",
            "FILES...",
            True,
        ),
    ] = (),
    *,
    lists: Annotated[
        PathLike, Option("Where term lists are, if not beside their experiment.", "FOLDER")
    ] = "data/lists",
) -> "late.DataFrame":
    """Make a result again from its provenance file, or run and score experiments.

    The scores of experiments are in `attrs["provenance"]["experiments"]`.
    """
    if file := file_to_replay(configs):
        replay = replayed(index, late.replay.read_record(file))
        notice(replay.verdict)
        return replay.table
    if isinstance(read := experiments_of(configs, lists), list):
        return _scored(index, read)
    with late.replay.naming_file(read.file):
        return backtest(index, **read.arguments)


def replayed(index: "late.opened.Opened", record: "late.replay.Record") -> "late.replay.Replay":
    """Ask the question of a provenance file again, and write the answer as it was first written."""
    vocabularies = index.workspace.vocabularies
    with index.commits.searcher() as searcher:
        record.require_inputs(searcher.described_inputs, index.workspace.root)
    with late.replay.naming_file(record.file):
        if experiments := record.experiments(rank, vocabularies):
            table = _scored(index, experiments)
        else:
            question, arguments = record.call(REPLAYABLE | {"backtest": backtest}, vocabularies)
            table = question(index, **arguments)
        return record.compared(table, late.saving.as_bytes(index, table, record.format))


def _scored(
    index: "late.opened.Opened", experiments: list["late.experiments.Experiment"]
) -> "late.DataFrame":
    facts, rankings = index.facts(), []
    for each in experiments:
        options = vars(replace(each.question, all=True))  # The baseline ranks every target.
        with late.replay.naming_file(each.file):
            key_phrase, column = each.config.key_phrase, each.config.column
            rankings.append(rank(index, key_phrase, each.targets, column=column, **options))
    return late.scores.scored(experiments, rankings, facts)
