"""`rank --relations` and the labels of `evidence`, on a real index."""

import random
from collections import Counter

import pandas as pd
import pytest
from drug_papers import DRUGS, records, with_vocabularies
from pandas.testing import assert_frame_equal

import litrank
from litrank.ranking.relations.kinds import drug_positions
from litrank.ranking.relations.pairs import COLUMNS, COUNTED, SAMPLE
from litrank.terms.names.parsed import Term, Terms
from litrank.terms.names.queries import Thing

OPTIONS = {"until": 2005, "all": True}


@pytest.fixture(scope="module")
def index(indexed):
    with litrank.open(with_vocabularies(indexed(records()))) as index:
        yield index


@pytest.fixture(scope="module")
def table(index):
    return index.rank("gout", "drugs", relations=True, **OPTIONS)


def test_each_row_gets_its_votes_and_the_counts_stay(index, table):
    assert_frame_equal(table.drop(columns=COLUMNS), index.rank("gout", "drugs", **OPTIONS))
    rows = table.set_index("target").fillna({"relation": ""})[COLUMNS[:7]].T.to_dict("list")
    assert rows.pop("zorbital")[0] == "treats"
    assert rows == {
        "quellin": ["causes", 0, 6, 0, 2, 8, 8],
        "fenmab": ["both", 4, 4, 0, 0, 8, 8],
        "vexil": ["", 0, 0, 7, 0, 7, 7],
        "plainol": ["", 0, 0, 0, 0, 8, 0],
        "unheard": ["", 0, 0, 0, 0, 0, 0],
    }
    best = table.set_index("target")
    assert best["best_sentence"]["quellin"].startswith("He had **quellin**-induced **gout** <img")
    assert best["best_sentence"]["vexil"] == "**Vexil** did not improve **gout**."
    assert best["best_citation"]["quellin"] == "Doe J, J Gout, 2002"
    assert best["best_paper"]["quellin"] in {f"p{n}" for n in range(70, 76)}
    assert pd.isna(best["best_sentence"]["plainol"])


def test_either_term_may_be_the_key_phrase(index, table):
    turned = index.rank(key_phrases=DRUGS, targets=["podagra"], relations=True, **OPTIONS)
    expected = table.set_index("target")[COLUMNS].sort_index().rename_axis("key_phrase")
    assert_frame_equal(turned.set_index("key_phrase")[COLUMNS].sort_index(), expected)


def test_a_sample_is_named_and_depends_on_no_later_paper_or_order(indexed, table):
    provenance = table.attrs["provenance"]
    assert provenance["relations"] == {"sample": SAMPLE, "sampled_rows": 1, "labelled_rows": 6}
    assert any("a fixed sample" in text for text in provenance["notices"])
    earlier = [each for each in records() if each["date"] < "2006"]
    random.Random(1).shuffle(earlier)
    workspace = with_vocabularies(indexed(earlier))
    then = litrank.rank("gout", "drugs", relations=True, workspace=workspace, **OPTIONS)
    assert_frame_equal(then, table)


@pytest.mark.parametrize("drug", DRUGS)
def test_evidence_has_the_labels_that_were_counted(index, table, drug):
    papers = index.evidence(drug, "gout", until=2005)
    row = table.set_index("target").loc[drug]
    labels = Counter(papers["label"][papers["in_sample"]])
    assert labels.total() == row["papers_read"] == min(SAMPLE, row["joint_count"])
    assert [labels[label] for label in COUNTED.values()] == list(row[list(COUNTED)])


def test_evidence_says_which_sentence_decided_and_where_it_is(index):
    [paper] = index.evidence("gout", "vexil", top=1).itertuples()
    sentence = "**Vexil** did not improve **gout**."
    assert (paper.label, paper.found_in) == ("denies treatment", "abstract")
    assert paper.sentence == sentence
    assert paper.passage == f"{sentence} … **Vexil** for **gout**: a trial."
    assert "label" not in index.evidence("survey", "gout")


def test_other_pairs_get_a_sentence_and_no_verdict(index):
    found = index.rank("trial", ["gout|podagra"], relations=True, literal=True, **OPTIONS)
    assert list(found["best_sentence"]) == ["Vexil for **gout**: a **trial**."]
    assert found[["relation", *COUNTED]].isna().all(axis=None)
    assert any("no row is known" in text for text in found.attrs["provenance"]["notices"])
    assert set(COLUMNS) < set(index.rank("absent", "drugs", relations=True))


def test_a_column_of_the_users_keeps_its_values(index):
    own = pd.DataFrame({"drug": ["quellin"], "relation": ["mine"]})
    found = index.rank("gout", own, column="drug", relations=True, **OPTIONS)
    assert list(found.loc[0, ["relation", "your_relation"]]) == ["causes", "mine"]


def terms(*names):
    pairs = (name.partition("=")[::2] for name in names)
    return Terms.of([Term(name, Thing(()), kind=kind) for name, kind in pairs])


@pytest.mark.parametrize(
    ("targets", "key", "unasked", "asked"),
    [
        (["a=drugs", "b=genes", "c=diseases", "d"], "k=diseases", [0, None, None, None], None),
        (["a=drugs", "b=genes", "c=diseases"], "k=drugs", [None, None, 1], None),
        (["a=drugs"], "k=genes", [None], None),
        (["a=drugs"], "liver injury", [0], None),
        (["a=drugs"], "apoptosis", [None], [0]),
        (["a=diseases"], "smoking", [None], [1]),
        (["CAPTOPRIL", "GLYBURIDE", "DL"], "hypoglycemia", [0, 0, None], None),
        (["neuron", "hippocampus"], "seizures", [None, None], None),
    ],
)
def test_which_term_is_the_drug(targets, key, unasked, asked):
    lists = terms(*targets), terms(key), [(item, 0) for item in range(len(targets))]
    assert drug_positions(*lists, assumes=False) == unasked
    assert drug_positions(*lists, assumes=True) == (asked or unasked)


@pytest.mark.parametrize(
    "question",
    [
        "rank gout --targets drugs --relations --all -o first.xlsx",
        "rank gout --targets drugs --relations --until 2005 -o first.tsv",
        "rank gout --targets drugs --until 2005 -o first.html",
        "evidence quellin gout -o first.json",
    ],
)
def test_a_result_replays_byte_for_byte(index, run, tmp_path, question):
    workspace, first = index.opened.workspace.root, tmp_path / question.split()[-1]
    again = first.with_stem("again")
    run(*question.split(), "-w", workspace)
    run("reproduce", f"{first}.provenance.json", "-o", again, "-w", workspace)
    assert again.read_bytes() == first.read_bytes()
