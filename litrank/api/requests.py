"""A command as another program asks for it: in JSON, with arguments that can name no file.

An option that could be a path is given one that the server chose, or is not offered at all.
"""

import inspect
import os
import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import TypeAdapter

from litrank.api.discovering import backtest
from litrank.api.limits import MOST
from litrank.api.open_index import QUESTIONS
from litrank.base.budget import charge, require
from litrank.base.declaring import LIST_HELP, options_of
from litrank.base.errors import UsageError, abridged
from litrank.base.options import Declared, parts_of
from litrank.open_index.opened import Opened
from litrank.ranking.experiments import PACKAGED

Kind = Literal["value", "list", "ontology", "experiments", "path"]
Schema = dict[str, Any]

COMMANDS = ChainMap(QUESTIONS, {"backtest": backtest})
"""The site also has a tab for what `reproduce` runs from a config."""
TEXT = {"type": "string"}
LIST_FORMS = "an array of terms, or a vocabulary's name"

_LARGEST_NUMBER = 1_000_000_000
_PACKAGE = Path(__file__).parents[1]


def kind_of(option: Declared) -> Kind:
    if not _holds_path(option.accepts):
        return "value"
    if Iterable[Any] in parts_of(option.accepts):
        return "list"
    named: dict[str, Kind] = {"ontology": "ontology", "configs": "experiments"}
    return named.get(option.name, "path")


def offered(command: str) -> dict[str, Declared]:
    return {
        name: each
        for name, each in options_of(COMMANDS[command]).items()
        if kind_of(each) != "path"
    }


def is_required(option: Declared) -> bool:
    return option.default is inspect.Parameter.empty


def ontologies(vocabularies: Mapping[str, Path]) -> dict[str, Path]:
    return {name: path for name, path in vocabularies.items() if ".obo" in path.name.lower()}


def read_arguments(
    command: str,
    options: Mapping[str, Declared],
    given: Mapping[str, Any],
    index: Opened,
    read_list: Callable[[Opened, str, object], Path | list[str]],
) -> dict[str, Any]:
    """The command itself checks the types of all that is not a list or a file."""
    if unknown := [name for name in given if name not in options]:
        raise UsageError(
            f"{command} takes no {abridged(unknown, quoted=True)}; "
            f"it takes {', '.join(options) or 'nothing'}"
        )
    arguments: dict[str, Any] = {}
    for name, option in options.items():
        if (value := given.get(name)) is None:
            if is_required(option):
                raise UsageError(f"{command} needs `{name}=`")
            continue
        match kind_of(option):
            case "list" if name == "synonyms":
                is_one = not isinstance(value, list) or any("|" in str(each) for each in value)
                require("synonyms", len(lists := [value] if is_one else value))
                value = tuple(read_list(index, name, each) for each in lists)
            case "list":
                value = read_list(index, name, value)
            case "ontology":
                value = _named(name, value, ontologies(index.lists.vocabularies()))
            case "experiments":
                folder = Path(str(files("litrank.configs")))
                known = {each: folder / f"{each}.toml" for each in PACKAGED}
                names = value if isinstance(value, list) else [value]
                value = [_named(name, each, known) for each in names]
            case _ if isinstance(value, int | float) and abs(value) > _LARGEST_NUMBER:
                raise UsageError(f"`{name}=` may be {_LARGEST_NUMBER:,} at most")
        arguments[name] = value
    if "lists" in options_of(COMMANDS[command]):
        arguments["lists"] = index.workspace.vocabularies
    return arguments


def given_list(
    index: Opened, option: str, value: object, forms: str = LIST_FORMS
) -> Path | list[str]:
    match value:
        case str():
            return _named(option, value, index.lists.vocabularies(), "; give terms as an array")
        case list() if all(isinstance(term, str) for term in value):
            require("terms", len(value))
            require("names", len(value) + sum(term.count("|") for term in value))
            charge("bytes", sum(map(len, value)))
            return value
    raise UsageError(f"`{option}=`: give {forms}")


def schema(
    options: Mapping[str, Declared], forms: str = LIST_FORMS, others: Iterable[Schema] = ()
) -> Schema:
    """`forms` says how a list may be given, and `others` describes a server's own ways."""
    terms = {"type": "array", "items": TEXT, "minItems": 1, "maxItems": MOST["terms"]}
    return {
        "type": "object",
        "properties": {
            name: _schema(option, forms, [terms, TEXT, *others]) for name, option in options.items()
        },
        "required": [name for name, option in options.items() if is_required(option)],
        "additionalProperties": False,
    }


def without_paths(message: str, root: Path, *others: Path) -> str:
    """The workspace's folder, and the server's others, mean nothing to a client."""
    folders = "|".join(re.escape(str(each)) for each in (*others, root, _PACKAGE))
    message = re.sub(rf"(?:{folders})/(?:[\w.-]+/)*", "", message.replace(f"{root}: ", ""))
    return message.replace(str(root), root.name)


def _holds_path(kind: Any) -> bool:
    origin = get_origin(kind) or kind
    is_path = isinstance(origin, type) and issubclass(origin, os.PathLike)
    return is_path or any(map(_holds_path, get_args(kind)))


def _named(option: str, name: object, known: Mapping[str, Path], remedy: str = "") -> Path:
    if isinstance(name, str) and name in known:
        return known[name]
    choice = f"it has {abridged(sorted(known), 20)}" if known else "it has none"
    raise UsageError(
        f"`{option}=`: the server has nothing called {str(name)[:40]!r}; {choice}{remedy}"
    )


def _schema(option: Declared, forms: str, lists: list[Schema]) -> Schema:
    assert option.option
    help = option.option.help
    match kind_of(option):
        case "list":
            purpose = help.replace(f": {LIST_HELP}", "")
            return {"anyOf": lists, "description": f"{purpose} A list is {forms}."}
        case "ontology":
            return TEXT | {"description": "The name of an OBO file among the vocabularies."}
        case "experiments":
            names = {"type": "array", "items": {"enum": list(PACKAGED)}}
            return names | {"description": "The paper's experiments. The default is all four."}
    described = TypeAdapter(option.accepts).json_schema() | {"description": help}
    has_default = not is_required(option) and option.default is not None
    return described | ({"default": option.default} if has_default else {})
