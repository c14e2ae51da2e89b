"""Exports whose headings are newer or older than the usual, and formats that are not read."""

import gzip
from functools import partial

import pytest
from samples import FAULTS

import litrank
from litrank.base.errors import DataError
from litrank.ingesting.readers.corpus_columns import CorpusLayout
from litrank.ingesting.readers.own_corpus import read_corpus

BIBTEX = (FAULTS / "bibtex" / "refs.bib").read_text()
PUBTATOR = "7|t|Zinc and colds\n7|a|Zinc helped.\n7\t0\t4\tZinc\tChemical\tD015032\n"
ENDNOTE = """<?xml version="1.0" encoding="UTF-8"?><xml><records>
<record><titles><title>Zinc and colds</title></titles><dates><year>2020</year></dates></record>
<record><titles><title>Zinc and wounds</title></titles><abstract>It helped.</abstract></record>
</records></xml>"""


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "new-exports/ebsco-2026.csv",
            [
                ("32385079", "2020-06", "Nursing Times", "Doe J", True),
                ("EPTOC198526235", "2026", "Stroke", "Poe A", False),
            ],
        ),
        (
            "new-exports/openalex-2026.csv",
            [("https://openalex.org/W1", "2020", "The Lancet", "Doe J", True)],
        ),
        (
            "lens/lens.csv",
            [
                ("000-000-000-000-001", "2020-02-10", "J A", "Doe A", False),
                ("000-000-000-000-002", "2020-11-10", "J A", "Doe A", False),
            ],
        ),
        ("old-pubmed-csv/pubmed_result.csv", [("101", "2018-03-11", None, "Doe A", False)]),
    ],
)
def test_ids_dates_and_journals(name, expected):
    papers = read_corpus(FAULTS / name, CorpusLayout())
    assert [(p.id, p.date, p.journal, p.author, p.review) for p in papers] == expected


def test_each_paper_counts_once_and_in_its_window(tmp_path):
    (tmp_path / "library.xml.gz").write_bytes(
        gzip.compress(ENDNOTE.replace("Zinc", "Tin").encode())
    )
    folders = [FAULTS / name for name in ("new-exports", "lens", "old-pubmed-csv")]
    assert litrank.index([*folders, tmp_path / "library.xml.gz"], workspace=tmp_path / "w") == 7
    count = partial(litrank.count, workspace=tmp_path / "w")
    assert (count("iron"), count("iron", until=2018)) == (1, 1)
    assert (count("zinc"), count("zinc", until="2020-06")) == (2, 1)
    assert (count("aspirin"), count("aspirin", until=2020)) == (2, 1)
    assert (count("tin"), count("tin", until=2020), count("it helped")) == (2, 1, 1)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("refs.bib", BIBTEX, "BibTeX.*export RIS"),
        ("refs.txt", f"Scopus\nEXPORT DATE: today\n\n{BIBTEX}", "BibTeX"),
        ("refs.ris", BIBTEX, "BibTeX"),
        ("savedrecs.xls", "\0", r"\.xls.*save it as \.xlsx"),
        ("corpus.txt", PUBTATOR, "PubTator.*from PubMed"),
        ("corpus.pubtator", PUBTATOR, "PubTator"),
        ("a.xml", "<collection><document><passage>T</passage></document></collection>", "BioC"),
        ("a.json", '{"documents": [{"id": "7", "passages": []}]}', "BioC"),
        ("scholar.txt", "%0 Journal Article\n%T Zinc\n", "EndNote tagged"),
        ("papers.dat", "id,title\n1,Zinc\n", r"ends in \.csv"),
        ("savedrecs.txt", "", "it is empty"),
        ("cut.xml", ENDNOTE[:-30], "cut or malformed XML"),
        ("empty.xml", "<xml><records/></xml>", "no records"),
    ],
)
def test_a_refusal_names_the_format_and_the_remedy(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(DataError, match=message):
        litrank.ingest(tmp_path / name, workspace=tmp_path / "w")


def test_in_a_folder_the_format_is_named_too(tmp_path, caplog):
    with pytest.raises(DataError, match="holds no"):
        litrank.ingest(FAULTS / "bibtex", workspace=tmp_path)
    assert "in BibTeX format, which litrank does not read (export RIS" in caplog.text
