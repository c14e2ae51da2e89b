"""Run benchmarks, each beside its peer, and print the figures as a Markdown table.

Each row is also added to WORK/results.md as soon as it is measured. Inputs, the peer's index and
the workspaces `small` and `large` are kept under WORK/scale-F/: remove a folder to have it made
again. At full size the work folder needs 75 GB. The exit code is 1 if a benchmark could not run.
"""

import argparse
import sys
import time
from functools import partial
from pathlib import Path

import building
import calls
import querying
import updating
from bench import HUGE, Bench, MissingInputError
from figures import HEADER, Figure
from measure import CORES, BenchmarkError

# Each with what it needs made first. `huge` is last, as it may remove what the others share.
BENCHMARKS = {
    calls.startup: [],
    building.demo: [],
    building.pmc: [Bench.pmc_copies],
    building.xml: [Bench.pubmed_copies],
    calls.link: [],
    querying.rank: [Bench.stock_index],
    querying.discovery: [Bench.stock_index],
    calls.calls: [],
    updating.unchanged: [Bench.many_files],
    updating.update: [Bench.updates],
    building.huge: [partial(Bench.synthetic, at_full_size=HUGE)],
}


def parse_arguments():
    names = {benchmark.__name__: benchmark.__doc__ for benchmark in BENCHMARKS}
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:10} {purpose}" for name, purpose in names.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="benchmarks to run; else all")
    add("--scale", type=float, default=1.0, metavar="F", help="share of the full size")
    add("--prepare", action="store_true", help="only make the inputs and the peer's index")
    for option, default, purpose in (
        ("--work", "build/bench", "where inputs and results are kept"),
        ("--lists", "data/lists", "the paper's term lists"),
        ("--nlm", "data/demo", "the two real NLM files"),
        ("--pmc", None, "real PMC articles, as a folder or a package"),
        ("--link-data", None, "abstracts and GO, as link_speed.py describes"),
    ):
        add(option, type=lambda text: Path(text).resolve(), default=default, help=purpose)
    given = parser.parse_args()
    if unknown := set(given.names) - set(names):
        parser.error(f"no benchmark {', '.join(sorted(unknown))}; choose from {', '.join(names)}")
    if not given.scale > 0:
        parser.error("--scale must be above 0")
    return given


def attempt(bench, benchmark, prepare_only):
    """Whether it ran or was skipped. A failure is recorded, and does not stop the others."""
    name, start = benchmark.__name__, time.perf_counter()
    try:
        for prepare in BENCHMARKS[benchmark]:
            prepare(bench)
        bench.clear_scratch()
        for figure in () if prepare_only else benchmark(bench):
            bench.record(figure)
    except MissingInputError as error:
        bench.record(Figure(name, result="skipped", notes=str(error)))
    except (BenchmarkError, OSError) as error:
        bench.record(Figure(name, result="failed", notes=str(error)))
        return False
    finally:
        bench.clear_scratch()
        print(f"{name} took {time.perf_counter() - start:,.0f} s", file=sys.stderr)
    return True


def main():
    given = parse_arguments()
    work = given.work / f"scale-{given.scale:g}"
    work.mkdir(parents=True, exist_ok=True)
    with (given.work / "results.md").open("a") as results:

        def record(text):
            for stream in (results, sys.stdout):
                print(text, file=stream, flush=True)

        if not given.prepare:
            when = time.strftime("%Y-%m-%d %H:%M")
            record(f"\n{when}, scale {given.scale:g}, {CORES} cores\n\n{HEADER}")
        inputs = given.lists, given.nlm, given.pmc, given.link_data
        bench = Bench(work, given.scale, *inputs, record)
        chosen = [each for each in BENCHMARKS if not given.names or each.__name__ in given.names]
        succeeded = [attempt(bench, benchmark, given.prepare) for benchmark in chosen]
    return 0 if all(succeeded) else 1


if __name__ == "__main__":
    sys.exit(main())
