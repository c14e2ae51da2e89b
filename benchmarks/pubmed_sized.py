"""The benchmark at the size of PubMed, which may have to remove the others' folders."""

import shutil
from functools import partial

import peers
import ranking
from bench import HUGE, documents_in, first_use, remember_cache, size_of
from figures import sooner, timed, under
from measure import BenchmarkError, litrank, typical

# Bytes for a generated document: in an input, in the corpus, and what `index` wants to be free.
_INPUT_BYTES, _CORPUS_BYTES, _INDEX_BYTES = 500, 560, 800


def huge(bench):
    """40 million documents with the vocabularies prepared, and rankings of them."""
    workspace, built = _huge_workspace(bench)
    documents, name = bench.documents(HUGE), bench.described(HUGE)
    if (found := documents_in(workspace)) != documents:
        raise BenchmarkError(f"{documents:,} records gave {found:,} documents")
    whole, cache = size_of(workspace), size_of(workspace / "cache")
    notes = f"{built}; workspace {whole / 1e9:.1f} GB"
    yield under(
        f"ingest and index, {name}, with the vocabularies", built.wall / 60, 60, notes, "min"
    )
    yield under("its memory", built.memory / 1e9, 6, unit="GB")
    yield under("what its cache adds to the workspace", 100 * cache / (whole - cache), 10, unit="%")
    for when in ("first", "open"):
        usage = ranking.time_rank(when, workspace, "genes", ranking.YEAR)
        yield timed(f"{when} rank of the genes, {name}", usage)
    ours = typical(partial(first_use, workspace, *ranking.question(bench.drugs)))
    theirs = peers.tuned(bench, "tantivy", HUGE, bench.drugs, ranking.KEY_PHRASE, ranking.YEAR)
    yield sooner(f"first rank of the drugs, {name}: Tantivy loop", ours, theirs, 2)
    later = ranking.time_rank("later", workspace, bench.drugs, ranking.YEAR)
    yield sooner(f"later rank of the drugs, {name}: Tantivy loop", later, theirs)
    literal = peers.literal_table(workspace, *ranking.question(bench.drugs), "--all")
    yield peers.same_counts("Tantivy loop", literal, peers.tuned_table(theirs, bench.drugs))


def _huge_workspace(bench):
    """Two commands, so that the inputs can make way for the index. Neither is run twice."""
    documents, name = bench.documents(HUGE), f"{bench.corpus}/huge"
    workspace = bench.work / name / "workspace"
    # The cheapest to make again come first.
    removable = *(f"tantivy-{size}" for size in bench.sizes), "updated-*", "workspace-*"

    def ingest_inputs():
        shutil.rmtree(workspace, ignore_errors=True)  # A part that is done would flatter the time.
        if len(list((bench.work / bench.corpus).glob("inputs/*"))) < documents / bench.file_records:
            bench.make_room(documents * _INPUT_BYTES, *removable)
        bench.tantivy_index(HUGE)
        bench.make_room(documents * _CORPUS_BYTES, *removable)
        return litrank("ingest", *bench.inputs(HUGE), "--pmids", "-w", workspace)

    def index_corpus():
        shutil.rmtree(workspace / "staging", ignore_errors=True)
        bench.add_vocabularies(workspace)
        bench.make_room(documents * _INDEX_BYTES, "inputs", *removable)
        usage = litrank("index", "-w", workspace)
        remember_cache(workspace)
        return usage

    ingested = bench.remembered(f"{name}/ingest", ingest_inputs, reuse=True)
    return workspace, ingested.then(bench.remembered(f"{name}/index", index_corpus, reuse=True))
