"""Train the weights with which `rank --relations` reads a sentence.

    python benchmarks/train_relations.py DATA DRUGS NLM_FILE...

DATA holds relations/ and vocabularies/, DRUGS is the downloaded vocabulary of drugs, and the NLM
files are those that the subheadings came from. The sets' own test papers are scored, and never
trained on.
"""

import argparse
import gzip
import json
from collections import Counter
from pathlib import Path

import numpy as np
from relation_examples import examples
from scipy.optimize import minimize
from scipy.sparse import csr_array

from litrank.ranking.relations.features import features
from litrank.ranking.relations.labels import Label, read_paper
from litrank.ranking.relations.model import SCALE, WEIGHTS
from litrank.ranking.relations.wording import wordings

CREDIT = """\
Made by benchmarks/train_relations.py. A line has a feature and its weights for treats and causes.
Trained on BioRED and BioCreative V CDR, labelled at NCBI and in the public domain, and on the
subheadings of NLM's indexers. Courtesy of the U.S. National Library of Medicine.
"""
PENALTY = 10
LEAST_PAPERS = 3
SMALLEST_WEIGHT = 2


def bag(example, drugs):
    """The features of each wording of a paper.

    Indexers mark only a paper's main relations, and many chemicals are no drugs. The features that
    start with @ take up those differences, and are left out of the weights.
    """
    own = {"@subheadings"} if example.source == "subheadings" else set()
    if example.drug not in drugs:
        own.add(f"@no drug in {example.source}")
    return [
        features(wording, sentence.field) | own
        for sentence in example.sentences
        for wording in wordings(sentence)
    ]


def fit(papers, drugs):
    """Logistic regression in which a paper's odds are the sum of its wordings' odds."""
    papers, bags = zip(*[(each, b) for each in papers if (b := bag(each, drugs))], strict=True)
    counts = Counter(feature for each in bags for feature in set().union(*each))
    names = sorted(name for name in counts if counts[name] >= LEAST_PAPERS)
    columns = {name: at for at, name in enumerate(names)}
    rows = [sorted(columns[name] for name in row if name in columns) for b in bags for row in b]
    ends = np.cumsum([0, *map(len, rows)])
    matrix = csr_array((np.ones(ends[-1]), np.concatenate(rows), ends))
    owners = np.repeat(np.arange(len(bags)), list(map(len, bags)))
    starts = np.searchsorted(owners, np.arange(len(bags)))
    allowed = np.array([[label in each.allowed for label in "TCN"] for each in papers])
    # That an indexer gave no subheading is weak evidence.
    trust = np.array([0.5 if (p.source, p.allowed) == ("subheadings", "N") else 1 for p in papers])

    def loss(flat):
        odds = np.exp(matrix @ flat.reshape(-1, 2))
        of_papers = np.column_stack([np.add.reduceat(odds, starts), np.ones(len(bags))])
        right, total = (of_papers * allowed).sum(axis=1), of_papers.sum(axis=1)
        slopes = trust[:, None] * (1 / total[:, None] - allowed[:, :2] / right[:, None])
        gradient = (matrix.T @ (odds * slopes[owners])).ravel() + PENALTY * flat
        return trust @ np.log(total / right) + PENALTY / 2 * flat @ flat, gradient

    best = minimize(loss, np.zeros(2 * len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, np.rint(SCALE * best).astype(int).reshape(-1, 2).tolist(), strict=True))


def write(weights):
    lines = [
        f"{name}\t{treats}\t{causes}\n"
        for name, (treats, causes) in weights.items()
        if name[0] != "@" and max(abs(treats), abs(causes)) >= SMALLEST_WEIGHT
    ]
    WEIGHTS.write_text("".join([CREDIT, "\n", *lines]), "utf-8")


def score(papers):
    """A paper that may or may not have a label, as CDR's treatments, is left out for that label."""
    given = [read_paper(each.sentences).label for each in papers]
    for letter, label in (("T", Label.TREATMENT), ("C", Label.CAUSE)):
        pairs = [
            (each.allowed == letter, ours == label)
            for each, ours in zip(papers, given, strict=True)
            if each.allowed == letter or letter not in each.allowed
        ]
        true, ours = np.array(pairs).T
        both = (true & ours).sum()
        if true.any():
            print(f"{label}: {both} of {ours.sum()} given are right, of {true.sum()} to be found")


def train(papers, drugs):
    write(fit([each for each in papers if not each.is_test], drugs))
    for source in sorted({each.source for each in papers}):
        print(source)
        score([p for p in papers if p.is_test and p.drug in drugs and p.source == source])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("drugs", type=Path)
    parser.add_argument("nlm_files", type=Path, nargs="+")
    options = parser.parse_args()
    with gzip.open(options.drugs) as file:
        drugs = {heading["id"] for heading in json.load(file)["headings"]}
    train(examples(options.data, options.nlm_files), drugs)


if __name__ == "__main__":
    main()
