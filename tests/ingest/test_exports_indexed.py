"""Exports on a real index: small files that were once misread, and real ones."""

import csv
import random
import re
import tarfile
from functools import partial

import openpyxl
import pytest
from samples import FAULTS

import litrank
from litrank.base import tables
from litrank.base.errors import DataError
from litrank.ingesting.readers.corpus_columns import CorpusLayout
from litrank.ingesting.readers.own_corpus import read_corpus

COMMON_WORDS = "the|a|and|for|of|in|from|is|dinosaur|dinosaurs"
"""Each of the real papers has one of these."""


@pytest.fixture
def index(tmp_path):
    """Index files in a new workspace, and return their number and a function that counts."""

    def build(*paths):
        workspace = tmp_path / f"workspace{len(list(tmp_path.iterdir()))}"
        documents = litrank.index(list(paths), workspace=workspace)
        return documents, partial(litrank.count, workspace=workspace)

    return build


def test_marks_inverted_abstracts_and_copyright_lines(index):
    documents, count = index(*FAULTS.glob("06-*"))
    every = "zincomycin|statins|statin"
    assert documents == count(every) == 3
    assert (count(every, exclude=["reviews"]), count(every, exclude=["retracted"])) == (1, 2)
    assert count("zincomycin blocks apoptosis") == count("survey statins") == 1
    assert count("Nature Publishing") == count("abstract available") == 0


def test_markup(index):
    _, count = index(FAULTS / "07-markup.csv")
    assert (count("H2S"), count("IL-1β"), count("Xenopus oocytes"), count("H4")) == (1, 1, 1, 0)


def test_a_folder_of_several_formats(index):
    documents, count = index(FAULTS / "08-folder")
    assert documents == count("aspirin") == 3


def test_a_folder_may_hold_other_workbooks(index, tmp_path):
    (folder := tmp_path / "papers").mkdir()
    for name, header in (("papers", ["year", "title"]), ("genes", ["rank", "symbol"])):
        book = openpyxl.Workbook()
        book.active.append(header)
        book.active.append([2020, "NANOG"])
        book.save(folder / f"{name}.xlsx")
    (folder / "~$papers.xlsx").write_bytes(b"Excel's lock file")
    documents, count = index(folder)
    assert documents == count("NANOG", until=2020) == 1


def test_meeting_abstracts_that_share_a_doi_stay_apart(index, tmp_path):
    record = "TY  - JOUR\nTI  - %s\nM3  - Conference Abstract\nDO  - 10.1000/supplement\nER  - \n"
    (tmp_path / "a.ris").write_text(record % "Yaks" + record % "Gnus")
    documents, count = index(tmp_path / "a.ris")
    assert (documents, count("yaks"), count("gnus")) == (2, 1, 1)


def test_evidence_saved_as_ris_is_not_an_export(run, tmp_path):
    (tmp_path / "mine.csv").write_text("id,year,title\n1,2020,Yaks\n")
    run("index", ".")
    (tmp_path / "hits.ris").write_text(run("evidence", "yaks", "--format", "ris").out)
    assert "TI  - Yaks" in (tmp_path / "hits.ris").read_text()
    run("index", ".")
    assert run("count", "yaks").out == "1\n"


def test_a_paper_ahead_of_print(index):
    _, count = index(FAULTS / "10-pubmed-save.csv")
    assert (count("otherumab", until=2019), count("otherumab", until=2018)) == (1, 0)


@pytest.mark.parametrize("path", sorted(FAULTS.glob("15-*")), ids=lambda path: path.name)
def test_each_export_gives_one_dated_document(index, path):
    documents, count = index(path)
    assert (documents, count("aspirin", until=2024), count("aspirin", until=2019)) == (1, 1, 0)
    assert count("short abstract") == ("short abstract" in path.read_text())


def test_a_record_is_not_taken_for_the_header(index):
    documents, count = index(FAULTS / "24-corpus.tsv")
    assert (documents, count("extracted author")) == (2, 1)


def test_an_oversized_cell_is_not_called_an_open_quote(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_RECORD_BYTES", 100)
    (tmp_path / "a.csv").write_text('id,text\n1,"' + "Many lines.\n" * 20 + '"\n')
    limit = csv.field_size_limit()
    with pytest.raises(DataError, match=r"line 2: a cell is longer than .*; split the record"):
        list(read_corpus(tmp_path / "a.csv", CorpusLayout()))
    csv.field_size_limit(limit)


@pytest.fixture(scope="module")
def real_exports(shared_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    with tarfile.open(shared_data / "exports.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    paths = sorted(folder.glob("exports/*.*"))
    assert len(paths) == 16
    return paths


def papers_in(path):
    """Each record's DOI and abstract, found without litrank. Every real record has a DOI."""
    text = path.read_text("utf-8-sig")
    if path.suffix != ".csv":
        records = re.split(r"(?m)^(?:TY  |PMID)- ", text)[1:]
        dois = [re.search(r"(?m)^DO  - (\S+)|^[AL]ID - (\S+) \[doi", record) for record in records]
        abstracts = [re.search(r"(?m)^(?:AB|N2)  - (.*)|\Z", record)[1] for record in records]
        return [(doi[doi.lastindex].lower(), a) for doi, a in zip(dois, abstracts, strict=True)]
    lines = text.splitlines(keepends=True)[3 if path.stem == "embase" else 0 :]
    csv.field_size_limit(1 << 30)
    rows = [{name.lower(): cell for name, cell in row.items()} for row in csv.DictReader(lines)]
    return [
        (
            re.search(r"10\.\S+", row["doi"])[0].lower(),
            row.get("abstract", row.get("abstract note")),
        )
        for row in rows
    ]


def test_real_exports_one_by_one(real_exports, index):
    for path in real_exports:
        papers = papers_in(path)
        documents, count = index(path)
        assert documents == count(COMMON_WORDS, until=2024) == len(papers), path.name
        for document, (doi, text) in zip(read_corpus(path, CorpusLayout()), papers, strict=True):
            assert document.doi.lower() == doi
            assert "".join(document.abstract)[:30] == (text or "")[:30]
            assert document.author
            assert not re.search("©|Copyright", "".join(document.abstract))


@pytest.mark.parametrize("seed", range(2))
def test_real_exports_together_count_a_paper_once(real_exports, tmp_path, seed):
    papers = [paper for path in real_exports for paper in papers_in(path)]
    paths = random.Random(seed).sample(real_exports, len(real_exports))
    count = partial(litrank.count, COMMON_WORDS, workspace=tmp_path / "workspace")
    litrank.index(paths[:8], workspace=tmp_path / "workspace")
    documents = litrank.index(paths[8:], workspace=tmp_path / "workspace")
    assert documents == count(until=2024) == len({doi for doi, _ in papers})
    assert count(fields=["abstract"]) == len({doi for doi, text in papers if text})
