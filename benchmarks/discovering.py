"""Benchmarks beside the naive Lucene loop, which is timed on a sample and scaled."""

from functools import partial
from itertools import product

import peers
from bench import first_use
from figures import Figure, faster, within
from measure import typical
from peer_tuned import P_VALUE
from ranking import KEY_PHRASE, YEAR, cut_offs

_YEARS = range(1995, 2025)
_SOURCE, _TOP_VIA = "breast cancer", 200


def naive(bench):
    """A first `rank` of the drugs, with a cut-off."""
    drugs = _by_count(bench, bench.drugs)
    question = ("rank", KEY_PHRASE, "--targets", bench.drugs, "--until", YEAR, "--all")
    sample = [KEY_PHRASE], _spread(drugs, 300), [YEAR]
    name = f"first rank, {len(drugs):,} drugs, with a cut-off"
    yield from _compare(bench, name, question, sample, len(drugs), len(drugs), 5, ["target"])


def pairs(bench):
    """`rank` of the drugs against each of the 2,243 factors."""
    factors, drugs = (_by_count(bench, path) for path in (bench.factors, bench.drugs))
    question = ("rank", "--key-phrases", bench.factors, "--targets", bench.drugs)
    sample, keys = (_spread(factors, 40), _spread(drugs, 300), [None]), ["key_phrase", "target"]
    name, cells = f"rank, {len(factors):,} x {len(drugs):,} pairs", len(factors) * len(drugs)
    yield from _compare(bench, name, question, sample, len(drugs), cells, 200, keys)


def timeline(bench):
    """A `timeline` of the factors over 30 years."""
    factors = _by_count(bench, bench.factors)
    question = ("timeline", KEY_PHRASE, "--targets", bench.factors, "--first-year", _YEARS[0])
    sample = [KEY_PHRASE], _spread(factors, 300), _spread(_YEARS, 3)
    name = f"timeline, {len(_YEARS)} years of {len(factors):,} factors"
    cells = len(_YEARS) * len(factors)
    yield from _compare(bench, name, question, sample, cells, cells, 15, ["year", "target"])


def discover(bench):
    """`discover` from 1,000 factors to the drugs."""
    workspace, via, drugs = bench.large_workspace(), bench.via(), _by_count(bench, bench.drugs)
    between = len(peers.phrases_of(via))
    for choice, year in cut_offs(bench):
        window = ("--until", year) if year else ()
        question = ("discover", _SOURCE, "--via", via, "--targets", bench.drugs, *window)
        ours = typical(partial(first_use, workspace, *question))
        first_leg = ("rank", _SOURCE, "--targets", via, "--p-value", 1, *window)
        best = peers.literal_table(workspace, *first_leg)
        excess = best.eval("joint_count - target_count * key_phrase_count / total_count")
        best = best.loc[excess[excess > 0].nlargest(_TOP_VIA).index]
        kept = list(best.sort_values("target_count")["target"])
        sample = _spread(kept, 5) or [_SOURCE], _spread(drugs, 100 if year else 1000), [year]
        singles = between + len(drugs)
        cells = singles + len(kept) * len(drugs)
        seconds, notes, _ = peers.naive(bench, *sample, singles=singles, pairs=cells)
        name = f"discover, {between:,} Bs ({len(kept)} kept) and {len(drugs):,} Cs"
        name += f", {choice} a cut-off, {bench.described(bench.large)}: naive loop"
        yield faster(name, ours.wall, seconds, 15, f"{ours}; {notes}")


def through_all(bench):
    """`discover` through all the genes, diseases and drugs, beside a ranking of its targets."""
    workspace = bench.large_workspace()
    for source, targets in product((KEY_PHRASE, _SOURCE), ("drugs", "genes")):
        question = source, "--targets", targets, "--until", YEAR
        ours, ranked = (
            typical(partial(first_use, workspace, command, *question))
            for command in ("discover", "rank")
        )
        name = f"discover, from {source} to the {targets}, {bench.described(bench.large)}"
        yield within(name, ours.wall, ranked.wall, 3, f"{ours}; beside `rank`")


def _compare(bench, name, question, sample, singles, pairs, bound, keys):
    """The times, and the counts of those sampled rows that the question keeps."""
    workspace = bench.large_workspace()
    ours = typical(partial(first_use, workspace, *question))
    seconds, notes, theirs = peers.naive(bench, *sample, singles=singles, pairs=pairs)
    name = f"{name}, {bench.described(bench.large)}: naive loop"
    yield faster(name, ours.wall, seconds, bound, f"{ours}; {notes}")
    is_kept = (theirs["p_value"] < P_VALUE) | ("--all" in question)
    hits = theirs[is_kept & (theirs["key_phrase"] != theirs["target"])]
    sampled = peers.literal_table(workspace, *question).merge(theirs[keys])
    if hits.empty and sampled.empty:
        yield Figure("its counts", result="skipped", notes="no sampled pair is significant")
    else:
        yield peers.same_counts("naive loop", sampled, hits, keys)


def _by_count(bench, targets):
    question = ("rank", KEY_PHRASE, "--targets", targets, "--all")
    ranking = peers.literal_table(bench.large_workspace(), *question)
    return list(ranking.sort_values(["target_count", "target"])["target"])


def _spread(ordered, count):
    """The middle of each of equal strata: with heavy tails, a random sample would be erratic."""
    count = min(count, len(ordered))
    return [ordered[int((stratum + 0.5) * len(ordered) / count)] for stratum in range(count)]
