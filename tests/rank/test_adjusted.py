import random

import numpy as np
import pytest
from oracle import Scan, convolved_log_tail
from pandas.testing import assert_frame_equal
from scipy import stats

import litrank
from litrank.ranking import counting, strata

GENES = [f"g{number}" for number in range(30)]
NEW_GENES = [f"n{number}" for number in range(10)]
TARGETS = [*GENES, *NEW_GENES, "partner", "absent"]


def records_of(rng, count):
    """Words fall at random, so long texts have more. Only `partner` is tied to `disease`."""
    for number in range(count):
        year = rng.choice([None, *range(1990, 2020)])
        words = [*GENES, "disease", "anywhere"] + [*NEW_GENES, "lately"] * 5 * ((year or 0) > 2009)
        words += ["so"] * (2500 - len(words))
        title, abstract, body = (
            rng.choices(words, k=size)
            for size in (rng.randint(2, 30), rng.randint(0, 90), rng.choice([0, 0, 0, 1200, 1500]))
        )
        if "disease" in abstract + title and rng.random() < 0.7:
            title[0] = "partner"
        texts = {"title": " ".join(title), "abstract": "-".join(abstract)}
        blocks = [", ".join(body[:40]), " ".join(body[40:])]
        yield {"id": str(number), "date": year and str(year), "body": blocks, **texts}


RECORDS = list(records_of(random.Random(4), 1500))


@pytest.fixture(scope="module")
def index(indexed):
    with litrank.open(indexed(RECORDS)) as index:
        yield index


@pytest.mark.parametrize("word", ["anywhere", "lately"])
def test_a_scattered_word_is_tied_to_nothing(index, word):
    assert len(index.rank(word, TARGETS, test="fisher")) > 10
    assert index.rank(word, TARGETS).empty
    assert "significant" not in set(index.rank(word, TARGETS, all=True)["status"])
    assert index.timeline(word, TARGETS, all=True)["first_significant_year"].isna().all()
    assert index.discover(word, TARGETS, TARGETS).empty


def test_a_real_tie_is_found(index):
    assert list(index.rank("disease", TARGETS)["target"]) == ["partner"]


@pytest.mark.parametrize(
    ("fields", "until"), [("title,abstract,body", None), ("abstract", 2012), ("title", None)]
)
def test_the_columns_equal_a_convolution_over_a_scan(index, fields, until):
    scan, targets = Scan(RECORDS, fields.split(",")), ["g0", "g1", "n0", "partner", "absent"]
    window = scan.window(until=until)
    key = scan.matching("disease") & window
    for row in index.rank("disease", targets, all=True, fields=fields, until=until).itertuples():
        margins = scan.strata(scan.matching(row.target) & window, key, window)
        assert row.expected_count == pytest.approx(sum(t * k / n for t, k, n in margins))
        log_p = convolved_log_tail(row.joint_count, margins)
        assert row.log10_adjusted_p * np.log(10) == pytest.approx(log_p, abs=1e-5)
        assert row.adjusted_p == pytest.approx(np.exp(log_p), rel=1e-5, abs=0)


def test_with_one_stratum_the_two_tests_are_one(indexed):
    titles = ["key few"] * 3 + ["few", "key"] * 4 + ["key many"] * 400 + ["x"] * 4000
    workspace = indexed({"id": str(n), "title": title} for n, title in enumerate(titles))
    found = litrank.rank("key", ["few", "many"], all=True, workspace=workspace)
    assert list(found["log10_adjusted_p"]) == list(found["log10_p"])
    assert found["log10_p"].min() < -400


@pytest.mark.parametrize("test", ["adjusted", "fisher"])
@pytest.mark.parametrize("p_value", [1e-5, 0.02, 0.3])
def test_rates_are_those_of_the_larger_p_whatever_is_shown(index, p_value, test, monkeypatch):
    asked = {"targets": TARGETS, "key_phrases": ["disease", "lately"], "p_value": p_value}
    every = index.rank(**asked, test=test, all=True)
    larger = every.filter(["p_value", "adjusted_p"]).max(axis=1)
    assert list(every["fdr"]) == pytest.approx(stats.false_discovery_control(larger))
    monkeypatch.setattr(strata, "_STRATA_AT_ONCE", 50)
    monkeypatch.setattr(counting, "PAIRS_AT_ONCE", 1)
    hits = every[larger < p_value].drop(columns="status").reset_index(drop=True)
    assert_frame_equal(index.rank(**asked, test=test), hits, check_exact=True)


def test_a_timeline_across_decades_equals_single_runs(index):
    timeline = index.timeline("disease", TARGETS, all=True, first_year=1999)
    for year in (1999, 2000, 2011, 2019):
        single = index.rank("disease", TARGETS, all=True, until=year)
        rows = timeline[timeline["year"] == year].reset_index(drop=True)
        assert_frame_equal(rows[single.columns], single, check_exact=True)


def test_fishers_test_alone_is_the_default_for_literal_matching(index):
    literal = index.rank("anywhere", TARGETS, literal=True)
    assert_frame_equal(literal, index.rank("anywhere", TARGETS, test="fisher"))
    assert "adjusted_p" not in literal
    assert index.rank("anywhere", TARGETS, literal=True, test="adjusted").empty


@pytest.mark.parametrize("test", ["adjusted", "fisher"])
def test_a_page_says_what_was_expected_and_how_it_was_tested(index, tmp_path, test):
    ranking = index.rank("disease", TARGETS, test=test)
    litrank.save(ranking, tmp_path / "page.html")
    text = (tmp_path / "page.html").read_text()
    assert ("stratified by decade" in text) == (test == "adjusted")
    if test == "adjusted":
        joint, expected = ranking.loc[0, ["joint_count", "expected_count"]]
        assert f"{joint:.0f} papers, where {expected:.1f} would be expected" in text
