"""The server's bounds: on a question's cost, on waiting, on connections and on the cache."""

import gzip
import io
import json
import socket
import threading
import time
import zipfile
from concurrent.futures import Future, ThreadPoolExecutor
from functools import wraps

import openpyxl
import pytest
from served import served

import litrank
from litrank.api.limits import MOST, SMALL
from litrank.api.open_index import QUESTIONS
from litrank.base import cache
from litrank.base.budget import require
from litrank.base.progress import awaited, watching
from litrank.base.workspace import Workspace
from litrank.indexing.search import searcher
from litrank.ranking import kinderminer
from litrank.web import answers, connections, lanes

GENES = ["NANOG", "SOX2", "GATA4"]
OBO = "format-version: 1.2\n\n[Term]\nid: GO:1\nname: heart\n"


@pytest.fixture(scope="module")
def workspace(indexed):
    titles = (f"the {GENES[n % 3]} heart w{n % 40}" for n in range(1000))
    folder = indexed({"id": f"d{n}", "date": "2000", "title": t} for n, t in enumerate(titles))
    (folder / "vocabularies").mkdir(exist_ok=True)
    (folder / "vocabularies" / "many.txt").write_text("\n".join(terms(30)))
    (folder / "vocabularies" / "tiny.obo").write_text(OBO)
    return folder


def terms(size, pattern="w{}"):
    return [pattern.format(n) for n in range(size)]


def lowered(monkeypatch, cost, most):
    monkeypatch.setitem(MOST, cost, most)
    monkeypatch.setitem(SMALL, cost, most / 2)


def zipped(content):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as to:
        to.writestr("sheet.xml", content)
    return stream.getvalue()


@pytest.mark.parametrize("name", ["big.txt", "big.gz", "big.xlsx"])
def test_an_upload_is_judged_by_its_content(client, monkeypatch, name):
    lowered(monkeypatch, "bytes", 1_000_000)
    lines, long = b"a\n" * 300_000, b"a" * 1_000_001
    for content, cause in (
        (lines, "200,000 terms"),
        (gzip.compress(lines), "200,000 terms"),
        (gzip.compress(long), "unpacked"),
        (zipped(long), "unpacked"),
        (gzip.compress(zipped(long)), "unpacked"),
    ):
        response = client.post("api/lists", params={"file": name}, data=content)
        assert (response.status_code, cause in response.json()["error"]) == (413, True)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ({"targets": terms(200_001)}, "200,000 terms"),
        ({"targets": terms(100_000, "a|b|c|d|e|f|g|h|i|w{}")}, "400,000 names"),
        ({"targets": terms(1_001), "key_phrases": terms(500, "k{}"), "all": True}, "500,000 rows"),
        ({"targets": terms(4_500), "key_phrases": terms(4_500, "k{}")}, "20,000,000 pairs"),
        ({"targets": GENES, "synonyms": ["many"] * 6}, "5 lists"),
    ],
    ids=["terms", "names", "rows", "pairs", "synonyms"],
)
def test_a_ranking_is_refused_before_any_counting(client, monkeypatch, question, cause):
    monkeypatch.delattr(kinderminer, "count_tables")
    key = {} if "key_phrases" in question else {"key_phrase": "heart"}
    assert cause in client.ask("rank", 413, **question | key)["error"]


WIDE = "gene," + ",".join(terms(30, "c{}")) + "\n" + "\n".join(terms(30, "w{},1"))
ALIASES = {"text": "symbol\taliases\nNANOG\t" + "|".join(terms(20, "alias{}"))}
IN_A_PROCESS = {"text": "\n".join(terms(3000, "a long name|another {}"))}


@pytest.mark.parametrize(
    ("cost", "most", "command", "question"),
    [
        ("names", 100, "check", {"terms": terms(10, "NANOG|w{}"), "synonyms": ALIASES}),
        ("names", 100, "check", {"terms": terms(60, '"the" AND "w{}"')}),
        ("names", 100, "check", {"terms": terms(10, "word " * 200 + "{}")}),
        ("names", 4000, "check", {"terms": IN_A_PROCESS}),
        ("matches", 0.1, "rank", {"key_phrase": "w1", "targets": terms(20, "the|x{}")}),
        ("matches", 0.1, "rank", {"key_phrase": "w1", "targets": terms(20, '"the" OR "y{}"')}),
        ("key phrases", 0.1, "rank", {"key_phrases": terms(20, "the|z{}"), "targets": GENES}),
        ("pairs", 20, "discover", {"source": "w1", "via": "many", "targets": GENES}),
        ("rows", 20, "check", {"terms": "many"}),
        ("rows", 20, "link", {"ontology": "tiny", "top": 30}),
        ("cells", 500, "check", {"terms": {"text": WIDE}}),
        ("cells", 500, "check", {"terms": ["w" * 1999 + end for end in "abcdefghij"]}),
        (
            "papers",
            40,
            "rank",
            {"key_phrase": "(w1 OR w2) NOT zz", "targets": "many", "relations": True},
        ),
        ("papers", 500, "link", {"ontology": "tiny"}),
    ],
)
def test_a_small_request_is_judged_by_its_cost(client, monkeypatch, cost, most, command, question):
    with monkeypatch.context() as patch:
        lowered(patch, cost, most)
        assert f"takes {most:,} " in client.ask(command, 413, **question)["error"]
    client.ask(command, **question)


def test_the_empty_cells_of_a_workbook_count(client, monkeypatch):
    lowered(monkeypatch, "cells", 500)
    book = openpyxl.Workbook()
    book.active["A1"], book.create_sheet()["ZZ1"] = "NANOG", "far"
    book.save(stream := io.BytesIO())
    upload = client.post("api/lists?file=a.xlsx", data=stream.getvalue()).json()
    assert "500 cells" in client.ask("check", 413, terms=upload)["error"]


def test_a_vocabulary_may_have_any_number_of_names(client, monkeypatch):
    lowered(monkeypatch, "names", 10)
    assert len(client.ask("check", terms="many", literal=True)["rows"]) == 30


def test_too_many_papers_are_refused(client, monkeypatch):
    monkeypatch.setattr(answers, "MOST_LISTED_PAPERS", 2)
    assert "2 papers" in client.ask("evidence", 413, target="NANOG")["error"]
    assert len(client.ask("evidence", target="NANOG", top=2)["rows"]) == 2


def test_the_bodies_of_all_requests_share_one_limit(workspace, monkeypatch):
    monkeypatch.setattr(lanes, "MOST_HELD_BYTES", 100)
    with served(workspace) as client:
        client.ask("count", 429, term="a" * 100)
        assert [client.ask("count", term="the".ljust(60))["count"] for _ in "ab"] == [1000, 1000]


def sent(client, path, question):
    """A connection whose request is on its way."""
    body = json.dumps(question)
    connection = socket.create_connection(("127.0.0.1", client.port), timeout=30)
    head = f"Host: localhost\r\nAuthorization: Bearer {client.token}\r\nContent-Length: {len(body)}"
    connection.sendall(f"POST /{path} HTTP/1.1\r\n{head}\r\n\r\n{body}".encode())
    return connection


@pytest.mark.parametrize("lane", ["questions", "large"])
def test_waiting_is_bounded_and_the_work_of_a_client_that_left_is_dropped(
    workspace, monkeypatch, lane
):
    monkeypatch.setitem(lanes.LANES, lane, (1, 2))
    started, dropped, rank = [], threading.Event(), QUESTIONS["rank"]

    @wraps(rank)
    def endless(index, **question):
        require("rows", MOST["rows"] if lane == "large" else 0)
        started.append(question["key_phrase"])
        try:
            for _ in range(3000):
                rank(index, **question)
        except Exception:
            dropped.set()
            raise

    monkeypatch.setitem(QUESTIONS, "rank", endless)

    def send(key):
        connection = sent(client, "api/rank", {"key_phrase": key, "targets": GENES})
        for _ in range(3):  # These also let the request arrive.
            assert client.ask("count", term="the")["count"] == 1000
        return connection

    with served(workspace) as client:
        running, waiting = send("heart"), send("other")
        assert "too many" in client.ask("rank", 429, key_phrase="a", targets=GENES)["error"]
        if lane == "large":
            client.ask("check", terms=GENES)
        waiting.close()
        client.ask("count", term="NANOG")
        running.close()
        assert dropped.wait(30)
        assert len(client.ask("check", terms=GENES)["rows"]) == 3
        assert started == ["heart"]


@pytest.mark.parametrize("pattern", ["the|a{}", '"the" OR "b{}"'])
def test_no_pack_is_written_once_the_client_has_left(workspace, monkeypatch, pattern):
    for module in ("weighing", "searcher"):
        monkeypatch.setattr(f"litrank.indexing.search.{module}.POSTINGS_AT_ONCE", 2000)

    def packs():
        return len(list((workspace / "cache").rglob("*.sets")))

    def leave_after_three():
        if packs() >= before + 3:
            raise ConnectionError

    before = packs()
    with watching(leave_after_three), pytest.raises(ConnectionError):
        litrank.rank("w1", terms(40, pattern), workspace=workspace)
    assert packs() == before + 3


def test_another_process_is_not_awaited_once_the_client_has_left():
    with watching(lambda: 1 / 0), pytest.raises(ZeroDivisionError):
        awaited(Future())


def test_a_small_cache_and_small_batches_change_no_count(workspace, monkeypatch):
    monkeypatch.setattr(cache, "LEAST_DISK_BYTES", size := 200_000)
    monkeypatch.setattr(searcher, "NAMES_AT_ONCE", 7)
    sizes, write = [], cache.Cache.write

    def measured(*arguments):
        write(*arguments)
        sizes.append(sum(path.stat().st_size for path in (workspace / "cache").rglob("*.*")))

    monkeypatch.setattr(cache.Cache, "write", measured)
    targets = terms(40, "the|c{}") + terms(40, '"w{}" AND "NANOG"')
    table = litrank.rank("heart", targets, all=True, workspace=workspace)
    right = [1000] * 40 + [len([n for n in range(0, 1000, 3) if n % 40 == w]) for w in range(40)]
    assert sorted(table["target_count"]) == sorted(right)
    assert size / 2 < max(sizes) <= size


def test_writers_that_share_a_cache_keep_it_within_its_size_together(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "LEAST_DISK_BYTES", 100_000)

    def fill(writer):
        own = cache.Cache(Workspace.at(tmp_path), ())
        for number in range(20):
            own.write(f"lists/{writer}.{number}", bytes(9_000))

    with ThreadPoolExecutor(4) as writers:
        list(writers.map(fill, range(4)))
    assert 8 <= len(list((tmp_path / "cache" / "lists").iterdir())) <= 10


def test_idle_connections_are_closed_and_a_long_question_is_not(workspace, monkeypatch):
    monkeypatch.setattr(connections, "IDLE_SECONDS", 0.1)
    monkeypatch.setitem(QUESTIONS, "info", wraps(QUESTIONS["info"])(lambda _: slow_and_long()))

    def slow_and_long():
        time.sleep(0.4)
        return {"text": "a" * 30_000_000}

    with served(workspace) as client, sent(client, "api/info", {}) as deaf:
        for start in (b"", b"POST /api/count HTTP/1.1\r\n"):
            with socket.create_connection(("127.0.0.1", client.port), timeout=30) as idle:
                idle.sendall(start)
                assert idle.recv(1) == b""
        assert len(client.ask("info")["text"]) == 30_000_000
        deaf.recv(1, socket.MSG_PEEK)
        time.sleep(0.5)
        assert 0 < len(deaf.makefile("rb").read()) < 30_000_000
