"""Start-up, and every command and API call that reads a workspace."""

import json
import shutil
import sys
from functools import partial

from bench import LARGE, MissingInputError, first_use
from figures import Figure, under
from measure import litrank, median, script

_ONTOLOGY = "go/go_2019-01-27.obo.gz"


def startup(bench):
    """`--help`."""
    usage = median(lambda: litrank("--help"), 9)
    yield under("--help", usage.wall, 0.3, "median of 9")


def calls(bench):
    """Every command and API call, on the two real files and on 10 million documents."""
    questions = _questions(bench)
    for size, workspace in (
        ("two real NLM files", bench.small_workspace()),
        (f"{bench.documents(LARGE):,} documents", bench.large_workspace()),
    ):
        first = [first_use(workspace, *_command(*question)) for question in questions]
        shutil.rmtree(workspace / "cache", ignore_errors=True)
        api = script("api_times.py", workspace, json.dumps(questions * 2, default=str))
        seconds = json.loads(api.output)
        for at, (function, _, options) in enumerate(questions):
            name = f"{function}{' --key-phrases' * ('key_phrases' in options)}, {size}"
            again = seconds[len(questions) + at]
            notes = f"no cache; {first[at]}. API in turn: {seconds[at]:.2f} s, again {again:.2f} s"
            yield Figure(name, f"{first[at].wall:.2f} s", notes=notes)
        question = (
            "rank",
            "hypoglycemia",
            "--targets",
            bench.drugs,
            "--all",
            "--top",
            50,
            "-w",
            workspace,
        )
        page, plain = (
            median(partial(litrank, *question, "-o", bench.scratch() / name))
            for name in ("ranking.html", "ranking.tsv")
        )
        yield under(f"what the page of 50 hits adds, {size}", page.wall - plain.wall, 3)


def link(bench):
    """`link` against all of GO, beside goatools: the lines that link_speed.py prints."""
    if not bench.link_data:
        raise MissingInputError("give --link-data, the folder that link_speed.py describes")
    sizes = sorted({bench.scaled(size, least=600) for size in (600, 5000, 50_000)})
    options = ("--goatools", sys.executable, "--runs", bench.scaled(3), "--sizes", *sizes)
    for line in script("link_speed.py", bench.link_data, *options).output.splitlines():
        yield Figure("link_speed.py", notes=line)


def _questions(bench):
    key, drugs = "hypoglycemia", {"targets": bench.drugs}
    questions = [
        ("info", [], {}),
        ("index", [], {}),
        ("count", [key], {}),
        ("evidence", ["insulin", key], {}),
        ("rank", [key], drugs),
        ("check", [bench.drugs], {}),
        ("timeline", [key], drugs),
        ("discover", [key], {"via": bench.via(), **drugs}),
        ("rank", [], {"key_phrases": bench.factors, **drugs}),
        ("reproduce", [], {"lists": bench.lists}),
    ]
    if bench.link_data:
        query = f'"{key}" AND "insulin"'
        questions.append(("link", [query], {"ontology": bench.link_data / _ONTOLOGY}))
    return questions


def _command(function, arguments, options):
    flags = (f"--{name.replace('_', '-')}={value}" for name, value in options.items())
    return function, *arguments, *flags
