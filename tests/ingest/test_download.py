import hashlib
import random
import signal
import subprocess
import sys
import time

import pytest
from mirror import contents, serving

from litrank.api.downloads import download
from litrank.base.errors import DataError, UsageError
from litrank.ingesting.download import addresses, transfer
from litrank.ingesting.download.fetching import open_source

NAMES = [f"pubmed26n{number:04}.xml.gz" for number in (1, 2, 3)]
FIRST = NAMES[0]
PUBMED = {name: random.Random(name).randbytes(40_000) for name in NAMES}
ONTOLOGY = b"format-version: 1.2\n\n" + b"[Term]\nid: GO:0000001\nname: growth\n\n" * 100
LISTS = {"all_tfs.txt": b"NANOG\n", "all_charlesdrugs.txt": b"insulin\r\n"}
LITRANK = [sys.executable, "-m", "litrank"]


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    with serving(tmp_path, monkeypatch) as mirror:
        for name, part in zip(NAMES, ("baseline", "baseline", "updatefiles"), strict=True):
            mirror.add_pubmed(name, PUBMED[name], part)
        mirror.add_go(ONTOLOGY)
        for name, content in LISTS.items():
            mirror.add_list(name, content)
        yield mirror


def offsets(mirror, ending):
    return [request.offset for request in mirror.requests if request.path.endswith(ending)]


def test_pubmed_comes_with_its_updates_and_checksums(tmp_path):
    folder = download("pubmed")
    assert folder.resolve() == tmp_path / "data" / "pubmed"
    assert contents(folder, "*.gz") == PUBMED
    assert contents(folder).keys() == {*NAMES, *(f"{name}.md5" for name in NAMES)}


def test_a_second_run_fetches_only_what_is_missing_or_damaged(mirror):
    folder = download("pubmed", limit=2, to="my dätä")
    assert sorted(contents(folder, "*.gz")) == NAMES[:2]
    (folder / NAMES[1]).write_bytes(b"cut")
    (folder / f"{FIRST}.md5").unlink()
    assert contents(download("pubmed", to=folder), "*.gz") == PUBMED
    assert [len(offsets(mirror, name)) for name in NAMES] == [1, 2, 1]
    assert (folder / f"{NAMES[1]}.bak").read_bytes() == b"cut"
    mirror.requests.clear()
    download("pubmed", to=folder)
    assert all(request.path.endswith("/") for request in mirror.requests)


@pytest.mark.parametrize(
    ("faults", "expected"),
    [
        (["drop", "drop"], [0, 20_000, 30_000]),
        (["hang up", 429, 503, 500], [0] * 5),
        (["drop", 503], [0, 20_000, 20_000]),
        (["corrupt"], [0, 0]),
        (["drop", "corrupt"], [0, 20_000, 0]),
        (["drop", "wrong range"], [0, 20_000, 0]),
        (["drop"] * 12, [40_000 + (-40_000 >> halvings) for halvings in range(13)]),
    ],
)
def test_faults_are_overcome(mirror, faults, expected):
    mirror.misbehave(FIRST, *faults)
    mirror.misbehave("baseline/", "drop", 429)
    mirror.misbehave(".md5", "drop", 503)
    folder = download("pubmed")
    assert contents(folder, "*.gz") == PUBMED
    assert offsets(mirror, FIRST) == expected
    assert not contents(folder, "*.partial")


def test_a_server_that_ignores_ranges(mirror):
    mirror.ignore_ranges = True
    mirror.misbehave(FIRST, "drop", "drop")
    mirror.misbehave(".obo", "drop", "drop")
    assert contents(download("pubmed"), "*.gz") == PUBMED
    assert contents(download("go")) == {"go-basic.obo": ONTOLOGY}


def test_pauses_grow_and_honour_retry_after(mirror, monkeypatch):
    pauses = []
    monkeypatch.setattr(transfer.Client, "_pause", lambda _, seconds: pauses.append(seconds))
    mirror.retry_after = "7"
    mirror.misbehave(".obo", "hang up", 429, "hang up", "hang up")
    download("go")
    assert list(filter(None, pauses)) == [0.001, 7, 0.004, 0.008]


def test_a_wrong_checksum_fails_that_file_alone(mirror, tmp_path):
    mirror.files[f"/pubmed/baseline/{FIRST}"] = b"something else"
    with pytest.raises(DataError, match=rf"{FIRST} has the wrong checksum \(1 of 3"):
        download("pubmed", to=tmp_path)
    assert sorted(contents(tmp_path, "*.gz")) == NAMES[1:]
    assert not contents(tmp_path, "*.partial")


def test_a_failed_run_leaves_no_final_name_and_the_next_resumes(mirror, tmp_path):
    mirror.misbehave(FIRST, "drop", *[503] * transfer.ATTEMPTS)
    with pytest.raises(DataError, match=r"503.*resumes"):
        download("pubmed", to=tmp_path, limit=1)
    assert not (tmp_path / FIRST).exists()
    assert contents(download("pubmed", to=tmp_path), "*.gz") == PUBMED
    assert offsets(mirror, FIRST)[-1] == 20_000


@pytest.mark.parametrize("left", [PUBMED[FIRST], PUBMED[FIRST] + b"more", b"stale"], ids=len)
def test_whatever_an_earlier_run_left(tmp_path, left):
    (tmp_path / f".{FIRST}.partial").write_bytes(left)
    (tmp_path / ".go-basic.obo.partial").write_bytes(left[:9])
    assert contents(download("pubmed", to=tmp_path), "*.gz") == PUBMED
    assert (download("go", to=tmp_path) / "go-basic.obo").read_bytes() == ONTOLOGY


def test_a_file_that_changes_midway_is_not_spliced(mirror, monkeypatch):
    newer = ONTOLOGY.replace(b"growth", b"ageing")
    mirror.misbehave(".obo", "drop", 503)
    monkeypatch.setattr(transfer, "_retry_after", lambda _: mirror.add_go(newer) or 0)
    assert contents(download("go")) == {"go-basic.obo": newer}


def test_only_plain_names_of_the_newest_year_are_taken_from_a_listing(mirror, tmp_path):
    links = ["../../other.xml.gz", f"../../{FIRST}", "pubmed25n0009.xml.gz"]
    mirror.files["/pubmed/baseline/"] = " ".join(f'<a href="{link}">' for link in links).encode()
    download("pubmed")
    assert sorted(contents(tmp_path, "**/*.gz")) == [f"data/pubmed/{name}" for name in NAMES[::2]]


def test_a_new_baseline_is_not_laid_over_an_old_one(tmp_path):
    (tmp_path / "pubmed25n0001.xml.gz").touch()
    with pytest.raises(DataError, match=r"2026 baseline.*new folder"):
        download("pubmed", to=tmp_path)
    assert not (tmp_path / FIRST).exists()


def test_a_login_page_is_not_taken_for_data(mirror, tmp_path):
    mirror.add_go(b"<html>Sign in</html>")
    mirror.files["/pubmed/baseline/"] = b"<html>Sign in</html>"
    for what, cause in [("go", "of another kind"), ("pubmed", "lists no PubMed file")]:
        with pytest.raises(DataError, match=cause):
            download(what)
    assert not contents(tmp_path)


def test_lists_must_match_their_pinned_hashes(mirror, monkeypatch, tmp_path):
    with pytest.raises(DataError, match="wrong checksum"):
        download("lists")
    assert not contents(tmp_path)
    for name, digest in mirror.list_hashes().items():
        monkeypatch.setitem(addresses.LIST_SHA256, name, digest)
    folder = download("lists")
    assert contents(folder) == LISTS
    (folder / "all_tfs.txt").write_text("my edit")
    with pytest.raises(DataError, match="not the paper's list"):
        download("lists")
    assert (folder / "all_tfs.txt").read_text() == "my edit"


def test_the_pinned_hashes_are_those_of_the_papers_lists(shared_data):
    for name, digest in addresses.LIST_SHA256.items():
        assert hashlib.sha256((shared_data / "lists" / name).read_bytes()).hexdigest() == digest


@pytest.mark.parametrize(
    ("faults", "cause", "requests"),
    [([403], "403 Forbidden", 1), ([404], "not on the server", 1), (["hang up"] * 9, "network", 3)],
)
def test_hopeless_requests_end_early(mirror, faults, cause, requests):
    mirror.misbehave(".obo", *faults)
    with pytest.raises(DataError, match=cause):
        download("go")
    assert len(mirror.requests) == requests


def test_a_folder_that_is_busy_or_is_a_file(mirror, tmp_path):
    with open_source(mirror.url, tmp_path), pytest.raises(DataError, match="another download"):
        download("go", to=tmp_path)
    (tmp_path / "file").touch()
    with pytest.raises(DataError, match="`to=`"):
        download("go", to="file")


@pytest.mark.parametrize(
    ("what", "options"),
    [
        ("medline", {}),
        ("pmc", {}),
        ("go", {"ids": "ids.txt"}),
        ("go", {"limit": 1}),
        ("pubmed", {"limit": 0}),
        ("go", {"mirror": "a folder"}),
        ("go", {"mirror": "http://127.0.0.1:port"}),
    ],
)
def test_bad_usage(mirror, what, options):
    with pytest.raises(UsageError):
        download(what, **options)
    assert not mirror.requests


def test_the_command(mirror, tmp_path, monkeypatch):
    for name, value in mirror.environment(tmp_path / "site").items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("LITRANK_MIRROR", f"{mirror.url}/nothing")
    command = [*LITRANK, "download", "lists", "--to", "terms"]
    failed = subprocess.run(command, capture_output=True, text=True)
    assert (failed.returncode, failed.stderr.count("\n")) == (1, 1)
    subprocess.run([*command, "--mirror", mirror.url], check=True)
    assert contents(tmp_path / "terms") == LISTS


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_command_resumes(mirror, tmp_path, stop):
    mirror.misbehave(FIRST, "stall")
    partial = tmp_path / "data" / "pubmed" / f".{FIRST}.partial"
    with subprocess.Popen([*LITRANK, "download", "pubmed"], stderr=subprocess.PIPE) as process:
        while process.poll() is None and not (partial.exists() and partial.stat().st_size):
            time.sleep(0.01)
        process.send_signal(stop)
        assert b"Traceback" not in process.communicate(timeout=30)[1]
    assert not partial.with_name(FIRST).exists()
    assert contents(download("pubmed"), "*.gz") == PUBMED
    assert offsets(mirror, FIRST)[-1] > 0
