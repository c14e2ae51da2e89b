"""Benchmarks of `rank`, `timeline` and `discover`, beside a loop of Lucene count queries."""

import io
import json

import pandas as pd
from bench import LARGE, first_use
from figures import Figure, faster, holds, sooner
from measure import CORES, litrank, median, script
from peer_rank import COUNTS
from synthetic import read_names

KEY_PHRASE, OTHER_KEY_PHRASE = "embryonic stem cell", "hypoglycemia"
YEARS = range(1995, 2025)
_TOP_VIA = 50


def rank(bench):
    """First and later rankings on 10 million synthetic documents, with all counts compared."""
    workspace, size = bench.large_workspace(), f"{bench.documents(LARGE):,} documents"
    for label, targets in (("factors", bench.factors), ("drugs", bench.drugs)):
        names = _names(targets)
        for when, key, year, at_least in (
            ("first", KEY_PHRASE, None, 2),
            ("first", KEY_PHRASE, 2004, 5),
            ("later", OTHER_KEY_PHRASE, 2015, 15),
        ):
            window = ("--until", year) if year else ()
            question = ("rank", key, "--targets", targets, "--all", *window)
            if when == "first":
                ours = median(lambda question=question: first_use(workspace, *question))
            else:  # Only once: a second run would find this key phrase and cut-off in the cache.
                ours = litrank(*question, "-w", workspace)
            # Where a run takes seconds, warming up a second Java can cost more than it gains.
            ways = [(1, CORES)] if year else [(3, 1), (3, CORES)]
            runs = [_peer(bench, [key], names, [year], *way) for way in ways]
            peer, theirs = min(runs, key=lambda run: run[0].wall)
            cut_off = "with a cut-off" if year else "no cut-off"
            name = f"{when} rank, {len(names):,} {label}, {cut_off}, {size}"
            yield sooner(name, ours, peer, at_least)
            yield _same_counts(_table(ours), theirs, ["target"], len(names))


def discovery(bench):
    """Many key phrases, a timeline and an A-B-C discovery, on the same 10 million."""
    workspace, size = bench.large_workspace(), f"{bench.documents(LARGE):,} documents"
    factors, drugs = (_by_count(workspace, path) for path in (bench.factors, bench.drugs))

    lists = ("--key-phrases", bench.factors, "--targets", bench.drugs)
    ours = median(lambda: first_use(workspace, "rank", *lists))
    sample, pairs = (_spread(factors, 40), _spread(drugs, 300), [None]), len(factors) * len(drugs)
    seconds, notes, theirs = _scaled_peer(bench, sample, len(drugs), pairs)
    name = f"rank, {len(factors):,} x {len(drugs):,} pairs, {size}"
    yield faster(name, ours.wall, seconds, 200, f"{ours}; {notes}")
    yield _same_hits(_table(ours), theirs, ["key_phrase", "target"])

    options = ("--targets", bench.factors, "--first-year", YEARS[0])
    ours = median(lambda: first_use(workspace, "timeline", KEY_PHRASE, *options))
    sample, cells = (
        ([KEY_PHRASE], _spread(factors, 300), _spread(YEARS, 3)),
        len(YEARS) * len(factors),
    )
    seconds, notes, theirs = _scaled_peer(bench, sample, cells, cells)
    name = f"timeline, {len(YEARS)} years of {len(factors):,} factors, {size}"
    yield faster(name, ours.wall, seconds, 15, f"{ours}; {notes}")
    yield _same_hits(_table(ours), theirs, ["year", "target"])

    via = bench.via()
    question = ("discover", KEY_PHRASE, "--via", via, "--targets", bench.drugs)
    ours = median(lambda: first_use(workspace, *question))
    best = _table(litrank("rank", KEY_PHRASE, "--targets", via, "--top", _TOP_VIA, "-w", workspace))
    kept = list(best.sort_values("target_count")["target"])
    sample = _spread(kept, 10) or [KEY_PHRASE], _spread(drugs, 600), [None]
    singles = len(_names(via)) + len(drugs)
    seconds, notes, _ = _scaled_peer(bench, sample, singles, singles + len(kept) * len(drugs))
    name = f"discover, {len(_names(via)):,} Bs ({len(kept)} kept) and {len(drugs):,} Cs, {size}"
    yield faster(name, ours.wall, seconds, 15, f"{ours}; {notes}")


def _names(path):
    return list(dict.fromkeys(read_names(path)))


def _table(usage):
    return pd.read_csv(io.StringIO(usage.output), sep="\t", keep_default_na=False)


def _by_count(workspace, targets):
    ranking = _table(litrank("rank", KEY_PHRASE, "--targets", targets, "--all", "-w", workspace))
    return list(ranking.sort_values(["target_count", "target"])["target"])


def _spread(ordered, count):
    """The middle of each of equal strata: with heavy tails, a random sample would be erratic."""
    count = min(count, len(ordered))
    return [ordered[int((stratum + 0.5) * len(ordered) / count)] for stratum in range(count)]


def _peer(bench, keys, targets, years, times, processes):
    index, folder = bench.stock_index(), bench.scratch()
    job, output = folder / "job.json", folder / "counts.tsv"
    job.write_text(
        json.dumps({"keys": keys, "targets": targets, "years": years, "processes": processes})
    )
    usage = median(lambda: script("peer_rank.py", index, job, output), times)
    return usage, pd.read_csv(output, sep="\t", keep_default_na=False)


def _scaled_peer(bench, sample, singles, pairs):
    """The peer's start-up plus its two loops, scaled; in one process or one a core, if faster."""
    estimates = []
    for processes in (1, CORES):
        peer, rows = _peer(bench, *sample, 1, processes)
        single_seconds, pair_seconds = map(float, peer.output.split()[-2:])
        estimates.append(
            peer.wall
            + single_seconds * (singles / len(rows.drop_duplicates(["year", "target"])) - 1)
            + pair_seconds * (pairs / len(rows) - 1)
        )
    return min(estimates), f"peer timed on {len(rows):,} of {pairs:,} pairs, and scaled", rows


def _same_counts(ours, theirs, keys, expected):
    same = len(ours.merge(theirs, on=keys + COUNTS))
    met = same == expected == len(ours) == len(theirs)
    return holds("its counts", f"{same:,} of {expected:,} rows", "all equal the peer's", met)


def _same_hits(ours, sample, keys):
    """The significant rows among those that the peer sampled."""
    hits = sample[(sample["p_value"] < 1e-5) & (sample["key_phrase"] != sample["target"])]
    sampled = ours.merge(sample[keys])
    if hits.empty and sampled.empty:
        return Figure("its counts", result="skipped", notes="no sampled pair is significant")
    return _same_counts(sampled, hits, keys, len(hits))
