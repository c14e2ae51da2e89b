"""Counts on a real index, against a brute-force scan and against plain Lucene."""

import random

import pytest
from oracle import Scan, counts_of, days
from samples import random_date, random_records

import litrank
from litrank.indexing.lucene.jvm import lucene, start

RECORDS = random_records(random.Random(7), 1500)
TARGETS = ["stem cell", "cell cell", "cells", "tnf-alpha|nanog", "the stem of", "t0w1", "absent"]
FIELDS = ["title", "abstract", "body", "keywords", "mesh"]


@pytest.fixture(scope="module")
def workspace(indexed):
    return indexed(RECORDS)


@pytest.mark.parametrize("seed", range(40))
def test_counts_equal_a_scan(workspace, seed):
    rng = random.Random(seed)
    ends = sorted((random_date(rng), random_date(rng)), key=days)
    window = {
        name: end for name, end in zip(["since", "until"], ends, strict=True) if rng.random() < 0.6
    }
    fields = rng.sample(FIELDS, rng.randint(1, 4))
    exclude = rng.sample(["review", "preprint", "retracted"], rng.randrange(3))
    scan = Scan([r for r in RECORDS if not any(r[kind] for kind in exclude)], fields)
    ranking = litrank.rank(
        "liver",
        TARGETS,
        all=True,
        workspace=workspace,
        fields=fields,
        exclude=exclude,
        literal=seed % 2 == 0,
        **window,
    )
    assert counts_of(ranking) == scan.counts(TARGETS, "liver", **window)


def test_expressions_and_backgrounds(workspace):
    scan = Scan(RECORDS)
    a, b, c, d = map(scan.matching, ["nanog", "stem cell", "liver", "sox2"])
    for term, expected in {
        '"NANOG" AND ("stem cell" OR "liver") NOT "sox2"': (a & (b | c)) - d,
        '"NANOG" OR "stem cell" AND NOT "liver"': a | (b - c),
        "nanog": a,
    }.items():
        assert litrank.count(term, workspace=workspace) == len(expected)
    ranking = litrank.rank("liver", TARGETS, within="nanog", all=True, workspace=workspace)
    assert counts_of(ranking) == Scan(RECORDS[number] for number in a).counts(TARGETS, "liver")


def test_what_a_window_leaves_out_is_reported(run, workspace):
    undated = sum(not record["date"] for record in RECORDS)
    vague = sum(record["date"] in ("2001", "2004", "2004-06") for record in RECORDS)
    result = run("count", "cell", "--from", "2001-02", "--until", "2004-06-20", "-w", workspace)
    assert f"{undated} undated document(s), and {vague} document(s) dated only" in result.err
    assert "dated only" not in run("count", "cell", "--until", "2004", "-w", workspace).err


def test_pyserini_opens_the_index_and_plain_lucene_agrees(workspace):
    start()  # Before pyserini would.
    from pyserini.index.lucene import LuceneIndexReader

    opened = LuceneIndexReader(str(workspace / "index"))
    assert opened.stats()["documents"] == len(RECORDS)
    assert opened.convert_internal_docid_to_collection_docid(0) == "1"
    searcher = lucene("search.IndexSearcher")(opened.reader)
    parser = lucene("queryparser.classic.QueryParser")(
        "contents", lucene("analysis.core.WhitespaceAnalyzer")()
    )
    for phrase in ["stem cell", "nanog", "of the liver"]:
        expected = searcher.count(parser.parse(f'+"{phrase}" +date:[2002 TO 2004-12-31]'))
        assert litrank.count(phrase, since=2002, until=2004, workspace=workspace) == expected > 0


def test_sets_of_every_density_cross_from_lucene(indexed):
    def title(number):
        steps = [step for step in (1, 2, 16, 17, 70_000) if number % step == 0]
        return " ".join(f"every{step}" for step in steps) + " late" * (number > 135_000)

    records = [{"id": str(number), "title": title(number)} for number in range(140_000)]
    targets = ["every1", "every16", "every17", "every70000", "late"]
    ranking = litrank.rank("every2", targets, all=True, workspace=indexed(records))
    assert counts_of(ranking) == Scan(records).counts(targets, "every2")


def test_excluding_what_is_not_marked_says_so(run, workspace):
    said = run("count", "cell", "--exclude", "reviews,errata", "--literal", "-w", workspace).err
    assert said == "note: --exclude errata leaves out nothing: no document is marked as such\n"
