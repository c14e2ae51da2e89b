"""Write docs/reference.md from the commands and the API themselves."""

import dataclasses
import inspect
import re
from pathlib import Path

import typer

import litrank
from litrank.commands import options
from litrank.commands.main import app

PATH = Path(__file__).parent.parent / "docs" / "reference.md"
GROUPS = {
    "Workspace": options.Place,
    "Build": options.Building,
    "Query": options.Querying,
    "Ranking": options.Ranking,
    "Output": options.Output,
}
INTRODUCTION = """# Commands and API

Each command is the Python function of the same name. An option is a keyword argument with `_` for
`-`, except that `--from` is `since`, `--text-column` is `text_columns`, and `save` does the output.

Results go to standard output; progress and notices go to standard error. The exit code is 0 on
success, 1 for bad data and 2 for bad usage, where Python raises `DataError` or `UsageError`."""


def row(parameter):
    name, text = parameter.get_help_record(typer.Context(typer.main.get_command(app)))
    name = re.sub(r" <(str|list.*)>", "", name)
    return "| `{}` | {} |".format(*(cell.replace("|", r"\|") for cell in (name, text)))


def table(parameters):
    return "\n".join(["| | |", "|---|---|", *map(row, parameters)]) if parameters else ""


def function(name):
    signature = re.sub(
        r"\b(?:[a-z_]\w*\.)+(?=[A-Z])", "", str(inspect.signature(getattr(litrank, name)))
    )
    signature = signature.replace("str | PathLike[str]", "PathLike").replace(
        "'DataFrame'", "DataFrame"
    )
    signature = re.sub(
        r"\*<class '(\w+)'>", r"Unpack[\1]", signature
    )  # As 3.12 and later print it.
    return f"`litrank.{name}{signature}`\n\n{inspect.getdoc(getattr(litrank, name))}"


def render():
    names = {title: set(inspect.get_annotations(group)) for title, group in GROUPS.items()}
    sections, shared = [INTRODUCTION], {}
    for name, command in typer.main.get_command(app).commands.items():
        taken = {parameter.name: parameter for parameter in command.params}
        groups = [
            title
            for title, group in GROUPS.items()
            if {field.name for field in dataclasses.fields(group)} <= taken.keys()
        ]
        for title in groups:
            shared[title] = [taken.pop(own) for own in list(taken) if own in names[title]]
        links = ", ".join(f"[{title.lower()}](#{title.lower()}-options)" for title in groups)
        also = f" Takes the {links} options." if groups else ""
        sections += [f"## {name}", command.help + also, table(list(taken.values())), function(name)]
    sections += ["## save", function("save")]
    for title in GROUPS:
        sections += [f"## {title} options", table(shared[title])]
    return "\n\n".join(filter(None, sections)) + "\n"


if __name__ == "__main__":
    PATH.write_text(render())
