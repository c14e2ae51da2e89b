import base64
import gzip
import io
import json
import random
import shutil
import sys

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from samples import random_records

import litrank

TERMS = [f"t{topic}w{word}" for topic in range(6) for word in range(3)]
ONTOLOGY = "format-version: 1.2\n" + "".join(
    f"\n[Term]\nid: X:{number}\nname: {name}\nis_a: X:99\n" for number, name in enumerate(TERMS)
)
FILES = {
    "lists/table.csv": "gene,other,change\n"
    + "".join(f"{term},{TERMS[-at]},{at / 4 if at else 'NA'}\n" for at, term in enumerate(TERMS)),
    "lists/latin.txt": "\n".join([*TERMS, "t1w1", "café, naïve déjà vu", "+++"]),
    "lists/aliases.txt": "t1w0|NANOG\n",
    "lists/x.obo": ONTOLOGY,
    "lists/many.toml": 'key_phrases = ["t0w0", "t1w0"]\ntargets = "latin.txt"\nvia = "latin.txt"\n'
    "until = 2003\n",
    "lists/x.toml": 'key_phrase = "t0w0"\ntargets = "latin.txt"\nknown = ["t0w1"]\nuntil = 2005\n'
    'synonyms = "aliases.txt"\np_value = 0.01\n',
}
RANK = (
    "rank t0w0 --targets lists/table.csv --column gene --synonyms lists/aliases.txt "
    "--all --from 2001"
)
QUESTIONS = {
    RANK: "html tsv csv json table png svg pdf xlsx",
    "rank t0w0 --p-value 0.01 --until 2005": "html",
    "rank t0w0 --versus t3w0 --targets words --p-value 0.01": "html",
    "rank t0w0 --targets - --all": "xlsx",
    "rank t0w0 --targets words --synonyms - --all": "tsv",
    "rank --key-phrases lists/latin.txt --targets words --exclude reviews": "html",
    "timeline t0w0 --targets lists/latin.txt --within t0w1|t0w2|of --p-value 0.01": "xlsx",
    "discover t0w0 --via lists/table.csv --via-column other --targets lists/table.csv "
    "--column gene --until 2004 --check-later --paths --p-value 0.01": "html",
    "discover t0w0 --targets words --p-value 0.01": "tsv",
    "evidence t0w1 t0w0 --order best --top 9": "ris",
    "evidence t0w1 t0w0 --via t0w2 --from 2003": "html",
    "evidence t0w1 t0w0 --targets lists/table.csv --column gene": "tsv",
    "check lists/latin.txt --key-phrase t0w0": "xlsx",
    "link t0w0 --ontology lists/x.obo --terms lists/latin.txt --until 2005": "html xlsx",
    "reproduce lists/many.toml": "html",
    "reproduce lists/x.toml": "html table",
}


def write_records(path, seed, count, first_id):
    records = random_records(random.Random(seed), count, first_id=first_id)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replay")
    litrank.index(
        write_records(folder / "base.jsonl", 1, 600, 1), pmids=True, workspace=folder / "w"
    )
    (folder / "w" / "vocabularies").mkdir(exist_ok=True)
    (folder / "w" / "vocabularies" / "words.txt").write_bytes(
        FILES["lists/latin.txt"].encode("cp1252")
    )
    return folder / "w"


@pytest.fixture
def saved(workspace, tmp_path):
    """The provenance file of a ranking."""
    table = litrank.rank("t0w0", TERMS, all=True, workspace=workspace)
    litrank.save(table, tmp_path / "first.csv")
    return tmp_path / "first.csv.provenance.json"


def edit(file, change):
    record = json.loads(file.read_text())
    change(record)
    file.write_text(json.dumps(record))


def test_each_command_is_replayed_from_a_snapshot(run, workspace, tmp_path, monkeypatch):
    original = tmp_path / "original"
    litrank.snapshot(original, workspace=workspace)
    (tmp_path / "lists").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_bytes(text.encode("cp1252"))
    results = []
    for number, (question, formats) in enumerate(QUESTIONS.items()):
        for format in formats.split():
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"t0w1|liver\nSox2\n")))
            results.append(name := f"{number}.{format}")
            run(*question.split(), "-w", original, "-o", name)
            assert format != "tsv" or len(pd.read_csv(name, sep="\t")), question
    run("snapshot", "frozen", "-w", original)

    shutil.rmtree(tmp_path / "lists")
    (original / "vocabularies" / "words.txt").write_text("other\n")
    for number in range(20):  # Each update revises old papers and adds new ones.
        update = write_records(tmp_path / f"update{number}.jsonl", number, 10, 590 + 5 * number)
        litrank.index(update, pmids=True, workspace=original)
    shutil.rmtree(original / "index")
    litrank.index(workspace=original)

    for name in reversed(results):  # Other questions now find the cache empty.
        said = run("reproduce", f"{name}.provenance.json", "-w", "frozen", "-o", f"again{name}").err
        assert "byte for byte" in said
        for ending in ("", ".provenance.json"):
            first, again = (tmp_path / f"{start}{name}{ending}" for start in ("", "again"))
            assert again.read_bytes() == first.read_bytes(), first
    refusal = run("reproduce", "0.tsv.provenance.json", "-w", original, "-o", "no.tsv", code=1).err
    assert "added: update0.jsonl, update1.jsonl, update10.jsonl" in refusal
    assert "and 10 more" in refusal
    assert not (tmp_path / "no.tsv").exists()


def test_lists_from_python_are_replayed(workspace, tmp_path):
    frame = pd.DataFrame({"gene": TERMS, "change": [float("inf"), None, *range(len(TERMS) - 2)]})
    options = {"all": True, "synonyms": {"t0w1": ["liver"]}, "workspace": workspace}
    for targets in (frame, iter(TERMS), {"stem": ["t0w2"], "t0w1": []}):
        table = litrank.rank("t0w0", targets, **options)
        litrank.save(table, tmp_path / "t.xlsx")
        again = litrank.reproduce(tmp_path / "t.xlsx.provenance.json", workspace=workspace)
        assert_frame_equal(again, table, check_exact=True)
        assert again.attrs == table.attrs


def test_a_pipe_gets_the_first_format_and_another_can_be_chosen(run, workspace, saved, tmp_path):
    command = ("reproduce", saved, "-w", workspace)
    assert run(*command).out == (tmp_path / "first.csv").read_text()
    assert len(json.loads(run(*command, "--format", "json").out)) == len(pd.read_csv("first.csv"))
    assert "an input" in run(*command, "-o", "first.csv", code=2).err
    assert "one provenance file" in run(*command, "hepatocyte", code=2).err


def test_only_the_provenance_file_holds_a_list(workspace, tmp_path):
    names = [f"{random.Random(number).getrandbits(64):x}" for number in range(3000)]
    sizes = []
    for targets in (TERMS, TERMS + names, "words"):
        litrank.save(litrank.rank("t0w0", targets, workspace=workspace), tmp_path / "t.html")
        sizes.append(
            [(tmp_path / f"t.html{end}").stat().st_size for end in ("", ".provenance.json")]
        )
    (page, sidecar), (large_page, large_sidecar), _ = sizes
    assert large_page < page + 500
    assert sidecar + 20_000 < large_sidecar < sidecar + 100_000
    record = json.loads((tmp_path / "t.html.provenance.json").read_text())
    assert record["replay"]["question"]["lists"]["targets"]["data"] is None


def test_inputs_that_differ_are_named(run, workspace, saved):
    def change(record):
        record["inputs"] = [{"file": "base.jsonl", "md5": "0"}, {"file": "lost.xml", "md5": "1"}]

    edit(saved, lambda record: record["inputs"][0].update(file="renamed.jsonl"))
    run("reproduce", saved, "-w", workspace)
    edit(saved, change)
    said = run("reproduce", saved, "-w", workspace, code=1).err
    assert "missing: lost.xml; changed: base.jsonl" in said


def test_other_bytes_are_never_passed_off_as_the_same(run, workspace, tmp_path, caplog):
    litrank.save(litrank.rank("t0w0", TERMS, all=True, workspace=workspace)[:1], tmp_path / "t.tsv")
    file = tmp_path / "t.tsv.provenance.json"
    assert "edited in Python" in run("reproduce", file, "-w", workspace, code=1).err
    edit(file, lambda record: record.update(version="0.1.9"))
    assert len(litrank.reproduce(file, workspace=workspace)) > 1
    assert "made by litrank 0.1.9" in caplog.text


def packed(data):
    return {"file": "x", "md5": None, "data": base64.b64encode(data).decode()}


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ({"arguments": {"key_phrase": "t0w0", "targets": "secret.txt"}, "lists": {}}, "damaged"),
        ({"arguments": {"key_phrase": "t0w0", "synonyms": "secret.txt"}}, "damaged"),
        ({"lists": {"targets": {"file": "secret.txt", "md5": None, "data": None}}}, "not in"),
        ({"arguments": {"key_phrase": "t0w0", "workspace": "."}}, "no option 'workspace'"),
        ({"command": "link", "arguments": {"page": "secret.txt"}, "lists": {}}, "no option 'page'"),
        ({"command": "link", "arguments": {}, "lists": {}}, "damaged"),
        ({"command": "reproduce", "arguments": {"configs": "secret.txt"}}, "damaged"),
        ({"command": "close"}, "damaged"),
        ({"arguments": {"key_phrase": "t0w0", "top": "many"}}, "whole number"),
        ({"lists": {"targets": packed(b"not gzip")}}, "damaged"),
        ({"lists": {"targets": packed(gzip.compress(b"t0w1"))}}, "damaged"),
        ({"lists": {"targets": packed(gzip.compress(b"t0w1")[:-9])}}, "damaged"),
        ({"lists": []}, "not a provenance file"),
    ],
)
def test_a_changed_file_is_refused_and_opens_no_path(run, workspace, saved, question, cause):
    secret = saved.with_name("secret.txt")
    secret.write_text("t0w1|t0w2\n")
    edit(saved, lambda record: record["replay"]["question"].update(question))
    refused = run("reproduce", saved, "-w", workspace, code=1)
    assert cause in refused.err
    assert (refused.out, secret.read_text()) == ("", "t0w1|t0w2\n")


def test_what_cannot_be_replayed_says_why(run, workspace, saved):
    edit(saved, lambda record: (record.pop("replay"), record.update(version="0.1.0")))
    assert "litrank 0.1.0 did not keep" in run("reproduce", saved, "-w", workspace, code=1).err
    for text in ("[]", saved.read_text()[:50], ""):
        saved.write_text(text)
        assert saved.name in run("reproduce", saved, "-w", workspace, code=1).err


def test_a_provenance_file_names_no_folder(workspace, tmp_path):
    (folder := tmp_path / "private").mkdir()
    (folder / "table.csv").write_text("name,change\nt0w1,1\nt0w1,1\n,2\n+++,3\n")
    table = litrank.rank("t0w0", folder / "table.csv", workspace=workspace)
    litrank.save(table, tmp_path / "r.tsv")
    text = (tmp_path / "r.tsv.provenance.json").read_text()
    held = gzip.decompress(
        base64.b64decode(json.loads(text)["replay"]["question"]["lists"]["targets"]["data"])
    )
    assert b"table.csv" in held
    assert b"private" not in held + text.encode()
