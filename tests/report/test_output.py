"""Every format is read back by another library, and no file is harmed on the way."""

import csv
import io
import json
import os
import pty
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
from lxml import etree

import litrank
from litrank.report import exact, workbook

NAMES = ["NA", "SEPT2", "=1+1", "-A", "+B", "@C", 'a "b", c', "x\ty\r\nz", "TNF-α", "<r>&</r>"]
TARGETS = ["NANOG", "$\\bad{x$", "_under\x01", "漢字", "absent"]
FORMATS = ["table", "tsv", "csv", "json", "xlsx", "html", "png", "svg", "pdf"]


@pytest.fixture(scope="module")
def workspace(indexed):
    titles = [f"stem cell {' and '.join(TARGETS[:4])} link"] * 20 + ["link far"] * 20 + ["x"] * 400
    return indexed(
        {"id": str(n), "date": str(2000 + n % 3), "title": t} for n, t in enumerate(titles)
    )


@pytest.fixture
def ranking(workspace, tmp_path):
    (tmp_path / "genes.txt").write_text("NANOG\nfar\n")
    return ["rank", "stem cell", "--targets", str(tmp_path / "genes.txt"), "-w", str(workspace)]


@pytest.fixture
def table(monkeypatch):
    monkeypatch.setattr(exact, "_BLOCK_ROWS", 3)
    random = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "target": NAMES,
            "value": [
                np.nan,
                5e-324,
                *(random.normal(size=8) * 10.0 ** random.integers(-99, 99, 8)),
            ],
            "year": pd.array([None, *range(9)], "Int64"),
        }
    )


def read_rows(path, separator):
    with path.open(newline="", encoding="utf-8") as stream:
        return list(csv.DictReader(stream, delimiter=separator))


def test_tsv_and_json_are_exact(table, tmp_path):
    litrank.save(table, tmp_path / "t.tsv")
    litrank.save(table, tmp_path / "t.json")
    rows = read_rows(tmp_path / "t.tsv", "\t")
    objects = json.loads((tmp_path / "t.json").read_bytes(), parse_constant=pytest.fail)
    for read, missing in ((rows, ""), (objects, None)):
        assert [row["target"] for row in read] == NAMES
        assert read[0] == {"target": "NA", "value": missing, "year": missing}
        assert [float(row["value"]) for row in read[1:]] == list(table["value"][1:])
        assert [int(row["year"]) for row in read[1:]] == list(range(9))


def test_csv_keeps_text_from_being_a_formula_and_numbers_as_numbers(table, tmp_path):
    litrank.save(table, tmp_path / "t.csv")
    rows = read_rows(tmp_path / "t.csv", ",")
    assert [row["target"] for row in rows] == [*NAMES[:2], "'=1+1", "'-A", "'+B", "'@C", *NAMES[6:]]
    assert [float(row["value"]) for row in rows[1:]] == list(table["value"][1:])


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["-1.7", "n.d.", "2", "NA"], [-1.7, "n.d.", 2, None]),
        (["-1,7", "<0,001", "<0,001", "n.d."], [-1.7, "<0,001", "<0,001", "n.d."]),
        (["-3", "-2+3", "4", "=A:A"], [-3, "-2+3", 4, "=A:A"]),
        (["Sox2", "2310009E13", "Oct4", "1.10"], ["Sox2", "2310009E13", "Oct4", "1.10"]),
    ],
)
def test_a_remark_leaves_the_numbers_of_its_column_numbers(cells, values, workspace, tmp_path):
    names = ["NANOG", "stem", "link", "far"]
    lines = [f"{name};{cell}\n" for name, cell in zip(names, cells, strict=True)]
    (tmp_path / "own.csv").write_text("".join(["gene;change\n", *lines]))
    table = litrank.rank("stem cell", tmp_path / "own.csv", all=True, workspace=workspace)
    for format in ("csv", "tsv", "json", "xlsx", "html", "table"):
        litrank.save(table, tmp_path / f"t.{format}")
    expected = [values[names.index(name)] for name in table["target"]]
    assert [row["change"] for row in json.loads((tmp_path / "t.json").read_text())] == expected
    *_, column = openpyxl.load_workbook(tmp_path / "t.xlsx")["result"].columns
    assert [cell.value for cell in column] == ["change", *expected]
    assert "f" not in {cell.data_type for cell in column}
    for format, separator, guard in (("csv", ",", "'"), ("tsv", "\t", "")):
        for row, value in zip(
            read_rows(tmp_path / f"t.{format}", separator), expected, strict=True
        ):
            if isinstance(value, int | float):
                assert float(row["change"]) == value
            else:
                assert row["change"] == guard * (value in ("-2+3", "=A:A")) + (value or "")


def test_csv_guards_no_text_that_is_just_a_number(tmp_path):
    texts = ["-1.7", "-1,234", "+5%", "-1e-5", "-1-1", "-1\n+A1", "-e1", "-", " -1"]
    litrank.save(pd.DataFrame({"text": texts}), tmp_path / "t.csv")
    written = [row["text"] for row in read_rows(tmp_path / "t.csv", ",")]
    assert written == [*texts[:4], *(f"'{text}" for text in texts[4:])]


def test_a_workbook_keeps_text_as_text(table, tmp_path, caplog):
    table.loc[7, "target"] = "bell\x07" + "x" * 40_000
    table.attrs["provenance"] = {"command": "check", "within": "=A1"}
    litrank.save(table, tmp_path / "t.xlsx")
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    names, values, years = (cells[1:] for cells in book["result"].columns)
    assert {cell.data_type for cell in names} == {"s"}
    texts = [cell.value for cell in names]
    assert texts[:7] + texts[8:] == NAMES[:7] + NAMES[8:]
    assert texts[7].startswith("bell_x0007_x")  # The format's own escape.
    assert "cuts text" in caplog.text
    assert [cell.value for cell in values[1:]] == pytest.approx(list(table["value"][1:]), 1e-15, 0)
    assert [cell.value for cell in years] == [None, *range(9)]
    assert (
        json.loads("".join(line for (line,) in book["provenance"].values))
        == table.attrs["provenance"]
    )


def test_too_many_rows_for_a_workbook_leave_the_old_file(table, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 9)
    (tmp_path / "t.xlsx").write_text("old")
    with pytest.raises(litrank.UsageError, match=r"\.tsv"):
        litrank.save(table, tmp_path / "t.xlsx")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_the_aligned_table_is_short(capsys):
    columns = {
        "target": ["x" * 500, "a\n\x1b[2Jb"],
        "ratio": [1 / 3, 1.0],
        "p_value": [0.0, 9.029e-12],
        "log10_p": [-812.00001, -11.04],
        "adjusted_p": [0.0, 1.0],
        "log10_adjusted_p": [-400.0, 0.0],
    }
    litrank.save(pd.DataFrame(columns), format="table")
    lines = capsys.readouterr().out.splitlines()
    assert [line.split() for line in lines[1:]] == [
        ["x" * 49 + "…", "0.333", "1.0e-812", "-812.0", "1.0e-400", "-400.0"],
        ["a", "[2Jb", "1.000", "9.0e-12", "-11.0", "1.000", "0.0"],
    ]
    assert len(set(map(len, lines))) == 1


def results(key, workspace):
    return {
        "rank": litrank.rank(key, TARGETS, workspace=workspace),
        "many": litrank.rank(None, TARGETS, key_phrases=[key, "void"], workspace=workspace),
        "timeline": litrank.timeline(key, TARGETS, workspace=workspace),
        "discover": litrank.discover(key, ["link"], [*TARGETS, "far"], workspace=workspace),
        "paths": litrank.discover(key, ["link"], TARGETS, paths=True, workspace=workspace),
    }


def test_every_plot_shows_names_as_written(workspace, tmp_path):
    for kind, result in results("stem cell", workspace).items():
        litrank.save(result, tmp_path / "plot.svg")
        texts = set(etree.parse(tmp_path / "plot.svg").getroot().itertext())
        assert {"NANOG", "$\\bad{x$", "_under ", "漢字"} <= texts, kind


def test_empty_results_are_written_in_every_format(workspace, tmp_path):
    for result in results("nothing", workspace).values():
        assert result.empty
        for format in set(FORMATS) - {"png", "pdf"}:
            litrank.save(result, tmp_path / format, format=format)
        assert (tmp_path / "tsv").read_text() == "\t".join(result.columns) + "\n"
        assert json.loads((tmp_path / "json").read_text()) == []
        assert "No target is" in (tmp_path / "svg").read_text()


def test_another_process_place_and_locale_give_the_same_bytes(workspace, tmp_path):
    script = (
        "import litrank\n"
        f"table = litrank.rank('stem cell', {TARGETS!a}, workspace={str(workspace)!a})\n"
        f"for format in {FORMATS}: litrank.save(table, 'out.' + format)"
    )
    for folder in ("here", "there"):
        (tmp_path / folder).mkdir()
    other = {"TZ": "Asia/Tokyo", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path / "there", env=os.environ | other, check=True
    )
    result = litrank.rank("stem cell", TARGETS, workspace=workspace)
    for format in FORMATS:
        litrank.save(result, tmp_path / "here" / f"out.{format}")
        sidecar = tmp_path / "here" / f"out.{format}.provenance.json"
        written = json.loads(sidecar.read_bytes())
        assert written.pop("replay")["format"] == format
        assert written == result.attrs["provenance"]
    for path in (tmp_path / "here").iterdir():
        assert path.read_bytes() == (tmp_path / "there" / path.name).read_bytes(), path.name
        assert os.fsencode(workspace) not in path.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", "genes.txt", "-o", "x.png"], "no plot"),
        (["check", "genes.txt", "-o", "x.docx"], "unknown format"),
        (["check", "genes.txt", "-o", "missing/x.tsv"], "no folder missing"),
        (["check", "genes.txt", "-o", ".", "--format", "tsv"], "is a folder"),
        (["check", "genes.txt", "-o", "genes.txt", "--format", "tsv"], "an input"),
        (["rank", "a", "--targets", "genes.txt", "-o", "link.csv"], "an input"),
        (["evidence", "a", "--synonyms", "genes.txt", "-o", "link.csv"], "an input"),
        (["link", "--ontology", "genes.txt", "-o", "link.csv"], "an input"),
    ],
)
def test_a_bad_output_is_refused_before_the_work(run, tmp_path, arguments, cause):
    (tmp_path / "genes.txt").write_text("NANOG\n")
    (tmp_path / "link.csv").symlink_to("genes.txt")
    assert cause in run(*arguments, code=2).err  # The work would fail for want of a workspace.
    assert (tmp_path / "genes.txt").read_text() == "NANOG\n"


def test_a_terminal_gets_a_table_and_nothing_binary(run, ranking, monkeypatch):
    reader, writer = pty.openpty()
    with (
        os.fdopen(writer, "w") as terminal,
        os.fdopen(reader, "rb", 0) as screen,
        monkeypatch.context() as patch,
    ):
        patch.setattr("sys.stdout", terminal)
        assert "not for a terminal" in run(*ranking, "--format", "xlsx", code=2).err
        run(*ranking)
        assert screen.read(200).startswith(b"rank  target  joint_count")


def test_streams_are_written_to_and_never_replaced(run, ranking, tmp_path):
    assert run(*ranking, "-o", "/dev/stdout").out == run(*ranking).out
    os.mkfifo(tmp_path / "pipe.csv")
    with os.fdopen(os.open(tmp_path / "pipe.csv", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        run(*ranking, "-o", "pipe.csv")
        assert pipe.read().startswith("rank,target")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["genes.txt", "pipe.csv"]


def test_a_closed_pipe_is_silent_and_tsv_loads_nothing_heavy(program, ranking):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*program, *ranking], text=True, env=environment, **pipes) as process:
        process.stdout.close()
        lines = process.stderr.read().splitlines()
    assert process.returncode == 0
    assert [line for line in lines if not line.startswith(("import time:", "note:"))] == []
    loaded = {line.split()[-1] for line in lines}
    assert "pandas.core.frame" in loaded
    assert not loaded & {"matplotlib", "jinja2", "xlsxwriter", "openpyxl"}


def test_a_file_keeps_its_rights_and_link_and_loses_a_stale_provenance(table, tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "t.tsv").symlink_to("real")
    (tmp_path / "t.tsv.provenance.json").write_text("{}")
    litrank.save(table, tmp_path / "t.tsv")
    assert (tmp_path / "real").read_text().startswith("target\t")
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600
    assert not (tmp_path / "t.tsv.provenance.json").exists()


def test_a_notebook_gets_text(table, monkeypatch):
    monkeypatch.setattr("sys.stdout", text := io.StringIO())
    litrank.save(table)
    assert "TNF-α\t" in text.getvalue()
