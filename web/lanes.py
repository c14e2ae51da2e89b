"""Bounded waiting, and threads that drop the work of a client that has gone."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from starlette.requests import ClientDisconnect, Request

from litrank.base.progress import watching
from litrank.web.limits import MOST_BYTES, Refusal

Answer = TypeVar("Answer")

_SECONDS_TO_SEND = 60


class Lane:
    """Threads for one kind of work, so that a quick question never waits behind a long one."""

    def __init__(self, threads: int, places: int) -> None:
        self._threads = ThreadPoolExecutor(threads, "litrank-web")
        self._free = places
        """How many more requests may run or wait. Only the event loop changes it."""

    async def answer(self, request: Request, work: Callable[[bytes], Answer]) -> Answer:
        """Run `work` on the request's body."""
        if not self._free:
            raise Refusal(429, "the server has too many questions waiting; try again in a moment")
        self._free -= 1
        try:
            return await self._run(request, work)
        finally:
            self._free += 1

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    async def _run(self, request: Request, work: Callable[[bytes], Answer]) -> Answer:
        has_gone = threading.Event()
        # A cancelled job stays in the queue until a thread is free, and must not keep its body.
        held = [await _body(request)]

        def stop_if_gone() -> None:
            if has_gone.is_set():
                raise ClientDisconnect

        def watched() -> Answer:
            with watching(stop_if_gone):
                return work(held.pop())

        job = asyncio.wrap_future(self._threads.submit(watched))
        # Once the body is read, the only message left is that the client has gone.
        leaving = asyncio.ensure_future(request.receive())
        try:
            either: list[asyncio.Future[Any]] = [job, leaving]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if not job.done():
                raise ClientDisconnect
            return job.result()
        finally:
            has_gone.set()
            job.cancel()
            held.clear()
            leaving.cancel()


async def _body(request: Request) -> bytes:
    too_large = Refusal(413, f"a request may have {MOST_BYTES // 1_000_000} MB at most")
    if int(request.headers.get("content-length", 0)) > MOST_BYTES:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(_SECONDS_TO_SEND):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MOST_BYTES:
                    raise too_large
    except TimeoutError:
        raise Refusal(408, f"a request must arrive within {_SECONDS_TO_SEND} seconds") from None
    return bytes(body)
