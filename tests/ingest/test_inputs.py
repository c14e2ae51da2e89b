"""Which inputs count, after the things that people do with their files."""

import gzip
import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest
from moments import spread, states_during
from samples import FAULTS, article, full_text, write_pubmed

import litrank
from litrank.ingesting.corpus import columns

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


def ten_papers(name, title="Teh use of drug", text="Teh results", more=""):
    rows = [f"{n},2020,{title} d{n},{text} for d{n}{more and ',' + more}" for n in range(10)]
    return corpus(name, rows, f"id,year,title,abstract{more and ',journal'}")


@pytest.mark.parametrize(
    "edit", [{"title": "The use of drug"}, {"text": "The results"}, {"more": "J"}]
)
@pytest.mark.parametrize(
    ("name", "original"),
    [
        ("a.csv", None),
        ("a.csv", "a_backup.csv"),
        ("a_v2.csv", None),
        ("a_v2.csv", "a_old.csv"),
        ("a_v2.csv", "a.csv"),
    ],
)
def test_an_edit_of_every_row_doubles_nothing(run, edit, name, original):
    litrank.index(first := ten_papers("a.csv"))
    first.rename(original) if original else first.unlink()
    ten_papers(name, **edit)
    said = run("index", ".").err
    assert "0 added" in said
    assert "0 removed" in said
    assert litrank.index(".") == 10
    assert litrank.count("the") == (0 if "more" in edit else 10)


@pytest.mark.parametrize("name", ["a.csv", "a_v2.csv"])
def test_a_table_of_texts_alone_is_known_after_an_edit_of_every_row(run, name):
    rows = [f"{n},Teh drug d{n} was given to all patients for {n} years" for n in range(10)]
    litrank.index(corpus("a.csv", rows, "id,text"))
    assert litrank.index(corpus(name, [row.replace("Teh", "The") for row in rows], "id,text")) == 10
    assert litrank.count("the drug") == 10


def test_two_tables_of_filled_in_forms_stay_apart(run):
    form = "The patient was admitted to the ward with {}, and went home again in good health"
    for name in ("a", "b"):
        rows = [f'{n},Discharge summary,"{form.format(name * n)}"' for n in range(1, 4)]
        documents = litrank.index(corpus(f"{name}.csv", rows))
    assert documents == 6


def test_a_backup_that_turns_up_later_is_an_old_version(run):
    litrank.index(ten_papers("a.csv"))
    litrank.index(
        corpus("a.csv", ["0,2020,Teh use of drug d0,x"], "id,year,title,abstract"), replace=True
    )
    ten_papers("backup.csv")
    assert "passed over 1 copy" in run("index", ".").err
    assert litrank.index("backup.csv") == 1
    assert litrank.index("backup.csv", keep=True) == 11


@pytest.mark.parametrize("name", ["search.csv", "narrower.csv"])
@pytest.mark.parametrize(("answer", "documents"), [("--replace", 1), ("--keep", 10)])
def test_a_narrower_search_gets_a_question(run, name, answer, documents):
    rows = [f"{pmid},paper {pmid}" for pmid in range(1, 11)]
    litrank.index(corpus("search.csv", rows, "pmid,title"))
    Path("search.csv").unlink()
    corpus(name, rows[:1], "pmid,title")
    for command in ("index", "ingest"):
        [line] = run(command, name, code=1).err.splitlines()
        assert all(part in line for part in ("9 of the 10", "search.csv", "--replace", "--keep"))
        assert (litrank.index(), stored()) == (10, 1)
    assert "not both" in run("index", name, "--replace", "--keep", code=2).err
    run("index", name, answer)
    assert litrank.index(name) == documents
    assert litrank.index(corpus(name, [rows[0], "11,more"], "pmid,title")) == documents + 1


def test_a_copy_of_a_file_in_question_waits_with_it(run, p):
    corpus("copy.csv", ROWS[:2])
    corpus(p, ROWS[:2])
    run("index", ".", code=1)
    assert litrank.index(".", replace=True) == 2
    assert stored() == 1


def test_a_backup_does_not_take_the_place_of_an_input_in_question(run, p):
    litrank.index(corpus("backup.csv"))
    p.unlink()
    corpus("narrower.csv", ROWS[:2])
    run("index", ".", code=1)
    assert litrank.index(".", replace=True) == 2


def test_a_file_that_lacks_the_abstracts_gets_a_question(run, p):
    corpus(p, [row.rpartition(",")[0] for row in ROWS], "id,title")
    assert "3 of the 3" in run("index", p, code=1).err
    assert litrank.count("second") == 1


def test_overlapping_exports_take_work_in_proportion(run, monkeypatch):
    def tables_read(files):
        def save(numbers):
            for n in numbers:
                rows = [f"{pmid},paper {pmid}" for pmid in (1, 2, 3, 4, n + 10)]
                corpus(f"{files}/{n}.csv", rows, "pmid,title")
            return litrank.index(str(files), workspace=f"workspace{files}")

        save(range(files))
        with monkeypatch.context() as patch:
            patch.setattr(columns, "_read", counted := Mock(wraps=columns._read))
            assert save(range(files, 2 * files)) == 2 * files + 4
        return counted.call_count

    assert tables_read(40) < 4.5 * tables_read(10)


def test_a_link_is_the_same_corpus(p):
    Path("link.csv").symlink_to(p)
    assert litrank.index("link.csv") == 3
    corpus(p, [*ROWS, "4,insulin,fourth"])
    assert litrank.index(["link.csv", p]) == 4
    corpus(p, ROWS[:2])
    assert litrank.index("link.csv", replace=True) == 2
    assert stored() == 1


def test_a_gzipped_copy_does_not_hold_back_edits(run):
    corpus("p.csv")
    corpus("p.csv.gz")
    assert "passed over 1 copy" in run("index", ".").err
    corpus("p.csv", [*ROWS, "4,insulin,fourth"])
    assert litrank.index(".") == 4
    corpus("p.csv", ["1,aspirin,changed", "2,enoxaparin,second", ROWS[2]])
    assert "0 added, 0 merged, 3 replaced, 1 removed" in run("index", ".", "--replace").err
    assert litrank.count("changed|enoxaparin") == 2
    assert litrank.index("p.csv.gz") == 3


def test_a_selection_saved_beside_a_corpus_takes_nothing_from_it(p):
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
    assert litrank.index(corpus("q.csv.gz", ["1,quagga,x", "2,okapi,y"]), keep=True) == 6


def test_other_papers_under_a_used_name_can_be_added(run, p):
    write_pubmed(Path("efetch.xml"), *(article(pmid, "old") for pmid in (11, 12, 13)))
    corpus("search.csv", ["21,a", "22,b", "23,c"], "pmid,title")
    assert litrank.index(".") == 9
    write_pubmed(Path("efetch.xml"), article(13, "new"), article(14, "new"))
    corpus("search.csv", ["22,b", "23,c", "24,d"], "pmid,title")
    corpus(p, ["1,quagga,x", "2,okapi,y", "3,dugong,z"])
    assert run("index", ".", code=1).err.count("--keep") == 3
    run("index", ".", "--keep")
    assert (litrank.info()["documents"], litrank.count("new")) == (14, 2)
    said = run("remove", p, code=1).err
    older, _ = [word for word in said.split() if word.startswith("p.")][-2:]
    assert litrank.remove(older) == 11
    assert litrank.count("quagga|aspirin") == 1


def test_a_file_can_return_to_an_earlier_name_and_state(p):
    p.unlink()
    litrank.index(corpus("p.csv.gz"))
    Path("p.csv.gz").unlink()
    assert litrank.index(corpus(p)) == 3
    assert litrank.index(corpus(p, ["1,quagga,x"]), replace=True) == 1
    assert litrank.index(corpus(p), replace=True) == 3


def test_the_workspace_and_results_are_not_read(run, p):
    Path("workspace/vocabularies").mkdir()
    corpus("workspace/vocabularies/mine.csv", ["9,insulin,x"])
    Path("hits.tsv").write_text(run("evidence", "aspirin").out)
    Path("list.txt").write_text("aspirin\nheparin\n")
    Path("ranks.tsv").write_text(run("rank", "first", "--targets", "list.txt", "--all").out)
    Path("checks.tsv").write_text(run("check", "list.txt").out)
    run("evidence", "heparin", "-o", "hits.xlsx")
    Path("hits.xlsx.provenance.json").unlink()
    for given in ("workspace", "workspace/corpus", "workspace/vocabularies/mine.csv"):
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
    run("index", "in", "-w", "mine", "--replace")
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


@pytest.mark.parametrize(("answer", "documents", "files"), [("replace", 4, 3), ("keep", 6, 5)])
def test_a_kill_while_inputs_replace_each_other_loses_nothing(
    p, tmp_path, answer, documents, files
):
    def index(**options):
        return litrank.index(paths, **{answer: True}, **options)

    litrank.index([corpus("moved.csv", ["1,okapi,x"]), corpus("reused.csv", ["1,dugong,y"])])
    corpus(p, ROWS[1:])
    Path("moved.csv").unlink()
    paths = [p, corpus("moved.csv.gz", ["1,okapi,x"]), corpus("reused.csv", ["1,quagga,z"])]
    for state in spread(states_during(index, "workspace", tmp_path / "states")):
        assert litrank.count("okapi|dugong|heparin", workspace=state) in (2, 3)
        assert index(workspace=state) == documents
        assert len(list(state.glob("corpus/*"))) == files
