"""A name means the same wherever it stands. The vocabularies and papers here are made up."""

import json
import random
import shutil
from base64 import b64decode
from gzip import decompress
from types import SimpleNamespace

import pandas as pd
import pytest
from conftest import ROOT
from vocabulary_samples import GENE_INFO, gene, record, record_set

import litrank
from litrank.open_index import list_cache
from litrank.terms.names.name_index import NameIndex
from litrank.terms.names.near_names import near_names

FAULTS = ROOT / "tests" / "faults" / "names"
GENES = GENE_INFO + "".join(
    [
        gene(2064, "ERBB2", "erb-b2 receptor tyrosine kinase 2", "HER2|NEU"),
        gene(1956, "EGFR", "epidermal growth factor receptor", "ERBB1"),
        gene(4233, "MET", "MET proto-oncogene", "HGFR"),
        gene(790, "CAD", "carbamoyl-phosphate synthetase 2", "CDG1Z"),
        gene(2875, "GPT", "alanine aminotransferase 1", "ALT1|SHARED9"),
        gene(2641, "GCG", "glucagon", "GLP1"),
        gene(5133, "PDCD1", "programmed cell death 1", "PD-1|SHARED9"),
    ]
)
DISEASES = record_set(
    "Descriptor",
    record("D009203", "Myocardial Infarction|Heart Attack|Cardiac Event"),
    record(
        "D000544",
        "Alzheimer Disease|Alzheimer Dementia;"
        "NRW:Early Onset Alzheimer Disease|Presenile Alzheimer Dementia",
    ),
    record("D004827", "Epilepsy|Seizure Disorder;NRW:Prodrome"),
    record("D001172", "Arthritis, Rheumatoid"),
    record("D001145", "Arrhythmia|Cardiac Event"),
)
DRUGS = record_set(
    "Descriptor",
    record("D000069348", "Quetiapine Fumarate|Quetiapine|Seroquel=TRD"),
    record("D000409", "Alanine"),
    record("D008687", "Metformin|Glucophage=TRD"),
)
TITLES = {
    "Myocardial infarction in smokers": 5,
    "After a heart attack": 2,
    "A cardiac event": 1,
    "Alzheimer's disease and epilepsy": 4,
    "Early-onset Alzheimer disease": 2,
    "Presenile Alzheimer dementia": 1,
    "A prodrome came": 3,
    "Rheumatoid arthritis and quetiapine": 6,
    "Seroquel in rheumatoid arthritis": 1,
    "Metformin was given, and all criteria were met": 7,
    "HER2 in tumours": 3,
    "ERBB2 and EGFR in tumours": 2,
    "The eGFR fell in ALL": 4,
    "The MET gene and PD-1 in tumours": 1,
    "Coronary artery disease (CAD)": 2,
    "Alanine aminotransferase rose": 3,
    "Alanine was given": 1,
    "GLP-1 rose": 2,
    "The GCG gene": 1,
}
COUNTS = {
    "heart attack": 7,
    "Heart Attacks": 7,
    "D009203": 7,
    "MESH:D009203": 7,
    '"heart attack"': 2,
    "cardiac event": 1,  # It fits two entries.
    "alzheimers disease": 7,
    "early onset Alzheimer disease": 3,
    "prodrome": 3,
    "Epilepsy": 7,
    "Arthritis, Rheumatoid": 7,
    "SEROQUEL": 7,
    "metformin hydrochloride": 7,
    "alanine": 1,
    "HER2": 5,
    "2064": 5,
    "EGFR": 2,
    "eGFR": 6,
    "MET": 1,
    "met": 8,
    "ALL": 4,
    "CAD": 2,
    "HER2+": 0,
    "GLP-1": 2,
    "2641": 3,
    "heart attack|prodrome": 10,
}
GENE_COUNTS = {"met": 1, "was": 0, "CAD": 0, "her2": 5, "ERBB2": 5, "PDCD1": 1, "Egfr": 2}


@pytest.fixture(scope="module")
def workspace(indexed):
    titles = [title for title, copies in TITLES.items() for _ in range(copies)]
    folder = indexed(
        {"id": f"p{n}", "date": "2000", "title": f"{title}, part x{n}"}
        for n, title in enumerate(titles)
    )
    (folder / "vocabularies").mkdir()
    for name, text in (
        ("genes.gene_info", GENES),
        ("diseases.xml", DISEASES),
        ("drugs.xml", DRUGS),
    ):
        (folder / "vocabularies" / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def index(workspace):
    with litrank.open(workspace) as index:
        yield index


def counts(index, targets, **options):
    table = index.rank("part", targets, all=True, **options)
    return dict(zip(table["target"], table["target_count"], strict=True))


@pytest.mark.parametrize(("name", "count"), COUNTS.items())
def test_a_name_has_one_count_wherever_it_stands(index, name, count):
    assert (
        index.count(name) == len(index.evidence(name)) == index.count("part", within=name) == count
    )
    assert index.rank(name, ["part"], all=True)["key_phrase_count"][0] == count
    keys = index.rank(None, ["part"], key_phrases=[name, "HER2 AND CAD", "IL6", "TP53"], all=True)
    assert keys["key_phrase_count"][0] == count


def test_a_row_never_depends_on_its_neighbours(index):
    rng = random.Random(5)
    words = ["smokers", "RHEUMATOID ARTHRITIS", "CORONARY ARTERY", "criteria were"]
    for _ in range(30):
        for expected, others in (
            (COUNTS, words * 3),
            (GENE_COUNTS, ["IL6", "il4", "GATA4", "TP53"]),
        ):
            names = rng.sample(list(expected), 3)
            listed = names + rng.sample(others, 4)
            table = index.rank("part", pd.DataFrame({"name": listed, "given": listed}), all=True)
            assert table.attrs["provenance"]["targets"]["read_as_genes"] == (
                expected is GENE_COUNTS
            )
            found = dict(zip(map(str, table["given"]), table["target_count"], strict=True))
            assert {name: found[name] for name in names} == {name: expected[name] for name in names}


@pytest.mark.parametrize("vocabulary", ["genes", "diseases", "drugs"])
def test_an_entry_can_be_typed_back(index, vocabulary):
    for row in index.rank("part", vocabulary, all=True).itertuples():
        assert index.count(row.target_id) == row.target_count
        assert index.count(row.target) == row.target_count or row.target == "CAD"


def test_a_typed_name_that_is_unknown_is_said_to_be(run, workspace):
    assert "'part' is in no vocabulary, so only" in run("count", "part", "-w", workspace).err
    for deliberate in ('"part"', "part|whole", "par*", "CAD"):
        assert "so only" not in run("count", deliberate, "-w", workspace).err


def test_a_result_says_how_names_were_read(run, workspace, tmp_path):
    (tmp_path / "list.txt").write_text(
        "SEROQUEL\nQUETIAPINE FUMARATE\nquetiapine\nmetfromin\nGATA4\n"
    )
    given = ["rheumatoid arthritis", "--targets", "list.txt", "--all", "-w", workspace]
    said = run("rank", *given, "-o", "out.tsv").err
    assert "'rheumatoid arthritis' is read as Arthritis, Rheumatoid (D001172)" in said
    assert "'metfromin' is in no vocabulary; did you mean 'Metformin'?" in said
    table = pd.read_csv("out.tsv", sep="\t", keep_default_na=False)
    assert table[["target", "read_as", "status", "matched_as"]].to_numpy().tolist() == [
        [
            "SEROQUEL|QUETIAPINE FUMARATE|quetiapine",
            "Quetiapine Fumarate",
            "significant",
            "Quetiapine (6), Seroquel (1)",
        ],
        ["GATA4", "GATA4", "never mentioned", ""],
        ["metfromin", "", "unknown name", ""],
    ]
    provenance = json.loads((tmp_path / "out.tsv.provenance.json").read_text())
    assert provenance["read_as"]["rheumatoid arthritis"]["vocabulary"] == "diseases.xml"
    assert len(provenance["vocabularies"]) == 3
    assert "byte for byte" in run("reproduce", "out.tsv.provenance.json", "-w", workspace).err
    assert "was read as Arthritis, Rheumatoid" in run("rank", *given, "--format", "html").out


def test_a_name_that_fits_several_entries_gets_choices(run, workspace):
    said = run("count", "cardiac event", "-w", workspace).err
    assert "matched as typed" in said
    assert "D009203 (Myocardial Infarction), D001145 (Arrhythmia)" in said
    assert "790 (CAD)" in run("count", "CAD", "-w", workspace).err
    assert "'Alzheimer Disease'" in run("count", "alzhiemer", "-w", workspace).err
    assert "'GATA4'" in run("count", "GAAT4", "-w", workspace).err


def test_matched_as_has_the_words_in_their_order(index):
    table = index.rank("quetiapine", "diseases")
    assert list(table["matched_as"]) == ["Rheumatoid Arthritis (7)"]
    assert index.rank("quetiapine", "diseases", without="rheumatoid arthritis").empty


def test_without_is_for_the_targets(index):
    table = index.rank("HER2", ["ERBB2", "IL6"], all=True, without="HER2")
    assert list(table["key_phrase_count"]) == [5]  # ERBB2 is the key phrase itself.
    assert counts(index, ["ERBB2"], without="HER2") == {"ERBB2": 2}
    assert counts(index, ["ERBB2"], without="erbb2: HER2") == {"ERBB2": 2}
    assert counts(index, ["ERBB2"], without="IL6: HER2") == {"ERBB2": 5}


def test_literal_and_the_users_own_tables(index, run, workspace, tmp_path):
    assert index.count("heart attack", literal=True) == 2
    (tmp_path / "a.txt").write_text("heart attack|prodrome\n")
    (tmp_path / "b.txt").write_text("smokers|epilepsy\nheart attack|metformin\n")
    both = ["--synonyms", "a.txt", "--synonyms", "b.txt", "-w", workspace]
    assert [run("count", name, *both).out for name in ("heart attack", "smokers")] == ["5\n", "9\n"]
    run("evidence", "smokers", *both, "-o", "out.tsv")
    assert "byte for byte" in run("reproduce", "out.tsv.provenance.json", "-w", workspace).err


@pytest.mark.parametrize("header", ["drugbank_id,name", "id,generic_name", "id,drug,dose"])
def test_names_beside_ids_are_looked_up(index, tmp_path, header):
    row = ["DB01224", "Seroquel", "25"][: header.count(",") + 1]
    (tmp_path / "drugs.csv").write_text(f"{header}\n{','.join(row)}\n")
    assert counts(index, tmp_path / "drugs.csv") == {"Seroquel": COUNTS["SEROQUEL"]}


def test_a_table_keeps_its_rows_and_its_other_cells_stay_private(run, workspace, tmp_path):
    rows = "drug,note\nSeroquel,first\nmetformin,secret\nquetiapine,second\n"
    (tmp_path / "table.csv").write_text(rows)
    run("rank", "D001172", "--targets", "table.csv", "-w", workspace, "-o", "out.tsv")
    table = pd.read_csv("out.tsv", sep="\t")
    assert table[["rank", "target", "note"]].to_numpy().tolist() == [
        [1, "Seroquel", "first"],
        [1, "quetiapine", "second"],
    ]
    assert table["fdr"][0] == pytest.approx(2 * table["p_value"][0])  # Two things were tested.
    text = (tmp_path / "out.tsv.provenance.json").read_text()
    held = decompress(b64decode(json.loads(text)["replay"]["question"]["lists"]["targets"]["data"]))
    assert b"metformin" in held
    assert b"secret" not in held + text.encode()
    assert "byte for byte" in run("reproduce", "out.tsv.provenance.json", "-w", workspace).err


@pytest.mark.parametrize(
    "cell", ["IL4;IL6", "IL4///IL6", "IL4 /// IL6", "IL4, IL6", "IL4 - IL6", "IL4 IL6", "IL4\tIL6"]
)
def test_a_cell_with_several_genes_gives_a_row_for_each(index, tmp_path, cell):
    (tmp_path / "line.txt").write_text(f"{cell}\n")
    assert counts(index, tmp_path / "line.txt") == {"IL4": 0, "IL6": 0}
    if "\t" not in cell:
        table = pd.DataFrame({"MAPPED_GENE": [cell, "ERBB2"], "SNPS": ["rs1", "rs2"], "P": [1, 2]})
        found = index.rank("part", table, all=True)
        assert dict(zip(found["target"], found["P"], strict=True)) == {
            "IL4": 1,
            "IL6": 1,
            "ERBB2": 2,
        }


def test_names_of_several_words_are_not_taken_for_several_genes(index):
    names = ["BRAF V600E", "HLA B27", "IL 6", "TNF ALPHA", "TP53", "GATA4", "IL4", "IL13"]
    names += [f"SOX{number}" for number in range(1, 13)]
    assert counts(index, names).keys() == set(names)


@pytest.mark.parametrize(
    ("folder", "file", "options", "expected"),
    [
        ("gene-cells", "top.tsv", {}, {"MIR4640": 0, "DDR1": 1, "HBA1": 1, "HBA2": 1, "GATA1": 1}),
        ("chembl", "chembl.csv", {}, {"ASPIRIN": 1, "IBUPROFEN": 1}),
        (
            "commas",
            "list.txt",
            {"synonyms": FAULTS / "commas" / "aliases.tsv", "symbols": False},
            {"2,4-D": 1, "benzo[a]pyrene": 2, "DMF": 1},
        ),
    ],
)
def test_lists_as_people_have_them(tmp_path, folder, file, options, expected):
    litrank.index(FAULTS / folder / "papers.csv", workspace=tmp_path)
    with litrank.open(tmp_path) as index:
        assert counts(index, FAULTS / folder / file, **options) == expected


def test_without_vocabularies_it_says_once_how_to_get_them(indexed, caplog):
    with litrank.open(indexed([{"id": "a", "title": "After a heart attack"}])) as index:
        assert [index.count("heart attack") for _ in range(2)] == [1, 1]
    assert caplog.text.count("litrank download genes") == 1


def test_a_backup_is_no_vocabulary_and_a_rival_is_asked_about(workspace, tmp_path):
    folder = shutil.copytree(workspace, tmp_path / "copy")
    (folder / "vocabularies" / "drugs.bak").write_text("smokers\n")
    assert litrank.count("Seroquel", workspace=folder) == 7
    (folder / "vocabularies" / "drugs.txt").write_text("smokers\n")
    with pytest.raises(litrank.DataError, match=r"drugs\.txt, drugs\.xml could each be drugs"):
        litrank.rank("part", "drugs", workspace=folder)


def test_an_old_download_is_told_how_to_get_the_new(workspace, tmp_path, caplog):
    folder = shutil.copytree(workspace, tmp_path / "copy")
    credit = (
        "<!-- The drugs, chosen by litrank. Courtesy of the U.S. National Library of Medicine. -->"
    )
    (folder / "vocabularies" / "drugs.xml").write_text(
        DRUGS.replace('"eng">', f'"eng">{credit}', 1)
    )
    assert litrank.count("Seroquel", workspace=folder) == 7
    assert "`litrank download drugs`" in caplog.text


def test_a_list_is_read_once(workspace, tmp_path, monkeypatch):
    (path := tmp_path / "list.txt").write_text("smokers\n")
    parse = list_cache._parse

    def parse_during_an_edit(*given):
        path.write_text("tumours\n")
        parsed = parse(*given)
        path.write_text("smokers\n")
        return parsed

    monkeypatch.setattr(list_cache, "_parse", parse_during_an_edit)
    for _ in range(2):
        assert list(litrank.rank("part", path, all=True, workspace=workspace)["target"]) == [
            "smokers"
        ]


def test_swapped_letters_are_the_likeliest_slip():
    genes = SimpleNamespace(index=NameIndex.of([], ["TSPO", "TSP5", "TSP2", "TSLP", "GATA4"]))
    assert near_names(["TSPL"], [genes]) == [["TSLP", "TSPO", "TSP5"]]
