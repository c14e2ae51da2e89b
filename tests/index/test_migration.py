"""Workspaces that releases 0.1.0 and 0.2.0 wrote, from the synthetic inputs of old_formats/."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest
from moments import spread, states_during

import litrank
from litrank.base.workspace import FORMAT


@pytest.fixture(params=[1, 2])
def number(request):
    return request.param


@pytest.fixture
def old(tmp_path, number):
    """The workspace, with its inputs in `inputs`."""
    path = Path(__file__).parent.parent / "old_formats" / f"format_{number}.tar.gz"
    with tarfile.open(path) as archive:
        archive.extractall(tmp_path, filter="data")
    for path in tmp_path.glob("*/catalog/*.json"):
        was = f'"path":"{stated(tmp_path)["root"]}'
        path.write_text(path.read_text().replace(was, f'"path":"{tmp_path}'))
    return tmp_path / "workspace"


def stated(folder):
    return json.loads((folder / "counts.json").read_text())


def assert_old_counts(workspace, folder):
    expected = stated(folder)
    with litrank.open(workspace) as index:
        assert index.info()["documents"] == expected["documents"]
        for term, question, count in expected["counts"]:
            assert index.count(term, literal=True, **question) == count, (term, question)


def format_of(workspace):
    return json.loads((workspace / "format.json").read_text())


def test_a_query_names_the_one_command(run, old, number):
    for command in (["count", "liver"], ["info"], ["snapshot", "frozen"]):
        assert "run `litrank index` once" in run(*command, code=1).err
    assert format_of(old) == {"format": number}
    (old / "format.json").unlink()
    assert f'write {{"format": {number}}} into it' in run("index", code=1).err


def test_it_migrates_from_the_stored_corpus_alone(run, old, tmp_path):
    inputs = (tmp_path / "inputs").rename(tmp_path / "elsewhere")
    mine = ("notes.txt", "corpus/notes.txt", "vocabularies/genes.tsv")
    for name in mine:
        (old / name).parent.mkdir(exist_ok=True)
        (old / name).write_text("id\tname\n1\tliver\n")
    assert "which make 101 document(s), as before" in run("index").err
    assert_old_counts(old, tmp_path)
    assert format_of(old) == {"format": FORMAT}
    assert {path.name for path in old.iterdir()} - {"cache"} == {
        *("format.json", "build.lock", "corpus", "catalog", "index", "skipped.tsv"),
        *("notes.txt", "vocabularies"),
    }
    assert {(old / name).read_text() for name in mine} == {"id\tname\n1\tliver\n"}
    assert len((old / "skipped.tsv").read_text().splitlines()) == 3

    # The inputs turn up again, in another place and without their options.
    assert "0 added" in run("index", inputs).err
    assert_old_counts(old, tmp_path)
    assert len(list(old.glob("corpus/*.gz"))) == 11  # The loose files have other paths now.
    assert run("index", inputs).err.startswith("note: 0 added, 0 merged, 0 replaced, 0 removed")


def test_an_input_keeps_its_options_and_its_place(run, old, tmp_path):
    with (tmp_path / "inputs" / "notes.csv").open("a") as corpus:
        corpus.write("\n63,01/02/2004,quagga\n")
    assert "1 added" in run("index", "inputs").err
    [paper] = litrank.evidence("quagga").itertuples()
    assert (paper.date, paper.url) == ("2004-02-01", "https://pubmed.ncbi.nlm.nih.gov/63/")


def test_a_loose_file_can_be_removed_by_the_path_that_it_had(run, old, tmp_path):
    run("index")
    folder = Path(stated(tmp_path)["root"], "inputs", "loose")
    assert "1 loose PMC file(s)" in run("remove", folder / "PMC73.xml").err


def test_every_text_stays_searchable_and_the_summary_is_true(run, old, number):
    said = run("index", "-w", "of-tables").err
    # Five passages of two papers, three chapters of a book, and one trial in two tables.
    assert "all 10 stored record(s), which make 6 document(s)" in said
    assert f"the old index had {({1: 10, 2: 5})[number]}," in said
    with litrank.open("of-tables") as index:
        assert [index.count(f"word{n}") for n in range(1, 11)] == [1] * 10


def test_a_damaged_corpus_file_stops_it_and_changes_nothing(run, old, number, tmp_path):
    [path] = old.glob("corpus/a.*")
    whole = path.read_bytes()
    path.write_bytes(whole[:-50])
    assert path.name in run("index", code=1).err
    assert format_of(old) == {"format": number}
    path.write_bytes(whole)
    next(old.glob("index/segments_*")).write_bytes(b"A damaged index does no harm.")
    run("index")
    assert_old_counts(old, tmp_path)


def test_a_kill_at_any_point_loses_nothing(old, number, tmp_path):
    def kept_by_its_release(workspace):
        paths = (
            path for name in ("corpus", "catalog", "index") for path in workspace.glob(f"{name}/*")
        )
        return {path.name: path.read_bytes() for path in paths}

    shutil.rmtree(tmp_path / "inputs")
    before = kept_by_its_release(old)
    states = states_during(lambda: litrank.index(workspace=old), old, tmp_path)
    undecided = [state for state in states if format_of(state) == {"format": number}]
    switching = [state for state in states if "migrating" in format_of(state)]
    assert all(kept_by_its_release(state) == before for state in undecided)
    assert len(undecided) > 30
    assert len(switching) > 6
    for state in spread(undecided) + spread(switching[::-1]):
        with pytest.raises(litrank.DataError, match="litrank index"):
            litrank.count("liver", workspace=state)
        litrank.index(workspace=state)
        assert_old_counts(state, tmp_path)
        assert len((state / "skipped.tsv").read_text().splitlines()) == 3
        assert not list(state.glob(".*"))
