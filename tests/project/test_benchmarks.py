"""The benchmarks' generators and peers have the properties that the figures rest on."""

import gzip
import io
import json
import re
from collections import Counter

import corpora
import pandas as pd
import peers
import pytest
import sentences
import synthetic
import xml_inputs
from figures import faster, under, within
from measure import SLOW_SECONDS, Usage, script, typical

import litrank
from litrank.ingesting.corpus.document import Deletion
from litrank.ingesting.readers.pubmed import read_records
from litrank.terms.text.tokens import tokenize

FACTORS = [f"ZQ{number}" for number in range(2000)]
DRUGS = [f"DRUG{number} SODIUM 0.5ML/AMPOULE FORTE" for number in range(500)]
TITLES = ["Zinc in heart failure", 'A "quoted" title', "Failure of the heart"]
SENTENCES = [
    "Heart failure was rare (p < 0.05) in R&D staff.",
    "TNF-α and IL-6 rose with zinc.",
    "Zinc sulfate did not help.",
    *(f"Patient {number} of the cohort was seen again after a year." for number in range(30)),
]


@pytest.fixture(scope="module")
def lists(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    (folder / synthetic.FACTORS).write_text("\n".join(FACTORS))
    (folder / synthetic.DRUGS).write_text("\n".join(DRUGS))
    return folder


@pytest.fixture(scope="module")
def model(lists):
    return synthetic.make_model(lists)


@pytest.fixture(scope="module")
def records(model):
    return records_of(model, 0, range(1, 20_001))


@pytest.fixture(scope="module")
def words(records):
    return [tokenize(f"{record['title']} {record['abstract']}") for record in records]


@pytest.fixture(scope="module")
def sentence_model(tmp_path_factory):
    abstract = "\n ".join([*SENTENCES, "Some <i>markup</i> is here."])
    lines = (json.dumps({"title": title, "abstract": abstract}) for title in TITLES)
    path = tmp_path_factory.mktemp("sources") / "abstracts.jsonl.gz"
    path.write_bytes(gzip.compress("\n".join(lines).encode()))
    return sentences.make_model([path])


def records_of(model, stream, ids):
    return list(map(json.loads, b"".join(corpora.json_lines(model, stream, ids)).splitlines()))


def read_xml(path):
    return list(read_records(io.BytesIO(gzip.decompress(path.read_bytes()))))


def test_a_small_corpus_is_a_prefix_of_a_large_one_with_the_same_seed(lists, tmp_path):
    def corpus(name, documents, seed):
        model = synthetic.make_model(lists, seed)
        paths = corpora.write_corpus(tmp_path / name, documents, lambda: model, 100)
        return b"".join(gzip.decompress(path.read_bytes()) for path in paths).splitlines()

    large = corpus("large", 300, 0)
    assert [json.loads(line)["id"] for line in large] == [str(n) for n in range(1, 301)]
    assert len({json.loads(line)["title"] for line in large}) == 300
    assert corpus("small", 100, 0) == large[:100] != corpus("other", 100, 1)


def test_lengths_and_dates_are_spread_like_pubmed(records, words):
    assert 135 < sum(map(len, words)) / len(records) < 165
    assert 0.28 < sum(not record["abstract"] for record in records) / len(records) < 0.38
    dates = sorted(record["date"] for record in records)
    assert dates[0] < "1950" < "2005" < dates[len(dates) // 2] < "2012" < "2024" < dates[-1]
    assert set(map(len, dates)) == {4, 7, 10}


def test_synthetic_text_is_sentences(records):
    for record in records[:2000]:
        for text in filter(None, (record["title"], record["abstract"])):
            assert re.fullmatch(r"(?:[A-Za-z0-9]+\.? )*[A-Za-z0-9]+\.", text)
    assert sum(record["title"][0].islower() for record in records) < 0.01 * len(records)


def test_the_vocabulary_follows_zipf_and_heaps(words):
    counts = Counter(word for document in words for word in document)
    ordered = sorted(counts.values(), reverse=True)
    assert 7 < ordered[99] / ordered[999] < 13
    quarter = {word for document in words[: len(words) // 4] for word in document}
    assert 1.7 < len(counts) / len(quarter) < 2.5


def test_names_are_planted_with_a_heavy_tail_and_true_associations(model, words):
    counts = Counter(word for document in words for word in set(document))
    hits = sorted(counts[name.lower()] for name in FACTORS)
    assert hits[len(hits) // 3] == 0 and hits[-1] > 100
    assert 0.01 < counts["insulin"] / len(words) < 0.03
    texts = [" ".join(document) for document in words]
    assert 0 < sum("embryonic stem cell" in text for text in texts) < counts["embryonic"] / 3
    assert any("sodium 0 5ml ampoule forte" in text for text in texts)
    key = list(synthetic.KEY_PHRASES).index("breast cancer")
    name = model.phrases[model.associated[key][0]].decode().lower()
    with_name = [text for text in texts if f" {name} " in text]
    assert sum("breast cancer" in text for text in with_name) >= 5


def test_updates_revise_add_and_delete(model, tmp_path):
    changes = [xml_inputs.update_ids(10_000, 200, number) for number in range(2)]
    assert changes[0] == xml_inputs.update_ids(10_000, 200, 0)
    xml_inputs.write_updates(model, changes, tmp_path)
    new = []
    for path, (held, deleted) in zip(sorted(tmp_path.glob("*.gz")), changes, strict=True):
        read = read_xml(path)
        assert [int(record.id) for record in read[:200]] == held
        assert all(record.date and record.title for record in read[:200])
        assert read[200:] == [Deletion(str(pmid), 1) for pmid in deleted] != []
        new += [pmid for pmid in held if pmid > 10_000]
    assert new == list(range(10_001, 10_101))


def test_copies_differ_only_in_their_ids(model, tmp_path):
    xml_inputs.write_updates(model, [(range(1, 6), ())], tmp_path)
    originals = list(tmp_path.glob("*.gz"))
    (folder := tmp_path / "copies").mkdir()
    xml_inputs.copy_pubmed(originals, 3, folder)
    copies = [record for path in sorted(folder.glob("*.gz")) for record in read_xml(path)]
    assert len({record.id for record in copies}) == 15
    assert [r.title for r in copies] == [r.title for r in read_xml(originals[0])] * 3


def test_bounds_are_judged_in_the_right_direction():
    met = faster("", 1, 2, 2), within("", 1.2, 1, 1.3), under("", 1, 2)
    missed = faster("", 1, 1.9, 2), within("", 1.4, 1, 1.3), under("", 2, 2)
    assert [figure.result for figure in met + missed] == ["met"] * 3 + ["missed"] * 3
    assert faster("", 1, 2).result == within("", 1, 2).result == ""


def test_a_quick_command_is_a_median_of_three_and_a_slow_one_runs_once():
    def typical_of(*walls):
        runs = (Usage(wall, 0, 0, "") for wall in walls)
        usage = typical(lambda: next(runs))
        return usage.wall, usage.method

    assert typical_of(3, 1, 2) == (2, "median of 3")
    assert typical_of(SLOW_SECONDS + 1) == (SLOW_SECONDS + 1, "one run")


def test_documents_are_made_of_whole_real_sentences(sentence_model):
    records = records_of(sentence_model, 0, range(1, 3001))
    assert records == records_of(sentence_model, 0, range(1, 3001))
    assert records != records_of(sentence_model, 1, range(1, 3001))
    assert [record["id"] for record in records] == [str(n) for n in range(1, 3001)]
    assert {record["title"] for record in records} == set(TITLES)
    abstracts = [record["abstract"] for record in records if record["abstract"]]
    assert {part for text in abstracts for part in re.split(r"(?<=\.) ", text)} == set(SENTENCES)
    tokens = sum(len(tokenize(f"{record['title']} {record['abstract']}")) for record in records)
    assert 135 < tokens / len(records) < 165


def test_updates_carry_real_sentences_unchanged(sentence_model, tmp_path):
    xml_inputs.write_updates(sentence_model, [(range(1, 51), ())], tmp_path)
    [path] = tmp_path.glob("*.gz")
    assert any(SENTENCES[0] in "".join(record.abstract) for record in read_xml(path))


@pytest.mark.parametrize(
    ("engine", "year"), [("lucene", 2004), ("tantivy", 2004), ("tantivy", None)]
)
def test_tuned_peers_count_as_a_scan_does(sentence_model, tmp_path, engine, year):
    inputs = corpora.write_corpus(tmp_path / "inputs", 300, lambda: sentence_model, 300)
    if engine == "lucene":
        litrank.index(*inputs, workspace=tmp_path / "workspace")
        index = tmp_path / "workspace" / "index"
    else:
        pytest.importorskip("tantivy")
        (index := tmp_path / "index").mkdir()
        script("peer_tantivy.py", index, *inputs)
    # The last phrase occurs only across the end of a title.
    targets = [["zinc"], ["tnf alpha", "zinc sulfate", "nowhere"], ["nowhere"], ["title patient"]]
    job = {"key_phrase": "heart failure", "year": year, "targets": targets}
    (tmp_path / "job.json").write_text(json.dumps(job))
    usage = script("peer_tuned.py", engine, index, tmp_path / "job.json", 2)

    texts = [
        " | ".join(["", *(" ".join(tokenize(record[part])) for part in ("title", "abstract")), ""])
        for record in records_of(sentence_model, 0, range(1, 301))
        if not year or int(record["date"][:4]) <= year
    ]
    key, *found = (
        {at for at, text in enumerate(texts) if any(f" {phrase} " in text for phrase in phrases)}
        for phrases in (["heart failure"], *targets)
    )
    expected = [[len(each & key), len(each), len(key), len(texts)] for each in found]
    assert json.loads(usage.output)["counts"] == expected
    assert 0 < expected[1][0] < expected[1][1] < len(texts)


def test_one_differing_count_fails_the_comparison():
    ours = pd.DataFrame([["a", 1, 2, 3, 9], ["b", 0, 1, 3, 9]], columns=["target", *peers.COUNTS])
    assert peers.same_counts("", ours, ours[::-1]).result == "met"
    for theirs in (ours[:1], ours.assign(joint_count=[1, 1])):
        assert peers.same_counts("", ours, theirs).result == "missed"
