"""Expected failures and notices. Each is one line: the file, the cause and the remedy."""

import logging

notice = logging.getLogger("litrank").warning


class LitrankError(Exception):
    """An expected failure."""

    exit_code = 1


class DataError(LitrankError):
    """A file or a workspace is missing, damaged or of the wrong kind."""


class UsageError(LitrankError, ValueError):
    """An argument or an option cannot be right."""

    exit_code = 2
