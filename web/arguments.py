"""From a request's JSON to a command's arguments, and the schema that describes that JSON.

Any option that could be a path is given a path that the server chose, or is not offered at all.
"""

import inspect
import os
from collections.abc import Iterable, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import msgspec
from pydantic import TypeAdapter

from litrank.api.open_index import QUESTIONS
from litrank.base.budget import charge, require
from litrank.base.declaring import options_of
from litrank.base.errors import abridged
from litrank.base.options import Declared, parts_of
from litrank.open_index.opened import Opened
from litrank.ranking.experiments import PACKAGED
from litrank.web.limits import MOST, Refusal, refuse_past_limit
from litrank.web.uploads import Uploads

Kind = Literal["value", "list", "ontology", "experiments", "path"]

_LARGEST_NUMBER = 1_000_000_000
_MOST_SYNONYM_TABLES = 5
_TEXT = {"type": "string"}
_LIST_FORMS = (
    'an array of terms, a vocabulary\'s name, {"text": the content of a file}, '
    "or what /api/lists answered"
)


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
        for name, each in options_of(QUESTIONS[command]).items()
        if kind_of(each) != "path"
    }


def is_required(option: Declared) -> bool:
    return option.default is inspect.Parameter.empty


def ontologies(vocabularies: Mapping[str, Path]) -> dict[str, Path]:
    return {name: path for name, path in vocabularies.items() if ".obo" in path.name.lower()}


def read_json(body: bytes, kind: Any = dict[str, Any]) -> Any:
    try:
        return msgspec.json.decode(body or b"{}", type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Refusal(400, f"send the arguments as a JSON object ({error})") from None


def arguments_of(
    command: str, given: Mapping[str, Any], index: Opened, uploads: Uploads
) -> dict[str, Any]:
    """The command itself checks the types of all that is not a list or a file."""
    options = offered(command)
    if unknown := [name for name in given if name not in options]:
        raise Refusal(
            400,
            f"{command} takes no {abridged(unknown, quoted=True)}; "
            f"it takes {', '.join(options) or 'nothing'}",
        )
    arguments: dict[str, Any] = {}
    for name, option in options.items():
        if (value := given.get(name)) is None:
            if is_required(option):
                raise Refusal(400, f"{command} needs `{name}=`")
            continue
        match kind_of(option):
            case "list" if name == "synonyms":
                is_one = not isinstance(value, list) or any("|" in str(each) for each in value)
                if not is_one and len(value) > _MOST_SYNONYM_TABLES:
                    raise Refusal(413, f"`{name}=` takes {_MOST_SYNONYM_TABLES} lists at most")
                value = tuple(
                    _list(name, each, index, uploads) for each in ([value] if is_one else value)
                )
            case "list":
                value = _list(name, value, index, uploads)
            case "ontology":
                value = _named(name, value, ontologies(index.lists.vocabularies()))
            case "experiments":
                folder = Path(str(files("litrank.configs")))
                known = {each: folder / f"{each}.toml" for each in PACKAGED}
                names = value if isinstance(value, list) else [value]
                value = [_named(name, each, known) for each in names]
            case _ if isinstance(value, int | float) and abs(value) > _LARGEST_NUMBER:
                raise Refusal(400, f"`{name}=` may be {_LARGEST_NUMBER:,} at most")
        arguments[name] = value
    if "lists" in options_of(QUESTIONS[command]):
        arguments["lists"] = index.workspace.vocabularies
    return arguments


def schema_of(command: str) -> dict[str, Any]:
    options = offered(command)
    return {
        "type": "object",
        "properties": {name: _schema(option) for name, option in options.items()},
        "required": [name for name, option in options.items() if is_required(option)],
        "additionalProperties": False,
    }


def _holds_path(kind: Any) -> bool:
    origin = get_origin(kind) or kind
    is_path = isinstance(origin, type) and issubclass(origin, os.PathLike)
    return is_path or any(map(_holds_path, get_args(kind)))


def _named(option: str, name: object, known: Mapping[str, Path]) -> Path:
    if isinstance(name, str) and name in known:
        return known[name]
    choice = f"it has {abridged(sorted(known), 20)}" if known else "it has none"
    raise Refusal(400, f"`{option}=`: the server has nothing called {str(name)[:40]!r}; {choice}")


def _list(option: str, value: object, index: Opened, uploads: Uploads) -> Path | list[str]:
    match value:
        case str():
            return _named(option, value, index.lists.vocabularies())
        case list() if all(isinstance(term, str) for term in value):
            refuse_past_limit("terms", len(value))
            require("names", len(value) + sum(term.count("|") for term in value))
            charge("bytes", sum(map(len, value)))
            return value
        case {"upload": str(digest)}:
            return uploads.find(digest)
        case {"text": str(text)}:
            return uploads.find(uploads.keep(f"{option}.txt", text.encode()).parent.name)
    raise Refusal(400, f"`{option}=`: give {_LIST_FORMS}")


def _schema(option: Declared) -> dict[str, Any]:
    assert option.option
    schema: dict[str, Any]
    match kind_of(option):
        case "list":
            objects = [
                {"type": "object", "properties": {key: _TEXT}, "required": [key]}
                for key in ("text", "upload")
            ]
            terms = {"type": "array", "items": _TEXT, "minItems": 1, "maxItems": MOST["terms"]}
            return {"anyOf": [terms, _TEXT, *objects], "description": f"A list: {_LIST_FORMS}."}
        case "ontology":
            return _TEXT | {"description": "The name of an OBO file among the vocabularies."}
        case "experiments":
            names = {"type": "array", "items": {"enum": list(PACKAGED)}}
            return names | {"description": "The paper's experiments. The default is all four."}
    schema = TypeAdapter(option.accepts).json_schema() | {"description": option.option.help}
    has_default = not is_required(option) and option.default is not None
    return schema | ({"default": option.default} if has_default else {})
