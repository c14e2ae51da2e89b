import random
from statistics import mean

import pytest
from samples import random_records

import litrank

KEYS = ["t0w0", "t2w1", "t4w2"]
THEMES = [f"t{topic}w{word}" for topic in range(6) for word in range(3)]
RARE = [f"r{topic}n{number}" for topic in range(6) for number in range(8)]
TARGETS = [*THEMES, *RARE, "absent"]
CONFIG = f'key_phrases = {KEYS}\ntargets = "terms.txt"\nvia = "terms.txt"\n'


@pytest.fixture(scope="module")
def workspace(indexed):
    """Each rare term goes with a topic. Few early papers name one, and many later papers do."""
    rng = random.Random(2)
    records = random_records(rng, 1500)
    for record in records:
        if rng.random() < (0.3 if (record["date"] or "") < "2003" else 1):
            record["title"] += f" r{record['abstract'][1][1]}n{rng.randrange(8)}"
    return indexed(records)


@pytest.fixture
def config(tmp_path):
    def write(text):
        (tmp_path / "terms.txt").write_text("\n".join(TARGETS))
        (tmp_path / "test.toml").write_text(text)
        return tmp_path / "test.toml"

    return write


def precision(listed, right):
    ranks = [rank for rank, name in enumerate(listed, 1) if name in right]
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / len(right)


def test_the_scores_are_those_of_single_runs(workspace, config):
    expected = {}
    with litrank.open(workspace) as index:
        table = index.reproduce(config(CONFIG + "until = 2002\np_value = 0.01"))
        for key in KEYS:
            asked = {"targets": TARGETS, "until": 2002, "p_value": 0.01}
            before = index.rank(key, all=True, **asked).sort_values("target")
            later = index.rank(key, TARGETS, all=True, since=2003, p_value=0.01)
            lists = {
                "popularity": before.sort_values("target_count", ascending=False, kind="stable"),
                "discover": index.discover(key, TARGETS, **asked),
                "joint count": before.sort_values("joint_count", ascending=False, kind="stable"),
            }
            for sort in ("ratio", "lower-bound", "p-value", "skim"):
                lists[sort] = index.rank(key, all=True, sort=sort, **asked)
            for kind, shared, orders in (("never", "== 0", 2), ("named", "> 0", 7)):
                pool = set(before.query(f"target_count >= 3 and joint_count {shared}")["target"])
                outcomes = {
                    "two papers": "joint_count >= 2",
                    "significant": "status == 'significant'",
                }
                for outcome, test in outcomes.items():
                    right = pool & set(later.query(test)["target"])
                    for order in list(lists)[: orders if right else 0]:
                        listed = [name for name in lists[order]["target"] if name in pool]
                        task = f"{kind} together", outcome, order
                        expected.setdefault(task, []).append(precision(listed, right))
    assert len(table) == len(expected) == 18
    for row in table.itertuples():
        own, popular = (expected[row[1], row[2], order] for order in (row.order, "popularity"))
        assert (row.key_phrases, row.precision) == (len(own), pytest.approx(mean(own)))
        assert row.times_popularity == pytest.approx(mean(own) / mean(popular))
        # Of three key phrases or fewer, over 2.5% of the samples hold just the worst, or the best.
        assert (row.precision_low, row.precision_high) == pytest.approx((min(own), max(own)))
        ratios = [one / other for one, other in zip(own, popular, strict=True)]
        assert (row.times_low, row.times_high) == pytest.approx((min(ratios), max(ratios)))


def test_a_page_has_the_plot_and_the_methods(run, workspace, config):
    page = run(
        "reproduce", config(CONFIG + "until = 2002"), "-w", workspace, "--format", "html"
    ).out
    for text in ("A back-test of 3 key phrases", "bootstrap samples", '"kind":"backtest"'):
        assert text in page


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CONFIG + "until = 2006", "no paper is dated after 2006"),
        (CONFIG + "until = 1990", "give a later"),
        (CONFIG, "needs a cut-off"),
        (CONFIG + 'until = 2002\nknown = ["t0w1"]', "unknown key `known`"),
        (
            CONFIG.replace("t0w0", "x").replace("w1", "").replace("w2", "") + "until = 2002",
            "nothing to score",
        ),
        ('key_phrases = "terms.txt"\ntargets = "terms.txt"\nuntil = 2002', "no B terms"),
    ],
)
def test_what_cannot_be_scored_is_refused(workspace, config, text, cause):
    with pytest.raises(litrank.DataError, match=cause):
        litrank.reproduce(config(text), workspace=workspace)


def test_the_shipped_back_test_is_found_by_name_and_runs_alone(workspace):
    with pytest.raises(litrank.DataError, match="no paper is dated after 2010"):
        litrank.reproduce("diseases", workspace=workspace)
    with pytest.raises(litrank.DataError, match="runs alone"):
        litrank.reproduce(["diseases", "hepatocyte"], workspace=workspace)
