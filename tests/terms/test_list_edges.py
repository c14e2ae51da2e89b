"""What stands round a list and is no part of it: a row of totals, and Markdown's code fences."""

import pandas as pd
import pytest

from litrank.base.errors import DataError, collecting_notices
from litrank.terms.files.aliases import read_synonyms
from litrank.terms.files.term_lists import read_list

COUNTS = "gene,papers,share\nSOX2,10,33.3%\nPTEN,15,50%\nTP53,5,16.6%\n"
WITH_IDS = "id,gene,family\nHGNC:1,SOX2,a\nHGNC:2,PTEN,b\n"
PLAIN = "SOX2\nPTEN\nTP53\n"


@pytest.fixture
def read(tmp_path):
    def read(name, text, reader=read_list):
        (tmp_path / name).write_text(text)
        with collecting_notices(quiet=True) as notices:
            return reader(tmp_path / name), " ".join(notices)

    return read


@pytest.mark.parametrize(
    ("name", "clean", "closing"),
    [
        ("a.csv", COUNTS, "Total,30,100%"),
        ("a.csv", COUNTS, "TOTAL,29,100%"),
        ("a.csv", COUNTS, "Total,,"),
        ("a.csv", COUNTS, "total"),
        ("a.csv", COUNTS, "\nTotal,1,1"),
        ("a.csv", COUNTS, "Grand Total,1,1"),
        ("a.csv", "gene;score\nSOX2;1,5\nPTEN;2,25\n", "Total;3,75"),
        ("a.csv", "gene,family\nSOX2,a\nPTEN,b\n", "Total,2"),
        ("a.csv", '"","gene","n"\n"1","SOX2",4\n"2","PTEN",5\n', '"3","Total",9'),
        ("a.csv", WITH_IDS, "Total,,"),
        ("a.csv", WITH_IDS, ",Total,"),
        ("a.csv", WITH_IDS, "Total,2,"),
        ("a.tsv", "C0001\tinsulin\nC0002\taspirin\n", "Total\t2"),
        ("a.txt", PLAIN, "Total: 3 genes"),
        ("a.txt", PLAIN, "Total (n = 3)"),
    ],
)
def test_a_total_is_left_out(read, name, clean, closing):
    found, notices = read(name, f"{clean}{closing}\n")
    assert found == read(name, clean)[0]
    assert "taken for a total" in notices


@pytest.mark.parametrize(
    ("name", "text", "is_doubtful"),
    [
        ("a.txt", "partial\nsubtotal\ntotal\n", False),
        ("a.txt", "partial\n\nsubtotal\n\ntotal\n", False),
        ("a.txt", "total\n", False),
        ("a.tsv", "C0001\tpartial\nC0002\ttotal\n", False),
        ("a.tsv", "1\tnone at all\n2\tpartial\n3\ttotal\n", False),
        ("a.csv", "term,n\npartial,1\ntotal,3\nradical,2\n", False),
        ("a.csv", "term,kind\npartial,a\ntotal,b\n", False),
        ("a.csv", "term,n\nradical,8\npartial,5\ntotal,2\n", True),
        ("a.csv", "term\npartial\ntotal\n", True),
    ],
)
def test_the_name_total_is_kept(read, name, text, is_doubtful):
    found, notices = read(name, text)
    assert "total" in [entry.name for entry in found.entries]
    assert ("if it is a total" in notices) == is_doubtful


def test_a_total_under_a_data_frame():
    frame = pd.DataFrame({"n": [1, 2, 3]}, index=["SOX2", "PTEN", "Total"])
    with collecting_notices(quiet=True):
        assert read_list(frame) == read_list(frame[:2])


@pytest.mark.parametrize(
    "wrapping", ["```\n{}```\n", "\n~~~text\n{}~~~", "```csv\n{}", "{}```", "See:\n```\n{}```\nOK?"]
)
@pytest.mark.parametrize(
    ("name", "clean", "reader"),
    [
        ("a.txt", PLAIN, read_list),
        ("a.csv", COUNTS, read_list),
        ("a.txt", '"gene" "n"\n"1" "SOX2" 4\n"2" "PTEN" 5\n', read_list),
        ("a.gmt", "A\tna\tSOX2\tPTEN\n", read_list),
        ("a.txt", "POU5F1|OCT4\n", read_synonyms),
    ],
)
def test_code_fences_are_no_names(read, wrapping, name, clean, reader):
    found, notices = read(name, wrapping.format(clean), reader)
    assert found == read(name, clean, reader)[0]
    assert ("code fences" in notices) == wrapping.startswith("See")


def test_a_fence_in_a_cell_is_text(read):
    found, _ = read("a.csv", 'gene,note\nSOX2,"a\n```\nb\n```\nc"\nPTEN,d\n')
    assert [entry.name for entry in found.entries] == ["SOX2", "PTEN"]


def test_errors_see_through_a_fence(read):
    with pytest.raises(DataError, match="this is JSON"):
        read("a.txt", '```json\n["SOX2", "PTEN"]\n```\n')
    with pytest.raises(DataError, match="line 5: more cells"):
        read("a.csv", "See:\n```\ngene,n\nSOX2,1\nPTEN,2,3\n```\n")
