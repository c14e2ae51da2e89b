"""A document counts for a term exactly if its evidence has a marked mention."""

import random

import pytest

import litrank
from litrank.base.question import Matching
from litrank.indexing.search.scope import whole_index
from litrank.terms.names.lookup import Vocabularies
from litrank.terms.names.matches import Matcher
from litrank.terms.names.parsing import parse_typed

GENES = {
    "MET": ["HGFR", "hepatocyte growth factor receptor", "c-Met"],
    "HGF": ["hepatocyte growth factor", "SF"],
    "INS": ["insulin"],
    "INSR": ["insulin receptor", "IR"],
    "CAD": ["carbamoyl aspartate dihydroorotase"],
    "EGFR": ["ERBB1", "epidermal growth factor receptor"],
    "IL6": ["interleukin 6", "HGF"],
    "BRCA2": [],
    "REST": [],
    "age-1": [],
    "shha": ["similar"],
    "CDC28": [],
    "MIR21": [],
}
TYPED = [
    "insulin*",
    "ALL",
    "IL6 AND insulin",
    "CAD NOT (eGFR OR receptor)",
    "tumour|TNF-α",
    "糖尿病",
    *("尿", "CD4+ T cells", "CD4- T cells", "CD4+", "CD4-CD8-", "V600E", "BRAF V600E"),
]
PIECES = [
    *(name for gene, aliases in GENES.items() for name in (gene, *aliases)),
    *("met", "Rest", "eGFR", "IL-6", "IL 6", "anti-IL-6", "BRCA1/2", "hINS", "pEGFR"),
    *("c-met", "all"),
    *("gene", "mutations", "expression of", "receptor", "cells", "the", "B-ALL", "tumor", "TNFα"),
    *("coronary artery disease (CAD)", "insulin receptor (IR)", "scatter factor (SF)", "糖尿病"),
    *("carbamoyl aspartate dihydroorotase (CAD)", "insulins", "in\xadsulin", "Sjögren"),
    *("CD4+", "CD4(+) T cells", "CD4- T cells", "CD4", "T cells", "CD8-", "CD4-positive", "+"),
    *("age 1", "Cdc28p", "cdc28Δ", "AtCDC28", "miR-21-5p", "BRAFV600E", "the similar gene", "患者"),
]
GAPS = [" "] * 8 + [". ", ", ", "-", "/", " (", ") "]


@pytest.fixture(scope="module")
def workspace(indexed):
    rng = random.Random(3)

    def text():
        words = "".join(rng.choice(PIECES) + rng.choice(GAPS) for _ in range(rng.randint(1, 5)))
        return words.upper() if rng.random() < 0.05 else words

    papers = [
        {"id": f"p{n}", "title": text(), "abstract": [text(), text()], "keywords": [text(), text()]}
        for n in range(600)
    ]
    return indexed(papers)


@pytest.mark.parametrize("fields", [("title", "abstract", "body"), ("abstract",), ("keywords",)])
def test_a_document_counts_exactly_if_it_has_a_mention(workspace, tmp_path, fields):
    lexicon = tmp_path / "lexicon.tsv"
    lexicon.write_text("".join(f"G:{g}\t{'|'.join([g, *more])}\n" for g, more in GENES.items()))
    with litrank.open(workspace) as index, index.opened.commits.searcher() as searcher:
        lists, scope, queries = index.opened.lists, whole_index(searcher, fields), []
        for source in (lexicon, GENES, list(GENES)):
            for symbols in (True, False):
                terms = lists.parsed(
                    lists.files.content(source), None, Matching(symbols=symbols), Vocabularies()
                ).terms
                queries += map(terms.query, range(len(terms)))
        for text in TYPED:
            queries.append(parse_typed(text, Matching(), Vocabularies())[0].query(0))
        matchers = {paper.id: Matcher(paper, fields) for paper in scope.documents()}
        total = 0
        for query in queries:
            counted = {paper.id for paper in scope.matching(query).documents()}
            assert {id for id in matchers if matchers[id].matches(query)} == counted, query
            total += len(counted)
    assert total > 1500


def test_a_mention_that_did_not_count_is_not_marked(indexed, tmp_path):
    title, abstract = "Insulin receptor in diabetes", "Insulin was given for diabetes."
    folder = indexed([{"id": "a", "title": title, "abstract": abstract}])
    (lexicon := tmp_path / "lexicon.tsv").write_text("C1\tinsulin\nC2\tinsulin receptor\n")
    papers = litrank.evidence("insulin", "diabetes", targets=lexicon, workspace=folder)
    assert list(papers["passage"]) == ["**Insulin** was given for **diabetes**."]
