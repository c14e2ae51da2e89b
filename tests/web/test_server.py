"""The JSON API against the command line, and what the server refuses."""

import io
import json
import random
import shlex
import shutil
import signal
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest
import soak
from conftest import ROOT
from served import Client, served

import litrank
from litrank.api.open_index import QUESTIONS as SERVED
from litrank.api.requests import kind_of
from litrank.base.declaring import options_of
from litrank.base.files import delete
from litrank.web import uploads
from litrank.web.command_lines import command_line
from litrank.web.limits import MOST_BYTES

GENES = ["NANOG", "SOX2", "GATA4"]
OBO = "format-version: 1.2\n\n[Term]\nid: GO:1\nname: pluripotency\n"


@pytest.fixture(scope="module")
def workspace(indexed):
    titles = ["NANOG keeps pluripotency in the embryonic stem cell"] * 15
    titles += ["SOX2 and pluripotency"] * 12 + ["GATA4 in the heart"] * 9 + ["other"] * 400
    records = ({"id": f"d{n}", "date": str(2000 + n % 4), "title": t} for n, t in enumerate(titles))
    folder = indexed(records)
    (folder / "vocabularies").mkdir(exist_ok=True)
    for name, text in {"all_tfs.txt": "\n".join(GENES), "tiny.obo": OBO}.items():
        (folder / "vocabularies" / name).write_text(text)
    (folder.parent / "secret.txt").write_text("SECRET\n")
    return folder


QUESTIONS = {
    "rank": {"key_phrase": "stem cell", "targets": "all_tfs", "until": 2002, "all": True},
    "timeline": {"key_phrase": "stem cell", "targets": "all_tfs", "fields": ["title", "body"]},
    "discover": {"source": "stem cell", "via": "tiny", "targets": "all_tfs", "symbols": False},
    "evidence": {"target": "-NANOG", "key_phrase": "stem cell", "order": "newest", "top": 4},
    "check": {"terms": "all_tfs"},
    "link": {"query": "NANOG", "ontology": "tiny", "method": "literal"},
    "reproduce": {"configs": ["embryonic-stem-cell"]},
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_rows_equal_those_of_the_command_that_the_site_shows(
    client, run, workspace, name, tmp_path
):
    folder = workspace / "vocabularies"
    own = {
        "reproduce": {"configs": "embryonic-stem-cell", "lists": str(folder)},
    }
    with litrank.open(workspace) as index:
        _, _, *words = shlex.split(
            command_line(index.opened, name, QUESTIONS[name] | own.get(name, {}))
        )
    (tmp_path / workspace.name).symlink_to(workspace)
    run(name, "-o", "out.json", *words)
    answer = client.ask(name, **QUESTIONS[name])
    assert answer["rows"]
    assert answer["rows"] == json.loads((tmp_path / "out.json").read_text())
    written = json.loads((tmp_path / "out.json.provenance.json").read_text())
    del written["replay"]
    assert answer["provenance"] == written


def test_count_and_info_equal_the_commands(client, run, workspace):
    assert {*QUESTIONS, "count", "info"} == set(SERVED)
    printed = run("count", "pluripotency", "--until", 2001, "-w", workspace).out
    assert client.ask("count", term="pluripotency", until=2001) == {
        "count": int(printed),
        "notices": [],
    }
    assert "matches no document" in client.ask("count", term="absent")["notices"][0]
    facts = json.loads(run("info", "-w", workspace, "--format", "json").out)
    assert client.ask("info") == facts | {"workspace": workspace.name, "notices": []}


@pytest.mark.parametrize("format", ["tsv", "xlsx", "html", "pdf"])
def test_a_download_has_the_bytes_of_a_saved_file(client, workspace, tmp_path, format):
    litrank.save(
        litrank.rank(**QUESTIONS["rank"], workspace=workspace), tmp_path / "x", format=format
    )
    response = client.post(f"api/rank?format={format}", json=QUESTIONS["rank"])
    assert response.content == (tmp_path / "x").read_bytes()


def test_uploads_and_pasted_text_are_read_as_files_are(client):
    book = openpyxl.Workbook()
    for row in [("gene", "fold"), *((gene, 1.5) for gene in GENES)]:
        book.active.append(row)
    book.save(stream := io.BytesIO())
    text = "gene;fold\r\n" + "".join(f"{gene};1,5\r\n" for gene in GENES)
    files = {"de.xlsx": stream.getvalue(), "../../de.csv": text.encode("utf-16")}
    lists = [client.post("api/lists", params={"file": n}, data=d).json() for n, d in files.items()]
    assert "/" not in lists[1]["file"]
    for targets in (GENES, {"text": "\n".join(GENES)}, *lists):
        rows = client.ask("rank", key_phrase="stem cell", targets=targets, all=True)["rows"]
        assert {row["target"]: row["target_count"] for row in rows} == {
            "NANOG": 15,
            "SOX2": 12,
            "GATA4": 9,
        }
    broken = client.post("api/lists?file=x.xlsx", data=b"no workbook").json()
    assert client.ask("check", 422, terms=broken)["error"].startswith("x.xlsx: ")


def test_the_oldest_upload_makes_room(client, monkeypatch):
    monkeypatch.setattr(uploads, "MOST_KEPT_FILES", 1)
    first, _ = (client.post("api/lists", data=gene).json() for gene in GENES[:2])
    assert "upload it again" in client.ask("check", 404, terms=first)["error"]


def test_no_request_can_name_a_file(client, workspace, monkeypatch):
    monkeypatch.chdir(workspace.parent)
    secret = str(workspace.parent / "secret.txt")
    tried = set()
    for name, question in QUESTIONS.items():
        options = options_of(getattr(litrank, name))
        paths = [key for key, each in options.items() if kind_of(each) != "value"]
        for key in [*paths, "page", "output"]:
            tried.add(key)
            for value in (secret, "secret.txt", "../../secret.txt", "-", {"upload": secret}):
                response = client.post(f"api/{name}", json=question | {key: value})
                assert response.status_code in (400, 404), (name, key, value)
    assert {"targets", "via", "synonyms", "ontology", "configs", "lists", "workspace"} <= tried
    for question in ({"terms": [secret]}, {"terms": GENES, "synonyms": [secret]}):
        assert "SECRET" not in client.post("api/check", json=question).text


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("api/count", b"{", 400, "JSON object"),
        ("api/count", b"[" * 100_000, 400, "JSON object"),
        ("api/count", b"{}", 400, "needs `term=`"),
        ("api/count", b'{"term": "a", "untill": 2000}', 400, "takes no 'untill'"),
        ("api/count", b'{"term": "a", "until": "soon"}', 400, "`until=soon`"),
        ("api/count", b'{"term": 5}', 400, "give text"),
        ("api/evidence?format=png", b'{"target": "a"}', 400, "choose from"),
        ("api/index", b"{}", 404, "openapi.json"),
        ("api/count", b" " * (MOST_BYTES + 1), 413, "10 MB"),
        ("api/count", iter([b" " * MOST_BYTES, b"{}"]), 413, "10 MB"),
    ],
    ids=lambda value: str(value)[:20] if isinstance(value, str | int) else "",
)
def test_bad_requests_get_one_line(client, path, body, status, cause):
    response = client.post(path, data=body)
    assert response.status_code == status
    assert cause in response.json()["error"]


def test_odd_values_for_every_described_option_give_no_500(client):
    values = [
        0,
        -1,
        10**30,
        1e308,
        0.5,
        True,
        "",
        " ",
        "\0",
        '"',
        "a|",
        "9" * 5000,
        [],
        [""],
        [1],
        {},
    ]
    paths = client.get("openapi.json").json()["paths"]
    chance = random.Random(1)
    for name, question in (QUESTIONS | {"count": {"term": "a"}}).items():
        schema = paths[f"/api/{name}"]["post"]["requestBody"]["content"]["application/json"]
        described = schema["schema"]["properties"]
        assert described.keys() == options_of(getattr(litrank, name)).keys() - {
            "workspace",
            "lists",
        }
        for key in described:
            for value in chance.sample(values, 3):
                response = client.post(f"api/{name}", json=question | {key: value})
                assert response.status_code < 500, (name, key, value)


def test_the_pages_of_other_sites_are_refused_and_those_behind_a_proxy_are_not(client):
    proxied = {"Host": "lab.example", "Origin": "https://lab.example:8443"}
    for headers, status in (
        ({"Origin": client.address.rstrip("/")}, 200),
        ({"Host": "lab.example"}, 200),
        (proxied | {"Sec-Fetch-Site": "same-origin"}, 200),
        (proxied | {"Host": "lab.example:8443"}, 200),
        (proxied | {"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ):
        assert client.post("api/info", headers=headers).status_code == status, headers
    assert "Host $http_host" in client.post("api/info", headers=proxied).json()["error"]


def test_even_this_machine_needs_the_token(client):
    with Client(client.port, None) as other:
        for path in ("", "openapi.json", "api/vocabularies", "?token=wrong", "?token=é"):
            assert other.get(path).status_code == 401
        assert other.post("api/info", headers={"Authorization": "Bearer "}).status_code == 401
        assert "LITRANK_TOKEN" in other.ask("info", 401)["error"]
        entered = other.get(f"?token={client.token}", allow_redirects=False)
        assert other.ask("info")["documents"] == 436
    cookie = entered.headers["set-cookie"].lower()
    # With neither path stated, both stay under a proxy's prefix.
    assert ("httponly" in cookie, "path=" in cookie) == (True, False)
    assert entered.headers["location"] == "./"


def test_no_answer_shows_a_path(workspace, tmp_path):
    shutil.copytree(workspace, folder := tmp_path / "private" / "own")
    for name in ("empty.txt", "bad.obo"):
        (folder / "vocabularies" / name).touch()
    with served(folder) as client:
        latin = client.post("api/lists?file=a.txt", data="Sjögren\nNANOG".encode("cp1252")).json()
        questions = [
            *QUESTIONS.items(),
            ("info", {}),
            ("count", {"term": "NANOG", "synonyms": latin}),
            ("check", {"terms": latin}),
            ("check", {"terms": {"text": "<html>"}}),
            ("check", {"terms": "empty"}),
            ("link", {"ontology": "bad"}),
            ("reproduce", {}),
        ]
        texts = [client.post(f"api/{name}", json=each).text for name, each in questions]
        for damaged in ("corpus", "index", "format.json"):
            delete(folder / damaged)
            texts.append(client.ask("evidence", 422, target="NANOG")["error"])
    paths = (str(tmp_path), str(ROOT), "litrank-lists-")
    assert [text for text in texts if any(path in text for path in paths)] == []


def test_what_a_pasted_list_leaves_is_private_and_goes_with_the_server(
    workspace, tmp_path, monkeypatch
):
    shutil.copytree(workspace, folder := tmp_path / "own", ignore=shutil.ignore_patterns("cache"))
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))

    def kept():
        return [path for path in (folder / "cache").rglob("*.*") if path.is_file()]

    table = "gene,patient\n" + "".join(f"GENE{n},Smith\n" for n in range(20))
    with served(folder) as client:
        client.ask("rank", key_phrase="heart", targets={"text": table}, column="gene")
        assert any(b"Smith" in path.read_bytes() for path in kept())
        assert {path.stat().st_mode & 0o077 for path in (*kept(), *temporary.iterdir())} == {0}
    assert not any(b"Smith" in path.read_bytes() for path in kept())
    assert not list(temporary.iterdir())


def test_an_upload_is_private_bounded_and_outlives_the_server(workspace, tmp_path, monkeypatch):
    shutil.copytree(workspace, folder := tmp_path / "own", ignore=shutil.ignore_patterns("cache"))
    monkeypatch.setattr(uploads, "MOST_KEPT_BYTES", 12)
    with served(folder) as client:
        used, unused = (client.post("api/lists", data=gene).json() for gene in ("NANOG", "GATA4"))
    [kept] = (folder / "cache").glob("uploads-*")
    assert {path.stat().st_mode & 0o077 for path in (kept, *kept.rglob("*"))} == {0}
    with served(folder) as client:
        assert client.ask("check", terms=used)["rows"][0]["hits"] == 15
        client.post("api/lists", data="SOX2")
        client.ask("check", 404, terms=unused)
        assert sorted(path.read_text() for path in kept.glob("*/*")) == ["NANOG", "SOX2"]
        shutil.rmtree(kept)
        kept.touch()  # As where the cache cannot be written.
        client.ask("check", terms=client.post("api/lists", data="SOX2").json())


def test_eight_clients_get_their_own_answers_and_the_index_is_not_written(client, workspace):
    def files():
        return {path: path.stat().st_mtime_ns for path in (workspace / "index").iterdir()}

    def ask(number):
        with Client(client.port, client.token) as own:
            question = QUESTIONS["rank"] | {"until": 2000 + number % 4}
            return own.ask("rank", **question)["rows"][0]["joint_count"]

    before = files()
    with ThreadPoolExecutor(8) as clients:
        assert list(clients.map(ask, range(32))) == [4, 8, 12, 15] * 8
    assert files() == before


def test_every_answer_is_right_for_a_commit_while_the_index_is_updated(tmp_path):
    soak.update(tmp_path, 0)
    with served(tmp_path / "workspace") as client:
        outcome = soak.soak(client.address, client.token, tmp_path, requests=120, updates=2)
    assert (outcome.wrong, outcome.commits) == ([], {0, 1, 2})


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP])
def test_the_command_prints_its_address_and_stops_cleanly(program, workspace, run, ending):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*program, "serve", "--port", "0", "-w", workspace], **pipes) as process:
        try:
            port, token = process.stdout.readline().strip().split(":")[2].split("/?token=")
            with Client(int(port), token) as client:
                assert client.ask("count", term="absent")["count"] == 0
            assert "already in use" in run("serve", "--port", port, "-w", workspace, code=2).err
        finally:
            process.send_signal(ending)
        assert len(process.stderr.readlines()) == 1
    assert process.returncode == 0
