"""Benchmarks of `rank`. litrank is timed with its default matching, and the peers match literally.

All ways of asking, the peers' too, time the same question. A first run has the cache as `index`
leaves it. For a later one, the same list was ranked once before, for another question.
"""

import json
import random
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import islice

import msgspec
import peers
from bench import clear_cache, first_use
from calls import on_open_index
from figures import Figure, faster, sooner, under, within
from isal import igzip
from measure import litrank, median, typical
from synthetic import read_names

from litrank.terms.text.tokens import tokenize

KEY_PHRASE, YEAR = "heart failure", 2015
_EARLIER_QUESTIONS = (("hypoglycemia", 2004), ("breast cancer", 2010))
_COMMON_WORDS, _SAMPLED_DOCUMENTS = 5000, 20_000
_BOUNDED_SIZE = 10_000_000
_KEY_PHRASES = [
    "migraine",
    "ferroptosis",
    "metformin",
    "asthma",
    "wound healing",
    "TP53",
    "apoptosis",
    "cancer",
]


def drugs(bench):
    """The paper's 2,609 drugs, first and later, beside the tuned Lucene and Tantivy loops."""
    bounds = {("first", "tantivy"): 1}
    yield from _beside_tuned_loops(bench, bench.drugs, bench.drugs, ("first", "later"), bounds)


def genes(bench):
    """The downloaded genes beside those loops, as a command and on an open index."""
    bounds, path = {("first", "lucene"): 70, ("open", "lucene"): 1000}, bench.vocabularies["genes"]
    yield from _beside_tuned_loops(bench, "genes", path, ("first", "open"), bounds)


def pasted(bench):
    """A first ranking of 300 genes drawn at random, beside that of all the genes."""
    names, workspace, draw = read_names(bench.symbols), bench.large_workspace(), random.Random(0)
    ours = median(lambda: first_use(workspace, *question(bench.listed(draw.sample(names, 300)))), 9)
    whole = median(partial(first_use, workspace, *question("genes")), 9)
    name = f"first rank, 300 pasted genes, {bench.described(bench.large)}"
    yield within(name, ours.wall, whole.wall, 1.25, f"{ours}; beside the vocabulary")


def key_phrases(bench):
    """The genes on an open index, for key phrases of all sizes, in a vocabulary or not."""
    clear_cache(workspace := bench.large_workspace())
    years = range(YEAR - len(_KEY_PHRASES), YEAR)
    questions = (*_EARLIER_QUESTIONS, *zip(_KEY_PHRASES, years, strict=True))
    calls = [("rank", [key, "genes"], {"until": until}) for key, until in questions]
    seconds = json.loads(on_open_index(workspace, calls).output)
    for (key, until), taken in list(zip(questions, seconds, strict=True))[2:]:
        papers = int(litrank("count", key, "--until", until, "-w", workspace).output)
        yield Figure(f"the genes for {key}", f"{taken:.3f} s", notes=f"{papers:,} documents")


def edits(bench):
    """A list of 19,084 symbols with a line deleted, and shuffled, beside a repeated run."""
    names, workspace, draw = read_names(bench.symbols), bench.large_workspace(), random.Random(0)

    def rank(names):
        return litrank(*question(bench.listed(names)), "-w", workspace)

    def shortened():
        line = draw.randrange(len(names))
        return names[:line] + names[line + 1 :]

    first_use(workspace, *question(bench.listed(names)))
    repeated = typical(lambda: rank(names))
    for change, edit in (
        ("one line deleted", shortened),
        ("shuffled", lambda: draw.sample(names, len(names))),
    ):
        edited = typical(lambda edit=edit: rank(edit()))  # Each run has a list not seen before.
        name = f"rank, {len(names):,} symbols, {change}, {bench.described(bench.large)}"
        yield within(name, edited.wall, repeated.wall, 1.2, f"{edited}; beside a repeated run")


def common(bench):
    """The memory for a first ranking of the 5,000 commonest words."""
    with igzip.open(bench.inputs(bench.sizes[0])[0]) as lines:
        records = list(map(msgspec.json.decode, islice(lines, _SAMPLED_DOCUMENTS)))
    texts = (f"{record['title']} {record['abstract']}" for record in records)
    counts = Counter(
        word for text in texts for word in sorted(set(tokenize(text))) if word.isalpha()
    )
    words = [word for word, _ in counts.most_common(_COMMON_WORDS)]
    usage = first_use(bench.large_workspace(), *question(bench.listed(words)))
    name = f"memory for the {len(words):,} commonest words, {bench.described(bench.large)}"
    yield under(name, usage.memory / 1e9, 1.5, f"{usage.wall:.1f} s, {usage}", "GB")


def suggest(bench):
    """A first `rank` with no list, beside a first `rank` of the drugs."""
    workspace = bench.large_workspace()
    ours = typical(partial(first_use, workspace, "rank", KEY_PHRASE, "--until", YEAR))
    listed = typical(partial(first_use, workspace, *question(bench.drugs)))
    name = f"rank with no list, {bench.described(bench.large)}"
    yield within(name, ours.wall, listed.wall, 2, f"{ours}; beside a first rank of the drugs")


def relations(bench):
    """What reading the papers adds to a ranking, for the 100 drugs with the smallest p."""
    workspace = bench.large_workspace()
    asked = *question(bench.drugs), "--all", "--sort", "p-value", "--top", 100
    first_use(workspace, *asked)
    plain = typical(partial(litrank, *asked, "-w", workspace))
    read = typical(partial(litrank, *asked, "--relations", "-w", workspace))
    name = f"added by --relations for 100 rows, {bench.described(bench.large)}"
    yield under(name, read.wall - plain.wall, 2, f"{read}; without it {plain.wall:.1f} s")


def cut_offs(bench):
    return [(choice, YEAR if choice == "with" else None) for choice in bench.options.cut_off]


def question(targets, key_phrase=KEY_PHRASE, year=YEAR):
    return "rank", key_phrase, "--targets", targets, *(("--until", year) if year else ())


def _beside_tuned_loops(bench, targets, path, ways, bounds):
    for size in bench.sizes:
        workspace = bench.workspace(size)
        for choice, year in cut_offs(bench):
            name = f"{len(peers.phrases_of(path)):,} entries of {path.name}, {choice} a cut-off"
            name += f", {bench.described(size)}"
            ours = {when: time_rank(when, workspace, targets, year) for when in ways}
            literal = peers.literal_table(workspace, *question(targets, year=year), "--all")
            for engine, peer in peers.TUNED.items():
                theirs = peers.tuned(bench, engine, size, path, KEY_PHRASE, year)
                for when, usage in ours.items():
                    bound = year and size == _BOUNDED_SIZE and bounds.get((when, engine))
                    yield _ratio(when, f"{name}: {peer}", usage, theirs, bound)
                yield peers.same_counts(peer, literal, peers.tuned_table(theirs, path))


def time_rank(when, workspace, targets, year):
    def run():
        clear_cache(workspace)
        if when == "later":
            litrank(*question(targets, *_EARLIER_QUESTIONS[0]), "-w", workspace)
        if when != "open":
            return litrank(*question(targets, year=year), "-w", workspace)
        questions = (*_EARLIER_QUESTIONS, (KEY_PHRASE, year))
        calls = [("rank", [key, targets], {"until": until}) for key, until in questions]
        usage = on_open_index(workspace, calls)
        return replace(usage, wall=json.loads(usage.output)[-1])

    return typical(run)


def _ratio(when, name, ours, theirs, bound):
    if when != "open":
        return sooner(f"{when} rank, {name}", ours, theirs, bound)
    notes = f"the call alone, {ours.method}; the peer's loop alone, {theirs.method}"
    loop = json.loads(theirs.output)["seconds"]
    return faster(f"rank on an open index, {name}", ours.wall, loop, bound, notes)
