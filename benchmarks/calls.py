"""Start-up, and every command that reads a workspace, as a command and on an open index."""

import asyncio
import json
import random
import shutil
import statistics
import sys
import time
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from bench import MissingInputError, clear_cache, first_use
from figures import Figure, under, within
from measure import LITRANK, BenchmarkError, litrank, median, script
from serve import seconds, server, session
from synthetic import read_names

_ONTOLOGY = "go/go_2019-01-27.obo.gz"
_KEY_PHRASE = "hypoglycemia"
_NOT_SERVED = ("index", "reproduce", "snapshot")


def startup(bench):
    """`--help`."""
    usage = median(lambda: litrank("--help"), 9)
    yield under("--help", usage.wall, 0.3, "median of 9")


def calls(bench):
    """Every command: from the command line, on an open index and through the server."""
    workspaces = bench.large_workspace(), bench.small_workspace()
    large, small = (_time_calls(bench, workspace) for workspace in workspaces)
    sizes = f"{bench.described(bench.large)} beside the two real NLM files"
    notes = f"{sizes}; one first run each, as a command, on an open index and through the server"
    yield Figure("every command", notes=notes)
    for name in large:
        shown = (" / ".join(f"{each:.2f}" for each in times[name]) for times in (large, small))
        yield Figure(name, *shown)
    for size, workspace in zip(("large", "small"), workspaces, strict=True):
        question = ("rank", _KEY_PHRASE, "--targets", bench.drugs, "--all", "--top", 50)
        page, plain = (
            median(partial(litrank, *question, "-w", workspace, "-o", bench.scratch() / name))
            for name in ("ranking.html", "ranking.tsv")
        )
        yield under(f"what a page of 50 hits adds, {size} workspace", page.wall - plain.wall, 3)


def assistant(bench):
    """`mcp`: its start, and some first calls by the SDK's client."""
    if not find_spec("mcp"):
        raise MissingInputError("install the extra `mcp`")
    for workspace in (bench.large_workspace(), bench.small_workspace()):
        clear_cache(workspace)
        for name, taken in asyncio.run(_time_tools(workspace)).items():
            yield Figure(f"mcp, {name}, {workspace.name}", f"{taken:.2f} s")


async def _time_tools(workspace):
    from mcp import Client, StdioServerParameters

    calls = {
        "the first ranking": ("rank", {"key_phrase": "cell", "targets": "genes"}),
        "rank genes": ("rank", {"key_phrase": "psoriasis", "targets": "genes"}),
        "count": ("count", {"term": "pneumonia"}),
        "evidence": ("evidence", {"target": "insulin", "key_phrase": _KEY_PHRASE}),
    }
    program = StdioServerParameters(command=str(LITRANK), args=["mcp", "-w", str(workspace)])
    start = time.perf_counter()
    async with Client(program) as client:
        times = {"its start": time.perf_counter() - start}
        for name, call in calls.items():
            start = time.perf_counter()
            if (result := await client.call_tool(*call)).is_error:
                raise BenchmarkError(result.content[0].text)
            times[name] = time.perf_counter() - start
    return times


def threads(bench):
    """`count` on an open index while another thread works, beside `count` alone."""
    workspace = bench.large_workspace()
    clear_cache(workspace)
    usage = script("thread_times.py", workspace, bench.factors, bench.drugs)
    beside = json.loads(usage.output)
    alone = beside.pop("alone")
    for load, times in beside.items():
        name = f"count while another thread {load}, {bench.described(bench.large)}"
        notes = (
            f"beside it alone; medians of {len(times)} new terms, each timed from when it was due; "
            f"the longest took {max(times) * 1e3:.1f} ms, and alone {max(alone) * 1e3:.1f} ms"
        )
        medians = (statistics.median(each) * 1e3 for each in (times, alone))
        yield within(name, *medians, 2, notes, "ms")


def link(bench):
    """`link` against all of GO, beside goatools: the lines that link_speed.py prints."""
    if not bench.options.link_data:
        raise MissingInputError("give --link-data, the folder that link_speed.py describes")
    sizes = sorted({bench.scaled(size, least=600) for size in (600, 5000, 50_000)})
    options = ("--goatools", sys.executable, "--runs", bench.scaled(3), "--sizes", *sizes)
    for line in script("link_speed.py", bench.options.link_data, *options).output.splitlines():
        yield Figure("link_speed.py", notes=line)


def _time_calls(bench, workspace):
    """Each call's seconds, by each way of asking that it has."""
    result = bench.scratch() / "ranking.tsv"
    litrank("rank", _KEY_PHRASE, "--targets", bench.drugs, "-o", result, "-w", workspace)
    # The calls are made anew for each round, since a snapshot needs a new folder.
    calls = partial(_calls, bench, f"{result}.provenance.json")
    times = {name: [first_use(workspace, *_command(*call)).wall] for name, call in calls().items()}
    # A list is new only once, and so is a key phrase, so later calls may gain from earlier ones.
    clear_cache(workspace)
    steps = [(function, [], options) for function, _, options in calls().values()]
    on_index = json.loads(on_open_index(workspace, steps).output)
    for name, taken in zip(times, on_index, strict=True):
        times[name].append(taken)
    clear_cache(workspace)
    with _holding_ontology(bench, workspace), server(workspace) as (address, token, _):
        client, url = session(token), f"{address}api"
        seconds(client, f"{url}/rank", key_phrase="cell", targets="genes")
        for name, (function, _, options) in calls().items():
            if function not in _NOT_SERVED:
                sent = {key: _sent(client, url, value) for key, value in options.items()}
                times[name].append(seconds(client, f"{url}/{function}", **sent))
    return times


@contextmanager
def _holding_ontology(bench, workspace):
    """The server takes it only as a vocabulary. It leaves again, or `index` would prepare it."""
    path = workspace / "vocabularies" / "go.obo.gz"
    if bench.options.link_data:
        shutil.copy(bench.options.link_data / _ONTOLOGY, path)
    try:
        yield
    finally:
        path.unlink(missing_ok=True)


def _sent(client, url, value):
    if isinstance(value, Path) and ".obo" in value.suffixes:
        return "go"
    if isinstance(value, Path):
        answer = client.post(f"{url}/lists", value.read_bytes(), params={"file": value.name})
        if not answer.ok:
            raise BenchmarkError(f"{value.name}: {answer.text}")
        return {"upload": answer.json()["upload"]}
    return value


def on_open_index(workspace, steps):
    return script("api_times.py", workspace, json.dumps(steps, default=str))


def _calls(bench, provenance):
    """Each call's function, the options that a command takes as arguments, and all options."""
    listed = bench.listed(random.Random(1).sample(read_names(bench.symbols), 1000))
    pair = {"target": "insulin", "key_phrase": _KEY_PHRASE}

    def ranking(key_phrase, targets, command="rank", **options):
        return command, ["key_phrase"], {"key_phrase": key_phrase, "targets": targets, **options}

    def chain(source, targets, **options):
        return "discover", ["source"], {"source": source, "targets": targets, **options}

    calls = {
        "info": ("info", [], {}),
        "index, nothing new": ("index", [], {}),
        "count": ("count", ["term"], {"term": "pneumonia"}),
        "evidence": ("evidence", list(pair), pair | {"top": 20}),
        "evidence, all papers": ("evidence", list(pair), pair),
        "rank genes": ranking("psoriasis", "genes"),
        "rank 1,000 pasted genes": ranking("obesity", listed),
        "rank the paper's drugs": ranking("hypertension", bench.drugs),
        "rank, no list": ("rank", ["key_phrase"], {"key_phrase": "sepsis"}),
        "rank --all": ranking("glioma", "genes", all=True),
        "rank --until a day": ranking("stroke", "drugs", until="2012-06-15"),
        "rank --exclude --within": ranking("anemia", "genes", exclude="review", within="children"),
        "rank --fields": ranking("malaria", "drugs", fields="title"),
        "rank --versus": ranking("asthma", "genes", versus="COPD"),
        "rank --relations": ranking("seizures", "drugs", relations=True),
        "rank --key-phrases": ("rank", [], {"key_phrases": listed, "targets": "drugs"}),
        "check": ("check", ["terms"], {"terms": listed}),
        "timeline": ranking("tuberculosis", "genes", "timeline"),
        "discover": chain("migraine", "drugs"),
        "discover --check-later": chain("epilepsy", "genes", until=2010, check_later=True),
        "discover --paths": chain("arthritis", "drugs", paths=True, top=100),
        "reproduce, the paper": ("reproduce", [], {"lists": bench.options.lists}),
        "reproduce, a ranking": ("reproduce", ["configs"], {"configs": provenance}),
        "snapshot": ("snapshot", ["folder"], {"folder": bench.scratch() / "snapshot"}),
    }
    if data := bench.options.link_data:
        query = {"query": f'"{_KEY_PHRASE}" AND "insulin"', "ontology": data / _ONTOLOGY}
        calls["link"] = ("link", ["query"], query)
    return calls


def _command(function, arguments, options):
    flags = (
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
        if name not in arguments
    )
    return function, *(options[name] for name in arguments), *flags
