"""Which records are one paper, and what the merged paper holds."""

import random
from itertools import permutations
from pathlib import Path

import pytest
from samples import FAULTS, article, deletion, full_text, write_pubmed

import litrank
from litrank.base.workspace import Workspace
from litrank.ingesting.corpus.catalog import Source, current_manifests, retire
from litrank.ingesting.corpus.document import Deletion, Document
from litrank.ingesting.corpus.index_changes import find_changes
from litrank.ingesting.corpus.records import CorpusReader
from litrank.ingesting.corpus.writing import write_corpus_file

TRIAL = "Vitamin D and falls in older women: a randomised trial"
OTHER_TRIAL = "Calcium and falls in older women: a randomised trial"


def table(name, *rows):
    Path(name).write_text("\n".join(rows) + "\n")
    return name


def test_exports_that_share_a_doi_count_the_paper_once(run):
    said = run("index", FAULTS / "09-a.csv", FAULTS / "09-b.csv").err
    assert "2 added, 1 merged, 0 replaced, 0 removed, 0 passed over" in said
    assert "2 documents" in said


def test_a_conflict_of_pmids_is_counted_when_it_arises(run):
    assert "conflict" not in run("index", FAULTS / "18-article.nxml").err
    said = run("index", FAULTS / "18-pubmed.xml").err
    assert "1 PMID conflict(s)" in said
    assert "PMC9 with PMID 2" in said
    assert list(litrank.evidence("body")["id"]) == ["1"]
    assert "conflict" not in run("index").err


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0)])
def test_a_merged_paper_has_nlms_title_and_date_and_all_else_from_any_record(run, order):
    files = [
        write_pubmed(Path("nlm.xml"), article(1, "quagga", 2012), article(2, "okapi", 2012)),
        table(
            "a.csv",
            "pmid,doi,date,title,abstract,review",
            "1,10.1/One,2011-01-01,zebra,,true",
            "3,10.1/three,2011-01-01,narwhal,,",
        ),
        table(
            "b.csv",
            "id,doi,date,title,abstract",
            "x,https://doi.org/10.1/one,2010,zebra,stripes",
            "y,10.1/THREE,2012-06,narwhal,tusk",
        ),
    ]
    for position in order:
        documents = litrank.index(files[position])
    assert documents == 3
    found = litrank.evidence("stripes|tusk")[["id", "date", "title"]].to_numpy().tolist()
    assert found == [["1", "2012", "quagga"], ["3", "2012-06", "narwhal"]]
    assert litrank.count("stripes|tusk", until=2011) == 0
    assert litrank.count("stripes", exclude="reviews") == 0


def ris(name, *records):
    entries = ("".join(f"{tag}  - {value}\n" for tag, value in each.items()) for each in records)
    Path(name).write_text("".join(f"TY  - JOUR\n{entry}ER  - \n" for entry in entries))
    return name


def test_chapters_that_share_their_books_doi_stay_apart(run):
    assert litrank.index(FAULTS / "shared-doi") == 3
    again = {"TI": "HEPARIN IN SURGERY.", "DO": "10.1000/BOOK1", "AB": "It prevents clots."}
    assert litrank.index(ris("again.ris", again)) == 3
    assert litrank.count("heparin AND clots") == litrank.count("warfarin") == 1


@pytest.mark.parametrize(
    ("title", "documents"),
    [
        ("[Tumor necrosis factor alpha in Sjogren's syndrome, part 1].", 1),
        ("RETRACTED: Tumour necrosis factor-α in Sjögren’s syndrome (Part 1)", 1),
        ("Tumour necrosis factor", 1),
        ("", 1),
        ("Tumour necrosis factor-α in Sjögren's syndrome: part 2", 2),
        ("Tumour necrosis factor-β in Sjögren's syndrome: part 1", 2),
        ("Tumour necrosis factor-α in Cushing's syndrome: part 1", 2),
    ],
)
def test_a_doi_joins_titles_that_agree(tmp_path, title, documents):
    nlms = record("a", 1, doi="x", title="Tumour necrosis factor-α in Sjögren's syndrome: part 1")
    catalog = Catalog(tmp_path).add(0, "pubmed", nlms)
    assert len(catalog.add(1, "own", record("b", doi="x", title=title)).update()) == documents


@pytest.mark.parametrize("column", ["pmid", "doi"])
def test_rows_of_one_paper_all_keep_their_text(run, column):
    shared = {"pmid": "7", "doi": "10.1/x"}[column]
    texts = [f"the same words but for {word}" for word in ("quagga", "okapi", "dugong")]
    rows = [f"{number},{shared},{text}" for number, text in enumerate(texts)]
    assert litrank.index(table("a.csv", f"id,{column},text", *rows)) == 1
    assert [litrank.count(text) for text in texts] == [1, 1, 1]
    assert litrank.count("quagga the same") == 0


def test_a_note_is_added_to_a_papers_abstract_and_a_copy_of_it_is_not(run):
    abstract = "<Abstract><AbstractText>Falls were fewer in the treated.</AbstractText></Abstract>"
    write_pubmed(Path("a.xml"), article(7, TRIAL, inside=abstract))
    table("notes.csv", "pmid,text", "7,Underpowered and unblinded")
    table("copy.csv", "pmid,text", "7,RESULTS: Falls were fewer in the treated")
    assert litrank.index(".") == 1
    assert [litrank.count(term) for term in ("fewer", "unblinded", "results")] == [1, 1, 0]


def test_exports_with_no_shared_id_count_a_paper_once(run):
    assert "1 added, 1 merged" in run("index", FAULTS / "no-shared-id").err
    assert litrank.index(write_pubmed(Path("a.xml"), article(7, f"{TRIAL}.", 1998))) == 1
    assert list(litrank.evidence("fewer")["id"]) == ["7"]
    assert litrank.remove("a.xml") == litrank.remove("wos.ris") == 1


@pytest.mark.parametrize(
    ("kind", "first", "second", "documents"),
    [
        ("pubmed", {"pmid": 1, "author": "van der Doe A"}, {"author": "Doe AB"}, 1),
        ("package", {"pmcid": 1, "doi": "x"}, {}, 1),
        ("own", {"date": "1998-05"}, {"title": TRIAL.upper()}, 1),
        ("own", {"date": "1999"}, {}, 2),
        ("own", {"date": None}, {"date": None}, 2),
        ("own", {"title": "Letter to the editor"}, {"title": "Letter to the editor"}, 2),
        ("own", {"author": "Doe A"}, {"author": "Roe A"}, 2),
        ("own", {"doi": "x"}, {"doi": "y"}, 2),
        ("own", {"pmcid": 1}, {"pmcid": 2}, 2),
        ("pubmed", {"pmid": 1}, {"pmid": 2}, 2),
    ],
)
def test_a_title_joins_unless_something_says_otherwise(tmp_path, kind, first, second, documents):
    usual = {"title": TRIAL, "date": "1998"}
    catalog = Catalog(tmp_path).add(0, kind, record("a", **usual | first))
    assert len(catalog.add(1, "own", record("b", **usual | second)).update()) == documents


def test_a_record_without_ids_joins_one_of_two_pmids_and_never_both(tmp_path):
    usual = {"title": TRIAL, "date": "1998"}
    catalog = Catalog(tmp_path).add(0, "pubmed", record("a", 1, **usual), record("b", 2, **usual))
    assert catalog.add(1, "own", record("c", **usual)).update() == [["a", "c"], ["b"]]


def test_a_tables_ids_tell_its_rows_apart_and_an_exports_do_not(run):
    rows = (f"{number},1998,{TRIAL}" for number in (1, 2))
    assert litrank.index(table("a.csv", "id,year,title", *rows), workspace="table") == 2
    twice = ({"TI": TRIAL, "PY": 1998, "AN": number} for number in ("WOS:1", "L2"))
    assert litrank.index(ris("a.ris", *twice), workspace="export") == 1


def test_nlms_date_holds_against_another_exports(run):
    nbib = ["PMID- 7", "DP  - 2020 Jan", "DEP - 20191105", f"TI  - {TRIAL}", "AID - 10.1/x [doi]"]
    litrank.index(table("a.nbib", *nbib))
    assert litrank.index(ris("b.ris", {"TI": TRIAL, "PY": 2020, "DO": "10.1/x"})) == 1
    assert litrank.count("falls", until=2019) == 1


def test_a_deleted_pmid_takes_its_copies_with_it(run):
    litrank.index(table("a.csv", "pmid,title", "1,quagga", "2,okapi"))
    update = write_pubmed(Path("pubmed25n0002.xml"), deletion((1, 1)))
    assert "0 added, 0 merged, 0 replaced, 1 removed" in run("index", update).err
    Path("PMC5.xml").write_text(full_text(5, "quagga", pmid=1))
    assert "0 removed, 1 passed over" in run("index", "PMC5.xml").err
    assert litrank.count("quagga|okapi") == 1


class Catalog:
    """Corpus files written directly, and their papers as groups of names, without Lucene."""

    def __init__(self, folder):
        self.workspace = Workspace(folder)
        for each in (self.workspace.corpus, self.workspace.catalog):
            each.mkdir(parents=True)
        self.indexed, self.papers = [], {}

    def add(self, number, kind, *records):
        source = Source(kind, f"/{number}", f"/{number}", 0, (), number)
        write_corpus_file(self.workspace, str(number), source, None, records, settled=True)
        return self

    def update(self):
        files, reader = current_manifests(self.workspace), CorpusReader(self.workspace)
        changes = find_changes(self.workspace, self.indexed, files)
        for paper in changes.remove.tolist():
            del self.papers[paper]
        assert self.papers.keys().isdisjoint(changes.plan["paper"].tolist())
        for paper, file, row, _ in changes.plan.tolist():
            self.papers.setdefault(paper, []).append(reader.read(files[file].name, row).journal)
        self.indexed = [file.name for file in files]
        return sorted(self.papers.values())


def record(name, pmid=None, pmcid=None, doi=None, **more):
    ids = {
        "pmid": pmid and str(pmid),
        "pmcid": pmcid and f"PMC{pmcid}",
        "doi": doi and f"10.1/{doi}",
    }
    return Document(more.pop("id", name), journal=name, **ids, **more)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (  # A DOI joins a full text that has no PMID, and an export's row that has nothing else.
            [
                ("pubmed", record("a", 1, doi="x")),
                ("package", record("b", pmcid=5, doi="x")),
                ("own", record("c", doi="x")),
            ],
            [["a", "b", "c"]],
        ),
        (  # An export's row can be the only link.
            [
                ("pubmed", record("a", 1)),
                ("package", record("b", pmcid=5)),
                ("own", record("c", 1, 5)),
            ],
            [["a", "b", "c"]],
        ),
        (  # A DOI never joins two PMIDs, nor two PMCIDs.
            [("pubmed", record("a", 1, doi="x")), ("own", record("b", 2, doi="x"))],
            [["a"], ["b"]],
        ),
        (
            [
                ("pubmed", record("a", 1, doi="x")),
                ("package", record("b", pmcid=5, doi="x")),
                ("package", record("c", pmcid=6, doi="x")),
            ],
            [["a", "b"], ["c"]],
        ),
        (  # An export's PMID stands, whatever PMCID it gives.
            [
                ("pubmed", record("a", 1, 5)),
                ("own", record("b", 2, 5)),
                ("own", record("c", pmcid=5)),
            ],
            [["a", "c"], ["b"]],
        ),
        (  # A withdrawn full text leaves its PubMed record.
            [
                ("pubmed", record("a", 1, 5)),
                ("package", record("b", pmcid=5)),
                ("articles", Deletion("PMC5", 1)),
            ],
            [["a"]],
        ),
    ],
)
def test_links_in_every_order(tmp_path, files, expected):
    for at, order in enumerate(permutations(range(len(files)))):
        catalog = Catalog(tmp_path / str(at))
        for number in order:
            papers = catalog.add(number, *files[number]).update()
        assert papers == expected


def test_a_later_copy_of_a_book_replaces_all_its_parts(tmp_path):
    def book(word, parts, version=1):
        return [
            record(f"{word}{part}", pmcid=2, id=f"PMC2#{part}", part=part, version=version)
            for part in range(1, parts + 1)
        ]

    catalog = Catalog(tmp_path).add(0, "pubmed", record("proceedings", 9, 2))
    assert len(catalog.add(1, "articles", record("whole", pmcid=2)).update()) == 1
    assert len(catalog.add(2, "articles", *book("a", 3)).update()) == 4
    twice = [*book("b", 2, version=2), *book("c", 3)]
    assert catalog.add(3, "articles", *twice).update() == [["b1"], ["b2"], ["proceedings"]]
    gone = Deletion("PMC2", 1), Deletion("PMC2", 2)
    assert catalog.add(4, "articles", *gone).update() == [["proceedings"]]


@pytest.mark.parametrize("seed", range(20))
def test_updates_in_any_order_end_as_one_build(tmp_path, seed):
    rng = random.Random(seed)

    def maybe(share):
        return rng.randint(1, 9) if rng.random() < share else None

    def records(number, kind):
        for row in range(4):
            if kind != "own" and rng.random() < 0.2:
                yield Deletion(f"{'' if kind == 'pubmed' else 'PMC'}{maybe(1)}", rng.randint(1, 2))
            else:
                pmid = maybe(1 if kind == "pubmed" else 0.3)
                pmcid = maybe(0.8 if kind == "package" else 0.3)
                said = {
                    "id": str(row) if kind == "own" else f"{number}.{row}",
                    "title": rng.choice(["", TRIAL, TRIAL.upper(), OTHER_TRIAL]),
                    "date": rng.choice(["1998", "1999"]),
                    "author": rng.choice([None, "Doe A", "Roe B"]),
                    "version": rng.randint(1, 2),
                }
                yield record(f"{number}.{row}", pmid, pmcid, maybe(0.5), **said)

    kinds = ["pubmed", "package", "own"] * 2
    files = [(number, kind, *records(number, kind)) for number, kind in enumerate(kinds)]
    whole, steps = Catalog(tmp_path / "whole"), Catalog(tmp_path / "steps")
    for file in rng.sample(files, len(files)):
        whole.add(*file)
        papers = steps.add(*file).update()
    assert papers == whole.update()
    in_pubmed = [name for paper in papers for name in paper if name[0] in "03"]
    assert len(in_pubmed) == sum(paper[0][0] in "03" for paper in papers)  # One to a paper.
    for catalog in (whole, steps):
        retire(catalog.workspace, str(seed % len(files)))
    whole.indexed, whole.papers = [], {}
    assert steps.update() == whole.update()
