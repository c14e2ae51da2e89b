"""Expected failures and notices. Each is one line: the file, the cause and the remedy.

A message names an option as Python does, in backticks: `column=`, `top=5` or `all=True`. The
command line turns those into its own flags.
"""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_collected: ContextVar[list[str] | None] = ContextVar("notices", default=None)
_quiet = ContextVar("quiet", default=False)
_diverted: ContextVar[list[str] | None] = ContextVar("notices of a request", default=None)


def notice(message: str) -> None:
    """Tell the user something that does not stop the work."""
    if (collected := _collected.get()) is not None:
        if message in collected:
            return
        collected.append(message)
    if not _quiet.get():
        logging.getLogger("litrank").warning(message)


@contextmanager
def collecting_notices(*, quiet: bool = False) -> Iterator[list[str]]:
    """Gather this thread's notices in a list. With `quiet`, they are not logged."""
    notices: list[str] = []
    collected, was_quiet = _collected.set(notices), _quiet.set(quiet or _quiet.get())
    try:
        yield notices
    finally:
        _collected.reset(collected)
        _quiet.reset(was_quiet)


@contextmanager
def diverted_notices() -> Iterator[list[str]]:
    """A request's notices are for its client, and stay out of the server's log."""
    logging.getLogger("litrank").addFilter(_divert)
    token = _diverted.set(notices := list[str]())
    try:
        yield notices
    finally:
        _diverted.reset(token)


def _divert(record: logging.LogRecord) -> bool:
    if (notices := _diverted.get()) is not None:
        notices.append(record.getMessage())
    return notices is None


def abridged(names: Iterable[str], most: int = 5, *, quoted: bool = False) -> str:
    """The first few names, for a message. Quoted names are cut short, and empty ones left out."""
    shown = [repr(name[:30]) for name in names if name] if quoted else list(names)
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


class LitrankError(Exception):
    """An expected failure."""

    exit_code = 1


class DataError(LitrankError):
    """A file or a workspace is missing, damaged or of the wrong kind."""


class UsageError(LitrankError, ValueError):
    """An argument or an option cannot be right."""

    exit_code = 2
