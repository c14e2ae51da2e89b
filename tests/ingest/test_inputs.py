"""Which inputs count, after the things that people do with their files."""

import gzip
import shutil
from pathlib import Path

import pytest
from moments import spread, states_during
from samples import article, full_text, write_pubmed

import litrank

FAULTS = Path(__file__).parent.parent / "faults"
ROWS = ["1,aspirin,first", "2,heparin,second", "3,warfarin,third"]


def corpus(name, rows=ROWS, header="id,title,abstract", end="\n"):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    data = "".join(line + end for line in [header, *rows]).encode()
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


def stored():
    return len(list(Path("workspace/corpus").iterdir()))


@pytest.fixture
def p(run):
    run("index", corpus("p.csv"))
    return Path("p.csv")


@pytest.mark.parametrize(
    ("name", "rows", "end"),
    [
        ("moved/p.csv.gz", ROWS, "\n"),
        ("renamed.csv", ROWS, "\r\n"),
        ("extended.csv", [*ROWS, "4,insulin,fourth"], "\n"),
        ("edited.csv", [*ROWS[:2], "3,warfarin,other"], "\n"),
    ],
)
def test_a_corpus_under_another_name_replaces_itself(p, name, rows, end):
    p.unlink()
    assert litrank.index(corpus(name, rows, end=end)) == len(rows)
    assert stored() == 1


def test_a_moved_corpus_with_another_paper_under_an_id_is_added_and_named(run, p):
    p.unlink()
    said = run("index", corpus("q.csv", [*ROWS[:2], "3,coumarin,other"])).err
    assert "litrank remove p." in said
    assert "1 added, 2 merged" in said


def test_a_link_is_the_same_corpus(p):
    Path("link.csv").symlink_to(p)
    assert litrank.index("link.csv") == 3
    corpus(p, [*ROWS, "4,insulin,fourth"])
    assert litrank.index(["link.csv", p]) == 4
    corpus(p, ROWS[:2])
    assert litrank.index("link.csv") == 2
    assert stored() == 1


def test_a_gzipped_copy_does_not_hold_back_edits(run):
    corpus("p.csv")
    corpus("p.csv.gz")
    assert "passed over 1 copy" in run("index", ".").err
    corpus("p.csv", [*ROWS, "4,insulin,fourth"])
    assert litrank.index(".") == 4
    corpus("p.csv", ["1,aspirin,changed", "2,enoxaparin,second", ROWS[2]])
    assert "0 added, 0 merged, 3 replaced, 1 removed" in run("index", ".").err
    assert litrank.count("changed|enoxaparin") == 2
    assert litrank.index("p.csv.gz") == 5  # A copy that is named is wanted.


def test_a_selection_saved_beside_a_corpus_takes_nothing_from_it(p):
    p.unlink()
    assert litrank.index(corpus("selection.csv", ROWS[:2])) == 3


def test_options_for_one_file_never_change_another(run):
    write_pubmed(Path("in/nlm.xml"), article(1, "aspirin"))
    first = corpus("in/first.csv")
    assert litrank.index("in", pmids=True) == 3
    corpus("in/second.csv", ["1,01/02/2004,insulin"], "id,date,note")
    corpus(first, [*ROWS, "4,digoxin,fourth"])
    said = run("index", "in", "--date-order", "day-first", "--text-column", "note").err
    assert "first.csv: still read with the options first given" in said
    assert litrank.info()["documents"] == 5
    assert litrank.count("second|fourth|insulin") == 3


def test_options_follow_their_corpus_and_naming_it_adds_to_them(run):
    write_pubmed(Path("nlm.xml"), article(1, "aspirin"))
    litrank.index(["nlm.xml", corpus("p.csv", header="id,title,note")], pmids=True)
    assert litrank.index("p.csv", text_columns="note") == 3
    Path("p.csv").unlink()
    assert litrank.index(corpus("q.csv.gz", [*ROWS, "4,a,fourth"], "id,title,note", "\r\n")) == 4
    assert litrank.count("second|fourth") == 2
    # Other papers under that name are not read with its options.
    assert litrank.index(corpus("q.csv.gz", ["1,quagga,x", "2,okapi,y"])) == 6


def test_other_papers_under_a_used_name_are_added(run, p):
    write_pubmed(Path("efetch.xml"), *(article(pmid, "old") for pmid in (11, 12, 13)))
    corpus("search.csv", ["21,a", "22,b", "23,c"], "pmid,title")
    assert litrank.index(".") == 9
    write_pubmed(Path("efetch.xml"), article(13, "new"), article(14, "new"))
    corpus("search.csv", ["22,b", "23,c", "24,d"], "pmid,title")
    corpus(p, ["1,quagga,x", "2,okapi,y", "3,dugong,z"])
    said = run("index", ".").err
    assert said.count("added beside the records that were read from this name before") == 3
    assert (litrank.info()["documents"], litrank.count("new")) == (14, 2)
    assert "several inputs" in run("remove", p, code=1).err
    [older] = [word.strip("`") for word in said.split() if word.startswith("p.")]
    assert litrank.remove(older) == 11
    assert litrank.count("quagga|aspirin") == 1


def test_a_file_can_return_to_an_earlier_name_and_state(p):
    p.unlink()
    litrank.index(corpus("p.csv.gz"))
    Path("p.csv.gz").unlink()
    assert litrank.index(corpus(p)) == 3
    assert litrank.index(corpus(p, ["1,quagga,x"])) == 4
    assert litrank.index(corpus(p)) == 4


def test_the_workspace_and_results_are_not_read(run, p):
    Path("workspace/vocabularies").mkdir()
    corpus("workspace/vocabularies/drugs.csv", ["9,insulin,x"])
    Path("hits.tsv").write_text(run("evidence", "aspirin").out)
    Path("list.txt").write_text("aspirin\nheparin\n")
    Path("ranks.tsv").write_text(run("rank", "first", "--targets", "list.txt", "--all").out)
    Path("checks.tsv").write_text(run("check", "list.txt").out)
    run("evidence", "heparin", "-o", "hits.xlsx")
    Path("hits.xlsx.provenance.json").unlink()
    for given in ("workspace", "workspace/corpus", "workspace/vocabularies/drugs.csv"):
        assert litrank.index(given) == 3
    said = run("index", ".").err
    assert "passed over 4 result(s) of litrank" in said
    assert "3 documents" in said


def test_a_corpus_in_the_place_of_a_result_is_read(run, p):
    run("evidence", "aspirin", "-o", "hits.csv")
    corpus("hits.csv", ["7,quagga,x"])
    assert litrank.index(".") == 4


def test_files_that_are_not_read_are_counted_and_named(run):
    shutil.copytree(FAULTS / "08-folder", "in")
    for number in range(7):
        Path(f"in/paper{number}.pdf").write_text("%PDF")
    Path("in/self").symlink_to("self")
    Path("in/up").symlink_to("..")
    said = run("index", "in").err
    assert "3 documents" in said
    [line] = [line for line in said.splitlines() if "passed over 7 file(s) in PDF" in line]
    assert "paper0.pdf" in line
    assert "and 2 more" in line
    assert "passed over 1 file(s) of a kind" in said


def test_the_users_files_in_a_workspace_survive(run):
    names = ["skipped.tsv", "verified.txt", "staging/a.txt", "retired/a.txt", "vocabularies/a.txt"]
    for name in names:
        Path("mine", name).parent.mkdir(parents=True, exist_ok=True)
        Path("mine", name).write_text("mine")
    Path("in").mkdir()
    Path("in/PMC1.xml").write_text("<article>")
    corpus("in/p.csv")
    assert "listed in" in run("index", "in", "-w", "mine").err
    Path("mine/cache").mkdir(exist_ok=True)
    Path("mine/cache/a.txt").write_text("mine")
    corpus("in/p.csv", ROWS[:2])
    run("index", "in", "-w", "mine")
    run("count", "aspirin", "-w", "mine")
    assert {Path("mine", name).read_text() for name in [*names, "cache/a.txt"]} == {"mine"}
    Path("other/cache").mkdir(parents=True)
    Path("other/cache/a.txt").write_text("mine")
    assert "not a workspace" in run("index", "in", "-w", "other", code=1).err


def test_a_workspace_may_share_its_folder_with_its_inputs(run):
    corpus("p.csv")
    assert litrank.index(".", workspace=".") == litrank.index(".", workspace=".") == 3


def test_files_of_two_years_get_a_notice(run):
    run("index", write_pubmed(Path("pubmed26n0001.xml"), article(1)))
    said = run("index", write_pubmed(Path("pubmed27n0005.xml"), article(2))).err
    assert "different years are mixed (2026, 2027)" in said


def test_many_files_give_few_lines(run):
    for number in range(60):
        corpus(f"{number}/record.csv", [f"1,title {number},x"], "id,title,note")
    said = run("index", ".").err.splitlines()
    assert len(said) < 25
    assert said[-1] == "60 documents in the index"


def test_remove_takes_a_file_a_folder_or_a_name(run, p):
    corpus("more/a.csv", ["1,quagga,x"])
    corpus("more/b.csv", ["1,okapi,x"])
    Path("pmc").mkdir()
    for number in (1, 2, 3):
        Path(f"pmc/PMC{number}.xml").write_text(full_text(number, f"m{number}"))
    write_pubmed(Path("pubmed25n0001.xml"), article(1, "old"))
    write_pubmed(Path("pubmed25n0002.xml"), article(1, "new"))
    assert litrank.index(".") == 9
    assert "not an input" in run("remove", p, "absent.csv", code=1).err
    assert "1 replaced, 0 removed" in run("remove", "pubmed25n0002.xml").err
    assert (litrank.count("old"), litrank.count("aspirin")) == (1, 1)
    assert litrank.remove("pmc/PMC2.xml") == 8
    assert litrank.count("m1|m3") == 2
    assert litrank.remove("a.csv") == 7
    shutil.rmtree("more")
    assert litrank.remove(["more", "pmc"]) == 4
    assert litrank.remove([p, "pubmed25n0001.xml"]) == 0 == stored() == litrank.count("old")
    assert litrank.index(".") == 7


def test_a_kill_while_inputs_replace_each_other_loses_nothing(p, tmp_path):
    litrank.index([corpus("moved.csv", ["1,okapi,x"]), corpus("reused.csv", ["1,dugong,x"])])
    corpus(p, ROWS[1:])
    Path("moved.csv").unlink()
    files = [p, corpus("moved.csv.gz", ["1,okapi,x"]), corpus("reused.csv", ["1,quagga,x"])]
    folder = tmp_path / "states"
    for state in spread(states_during(lambda: litrank.index(files), "workspace", folder)):
        assert litrank.count("okapi|dugong|heparin", workspace=state) == 3
        assert litrank.index(files, workspace=state) == 5
        assert len(list(state.glob("corpus/*"))) == 4
