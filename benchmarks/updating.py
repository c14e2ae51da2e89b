"""Benchmarks of keeping a large workspace up to date."""

import sys
from functools import partial
from pathlib import Path

import xml_inputs
from bench import MANY_FILES, UPDATE_RECORDS, UPDATES, documents_in, first_use
from corpora import FILE_RECORDS
from figures import holds, timed, under, within
from measure import litrank, measure, median, typical

_EACH = "import sys, litrank\nfor path in sys.argv[2:]: litrank.index(path, workspace=sys.argv[1])"


def update(bench):
    """Updates of 20,000 and 5,000 records, to the large workspace and to a tenth of it."""
    files, workspace = bench.updates(), bench.large_copy(bench.scratch())
    question = _question(bench)
    before = litrank(*question, "-w", workspace)
    waiting = iter(files)
    added = median(lambda: litrank("index", next(waiting), "-w", workspace))
    name = f"update of {len(bench.changes()[0][0]):,} records to {bench.described(bench.large)}"
    yield timed(name, added, "Generated XML: 75% revisions, and 1% deletions")
    cached, uncached = litrank(*question, "-w", workspace), first_use(workspace, *question)
    met = before.output != cached.output == uncached.output
    value = "changed, and equal" if met else "stale"
    yield holds("rank after it, with the old cache", value, "equals that with no cache", met)
    removed = iter(files[2::-1])
    usage = median(lambda: litrank("remove", next(removed), "-w", workspace))
    yield timed("`remove` of such an update", usage)
    records = bench.scaled(UPDATE_RECORDS, least=100)
    fewer = _typical_update(bench, bench.large, records // 4)
    notes = f"beside one of {records // 4:,} records, {fewer}"
    yield within("that update, for its size", added.wall, fewer.wall, 4, notes)
    tenth = max(bench.large // 10, FILE_RECORDS)
    smaller = _typical_update(bench, tenth, records)
    notes = f"beside one to {bench.described(tenth)}, {smaller}"
    yield within("that update, for the index's size", added.wall, smaller.wall, 1.5, notes)


def aged(bench):
    """`rank` after 100 such updates, beside the fresh build."""

    def apply_updates(folder):
        usage = measure(sys.executable, "-c", _EACH, bench.large_copy(folder), *bench.updates())
        bench.record(timed(f"{UPDATES} updates, a commit each, in one process", usage))

    fresh = bench.large_workspace()
    updated = bench.kept(f"{bench.corpus}/updated-{bench.large}", apply_updates)
    found = documents_in(updated)
    expected = _survivors(bench.documents(bench.large), bench.changes())
    yield holds("documents after the updates", f"{found:,}", f"{expected:,}", found == expected)
    question = _question(bench)
    for when, run in (
        ("first", lambda folder: first_use(folder, *question)),
        ("repeated", lambda folder: litrank(*question, "-w", folder)),
    ):
        after, built = (typical(partial(run, folder)) for folder in (updated, fresh))
        notes = f"{after}; beside the {bench.described(bench.large)} that they started from"
        yield within(f"{when} rank after {UPDATES} updates", after.wall, built.wall, 1.3, notes)


def unchanged(bench):
    """`make index` with nothing new among 1,500 inputs."""
    inputs, workspace = bench.many_files(), bench.large_copy(bench.scratch())
    litrank("index", inputs, "-w", workspace)
    make = ("make", "-C", Path(__file__).resolve().parent.parent, "--assume-old=install", "index")
    usage = median(lambda: measure(*make, f"BASELINE={inputs}", f"WORKSPACE={workspace}"))
    notes = f"files of 10 records, in a workspace of {bench.described(bench.large)}"
    yield under(f"make index, {MANY_FILES:,} inputs, nothing new", usage.wall, 3, notes)


def _typical_update(bench, size, records):
    workspace, folder = bench.large_copy(bench.scratch(), size), bench.scratch()
    changes = [xml_inputs.update_ids(bench.documents(size), records, n) for n in range(3)]
    xml_inputs.write_updates(bench.model, changes, folder)
    files = iter(sorted(folder.glob("*.gz")))
    return median(lambda: litrank("index", next(files), "-w", workspace))


def _question(bench):
    return "rank", "heart failure", "--targets", bench.drugs, "--until", 2015, "--all"


def _survivors(documents, changes):
    last = {}
    for held, deleted in changes:
        last |= dict.fromkeys(held, True) | dict.fromkeys(deleted, False)
    return documents + sum(alive - (pmid <= documents) for pmid, alive in last.items())
