"""Whole-process time and peak memory of `litrank link` against all of GO, beside goatools.

    python benchmarks/link_speed.py FOLDER --goatools PYTHON [--sizes 600 5000 50000]

FOLDER holds abstracts.jsonl.gz, go/abstracts.jsonl.gz and go/go_2019-01-27.obo.gz. PYTHON is an
interpreter that has goatools. Both programs read the same unpacked file.
"""

import argparse
import gzip
import random
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from measure import litrank, measure, median

GOATOOLS = {
    "goatools, names and is_a": None,
    "goatools, also definitions, synonyms and part_of": {"def", "synonym", "relationship"},
}


def report(label, run, times):
    usage = median(run, times)
    print(f"{label:52} {usage.wall:7.2f} s, {usage}", flush=True)


def first_use(link, workspace):
    shutil.rmtree(workspace / "cache", ignore_errors=True)
    return link()


def sample(folder, size):
    """The abstracts that curators linked to GO where they suffice, else the larger mixture."""
    for path in (folder / "go" / "abstracts.jsonl.gz", folder / "abstracts.jsonl.gz"):
        lines = gzip.decompress(path.read_bytes()).splitlines()
        if size <= len(lines):
            return b"\n".join(random.Random(0).sample(lines, size))
    sys.exit(f"{folder} has fewer than {size} abstracts")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--goatools", metavar="PYTHON", required=True)
    parser.add_argument("--sizes", type=int, nargs="+", default=[600, 5000, 50_000])
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    runs = arguments.runs
    with tempfile.TemporaryDirectory() as name:
        scratch, packed = Path(name), arguments.folder / "go" / "go_2019-01-27.obo.gz"
        (ontology := scratch / "go.obo").write_bytes(gzip.decompress(packed.read_bytes()))
        for label, fields in GOATOOLS.items():
            code = f"from goatools.obo_parser import GODag; GODag({str(ontology)!r}, {fields})"
            report(label, partial(measure, arguments.goatools, "-c", code), runs)
        for size in arguments.sizes:
            corpus, workspace = scratch / f"{size}.jsonl", scratch / str(size)
            corpus.write_bytes(sample(arguments.folder, size))
            litrank("index", corpus, "-w", workspace)
            output = scratch / "links.tsv"
            link = partial(litrank, "link", "--ontology", ontology, "-w", workspace, "-o", output)
            label = f"link, {size:,} abstracts"
            if size == arguments.sizes[0]:
                first = partial(first_use, link, workspace)
                report(f"{label}, first use of the ontology", first, runs)
            else:
                litrank("link", "no such phrase", "--ontology", ontology, "-w", workspace)
            report(f"{label}, later uses", link, runs)
            with output.open("rb") as lines:
                print(f"  {sum(1 for _ in lines) - 1:,} links")


if __name__ == "__main__":
    main()
