"""The genes, diseases and drugs, from a loopback mirror."""

import csv
import gzip
import re
from collections import Counter
from pathlib import Path

import pytest
from mirror import contents, serving
from samples import article, write_pubmed
from vocabulary_samples import GENE_INFO, MESH_DESCRIPTORS, gene, record, record_set

import litrank
from litrank import download
from litrank.base.errors import DataError
from litrank.ingesting.download.ledger import Ledger
from litrank.terms.data import lines_of
from litrank.terms.files.term_lists import read_list

GENES = "genes.gene_info.gz"


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    with serving(tmp_path, monkeypatch) as mirror:
        mirror.add_vocabularies()
        yield mirror


def entries(kind, folder=None):
    found = read_list((folder or download(kind)) / f"{kind}.mesh.json.gz")
    assert not found.outdated
    return {entry.name: entry for entry in found.entries}


def names(kind):
    return list(entries(kind))


def serve(mirror, *records):
    actions = record("D2", "Analgesics", "D27.505.1"), record("D3", "Solvents", "D27.720.1")
    descriptors = (each for each in records if each.startswith("<Descriptor"))
    supplement = (each for each in records if each.startswith("<Supplemental"))
    mirror.add_mesh(
        2027,
        record_set("Descriptor", *actions, *descriptors),
        record_set("Supplemental", *supplement),
    )


def test_what_counts_as_a_disease_or_a_drug():
    assert names("diseases") == ["Asthma", "Hypoglycemia", "COVID-19", "Schizophrenia"]
    assert names("drugs") == [
        *("Insulin", "Insulin, Regular, Human", "Metformin", "Ampicillin", "Sirolimus"),
        *("Everolimus", "remdesivir"),
    ]


def test_rare_diseases_are_in_and_what_is_no_disease_is_out(mirror):
    serve(
        mirror,
        record("D10", "Pain", "C23.888.592 G11.561"),
        record("D001835", "Body Weight", "C23.888.144 G07.100"),
        record("D11", "Arthritis, Experimental", "C05.550 E05.598.500"),
        record("D12", "Psychological Tests", "F04.711"),
        record("C1", "Norrie disease", scr_class="3", mapped_to="*D10"),
        record("C2", "Pain Scale", scr_class="3", mapped_to="D12"),
        record("C3", "pain protein", mapped_to="D10"),
    )
    assert names("diseases") == ["Pain", "Norrie disease"]


def test_a_drug_needs_an_action_or_a_drugs_name(mirror):
    serve(
        mirror,
        record("D008094", "Lithium", "D01.268"),
        record("D012217", "Rheumatoid Factor", "D12.776", "D2"),
        record("D10", "Complement C9", "D12.776.124.486.274.850", "D2"),
        record("D11", "Alanine=INN", "D12.125"),
        record("D12", "Stigmasterol", "D04.210"),
        record("D13", "Ataluren", "D03.383"),  # A verdict outlasts a change of id.
        record("C1", "newtinib"),
        record("C2", "desmethylnewtinib"),
        record("C3", "XY-1|newzumab"),
        record("C4", "zorbitide=USAN"),
        record("C5", "zorbitane|Zorbistat=TRD", action="D3"),
        record("C6", "ABC protocol", action="D2", scr_class="2"),
    )
    assert names("drugs") == ["Lithium", "Ataluren", "newtinib", "newzumab", "zorbitide"]


def test_a_drug_and_its_salts_are_one_entry(mirror):
    serve(
        mirror,
        record("D10", "Zorbiterone Acetate", "D04.1", "D2"),
        record("D11", "Titanium", "D01.1"),
        record("C1", "newtinib mesylate;NRW:Newvec=TRD", action="D2"),
        record("C2", "newtinib"),
        record("C3", "zorbiterone", action="D2"),
        record("C4", "zorbidinium bromide", action="D2"),
        record("C5", "dimethyl fumarate", action="D2"),
        record("C6", "titanium citrate", action="D2"),
    )
    found = entries("drugs")
    assert {name: (entry.aliases, entry.other_ids) for name, entry in found.items()} == {
        "Zorbiterone Acetate": (("zorbiterone",), ("C3",)),
        "newtinib": (("newtinib mesylate", "Newvec"), ("C1",)),
        "zorbidinium bromide": (("zorbidinium",), ()),
        "dimethyl fumarate": ((), ()),
        "titanium citrate": ((), ()),
    }
    assert found["newtinib"].trade_names == ("Newvec",)


def test_a_drug_that_mesh_lists_by_a_code_or_formula_is_shown_by_its_name(mirror):
    serve(
        mirror,
        record("D10", "Vitamin B 12|zorbiprofen", "D03.1", "D2"),
        record("C1", "1,5-anhydro-1-thioglucitol|TS 071|newgliflozin"),
        record("C2", "MYK-461", action="D2"),
        record("C3", "XY 12|Zorbistat|desmethylnewtinib", action="D2"),
        record("C4", "zorbitane|oldtinib"),
        record("C5", "technetium Tc 99m bicisate", action="D2"),
    )
    assert {name: entry.aliases for name, entry in entries("drugs").items()} == {
        "Vitamin B 12": ("zorbiprofen",),
        "newgliflozin": ("1,5-anhydro-1-thioglucitol", "TS 071"),
        "mavacamten": ("MYK-461",),
        "XY 12": ("Zorbistat", "desmethylnewtinib"),
        "zorbitane": ("oldtinib",),
        "technetium Tc 99m bicisate": ("technetium bicisate",),
    }


def test_concepts_and_marks_are_the_same_when_downloaded_as_in_the_xml(mirror):
    records = [
        record("D10", "Epilepsy|Seizure Disorder;NRW:Aura|Auras;BRD:Fits;REL:Absence", "C10.1"),
        record(
            "D11",
            "Newtinib Mesylate;BRD:Newtinib;BRD:Kinase Blocker;NRW:Newvec=TRD;REL:XY 1=LAB",
            "D03.1",
            "D2",
        ),
        record("D12", "Yohimbine;REL:Rauwolscine;NRW:Yohimbine Tartrate", "D03.2", "D2"),
    ]
    serve(mirror, *records)
    Path("desc.xml").write_text(record_set("Descriptor", *records))
    found = read_list("desc.xml").entries
    assert found == [*entries("diseases").values(), *entries("drugs").values()]
    assert [(entry.aliases, entry.narrower, entry.trade_names) for entry in found] == [
        (("Seizure Disorder", "Aura", "Auras", "Absence"), (("Aura", "Auras"), ("Absence",)), ()),
        (("Newtinib", "Newvec", "XY 1"), (), ("Newvec", "XY 1")),
        (("Rauwolscine", "Yohimbine Tartrate"), (("Rauwolscine",),), ()),
    ]


def test_the_file_of_0_2_is_outdated_until_a_download_replaces_it(mirror):
    folder = download("genes")
    old = folder / "drugs.mesh.xml.gz"
    credit = "chosen by litrank. Courtesy of the U.S. National Library of Medicine."
    xml = MESH_DESCRIPTORS.replace('"eng">', f'"eng">\n<!-- The drugs of MeSH 2026, {credit} -->')
    Ledger(folder).write(old, gzip.compress(xml.encode()))
    assert read_list(old).outdated
    mirror.misbehave("supp2026.gz", 403)
    with pytest.raises(DataError, match="403"):
        download("drugs")
    assert old.exists()
    assert "Metformin" in names("drugs")
    assert not old.exists()


def test_a_saved_vocabulary_that_is_cut_short_is_refused():
    whole = gzip.decompress((download("drugs") / "drugs.mesh.json.gz").read_bytes())
    Path("cut.json").write_bytes(whole[:-20])
    with pytest.raises(DataError, match=r"cut\.json: is cut short"):
        read_list("cut.json")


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


def names_in(found):
    """How many entries have each name."""
    return Counter(
        name for entry in found.values() for name in set(map(words, (entry.name, *entry.aliases)))
    )


def words(name):
    return " ".join(re.findall(r"\w+", name.lower()))


def test_the_real_drugs(real_vocabularies, shared_data):
    found = entries("drugs", real_vocabularies)
    known = names_in(found)
    for name in ("levothyroxine", "lithium", "tocilizumab", "baricitinib", "dupilumab", "tylenol"):
        assert known[name] == 1, name
    for name in ("rheumatoid factor", "d dimer", "igg", "penicillins", "calcium", "glucose"):
        assert not known[name], name
    assert "Metric" in found["Metronidazole"].trade_names
    assert not found["Thyroxine"].narrower
    assert len(found) < 15_000

    salts = re.compile(rf"( ({'|'.join(lines_of('salts'))}))+$")
    with (shared_data / "lists" / "chembl_drugs.csv").open() as stream:
        approved = [words(row["pref_name"]) for row in csv.DictReader(stream)]
    hits = sum(1 in (known[name], known[salts.sub("", name)]) for name in approved)
    assert hits >= 0.9 * len(approved)


def test_the_real_diseases(real_vocabularies):
    found = entries("diseases", real_vocabularies)
    assert {"Pendred syndrome", "Norrie disease", "Thyroid cancer, medullary"} <= found.keys()
    assert {"Pain", "Seizures", "Hypoglycemia", "Weight Gain"} <= found.keys()
    assert not {"Body Weight", "Death", "Perceived Stress Scale"} & found.keys()
    assert "Aura" in [concept[0] for concept in found["Epilepsy"].narrower]


def test_records_exactly_as_nlm_writes_them(mirror, shared_data):
    for kind in ("desc", "supp"):
        sample = shared_data / "mesh" / f"nlm_sample_{kind}.xml.gz"
        mirror.files[f"/mesh/{kind}2027.gz"] = sample.read_bytes()
    drugs = entries("drugs")  # The samples lack the actions' records, so an INN is what counts.
    assert "bestatin" in drugs["ubenimex"].aliases
    assert {"Tylenol", "Acetaco"} <= set(drugs["Acetaminophen"].trade_names)
    assert not drugs["Acetaminophen"].narrower
    [concept] = entries("diseases")["Achondroplasia"].narrower
    assert concept[0].startswith("Achondroplasia, Severe") and "SADDAN" in concept
    everything = read_list(shared_data / "mesh" / "nlm_sample_desc.xml.gz")
    [unconscious] = (entry for entry in everything.entries if entry.name.startswith("Unconscious"))
    assert "Subconscious" not in unconscious.aliases
    assert not everything.outdated
