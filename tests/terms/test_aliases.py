"""Alias tables, and names given as Python objects."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import litrank
from litrank.base.errors import DataError, UsageError
from litrank.terms.files.aliases import read_synonyms
from litrank.terms.files.entries import Entry
from litrank.terms.files.term_lists import read_list

FAULTS = Path(__file__).parent.parent / "faults"


def aliases(source):
    return {entry.name: entry.aliases for entry in read_synonyms(source).entries}


def names(source, column=None):
    return [entry.name for entry in read_list(source, column).entries]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tsv", "id\tname\tsymbol\taliases\n1\tPOU class 5\tPOU5F1\tOCT4|OCT3|-\n2\tx\tNA\ty\n"),
        ("a.tsv", "symbol,aliases\nPOU5F1,OCT4|OCT3\n"),
        ("a.csv", 'Approved symbol,Alias symbols,Previous symbols\nPOU5F1,"OCT4, OCT3",nan\n'),
        ("a.csv", "alias;name\nOCT4;POU5F1\nOCT3;POU5F1\n"),
        ("a.csv", "POU5F1,OCT4\nPOU5F1,OCT3\n"),
        ("a.txt", "Gene name\tGene Synonym\nPOU5F1\tOCT4\nPOU5F1\tOCT3\nPOU5F1\tOCT4\n"),
        ("a.txt", "C0001\tPOU5F1|OCT4|OCT3\n"),
        ("a.txt", "POU5F1 | OCT4|OCT3|POU5F1\n"),
    ],
)
def test_alias_tables(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert aliases(tmp_path / name) == {"POU5F1": ("OCT4", "OCT3")}


def test_a_missing_value_is_no_alias():
    assert aliases(FAULTS / "13-aliases.csv") == {"FLNB": (), "PTEN": ("TEP1",)}
    assert aliases(FAULTS / "13-thesaurus.tsv") == {"POU5F1": ("OTF3", "OCT3"), "ACLS": ()}


def test_names_that_differ_in_case_stay_apart():
    assert aliases(FAULTS / "13-fly.tsv") == {"dl": ("dorsal",), "Dl": ("Delta",)}


def test_a_comma_between_digits_divides_no_aliases():
    table = pd.DataFrame({"name": ["calcitriol"], "synonyms": ["1,25-D3, Rocaltrol;x"]})
    assert aliases(table) == {"calcitriol": ("1,25-D3", "Rocaltrol", "x")}


def test_a_repeated_name_keeps_all_its_ids(tmp_path):
    (tmp_path / "a.tsv").write_text("C1\tcold|chill\nC2\tcold|coryza\n")
    [entry] = read_synonyms(tmp_path / "a.tsv").entries
    assert (entry.id, entry.other_ids, entry.aliases) == ("C1", ("C2",), ("chill", "coryza"))


def test_what_is_no_alias_table(tmp_path):
    for text in ("NANOG\nSOX2\n", "symbol\tname\nA2M\talpha-2-macroglobulin\n"):
        (tmp_path / "a.txt").write_text(text)
        with pytest.raises(DataError, match=r"a\.txt: .*aliases"):
            read_synonyms(tmp_path / "a.txt")
    with pytest.raises(DataError, match="gene sets"):
        read_synonyms(FAULTS / "16-sets.gmt")


def test_strings():
    assert names(iter([" a ", "", "b|c", "NA"])) == ["a", "b|c", "NA"]
    assert names(set("cab")) == names(np.array(list("abc"))) == ["a", "b", "c"]


def test_a_dict_of_aliases():
    given = {"ERBB2": ["HER2", None], "TP53": "p53", "PTEN": float("nan"), "MYC": {"b", "a"}}
    expected = {"ERBB2": ("HER2",), "TP53": ("p53",), "PTEN": (), "MYC": ("a", "b")}
    assert aliases(given) == expected
    assert read_list(given).entries == [Entry(n, n, None, a) for n, a in expected.items()]


@pytest.mark.parametrize("name", ["13-deseq.csv", "16-deseq2.csv"])
@pytest.mark.parametrize("index", [None, 0])
def test_a_data_frame_equals_its_file(name, index):
    from_file = read_list(FAULTS / name)
    from_frame = read_list(pd.read_csv(FAULTS / name, index_col=index))
    assert (from_frame.entries, from_frame.columns) == (from_file.entries, from_file.columns)


def test_a_data_frame_in_doubt_needs_a_column(caplog):
    frame = pd.DataFrame({"TF": ["NANOG", None, "SOX2"], "family": list("abc")}, index=[7, 3, 5])
    with pytest.raises(UsageError, match=r"the DataFrame: cannot tell.*'TF', 'family'"):
        read_list(frame)
    assert names(frame, "TF") == names(frame, 1) == ["NANOG", "SOX2"]
    assert read_list(frame, "TF").columns == {"family": ["a", "c"]}
    assert "1 row(s) without a name" in caplog.text


def test_series_and_index(caplog):
    series = pd.Series(["PTEN", None, "NA"], name="symbol")
    assert names(series) == names(pd.Index(series)) == ["PTEN", "NA"]
    assert read_list(series).heading == "symbol"
    assert "1 missing value(s)" in caplog.text
    assert names(pd.Series([7157, None])) == ["7157"]


@pytest.mark.parametrize(
    "source",
    [
        None,
        5,
        b"a.txt",
        [],
        {},
        ["a", float("nan")],
        [["a", "b"]],
        {"a": 1.5},
        {1: "a"},
        pd.Series([0.5]),
        pd.Series([None]),
        pd.DataFrame(),
        pd.MultiIndex.from_tuples([("a", "b")]),
    ],
)
def test_a_wrong_type_or_an_empty_object_is_a_usage_error(source):
    for read in (read_list, read_synonyms):
        with pytest.raises(UsageError):
            read(source)


def test_too_many_aliases_are_never_cut_in_silence(indexed, caplog):
    workspace = indexed([{"id": "1", "title": "liver and name5000"}])
    targets = {"crowd": [f"name{number}" for number in range(5001)], "and": []}
    assert list(litrank.rank("liver", targets, all=True, workspace=workspace)["target"]) == ["and"]
    assert "5,000 synonyms or phrases at most" in caplog.text
