"""The default method on real abstracts, against links that curators made."""

import re

import numpy as np
import pytest
from link_quality import as_matrix, capped_r_precision, f1, load, meaningless_ontology

from litrank.linking.linker import Linker
from litrank.linking.settings import Settings


@pytest.fixture(scope="module")
def curated(shared_data):
    documents, ontology, terms, truth = load(shared_data / "go")
    linker = Linker(documents, ontology, Settings(top=len(documents)))
    ranked = linker.links(terms)
    linker.settings = Settings()  # The model is the same, so it is not fitted again.
    return linker, ranked, linker.links(terms), terms, truth


def test_ranking_and_threshold(curated):
    _, ranked, links, terms, truth = curated
    scores = as_matrix(ranked, terms, truth.shape[1], ranked.scores, -np.inf)
    assert capped_r_precision(scores, truth).mean() >= 0.32
    assert f1(as_matrix(links, terms, truth.shape[1], True, False), truth) >= 0.29


def test_apoptosis_names_the_apoptotic_process(curated):
    linker = curated[0]
    documents, ontology = linker.collection.documents, linker.collection.ontology
    table = linker.table(linker.links(np.array([ontology.ids.index("GO:0006915")], np.int32)))
    named = {d.id for d in documents if re.search(r"(?i)\bapoptosis\b", f"{d.title} {d.abstract}")}
    assert len(named) > 50 and named <= set(table["id"][table["match"] == "literal"])


def test_finds_curated_abstracts_without_the_terms_words(curated):
    linker, _, links, terms, truth = curated
    is_curated = truth[np.searchsorted(terms, links.terms), links.documents]
    table = linker.table(links)[is_curated]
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
