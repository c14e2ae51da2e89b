"""Benchmarks of keeping a large workspace up to date."""

import sys
from pathlib import Path

from bench import LARGE, MANY_FILES, documents_in, first_use
from figures import holds, timed, under, within
from measure import litrank, measure, median

_TIMED_UPDATES = 3
_EACH = "import sys, litrank\nfor path in sys.argv[2:]: litrank.index(path, workspace=sys.argv[1])"


def update(bench):
    """Updates of 20,000 records to 10 million documents, and `rank` after 100 of them."""
    files, fresh, workspace = bench.updates(), bench.large_workspace(), bench.large_copy()
    changes, documents = bench.changes(), bench.documents(LARGE)
    question = ("rank", "embryonic stem cell", "--targets", bench.drugs, "--until", 2015, "--all")
    before = litrank(*question, "-w", workspace)

    first = iter(files)
    alone = median(lambda: litrank("index", files[0], "-w", bench.scratch()))
    added = median(lambda: litrank("index", next(first), "-w", workspace), _TIMED_UPDATES)
    name = f"update of {len(changes[0][0]):,} records to {documents:,} documents"
    notes = f"{added}; beside such a file alone. Synthetic XML: 75% revisions, and 1% deletions"
    yield within(name, added.wall, alone.wall, 3, notes)
    cached, uncached = litrank(*question, "-w", workspace), first_use(workspace, *question)
    met = before.output != cached.output == uncached.output
    value = "changed, and equal" if met else "stale"
    yield holds("rank after it, with the old cache", value, "equals that with no cache", met)

    rest = measure(sys.executable, "-c", _EACH, workspace, *first)
    yield timed(f"{len(files) - _TIMED_UPDATES} more updates, a commit each, in one process", rest)
    found, expected = documents_in(workspace), _survivors(documents, changes)
    yield holds("documents after them", f"{found:,}", f"{expected:,}", found == expected)
    for when, run in (
        ("first", lambda folder: first_use(folder, *question)),
        ("repeated", lambda folder: litrank(*question, "-w", folder)),
    ):
        after, built = (median(lambda f=f, run=run: run(f)) for f in (workspace, fresh))
        notes = f"beside the fresh build of {documents:,} documents that they started from"
        yield within(f"{when} rank after {len(files)} updates", after.wall, built.wall, 1.3, notes)


def unchanged(bench):
    """`make index` with nothing new among 1,500 inputs."""
    inputs, workspace = bench.many_files(), bench.large_copy()
    litrank("index", inputs, "-w", workspace)
    make = ("make", "-C", Path(__file__).resolve().parent.parent, "--assume-old=install", "index")
    usage = median(lambda: measure(*make, f"BASELINE={inputs}", f"WORKSPACE={workspace}"))
    notes = f"files of 10 records, in a workspace with {bench.documents(LARGE):,} more documents"
    yield under(f"make index, {MANY_FILES:,} inputs, nothing new", usage.wall, 3, notes)


def _survivors(documents, changes):
    last = {}
    for held, deleted in changes:
        last |= dict.fromkeys(held, True) | dict.fromkeys(deleted, False)
    return documents + sum(alive - (pmid <= documents) for pmid, alive in last.items())
