import json
import random
import shutil

import pandas as pd
import pytest
from oracle import Scan
from pandas.testing import assert_frame_equal
from samples import random_records
from scipy import stats

import litrank
from litrank.indexing.search import weighing
from litrank.ranking import counting, rankings

RECORDS = random_records(random.Random(11), 1500)
THEMES = [f"t{topic}w{word}" for topic in range(6) for word in range(3)]
TERMS = [*THEMES, "stem cell|nanog", "REST", "absent"]
OPTIONS = [
    {},
    {"all": True},
    {"until": "2004-06", "p_value": 0.01, "sort": "lower-bound", "top": 4},
    {"since": 2002, "exclude": "reviews", "plurals": True, "symbols": True, "sort": "skim"},
    {"within": "cell", "fields": "abstract", "p_value": 0.5, "sort": "p-value"},
]


@pytest.fixture(scope="module")
def workspace(indexed):
    return indexed(RECORDS)


def same(table, single, ignore=()):
    columns = [column for column in single if column not in ignore]
    assert_frame_equal(
        table[columns].reset_index(drop=True), single[columns], check_exact=True, check_dtype=False
    )


@pytest.mark.parametrize("options", OPTIONS)
def test_each_cell_of_a_matrix_equals_a_single_run(workspace, options, monkeypatch):
    keys = TERMS[::3]
    singles = [litrank.rank(key, TERMS, workspace=workspace, **options) for key in keys]
    monkeypatch.setattr(weighing, "POSTINGS_AT_ONCE", 500)
    monkeypatch.setattr(weighing, "_POSTINGS_A_SORT", 100)
    monkeypatch.setattr(counting, "PAIRS_AT_ONCE", 50)
    shutil.rmtree(workspace / "cache", ignore_errors=True)
    matrix = litrank.rank(targets=TERMS, key_phrases=keys, workspace=workspace, **options)
    assert len(matrix) == sum(map(len, singles)) > 0
    for key, single in zip(keys, singles, strict=True):
        same(matrix[matrix["key_phrase"] == key], single, ignore=["fdr"])
    if options.get("all"):
        assert list(matrix["fdr"]) == pytest.approx(
            stats.false_discovery_control(matrix[["p_value", "adjusted_p"]].max(axis=1))
        )


@pytest.mark.parametrize("options", OPTIONS)
def test_each_year_of_a_timeline_equals_a_single_run(workspace, options):
    timeline = litrank.timeline("t0w0", TERMS, workspace=workspace, **options)
    first_significant = {}
    for year in range(options.get("since", 2000), 2005 if "until" in options else 2007):
        until = options["until"] if "until" in options and year == 2004 else year
        then = options | {"until": until, "workspace": workspace}
        same(timeline[timeline["year"] == year], litrank.rank("t0w0", TERMS, **then))
        for target in litrank.rank("t0w0", TERMS, **then | {"all": False, "top": None})["target"]:
            first_significant.setdefault(target, year)
    for row in timeline.drop_duplicates("target").fillna(0).itertuples():
        assert row.first_significant_year == first_significant.get(row.target, 0)
        shared = {
            name: options[name] for name in options.keys() - {"all", "p_value", "sort", "top"}
        }
        dates = litrank.evidence(row.target, "t0w0", top=1, workspace=workspace, **shared)["date"]
        assert row.first_joint_year == (int(dates[0][:4]) if dates.notna().any() else 0)


@pytest.mark.parametrize("options", OPTIONS)
def test_later_papers_change_no_censored_result(indexed, workspace, options):
    rng = random.Random(12)
    grown = RECORDS + [
        r for r in random_records(rng, 600, (2007, 2012), first_id=9000) if r["date"]
    ]
    rng.shuffle(grown)
    options = {"until": 2005} | options
    shared = {name: options[name] for name in options.keys() - {"all", "p_value", "sort"}}

    def results(workspace):
        yield litrank.rank("t0w0", TERMS, workspace=workspace, **options)
        yield litrank.timeline("t0w0", TERMS, workspace=workspace, **options)
        yield litrank.discover("t0w0", TERMS, TERMS, workspace=workspace, **options)
        yield litrank.evidence("t0w1", "t0w0", workspace=workspace, **shared)

    for before, after in zip(results(workspace), results(indexed(grown)), strict=True):
        assert len(before)
        assert_frame_equal(before, after, check_exact=True)


def test_evidence_lists_the_counted_papers_and_marks_the_matches(workspace, indexed):
    scan = Scan(RECORDS)
    numbers = scan.matching("stem cell") & scan.matching("tnf alpha") & scan.window(until=2003)
    found = litrank.evidence("stem cell", "TNF-alpha", until=2003, workspace=workspace)
    assert sorted(found["id"]) == sorted(RECORDS[number]["id"] for number in numbers)
    assert found["date"].is_monotonic_increasing
    assert found["passage"].str.contains(r"\*\*stem\W*_?cell\*\*").all()

    text = "Nothing here. St. John's wort lowers TNF-α levels. Nor here."
    workspace = indexed([{"id": "5", "abstract": text}], pmids=True)
    [paper] = litrank.evidence("st john", "tnf alpha", workspace=workspace).itertuples()
    assert paper.passage == "**St. John**'s wort lowers **TNF-α** levels."
    assert paper.url == "https://pubmed.ncbi.nlm.nih.gov/5/"


def test_orders(indexed):
    planted = {"few": (3, 4), "many": (547, 1107), "b": (10, 40), "a": (10, 40), "c": (20, 80)}
    titles = [
        f"{name} key" if n < joint else name
        for name, (joint, own) in planted.items()
        for n in range(own)
    ]
    workspace = indexed(
        {"id": str(n), "title": text} for n, text in enumerate(titles + ["x"] * 40_000)
    )
    for sort, order in {
        "ratio": "few many c a b",
        "lower-bound": "many few c a b",
        "p-value": "many c a b few",
        "skim": "many c a b few",
    }.items():
        ranking = litrank.rank("key", list(planted), sort=sort, p_value=0.001, workspace=workspace)
        assert list(ranking["target"]) == order.split()
    assert ranking["p_value"][0] == 0
    assert -1000 < ranking["log10_p"][0] < -800


def test_the_rank_command(run, workspace, tmp_path):
    (tmp_path / "list.txt").write_text("G1\tt0w1|t0w2\nG2\tT0W0\nG3\t+/-\nG4\tNB\n")
    result = run("rank", "t0w0", "--targets", "list.txt", "--all", "-w", workspace, "-o", "out.tsv")
    assert "as the key phrase: T0W0" in result.err
    assert "cannot search '+/-'" in result.err
    table = pd.read_csv("out.tsv", sep="\t", keep_default_na=False)
    assert " ".join(table.columns[:9]) == (
        "rank target joint_count target_count key_phrase_count total_count ratio p_value log10_p"
    )
    assert table[["target", "target_id"]].to_numpy().tolist() == [["t0w1", "G1"], ["NB", "G4"]]
    provenance = json.loads((tmp_path / "out.tsv.provenance.json").read_text())
    assert provenance["inputs"][0]["file"] == "records.jsonl"
    assert provenance["options"]["all"] is True


@pytest.mark.parametrize(
    ("arguments", "code", "remedy"),
    [
        (["count", "a", "-w", "nowhere"], 1, "litrank index"),
        (["count", '"a'], 2, "close the quote"),
        (["count", "a", "--until", "2004-02-30"], 2, "2004-06-15"),
        (["count", "a", "--from", "2005", "--until", "2004"], 2, "swap"),
        (["count", "a", "--fields", "authors"], 2, "choose from"),
        (["rank", "a", "--targets", "empty.txt"], 1, "empty.txt"),
        (["rank", "--targets", "terms.txt"], 2, "--key-phrases"),
        (["rank", "a", "--targets", "terms.txt", "--p-value", "nan"], 2, "at most 1"),
        (["rank", "--key-phrases", "terms.txt", "--targets", "terms.txt", "--all"], 2, "--top"),
    ],
)
def test_bad_requests_get_one_line(run, workspace, tmp_path, monkeypatch, arguments, code, remedy):
    monkeypatch.setenv("LITRANK_WORKSPACE", str(workspace))
    monkeypatch.setattr(rankings, "MAX_ROWS", 100)
    (tmp_path / "empty.txt").write_text("\n")
    (tmp_path / "terms.txt").write_text("\n".join(TERMS))
    result = run(*arguments, code=code)
    assert (result.out, result.err.count("\n")) == ("", 1)
    assert remedy in result.err


def test_a_misspelt_option_is_never_ignored(workspace):
    with pytest.raises(TypeError, match="untill"):
        litrank.count("cell", untill=2003, workspace=workspace)
