"""How a build grows: with the number of files, and to the size of PubMed with PMC.

`files` builds 500 and then 5,000 small synthetic files of equal size. `catalog`
writes the keys of 40 million PubMed and 9 million PMC records and builds their index in 4 GB.
All its corpus files are links to one, so that only the index needs disk: about 50 GB.

`timeline --inputs PATH...` builds any inputs. It says how long no bar ran, which is the serial
part, and how each bar's estimates compare with the time that was truly left.
"""

import _thread
import argparse
import itertools
import os
import pty
import random
import re
import shutil
import signal
import string
import termios
import threading
import time
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np
import psutil
from measure import LITRANK, litrank, script

from litrank import index
from litrank.base.workspace import Workspace
from litrank.ingesting.corpus.catalog import ENDING, Source, write_manifest
from litrank.ingesting.corpus.columns import read_columns, write_columns
from litrank.ingesting.corpus.document import Document
from litrank.ingesting.corpus.keys import LEAST_HASH, pmcid_key
from litrank.ingesting.corpus.writing import write_corpus_file

FILE_RECORDS = 30_000
PUBMED_FILES, UPDATE_FILES, PMC_FILES = 1334, 100, 300
PAPERS = PUBMED_FILES * FILE_RECORDS

_BAR = re.compile(r"(\w+): +[0-9]+%.*\| ([0-9:]+) left")
_LEAST_SECONDS = 2  # A bar shows whole seconds.


def files(work):
    cpu = []
    for count in (500, 5000):
        folder = work / f"files-{count}"
        for number in range(count):
            (path := folder / "in" / f"{number:05}" / "record.jsonl").parent.mkdir(parents=True)
            path.write_text(f'{{"id": 1, "date": "2004", "title": "paper {number:05}"}}\n')
        first, again = (litrank("index", folder / "in", "-w", folder / "w") for _ in range(2))
        print(f"{count:,} files: {first}; again, with nothing new: {again}")
        cpu.append(first.cpu)
    print(f"ten times the files take {cpu[1] / cpu[0]:.1f} times the CPU time")


def timeline(work, inputs):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    start, readings = time.monotonic(), {}
    process = psutil.Popen([LITRANK, "index", *inputs, "-w", work], stderr=terminal)
    os.close(terminal)
    with suppress(OSError):  # A terminal ends in an error.
        while text := os.read(screen, 1 << 16):
            for name, left in _BAR.findall(text.decode(errors="ignore").replace("\r", "\n")):
                seconds = sum(int(n) * 60**at for at, n in enumerate(reversed(left.split(":"))))
                readings.setdefault(name, []).append((time.monotonic() - start, seconds + 0.5))
    wall, own = time.monotonic() - start, sum(process.cpu_times()[:2])
    process.wait()
    print(f"{wall:.1f} s, and {own:.1f} CPU s in the parent")
    for name, shown in readings.items():
        end = shown[-1][0]
        ratios = [left / (end - at) for at, left in shown if end - at > _LEAST_SECONDS]
        if not ratios:
            continue
        good = sum(0.5 <= ratio <= 2 for ratio in ratios)
        print(
            f"{name}: from {shown[0][0]:.1f} to {end:.1f} s; its estimates were {min(ratios):.2f} "
            f"to {max(ratios):.2f} times the truth, {good} of {len(ratios)} within a factor of two"
        )


def catalog(work, parts, words):
    workspace = Workspace(work / "catalog")
    with workspace.building():
        write_catalog(workspace, words)
    usage = script("growth.py", "build", "--work", work, "--parts", parts)
    print(f"{usage.output.strip()}: {usage}")


def write_catalog(workspace, words):
    """Updates revise random PMIDs, and PubMed links 8 of the 9 million full texts."""
    rng = np.random.default_rng(1)
    model = _model_file(workspace, words)
    names = ("size", "member_row", "member_offset")
    layout = dict(zip(names, read_columns(workspace, model.name, *names), strict=True))
    layout["version"] = np.ones(FILE_RECORDS, np.int16)
    arrivals = itertools.count(1)

    def add(kind, file_name, **keys):
        arrival = next(arrivals)
        name = f"synthetic.{arrival:016x}"
        source = Source(kind, f"/{file_name}", f"/{file_name}", 0, (), arrival)
        write_columns(workspace, name, layout | keys)
        manifest = msgspec.structs.replace(model, name=name, source=source, linked=True)
        write_manifest(workspace, manifest)
        os.link(workspace.corpus / f"{model.name}{ENDING}", workspace.corpus / f"{name}{ENDING}")

    def doi_of(pmids):
        return (pmids * 0x2545F4914F6CDD1D) & ((1 << 63) - 1) | LEAST_HASH

    for number in range(PUBMED_FILES + UPDATE_FILES):
        pmids = np.arange(FILE_RECORDS) + 1 + number * FILE_RECORDS
        if number >= PUBMED_FILES:
            pmids = rng.integers(1, PAPERS, FILE_RECORDS)
        pmcids = np.where(pmids % 5 == 0, pmcid_key("PMC0") + pmids // 5, 0)
        add("pubmed", f"pubmed26n{number + 1:04}.xml", pmid=pmids, pmcid=pmcids, doi=doi_of(pmids))
    articles = rng.permutation(PMC_FILES * FILE_RECORDS).reshape(PMC_FILES, -1) + 1
    for number, pmcids in enumerate(articles):
        pmids = np.where(pmcids * 5 <= PAPERS, pmcids * 5, 0)
        keys = {"pmid": pmids, "pmcid": pmcid_key("PMC0") + pmcids, "doi": doi_of(pmcids * 5)}
        add("package", f"part{number}.tar.gz", **keys)
    (workspace.corpus / f"{model.name}{ENDING}").unlink()


def _model_file(workspace, length):
    rng = random.Random(1)
    spelled = itertools.product(string.ascii_lowercase, repeat=4)
    words = list(map("".join, itertools.islice(spelled, 200_000)))
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def text():
        return " ".join(rng.choices(words, cum_weights=weights, k=length))

    records = (Document("1", "2004", None, text()) for _ in range(FILE_RECORDS))
    source = Source("pubmed", "/model", "/model", 0, (), 0)
    return write_corpus_file(workspace, "model", source, None, records, settled=True)


def build(work, parts):
    workspace = Workspace(work / "catalog")

    def stop_after_parts():
        while len(list(workspace.staging.glob("[!.]*/segments_*"))) < parts:
            time.sleep(1)
        print(f"stopped after {parts} part(s) of the index")
        _thread.interrupt_main()

    if parts:
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job has none.
        threading.Thread(target=stop_after_parts, daemon=True).start()
    with suppress(KeyboardInterrupt):
        print(f"{index(workspace=workspace.root, memory='4G'):,} documents")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=["files", "catalog", "build", "timeline"])
    parser.add_argument("--inputs", nargs=argparse.REMAINDER, help="what `litrank index` is given")
    parser.add_argument("--work", type=Path, default=Path("build/growth"), help="a new folder")
    parser.add_argument("--parts", type=int, default=0, help="stop once so many are indexed")
    parser.add_argument("--words", type=int, default=200, help="the length of a document")
    options = parser.parse_args()
    work = options.work.resolve()
    if options.name == "build":  # The step of `catalog` that is measured, in its own process.
        return build(work, options.parts)
    work.mkdir(parents=True)
    try:
        if options.name == "timeline":
            return timeline(work, options.inputs)
        return (
            files(work) if options.name == "files" else catalog(work, options.parts, options.words)
        )
    finally:
        shutil.rmtree(work)


if __name__ == "__main__":
    main()
