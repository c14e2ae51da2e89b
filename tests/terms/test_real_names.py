"""Names on the 127,000 real abstracts, with the three vocabularies as they are downloaded."""

import shutil

import pandas as pd
import pytest
from conftest import ROOT

import litrank


@pytest.fixture(scope="module")
def index(shared_data, nlm_files, real_vocabularies, tmp_path_factory):
    folder = tmp_path_factory.mktemp("abstracts")
    litrank.ingest(nlm_files, workspace=folder)
    shutil.copytree(real_vocabularies, folder / "vocabularies")
    litrank.index(sorted(shared_data.glob("*abstracts.jsonl.gz")), pmids=True, workspace=folder)
    with litrank.open(folder) as index:
        yield index


def counts(index, targets):
    table = index.rank("melanoma", targets, all=True)
    return dict(zip(table["target"], table["target_count"], strict=True))


@pytest.mark.parametrize(
    ("name", "about"),
    {
        "heart attack": 1374,
        "Tylenol": 305,
        "NF-kB": 757,
        "p53": 791,
        "HER2": 235,
        "alzheimers disease": 4128,
        "Arthritis, Rheumatoid": 691,
    }.items(),
)
def test_typed_names_find_their_papers(index, name, about):
    assert index.count(name) == pytest.approx(about, rel=0.05)


def test_a_key_phrase_is_the_gene_and_not_its_look_alike(index):
    assert not index.rank("EGFR", "diseases")["target"].str.contains("Kidney|Renal").any()


def test_pasted_names_find_their_papers_whatever_stands_beside_them(index):
    assert index.rank("melanoma", ["PDCD1"])["joint_count"][0] == pytest.approx(36, rel=0.1)
    assert counts(index, ["ALL", "AML", "CML", "CLL"])["ALL"] == 146
    assert counts(index, ["ALL", "lymphoma"])["ALL"] == 146
    found = counts(index, ["met", "was", "TP53", "ERBB2", "HER2"])
    assert found["met"] == index.count("MET") == pytest.approx(83, rel=0.1)
    assert found["was"] == index.count("WAS") < 40  # With WASP and the protein's full name.
    assert found["ERBB2|HER2"] == index.count("ERBB2")
    table = index.rank(None, ["riluzole"], key_phrases=["ALS", "HER2", "CAD"], all=True)
    assert table["key_phrase_count"][0] == 355


def test_a_narrower_concept_is_not_its_heading(index):
    assert index.count("early onset Alzheimer disease") < index.count("Alzheimer disease") / 20
    assert index.count("aura") < index.count("epilepsy") / 3


def test_the_drugs_in_use_are_known(index, shared_data):
    names = pd.read_csv(shared_data / "lists" / "chembl_drugs.csv").iloc[:, -1].drop_duplicates()
    table = index.rank("melanoma", pd.DataFrame({"drug": names, "row": 1}), all=True)
    assert table["read_as"].notna().sum() >= 0.9 * len(names)


def test_the_papers_experiments_run(index, shared_data, caplog):
    table = index.reproduce(lists=shared_data / "lists")
    assert len(table) == 110
    assert "INSULIN" in set(table["target"])
    assert caplog.text.count("too small to compare") == 4


def test_no_ordinary_word_counts_as_a_name(index, tmp_path):
    papers = ROOT / "tests" / "faults" / "names" / "vocabularies" / "papers.csv"
    litrank.index(papers, workspace=tmp_path)
    for name in ("vocabularies", "cache/lists"):  # The parsed vocabularies fit any index.
        shutil.copytree(index.opened.workspace.root / name, tmp_path / name)
    with litrank.open(tmp_path) as small:
        found = {
            name: {target for target, count in counts(small, name).items() if count}
            for name in ("genes", "diseases", "drugs")
        }
    assert found["drugs"] == {"tocilizumab", "Thyroxine"}
    assert found["genes"] - {"GPT", "GPT2"} == {"BRCA1", "TNF"}
    assert found["diseases"] - {"Neoplasms", "Thyroid Neoplasms"} == {
        "Thyroid cancer, medullary",
        "Migraine Disorders",
        "Migraine with Aura",
        "Pain",
    }


@pytest.mark.parametrize(
    ("entry", "words"),
    {
        "Sprains and Strains": "strains",
        "Dissociative Disorders": "dissociation",
        "Severe Acute Respiratory Syndrome": "severe acute respiratory syndrome coronavirus 2",
        "Sincalide": "CCK-8",
        "AGTR2": "at 2 h",
        "DPEP1": "beta-lactamase",
    }.items(),
)
def test_misleading_words_seldom_count_for_their_entry(index, entry, words):
    words = f'"{words}"'
    assert index.count(entry, within=words) < index.count(words) / 10


@pytest.mark.parametrize("name", ["TG", "AR", "HSP70", "cirrhosis", "insulin sensitivity"])
def test_a_doubtful_name_is_matched_as_typed(index, name):
    assert index.count(name) >= index.count(f'"{name}"')


def test_a_disease_counts_inside_the_names_of_its_kinds(index):
    assert index.count('"rheumatoid arthritis" NOT arthritis') == 0
    assert index.count('"heat stroke" NOT stroke') > 0
    assert index.count('"myocardial ischemia" NOT ischemia') == 0


def test_an_organs_cancer_finds_its_carcinoma(index):
    assert index.count('"cervical carcinoma" NOT cervical cancer') == 0
    assert index.count('"cervical carcinoma" NOT "cervical cancer"') > 0


@pytest.mark.parametrize(
    "gene, words", [("GSTK1", "GST"), ("ALPP", "ALP"), ("HSP90B2P", "HSP"), ("WAS", "N-WASP")]
)
def test_a_relatives_abbreviation_seldom_counts_for_a_gene(index, gene, words):
    assert index.count(gene, within=f'"{words}"') < index.count(f'"{words}"') / 4
