"""The paper's tables from a planted corpus, the scores of a back-test, and bad configs."""

import hashlib
import io
import json
import re
from fractions import Fraction

import pandas as pd
import planted
import pytest
from conftest import ROOT

import litrank

COUNTS = ["target", "joint_count", "target_count"]
PRINTED = "89731c64e33eb8897535718647c1ac26d47d57cb8de609e1825fec86f80f25b2"
"""The checksum of all rows of the paper's four tables."""
OWN = 'key_phrase = "heart"\ntargets = "genes.txt"\nknown = ["b", "D", "Z"]\nuntil = 2004\n'


@pytest.fixture(scope="module")
def paper(indexed):
    return indexed(planted.records())


@pytest.fixture(scope="module")
def lists(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    for name in ("all_tfs.txt", "all_charlesdrugs.txt"):
        (folder / name).write_text("\n".join(planted.targets(name)))
    return folder


@pytest.fixture(scope="module")
def small(indexed):
    """Ratios run A > B > C > D, popularity runs the other way, and E is not significant."""
    titles = ["heart A B C D"] * 20 + ["B"] * 5 + ["C"] * 10 + ["D"] * 15 + ["E"] * 400
    dated = [("2004", title) for title in titles] + [("2005", "heart D")] * 200
    return indexed({"id": str(n), "date": d, "title": t} for n, (d, t) in enumerate(dated))


@pytest.fixture
def config(tmp_path):
    (tmp_path / "genes.txt").write_text("A\nB\nC\nD\nE\n")

    def write(text=OWN, encoding="utf-8"):
        (tmp_path / "own.toml").write_bytes(text.encode(encoding))
        return tmp_path / "own.toml"

    return write


def assert_is_the_published_table(ours, name):
    rows = planted.CONFIGS[name]["published"]["rows"]
    assert sorted(ours[COUNTS].to_numpy().tolist()) == sorted(row[:3] for row in rows)
    # Row for row the same ratio: only ties may stand in another order.
    assert [Fraction(*pair) for pair in ours[COUNTS[1:]].to_numpy().tolist()] == [
        Fraction(joint, count) for _, joint, count, _ in rows
    ]
    ratios = dict(zip(ours["target"], ours["ratio"], strict=True))
    misprinted = {row[0] for row in rows if abs(ratios[row[0]] - row[3]) > 0.000501}
    assert misprinted == ({"LHX2", "HOXD9"} if name == "embryonic-stem-cell" else set())


def read_tsv(text):
    return pd.read_csv(io.StringIO(text), sep="\t")


def test_rank_prints_table_1a_among_decoys(run, paper, lists):
    arguments = ["embryonic stem cell", "--targets", lists / "all_tfs.txt", "-w", paper]
    arguments += ["--test", "fisher"]
    table = read_tsv(run("rank", *arguments, "--until", "2004").out)
    assert_is_the_published_table(table, "embryonic-stem-cell")
    assert planted.LATE in set(read_tsv(run("rank", *arguments).out)["target"])


def test_reproduce_gives_all_four_tables(run, paper, lists):
    result = run("reproduce", "--lists", lists, "-w", paper)
    table = read_tsv(result.out)
    assert list(table["experiment"].unique()) == planted.NAMES
    for name, rows in table.groupby("experiment"):
        assert_is_the_published_table(rows, name)
        theirs = rows[[f"paper_{column}" for column in (*COUNTS, "ratio")]].to_numpy().tolist()
        assert theirs == planted.CONFIGS[name]["published"]["rows"]
        assert [theirs[rank - 1][0] for rank in rows["paper_rank"]] == list(rows["target"])
    assert list(table[table["known"]]["target"][:3]) == ["NANOG", "POU5F1", "SOX2"]
    assert (
        f"average precision {(1 / 1 + 2 / 4 + 3 / 12) / 6:.3f}; ranks: MYC unranked" in result.err
    )


def test_the_papers_own_lists_give_the_tables_too(paper, shared_data):
    table = litrank.reproduce(lists=shared_data / "lists", workspace=paper)
    for name in planted.NAMES:
        assert_is_the_published_table(table[table["experiment"] == name], name)
    assert not any(e["scores"]["not_listed"] for e in table.attrs["provenance"]["experiments"])


def checksum(rows):
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()


def test_the_configs_hold_the_papers_numbers():
    configs = planted.CONFIGS.values()
    assert checksum([row for config in configs for row in config["published"]["rows"]]) == PRINTED
    assert [(config["key_phrase"], config.get("until")) for config in configs] == [
        ("embryonic stem cell", 2004),
        ("cardiomyocyte", 2008),
        ("hepatocyte", 2009),
        ("hypoglycemia", None),
    ]


def test_the_checksum_is_that_of_the_tables_as_printed(shared_data):
    text = (shared_data.parent / "papers" / "kinderminer.txt").read_text()
    printed = re.findall(r"^\*?(.+)\t(\d+)\t(\d+)\t([\d.]+)$", text, re.MULTILINE)
    rows = [[name, int(joint), int(count), float(ratio)] for name, joint, count, ratio in printed]
    assert (len(rows), checksum(rows)) == (110, PRINTED)


@pytest.mark.parametrize("way", ["table", "pipe", "provenance", "page"])
def test_scores_and_caveats_reach_the_user(run, small, lists, tmp_path, way):
    arguments = ["reproduce", "hepatocyte", "--lists", lists, "-w", small]
    if way == "table":
        text = run(*arguments, "--format", "table").out
    elif way == "pipe":
        text = run(*arguments).err
    else:
        run(*arguments, "-o", "out.html")
        text = (
            tmp_path / ("out.html" if way == "page" else "out.html.provenance.json")
        ).read_text()
        text = text.partition("<details")[0]
    text = " ".join(text.replace("_", " ").split())
    for part in ("Run on 650 documents", "too small to compare", "Europe PMC", "popularity"):
        assert part in text
    assert "average precision" in text
    assert re.search(r"recall at.{0,900} ?0\.571", text)


def test_scores_beside_popularity(small, config, caplog):
    table = litrank.reproduce(config(OWN.replace('"D"', '"C"') + "top = 3"), workspace=small)
    assert table[["target", "known"]].to_numpy().tolist() == [
        ["A", False],
        ["B", True],
        ["C", True],
    ]
    assert not list(table.filter(like="paper"))
    [experiment] = table.attrs["provenance"]["experiments"]
    assert experiment["scores"]["methods"] == {
        "ranking": {
            "ranks": [2, 3, None],
            "recall_at": {"3": 2 / 3},
            "average_precision": (1 / 2 + 2 / 3) / 3,
        },
        "popularity": {
            "ranks": [4, 3, None],
            "recall_at": {"3": 1 / 3},
            "average_precision": (1 / 3 + 2 / 4) / 3,
        },
    }
    assert "count as misses: Z" in caplog.text
    assert experiment["warning"] is None
    assert not table.attrs["provenance"]["notes"]


def test_an_experiment_is_the_ranking_of_its_options(small, config, tmp_path):
    (tmp_path / "genes.txt").write_text("G1\tA\nG2\tB|bb\nG3\tD\nG4\tE\n")
    text = (
        OWN.replace('"b"', '"bb"').replace("2004", "2005-12-31")
        + 'sort = "p-value"\np_value = 0.05'
    )
    table = litrank.reproduce(config(text), workspace=small)
    ranking = litrank.rank(
        "heart", tmp_path / "genes.txt", sort="p-value", p_value=0.05, workspace=small
    )
    pd.testing.assert_frame_equal(table[list(ranking)], ranking, check_dtype=False)
    assert list(table[table["known"]]["target"]) == ["D", "B"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_config_from_windows_gives_the_same(small, config, encoding):
    clean = litrank.reproduce(config(), workspace=small)
    text = re.sub(r'"(.*?)"', r"“\1”", OWN).replace("\n", " \r\n")
    pd.testing.assert_frame_equal(litrank.reproduce(config(text, encoding), workspace=small), clean)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (OWN + "untill = 2003", "unknown key `untill`"),
        (OWN + 'top = "ten"', "key `top`"),
        (OWN + "top = 0", "key `top`"),
        (OWN + 'sort = "best"', "key `sort`"),
        (OWN + '[published]\nsource = "x"\nrows = [["A", 1.5, 2, 0.5]]', "`published.rows[0][1]`"),
        (OWN.replace('key_phrase = "heart"', ""), "missing required key `key_phrase`"),
        (OWN.replace("2004", '"2004-13"'), "`until` = 2004-13"),
        (OWN + "top =", "not TOML"),
        (OWN.replace("genes", "all_tfs"), "litrank download lists"),
    ],
)
def test_a_bad_config_names_the_file_and_the_key(run, small, config, text, cause):
    result = run("reproduce", config(text), "-w", small, code=1)
    assert (result.out, result.err.count("\n")) == ("", 1)
    assert "own.toml: " in result.err
    assert cause in result.err


def test_a_list_beside_the_config_comes_first_and_is_never_overwritten(
    run, small, config, tmp_path
):
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists" / "genes.txt").write_text("E\n")
    arguments = ["reproduce", config(), "--lists", "lists", "-w", small, "--format", "json"]
    assert len(json.loads(run(*arguments).out)) == 4
    assert "an input" in run(*arguments, "-o", "genes.txt", code=2).err


def test_the_demo_names_only_drugs_of_its_list(small):
    table = litrank.reproduce(sorted((ROOT / "demo").glob("*.toml")), workspace=small)
    assert [e["scores"]["not_listed"] for e in table.attrs["provenance"]["experiments"]] == [[]]
