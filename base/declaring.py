"""From a function with declared options to the function that users call."""

import inspect
from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import Annotated, Any, TypeVar

from litrank.base.options import Declared, Option, PathLike, declared, is_group, read_group

Result = TypeVar("Result")

WorkspaceOption = Annotated[
    PathLike | None,
    Option("The workspace. The default is LITRANK_WORKSPACE, or else ./workspace.", "FOLDER"),
]
ColumnOption = Annotated[
    str | int | None,
    Option("If the list is a table, its column of names: a heading or a number.", "NAME", read=str),
]
LIST_HELP = "a file, a vocabulary such as genes, or - for standard input"
TERM_HELP = "A phrase, synonyms as a|b, or an expression such as a AND (b OR c)."

_call: ContextVar[tuple[dict[str, Declared], dict[str, Any]]] = ContextVar("call")


def command(function: Callable[..., Result]) -> Callable[..., Result]:
    """Check each argument's type, and let callers give a dataclass's fields as plain keywords."""
    own = declared(function)
    parameters: list[inspect.Parameter] = []
    options: dict[str, Declared] = {}
    for parameter in inspect.signature(function).parameters.values():
        if is_group(group := own[parameter.name].type):
            options |= declared(group)
            fields = inspect.signature(group).parameters.values()
            parameters += [field.replace(kind=field.KEYWORD_ONLY) for field in fields]
        else:
            options[parameter.name] = own[parameter.name]
            parameters.append(parameter)
    signature = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])

    @wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Result:
        try:  # A misspelt `until` must never give an uncensored result.
            given = signature.bind(*arguments, **keywords).arguments
        except TypeError as error:
            raise TypeError(f"{function.__name__}() {error}") from None
        values = {}
        for name, parameter in own.items():
            if is_group(parameter.type):
                values[name] = read_group(parameter.type, given)
            elif name in given:
                values[name] = parameter.read(given[name]) if parameter.option else given[name]
        outer = _call.set((own, values))
        try:
            return function(**values)
        finally:
            _call.reset(outer)

    describe(checked, inspect.getdoc(function) or "", signature, options)
    return checked


def running_arguments() -> dict[str, Any]:
    """The value of each option of the command that this thread is running."""
    own, values = _call.get()
    arguments: dict[str, Any] = {}
    for name, parameter in own.items():
        if is_group(parameter.type):
            arguments |= vars(values[name])
        elif parameter.option:
            arguments[name] = values.get(name, parameter.default)
    return arguments


def describe(
    function: Callable[..., Any],
    summary: str,
    signature: inspect.Signature,
    options: dict[str, Declared],
) -> None:
    """Give a function what `help()` shows, and what commands and requests are made from."""
    shown = {name: each for name, each in options.items() if each.option}
    lines = [f"{name}\n    {each.option.help}" for name, each in shown.items() if each.option]
    function.__doc__ = "\n".join([summary, "", "Parameters", "----------", *lines])
    vars(function).update(__signature__=signature, summary=summary, options=shown)


def options_of(function: Callable[..., Any]) -> dict[str, Declared]:
    options: dict[str, Declared] = vars(function)["options"]
    return options


def summary_of(function: Callable[..., Any]) -> str:
    return str(vars(function)["summary"])
