"""Reproducing: the paper's experiments, back-tests of one's own, and any saved result."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from litrank.api.declaring import command
from litrank.base.errors import DataError, LitrankError, UsageError, abridged, notice
from litrank.base.options import Option, PathLike, Paths, as_paths
from litrank.provenance.results import Provenance, result

if TYPE_CHECKING:
    import pandas as pd

    from litrank.api.open_index import OpenIndex
    from litrank.ranking.experiments import Experiment


def file_to_replay(configs: Paths) -> Path | None:
    """The file to replay, where `reproduce` is given one in place of experiments."""
    files = as_paths(configs)
    if not any(file.suffix.lower() == ".json" for file in files):
        return None
    if len(files) > 1:
        raise UsageError("give one provenance file at a time, and no experiment beside it")
    return files[0]


def experiments_of(configs: Paths, lists: PathLike) -> list["Experiment"]:
    from litrank.ranking.experiments import read_experiments

    return read_experiments(as_paths(configs), Path(lists).expanduser())


@command
def reproduce(
    index: "OpenIndex",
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
) -> "pd.DataFrame":
    """Make a result again from its provenance file, or run and score experiments.

    The scores of experiments are in `attrs["provenance"]["experiments"]`.
    """
    if file := file_to_replay(configs):
        from litrank.provenance.replay import replayed

        return replayed(index, file)
    return run_experiments(index, experiments_of(configs, lists))


def run_experiments(index: "OpenIndex", experiments: list["Experiment"]) -> "pd.DataFrame":
    import msgspec
    import pandas as pd

    from litrank import __version__
    from litrank.provenance.recipes import ExperimentRecipe, Recipe
    from litrank.ranking.backtest import EUROPE_PMC

    facts = index.info()
    tables, records, rankings = zip(*(_run(index, each) for each in experiments), strict=True)
    inputs = [record.pop("inputs") for record in records]
    if any(other != inputs[0] for other in inputs):
        raise DataError("the index changed between two experiments; run the command again")
    published = [each.config.published for each in experiments if each.config.published]
    table: pd.DataFrame = pd.concat(tables, ignore_index=True)
    if not published:
        table = table.drop(columns=list(table.filter(regex="^paper_")))
    record = {
        "version": __version__,
        "command": "reproduce",
        "corpus": _corpus_statement(facts),
        "notes": [EUROPE_PMC] if any(each.europe_pmc for each in published) else [],
        "notices": [f"{each['name']}: {text}" for each in records for text in each["notices"]],
        "experiments": list(records),
        "inputs": inputs[0],
    }
    asked, recipes = {}, []
    for each, ranking in zip(experiments, rankings, strict=True):
        asked[each.name] = ranking.asked[""]
        recipes.append(
            ExperimentRecipe(each.name, msgspec.to_builtins(each.config), ranking.recipe)
        )
    return result(table, record, asked, Recipe("reproduce", experiments=recipes))


def _run(
    index: "OpenIndex", experiment: "Experiment"
) -> tuple["pd.DataFrame", dict[str, Any], Provenance]:
    """One experiment's rows, its record in the provenance, and the provenance of its ranking."""
    from litrank.ranking.backtest import score, side_by_side, too_small

    config, p_value = experiment.config, experiment.question.p_value
    options = vars(replace(experiment.question, all=True))  # The baseline ranks every target.
    try:
        ranking = index.rank(config.key_phrase, experiment.targets, column=config.column, **options)
    except LitrankError as error:
        raise DataError(f"{experiment.file}: {error}") from None
    if ranking.empty:
        raise DataError(f"{config.targets}: holds only the key phrase; add targets to rank")
    record = dict(provenance := ranking.attrs.pop("provenance"))
    documents, scores = int(ranking["total_count"][0]), score(ranking, config, p_value)
    if warning := too_small(documents, config):
        notice(f"{experiment.name}: {warning}")
    if missing := scores["not_listed"]:
        text = f"known answers that are not among the targets count as misses: {', '.join(missing)}"
        notice(f"{experiment.name}: {text}")
        record["notices"].append(text)
    table = side_by_side(ranking, config, p_value).assign(experiment=experiment.name)
    del record["version"], record["command"]
    record["options"] |= {"all": False, "top": config.top}
    described = {
        "name": experiment.name,
        "title": config.title or experiment.name,
        "note": config.note,
        "published": config.published and config.published.source,
        "documents": documents,
        "key_phrase_count": int(ranking["key_phrase_count"][0]),
        "warning": warning,
        "scores": scores,
    }
    return table, described | record, provenance


def _corpus_statement(facts: dict[str, Any]) -> str:
    names = [source["file"] for source in facts["inputs"]]
    years = f", dated {facts['first_year']} to {facts['last_year']}" if facts["first_year"] else ""
    return (
        f"Run on {facts['documents']:,} documents{years}, "
        f"from {len(names):,} input file(s): {abridged(names)}."
    )
