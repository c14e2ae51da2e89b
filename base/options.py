"""How an option is declared: `Annotated[int, Option("...")]`, on a parameter or a dataclass field.

Command options, Python keywords with their `help()`, and TOML keys all come from that declaration.
"""

import dataclasses
import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sized
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from litrank.base.errors import UsageError
from litrank.base.stored_list import StoredList

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]
TermSource = PathLike | Iterable[Any]
"""A file, `-` for standard input, a vocabulary's name, or the terms themselves."""

Group = TypeVar("Group")

_TYPE_NAMES = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "True or False",
    os.PathLike: "a path",
    Iterable: "a list",
    tuple: "a list",
}


@dataclass(frozen=True)
class Option:
    help: str
    metavar: str | None = None
    argument: bool = False
    """The command line takes it by position."""
    accepts: Any = None
    """The type that a caller may give, where that is wider than the type that is kept."""
    read: Callable[[Any], Any] | None = None
    """Turns a given value into the one that is kept, or raises a `ValueError` that says why not."""


@dataclass(frozen=True)
class Declared:
    """A parameter or a field, with its option if it has one."""

    name: str
    type: Any
    default: Any
    option: Option | None

    @property
    def accepts(self) -> Any:
        return (self.option and self.option.accepts) or self.type

    @property
    def takes_files(self) -> bool:
        return _conforms(Path(), self.accepts)

    def read(self, value: Any) -> Any:
        if isinstance(value, StoredList) and self.takes_files:
            return value
        value = _plain(value)
        if not _conforms(value, self.accepts):
            shown = value if isinstance(value, str) else repr(value)
            raise UsageError(f"`{self.name}={shown[:40]}`: {_expectation(self.accepts)}")
        if value is None or not (self.option and self.option.read):
            return value
        try:
            return self.option.read(value)
        except ValueError as error:
            shown = ",".join(value) if isinstance(value, list | tuple) else str(value)
            raise UsageError(f"`{self.name}={shown[:40]}`: {error}") from None


@cache
def declared(owner: Callable[..., Any]) -> dict[str, Declared]:
    """The parameters of a function, or the fields of a dataclass."""
    found = {}
    for name, parameter in inspect.signature(owner).parameters.items():
        kind, option = parameter.annotation, None
        if get_origin(kind) is Annotated:
            kind, option = get_args(kind)
        found[name] = Declared(name, kind, parameter.default, option)
    return found


def parts_of(kind: Any) -> tuple[Any, ...]:
    """The members of a union, or else the type alone."""
    return get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)


def is_group(kind: Any) -> bool:
    """Whether a type is a dataclass of options, which callers give one by one."""
    return isinstance(kind, type) and dataclasses.is_dataclass(kind)


def read_group(group: type[Group], given: Mapping[str, Any]) -> Group:
    """The group's value from those of its options that are given. None means the default."""
    fields = declared(group)  # type: ignore[arg-type]
    values = {name: given[name] for name in fields if given.get(name) is not None}
    return group(**{name: fields[name].read(value) for name, value in values.items()})


def as_paths(given: Paths) -> list[Path]:
    paths = [given] if isinstance(given, str | os.PathLike) else given
    return [Path(path).expanduser() for path in paths]


def one_or_more(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def at_least_one(number: int) -> int:
    if number < 1:
        raise ValueError("give 1 or more")
    return number


def probability(number: float) -> float:
    if not 0 < number <= 1:
        raise ValueError("give a number above 0 and at most 1")
    return float(number)


def _plain(value: Any) -> Any:
    """A number from numpy as Python's own, and an iterator as a list that can be read twice."""
    library = type(value).__module__.partition(".")[0]
    if library == "numpy":
        return value.tolist()
    if isinstance(value, str | bytes | tuple | list | Mapping) or not isinstance(value, Iterable):
        return value
    return value if library == "pandas" and isinstance(value, Sized) else list(value)


def _conforms(value: Any, kind: Any) -> bool:
    origin, parts = get_origin(kind), get_args(kind)
    if kind is Any:
        return True
    if origin in (Union, UnionType):
        return any(_conforms(value, part) for part in parts)
    if origin is Literal:
        return isinstance(value, str) and value in parts
    if origin in (Iterable, tuple):
        if isinstance(value, str | bytes) or not isinstance(value, Iterable):
            return False
        return parts[0] is Any or all(_conforms(item, parts[0]) for item in value)
    if isinstance(value, bool):
        return kind is bool
    return isinstance(value, int | float if kind is float else origin or kind)


def _expectation(kind: Any) -> str:
    parts = parts_of(kind)
    for part in parts:
        if get_origin(part) is Literal:
            return f"choose from {', '.join(get_args(part))}"
    names = (_TYPE_NAMES.get(get_origin(part) or part) for part in parts)
    return f"give {' or '.join(dict.fromkeys(filter(None, names)))}"
