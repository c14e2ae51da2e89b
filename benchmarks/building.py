"""Benchmarks of `ingest` and `index`."""

import shutil

from bench import HUGE, documents_in, first_use, size_of
from figures import Figure, faster, holds, sooner, timed, under, within
from measure import CORES, BenchmarkError, litrank, script

_MEDIUM = 4_000_000
_XTRACT_FILES = 4
# Bytes a synthetic document: in the corpus, and in the index with its staged copy.
_CORPUS_BYTES, _INDEX_BYTES = 560, 850


def demo(bench):
    """The two real NLM files, beside the stock pipeline."""
    inputs, workspace = bench.linked(bench.nlm_files()), bench.scratch()
    ours = litrank("index", inputs, "-w", workspace)
    parse, index = _stock_pipeline(bench, inputs)
    yield sooner("index, two real NLM files", ours, parse.then(index), 2)
    yield under("its memory", ours.memory / 1e9, 1.5, unit="GB")
    sizes = size_of(workspace) / 1e6, size_of(inputs) / 1e6
    yield within("its workspace", *sizes, 1, "beside the two compressed files", "MB")


def xml(bench):
    """A million records of real XML, beside pubmed_parser, xtract and the stock pipeline."""
    inputs = bench.pubmed_copies()
    ingest = litrank("ingest", inputs, "-w", bench.scratch())
    workspace = bench.scratch()
    ours = litrank("index", inputs, "-w", workspace)
    parse, index = _stock_pipeline(bench, inputs)
    records, documents = int(parse.output), documents_in(workspace)
    if documents < 0.999 * records:  # A few records are versions of one paper.
        raise BenchmarkError(f"{records:,} records gave only {documents:,} documents")
    name = f"{records:,} records of real XML"
    notes = f"{ingest.wall:.1f} s, {ingest}"
    yield faster(f"ingest, {name}: pubmed_parser", ingest.cpu, parse.cpu, 5, notes, "CPU s")
    yield sooner(f"index, {name}: stock pipeline", ours, parse.then(index), 3)
    busy = 0.9 * CORES
    yield holds("its use of cores", f"{ours.cores:.2f}", f"{busy:g} on average", ours.cores >= busy)
    if not shutil.which("xtract"):
        yield Figure(f"ingest, {name}: xtract", result="skipped", notes="xtract is not on PATH")
        return
    subset = bench.linked(sorted(inputs.glob("*.gz"))[:_XTRACT_FILES])
    peer = script("peer_build.py", "xtract", subset, bench.scratch())
    notes = f"peer timed on the first {int(peer.output):,} records, and scaled"
    scaled = peer.cpu * records / int(peer.output)
    yield faster(f"ingest, {name}: xtract", ingest.cpu, scaled, 1.3, notes, "CPU s")


def pmc(bench):
    """Copies of real PMC articles, beside pubmed_parser."""
    folders = bench.pmc_copies()
    few, many = (sum(1 for _ in folder.rglob("*.*xml")) for folder in folders)
    ours, larger = (litrank("ingest", folder, "-w", bench.scratch()) for folder in folders)
    peer = script("peer_build.py", "pmc", folders[0], bench.scratch())
    notes = f"{ours.wall:.1f} s, {ours}; the peer could read {int(peer.output):,}"
    name = f"ingest, {few:,} PMC articles: pubmed_parser"
    yield faster(name, ours.cpu, peer.cpu, 2, notes, "CPU s")
    memories = larger.memory / 1e6, ours.memory / 1e6
    notes = f"beside that for {few:,}; {larger.wall:.1f} s, {larger}"
    yield within(f"memory for {many:,} articles", *memories, 1.2, notes, "MB")


def huge(bench):
    """40 million synthetic documents built and queried once, beside 4 million."""
    medium, _ = _build_synthetic(bench, _MEDIUM)
    few, many = bench.documents(_MEDIUM), bench.documents(HUGE)
    yield timed(f"ingest and index, {few:,} synthetic documents", medium)
    bench.clear_scratch()
    build, workspace = _build_synthetic(bench, HUGE)
    notes = f"workspace {size_of(workspace) / 1e9:.1f} GB"
    yield timed(f"ingest and index, {many:,} synthetic documents", build, notes)
    yield under("its memory", build.memory / 1e9, 6, unit="GB")
    costs = build.wall / many * 1e6, medium.wall / few * 1e6
    yield within("its time a document", *costs, 1.3, f"beside that at {few:,}", "µs")
    for label, targets in (("factors", bench.factors), ("drugs", bench.drugs)):
        question = ("rank", "embryonic stem cell", "--targets", targets, "--until", 2015)
        first = first_use(workspace, *question)
        later = litrank(*question, "-w", workspace)
        notes = f"{first.wall:.2f} s, {first}; again {later.wall:.2f} s"
        name = f"memory of the first rank of the {label}, {many:,} documents"
        yield under(name, first.memory / 1e9, 4, notes, "GB")


def _stock_pipeline(bench, inputs):
    collection = bench.scratch()
    parse = script("peer_build.py", "pubmed", inputs, collection)
    return parse, script("peer_build.py", "index", collection, bench.scratch())


def _build_synthetic(bench, at_full_size):
    """Two commands, so that the inputs can make way for the index where disk is short."""
    documents, workspace = bench.documents(at_full_size), bench.scratch()
    inputs = bench.synthetic(at_full_size)
    bench.make_room(documents * _CORPUS_BYTES, "large", "stock-index")
    ingest = litrank("ingest", *inputs, "--pmids", "-w", workspace)
    bench.make_room(documents * _INDEX_BYTES, "synthetic", "large", "stock-index")
    index = litrank("index", "-w", workspace)
    if (found := documents_in(workspace)) != documents:
        raise BenchmarkError(f"{documents:,} records gave {found:,} documents")
    return ingest.then(index), workspace
