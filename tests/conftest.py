import json
import logging
import signal
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from mirror import download_real_vocabularies

import litrank
from litrank.commands.main import main

ROOT = Path(__file__).parent.parent

pytest_plugins = ["browsing", "served", "site_papers"]


def pytest_configure():
    # A background job ignores Ctrl-C, and would hand that on to the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the real data in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def real_vocabularies(shared_data, tmp_path_factory):
    """A folder with the genes, diseases and drugs as downloaded. Copy it into a workspace."""
    return download_real_vocabularies(shared_data, tmp_path_factory.mktemp("real") / "vocabularies")


@pytest.fixture(scope="session")
def nlm_files():
    folder = ROOT / "data" / "demo"
    if len(list(folder.glob("pubmed*.xml.gz"))) != 2:
        pytest.skip("needs the two NLM files that `make demo-data` fetches")
    return folder


@pytest.fixture(scope="session")
def indexed(tmp_path_factory):
    """Index records (dicts with id, date, title, abstract) in a new workspace, and return it."""

    def build(records, **options):
        folder = tmp_path_factory.mktemp("indexed")
        corpus = folder / "records.jsonl"
        corpus.write_text("".join(json.dumps(record) + "\n" for record in records))
        litrank.index(corpus, workspace=folder / "workspace", **options)
        return folder / "workspace"

    return build


@pytest.fixture
def run(monkeypatch, capfd, tmp_path):
    """Run a command in this process, in an empty folder, and check its exit code."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LITRANK_WORKSPACE", raising=False)

    def invoke(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["litrank", *map(str, arguments)])
        capfd.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main()
        logging.getLogger("litrank").handlers.clear()
        out, err = capfd.readouterr()
        assert (stopped.value.code or 0) == code, err
        return SimpleNamespace(out=out, err=err)

    return invoke


@pytest.fixture(scope="session")
def program():
    """The command line of the installed program, for what needs a process of its own."""
    return [str(Path(sys.executable).with_name("litrank"))]
