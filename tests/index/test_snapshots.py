"""Snapshots keep their answers, and so does the workspace that they were taken from."""

import os
from pathlib import Path

import pytest
from moments import states_during
from samples import article, deletion, write_pubmed

import litrank
from litrank.base.files import locked
from litrank.base.workspace import Workspace


@pytest.fixture
def original(run):
    Path("own.csv").write_text("id,title\n1,quagga\n2,quagga stripes\n")
    litrank.index(["own.csv", write_pubmed(Path("pubmed25n0001.xml"), article(1, "quagga"))])
    Path("workspace/vocabularies").mkdir()
    Path("workspace/vocabularies/animals.tsv").write_text("A1\tquagga\n")
    return Path("workspace")


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "cache" not in path.parts)
    return {path: path.read_bytes() for path in files}


@pytest.mark.parametrize(("changed", "kept"), [("workspace", "frozen"), ("frozen", "workspace")])
def test_updating_either_copy_never_changes_the_other(run, original, changed, kept):
    answer = run("evidence", "quagga").out
    run("snapshot", "frozen")
    before = contents(Path(kept))
    Path("own.csv").rename("moved.csv")
    litrank.index("moved.csv", workspace=changed)
    litrank.index(write_pubmed(Path("pubmed25n0002.xml"), deletion((1, 1))), workspace=changed)
    assert litrank.remove("moved.csv", workspace=changed) == 0
    litrank.index(rebuild=True, workspace=changed)
    Path(changed, "vocabularies/animals.tsv").write_text("A1\tokapi\n")
    assert contents(Path(kept)) == before
    assert run("evidence", "quagga", "-w", kept).out == answer
    assert Path(kept, "vocabularies/animals.tsv").read_text() == "A1\tquagga\n"


def test_it_takes_no_disk_where_links_work_and_copies_elsewhere(run, original, monkeypatch):
    def large_files(folder):
        return [*folder.glob("corpus/*"), *folder.glob("index/_*"), *folder.glob("catalog/*.zip")]

    assert {path.stat().st_nlink for path in large_files(litrank.snapshot("linked"))} == {2}

    def refuse(*_):
        raise OSError(18, "Invalid cross-device link")

    monkeypatch.setattr(os, "link", refuse)
    assert "were copied" in run("snapshot", "deep/copied").err
    assert {path.stat().st_nlink for path in large_files(Path("deep/copied"))} == {1}
    assert litrank.count("quagga", workspace="deep/copied") == 3


def test_a_vocabulary_that_is_a_relative_link_is_copied(run, original):
    Path("drugs.tsv").write_text("D1\taspirin\n")
    (original / "vocabularies/drugs.tsv").symlink_to("../../drugs.tsv")
    (original / "vocabularies/lost.tsv").symlink_to("own.csv")
    assert "lost.tsv: this link leads nowhere" in run("snapshot", "deep/frozen").err
    Path("drugs.tsv").unlink()
    assert Path("deep/frozen/vocabularies/drugs.tsv").read_text() == "D1\taspirin\n"


def test_the_next_snapshot_removes_what_a_killed_one_left(original, tmp_path):
    Path("shelf").mkdir()
    killed = states_during(lambda: litrank.snapshot("shelf/first"), "shelf", tmp_path / "states")[0]
    [left] = killed.iterdir()
    with locked(left / "snapshot.lock", "as if it were still being made"):
        litrank.snapshot(killed / "second")
    assert left.exists()
    litrank.snapshot(killed / "third")
    assert sorted(path.name for path in killed.iterdir()) == ["second", "third"]


def test_it_is_never_written_over_something_else(run, original):
    Path("empty").mkdir()
    run("snapshot", "empty")
    before = contents(Path())
    for taken in ("empty", "own.csv", "workspace", "."):
        assert "something here already" in run("snapshot", taken, code=1).err
    assert "own folders" in run("snapshot", "workspace/corpus/frozen", code=1).err
    with Workspace(original.resolve()).building():
        assert "a build is running" in run("snapshot", "frozen", code=1).err
    assert contents(Path()) == before
