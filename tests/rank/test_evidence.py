import random

import pytest
import rispy
from samples import random_date

import litrank
from litrank.ingesting.corpus import writing
from litrank.ranking import best_papers, evidence

# Where the two terms are, from the best evidence to the worst.
PLACES = [
    ("Aspirin after stroke", "Nothing more."),
    ("Aspirin", "It was given. Then aspirin prevented a stroke."),
    ("A trial", "Did aspirin prevent a stroke? No."),
    ("Stroke", "We gave aspirin."),
    ("A trial", "We gave aspirin. A stroke followed."),
]


@pytest.fixture(scope="module")
def records():
    rng = random.Random(1)
    return [
        {
            "id": str(number),
            "date": random_date(rng) if number % 11 else None,
            "title": title,
            "abstract": abstract,
            "place": PLACES.index((title, abstract)),
        }
        for number, (title, abstract) in enumerate(rng.choices(PLACES, k=120), 1)
    ]


@pytest.fixture(scope="module")
def index(indexed, records):
    with litrank.open(indexed(records, pmids=True)) as index:
        yield index


def by_date(record):
    return record["date"] or "undated", int(record["id"])


@pytest.mark.parametrize("top", [None, 1, 30, 80, 500])
def test_each_order_equals_a_sort_of_the_records(index, records, top):
    earliest = sorted(records, key=by_date)
    dated = [record for record in earliest if record["date"]]
    expected = {
        "earliest": earliest,
        "newest": dated[::-1] + earliest[len(dated) :],
        "best": sorted(earliest, key=lambda record: record["place"]),
    }
    for order, papers in expected.items():
        found = index.evidence("aspirin", "stroke", order=order, top=top)
        assert list(found["id"]) == [record["id"] for record in papers[:top]]


def test_the_best_need_no_title(index, records):
    found = index.evidence("aspirin", "stroke", order="best", fields="abstract")
    places = {record["id"]: record["place"] for record in records}
    apart = [places[paper] == 4 for paper in found["id"]]
    assert apart == sorted(apart)
    assert {places[paper] for paper in found["id"]} == {1, 2, 4}


def test_a_search_for_the_best_reads_a_bounded_number_of_papers(index, monkeypatch):
    read, test = [], best_papers.marked_sentences
    monkeypatch.setattr(
        best_papers, "marked_sentences", lambda *given: read.append(1) or test(*given)
    )
    assert len(index.evidence("aspirin", "stroke", order="best", top=3)) == len(read) == 3
    read.clear()
    monkeypatch.setattr(evidence, "MOST_SEARCHED", 10)
    assert len(index.evidence("gave", "followed", order="best", top=3)) == 3
    assert len(read) == 10


def test_the_best_of_very_many_papers_are_the_same(index, monkeypatch):
    monkeypatch.setattr(evidence, "MOST_SEARCHED", 10)
    expected = {top: index.evidence("aspirin", "stroke", order="best", top=top) for top in (3, 60)}
    monkeypatch.setattr(best_papers, "_QUICK_TO_SORT", 0)
    for top, papers in expected.items():
        assert index.evidence("aspirin", "stroke", order="best", top=top).equals(papers)


def test_papers_are_read_from_many_members(indexed, records, index, monkeypatch):
    monkeypatch.setattr(writing, "_MEMBER_BYTES", 500)
    found = litrank.evidence("trial", workspace=indexed(records, pmids=True))
    assert found.equals(index.evidence("trial"))
    assert set(found["id"]) == {each["id"] for each in records if each["title"] == "A trial"}


def test_a_path_has_the_papers_of_both_legs(index):
    found = index.evidence("followed", "prevented", via="aspirin", top=4, order="newest")
    for leg, pair in {"ab": ("aspirin", "prevented"), "bc": ("followed", "aspirin")}.items():
        alone = index.evidence(*pair, top=4, order="newest")
        assert list(found["id"][found["leg"] == leg]) == list(alone["id"]) != []
    assert set(index.evidence("absent", "stroke", via="aspirin")["leg"]) == {"ab"}
    with pytest.raises(litrank.UsageError, match="between two terms"):
        index.evidence("stroke", via="aspirin")


def test_another_parser_reads_the_references(run, indexed, tmp_path):
    authors = {
        "van der Berg JÅ": "van der Berg, J.Å.",
        "Smith A Jr": "Smith, A., Jr",
        "RECOVERY Collaborative Group": "RECOVERY Collaborative Group",
    }
    records = [
        {"id": "7", "date": "2001-02-03", "journal": "Gut", "doi": "10.1/x"},
        {"id": "8", "date": "2002"},
        {"id": "9"},
    ]
    text = {"title": "TNF-α in sepsis", "abstract": "TNF-α causes fever."}
    table = litrank.evidence(
        "tnf alpha", workspace=(workspace := indexed([text | each for each in records], pmids=True))
    )
    table["author"] = list(authors)
    table.loc[2, "title"] = "Two lines\nER  - \nTY  - BOOK"
    litrank.save(table, tmp_path / "papers.ris")
    first, second, third = found = rispy.load(tmp_path / "papers.ris", encoding="utf-8")
    assert [each["authors"] for each in found] == [[name] for name in authors.values()]
    assert first == {
        "type_of_reference": "JOUR",
        "database_provider": "litrank",
        "authors": ["van der Berg, J.Å."],
        "title": "TNF-α in sepsis",
        "secondary_title": "Gut",
        "year": "2001",
        "date": "2001/02/03/",
        "doi": "10.1/x",
        "accession_number": "7",
        "name_of_database": "PubMed",
        "urls": ["https://pubmed.ncbi.nlm.nih.gov/7/"],
        "notes": ["**TNF-α** in sepsis … **TNF-α** causes fever."],
    }
    assert second["date"] == "2002///"
    assert "year" not in third
    assert third["title"] == "Two lines ER - TY - BOOK"

    run("evidence", "fever", "sepsis", "--via", "tnf alpha", "-w", workspace, "-o", "path.ris")
    assert [len(each["notes"]) for each in rispy.load(tmp_path / "path.ris")] == [2, 2, 2]
    assert "only evidence" in run("rank", "x", "--targets", "y", "-o", "no.ris", code=2).err
