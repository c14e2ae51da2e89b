"""The tools on the protocol's SDK, which no other module imports."""

import asyncio
import threading
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from functools import partial
from typing import TextIO

import anyio
from mcp import stdio_server, types
from mcp.server import Server

from litrank.assistants import tools
from litrank.base.errors import LitrankError
from litrank.base.progress import watching
from litrank.base.version import VERSION
from litrank.open_index.opened import Opened

_ONLY_READS = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)


def answer_until_closed(index: Opened, output: TextIO) -> None:
    # Questions take turns, since the limits are those of one question at a time.
    with ThreadPoolExecutor(1, "litrank-mcp") as thread:
        server = Server(
            "litrank",
            version=VERSION,
            instructions=tools.INSTRUCTIONS,
            on_list_tools=_list,
            on_call_tool=partial(_call, index, thread),
        )

        async def run() -> None:
            async with stdio_server(stdout=anyio.wrap_file(output)) as (incoming, outgoing):
                await server.run(incoming, outgoing, server.create_initialization_options())

        asyncio.run(run())


async def _list(*_: object) -> types.ListToolsResult:
    listed = [
        types.Tool(
            name=name,
            description=tools.description(name),
            input_schema=tools.schema_of(name),
            annotations=_ONLY_READS,
        )
        for name in tools.TOOLS
    ]
    return types.ListToolsResult(tools=listed)


async def _call(
    index: Opened, thread: Executor, _: object, call: types.CallToolRequestParams
) -> types.CallToolResult:
    is_over = threading.Event()

    def stop_if_cancelled() -> None:
        if is_over.is_set():
            raise CancelledError

    def work() -> str:
        with watching(stop_if_cancelled):
            return tools.answer(index, call.name, call.arguments or {})

    try:
        text, failed = await asyncio.wrap_future(thread.submit(work)), False
    except LitrankError as error:  # As a result, so that the model reads it and can ask again.
        text, failed = tools.one_line(index, str(error)), True
    finally:
        is_over.set()
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)
