"""The filter may pass what is absent, but must never hide what is there."""

import json
import random
import shutil
from itertools import product

import pytest
from oracle import Scan, counts_of

import litrank
from litrank.indexing import word_filter
from litrank.indexing.word_filter import FilterWriter, Sought, read_filter

WORDS = [f"{'longstem' * (at % 2)}{letter}" for at, letter in enumerate("abcdefghijéй中")] + ["of"]


def runs_of(words):
    return {" ".join(words[at : at + size]) for size in (1, 2, 3, 4) for at in range(len(words))}


@pytest.mark.parametrize("seed", range(5))
def test_every_run_of_words_and_every_tag_passes(seed, tmp_path, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(word_filter, "_BYTES_AT_ONCE", rng.choice([1, 7, 100]))
    vocabulary = [*WORDS, *(f"w{number}" for number in range(100))]
    words = rng.choices(vocabulary, k=2_000)
    text = "".join(word + rng.choice([" ", "   ", "\n"]) for word in words)
    every_tag = [f"{word}:{field}{use}" for word in vocabulary for field in "ta" for use in "sgpo"]
    tags = rng.sample(every_tag, 200)
    writer = FilterWriter(100 * len(text))
    writer.add(text.encode(), "  ".join(tags).encode())
    writer.write(tmp_path, ["segment"])
    cells = read_filter(tmp_path, "segment")

    present = sorted(runs_of(words))
    assert all(passed.all() for passed in Sought(present, tags).may_occur(cells))
    # Both pairs of each of these occur, so only the triples can rule it out.
    pairs = [run.split() for run in present if run.count(" ") == 1 and "of" not in run]
    absent = {f"{a} {b} {d}" for a, b in pairs[:300] for c, d in pairs if b == c} - set(present)
    passed = Sought(sorted(absent), sorted(set(every_tag) - set(tags))).may_occur(cells)
    assert all(each.mean() < 0.15 for each in passed)


def test_counts_are_the_same_with_the_filter_and_with_a_damaged_one(indexed):
    rng = random.Random(8)
    texts = (" , ".join(rng.choices(WORDS, k=rng.randrange(6))) for _ in range(30))
    records = [{"id": str(number), "title": text} for number, text in enumerate(texts)]
    phrases = [" ".join(each) for size in (1, 2, 3) for each in product(WORDS, repeat=size)]
    workspace = indexed(records)
    expected = Scan(records).counts(phrases, "c")
    del expected["c"]
    [file] = workspace.glob("index/*.filter")
    for _ in range(2):
        ranking = litrank.rank("c", phrases, all=True, literal=True, workspace=workspace)
        assert counts_of(ranking) == expected
        file.write_bytes(bytes(file.stat().st_size))
        shutil.rmtree(workspace / "cache")


@pytest.mark.parametrize("lost", [None, 1])
def test_merged_segments_hide_nothing_and_keep_a_filter_if_all_their_sources_had_one(
    lost, tmp_path
):
    rng, records, workspace = random.Random(9), [], tmp_path / "workspace"
    for day, count in enumerate([300, 5, 40, 20, 300, 8]):
        texts = (" ".join(rng.choices(WORDS, k=rng.randrange(6))) for _ in range(count))
        new = [{"id": f"{day}-{number}", "title": text} for number, text in enumerate(texts)]
        records += new
        (path := tmp_path / f"{day}.jsonl").write_text("\n".join(map(json.dumps, new)))
        litrank.index(path, workspace=workspace)
        if day == lost:
            max(workspace.glob("index/*.filter"), key=lambda file: file.stat().st_mtime_ns).unlink()
    segments, filters = (len(list(workspace.glob(f"index/*.{end}"))) for end in ("si", "filter"))
    assert segments < 4 and filters == segments - (lost is not None)
    phrases = [" ".join(each) for size in (2, 3) for each in product(WORDS, repeat=size)]
    ranking = litrank.rank("c", phrases, all=True, literal=True, workspace=workspace)
    assert counts_of(ranking) == Scan(records).counts(phrases, "c")
