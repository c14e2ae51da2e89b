"""The command that an assistant starts."""

import os
from importlib.util import find_spec

from litrank.api.open_index import open
from litrank.base.declaring import WorkspaceOption, command
from litrank.base.errors import UsageError


@command
def mcp(*, workspace: WorkspaceOption = None) -> None:
    """Answer an assistant on standard input and output, by the Model Context Protocol."""
    if not find_spec("mcp_types"):  # Version 2 of the SDK brings this, and version 1 does not.
        raise UsageError(
            "this needs the protocol's SDK; run `make mcp`, or `pip install 'mcp==2.*'`"
        )
    from litrank.assistants.protocol import answer_until_closed

    # Java may write to standard output until the process ends, so that is never given back.
    with os.fdopen(os.dup(1), "w", encoding="utf-8") as output:
        os.dup2(2, 1)
        with open(workspace) as index, index.opened.cache.private():
            answer_until_closed(index.opened, output)
