import random
from collections import defaultdict
from statistics import mean

import pytest
from oracle import Scan
from pandas.testing import assert_frame_equal
from samples import random_records

import litrank
from litrank.ranking import discovery

RECORDS = random_records(random.Random(11), 1500)
THEMES = [f"t{topic}w{word}" for topic in range(6) for word in range(3)]


@pytest.fixture(scope="module")
def index(indexed):
    with litrank.open(indexed(RECORDS)) as index:
        yield index


@pytest.mark.parametrize("test", ["adjusted", "fisher"])
def test_scores_and_shares_equal_those_of_a_scan(index, test, monkeypatch):
    monkeypatch.setattr(discovery, "SHOWN_PATHS", 3)
    scan = Scan(RECORDS)
    having, every = {term: scan.matching(term) for term in THEMES}, scan.window()

    def excess(one, other):
        sets = having[one], having[other], every
        margins = scan.strata(*sets) if test == "adjusted" else [map(len, sets)]
        return len(having[one] & having[other]) - sum(t * k / n for t, k, n in margins)

    paths = defaultdict(dict)
    for via in sorted(THEMES[1:], key=lambda via: -excess("t0w0", via))[:7]:
        for target in set(THEMES[1:]) - {via}:
            if min(first := excess("t0w0", via), second := excess(via, target)) > 0:
                size = len(having[via]) * len(having[target]) ** (1 / 3)
                dates = filter(None, (RECORDS[number]["date"] for number in having[target]))
                recency = mean(0.5 ** ((2006 - int(date[:4])) / 5) for date in dates)
                paths[target][via] = first * second / size * recency**0.5
    found = index.discover("t0w0", THEMES, THEMES, top_via=7, test=test)
    assert found["score"].is_monotonic_decreasing
    assert set(found["target"]) == set(paths)
    assert found["via_count"].max() > 3
    for row in found.itertuples():
        own = paths[row.target]
        best = sorted(own, key=own.get, reverse=True)[:3]
        assert (row.score, row.via_count) == (pytest.approx(sum(own.values())), len(own))
        assert row.via == "; ".join(best)
        assert row.via_shares == "; ".join(f"{own[via] / row.score:.2f}" for via in best)
    # The B terms are among the targets, and only A is left out of the result.
    assert found.attrs["provenance"]["notices"][-1].endswith("as the key phrase: t0w0")


def test_each_leg_of_a_path_equals_a_single_run(index):
    paths = index.discover("t0w0", THEMES, THEMES, top_via=7, paths=True, all=True, until=2004)
    direct = index.rank("t0w0", THEMES, all=True, until=2004).set_index("target")
    for via, rows in paths.groupby("via"):
        second = (
            index.rank(via, THEMES, all=True, until=2004).set_index("target").loc[rows["target"]]
        )
        for column in ["joint_count", "key_phrase_count", "p_value", "adjusted_p", "matched_as"]:
            assert set(rows[f"ab_{column}"]) == {direct[column][via]}
            assert list(rows[f"bc_{column}"]) == list(second[column])
            assert list(rows[column]) == list(direct[column][rows["target"]])
        both = (second["status"] == "significant") & (direct["status"][via] == "significant")
        assert list(rows["path_significant"]) == list(both)
    assert paths["path_significant"].nunique() == 2
    by_target = paths.groupby("rank")
    assert list(by_target["path_score"].sum()) == pytest.approx(list(by_target["score"].first()))


@pytest.fixture
def story(indexed):
    texts = {
        ("disease sticky", 1980): 20,
        ("viscous oil", 1980): 20,
        ("disease sticky known", 1980): 10,
        ("sticky hub", 1980): 90,
        ("hub", 1980): 1400,
        ("filler", 1980): 2000,
        ("disease oil", 1990): 15,
        ("filler", 1990): 200,
    }
    rows = [pair for pair, copies in texts.items() for _ in range(copies)]
    return indexed({"id": str(n), "title": t, "date": str(y)} for n, (t, y) in enumerate(rows))


def test_discovery_finds_the_hidden_link_and_not_the_hub(story, caplog):
    asked = {"via": ["sticky|viscous"], "targets": ["oil", "hub", "known"], "workspace": story}
    found = litrank.discover("disease", until=1985, **asked)
    assert list(found["target"]) == ["oil", "known", "hub"]
    novel = litrank.discover("disease", until=1985, novel=True, check_later=True, **asked)
    assert novel[["target", "later_joint_count", "borne_out"]].to_numpy().tolist() == [
        ["oil", 15, True],
        ["hub", 0, False],
    ]
    for source, notice in [("absent", "matches no document"), ("filler", "no B term")]:
        for paths in (False, True):
            caplog.clear()
            assert litrank.discover(source, paths=paths, **asked).empty
            assert notice in caplog.text
    assert litrank.discover("disease", **asked | {"targets": ["known"]}, novel=True).empty
    twice = litrank.discover("disease", **asked | {"via": ["sticky|viscous", "Viscous|Sticky"]})
    assert_frame_equal(twice, litrank.discover("disease", **asked))
    assert litrank.timeline("absent", ["oil"], workspace=story).empty
    with pytest.raises(litrank.DataError, match="no paper is dated after 1990"):
        litrank.discover("disease", until=1990, check_later=True, **asked)


def test_the_b_terms_are_the_workspaces_vocabularies(story):
    (story / "vocabularies").mkdir(exist_ok=True)
    (story / "vocabularies" / "diseases.tsv").write_text("D1\tsticky|viscous\n")
    (story / "vocabularies" / "drugs.tsv").write_text("D2\tknown\n")
    (story / "vocabularies" / "other.txt").write_text("disease sticky\n")
    found = litrank.discover("disease", targets=["oil", "sticky"], until=1985, workspace=story)
    assert dict(zip(found["target"], found["via"], strict=True)) == {
        "oil": "sticky",
        "sticky": "known",
    }
    assert found.attrs["provenance"]["via"] == {"file": "diseases.tsv, drugs.tsv", "terms": 2}
