"""Bounded waiting, and threads that drop the work of a client that has gone."""

import asyncio
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, TypeVar

from starlette.requests import ClientDisconnect, Request

from litrank.api.limits import MOST, SMALL
from litrank.base.budget import OverBudget, budget
from litrank.base.progress import watching
from litrank.base.workers import machine_memory
from litrank.web.limits import Refusal, refuse_past_limit

Answer = TypeVar("Answer")

_MEMORY_A_LARGE_QUESTION = 4 << 30
LANES = {
    "quick": (4, 64),
    "questions": (4, 32),
    "files": (2, 32),
    "large": (min(max(machine_memory() // _MEMORY_A_LARGE_QUESTION, 1), 4), 16),
}
"""For each kind of work, its threads and how many requests may run or wait."""
MOST_HELD_BYTES = 200_000_000
"""Of all requests that are arriving, waiting or running."""

_SECONDS_TO_SEND = 60


class _Supply:
    """Only the event loop draws on it."""

    def __init__(self, amount: int) -> None:
        self._left = amount

    @contextmanager
    def taken(self, amount: int) -> Iterator[None]:
        if amount > self._left:
            raise Refusal(429, "the server has too many questions waiting; try again in a moment")
        self._left -= amount
        try:
            yield
        finally:
            self._left += amount


class Lanes:
    """Threads for each kind of work, so that a quick question never waits behind a long one.

    A question starts with a small budget. If it declares a greater cost, it starts again in the
    lane of large questions, which has only as many threads as the memory allows.
    """

    def __init__(self, after_large: Callable[[], None]) -> None:
        self._threads = {
            name: ThreadPoolExecutor(threads, "litrank-web") for name, (threads, _) in LANES.items()
        }
        self._places = {name: _Supply(places) for name, (_, places) in LANES.items()}
        self._bytes = _Supply(MOST_HELD_BYTES)
        self._after_large = after_large

    async def answer(
        self, lane: str, request: Request, most_bytes: int, work: Callable[[bytes], Answer]
    ) -> Answer:
        """Run `work` on the request's body."""
        with ExitStack() as held:
            body = None
            while True:
                with self._places[lane].taken(1):
                    if body is None:
                        body = await self._body(request, most_bytes, held)
                    try:
                        return await self._run(lane, request, partial(work, body))
                    except OverBudget as over:
                        refuse_past_limit(over.cost, over.amount)
                        assert lane != "large"
                lane = "large"

    def close(self) -> None:
        for threads in self._threads.values():
            threads.shutdown(cancel_futures=True)

    async def _run(self, lane: str, request: Request, work: Callable[[], Answer]) -> Answer:
        has_gone = threading.Event()
        # A cancelled job stays in the queue until a thread is free, and must not keep its body.
        held = [work]
        del work

        def stop_if_gone() -> None:
            if has_gone.is_set():
                raise ClientDisconnect

        def watched() -> Answer:
            try:
                with watching(stop_if_gone), budget(MOST if lane == "large" else SMALL):
                    return held.pop()()
            except Exception as error:
                traceback.clear_frames(error.__traceback__)  # They hold all that the work made.
                raise
            finally:
                if lane == "large":
                    self._after_large()

        job = asyncio.wrap_future(self._threads[lane].submit(watched))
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

    async def _body(self, request: Request, most: int, held: ExitStack) -> bytes:
        too_large = Refusal(413, f"this request may have {most // 1_000_000} MB at most")
        if int(request.headers.get("content-length", 0)) > most:
            raise too_large
        body = bytearray()
        try:
            async with asyncio.timeout(_SECONDS_TO_SEND):
                async for chunk in request.stream():
                    held.enter_context(self._bytes.taken(len(chunk)))
                    body += chunk
                    if len(body) > most:
                        raise too_large
        except TimeoutError:
            raise Refusal(408, f"a request must arrive within {_SECONDS_TO_SEND} seconds") from None
        return bytes(body)
