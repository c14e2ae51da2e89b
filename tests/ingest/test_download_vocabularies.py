"""The genes, diseases and drugs, from a loopback mirror."""

import gzip
from pathlib import Path
from xml.etree import ElementTree

import pytest
from mirror import contents, serving
from samples import article, write_pubmed
from vocabulary_samples import GENE_INFO, gene, record, record_set

import litrank
from litrank import download
from litrank.base.errors import DataError

GENES = "genes.gene_info.gz"


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    with serving(tmp_path, monkeypatch) as mirror:
        mirror.add_vocabularies()
        yield mirror


def names(kind):
    with gzip.open(download(kind) / f"{kind}.mesh.xml.gz") as stream:
        return [entry[1].findtext("String") for entry in ElementTree.parse(stream).getroot()]


def test_what_counts_as_a_disease_or_a_drug():
    assert names("diseases") == ["Asthma", "Hypoglycemia", "COVID-19", "Schizophrenia"]
    assert names("drugs") == [
        *("Insulin", "Insulin, Regular, Human", "Metformin", "Ampicillin", "Sirolimus"),
        *("Everolimus", "remdesivir"),
    ]


def test_vocabularies_come_first_and_are_ranked_after_a_build(tmp_path):
    for kind in ("genes", "diseases", "drugs"):
        folder = download(kind, workspace="place")
    assert folder == tmp_path / "place" / "vocabularies"
    titles = ["Glucophage, GS-5734 and interleukin 13 in bronchial asthma", "Other"]
    write_pubmed(Path("papers.xml"), *(article(n, title) for n, title in enumerate(titles, 1)))
    litrank.index("papers.xml", workspace="place")
    found = {}
    for path in folder.glob("[!.]*"):
        ranking = litrank.rank("in", path, all=True, workspace="place")
        found[path.name.partition(".")[0]] = set(ranking["target"][ranking["joint_count"] > 0])
    assert found == {
        "genes": {"IL13"},
        "diseases": {"Asthma"},
        "drugs": {"Metformin", "remdesivir"},
    }


def test_the_folder_can_be_chosen():
    assert contents(download("genes", to="mine", workspace="place")).keys() == {GENES}
    assert not Path("place").exists()


def test_only_what_has_changed_is_fetched(mirror):
    for kind in ("genes", "diseases", "drugs"):
        folder = download(kind)
    assert mirror.sent.count("/mesh/desc2026.gz") == 1
    written = {path: path.stat().st_mtime_ns for path in folder.iterdir()}
    mirror.sent.clear()
    for kind in ("genes", "diseases", "drugs"):
        download(kind)
    assert set(mirror.sent) == {"/mesh/"}
    assert {path: path.stat().st_mtime_ns for path in folder.iterdir()} == written

    mirror.add_genes(GENE_INFO + gene(6657, "SOX2", "SRY-box transcription factor 2"))
    assert b"SOX2" in gzip.decompress((download("genes") / GENES).read_bytes())
    mirror.add_mesh(2027, record_set("Descriptor", record("D006073", "Gout", "C05.550")))
    assert names("diseases") == ["Gout"]
    del mirror.files["/mesh/supp2027.gz"]
    assert "Metformin" in names("drugs")
    assert len(contents(folder)) == 5


def test_a_later_run_resumes(mirror):
    mirror.misbehave("gene_info.gz", "drop", 403)
    with pytest.raises(DataError, match="403"):
        download("genes")
    assert gzip.decompress((download("genes") / GENES).read_bytes()).decode() == GENE_INFO
    assert mirror.requests[-1].offset > 0


@pytest.mark.parametrize("damage", [lambda whole: whole[:-9], lambda _: b"<html>", gzip.compress])
def test_a_damaged_source_replaces_nothing(mirror, damage):
    download("genes")
    before = contents(download("diseases"))
    mirror.files = {name: damage(content) for name, content in mirror.files.items()}
    for kind in ("genes", "diseases"):
        with pytest.raises(DataError, match=r"checksum"):
            download(kind)
    assert contents(Path("workspace/vocabularies")) == before


def test_a_server_without_mesh(mirror):
    mirror.files.clear()
    with pytest.raises(DataError, match=r"does not list MeSH's descYEAR\.gz"):
        download("diseases")


@pytest.mark.parametrize("name", [GENES, "genes.txt"])
def test_a_users_own_vocabulary_is_kept(name):
    folder = download("genes")
    (folder / name).write_text("NANOG")
    with pytest.raises(DataError, match=rf"{name} is not as litrank wrote it"):
        download("genes")
    assert (folder / name).read_text() == "NANOG"
