"""Start-up, and every command that reads a workspace, as a command and on an open index."""

import json
import statistics
import sys
from functools import partial

from bench import MissingInputError, clear_cache, first_use
from figures import Figure, under, within
from measure import BenchmarkError, litrank, median, script

_ONTOLOGY = "go/go_2019-01-27.obo.gz"
_KEY_PHRASE = "hypoglycemia"


def startup(bench):
    """`--help`."""
    usage = median(lambda: litrank("--help"), 9)
    yield under("--help", usage.wall, 0.3, "median of 9")


def calls(bench):
    """Every command, as a command and on an open index: the large workspace beside the small."""
    workspaces = bench.large_workspace(), bench.small_workspace()
    large, small = (_time_calls(bench, workspace) for workspace in workspaces)
    sizes = f"{bench.described(bench.large)} beside the two real NLM files"
    yield Figure("every command", notes=f"{sizes}; one run each, with no list in the cache")
    for name in large:
        if failures := [times[name] for times in (large, small) if isinstance(times[name], str)]:
            yield Figure(name, result="failed", notes=failures[0])
            continue
        (command, *on_index), (small_command, *on_small) = large[name], small[name]
        notes = "open index, first and again: {:.3f} and {:.3f} s; small: {:.3f} and {:.3f} s"
        yield within(name, command, small_command, notes=notes.format(*on_index, *on_small))
    for size, workspace in zip(("large", "small"), workspaces, strict=True):
        question = ("rank", _KEY_PHRASE, "--targets", bench.drugs, "--all", "--top", 50)
        page, plain = (
            median(partial(litrank, *question, "-w", workspace, "-o", bench.scratch() / name))
            for name in ("ranking.html", "ranking.tsv")
        )
        yield under(f"what a page of 50 hits adds, {size} workspace", page.wall - plain.wall, 3)


def threads(bench):
    """`count` on an open index while another thread works, beside `count` alone."""
    workspace = bench.large_workspace()
    clear_cache(workspace)
    usage = script("thread_times.py", workspace, bench.factors, bench.drugs)
    seconds = json.loads(usage.output)
    alone = seconds.pop("alone")
    for load, times in seconds.items():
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
    """For each call, its seconds as a command and twice on an open index, or why it failed."""
    result = bench.scratch() / "ranking.tsv"
    litrank("rank", _KEY_PHRASE, "--targets", bench.drugs, "-o", result, "-w", workspace)
    provenance = f"{result}.provenance.json"
    times = {}
    for name, call in _calls(bench, provenance).items():
        try:
            times[name] = [first_use(workspace, *_command(*call)).wall]
        except BenchmarkError as error:
            times[name] = str(error)
    # The calls are made anew for each round, since a snapshot needs a new folder.
    first, again = _calls(bench, provenance), _calls(bench, provenance)
    working = [name for name in times if not isinstance(times[name], str)]
    steps = [step for name in working for step in ("clear", first[name], again[name])]
    seconds = iter(json.loads(on_open_index(workspace, steps).output))
    for name in working:
        times[name] += next(seconds), next(seconds)
    return times


def on_open_index(workspace, steps):
    return script("api_times.py", workspace, json.dumps(steps, default=str))


def _calls(bench, provenance):
    """Each call's function, arguments and options."""
    key, drugs = _KEY_PHRASE, {"targets": bench.drugs}
    calls = {
        "info": ("info", [], {}),
        "index, nothing new": ("index", [], {}),
        "count": ("count", [key], {}),
        "evidence": ("evidence", ["insulin", key], {}),
        "rank": ("rank", [key], drugs),
        "rank, no list": ("rank", [key], {}),
        "rank --key-phrases": ("rank", [], {"key_phrases": bench.factors, **drugs}),
        "check": ("check", [bench.drugs], {}),
        "timeline": ("timeline", [key], drugs),
        "discover": ("discover", [key], {"via": bench.via(), **drugs}),
        "discover, no --via": ("discover", [key], drugs),
        "reproduce, the paper": ("reproduce", [], {"lists": bench.options.lists}),
        "reproduce, a ranking": ("reproduce", [provenance], {}),
        "snapshot": ("snapshot", [bench.scratch() / "snapshot"], {}),
    }
    if data := bench.options.link_data:
        calls["link"] = ("link", [f'"{key}" AND "insulin"'], {"ontology": data / _ONTOLOGY})
    return calls


def _command(function, arguments, options):
    flags = (f"--{name.replace('_', '-')}={value}" for name, value in options.items())
    return function, *arguments, *flags
