"""The three methods of `litrank link` against curated links.

    python benchmarks/link_quality.py FOLDER [--ontology FILE] [--plot FILE] [--tune]

FOLDER holds abstracts.jsonl.gz, curated_links.tsv (go_id, id) and go_2019-01-27.obo.gz.
"""

import argparse
import gzip
import itertools
import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from litrank.ingesting.corpus.document import Document
from litrank.linking.blend import Constants
from litrank.linking.collection import Collection
from litrank.linking.default import DefaultMethod
from litrank.linking.linker import Linker
from litrank.linking.ontology import read_ontology
from litrank.linking.selection import Links
from litrank.linking.settings import Settings
from litrank.linking.support import Support
from litrank.terms.text.tokens import tokenize

CAP = 15
GRID = {"dimensions": (100, 200, 300), "lexical": (0.6, 0.8, 1.2), "feedback": (0.5, 0.75, 1.0)}
ALPHAS = (0.001, 0.002, 0.005)
LEAST_SCORES = (0, 0.12, 0.2)


def load(folder, release=None):
    """Documents, ontology, the curated terms' numbers, and their links as terms by documents."""
    with gzip.open(folder / "abstracts.jsonl.gz") as lines:
        records = [json.loads(line) for line in lines]
    documents = [Document(r["id"], title=r["title"], abstract=[r["abstract"]]) for r in records]
    ontology = read_ontology(release or folder / "go_2019-01-27.obo.gz")
    curated = pd.read_csv(folder / "curated_links.tsv", sep="\t", dtype=str)
    curated = curated[curated["go_id"].isin(ontology.ids)]
    truth = pd.crosstab(curated["go_id"], curated["id"])
    truth = truth.reindex(columns=[document.id for document in documents], fill_value=0)
    terms = pd.Index(ontology.ids).get_indexer(truth.index).astype(np.int32)
    return documents, ontology, terms, truth.to_numpy() > 0


def as_matrix(links, terms, size, values, missing):
    matrix = np.full((len(terms), size), missing)
    matrix[np.searchsorted(terms, links.terms), links.documents] = values
    return matrix


def hits_in_order(scores, truth):
    """Whether each rank holds a curated link. Tied documents share their mean, so order is moot."""
    hits = np.empty(scores.shape)
    for row, (score, true) in enumerate(zip(scores, truth, strict=True)):
        _, groups, sizes = np.unique(-score, return_inverse=True, return_counts=True)
        hits[row] = np.repeat(np.bincount(groups, true) / sizes, sizes)
    return hits


def capped_r_precision(scores, truth):
    """For each term, the share of curated links among its best min(positives, 15)."""
    depth = np.minimum(truth.sum(axis=1), CAP)
    return hits_in_order(scores, truth).cumsum(axis=1)[np.arange(len(depth)), depth - 1] / depth


def f1(chosen, truth):
    return 2 * (chosen & truth).sum() / (chosen.sum() + truth.sum())


def roc(scores, truth):
    """False and true positive fractions at each depth, averaged over terms."""
    hits = hits_in_order(scores, truth)
    return [
        np.r_[0, (part.cumsum(axis=1) / part.sum(axis=1, keepdims=True)).mean(axis=0)]
        for part in (1 - hits, hits)
    ]


def meaningless_ontology(documents, size, seed):
    """Terms named by one to four words drawn from the running text, half with such a definition."""
    random = np.random.default_rng(seed)
    words = np.array([w for each in documents for w in tokenize(each.abstract[0]) if len(w) > 3])
    stanzas = []
    for number in range(size):
        name, definition = (" ".join(random.choice(words, n)) for n in (1 + number % 4, 15))
        stanzas.append(f"[Term]\nid: X:{number:05}\nname: {name}\n")
        stanzas.append(f'def: "{definition}" []\n' * (number // 4 % 2))
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "meaningless.obo")).write_text("".join(stanzas))
        return read_ontology(path)


def evaluate(method, documents, ontology, terms, truth):
    size = len(documents)
    ranked = Linker(documents, ontology, Settings(method, top=size)).links(terms)
    scores = as_matrix(ranked, terms, size, ranked.scores, -np.inf)
    linker = Linker(documents, ontology, Settings(method))
    links = linker.links(terms)
    chosen = as_matrix(links, terms, size, True, False)
    semantic = linker.collection.matches(links.terms, links.documents) == 0
    precision, positives = capped_r_precision(scores, truth), truth.sum(axis=1)
    # In the paper's tables TP + FP is min(positives, 15), and TPF is TP over that.
    false_positives = (1 - precision) * np.minimum(positives, CAP)
    curve = roc(scores, truth)
    figures = {
        "capped R-precision (the paper's TPF)": precision.mean(),
        "  its standard error over terms": precision.std(ddof=1) / len(terms) ** 0.5,
        "the paper's FPF": (false_positives / (size - np.minimum(positives, CAP))).mean(),
        "area under the ROC curve": np.trapezoid(curve[1], curve[0]),
        "links at the threshold": chosen.sum(),
        "  precision": truth[chosen].mean(),
        "  recall": chosen[truth].mean(),
        "  F1": f1(chosen, truth),
        "  F1, mean over terms": np.mean([f1(*row) for row in zip(chosen, truth, strict=True)]),
        "  curated and semantic": (as_matrix(links, terms, size, semantic, False) & truth).sum(),
    }
    if method != "literal":
        meaningless = meaningless_ontology(documents, 400, seed=1)
        every = Linker(documents, meaningless, Settings(method, top=size)).links()
        figures["meaningless terms: documents with p < 0.05"] = (every.p_values < 0.05).mean()
    return figures, curve


def cross_validate(documents, ontology, terms, truth):
    """Choose the constants on four fifths of the terms, and score the choice on the other fifth."""
    collection = Collection(documents, ontology)
    named, supported = collection.literal[terms].toarray() > 0, Support(collection).of(terms)
    precisions, tallies = [], []
    for values in itertools.product(*GRID.values()):
        model = DefaultMethod(collection, Constants(*values), seed=0)
        parts = list(model.links(terms, top=len(documents), alpha=1))
        links = Links._make(map(np.concatenate, zip(*parts, strict=True)))
        scores = as_matrix(links, terms, len(documents), links.scores, -np.inf)
        p_values = as_matrix(links, terms, len(documents), links.p_values, 1.0)
        precisions.append([capped_r_precision(scores, truth), np.ones(len(terms))])
        for alpha, least_score in itertools.product(ALPHAS, LEAST_SCORES):
            chosen = named | (supported & (p_values <= alpha) & (scores >= least_score))
            tallies.append([2 * (chosen & truth).sum(1), chosen.sum(1) + truth.sum(1)])
    for name, table in {"capped R-precision": precisions, "F1": tallies}.items():
        numerators, denominators = np.swapaxes(table, 0, 1)
        overall = numerators.sum(axis=1) / denominators.sum(axis=1)
        print(
            f"{name}: {overall.min():.3f} to {overall.max():.3f} over {len(overall)} settings; "
            f"cross-validated {held_out_ratio(numerators, denominators):.3f}"
        )


def held_out_ratio(numerators, denominators, folds=5, repeats=20):
    """Both are settings by terms. Each fold is scored with the setting that suits the others."""
    random, sums = np.random.default_rng(0), np.zeros(2)
    for _ in range(repeats):
        fold_of = random.permutation(numerators.shape[1]) % folds
        for held in (fold_of == fold for fold in range(folds)):
            best = np.argmax(numerators[:, ~held].sum(1) / denominators[:, ~held].sum(1))
            sums += numerators[best, held].sum(), denominators[best, held].sum()
    return sums[0] / sums[1]


def plot(curves, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 4), layout="constrained")
    for axes, limit in zip(figure.subplots(1, 2), (1, 0.05), strict=True):
        for method, curve in curves.items():
            axes.plot(*curve, label=method)
        axes.plot([0, 1], [0, 1], ":", color="grey", label="chance")
        axes.set(xlim=(0, limit), ylim=(0, 1), xlabel="false positive fraction")
        axes.set_title("All depths" if limit == 1 else "The top of the ranking")
    figure.axes[0].set_ylabel("true positive fraction, mean over terms")
    figure.axes[0].legend(loc="lower right")
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--ontology", type=Path, help="another release of GO")
    parser.add_argument("--plot", type=Path, help="write the ROC plot here")
    parser.add_argument("--tune", action="store_true", help="cross-validate the constants instead")
    arguments = parser.parse_args()
    data = load(arguments.folder, arguments.ontology)
    if arguments.tune:
        cross_validate(*data)
        return
    results = {method: evaluate(method, *data) for method in ("default", "paper", "literal")}
    table = pd.DataFrame({method: figures for method, (figures, _) in results.items()})
    print(table.to_string(float_format="{:.4g}".format, na_rep=""))
    if arguments.plot:
        plot({method: curve for method, (_, curve) in results.items()}, arguments.plot)


if __name__ == "__main__":
    main()
