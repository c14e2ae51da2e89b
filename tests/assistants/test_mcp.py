"""`litrank mcp` as a process of its own, asked by the SDK's client."""

import json
import os
import subprocess
import sys
from functools import partial

import drug_papers
import jsonschema
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

import litrank
from litrank.api.limits import MOST

RECORDS = drug_papers.records()
QUESTIONS = {
    "rank": ("gout", {"targets": "drugs", "until": 2004, "relations": True}),
    "evidence": ("quellin", {"key_phrase": "podagra", "until": "2002-12", "order": "best"}),
    "check": (None, {"terms": "drugs"}),
    "timeline": ("gout", {"targets": "drugs", "top": 1}),
    "discover": ("fenmab", {"via": "diseases", "targets": "drugs"}),
}
TALKATIVE = """
import atexit
from litrank.assistants import tools
from litrank.commands.main import main

def say(text):
    from jnius import autoclass
    autoclass("java.lang.System").out.println(text)

tools.answer = lambda *call, answer=tools.answer: say("during") or answer(*call)
atexit.register(say, "after")
main()
"""


@pytest.fixture(scope="module")
def workspace(indexed):
    folder = drug_papers.with_vocabularies(indexed(RECORDS))
    (folder.parent / "secret.txt").write_text("SECRET\n")
    return folder


@pytest.fixture(scope="module")
def client(program, workspace):
    server = StdioServerParameters(
        command=program[0], args=["mcp", "-w", str(workspace)], cwd=workspace.parent
    )
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as it:
        yield lambda method, *arguments: portal.call(getattr(it, method), *arguments)


def called(client, tool, fails=False, **arguments):
    result = client("call_tool", tool, arguments)
    [content] = result.content
    assert result.is_error == fails, content.text
    return content.text if fails else json.loads(content.text)


@pytest.fixture
def ask(client):
    return partial(called, client)


@pytest.fixture(scope="module")
def schemas(client):
    listed = client("list_tools").tools
    assert all(tool.annotations.read_only_hint and tool.description for tool in listed)
    return {tool.name: tool.input_schema for tool in listed}


def test_every_tool_is_listed_and_none_speaks_of_files(schemas, ask):
    assert schemas.keys() == {"info", "count", *QUESTIONS}
    assert "standard input" not in str(schemas) and "a file" not in str(schemas)
    assert ask("info") == {
        "documents": len(RECORDS),
        "first_year": 2001,
        "last_year": 2010,
        "undated": 0,
        "vocabularies": ["diseases", "drugs"],
        "notices": [],
    }
    assert ask("count", term="zorbital", until=2009)["count"] == 70


@pytest.mark.parametrize("tool", QUESTIONS)
def test_a_tool_gives_the_commands_rows(tool, schemas, ask, run, workspace):
    first, options = QUESTIONS[tool]
    arguments = options | ({next(iter(schemas[tool]["properties"])): first} if first else {})
    jsonschema.validate(arguments, schemas[tool])
    line = [first] if first else []
    for name, value in options.items():
        is_argument = name in ("key_phrase", "terms")
        line += [value] if is_argument else [f"--{name}"] + [value] * (value is not True)
    expected = json.loads(run(tool, *line, "-w", workspace, "--format", "json").out)
    answer = ask(tool, **arguments)
    for row in answer["rows"]:
        row.pop("paper_ids", None)
    assert answer["rows"] == expected != []
    assert "cut" not in answer


def test_a_ranking_cites_papers_of_its_window(ask):
    answer = ask("rank", key_phrase="gout", targets=["zorbital", "unheard"], since=2010, all=True)
    papers = {record["id"]: record for record in RECORDS}
    cited = {row["target"]: row["paper_ids"] for row in answer["rows"]}
    assert [papers[id]["title"] for id in cited["zorbital"]] == ["Zorbital-induced gout."] * 3
    assert cited["unheard"] == []
    assert "both" in answer["columns"]["joint_count"]
    assert any("'gout' is read as gout (D10)" in text for text in answer["notices"])


def test_names_are_looked_up(ask):
    rows = ask("check", terms=["podagra", "quelin"])["rows"]
    found = {row["target"]: (row["read_as"], row["did_you_mean"]) for row in rows}
    assert found == {"podagra": ("gout", None), "quelin": (None, "quellin")}


@pytest.mark.parametrize("order", ["best", "newest"])
def test_a_long_answer_says_that_it_is_cut_and_how_to_read_on(ask, workspace, order):
    question = {"target": "zorbital", "key_phrase": "gout", "until": 2001, "order": order}
    ids = []
    while True:
        answer = ask("evidence", **question, skip=len(ids))
        assert len(answer["rows"]) <= 20
        ids += [row["id"] for row in answer["rows"]]
        if "cut" not in answer:
            break
        assert answer["cut"].endswith(f"`skip={len(ids)}`")
    assert ids == list(litrank.evidence(**question, workspace=workspace)["id"])
    assert len(ids) == 70


def test_wide_rows_are_cut_by_their_size(ask):
    answer = ask("check", terms=[f"{'long ' * 40}{'x' * 200} name{n}" for n in range(30)])
    assert 0 < len(answer["rows"]) < 20
    assert len(json.dumps(answer["rows"], separators=(",", ":"))) < 20_100
    assert f"1 to {len(answer['rows'])} of 30" in answer["cut"]


@pytest.mark.parametrize(
    ("tool", "arguments", "remedy"),
    [
        ("count", {}, "count needs `term=`"),
        (
            "count",
            {"term": "gout", "untill": 2001},
            "takes no 'untill'; it takes term, since, until",
        ),
        ("count", {"term": "gout", "until": "soon"}, "`until=soon`"),
        ("count", {"term": ["gout"]}, "give text"),
        ("count", {"term": "(gout AND\nmumps"}, "("),
        ("rank", {"key_phrase": "gout", "targets": "vexil"}, "diseases, drugs; give terms as an"),
        ("rank", {"key_phrase": "gout", "targets": [1]}, "give an array of terms"),
        ("rank", {"key_phrase": "gout", "sort": "best"}, "choose from ratio"),
        ("evidence", {"target": "gout", "top": "5"}, "give a whole number"),
        ("evidence", {"target": "gout", "skip": 10**6}, "give 0 to 1000"),
        ("check", {"terms": ["a"] * (int(MOST["terms"]) + 1)}, "at most"),
        ("remove", {}, "choose from info, count"),
    ],
)
def test_a_bad_argument_gets_one_line_with_its_remedy(ask, tool, arguments, remedy):
    message = ask(tool, fails=True, **arguments)
    assert remedy in message and "\n" not in message and len(message) <= 500


def test_no_argument_reads_a_file(client, schemas, workspace):
    secret = workspace.parent / "secret.txt"
    for tool, (first, options) in QUESTIONS.items():
        names = schemas[tool]["properties"]
        assert not {"workspace", "output", "page"} & names.keys()
        question = options | ({next(iter(names)): first} if first else {})
        lists = [name for name in names if "A list is" in names[name]["description"]]
        assert "synonyms" in lists
        for name in lists:
            for value in (str(secret), secret.name, "-", [secret.name], {"text": "a"}):
                [content] = client("call_tool", tool, question | {name: value}).content
                assert "SECRET" not in content.text
                assert isinstance(value, list) or content.text.startswith(f"`{name}=`")


def test_only_the_protocol_reaches_standard_output(workspace):
    client = {"name": "test", "version": "1"}
    greeting = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    messages = [
        {"id": 1, "method": "initialize", "params": greeting},
        {"method": "notifications/initialized"},
        {
            "id": 2,
            "method": "tools/call",
            "params": {"name": "count", "arguments": {"term": "gout"}},
        },
    ]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    line = [sys.executable, "-c", TALKATIVE, "mcp", "-w", workspace]
    with subprocess.Popen(line, **pipes) as server:
        answers = []
        for message in messages:
            os.write(
                server.stdin.fileno(), f"{json.dumps(message | {'jsonrpc': '2.0'})}\n".encode()
            )
            if "id" in message:
                answers.append(json.loads(server.stdout.readline()))
        rest, log = server.communicate(timeout=60)
    assert json.loads(answers[1]["result"]["content"][0]["text"])["count"] == 301
    assert (rest, server.returncode) == (b"", 0)
    assert log.split()[-2:] == [b"during", b"after"]


def test_without_the_sdk_the_message_says_how_to_get_it(run, monkeypatch):
    monkeypatch.setattr("litrank.assistants.serving.find_spec", lambda _: None)
    assert "make mcp" in run("mcp", code=2).err
