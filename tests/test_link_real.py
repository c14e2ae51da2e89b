"""The default method on real abstracts, against links that curators made."""

import re

import numpy as np
import pytest
from link_quality import as_matrix, capped_r_precision, f1, load, meaningless_ontology

from litrank.link.linker import Linker
from litrank.link.settings import Settings


@pytest.fixture(scope="module")
def curated(shared_data):
    documents, ontology, terms, truth = load(shared_data / "go")
    linker = Linker(documents, ontology, Settings(top=len(documents)))
    return linker, linker.links(terms), terms, truth


def test_ranking_and_threshold(curated):
    linker, links, terms, truth = curated
    scores = as_matrix(links, terms, truth.shape[1], links.scores, -np.inf)
    assert capped_r_precision(scores, truth).mean() >= 0.31
    chosen = as_matrix(links, terms, truth.shape[1], links.q_values <= 0.05, False)
    assert f1(chosen, truth) > f1(linker.collection.literal[terms].toarray() > 0, truth) + 0.05


def test_finds_curated_abstracts_without_the_terms_words(curated):
    linker, links, terms, truth = curated
    is_curated = truth[np.searchsorted(terms, links.terms), links.documents]
    table = linker.table(links)[is_curated & (links.q_values <= 0.05)]
    texts = {d.id: f"{d.title} {d.abstract[0]}".lower() for d in linker.collection.documents}
    # Stricter than the product: not even the first four letters of any word of the name.
    wordless = [
        link
        for link in table.itertuples()
        if not any(word[:4] in texts[link.id] for word in re.findall(r"\w{3,}", link.name.lower()))
    ]
    assert sum(link.match == "semantic" for link in wordless) >= 3


def test_meaningless_terms_are_calibrated(curated):
    documents = curated[0].collection.documents[::3]
    ontology = meaningless_ontology(documents, 200, seed=2)
    links = Linker(documents, ontology, Settings(top=len(documents))).links()
    assert 0.02 < (links.p_values < 0.05).mean() < 0.07
