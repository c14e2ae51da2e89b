"""Benchmarks of `ingest` and `index`."""

import shutil
from dataclasses import replace

from bench import documents_in, size_of
from figures import Figure, faster, holds, sooner, under, within
from measure import CORES, BenchmarkError, litrank, script

_XTRACT_FILES = 4


def demo(bench):
    """The two real NLM files, beside the stock pipeline."""
    inputs, workspace = bench.linked(bench.nlm_files()), bench.scratch()
    ours = litrank("index", inputs, "-w", workspace)
    stock = _stock_pipeline(bench, inputs)
    yield sooner("index, two real NLM files: stock pipeline", ours, stock, 2)
    yield under("its memory", ours.memory / 1e9, 1.5, unit="GB")
    sizes = size_of(workspace) / 1e6, size_of(inputs) / 1e6
    yield within("its workspace", *sizes, 1, "beside the two compressed files", "MB")


def build(bench):
    """`index` of a million real records, beside the stock pipeline."""
    inputs, workspace = bench.pubmed_copies(), bench.scratch()
    ours = litrank("index", inputs, "-w", workspace)
    alone = litrank("index", inputs, "-w", bench.scratch(), "--workers", 1)
    stock = bench.peer("stock-pipeline", lambda: _stock_pipeline(bench, inputs))
    records, documents = int(stock.output), documents_in(workspace)
    if documents < 0.999 * records:  # A few records are versions of one paper.
        raise BenchmarkError(f"{records:,} records gave only {documents:,} documents")
    notes = f"Copies of two NLM files; workspace {size_of(workspace) / 1e9:.2f} GB"
    yield sooner(f"index, {records:,} records of real XML: stock pipeline", ours, stock, 2.5, notes)
    busy = 0.9 * CORES
    yield holds("its use of cores", f"{ours.cores:.2f}", f"{busy:g} on average", ours.cores >= busy)
    yield sooner(f"its {CORES} workers: one worker", ours, alone, 1.85)


def ingest(bench):
    """`ingest` of the same million, beside pubmed_parser and xtract."""
    inputs = bench.pubmed_copies()
    ours = litrank("ingest", inputs, "-w", bench.scratch())
    parse = bench.peer(
        "pubmed-parser", lambda: script("peer_build.py", "pubmed", inputs, bench.scratch())
    )
    records = int(parse.output)
    name = f"{records:,} records of real XML"
    notes = f"{ours.wall:.1f} s, {ours}; peer {parse}"
    yield faster(f"ingest, {name}: pubmed_parser", ours.cpu, parse.cpu, 5, notes, "CPU s")
    if not shutil.which("xtract"):
        yield Figure(f"ingest, {name}: xtract", result="skipped", notes="xtract is not on PATH")
        return
    subset = bench.linked(sorted(inputs.glob("*.gz"))[:_XTRACT_FILES])
    peer = script("peer_build.py", "xtract", subset, bench.scratch())
    notes = f"peer timed on the first {int(peer.output):,} records, and scaled"
    scaled = peer.cpu * records / int(peer.output)
    yield faster(f"ingest, {name}: xtract", ours.cpu, scaled, 1.3, notes, "CPU s")


def pmc(bench):
    """`index` of real PMC articles, beside the stock pipeline."""
    folders = bench.pmc_copies()
    few, many = (sum(1 for _ in folder.rglob("*.*xml")) for folder in folders)
    ours = litrank("index", folders[0], "-w", bench.scratch())
    stock = _stock_pipeline(bench, folders[0], "pmc")
    notes = f"The peer could read {int(stock.output):,}, and leaves out tables and captions"
    yield sooner(f"index, {few:,} PMC articles: stock pipeline", ours, stock, 2, notes)
    smaller, larger = (litrank("ingest", folder, "-w", bench.scratch()) for folder in folders)
    memories = larger.memory / 1e6, smaller.memory / 1e6
    notes = f"beside that for {few:,}; {larger.wall:.1f} s, {larger}"
    yield within(f"memory to ingest {many:,} articles", *memories, 1.2, notes, "MB")


def _stock_pipeline(bench, inputs, kind="pubmed"):
    """Its usage, with the number of records as the output."""
    collection = bench.scratch()
    parse = script("peer_build.py", kind, inputs, collection)
    index = script("peer_build.py", "index", collection, bench.scratch())
    return replace(parse.then(index), output=parse.output)
