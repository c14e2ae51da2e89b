"""From a function of the Python API to a command with the same options."""

import inspect
from collections.abc import Callable, Iterable
from typing import Annotated, Any, Literal, get_args, get_origin

import typer

from litrank.base.declaring import options_of, summary_of
from litrank.base.flags import flag_of
from litrank.base.options import Declared, parts_of

Command = Callable[..., Any]

_SHORT_FLAGS = {"workspace": "-w", "output": "-o"}


def generated(function: Command, run: Command) -> Command:
    """A command with the function's options, and `run`'s own. It calls `run(function, ...)`."""
    own = options_of(run) if "options" in vars(run) else {}
    parameters = list(map(_parameter, (options_of(function) | own).values()))

    def call(**given: Any) -> None:
        given = {name: value for name, value in given.items() if value is not None}
        for_run = {name: given.pop(name) for name in own if name in given}
        run(function, given, **for_run)

    call.__name__, call.__doc__ = function.__name__, summary_of(function).partition("\n\n")[0]
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    vars(call)["__signature__"] = inspect.Signature(parameters)
    return call


def _parameter(declared: Declared) -> inspect.Parameter:
    option, name, default = declared.option, declared.name, declared.default
    assert option
    kind = _command_line_type(declared)
    if isinstance(default, tuple):
        default = None
    shared: dict[str, Any] = {
        "help": option.help,
        "metavar": option.metavar,
        "show_default": default is not None and kind is not bool,
    }
    if option.argument:
        info = typer.Argument(**shared)
    else:
        flag = flag_of(name)
        if kind is bool and default is None:
            flag = f"{flag}/--no-{flag[2:]}"
        info = typer.Option(*filter(None, [_SHORT_FLAGS.get(name)]), flag, **shared)
    annotation = Annotated[kind | None if default is None else kind, info]  # type: ignore[valid-type]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )


def _command_line_type(declared: Declared) -> Any:
    """A list of values becomes an option to repeat, but a list of terms is given as a file."""
    parts = parts_of(declared.type)
    for part in parts:
        if get_origin(part) in (tuple, Iterable) and get_args(part)[0] is not Any:
            return list[str]
    return next(
        part for part in parts if part in (str, int, float, bool) or get_origin(part) is Literal
    )
