"""The rankings of some experiments as one result, with their scores in its provenance."""

from typing import Any

import pandas as pd

from litrank.base.errors import DataError, abridged, notice
from litrank.base.version import VERSION
from litrank.provenance.recipes import ExperimentRecipe, Recipe
from litrank.ranking.backtest import EUROPE_PMC, score, side_by_side, too_small
from litrank.ranking.experiments import Experiment
from litrank.report.results import result


def scored(
    experiments: list[Experiment], rankings: list[pd.DataFrame], facts: dict[str, Any]
) -> pd.DataFrame:
    made = [ranking.attrs["provenance"] for ranking in rankings]
    tables, records = zip(*map(_one, experiments, rankings), strict=True)
    inputs = [record.pop("inputs") for record in records]
    if any(other != inputs[0] for other in inputs):
        raise DataError("the index changed between two experiments; run the command again")
    published = [each.config.published for each in experiments if each.config.published]
    table: pd.DataFrame = pd.concat(tables, ignore_index=True)
    if not published:
        table = table.drop(columns=list(table.filter(regex="^paper_")))
    record = {
        "version": VERSION,
        "command": "reproduce",
        "corpus": _corpus_statement(facts),
        "notes": [EUROPE_PMC] if any(each.europe_pmc for each in published) else [],
        "notices": [f"{each['name']}: {text}" for each in records for text in each["notices"]],
        "experiments": list(records),
        "inputs": inputs[0],
    }
    asked, recipes = {}, []
    for each, ranking in zip(experiments, made, strict=True):
        asked[each.name] = ranking.asked[""]
        recipes.append(ExperimentRecipe(each.name, each.config, ranking.recipe))
    return result(table, record, asked, Recipe("reproduce", experiments=recipes))


def _one(experiment: Experiment, ranking: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, Any]]:
    """One experiment's rows, and its record in the provenance."""
    config, p_value = experiment.config, experiment.question.p_value
    if ranking.empty:
        raise DataError(f"{config.targets}: holds only the key phrase; add targets to rank")
    record = dict(ranking.attrs.pop("provenance"))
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
    return table, described | record


def _corpus_statement(facts: dict[str, Any]) -> str:
    names = [source["file"] for source in facts["inputs"]]
    years = f", dated {facts['first_year']} to {facts['last_year']}" if facts["first_year"] else ""
    return (
        f"Run on {facts['documents']:,} documents{years}, "
        f"from {len(names):,} input file(s): {abridged(names)}."
    )
