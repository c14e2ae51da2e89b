"""Putting a question to the peers, and comparing their counts with litrank's."""

import io
import json
from collections import Counter
from functools import cache, partial

import pandas as pd
from figures import holds
from measure import CORES, SLOW_SECONDS, litrank, script, typical
from peer_naive import COLUMNS, COUNTS

from litrank.terms.files.term_lists import read_list
from litrank.terms.text.tokens import tokenize

TUNED = {"lucene": "tuned Lucene loop", "tantivy": "Tantivy loop"}


@cache
def phrases_of(path):
    """Each entry's name, with all of its names as tokens."""
    entries = dict.fromkeys(read_list(path).entries)
    named = [(entry.name, _phrases(entry.term, *entry.aliases)) for entry in entries]
    return [(name, phrases) for name, phrases in named if phrases]


def _phrases(*names):
    tokens = (" ".join(tokenize(name)) for name in "|".join(names).split("|"))
    return list(dict.fromkeys(filter(None, tokens)))


def tuned(bench, engine, size, targets, key_phrase, year):
    """A tuned loop's usage, in one process or one for each core, whichever is faster."""

    def run():
        is_lucene = engine == "lucene"
        index = bench.workspace(size) / "index" if is_lucene else bench.tantivy_index(size)
        lists = [phrases for _, phrases in phrases_of(targets)]
        job = _job(bench, key_phrase=key_phrase, year=year, targets=lists)
        loop = partial(script, "peer_tuned.py", engine, index, job)
        shared = typical(partial(loop, CORES))
        if shared.wall > SLOW_SECONDS / 2:
            return shared
        # In a run of seconds, a second process can cost more than it gains.
        return min(shared, typical(partial(loop, 1)), key=lambda usage: usage.wall)

    return bench.peer(f"{engine}, {size}, {targets.name}, {key_phrase}, {year}", run)


def naive(bench, keys, targets, years, *, singles, pairs):
    """The naive loop on a sample: its seconds for all `singles` and `pairs`, a note, its rows."""
    index = bench.large_workspace() / "index"
    keys, targets = ({name: _phrases(name) for name in names} for names in (keys, targets))
    job = _job(bench, keys=keys, targets=targets, years=years)
    estimates = []
    # With a cut-off the loop takes minutes, so all cores are sure to be faster than one.
    for processes in (CORES,) if any(years) else (1, CORES):
        usage = script("peer_naive.py", index, job, processes)
        result = json.loads(usage.output)
        rows = pd.DataFrame(result["rows"], columns=COLUMNS)
        estimates.append(
            usage.wall
            + result["singles"] * (singles / (len(years) * len(targets)) - 1)
            + result["pairs"] * (pairs / len(rows) - 1)
        )
    return min(estimates), f"peer timed on {len(rows):,} of {pairs:,} pairs, and scaled", rows


def _job(bench, **job):
    (path := bench.scratch() / "job.json").write_text(json.dumps(job))
    return path


def literal_table(workspace, *question):
    """litrank's answer when it matches as the peers do."""
    output = litrank(*question, "--literal", "-w", workspace).output
    return pd.read_csv(io.StringIO(output), sep="\t", keep_default_na=False, dtype={"target": str})


def tuned_table(usage, targets):
    table = pd.DataFrame(json.loads(usage.output)["counts"], columns=COUNTS)
    return table.assign(target=[name for name, _ in phrases_of(targets)])


def same_counts(peer, ours, theirs, keys=("target",)):
    mine, others = (
        Counter(table[[*keys, *COUNTS]].itertuples(index=False, name=None))
        for table in (ours, theirs)
    )
    value = f"{(mine & others).total():,} of {len(theirs):,} rows"
    notes = ""
    if mine != others:
        notes = f"only litrank: {list(mine - others)[:3]}; only the peer: {list(others - mine)[:3]}"
    return holds(
        f"the {peer}'s counts", value, "all equal litrank's literal ones", not notes, notes
    )
