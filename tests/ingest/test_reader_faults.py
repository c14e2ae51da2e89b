"""PubMed and PMC files that are easily misread, counted on a real index."""

import pytest
from samples import FAULTS, article, full_text, write_pubmed

import litrank


def counts(path, folder, *terms, **options):
    """The number of documents, and the count of each term as it is written."""
    total = litrank.index(path, workspace=folder / "workspace")
    return total, [litrank.count(term, workspace=folder / "workspace", **options) for term in terms]


@pytest.mark.parametrize(
    ("name", "options", "documents", "expected"),
    [
        ("04-sup.xml", {}, 2, {"Pten": 1, "Kras": 1, "CD44": 1, "TERT": 1}),
        ("04-sup.nxml", {}, 1, {"rapamycin": 1, "warfarin": 1}),
        ("07-escaped.xml", {}, 1, {"TNF-α": 1, "945": 0}),
        ("10-ahead.xml", {"until": 2019}, 1, {"drugamab": 1}),
        ("11-vernacular.xml", {}, 1, {"metformin": 1, "available": 0}),
        ("12-characters.xml", {}, 8, {"raised CO2 levels": 1}),
        ("14-notices.xml", {"exclude": "retracted"}, 3, {"zincomycin": 1, "correction": 1}),
        ("14-notices.xml", {"exclude": "errata"}, 3, {"zincomycin": 2, "correction": 0}),
        ("19-ecollection.xml", {"until": 2012}, 1, {"quagga": 0}),
        ("19-ecollection.xml", {"until": "2013-01-25"}, 1, {"quagga": 1}),
        ("20-scoping.xml", {"exclude": "reviews"}, 2, {"zebra": 0}),
        ("21-scanned", {}, 1, {"hypoglycemia": 1, "tolbutamide": 0, "stem cell": 0, "cell": 1}),
        ("22-meeting", {}, 4, {"dugong": 1, "narwhal": 1, "beluga": 1, "narwhal AND beluga": 0}),
        ("23-prefix", {}, 2, {"good article": 1, "plain words": 1}),
    ],
)
def test_counts(tmp_path, name, options, documents, expected):
    found = counts(FAULTS / name, tmp_path, *expected, **options)
    assert found == (documents, list(expected.values()))


def test_a_large_article_with_an_undeclared_prefix(tmp_path):
    xml = (FAULTS / "23-prefix/PMC11.1/PMC11.1.xml").read_text()
    paragraph = f"<p>{'some plain words. ' * 100}</p>"
    (tmp_path / "PMC11.xml").write_text(
        xml.replace("<fig>", f"{paragraph * 3000}<p>okapi</p><fig>")
    )
    assert counts(tmp_path / "PMC11.xml", tmp_path, "okapi") == (1, [1])


def test_an_empty_article_in_a_set_costs_no_other(tmp_path):
    articles = [full_text(number, "okapi") for number in range(1, 101)]
    articles.insert(50, "<article/>")
    (tmp_path / "efetch.xml").write_text(f"<pmc-articleset>{''.join(articles)}</pmc-articleset>")
    assert counts(tmp_path / "efetch.xml", tmp_path, "okapi") == (100, [100])
    assert "article 51" in (tmp_path / "workspace" / "skipped.tsv").read_text()


def test_a_record_without_a_pmid_costs_no_other(tmp_path):
    path = write_pubmed(tmp_path / "efetch.xml", article(1, "okapi"), article(""), article(2))
    assert counts(path, tmp_path, "okapi") == (2, [1])
    assert "efetch.xml: record 2" in (tmp_path / "workspace" / "skipped.tsv").read_text()
