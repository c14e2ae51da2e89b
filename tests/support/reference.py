"""Write docs/reference.md from the commands and the API themselves."""

import inspect
import re
from pathlib import Path

import typer

import litrank
from litrank.api.building import Columns
from litrank.base.declaring import options_of, summary_of
from litrank.base.options import declared
from litrank.base.question import Question, Selection
from litrank.base.resources import Resources
from litrank.commands.main import app
from litrank.commands.running import write_table

PATH = Path(__file__).parent.parent.parent / "docs" / "reference.md"
GROUPS = {
    "Build": [*declared(Resources), *declared(Columns)],
    "Query": list(declared(Selection)),
    "Ranking": [name for name in declared(Question) if name not in declared(Selection)],
    "Output": list(options_of(write_table)),
}
INTRODUCTION = """# Commands and API

Each command is also a Python function of the same name. An option becomes a keyword argument,
with `_` in place of `-`. There are three exceptions: `--from` is `since`, `--text-column` is
`text_columns`, and `litrank.save` takes the place of the output options.

Every command takes `-w FOLDER`, or `--workspace FOLDER`. The default is the variable
`LITRANK_WORKSPACE`, or else `./workspace`.

Results go to standard output. Progress and notices go to standard error. The exit code is 0 on
success, 1 for bad data (`DataError` in Python) and 2 for bad usage (`UsageError`)."""


def row(parameter):
    name, text = parameter.get_help_record(typer.Context(typer.main.get_command(app)))
    name = re.sub(r" <(str|list.*)>", "", name)
    return "| `{}` | {} |".format(*(cell.replace("|", r"\|") for cell in (name, text)))


def table(parameters):
    return "\n".join(["| | |", "|---|---|", *map(row, parameters)]) if parameters else ""


def function(name, shared=()):
    own = getattr(litrank, name)
    parameters = inspect.signature(own).parameters.values()
    shown = [each.replace(annotation=each.empty) for each in parameters if each.name not in shared]
    signature = str(inspect.Signature(shown))
    if len(shown) < len(parameters):
        signature = f"{signature[:-1]}{', ' * bool(shown)}...)"
    text = summary_of(own) if "summary" in vars(own) else inspect.getdoc(own)
    return f"`litrank.{name}{signature}`", text


def also_takes(groups):
    *others, last = (f"[{title.lower()}](#{title.lower()}-options)" for title in groups)
    return f" It also takes the {', '.join(others)}{' and ' * bool(others)}{last} options."


def render():
    sections, shared = [INTRODUCTION], {}
    commands = typer.main.get_command(app).commands
    for name, command in commands.items():
        taken = {parameter.name: parameter for parameter in command.params}
        del taken["workspace"]
        groups = [title for title, names in GROUPS.items() if set(names) <= taken.keys()]
        for title in groups:
            shared[title] = [taken.pop(option) for option in GROUPS[title]]
        also = also_takes(groups) if groups else ""
        grouped = [option for title in groups for option in GROUPS[title]]
        call, text = function(name, ["workspace", *grouped])
        more = text.partition("\n\n")[2]
        sections += [f"## {name}", command.help + also, table(list(taken.values())), call, more]
    for name in sorted({name for name in litrank.__all__ if name[0].islower()} - commands.keys()):
        sections += [f"## {name}", *function(name)]
    for title in GROUPS:
        sections += [f"## {title} options", table(shared[title])]
    return "\n\n".join(filter(None, sections)) + "\n"


if __name__ == "__main__":
    PATH.write_text(render())
