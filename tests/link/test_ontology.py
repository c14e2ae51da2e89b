"""Reading OBO files, finding terms in them, and matching phrases."""

import gzip
import random
import re

import numpy as np
import pytest

from litrank.base.errors import DataError
from litrank.linking.ontology import find_terms, from_bytes, read_ontology, to_bytes
from litrank.linking.phrases import find_phrases
from litrank.linking.words import Vocabulary
from litrank.terms.files.entries import Entry
from litrank.terms.files.obo import read_obo

OBO = r"""format-version: 1.2
data-version: releases/2020-01-01
! A comment.

[Term]
id: T:1
name: cell
def: "A \"unit\" of life ! really {truly}." [PMID:1] {source="x"}
xref: EC 2.7.1.190

[Term]
id: T:2 ! nucleus
name: nucleus ! a comment
alt_id: T:20
synonym: "N" EXACT []
synonym: "cell nucleus" EXACT systematic_synonym [GOC:x]
synonym: "not EXACT" RELATED []
relationship: part_of T:1 {source="x"} ! cell
[Term]
id: T:3
name: β-nucleus

is_a: T:2 ! nucleus
relationship: regulates T:4

[Term]
id: T:4
name: wall
relationship: has_part T:1

[Term]
id: T:5
name: obsolete hull
is_obsolete: true
replaced_by: T:4

[Typedef]
id: part_of
name: part of
is_a: overlaps
"""


@pytest.fixture
def write(tmp_path):
    def write(content, name="test.obo"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def test_fields(write):
    release, (cell, nucleus, beta, wall, hull) = read_obo(write(OBO))
    assert release == "releases/2020-01-01"
    assert cell.definition == 'A "unit" of life ! really {truly}.'
    assert (nucleus.id, nucleus.name, nucleus.alternative_ids) == ("T:2", "nucleus", ["T:20"])
    assert nucleus.exact_synonyms == ["N", "cell nucleus"]
    assert nucleus.other_synonyms == ["not EXACT"]
    assert [term.parents for term in (nucleus, beta, wall)] == [["T:1"], ["T:2"], []]
    assert (hull.obsolete, hull.replaced_by) == (True, ["T:4"])


def test_stanzas_with_one_id_are_one_term(write):
    _, terms = read_obo(write(OBO + '[Term]\nid: T:1\nexact_synonym: "cellula" []\n'))
    assert (len(terms), terms[0].name, terms[0].exact_synonyms) == (5, "cell", ["cellula"])


def test_as_people_save_it(write):
    clean = read_obo(write(OBO))
    assert read_obo(write(gzip.compress(OBO.encode()), "test.obo.gz")) == clean
    assert read_obo(write("\ufeff" + OBO.replace("\n", " \r\n").rstrip())) == clean


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ("name: wall", "name wall"),
        ("name: wall", "name:"),
        ('synonym: "N" EXACT []', 'synonym: "N EXACT []'),
        ("relationship: has_part T:1", "relationship: part_of"),
        ("is_a: T:2 ! nucleus", "is_a: ! nucleus"),
        ("[Typedef]", "[Typedef"),
        ("[Term]\nid: T:4", "[Term]"),
    ],
)
def test_damage_names_file_and_line(write, good, bad):
    line = OBO[: OBO.index(good)].count("\n") + 1
    with pytest.raises(DataError, match=rf"test\.obo: line {line}: "):
        read_obo(write(OBO.replace(good, bad)))


@pytest.mark.parametrize("content", ["", "format-version: 1.2\n", '<?xml version="1.0"?>\n<rdf/>'])
def test_what_is_no_ontology(write, content):
    with pytest.raises(DataError, match=r"test\.obo.*OBO"):
        read_obo(write(content))


def test_finding_terms(write, caplog):
    ontology = from_bytes(to_bytes(read_ontology(write(OBO))))

    def find(text, id=None):
        return [ontology.ids[term] for term in find_terms(ontology, [Entry(text, text, id)])]

    assert find("t:2") == find("T:20") == find("Nucleus") == find("cell-nucleus") == ["T:2"]
    assert find("beta nucleus") == find("an old name", "T:3") == ["T:3"]
    assert not caplog.messages
    assert find("T:5") == find("hull") == find("T:9") == find("not EXACT") == []
    assert ["obsolete" in m and "use T:4" in m for m in caplog.messages] == [1, 1, 0, 0]


def test_descendants_with_cycles_match_a_search(write):
    chance = random.Random(0)
    parents = {n: chance.sample(range(60), chance.choice([0, 1, 1, 2])) for n in range(60)}
    stanzas = (
        f"[Term]\nid: T:{n:02}\n" + "".join(f"is_a: T:{parent:02}\n" for parent in above)
        for n, above in parents.items()
    )
    below = read_ontology(write("".join(stanzas))).descendants.toarray()
    for term in parents:
        above = [term]
        for each in above:
            above += set(parents[each]) - set(above)
        assert np.flatnonzero(below[:, term]).tolist() == sorted(above)


@pytest.mark.parametrize("seed", range(5))
def test_phrases_match_a_regular_expression(seed):
    chance, vocabulary = random.Random(seed), Vocabulary()
    phrases, texts = (
        [" ".join(chance.choices("abc", k=chance.randrange(longest))) for _ in range(40)]
        for longest in (6, 12)
    )
    numbers, places, found = find_phrases(vocabulary.read([phrases]), vocabulary.read([texts]))
    for phrase, number in zip(phrases, numbers, strict=True):
        expected = [len(re.findall(f"(?={phrase})", text)) if phrase else 0 for text in texts]
        assert np.bincount(places[found == number], minlength=40).tolist() == expected


@pytest.mark.parametrize("name", ["go-basic_2021-12-15.obo.gz", "goslim_generic.obo"])
def test_real_releases(shared_data, name):
    path = shared_data / "go" / name
    content = gzip.decompress(path.read_bytes()) if name.endswith(".gz") else path.read_bytes()
    _, terms = read_obo(path)
    assert len(terms) == content.count(b"\n[Term]\n")
    edges = re.findall(rb"\n(?:is_a:|relationship: part_of) GO:", content)
    assert sum(len(term.parents) for term in terms) == len(edges)
    synonyms = sum(len(term.exact_synonyms + term.other_synonyms) for term in terms)
    assert synonyms == content.count(b"\nsynonym: ")
