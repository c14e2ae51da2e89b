"""PMC's articles from a loopback mirror, with their revisions and withdrawals."""

from pathlib import Path

import pytest
import samples
from mirror import contents, serving

import litrank
from litrank import download
from litrank.base.errors import DataError
from litrank.ingesting.download import transfer

FIRST = "PMC1.1/PMC1.1.xml"


def article(text):
    return f"<article><body><p>{text}</p></body></article>".encode()


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    with serving(tmp_path, monkeypatch) as mirror:
        yield mirror


@pytest.fixture
def folder(mirror):
    """A finished download of two articles."""
    mirror.add_pmc("PMC1", article("okapi"))
    mirror.add_pmc("PMC2", article("tapir"))
    Path("ids.txt").write_text("PMC1\nPMC2\n")
    return download("pmc", ids="ids.txt")


def test_pmc_takes_the_highest_version_and_lists_what_is_not_open(mirror, tmp_path, caplog):
    for pmcid, version in [("PMC1", 2), ("PMC1", 10), ("PMC12", 11), ("PMC3", 1), ("PMC3", 2)]:
        mirror.add_pmc(pmcid, article(version), version)
    mirror.files["/pmc/PMC1.12/figure.jpg"] = b"a version without XML"
    mirror.misbehave("PMC1.10.xml", "drop", 503, "corrupt")
    table = "PMID;PMCID\r\n5; pmc1 \r\n;\r\n6;PMC1\r\n7;PMC3.1\r\n8;PMC4\r\n9;\r\n"
    (tmp_path / "ids.csv").write_bytes(table.encode("utf-16"))
    assert contents(download("pmc", ids="ids.csv")) == {
        "PMC1.10/PMC1.10.xml": article(10),
        "PMC3.1/PMC3.1.xml": article(1),
        "unavailable.txt": b"PMC4\n",
    }
    assert "no PMCID such as PMC123: 1" in caplog.text
    assert "2 downloaded, 1 not available" in caplog.text
    mirror.add_pmc("PMC4", article("now open"))
    assert "unavailable.txt" not in contents(download("pmc", ids="ids.csv"))
    assert "2 already there, 1 downloaded" in caplog.text


@pytest.mark.parametrize(("text", "cause"), [("12\n", "could be a PMID"), ("PMC9", "has none")])
def test_pmc_ids_that_give_nothing(tmp_path, text, cause):
    (tmp_path / "ids.txt").write_text(text)
    with pytest.raises(DataError, match=cause):
        download("pmc", ids="ids.txt")


def test_a_tilde_is_the_home_folder(mirror, tmp_path, monkeypatch):
    mirror.add_pmc("PMC1", article("text"))
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "ids.txt").write_text("PMC1")
    assert download("pmc", ids="~/ids.txt", to="~/papers") == tmp_path / "papers"


def test_pmc_from_a_plain_directory_listing(mirror, tmp_path):
    mirror.add_pmc("PMC1", article("text"), 2)
    mirror.files["/pmc/"] = b'<a href="PMC1.2/">PMC1.2/</a> <a href="PMC11.3/">PMC11.3/</a>'
    (tmp_path / "ids.txt").write_text("PMC1")
    assert contents(download("pmc", ids="ids.txt")) == {"PMC1.2/PMC1.2.xml": article("text")}


def test_revisions_and_withdrawals_reach_the_index(mirror, folder):
    def counts():
        download("pmc", ids="ids.txt")
        total = litrank.index([folder, "pubmed.xml"])
        return total, [
            word for word in ("okapi", "zebra", "quagga", "record") if litrank.count(word)
        ]

    samples.write_pubmed(Path("pubmed.xml"), samples.article(5, "record", pmcid="PMC1"))
    assert counts() == (2, ["okapi", "record"])
    mirror.add_pmc("PMC1", article("zebra"))
    assert counts() == (2, ["zebra", "record"])
    mirror.add_pmc("PMC1", article("quagga"), 2)
    assert counts() == (2, ["quagga", "record"])
    mirror.remove_pmc("PMC1", 2)
    assert counts() == (2, ["zebra", "record"])
    mirror.remove_pmc("PMC1")
    assert counts() == (2, ["record"])
    mirror.add_pmc("PMC1", article("okapi"))
    mirror.remove_pmc("PMC2")
    assert counts() == (1, ["okapi", "record"])
    assert litrank.index(folder, workspace="new") == 1
    assert not contents(folder, "**/*.bak*")


def test_an_unchanged_article_is_not_sent_or_touched(mirror, folder):
    written = (folder / FIRST).stat().st_mtime_ns
    mirror.sent.clear()
    download("pmc", ids="ids.txt")
    assert set(mirror.sent) == {"/pmc/"}
    assert (folder / FIRST).stat().st_mtime_ns == written


def test_a_withdrawal_is_told_once(mirror, folder, caplog):
    mirror.remove_pmc("PMC1")
    Path("ids.txt").write_text("PMC1.1")
    download("pmc", ids="ids.txt")
    download("pmc", ids="ids.txt")
    assert caplog.text.count("1 withdrawn") == caplog.text.count("1 not available") == 1
    assert b"okapi" not in (folder / FIRST).read_bytes()


EMPTY = b"<ListBucketResult><IsTruncated>false</IsTruncated></ListBucketResult>"


@pytest.mark.parametrize(
    ("listing", "ending", "faults", "error"),
    [
        (None, "/pmc/", [503] * 99, "503"),
        (None, "/pmc/", [404] * 99, "not on the server"),
        (None, "/pmc/", [403], "403"),
        (None, FIRST, [404], None),
        (None, FIRST, [500] * transfer.ATTEMPTS, "500"),
        (b"<html>Sign in</html>", FIRST, [404], "other than a list"),
        (EMPTY[:-9], FIRST, [404], "other than a list"),
        (EMPTY, FIRST, [], None),
        (EMPTY, FIRST, [404], "lists no article at all"),
        (b'<a href="PMC2.1/">a mirror with fewer articles</a>', FIRST, [404], None),
    ],
)
def test_a_servers_fault_is_no_withdrawal(mirror, folder, listing, ending, faults, error):
    if listing:
        mirror.files["/pmc/"] = listing
    mirror.misbehave(ending, *faults)
    if error:
        with pytest.raises(DataError, match=error):
            download("pmc", ids="ids.txt")
    else:
        download("pmc", ids="ids.txt")
    assert (folder / FIRST).read_bytes() == article("okapi")


def test_a_damaged_revision_replaces_nothing(mirror, folder):
    mirror.add_pmc("PMC1", b"<html>Try later</html>")
    with pytest.raises(DataError, match="of another kind"):
        download("pmc", ids="ids.txt")
    assert (folder / FIRST).read_bytes() == article("okapi")


def test_files_that_litrank_did_not_write_are_kept(mirror, folder):
    (folder / FIRST).write_text("my notes")
    (folder / f"{FIRST}.bak").write_text("older notes")
    (folder / "unavailable.txt").write_text("my list")
    (folder / "PMC3.1").mkdir()
    (folder / "PMC3.1/PMC3.1.xml").write_bytes(article("my copy"))
    mirror.add_pmc("PMC3", article("my copy"))
    mirror.remove_pmc("PMC1")
    Path("ids.txt").write_text("PMC1 PMC3 PMC4")
    download("pmc", ids="ids.txt")
    mirror.add_pmc("PMC3", article("revised"))
    Path("ids.txt").write_text("PMC3")
    download("pmc", ids="ids.txt")
    assert contents(folder, "**/*.bak*") == {
        f"{FIRST}.bak": b"older notes",
        f"{FIRST}.bak1": b"my notes",
        "PMC3.1/PMC3.1.xml.bak": article("my copy"),
    }
    assert (folder / "PMC3.1/PMC3.1.xml").read_bytes() == article("revised")
    assert (folder / "unavailable.txt").read_text() == "my list"
