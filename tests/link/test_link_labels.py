"""When a text names a term, and when it has the words that a link needs."""

import random
from itertools import combinations

import numpy as np
import pytest

from litrank.ingesting.corpus.document import Document
from litrank.linking.collection import Collection
from litrank.linking.ontology import read_ontology
from litrank.linking.phrases import find_nearby
from litrank.linking.support import Support
from litrank.linking.word_forms import singular_table
from litrank.linking.words import Vocabulary

TERMS = {
    "apoptotic process": ['synonym: "apoptosis" NARROW []', 'synonym: "cell suicide" BROAD []'],
    "execution phase of apoptosis": ['synonym: "apoptosis" NARROW []'],
    "virogenic stroma": ['synonym: "VS" EXACT []', 'synonym: "viral factory" EXACT []'],
    "capsule organization": ['synonym: "pathogenesis" RELATED []'],
    "catalase activity": [],
    "cilium": [],
    "Falls": ['def: "A fall to the ground." []'],
    "Gallstones": ['def: "A gallstone is there." []'],
    **{name: [] for name in ("taxis", "synapse", "synapsis", "cornea", "corneum", "testis")},
    "mitochondrion": [],
    "Lewy body": [],
    "protein lipidation": [],
    "formate oxidation": [],
    "vitamin A transport": [],
    "cell-cell signaling": [],
    "organelle fission": ["is_a: everything"],
    "chloroplast fission": ["is_a: organelle_fission"],
    "everything": [],
    # Enough names for their last words to be generic, and for their parent to be broad.
    **{f"x{n} {end}": ["is_a: everything"] for n in range(60) for end in ("process", "activity")},
}


@pytest.fixture(scope="module")
def ontology(tmp_path_factory):
    stanzas = (
        "\n".join(["[Term]", f"id: {name.replace(' ', '_')}", f"name: {name}", *lines, ""])
        for name, lines in TERMS.items()
    )
    (path := tmp_path_factory.mktemp("labels") / "terms.obo").write_text("".join(stanzas))
    return read_ontology(path)


def collect(ontology, text, background=""):
    return Collection([Document("1", abstract=[text])], ontology, [Document("2", title=background)])


def names(ontology, flags):
    return [ontology.names[term] for term in np.flatnonzero(flags)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It induced apoptosis.", ["apoptotic process"]),
        ("Apoptotic processes", ["apoptotic process"]),
        ("Cilia, mitochondria and Lewy bodies", ["Lewy body", "cilium", "mitochondrion"]),
        ("Taxes on tobacco", []),
        ("synapses in the testes", ["synapse", "testis"]),
        ("synapsis and taxis", ["synapsis", "taxis"]),
        ("the corneas", ["cornea"]),
        ("A fall in the rate of gallstone disease", ["Gallstones"]),
        ("Falls at home", ["Falls"]),
        ("viral factories", ["virogenic stroma"]),
        ("vitamin A transport", ["vitamin A transport"]),
        ("A vs. B, or VS", []),
        ("cell suicide", []),
        ("apoptotic cells have catalase", []),
        ("It was viral. Factory workers had it.", []),
        ("Was it viral? Factory workers had it.", []),
    ],
)
def test_naming(ontology, text, expected):
    literal = collect(ontology, text, background="cilium").literal
    assert names(ontology, literal.toarray()[:, 0]) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("apoptotic cells", ["apoptotic process"]),
        ("cell suicides", ["apoptotic process"]),
        ("suicide of a cell", []),
        ("catalase", ["catalase activity"]),
        ("ciliary and mitochondrial", ["cilium", "mitochondrion"]),
        ("the organization of the thick capsule", ["capsule organization"]),
        ("the pathogenesis of a herbal capsule in an organ", []),
        ("A vs. B", []),
        ("lipidated proteins", ["protein lipidation"]),
        ("protein and lipid", []),
        ("a synapse", ["synapse"]),
        ("formation of oxidized iron", []),
        ("vitamin D transport", []),
        ("cell signaling", []),
        ("mitochondrial fission", ["mitochondrion"]),
        ("fission of chloroplasts", ["chloroplast fission", "organelle fission"]),
    ],
)
def test_support(ontology, text, expected):
    support = Support(collect(ontology, text))
    found = support.of(np.arange(len(ontology.ids)))[:, 0]
    assert names(ontology, found) == expected == names(ontology, support.in_any_document)


def test_scattered_words_count_only_if_some_document_has_them_together(ontology):
    text = "The capsule was thick. We studied its organization."
    for background, expected in {
        "": [],
        "organization of capsules": ["capsule organization"],
    }.items():
        support = Support(collect(ontology, text, background))
        assert names(ontology, support.in_any_document) == expected


@pytest.mark.parametrize("gaps", [0, 2])
def test_nearby_words_match_a_scan(gaps):
    chance, vocabulary = random.Random(gaps), Vocabulary()
    phrases, texts = (
        [chance.choices("abcdefgh", k=chance.randrange(longest)) for _ in range(40)]
        for longest in (6, 14)
    )
    read = (vocabulary.read([list(map(" ".join, each))]) for each in (phrases, texts))
    found = find_nearby(*read, gaps)
    for phrase, number in zip(map(set, phrases), found.numbers, strict=True):
        expected = {
            place
            for place, text in enumerate(texts)
            for start, end in combinations(range(len(text) + 1), 2)
            if phrase and phrase <= set(text[start:end]) and end - start <= len(phrase) + gaps
        }
        assert set(found.texts[found.phrases == number]) == expected


def test_a_plural_goes_to_the_longer_of_two_singulars():
    words = ["pole", "pol", "poles", "endocytosis", "endocytose", "endocytoses"]
    table = singular_table({word: at for at, word in enumerate(words)}, words)
    assert (words[table[2]], words[table[5]]) == ("pole", "endocytosis")
