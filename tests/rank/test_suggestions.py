import random

import pytest
from pandas.testing import assert_frame_equal

import litrank
from litrank.ranking import suggestions
from litrank.ranking.own_words import OwnWords
from litrank.terms.names.queries import Name, Phrase, Thing

COUNTS = ["joint_count", "target_count", "key_phrase_count", "total_count"]
# What the key phrase's documents mention, with the share of them that does.
TOPIC = {
    "zorbic fever (ZF)": 0.5,
    "ZF patients": 0.5,
    "zorbitis": 0.5,
    "fevers": 0.5,
    "lipid peroxidation": 0.6,
    "IL-6": 0.4,
    "quaxinol": 0.5,
    "quaxinol group": 0.2,
    "platelets": 0.4,
    "nasal airflow resistance (NAR)": 0.3,
    "H. pylori": 0.3,
    "Plasmodium vivax": 0.3,
    "P. vivax": 0.4,
    "hepatic cysts": 0.4,
    "hepatic cyst": 0.15,
    "hepatic veins": 0.3,
    "12.5": 0.3,
}
EVERYWHERE = {"patients": 0.8, "controls": 0.5}
ELSEWHERE = {"krill oil for platelets": 0.04}
FRAMES = ["It was {}.", "There is {} in it.", "As to {}, no.", "We had {}.", "Is it {}?"]


def records_of(seed, count, year, topic=TOPIC, first_id=1):
    rng = random.Random(seed)
    records = []
    for number in range(count):
        is_ours = number % 8 == 0
        shares = EVERYWHERE | (topic if is_ours else ELSEWHERE)
        mentioned = [term for term, share in shares.items() if rng.random() < share]
        sentences = [rng.choice(FRAMES).format(term) for term in mentioned]
        # The topic's documents must not be the only long ones.
        sentences += [] if is_ours else ["So it is, as it was."] * rng.randrange(8)
        headings = {"Humans": 0.9} | ({"Fever": 0.6, "Hay Fever": 0.5} if is_ours else {})
        headings |= {"Zorbic Fever, Acute": 1, "Edema, Cardiac": 0.4} if is_ours else {}
        headings |= (
            {} if is_ours else dict.fromkeys(["Aged, 80 and over", "Young Adult", "Male"], 0.6)
        )
        records.append(
            {
                "id": str(first_id + number),
                "date": str(year),
                "title": "On zorbic fever" if is_ours else "On the other",
                "abstract": " ".join(sentences),
                "mesh": [heading for heading in headings if rng.random() < headings[heading]],
            }
        )
    return records


RECORDS = records_of(1, 800, 2000)


@pytest.fixture(scope="module")
def index(indexed):
    with litrank.open(indexed(RECORDS, pmids=True)) as index:
        yield index


def test_whole_terms_are_found_once_and_without_the_key_phrase(index):
    assert set(index.rank("zorbic fever")["target"]) == {
        "lipid peroxidation",
        "IL-6",
        "quaxinol",
        "platelets",
        "nasal airflow resistance",
        "H. pylori",
        "Plasmodium vivax",
        "hepatic cysts",
        "hepatic veins",
    }


def test_headings_are_found_whole(index):
    found = index.rank("zorbic fever", fields="mesh")
    assert set(found["target"]) == {"Hay Fever", "Edema, Cardiac"}


@pytest.mark.parametrize("options", [{}, {"plurals": True}, {"fields": "title,abstract,mesh"}])
def test_each_term_has_the_counts_of_a_listed_target(index, options):
    found = index.rank("zorbic fever", all=True, **options)
    assert len(found) > 5
    for row in found.itertuples():
        alone = index.rank("zorbic fever", [row.target], all=True, **options)
        assert alone.loc[0, COUNTS].tolist() == [getattr(row, name) for name in COUNTS]


def test_well_supported_terms_lead_unless_another_order_is_asked_for(index):
    found = index.rank("zorbic fever")
    assert found["ratio_low"].is_monotonic_decreasing
    assert found.attrs["provenance"]["options"]["sort"] == "lower-bound"
    assert index.rank("zorbic fever", sort="p-value")["log10_p"].is_monotonic_increasing
    assert index.rank("zorbic fever", ["IL-6"]).attrs["provenance"]["options"]["sort"] == "ratio"


def test_later_papers_change_no_suggestion(index, indexed, monkeypatch):
    # Samples smaller than the corpus, so that the choice of documents matters.
    monkeypatch.setattr(suggestions, "SAMPLED", 25)
    monkeypatch.setattr(suggestions, "SAMPLED_WITHOUT", 30)
    later = records_of(2, 800, 2005, {"prions": 0.9}, first_id=1000)
    grown = random.Random(3).sample(RECORDS + later, 1600)
    with litrank.open(indexed(grown, pmids=True)) as other:
        assert "prions" in list(other.rank("zorbic fever")["target"])
        for options in ({}, {"fields": "mesh"}):
            before, after = (
                each.rank("zorbic fever", until=2000, **options) for each in (index, other)
            )
            assert len(before)
            assert_frame_equal(before, after, check_exact=True)


def test_a_chain_finds_its_own_b_terms(index, run):
    listed = list(index.rank("zorbic fever", all=True)["target"])
    options = {"targets": ["krill oil", "other"], "paths": True}
    found = index.discover("zorbic fever", **options)
    assert found[["target", "via"]].to_numpy().tolist() == [["krill oil", "platelets"]]
    assert_frame_equal(found, index.discover("zorbic fever", listed, **options))
    assert "--targets" in run("discover", "a", code=2).err


def test_a_page_shows_the_evidence_of_found_terms(index, run):
    page = run("rank", "zorbic fever", "-w", index.opened.workspace.root, "--format", "html").out
    assert "On zorbic fever" in page


@pytest.mark.parametrize(
    ("key_phrase", "options", "cause"),
    [
        ("absent", {}, "matches 0 document"),
        ("zorbic fever", {"until": 1999}, "matches 0 document"),
        ('"hepatic cyst" AND "quaxinol group"', {}, "finding terms needs 10"),
        ("on", {}, "every document"),
        ("zorbic fever", {"fields": "title"}, "no term sets the 100 documents"),
        ("zorbic fever", {"column": "gene"}, "need a list"),
        (None, {"key_phrases": ["zorbic fever"]}, "need a list"),
    ],
)
def test_what_cannot_give_terms_says_why(index, key_phrase, options, cause):
    with pytest.raises(litrank.LitrankError, match=cause):
        index.rank(key_phrase, **options)


def test_a_protein_that_is_named_after_a_disease_is_not_its_own_word():
    own = OwnWords(Thing((Name("huntington's disease", (Phrase("huntington disease"),)),)), [])
    assert own.are_in("Huntington patients")
    assert not own.are_in("mutant huntingtin")
