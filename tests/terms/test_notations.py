"""Other species' symbols, and the notations of the field, under the default settings."""

import io

import pandas as pd
import pytest
from conftest import ROOT

import litrank
from litrank.terms.files.entries import Entry
from litrank.terms.names.namer import Namer
from litrank.terms.names.rules import Rules
from litrank.terms.text.words import plurals_of

FAULTS = ROOT / "tests" / "faults" / "names"
RIGHT_COUNTS = {
    "fly-words/fly.gene_info": {"for": 1, "in": 0, "to": 0, "sima": 0, "shakB": 0, "Clk": 0},
    "zebrafish/list.csv": dict.fromkeys(["shha", "cxcr4b", "mitfa", "kdrl", "wnt8a", "sox10"], 1),
    "zebrafish/zebrafish.gene_info": dict.fromkeys(["shha", "cxcr4b", "mitfa", "kdrl"], 1),
    "worm/list.csv": dict.fromkeys(["eat-2", "daf-16", "daf-2", "age-1", "skn-1"], 1),
    "yeast/list.txt": dict.fromkeys(["CDC28", "RAD52", "SIR2", "GAL4", "STE11"], 1),
    "bacteria/list.csv": {"recA": 2, "rpoB": 1, "gyrA": 1, "mecA": 1, "blaKPC": 1, "tolC": 1},
    "mirna/genes.txt": {"MIR21": 3, "MIR155": 1, "MIRLET7A1": 1, "MIR210": 1},
    "mirna/list.csv": {"hsa-miR-21-5p": 1, "hsa-miR-155-5p": 0, "hsa-let-7a-5p": 0},
    "variants/list.txt": {"BRAF V600E": 4, "V600E": 4, "p.V600E": 4, "rs1800407": 1},
    "salts/list.csv": {"METFORMIN HYDROCHLORIDE": 3, "SITAGLIPTIN PHOSPHATE": 1},
    "species/list.txt": {"Escherichia coli": 3, "Staphylococcus aureus": 1, "E. coli": 2},
    "signs/list.txt": {"CD4+ T cells": 3, "CD4-positive T cells": 3, "CD4- T cells": 1},
    "numerals/list.txt": {"type 2 diabetes": 2, "angiotensin II": 2},
    "chinese/list.txt": {"二甲双胍": 1, "IL-6": 1, "TP53": 1},
}


@pytest.mark.parametrize("path", RIGHT_COUNTS)
def test_each_list_has_the_right_counts(run, path):
    run("index", (FAULTS / path).with_name("papers.csv"))
    said = run("rank", "absent", "--all", "--targets", FAULTS / path).out
    table = pd.read_csv(io.StringIO(said), sep="\t").set_index("target")
    # Names that are one thing share a row.
    counts = {
        name: count for row, count in table["target_count"].items() for name in row.split("|")
    }
    assert counts == RIGHT_COUNTS[path]


MENTIONS = {
    # A term, the titles that mention it, and those that do not.
    "糖尿病": (["二甲双胍治疗糖尿病的研究", "2型糖尿病とインスリン"], ["尿病糖"]),
    "インスリン": (["2型糖尿病とインスリン", "ｲﾝｽﾘﾝ抵抗性"], []),
    "がん": (["肺がんの治療"], ["みかんの栽培"]),
    "HER2+": (["HER2+ tumours", "HER-2(+)", "HER2-positive", "ER-/HER2⁺"], ["HER2- tumours"]),
    "HER2-": (
        ["HER2- tumours", "ER+/HER2−", "HER2 negative"],
        ["HER2- and EGFR-driven", "HER2-/-"],
    ),
    "CD4-CD8- cells": (["CD4(-)CD8(-) cells", "CD4-CD8- cells"], ["CD4+CD8+ cells"]),
    "CD8+ T cells": (["CD8 + T cells"], ["CD8- T cells and CD8+ monocytes"]),
    "CD8+ T cel*": (["CD8 + T cells"], ["CD8- T cells and CD8+ monocytes"]),
    "NF-kB": (["NF-κB", "NF-kappaB", "NFkB"], []),
    "WRKY33": (["AtWRKY33 binds", "WRKY33"], ["AtWRKY3"]),
    "miR-29b": (["hsa-miR-29b-3p", "microRNA 29b", "miR29b"], ["miR-29a", "miR-290"]),
    "KRAS p.Gly12Asp": (["KrasG12D mice", "KRAS G12D"], ["KRAS G12V"]),
    "factor V": (["factor 5"], []),
    "chromosome 10": (["chromosome 10"], ["chromosome X"]),
    "sodium chloride": (["sodium chloride"], ["sodium"]),
    "heparan sulfate": (["heparan sulphate"], ["heparan"]),
    "serum calcium": ([], ["serum"]),
    "Mycobacterium tuberculosis": (["M. tuberculosis"], []),
    "Aspergillus pneumonia": ([], ["a pneumonia"]),
    "Tumor lymphocytes": ([], ["T lymphocytes"]),
}


@pytest.fixture(scope="module")
def index(indexed):
    titles = {title for found, missed in MENTIONS.values() for title in found + missed}
    with litrank.open(indexed({"id": title, "title": title} for title in sorted(titles))) as index:
        yield index


@pytest.mark.parametrize("term", MENTIONS)
def test_a_term_finds_its_wordings_and_no_others(index, term):
    found, missed = MENTIONS[term]
    papers = index.evidence(term)
    assert set(found) <= set(papers["title"])
    assert set(missed).isdisjoint(papers["title"])
    assert all("**" in passage for passage in papers["passage"])


def test_a_sign_changes_no_literal_count(index):
    counts = {index.count(term, literal=True) for term in ("HER2+", "HER2-", "HER2")}
    assert counts == {8}


def test_names_that_differ_in_sign_are_different_names():
    plus, word, minus, bare = Rules().keys(["CD4+ T", "CD4-positive T", "CD4(-) T", "CD4 T"])
    assert plus == word
    assert len({plus, minus, bare}) == 3
    assert len(set(Rules(genes=True).keys(["HER2+", "HER2-", "HER2"]))) == 3
    assert len(set(Rules().keys(["type II diabetes", "Type 2 Diabetes"]))) == 1


def test_a_plural_is_not_another_word():
    assert "india" not in plurals_of("indium")
    assert "ammonia" not in plurals_of("ammonium")
    assert "bacteria" in plurals_of("bacterium")


def names_that_count_alone(rules, entry):
    namer = Namer(rules)
    namer.survey([entry.name], [entry])
    names = namer.thing([entry.name], entry).names
    return {name.label for name in names if any(map(_is_enough, name.forms))}


def _is_enough(form):
    return form.weight == 4 and getattr(form, "uses", "") != "d"


def test_a_brand_that_is_an_ordinary_word_needs_backing():
    ordinary, safe = ("Metric", "Luminal", "Soma", "AT 10"), ("Tylenol", "Flagyl", "MK-801")
    drug = Entry(
        "Drug1", "Drug1", aliases=(*ordinary, *safe, "cortisol"), trade_names=ordinary + safe
    )
    assert names_that_count_alone(Rules(vocabulary=True), drug) == {"Drug1", "cortisol", *safe}


def test_an_alias_of_a_gene_with_no_protein_needs_backing():
    full_name = "X inactive specific transcript"
    aliases = ("polymerase", "Huh7", "like BRCA1", full_name)
    gene = Entry("XIST", "XIST", aliases=aliases, full_name=full_name, minor=True)
    assert names_that_count_alone(Rules(genes=True, vocabulary=True), gene) == {"XIST", full_name}
