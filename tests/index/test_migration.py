"""A workspace that litrank 0.1.0 wrote, from the synthetic inputs of format_1/make.py."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest
from moments import spread, states_during

import litrank


@pytest.fixture
def old(tmp_path):
    """The workspace, with its inputs in `inputs`."""
    with tarfile.open(Path(__file__).parent.parent / "format_1" / "workspace.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    for path in tmp_path.glob("workspace/catalog/*.json"):
        path.write_text(path.read_text().replace('"path":"/srv/data', f'"path":"{tmp_path}'))
    return tmp_path / "workspace"


def assert_old_counts(workspace, folder):
    expected = json.loads((folder / "counts.json").read_text())
    with litrank.open(workspace) as index:
        assert index.info()["documents"] == expected["documents"]
        for term, question, count in expected["counts"]:
            assert index.count(term, literal=True, **question) == count, (term, question)


def format_of(workspace):
    return json.loads((workspace / "format.json").read_text())


def test_a_query_names_the_one_command(run, old):
    for command in (["count", "liver"], ["info"], ["snapshot", "frozen"]):
        assert "run `litrank index` once" in run(*command, code=1).err
    assert format_of(old) == {"format": 1}


def test_it_migrates_from_the_stored_corpus_alone(run, old, tmp_path):
    inputs = (tmp_path / "inputs").rename(tmp_path / "elsewhere")
    for name in ("notes.txt", "corpus/notes.txt", "vocabularies/genes.tsv"):
        (old / name).parent.mkdir(exist_ok=True)
        (old / name).write_text("id\tname\n1\tliver\n")
    said = run("index").err
    assert "0 input(s) were read again, 9 not" in said
    assert "4 article(s) from loose PMC files were not read again" in said
    assert_old_counts(old, tmp_path)
    assert format_of(old) == {"format": 2}
    assert {path.name for path in old.iterdir()} - {"cache"} == {
        *("format.json", "build.lock", "corpus", "catalog", "index", "skipped.tsv"),
        *("notes.txt", "vocabularies"),
    }
    assert (old / "corpus" / "notes.txt").exists()
    assert len((old / "skipped.tsv").read_text().splitlines()) == 3

    # The inputs turn up again, in another place and without their options.
    assert "0 added" in run("index", inputs).err
    assert_old_counts(old, tmp_path)
    assert len(list(old.glob("corpus/*.gz"))) == 11  # The loose files have other paths now.
    assert run("index", inputs).err.startswith("note: 0 added, 0 merged, 0 replaced, 0 removed")


def test_inputs_that_are_still_there_are_read_again(run, old, tmp_path):
    with (tmp_path / "inputs" / "notes.csv").open("a") as corpus:
        corpus.write("\n63,01/02/2004,quagga\n")
    said = run("index").err
    assert "8 input(s) were read again, 1 not" in said
    assert "notes.csv" in said
    assert_old_counts(old, tmp_path)
    assert "1 added" in run("index", "inputs").err
    [paper] = litrank.evidence("quagga").itertuples()
    assert (paper.date, paper.url) == ("2004-02-01", "https://pubmed.ncbi.nlm.nih.gov/63/")


def test_a_damaged_corpus_file_stops_it_and_changes_nothing(run, old, tmp_path):
    shutil.rmtree(tmp_path / "inputs")
    [path] = old.glob("corpus/a.*")
    whole = path.read_bytes()
    path.write_bytes(whole[:-50])
    assert path.name in run("index", code=1).err
    assert format_of(old) == {"format": 1}
    path.write_bytes(whole)
    run("index")
    assert_old_counts(old, tmp_path)


def test_a_kill_at_any_point_loses_nothing(old, tmp_path):
    def kept_by_0_1_0(workspace):
        paths = (
            path for name in ("corpus", "catalog", "index") for path in workspace.glob(f"{name}/*")
        )
        return {path.name: path.read_bytes() for path in paths}

    shutil.rmtree(tmp_path / "inputs")
    before = kept_by_0_1_0(old)
    states = states_during(lambda: litrank.index(workspace=old), old, tmp_path)
    undecided = [state for state in states if format_of(state) == {"format": 1}]
    switching = [state for state in states if "migrating" in format_of(state)]
    assert all(kept_by_0_1_0(state) == before for state in undecided)
    assert len(undecided) > 30
    assert len(switching) > 6
    for state in spread(undecided) + spread(switching):
        with pytest.raises(litrank.DataError, match="litrank index"):
            litrank.count("liver", workspace=state)
        litrank.index(workspace=state)
        assert_old_counts(state, tmp_path)
        assert not list(state.glob(".*"))
