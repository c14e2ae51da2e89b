"""Prepared vocabularies give what a scan gives, and spare the search."""

import json
import random
import shutil
from unittest.mock import Mock

import pytest
from oracle import Scan, counts_of, days
from pandas.testing import assert_frame_equal
from samples import random_date, random_records

import litrank
from litrank.base import cache
from litrank.base.question import Selection
from litrank.indexing.lucene import writing
from litrank.indexing.search import fetching, vocabularies
from litrank.indexing.search.scope import whole_index
from litrank.ranking import strata

ENTRIES = {
    "liver": ["hepatic organ"],
    "stem cell": ["mother cell"],
    "amberitis": ["t0w0 fever", "t0w1 fever"],
    "birchitis": ["t1w0 fever"],
    "cedaritis": [],
    "absentitis": ["never written"],
}
ALL_NAMES = {name: "|".join([name, *others]) for name, others in ENTRIES.items()}
PHRASES = "|".join(ALL_NAMES.values()).split("|")[:-2]


def records_of(rng, count, first_id):
    records = random_records(rng, count, years=(1997, 2012), first_id=first_id)
    for record in records:
        words = [*rng.sample(PHRASES, rng.randrange(4)), *["filler"] * rng.choice([0, 30, 90])]
        record["abstract"] = [text.replace("cells", "") for text in (*record["abstract"], *words)]
        record["title"], record["body"] = "A paper", []
    return records


def add(workspace, name, records):
    path = workspace.parent / name
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(writing, "_LARGEST_MERGE", 1000)  # Each file keeps a segment of its own.
        litrank.index(path, pmids=True, workspace=workspace)


def write_vocabulary(workspace, entries):
    stanzas = (
        f"[Term]\nid: X:{number}\nname: {name}\n"
        + "".join(f'synonym: "{other}" EXACT []\n' for other in others)
        for number, (name, others) in enumerate(entries.items())
    )
    (workspace / "vocabularies").mkdir(parents=True, exist_ok=True)
    (workspace / "vocabularies" / "diseases.obo").write_text("\n".join(stanzas))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Several segments, of which some hold papers that were replaced."""
    rng, workspace = random.Random(3), tmp_path_factory.mktemp("prepared") / "workspace"
    papers = []
    for number, count in enumerate([900, 400, 60]):
        repeated = rng.sample(papers, min(len(papers), 25))
        papers += (records := records_of(rng, count, len(papers) + 1))
        add(workspace, f"{number}.jsonl", records + repeated)
        write_vocabulary(workspace, ENTRIES)
    with litrank.open(workspace) as index, index.opened.commits.searcher() as searcher:
        assert len(segment_files(workspace)) == len(searcher.segments) == 3
        assert searcher.columns.size > len(papers)
    return workspace, papers


@pytest.fixture
def copy(built, tmp_path):
    return shutil.copytree(built[0], tmp_path / "workspace")


@pytest.fixture
def searched(monkeypatch):
    """The first name of each thing that Lucene is asked for."""
    asked, plan = [], fetching.Plan

    def planned(things, fields):
        asked.extend(thing.names[0].label for thing in things)
        return plan(things, fields)

    monkeypatch.setattr(fetching, "Plan", planned)
    return asked


def segment_files(workspace):
    return sorted((workspace / "cache" / "prepared").glob("*/*.segment"))


def question_of(seed):
    rng = random.Random(seed)
    ends = sorted((random_date(rng, (1996, 2013)) for _ in range(2)), key=days)
    window = dict(zip(["since", "until"], ends, strict=True))
    window = {name: end for name, end in window.items() if rng.random() < 0.6}
    return window, rng.sample(["review", "preprint"], rng.randrange(3)), rng.random() < 0.3


@pytest.mark.parametrize("seed", range(30))
def test_counts_and_strata_equal_a_scan(built, seed):
    (workspace, papers), (window, exclude, is_narrow) = built, question_of(seed)
    papers = [each for each in papers if not any(each[kind] for kind in exclude)]
    if is_narrow:
        papers = [papers[number] for number in sorted(Scan(papers).matching("t2w0"))]
    key, scan = ["t0w0", "filler", "t3w1"][seed % 3], Scan(papers)
    options = {"exclude": exclude, "within": '"t2w0"' if is_narrow else None, **window}
    ranking = litrank.rank(f'"{key}"', "diseases", all=True, workspace=workspace, **options)

    expected = scan.counts(ALL_NAMES.values(), key, **window)
    assert counts_of(ranking) == {name: expected[names] for name, names in ALL_NAMES.items()}
    inside = scan.window(**window)
    with_key = scan.matching(key) & inside
    for row in ranking.itertuples():
        margins = scan.strata(scan.matching(ALL_NAMES[row.target]) & inside, with_key, inside)
        assert row.expected_count == pytest.approx(sum(t * k / n for t, k, n in margins))
        used = {
            name: len(scan.matching(name) & with_key) for name in ALL_NAMES[row.target].split("|")
        }
        shown = {f"{name} ({count})" for name, count in used.items() if count}
        assert set(filter(None, row.matched_as.split(", "))) == shown


def test_a_timeline_equals_a_scan_of_each_year(built, monkeypatch):
    monkeypatch.setattr(strata, "_CELLS_AT_ONCE", 400)
    workspace, papers = built
    timeline = litrank.timeline(
        '"t0w0"', "diseases", all=True, until="2011-06", workspace=workspace
    )
    scan = Scan(papers)
    assert list(timeline["year"].unique()) == list(range(1997, 2012))
    for year, rows in timeline.groupby("year"):
        expected = scan.counts(ALL_NAMES.values(), "t0w0", until=min(f"{year}-12", "2011-06"))
        assert counts_of(rows) == {name: expected[names] for name, names in ALL_NAMES.items()}
        inside = scan.window(until=min(f"{year}-12", "2011-06"))
        for row in rows.itertuples():
            sets = (scan.matching(names) & inside for names in (ALL_NAMES[row.target], "t0w0"))
            margins = scan.strata(*sets, inside)
            assert row.expected_count == pytest.approx(sum(t * k / n for t, k, n in margins))


@pytest.mark.parametrize("seed", [0, 2, 3])
def test_every_table_is_the_same_without_them(built, copy, monkeypatch, seed):
    def tables(workspace):
        window, exclude, _ = question_of(seed)
        options = {"all": True, "exclude": exclude, "workspace": workspace, **window}
        yield litrank.rank(
            key_phrases=["liver", "t1w1", "amberitis"], targets="diseases", **options
        )
        yield litrank.rank("liver", "diseases", versus="birchitis", **options)
        yield litrank.timeline("liver", ["t1w0 fever", "t1w1", "cedaritis"], **options)
        yield litrank.discover("amberitis", targets="diseases", paths=True, **options)

    prepared = list(tables(built[0]))
    shutil.rmtree(copy / "cache")
    monkeypatch.setattr(vocabularies.PreparedVocabularies, "prepare", lambda *_: [])
    for one, other in zip(prepared, tables(copy), strict=True):
        assert len(one)
        assert_frame_equal(one, other, check_exact=True)
    assert not segment_files(copy)


def test_a_list_is_searched_only_for_what_no_vocabulary_has(built, searched):
    ranking = litrank.rank(
        "liver", ["mother cell", "Birchitis", "t4w2"], all=True, workspace=built[0]
    )
    assert set(searched) == {"t4w2"}
    expected = Scan(built[1]).counts(
        [ALL_NAMES["stem cell"], ALL_NAMES["birchitis"], "t4w2"], ALL_NAMES["liver"]
    )
    assert sorted(counts_of(ranking).values()) == sorted(expected.values())


def test_an_entry_may_be_in_a_list_twice(built):
    with litrank.open(built[0]) as index, index.opened.commits.searcher() as searcher:
        [vocabulary] = index.opened.lists.known(Selection())
        counts = whole_index(searcher).counts(vocabulary.terms.take([0, 1, 0, 0])).tolist()
    scan = Scan(built[1])
    names = ["liver", "stem cell", "liver", "liver"]
    assert counts == [len(scan.matching(ALL_NAMES[name])) for name in names]


def test_an_update_prepares_only_its_own_papers(built, copy):
    before = {path: path.stat().st_mtime_ns for path in segment_files(copy)}
    add(copy, "later.jsonl", later := records_of(random.Random(4), 20, 5000))
    assert len(segment_files(copy)) == 4
    assert {path: path.stat().st_mtime_ns for path in before} == before
    expected = Scan(built[1] + later).matching(ALL_NAMES["liver"])
    assert litrank.count("liver", workspace=copy) == len(expected)


def test_a_changed_vocabulary_is_prepared_when_first_ranked_and_the_old_one_goes(copy, searched):
    [old] = {path.parent for path in segment_files(copy)}
    write_vocabulary(copy, {"liver": [], "birchitis": []})
    for _ in range(2):
        litrank.rank("liver", "diseases", workspace=copy)
    assert sorted(searched) == ["birchitis", "liver"]
    litrank.index(workspace=copy)
    assert not old.exists() and len(segment_files(copy)) == 3


def test_a_read_only_workspace_searches_for_each_name_once(copy, searched, monkeypatch):
    write_vocabulary(copy, {"liver": [], "birchitis": []})
    unknown = [f"w{number}" for number in range(40)]
    litrank.rank("w0", unknown[:20], workspace=copy)  # Some sets are on disk.
    monkeypatch.setattr(cache, "write_atomically", Mock(side_effect=PermissionError))
    searched.clear()
    with litrank.open(copy) as index:
        for targets in ["diseases", unknown] * 2:
            index.rank("liver", targets)
    assert sorted(searched) == sorted(["birchitis", "liver", *unknown[20:]])


@pytest.mark.parametrize("targets", ["diseases", list(ENTRIES)])
@pytest.mark.parametrize("damage", ["a bit", "the end", "the keys"])
def test_damage_changes_no_count(copy, damage, targets, monkeypatch):
    monkeypatch.setattr(cache, "_WORTH_MAPPING", 1)  # A large file's check is remembered.
    before = litrank.rank("t0w0", targets, all=True, workspace=copy)
    path = segment_files(copy)[0]
    path = path.parent.with_suffix(".keys") if damage == "the keys" else path
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data[:100] if damage == "the end" else data)
    assert_frame_equal(litrank.rank("t0w0", targets, all=True, workspace=copy), before)


def test_no_question_pushes_them_out_of_the_cache(copy, monkeypatch):
    before = segment_files(copy)
    monkeypatch.setattr(cache, "LEAST_DISK_BYTES", 20_000)
    litrank.rank("liver", [f"filler|w{number}" for number in range(40)], workspace=copy)
    assert segment_files(copy) == before
