"""How many targets are significant for words that mean nothing. The right answer is none.

    python benchmarks/made_up_words.py --workspace FOLDER
    python benchmarks/made_up_words.py --synthetic 1000000

The words are scattered at random over the text, so a long document is likelier to get one. The
first way takes the documents and vocabularies of a workspace, and indexes a copy. The second makes
documents of which a fifth are long, with made-up genes. Either way, one real tie is planted too.
"""

import argparse
import gzip
import json
import logging
import shutil
import tempfile
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from corpora import draw_dates, draw_has_abstract, write_corpus

import litrank
from litrank.indexing.search.scope import whole_index

RECENT = 2012
# Each word's chance at any place in a text, and its first year.
WORDS = {
    f"zq{name}{letter}": (rate, since)
    for name, rate, since in [
        ("rare", 1e-5, 0),
        ("common", 3e-4, 0),
        ("rarelate", 2e-5, RECENT),
        ("commonlate", 5e-4, RECENT),
    ]
    for letter in "abcde"
}
GENES = [f"gene{number}x" for number in range(2000)]
PLANTED = "zqcause", "zqeffect"


def scattered(random, words, years):
    """The made-up words of documents with these numbers of words."""
    found = [[] for _ in words]
    for word, (rate, since) in WORDS.items():
        for at in np.flatnonzero(random.poisson(rate * words * (years >= since))):
            found[at].append(word)
    cause = random.poisson(1e-5 * words) > 0
    effect = (random.poisson(1e-5 * words) > 0) | (cause & (random.random(len(words)) < 0.1))
    for word, has_it in zip(PLANTED, (cause, effect), strict=True):
        for at in np.flatnonzero(has_it):
            found[at].append(word)
    return found


@dataclass
class Synthetic:
    """Each gene is named from its first year on. One short word fills the rest of a text."""

    seed: int
    rates: np.ndarray
    first_years: np.ndarray

    def batch(self, random, ids):
        years, dates = draw_dates(random, len(ids))
        words = 3 + random.poisson(9, len(ids))
        words += random.gamma(6, 33, len(ids)).astype(int) * draw_has_abstract(random, years)
        is_long = random.random(len(ids)) < np.interp(years, [1990, 2020], [0.02, 0.39])
        words += random.lognormal(np.log(2500), 0.5, len(ids)).astype(int) * is_long
        named = scattered(random, words, years)
        genes = np.repeat(np.arange(len(GENES)), random.poisson(self.rates * words.sum()))
        places = random.choice(len(ids), len(genes), p=words / words.sum())
        is_known = years[places] >= self.first_years[genes]
        for at, gene in zip(places[is_known].tolist(), genes[is_known].tolist(), strict=True):
            named[at].append(GENES[gene])
        return b"".join(
            b'{"id":"%d","date":"%b","abstract":"%b"}\n'
            % (number, date, " ".join(own).encode() + b" a" * (size - len(own)))
            for number, date, size, own in zip(ids, dates, words.tolist(), named, strict=True)
        )


def synthetic(documents, folder):
    random = np.random.default_rng(0)
    rates = np.minimum(random.lognormal(np.log(3e-7), 2, len(GENES)), 3e-4)
    # Half of the genes were always known. Each of the others starts in a year of its own.
    half = len(GENES) // 2
    model = Synthetic(0, rates, np.append(np.zeros(half), random.integers(1980, 2021, half)))
    files = write_corpus(folder, documents, lambda: model, min(documents, 50_000))
    return files, {"old genes": GENES[:half], "new genes": GENES[half:]}


def copied(workspace, folder):
    random, path = np.random.default_rng(0), folder / "papers.jsonl.gz"
    with litrank.open(workspace) as index, index.opened.commits.searcher() as searcher:
        papers = whole_index(searcher).documents()
    words = np.array([len(" ".join([p.title, *p.abstract, *p.body]).split()) for p in papers])
    years = np.array([int((paper.date or "0")[:4]) for paper in papers])
    with gzip.open(path, "wt", compresslevel=1) as lines:
        for number, (paper, own) in enumerate(
            zip(papers, scattered(random, words, years), strict=True)
        ):
            texts = {"title": paper.title, "abstract": [*paper.abstract, *own], "body": paper.body}
            print(json.dumps({"id": f"p{number}", "date": paper.date, **texts}), file=lines)
    shutil.copytree(workspace / "vocabularies", folder / "workspace" / "vocabularies")
    return [path], {"genes": "genes", "drugs": "drugs"}


def report(index, lists):
    rows = []
    for (name, targets), word in product(lists.items(), WORDS):
        via = None if isinstance(targets, str) else targets
        found = {
            "documents": index.count(word),
            "Fisher alone": len(index.rank(word, targets, test="fisher")),
            "rank": len(index.rank(word, targets)),
            "timeline": index.timeline(word, targets)["target"].nunique(),
            "discover": len(index.discover(word, via, targets)),
        }
        rows.append({"targets": name, "words": word[2:-1], **found})
    table = pd.DataFrame(rows)
    print("Mean targets a word. A timeline's are those of any year, and discover's are its rows.")
    print(table.groupby(["targets", "words"]).mean().to_string())
    print(table.drop(columns="words").groupby("targets").mean().to_string())
    planted = index.rank(PLANTED[0], [PLANTED[1]], all=True)
    print(planted[["joint_count", "expected_count", "adjusted_p", "status"]].to_string(index=False))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--workspace", type=Path)
    source.add_argument("--synthetic", type=int, metavar="DOCUMENTS")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if options.workspace:
            files, lists = copied(options.workspace, folder)
        else:
            files, lists = synthetic(options.synthetic, folder / "parts")
        litrank.index(files, workspace=folder / "workspace")
        with litrank.open(folder / "workspace") as index:
            report(index, lists)


if __name__ == "__main__":
    main()
