import csv
import datetime
import gzip
import io
import json
import random

import msgspec
import openpyxl
import pytest

from litrank.base import tables
from litrank.base.errors import DataError
from litrank.ingesting.corpus.document import Document
from litrank.ingesting.readers.corpus_columns import CorpusLayout
from litrank.ingesting.readers.markup import plain_text
from litrank.ingesting.readers.own_corpus import read_corpus

ROWS = [
    ["1", "2004-06-15", '"Smart" cells; again', "Sjögren’s, in\ntwo lines"],
    ["b", "", "Liver", "NULL"],
    ["1", "1999", "", "Repeated id"],
]
DOCUMENTS = [
    Document("1", "2004-06-15", title=ROWS[0][2], abstract=[ROWS[0][3]]),
    Document("b", title="Liver", abstract=[]),
    Document("1", "1999", abstract=["Repeated id"]),
]
HEADER = ["ID", "Date", "Title", "Abstract"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


@pytest.fixture
def read(tmp_path):
    def run(name, content, **layout):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_corpus(path, CorpusLayout(**layout)))

    return run


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("title", [[], [["Exported papers"], ["Date", "today"], []]])
def test_tables(read, encoding, separator, title):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([*title, HEADER, *ROWS, ["", "", "", ""]])
    assert read("a.csv.gz", gzip.compress(text.getvalue().encode(encoding))) == DOCUMENTS


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_jsonl(read, encoding):
    lines = [json.dumps(dict(zip(HEADER, row, strict=True)), ensure_ascii=False) for row in ROWS]
    assert read("a.jsonl", "\r\n\r\n".join(lines).encode(encoding)) == DOCUMENTS


def test_jsonl_with_varying_keys_and_types(read):
    text = '{"id": 1, "year": 2004.0, "text": ["a", null, "b"]}\n{"text": NaN, "id": 2.0}\n'
    assert read("a.jsonl", text) == [
        Document("1", "2004", abstract=["a", "b"]),
        Document("2", abstract=[]),
    ]


def test_own_corpus_files_read_back(read):
    paper = Document("7", "2004-06", None, "Title", ["a", "b"], ["c"], "J", "7", "PMC1", "10.1/x")
    paper = msgspec.structs.replace(
        paper, keywords=["k; l"], mesh=["m"], retracted=True, erratum=True, author="de Wit JA"
    )
    part = Document("PMC2#1", "2005", title="Erratum", abstract=["A. © 2005"], pmcid="PMC2", part=1)
    lines = msgspec.json.Encoder().encode_lines([paper, part])
    assert read("a.jsonl", lines) == read("a.jsonl", lines, pmids=True) == [paper, part]


def test_named_columns(read):
    layout = {"id_column": "key", "date_column": "When", "title_column": "head"}
    text = "Key,when,head,a,b,text\nx,June 2004,H,one,two,unused\n"
    assert read("a.csv", text, text_columns=("b", "a"), **layout) == [
        Document("x", "2004-06", title="H", abstract=["two", "one"])
    ]


@pytest.mark.parametrize("date", ["publicationDate", "PUBLICATION_DATE", "Date Published"])
def test_spacing_does_not_matter_in_a_heading(read, date):
    [paper] = read("a.csv", f"PubmedId,year,{date},ArticleTitle\n7,2004,2004-06-15,Yaks\n")
    assert (paper.pmid, paper.date, paper.title) == ("7", "2004-06-15", "Yaks")


def test_tsv_without_quoting(read):
    [document] = read("a.tsv", 'id\ttitle\ttext\n1\t"Smart" drugs\t5" long\n')
    assert (document.title, document.abstract) == ('"Smart" drugs', ['5" long'])


def test_pmids(read):
    documents = read("a.csv", "pmid,text\n123.0,a\nPMID: 45,b\n", pmids=True)
    assert [(document.id, document.pmid) for document in documents] == [("123",) * 2, ("45",) * 2]
    with pytest.raises(DataError, match="line 2: 'PMC1' is not a PMID"):
        read("a.csv", "id,text\nPMC1,a\n", pmids=True)


def test_a_column_that_says_pmid_needs_no_option(read, caplog):
    text = "id,PubMed ID,doi,text\na,123,https://doi.org/10.1/x,t\nb,,,t\nc,1.2E+07,none,t\n"
    assert [(d.id, d.pmid, d.doi) for d in read("a.csv", text)] == [
        ("123", "123", "10.1/x"),
        ("b", None, None),
        ("c", None, None),
    ]
    assert "'1.2E+07' is not a PMID" in caplog.text


@pytest.mark.parametrize(
    "written", ["12,345,678", "12.345.678", "1.2345678E+07", "１２３４５６７８"]
)
def test_a_pmid_as_a_spreadsheet_formats_it(read, written):
    assert read("a.tsv", f"pmid\ttext\n{written}\tt\n")[0].pmid == "12345678"
    assert read("a.tsv", f"id\ttext\n{written}\tt\n", pmids=True)[0].pmid == "12345678"


def test_rows_of_units_and_totals_are_not_documents(read):
    text = "id,pmid,title,cited\n,,,(n)\na,1,A,3\nTotal,2,B,4\nTotal,3,,7\n"
    assert [document.title for document in read("a.csv", text)] == ["A", "B"]


def test_records_without_ids_keep_theirs_however_they_are_saved(read):
    ids = [d.id for d in read("a.csv", 'year,title\n2004,"A\nb"\n2004,C\n2005,C\n')]
    assert len(set(ids)) == 3
    assert [d.id for d in read("a.tsv", "Title\tYear\nC\t2005\nA b\t2004\n")] == [ids[2], ids[0]]
    assert read("a.jsonl", '{"id": null, "title": "C", "date": 2004}')[0].id == ids[1]


def test_jsonl_whose_keys_change_after_the_first_line(read):
    records = [
        {"id": "a", "text": "one"},
        {"text": "two", "id": "b"},
        {"id": "c", "text": "three", "year": 2004},
        {"id": "d", "text": "four"},
    ]
    for first in (records[0], records[0] | {'"odd" key': 1}):
        documents = read("a.jsonl", "\n".join(map(json.dumps, [first, *records[1:]])))
        assert [(d.id, d.date, *d.abstract) for d in documents] == [
            ("a", None, "one"),
            ("b", None, "two"),
            ("c", "2004", "three"),
            ("d", None, "four"),
        ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "id;text\n1;We took author, year, title, journal\n"),
        ("a.csv", 'Title,My search\nid,text\n1,"We took author, year, title, journal"\n'),
        ("a.csv", 'text\n"We took author, year, title, journal"\n'),
        ("a.tsv", "text\nWe took author, year, title, journal\n"),
        ("a.tsv", 'id,text\n1,"We took author, year, title, journal"\n'),
        ("a.csv", "sep=;\nid;text\n1;We took author, year, title, journal\n\ufeffid;text\n"),
    ],
)
def test_the_header_is_told_from_titles_and_records(read, name, text):
    assert [d.abstract for d in read(name, text)] == [["We took author, year, title, journal"]]


def test_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this search"])
    sheet = book.create_sheet("Papers")
    sheet.append(["Exported papers"])
    sheet.append(HEADER)
    sheet.append([1, datetime.datetime(2004, 6, 15), *ROWS[0][2:]])
    sheet.append(["b", None, "Liver"])
    sheet.append([1, 1999, None, "Repeated id"])
    sheet.append([2, datetime.date(2004, 6, 1), "A month"])
    sheet["B6"].number_format = "mmm-yy"
    sheet.append([3, datetime.date(2004, 1, 1), "A year"])
    sheet["B7"].number_format = "yyyy"
    book.save(tmp_path / "a.xlsx")
    month = Document("2", "2004-06", title="A month", abstract=[])
    year = Document("3", "2004", title="A year", abstract=[])
    assert list(read_corpus(tmp_path / "a.xlsx", CorpusLayout())) == [*DOCUMENTS, month, year]


def test_day_or_month_first(read):
    text = "id,date,text\n1,01/02/2004,a\n"
    assert read("a.csv", text, date_order="month-first")[0].date == "2004-01-02"
    assert read("a.csv", text + "2,13/02/2004,b\n")[0].date == "2004-02-01"
    for rest in ("", "2,13.02.2004,b\n", "2,13/02/2004,b\n3,02/13/2004,c\n"):
        with pytest.raises(DataError, match=r"line 2: '01/02/2004'.*date_order="):
            read("a.csv", text + rest)


def test_a_date_may_be_in_three_columns(read):
    rows = ["2004,6,15", "2004,Jun,", "2004,6.0,15.0", "2004,,", "2004,NA,3", "2004,18,", ",6,15"]
    table = "Year,Month,Day,Text\n" + "".join(f"{row},a\n" for row in rows)
    dates = ["2004-06-15", "2004-06", "2004-06-15", "2004", "2004", "2004", None]
    assert [document.date for document in read("a.csv", table)] == dates


def test_a_line_of_an_abstract_may_look_like_a_tag(read):
    lines = ["TY  - JOUR", "AB  - Tumours were", "ER - negative, with a", "CI - of 2.", "ER -"]
    [document] = read("a.ris", "\n".join(lines))
    assert document.abstract == ["Tumours were ER - negative, with a CI - of 2."]


def test_unread_columns_are_pointed_out(read, caplog):
    read("a.csv", "id,issued,title,summary\n1,2004,a,b\n")
    assert "'issued', 'summary' is the date, give `date_column=`" in caplog.text
    assert "text_columns=" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,date,text\n1,soon,a\n", "line 2: 'soon' is not a date"),
        ("a.csv", 'id,text\n1,"a\n2,b\n', "line 2: a quote"),
        ("a.csv", 'id,text\n1,"a\n2,"b"\n', "line 2: a quote"),
        ("a.csv", 'id,text\n1,"a', "line 2: a quote"),
        ("a.tsv", 'id\ttext\n1\t"a\n2\tb"\n', "line 2: a quote"),
        ("a.csv", "id,text\n1,a, b\n", "line 2: 3 cells"),
        ("a.csv", "id,date,text\n1,2004,a\n2,20", "line 3: 2 cells"),
        ("a.csv", 'id,text\n"a\nb",c\n', "line 2: .* is not an id"),
        ("a.csv", "My papers\nkey,words\n1,a\n", "no column 'text' among 'key', 'words'"),
        ("a.csv", "id,words\n1,a\n", "text_columns="),
        ("a.csv", "id,text\n", "no records"),
        ("a.csv", b"\0\1\2", "not text"),
        ("a.csv.gz", gzip.compress(b"id,text\n1,a\n", mtime=0)[:-6], "cut short"),
        ("a.jsonl", '{"id": 1, "words": "a"}', "text_columns="),
        ("a.jsonl", '{"id": 1, "text": "a"}\n{"id": 2, "te', "line 2: not JSON"),
        ("a.jsonl", '[{"id": 1, "text": "a"}]', "line 1: not a JSON object"),
        ("a.jsonl", '{"id": 1, "text": {"a": "b"}}', "line 1: text is nested"),
        ("a.jsonl", '{"id": 1, "text": "\\ud800"}', "line 1: an escape"),
        pytest.param("a.jsonl", '{"id":' + "[" * 100_000, "line 1: nested too", id="deep"),
    ],
)
def test_refusals(read, name, content, message):
    with pytest.raises(DataError, match=message):
        read(name, content)


def test_a_named_key_must_occur(read):
    with pytest.raises(DataError, match="no column 'when'"):
        read("a.jsonl", '{"id": 1, "text": "a"}', date_column="when")


def test_record_size_limit(read, monkeypatch):
    assert len(read("a.csv", f"id,text\n1,{'a' * 1_000_000}\n")[0].abstract[0]) == 1_000_000
    monkeypatch.setattr(tables, "MAX_RECORD_BYTES", 100)
    with pytest.raises(DataError, match="line 1: longer than the limit"):
        read("a.jsonl", json.dumps({"id": 1, "text": "a" * 100}))
    with pytest.raises(DataError, match="line 2: longer than the limit"):
        read("a.csv", f"id,text\n1,{'a' * 100}\n")


def test_an_accent_far_into_the_file(read, monkeypatch):
    monkeypatch.setattr(tables, "_BUFFER_BYTES", 64)
    text = "id,text\n" + "1,plain\n" * 5000 + "2,café au lait\n"
    assert read("a.csv", text)[-1].abstract == ["café au lait"]
    with pytest.raises(DataError, match="2,caf' is not utf-8"):
        read("a.csv", text.encode("cp1252"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_buffer_may_end_inside_a_character(read, monkeypatch, encoding):
    text = "α≥𝛽 " * 20 + "end"
    for size in range(40, 70, 2):
        monkeypatch.setattr(tables, "_BUFFER_BYTES", size)
        assert read("a.csv", f"id,text\n1,{text}".encode(encoding))[0].abstract == [text]


@pytest.mark.parametrize("name", ["swanson.jsonl.gz", "abstracts.jsonl.gz"])
def test_real_corpora(shared_data, name):
    with gzip.open(shared_data / name) as lines:
        documents = read_corpus(shared_data / name, CorpusLayout())
        for record, document in zip(map(json.loads, lines), documents, strict=True):
            assert (document.id, document.date or "NULL") == (record["id"], record["date"])
            assert "".join(document.abstract) == plain_text(record["abstract"].removeprefix("NULL"))


def test_fuzzed_files_raise_only_data_errors(read):
    samples = {
        "a.csv": b'id,date,title,text,mesh\n1,01/02/2004,"a, b",c,d\n2,13/02/2004,e,"f\ng",h\n',
        "a.ris": b"TY  - JOUR\nTI  - a\nAU  - B, C\nPY  - 2004\nDA  - 03/30\nER  - \n",
        "a.txt": b'{"results":[{"id":"W1","abstract_inverted_index":{"a":[0]},"ids":{"pmid":1}}]}',
        "a.tsv": b"pmid\tyear\ttext\n1\t2004\ta\n2\t2005\tb\n",
        "a.jsonl": b'{"id":1,"date":"2004","text":["a"],"body":[],"mesh":1}\n{"id":"b","text":2}',
    }
    generator = random.Random(4)
    refused = 0
    for _ in range(1500):
        name = generator.choice(list(samples))
        data = bytearray(samples[name])
        for _ in range(generator.randint(1, 3)):
            at = generator.randrange(len(data))
            data[at : at + generator.randrange(3)] = generator.choices(
                b'",;\t\n\r[]{}\\\0\x81\xe9 09', k=generator.randrange(3)
            )
        try:
            msgspec.json.encode(read(name, bytes(data), pmids=generator.random() < 0.2))
        except DataError as error:
            assert "\n" not in str(error)
            refused += 1
    assert 250 < refused < 1450
