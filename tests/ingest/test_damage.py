"""Damaged files, rival builders and folders that are no workspace."""

import gzip
import json
import os
import random
import shutil
from pathlib import Path

import pytest
from oracle import counts_of
from samples import WORDS, article, random_text, write_pubmed

import litrank
from litrank.base.workspace import Workspace
from litrank.indexing.lucene.commits import open_commit
from litrank.ingesting.corpus.columns import TYPES, read_columns
from litrank.ingesting.corpus.records import CorpusReader


def counts(workspace):
    return counts_of(
        litrank.rank("liver", ["stem cell", "nanog", "pad"], all=True, workspace=workspace)
    )


def small_titles():
    rng = random.Random(9)
    return [random_text(rng) for _ in range(499)]


@pytest.fixture
def small(tmp_path):
    records = (article(pmid, title) for pmid, title in enumerate(small_titles(), 1))
    litrank.index(write_pubmed(tmp_path / "a.xml", *records), workspace=tmp_path / "workspace")
    (tmp_path / "a.xml").unlink()
    return tmp_path / "workspace"


def flip(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


def test_a_damaged_cache_heals(small):
    def ranking():  # Only long lists are kept on disk.
        pairs = [f"{first} {second}" for first in ("stem", "of", "the") for second in WORDS[:6]]
        return counts_of(litrank.rank("liver", pairs, all=True, workspace=small))

    expected = ranking()
    for damage in (flip, lambda path: path.write_bytes(b"")):
        entries = [path for path in small.glob("cache/*/**/*") if path.is_file()]
        good = [entry.read_bytes() for entry in entries]
        assert entries
        for entry in entries:
            damage(entry)
        assert ranking() == expected
        assert [entry.read_bytes() for entry in entries] == good


@pytest.mark.parametrize("damage", [flip, Path.unlink])
@pytest.mark.parametrize("pattern", ["*.doc", "*.pos", "*.tim", "*.si", "segments_*"])
def test_a_damaged_index_is_named_and_rebuilt(run, small, pattern, damage):
    expected = counts(small)
    damage(next((small / "index").glob(pattern)))
    [line] = run("count", "stem cell", code=1).err.splitlines()
    assert str(small) in line
    assert "litrank index" in line
    run("index", "--rebuild")
    assert counts(small) == expected


def test_a_damaged_corpus_file_is_named(run, small):
    expected = counts(small)
    assert expected["nanog"][1] == sum("NANOG" in title for title in small_titles())
    [path] = small.glob("corpus/*")
    flip(path)
    assert path.name in run("index", "--rebuild", code=1).err
    shutil.rmtree(small / "cache", ignore_errors=True)
    assert counts(small) == expected


def test_any_changed_byte_of_a_table_of_keys_is_named_or_harmless(run):
    litrank.index(write_pubmed(Path("a.xml"), article(7, pmcid="PMC8")))
    workspace = Workspace.at(None)
    [path] = workspace.catalog.glob("*.zip")
    good = path.read_bytes()
    expected = [column.tolist() for column in read_columns(workspace, path.stem, *TYPES)]
    for place in range(len(good)):
        path.write_bytes(good[:place] + bytes([good[place] ^ 0x41]) + good[place + 1 :])
        try:
            table = read_columns(workspace, path.stem, *TYPES)
        except litrank.DataError as error:
            assert path.name in str(error)
        else:
            assert [column.tolist() for column in table] == expected


def test_a_rebuild_over_what_a_killed_one_left(small):
    expected, index = counts(small), small / "index"
    names = {path.suffix for path in index.iterdir()}
    for name in ("pending_segments_2", "_1.si", "_1.fdt", "_7.si"):
        (index / name).write_bytes(b"cut")
    assert litrank.index(workspace=small, rebuild=True) == 499
    assert counts(small) == expected
    assert [path.name for path in sorted(index.glob("*.si"))] == ["_1.si"]
    assert {path.suffix for path in index.iterdir()} == names


def test_a_lost_marker_and_an_unreadable_file_get_their_own_remedies(run, small, monkeypatch):
    marker = (small / "format.json").read_text()
    (small / "format.json").unlink()
    for command in (["count", "a"], ["index"]):
        assert f"write {marker} into it" in run(*command, code=1).err
    (small / "format.json").write_text(marker)
    # Nothing is unreadable to root, so the file is damaged and the answer on rights is made up.
    flip(path := next(small.glob("index/*.doc")))
    monkeypatch.setattr(os, "access", lambda asked, _: asked != path)
    assert f"{path}: you have no right to read it" in run("count", "a", code=1).err


def test_an_open_commit_keeps_its_records_through_updates(run):
    def save(title):
        Path("own.csv").write_text(f"id,title,text\n1,same,{title}\n")
        litrank.index("own.csv")

    save("quagga")
    workspace = Workspace.at(None)
    with open_commit(workspace) as commit:
        save("okapi")
        save("dugong")
        [source] = commit.inputs
        assert CorpusReader(workspace).read(source.corpus_file, 0).abstract == ["quagga"]
        assert len(list(workspace.retired.iterdir())) == 1
    litrank.index()
    assert not workspace.retired.exists()
    assert len(list(workspace.catalog.glob("own.*"))) == 2


def test_a_second_builder_is_refused(run, small):
    with Workspace(small).building():
        assert "another build" in run("index", code=1).err
    run("index")


def test_a_newer_format_and_a_folder_of_the_users_are_refused(run, small, tmp_path):
    (small / "format.json").write_text(json.dumps({"format": 99}))
    for command in (["count", "a"], ["index"]):
        assert "upgrade" in run(*command, code=1).err
    mine = write_pubmed(tmp_path / "project" / "index" / "mine.xml.gz", article(1))
    assert "not a workspace" in run("index", mine, "-w", "project", code=1).err
    assert gzip.decompress(mine.read_bytes())
