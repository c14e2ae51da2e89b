"""Revisions, versions, deletions and full text, in any order of arrival."""

import gzip
import hashlib
import json
import os
import random
import shutil
from itertools import permutations

import pandas as pd
import pytest
from samples import article, article_set, deletion, full_text, write_package, write_pubmed

import litrank


def papers(workspace):
    """Each paper's id with its date, its PubMed title and its marked words."""
    markers = "|".join(f"m{number}" for number in range(200))
    found = litrank.evidence("paper|full text", workspace=workspace)
    bodies = litrank.evidence(markers, fields="body", workspace=workspace).set_index("id")[
        "passage"
    ]
    assert len(found) == litrank.info(workspace=workspace)["documents"] == found["id"].nunique()
    assert len(found) == litrank.count("paper|full text", workspace=workspace)
    return {
        row.id: (row.date, row.title, bodies.get(row.id, "").strip("*"))
        for row in found.itertuples()
    }


def random_history(rng, folder):
    """Files, and the papers that applying them in their own order leaves."""
    files, versions, links, texts = [], {}, {}, {}
    marks = iter(range(200))
    for number in range(1, 5):
        records = []
        for _ in range(6):
            pmid, version, year = rng.randint(1, 10), rng.choice([1, 1, 2]), rng.randint(2000, 2005)
            pmcid = f"PMC{11 - pmid}" if rng.random() < 0.3 else None
            title = f"paper {next(marks)}"
            records.append(article(pmid, title, year, version=version, pmcid=pmcid))
            versions.setdefault(pmid, {})[version] = (year, title)
            links |= {pmcid: pmid} if pmcid else {}
        gone = [(rng.randint(1, 12), rng.choice([1, 1, 2])) for _ in range(3)]
        for pmid, version in gone:
            versions.setdefault(pmid, {}).pop(version, None)
        files.append(
            write_pubmed(folder / f"pubmed25n{number:04}.xml.gz", *records, deletion(*gone))
        )
    for name in ("baseline.2025-06-01", "incr.2025-06-01", "incr.2025-07-01"):
        members = {}
        for number in rng.sample(range(1, 11), 3):
            claim, year, body = (
                rng.choice([None, 11 - number]),
                rng.randint(2000, 2005),
                f"m{next(marks)}",
            )
            members[f"PMC{number}.xml"] = full_text(number, body, claim, year)
            texts[f"PMC{number}"] = (claim, year, body)
        files.append(write_package(folder / f"oa_comm_xml.{name}.tar.gz", members))

    expected = {str(pmid): (*held[max(held)], "") for pmid, held in versions.items() if held}
    for pmcid, (claim, year, body) in texts.items():
        pmid = links.get(pmcid, claim)
        if versions.get(pmid, True):
            first_year, title, _ = expected.get(str(pmid), (year, "full text", ""))
            expected[str(pmid or pmcid)] = (min(year, first_year), title, body)
    return files, {name: (str(year), *rest) for name, (year, *rest) in expected.items()}


@pytest.mark.parametrize("seed", range(6))
def test_any_order_of_arrival_ends_as_a_build_from_scratch(tmp_path, seed):
    rng = random.Random(seed)
    files, expected = random_history(rng, tmp_path / "inputs")
    rng.shuffle(files)
    for path in files:
        rng.choice([litrank.index, litrank.index, litrank.ingest])(
            path, workspace=tmp_path / "steps"
        )
        if (tmp_path / "steps" / "index").exists():
            litrank.count("paper|full text", workspace=tmp_path / "steps")  # Fills the cache.
    litrank.index(workspace=tmp_path / "steps")
    litrank.index(tmp_path / "inputs", workspace=tmp_path / "scratch")
    assert papers(tmp_path / "steps") == papers(tmp_path / "scratch") == expected


def test_pubmeds_link_outranks_a_wrong_pmid_and_versions_compare_as_numbers(tmp_path):
    tree, workspace = tmp_path / "pmc", tmp_path / "workspace"
    for version in (10, 9):
        folder = tree / f"PMC5.{version}"
        folder.mkdir(parents=True)
        (folder / f"PMC5.{version}.xml").write_text(full_text(5, f"m{version}", pmid=2))
        (folder / "table.xml").write_text("<supplement/>")
    (tree / "PMC1.nxml.gz").write_bytes(gzip.compress(full_text(1, "m1", pmid=1).encode()))
    litrank.index(tree, workspace=workspace)
    records = article(1, "paper one", pmcid="PMC5"), article(2, "paper two")
    litrank.index(write_pubmed(tmp_path / "a.xml", *records), workspace=workspace)
    assert papers(workspace) == {
        "1": ("2001", "paper one", "m10"),
        "2": ("2001", "paper two", ""),
        "PMC1": ("2001", "full text", "m1"),
    }


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_publishers_file_joins_by_its_doi(tmp_path, order):
    def with_doi(text, doi):
        return text.replace(
            "<title-group>", f'<article-id pub-id-type="doi">{doi}</article-id><title-group>'
        )

    def publishers(body, doi):
        return with_doi(full_text(1, body).replace('"pmc"', '"publisher-id"'), doi)

    doi = '<ELocationID EIdType="doi">10.1/A</ELocationID>'
    files = [
        write_pubmed(tmp_path / "a.xml", article(1, "The full text.", inside=doi)),
        write_package(
            tmp_path / "b.tar.gz", {f"{n}.xml": publishers("m1", f"10.1/{n}") for n in "abc"}
        ),
        write_package(tmp_path / "c.tar.gz", {"PMC2.xml": with_doi(full_text(2, "m2"), "10.1/b")}),
    ]
    for position in order:
        litrank.index(files[position], workspace=tmp_path / "workspace")
    found = {name: paper[2] for name, paper in papers(tmp_path / "workspace").items()}
    assert found == {"1": "m1", "PMC2": "m2", "doi:10.1/c": "m1"}


def test_loose_articles_are_batched_and_a_malformed_one_is_listed(run, tmp_path):
    folder = tmp_path / "pmc"
    folder.mkdir()
    for number in range(1, 301):
        (folder / f"PMC{number}.xml").write_text(full_text(number, "m1"))
    (folder / "PMC7.xml").write_text(full_text(7, "m1")[:-20])
    assert "skipped 1 " in run("index", folder).err
    assert "PMC7.xml" in (tmp_path / "workspace" / "skipped.tsv").read_text()
    assert len(list(tmp_path.glob("workspace/corpus/*"))) == 1
    (folder / "PMC7.xml").write_text(full_text(7, "m2"))
    (folder / "PMC8.xml").write_text(full_text(8, "m2 changed"))
    run("index", folder)
    assert (run("count", "m1").out, run("count", "m2").out) == ("298\n", "2\n")


def test_own_ids_are_private_unless_they_are_pmids(run, tmp_path):
    write_pubmed(tmp_path / "pubmed25n0001.xml", article(1, "nlm"), deletion((3, 1)))
    for name in ("a/own.csv", "b/own.csv", "pmids.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"id,text\n1,{name}\n2,{name}\n3,{name}\n")
    assert litrank.index(["pubmed25n0001.xml", "a", "b"]) == 7
    assert litrank.index("pmids.csv", pmids=True) == 8
    assert litrank.index(tmp_path) == 8
    with (tmp_path / "a" / "own.csv").open("a") as corpus:
        corpus.write("9,stale\n9,changed\n")
    assert "1 row(s) repeat an id" in run("index", "a").err
    terms = ("a own", "b own", "changed", "stale", "nlm")
    assert [litrank.count(term) for term in terms] == [3, 3, 1, 0, 1]
    shutil.move(tmp_path / "b", tmp_path / "moved")
    assert litrank.index("moved") == 9
    [corpus_file] = tmp_path.glob("workspace/corpus/pmids.*")
    corpus_file.unlink()
    assert "leaves the index" in run("index").err
    assert litrank.info()["documents"] == 8


def test_a_changed_loose_file_replaces_its_articles_and_loses_none(run, tmp_path):
    def save(name, text, time):
        (tmp_path / name).write_text(text)
        os.utime(name, (time, time))
        run("index", ".")
        return {name: paper[2] for name, paper in papers(None).items()}

    save("PMC9.xml", full_text(9, "m9"), 1)
    both = f"<pmc-articleset>{full_text(1, 'm1')}{full_text(2, 'm2')}</pmc-articleset>"
    before = save("set.xml", both, 1)
    assert save("set.xml", full_text(2, "m3"), 2) == before | {"PMC2": "m3"}
    assert save("set.xml", both, 1) == before == {"PMC9": "m9", "PMC1": "m1", "PMC2": "m2"}
    assert len(list(tmp_path.glob("workspace/corpus/*"))) == 2
    assert save("set.xml", "<pmc-articleset><article>", 3) == before
    assert (tmp_path / "workspace" / "skipped.tsv").exists()
    assert save("set.xml", both, 4) == before
    assert not (tmp_path / "workspace" / "skipped.tsv").exists()


def test_no_file_of_a_new_years_baseline_gets_in(run, tmp_path):
    for year, numbers in ((25, (1, 2)), (26, (1, 3))):
        for number in numbers:
            write_pubmed(tmp_path / "in" / f"{year}/pubmed{year}n{number:04}.xml", article(number))
    run("index", "in", code=1)
    assert litrank.index("in/25") == 2
    run("index", "in/26", code=1)
    assert litrank.index() == 2


def test_a_second_run_does_only_what_is_new(run, tmp_path):
    first = write_pubmed(tmp_path / "in" / "pubmed25n0001.xml.gz", article(1, "one"))
    run("index", "in")

    def state():
        paths = [*tmp_path.glob("workspace/corpus/*"), *tmp_path.glob("workspace/index/_*")]
        return {path: path.stat().st_mtime_ns for path in paths}

    before = state()
    first.touch()
    run("index", "in")
    assert state() == before
    write_pubmed(tmp_path / "in" / "pubmed25n0004.xml.gz", article(2, "two"))
    assert "0002-0003 missing" in run("index", "in").err
    assert state().items() > before.items()
    shutil.rmtree(tmp_path / "in")
    run("index", "--rebuild")
    assert json.loads(run("info", "--format", "json").out)["documents"] == 2
    table = pd.read_json(min(tmp_path.glob("workspace/corpus/*.jsonl.gz")), lines=True, dtype=False)
    assert table[["id", "title", "date_precision"]].to_numpy().tolist() == [["1", "one", "year"]]


def test_an_update_leaves_alone_the_papers_that_it_only_resembles(run, tmp_path):
    title = "A title that is long enough to be particular to one paper"
    rows = "".join(f"{pmid},2001,{title}\n" for pmid in range(1, 31))
    (tmp_path / "own.csv").write_text(f"id,date,title\n{rows}")
    (tmp_path / "plain.csv").write_text("title\nA paper with no PMID is sought by its wording\n")
    litrank.ingest("plain.csv")
    litrank.index("own.csv", pmids=True)
    before = set(tmp_path.glob("workspace/index/_*"))
    assert litrank.index(write_pubmed(tmp_path / "a.xml", article(31, title, 2001))) == 32
    assert before < set(tmp_path.glob("workspace/index/_*"))
    assert not list(tmp_path.glob("workspace/index/*.liv"))  # Lucene's record of deletions.


GOOD = article_set(*(article(pmid, "bad") for pmid in range(100, 2000)))
PACKED = gzip.compress(GOOD)
BOMB = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("cut.xml.gz", PACKED[: len(PACKED) // 2], "cut or corrupt"),
        ("trailer.xml.gz", PACKED[:-3], "cut or corrupt"),
        ("flipped.xml.gz", PACKED[:-6] + b"xx" + PACKED[-4:], "cut or corrupt"),
        ("cut.xml", GOOD[:-19], "malformed"),
        ("empty.xml", b"", "empty"),
        ("other.xml", b"<html><body/></html>", "another kind"),
        ("deep.xml", article_set(article(1, "<i>" * 5000 + "</i>" * 5000)), "malformed"),
        (
            "bomb.xml",
            f'<!DOCTYPE x [<!ENTITY e0 "x">{BOMB}]>{article(1, "&e9;")}'.encode(),
            "XML",
        ),
        (
            "entity.xml",
            f'<!DOCTYPE x [<!ENTITY e SYSTEM "secret.txt">]>{article(1, "&e;")}'.encode(),
            "malformed",
        ),
        ("checked.xml.gz", PACKED, "checksum"),
        ("pubmed26n0001.xml", GOOD, "new workspace"),
        ("cut.tar.gz", PACKED[:500], "again"),
        ("cut.csv", b'id,text\n1,"bad', "quote"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_line_and_loses_nothing(run, tmp_path, name, data, cause):
    folder = tmp_path / "in"
    write_pubmed(folder / "pubmed25n0001.xml", article(1, "good"))
    run("index", folder)
    later = write_pubmed(folder / "pubmed25n0002.xml", article(2, "good"))
    digest = hashlib.md5(later.read_bytes()).hexdigest()
    for checked in (later.name, "checked.xml.gz"):
        (folder / f"{checked}.md5").write_text(f"MD5({checked})= {digest}\n")
    (tmp_path / "secret.txt").write_text("bad")
    (folder / name).write_bytes(data)
    [line] = run("index", folder, code=1).err.splitlines()
    assert name in line
    assert cause in line.partition(name)[2]
    assert run("count", "good|bad").out == "1\n"
    (folder / name).unlink()
    assert litrank.ingest(folder) == 0
    run("index")
    assert run("count", "good|bad").out == "2\n"
