"""Plain lists and tables of names."""

import csv
import datetime
import gzip
import io
import random
from pathlib import Path

import openpyxl
import pytest

from litrank.base.errors import DataError, LitrankError, UsageError
from litrank.base.tables import read_text
from litrank.terms.files.aliases import read_synonyms
from litrank.terms.files.cells import looks_like_date
from litrank.terms.files.entries import Entry
from litrank.terms.files.term_lists import read_list

FAULTS = Path(__file__).parent.parent / "faults"
EXPRESSION = '"NANOG" AND ("ES cell" OR "ESC")'
NAMES = ["na", "1,25-dihydroxyvitamin D", "a|b", EXPRESSION, "“x” NOT “y”", "Sjögren", "na"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def terms(path, column=None):
    return [entry.term for entry in read_list(path, column).entries]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_lone_special_character_is_decoded(save, encoding):
    for character in bytes(range(128, 256)).decode("cp1252", "ignore"):
        for text in (f"TBX4{character}\n", f"SOX2\nA{character}b\n"):
            assert read_text(save("a.txt", text.encode(encoding))) == text


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("line_end", ["\n", " \r\n\r\n", "\r", "\t\n"])
def test_plain_list(save, encoding, line_end):
    names = [*NAMES, "NA"]
    path = save("a.txt", line_end.join(names).encode(encoding))
    assert read_list(path).entries == [Entry(name, name) for name in names]


@pytest.mark.parametrize(
    "names",
    [
        ["1,25-D", "2,4-D"],
        ["Drugs, Generic", "Abdomen, Acute"],
        ["drug, oral", "NANOG"],
        ['"a"', '"a" OR "b"'],
        ["SOX2", "gene", "x"],
    ],
)
def test_plain_lists_that_resemble_tables(save, names):
    assert terms(save("a.txt", "\n".join(names))) == names


def test_lexicon(save):
    path = save("a.txt.gz", gzip.compress(f"C1\tdrug\nC2\ta b|c, d\nC3\t{EXPRESSION}\n".encode()))
    assert read_list(path).entries == [
        Entry("drug", "drug", "C1"),
        Entry("a b", "a b|c, d", "C2", ("c, d",)),
        Entry(EXPRESSION, EXPRESSION, "C3"),
    ]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("header", [["Gene"], ["id", " SYMBOL ", "name"], ["", "term"]])
@pytest.mark.parametrize("title", [[], [["Table S1. Our factors"], []]])
@pytest.mark.parametrize("padding", [[], ["", ""]])
def test_tables_as_the_csv_module_writes_them(save, separator, header, title, padding):
    rows = [[name] if len(header) == 1 else ["7", name, "x"][: len(header)] for name in NAMES]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(
        row + padding for row in [*title, header, *rows[:2], [], *rows[2:]]
    )
    assert terms(save("a.csv", text.getvalue())) == NAMES


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.csv", "drug\n1,25-D\n2,4-D\n", ["1,25-D", "2,4-D"]),
        ("a.csv", "Gene symbol\nNANOG\n", ["NANOG"]),
        ("a.csv", "T1\tNANOG\nT2\tZNF281\n", ["NANOG", "ZNF281"]),
        ("a.csv", "5460,POU5F1\n7157,TP53\n", ["POU5F1", "TP53"]),
        ("a.csv", "id,label\n1,NANOG\n", ["NANOG"]),
        ("a.csv", "label,id\nNANOG,1\n", ["NANOG"]),
        ("a.csv", "sep=;\nid;name\n1;a\n", ["a"]),
        ("a.csv", "term,count\nterm,5\ngene,3\n", ["term", "gene"]),
        ("a.csv", "symbol,p\na,1\nsymbol,p\nb,2\n", ["a", "b"]),
        ("a.csv", "name,Hugo_Symbol\ntumor protein p53,TP53\n", ["TP53"]),
        ("a.csv", "gene,padj,gene_name\nENSG00000141510,0.1,TP53\n", ["TP53"]),
        ("a.csv", "gene_id,padj\nENSG00000141510.5,0.1\n", ["ENSG00000141510.5"]),
        ("a.csv", "TF,score\nNANOG,0.5\n", ["NANOG"]),
        ("a.csv", ",padj,label\nPTEN,0.1,up\n", ["PTEN"]),
        ("a.csv", ",padj,gene\nCD3E,0.1,CD3E\nCD3E.1,0.2,CD3E\n", ["CD3E", "CD3E"]),
        ("a.tsv", "symbol,p\nNANOG,1\n", ["NANOG"]),
        (
            "a.tsv",
            "disease\nAbdomen, Acute\nEruption, Drug\n",
            ["Abdomen, Acute", "Eruption, Drug"],
        ),
        ("a.tsv", '"symbol"\t"p"\n"1"\t"NANOG"\t0.1\n', ["NANOG"]),
        ("a.tsv", '"symbol"\n"1"\t"NANOG"\n"2"\t"SOX2"\n', ["NANOG", "SOX2"]),
        ("a.tsv", "baseMean\tpadj\nPTEN\t10.5\tNA\nTP53\t3\t0.1\n", ["PTEN", "TP53"]),
        ("a.txt", '"baseMean" "padj"\n"PTEN" 10.5 0.1\n"TP53" 3 NA\n', ["PTEN", "TP53"]),
        ("a.txt", '"","baseMean"\n"PTEN",10.5\n"TP53",3.5\n', ["PTEN", "TP53"]),
        ("a.txt", "Gene name\tTranscript name\nPTEN\tPTEN-201\n", ["PTEN"]),
        ("a.txt", 'D000006,"Abdomen, Acute"\nD006073,Gout\n', ["Abdomen, Acute", "Gout"]),
        ("a.txt", "symbol, p\nNANOG, 1\n", ["NANOG"]),
        ("a.rnk", "PTEN\t2.5\nTP53\t-1\n", ["PTEN", "TP53"]),
    ],
)
def test_tables_that_need_no_option_and_no_notice(save, caplog, name, text, expected):
    assert terms(save(name, text)) == expected
    assert not caplog.text


@pytest.mark.parametrize(
    ("text", "column", "expected", "said"),
    [
        ("1,25-D\nNANOG\nSOX2\n", None, ["1,25-D", "NANOG", "SOX2"], "'1,25-D' is read as a name"),
        ("1,25-D\n2,4-D\n", None, ["1,25-D", "2,4-D"], "'1,25-D' is read as a name"),
        ("TF\nNANOG\n", None, ["TF", "NANOG"], "'TF' is read as a name"),
        ("drug,target\naspirin,PTGS1\n", None, ["aspirin"], "from 'drug', not from 'target'"),
        ("TF,target\nNANOG,SOX2\n", None, ["SOX2"], "from 'target', not from 'TF'"),
        ("nr,thing\n1,NANOG\n2,SOX2\n", None, ["NANOG", "SOX2"], "from 'thing'"),
        (",p,hugo\nENSG00000141510,1,TP53\n", None, ["ENSG00000141510"], "not from 'hugo'"),
        ("Made on,Monday\n\nid,name\n1,a\n", None, ["a"], "above line 3 is taken for a title"),
        ("a\tb\tc\nd\te\tf\n", 3, ["c", "f"], "'c' is read as a name"),
        ("id,thing\n1,a\n", "2", ["a"], "'thing' is taken for the heading"),
        ("symbol,p\nNA,1\n#N/A,2\n,3\nb,4\n", None, ["b"], "3 row(s) without a name"),
        ("PTEN 0.5\nTP53 1.5\n", None, ["PTEN 0.5", "TP53 1.5"], "each whole line is read"),
    ],
)
def test_a_doubtful_choice_is_told(save, caplog, text, column, expected, said):
    assert terms(save("a.csv", text), column) == expected
    assert said in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,c\n1,2,3\n", "`column=`"),
        ("compound,approved\naspirin,yes\n", "`column=`"),
        ("human symbol,mouse symbol\nTP53,Trp53\n", "`column=`"),
        ("entrez,fold,direction\n7157,2,up\n", "`column=`"),
        ("Abdomen, Acute\nEruption, Drug\n", "`column=`"),
        ("id,name\n1,a\n2,1,25-D\n", "line 3: more cells"),
        ('id,name\n1,"a\n2,b\n', "line 2: a quote"),
        ("a\nb\nC1\tc\n", "line 3: has a tab"),
        ("symbol\n", "empty"),
        ("\n \n", "empty"),
        (b"PK\3\4\0\0\xff", "save it as UTF-8"),
    ],
)
def test_refusals_name_the_file_and_cause(save, text, message):
    with pytest.raises(LitrankError, match=f"a.csv: .*{message}"):
        read_list(save("a.csv", text))


def test_missing_file_folder_and_column(tmp_path, save):
    with pytest.raises(DataError, match="no such file"):
        read_list(tmp_path / "absent.txt")
    with pytest.raises(DataError, match="folder"):
        read_list(tmp_path)
    with pytest.raises(UsageError, match=r"no column 'x'.*'id', 'name'"):
        read_list(save("a.csv", "id,name\n1,a\n"), "x")
    with pytest.raises(UsageError, match=r"several columns.*1 or 2"):
        read_list(save("a.csv", "gene,gene\na,b\n"), "gene")


def test_a_bare_na_in_a_table_is_missing():
    names = read_list(FAULTS / "13-deseq.csv")
    assert names.entries == [Entry("SCN5A", "SCN5A", "ENSG00000000001")]
    assert (names.kind, names.heading, names.columns) == ("list", "symbol", {"padj": [0.01]})


@pytest.mark.parametrize(
    ("name", "column", "expected"),
    [
        ("13-thesaurus.tsv", "approved", ["POU5F1", "ACLS"]),
        ("24-unknown-header.tsv", "tf", ["NANOG", "SOX2"]),
        ("24-no-header.tsv", "1", ["NANOG", "SOX2", "POU5F1"]),
    ],
)
def test_an_unknown_layout_is_a_question_that_a_column_answers(name, column, expected):
    with pytest.raises(UsageError, match="cannot tell which column"):
        read_list(FAULTS / name)
    assert terms(FAULTS / name, column) == expected


def test_deseq2_and_biomart(caplog):
    deseq = read_list(FAULTS / "16-deseq2.csv")
    assert [entry.name for entry in deseq.entries] == ["PTEN", "TP53"]
    assert deseq.columns == {
        "baseMean": [10.5, 20.5],
        "log2FoldChange": [1.2, -1.1],
        "padj": [0.01, 0.02],
    }
    mart = read_list(FAULTS / "16-mart_export.txt")
    assert mart.entries == [Entry("PTEN", "PTEN", "ENSG00000000001")]
    assert not caplog.text


@pytest.mark.parametrize("name", ["a.tsv", "a.txt", "a.csv", "a"])
def test_commas_do_not_divide_a_lexicon(save, name):
    lexicon = read_list(save(name, (FAULTS / "24-lexicon.tsv").read_bytes()))
    assert lexicon.kind == "vocabulary"
    assert [entry.name for entry in lexicon.entries] == ["weasel", "Eruption, Drug, Fixed", "mink"]
    assert terms(FAULTS / "03-mesh.tsv") == ["Alzheimer Disease", "Carcinoma, Hepatocellular"]


@pytest.mark.parametrize(
    ("separator", "cells", "expected"),
    [
        (",", ["3", "NA", "-12"], [3, None, -12]),
        (",", ["3", "1e-5", "−0.5", "#DIV/0!"], [3.0, 1e-5, -0.5, None]),
        (",", ["1,200.5", "15"], [1200.5, 15.0]),
        ("\t", ["0,5", "1,234", "2,5E-3"], [0.5, 1.234, 0.0025]),
        (";", ["1,234", "1.200,5"], [1.234, 1200.5]),
        (";", ["1,234", "2"], [1.234, 2.0]),
        (";", ["1 200,5", "2"], [1200.5, 2.0]),
        ("\t", ["1,234", "2"], ["1,234", "2"]),
        (",", ["007", "8"], ["007", "8"]),
        (",", ["<0.01", "0.5"], ["<0.01", 0.5]),
        (",", ["1,2,3", "4"], ["1,2,3", "4"]),
    ],
)
def test_values_of_other_columns(save, separator, cells, expected):
    text = io.StringIO()
    rows = [["symbol", "x"], *(["PTEN", cell] for cell in cells)]
    csv.writer(text, delimiter=separator).writerows(rows)
    values = read_list(save("a.csv", text.getvalue())).columns["x"]
    assert [(value, type(value)) for value in values] == [(x, type(x)) for x in expected]


def test_columns_with_one_heading_are_both_kept(save):
    columns = read_list(save("a.csv", "symbol,p,p\nPTEN,1,2\n")).columns
    assert columns == {"p": [1], "p (column 3)": [2]}


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"symbol,p\nNA,1\nb,2\n")))
    assert terms("-") == ["b"]


def test_workbook(tmp_path, caplog):
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    sheet = book.create_sheet("Factors")
    for row in [["Title"], [], ["Symbol", "p"], ["NA", 1], [datetime.date(2020, 9, 2), 2]]:
        sheet.append([None, *row])
    sheet["B5"].number_format = "d-mmm"
    book.save(tmp_path / "a.xlsx")
    assert terms(tmp_path / "a.xlsx") == ["2-Sep"]
    assert "into dates ('2-Sep')" in caplog.text
    assert "only the sheet 'Factors'" in caplog.text


def test_looks_like_date():
    assert all(map(looks_like_date, ["2-Sep", "01-Mar", "Sep-02", "02. Sep", "9/2/2020"]))
    assert not any(map(looks_like_date, ["SEPT2", "MARCH1", "Oct-4", "14-3-3", "1.1.1.1", "5-FU"]))


def test_real_lists(shared_data, caplog):
    lists = shared_data / "lists"
    for name, size in [("all_tfs", 2243), ("all_charlesdrugs", 2609), ("all_genes", 19084)]:
        lines = [line.strip() for line in (lists / f"{name}.txt").read_text().splitlines()]
        assert len(lines) == size
        assert terms(lists / f"{name}.txt") == lines
    assert len(terms(lists / "human_gene_aliases.tsv")) == 20598
    aliases = {e.name: e.aliases for e in read_synonyms(lists / "human_gene_aliases.tsv").entries}
    assert aliases["NAT1"][:2] == ("AAC1", "MNAT")
    assert not caplog.text


def test_fuzzed_files_raise_only_expected_errors(save):
    pieces = [*'\n\n\n\t\t,,;"|# \r\0é\x0c', "symbol", "id", "aliases", "C0001", "a", "1", "sep="]
    generator = random.Random(3)
    read = 0
    for _ in range(3000):
        text = "".join(generator.choices(pieces, k=generator.randrange(14)))
        name = generator.choice(["a.txt", "a.csv"] * 9 + ["a.xlsx", "a.gz"])
        path = save(name, text.encode(generator.choice(ENCODINGS)))
        try:
            entries = read_list(path, generator.choice([None, None, "a", "2"])).entries
            assert entries and all(entry.name and entry.term for entry in entries)
            read += 1
            read_synonyms(path)
        except LitrankError as error:
            assert "\n" not in str(error)
    assert read > 500
