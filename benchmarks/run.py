"""Run benchmarks, each beside its peer, and print the figures as a Markdown table.

Each row is also added to WORK/results.md as soon as it is measured. Inputs, indexes and workspaces
are made when first needed, and kept under WORK/scale-F/: remove a folder to have it made again.
At full size `huge` needs 60 GB, and removes the others' folders if disk is short; they need 30 GB.
The exit code is 1 if a benchmark could not run.
"""

import argparse
import sys
import time
from pathlib import Path

import building
import calls
import discovering
import pubmed_sized
import ranking
import updating
from bench import CORPORA, Bench, MissingInputError
from figures import HEADER, Figure
from measure import CORES, BenchmarkError

BENCHMARKS = (
    calls.startup,
    building.demo,
    building.pmc,
    building.build,
    building.ingest,
    calls.link,
    ranking.drugs,
    ranking.genes,
    ranking.pasted,
    ranking.key_phrases,
    ranking.edits,
    ranking.common,
    ranking.suggest,
    ranking.relations,
    discovering.naive,
    discovering.pairs,
    discovering.timeline,
    discovering.discover,
    discovering.through_all,
    calls.calls,
    calls.assistant,
    calls.threads,
    updating.unchanged,
    updating.update,
    updating.aged,
    pubmed_sized.huge,  # It is last, as it may remove what the others share.
)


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
    add(
        "--corpus",
        choices=CORPORA,
        default="sentences",
        help="what generated documents are made of",
    )
    add(
        "--millions",
        type=int,
        nargs="+",
        default=[3, 10],
        metavar="N",
        help="corpus sizes: `drugs` and `genes` use each, and the others the largest",
    )
    add(
        "--cut-off",
        nargs="+",
        choices=("with", "without"),
        default=["with", "without"],
        help="the questions of `drugs`, `genes` and `discover`",
    )
    add("--reuse-peers", action="store_true", help="take the peers' times from an earlier run")
    add(
        "--abstracts",
        type=_path,
        nargs="+",
        default=[],
        metavar="FILE",
        help="more real sentences: .jsonl.gz files with `title` and `abstract`",
    )
    for option, default, purpose in (
        ("--work", "build/bench", "where inputs and results are kept"),
        (
            "--lists",
            "data/lists",
            "the paper's term lists; `pasted` and `edits` need all_genes.txt",
        ),
        ("--vocabularies", "workspace/vocabularies", "the downloaded genes, diseases and drugs"),
        ("--nlm", "data/demo", "the two real NLM files"),
        ("--pmc", None, "real PMC articles, as a folder or a package"),
        ("--link-data", None, "abstracts and GO, as link_speed.py describes"),
    ):
        add(option, type=_path, default=default, help=purpose)
    given = parser.parse_args()
    if unknown := set(given.names) - set(names):
        parser.error(f"no benchmark {', '.join(sorted(unknown))}; choose from {', '.join(names)}")
    if not (given.scale > 0 and min(given.millions) > 0):
        parser.error("--scale and --millions must be above 0")
    return given


def _path(text):
    return Path(text).resolve()


def attempt(bench, benchmark):
    """Whether it ran or was skipped. A failure is recorded, and does not stop the others."""
    name, start = benchmark.__name__, time.perf_counter()
    try:
        for figure in benchmark(bench):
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
    given.work.mkdir(parents=True, exist_ok=True)
    with (given.work / "results.md").open("a") as results:

        def record(text):
            for stream in (results, sys.stdout):
                print(text, file=stream, flush=True)

        when = time.strftime("%Y-%m-%d %H:%M")
        record(f"\n{when}, scale {given.scale:g}, {CORES} cores\n\n{HEADER}")
        bench = Bench(given, record)
        bench.work.mkdir(exist_ok=True)
        bench.clear_scratch()  # A run that was stopped may have left much there.
        chosen = [each for each in BENCHMARKS if not given.names or each.__name__ in given.names]
        succeeded = [attempt(bench, benchmark) for benchmark in chosen]
    return 0 if all(succeeded) else 1


if __name__ == "__main__":
    sys.exit(main())
