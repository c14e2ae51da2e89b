"""Expected failures and notices. Each is one line: the file, the cause and the remedy."""

import logging
from collections.abc import Sequence

notice = logging.getLogger("litrank").warning


def abridged(names: Sequence[str], most: int = 5) -> str:
    """Names for a message."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


class LitrankError(Exception):
    """An expected failure."""

    exit_code = 1


class DataError(LitrankError):
    """A file or a workspace is missing, damaged or of the wrong kind."""


class UsageError(LitrankError, ValueError):
    """An argument or an option cannot be right."""

    exit_code = 2
