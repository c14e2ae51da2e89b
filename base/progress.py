"""Progress bars on standard error, and the points at which a question can be dropped."""

import sys
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, NoReturn, TypeVar

if TYPE_CHECKING:
    from tqdm import tqdm

Step = TypeVar("Step")

_WHILE_TO_TELL = 1
_SHARE_AND_ESTIMATE = "{l_bar}{bar}| {remaining} left"
_watcher: ContextVar[Callable[[], None] | None] = ContextVar("watcher", default=None)
_counter: ContextVar[Callable[[int], None] | None] = ContextVar("counter", default=None)


def progress_bar(description: str, total: float | None, unit: str = "") -> "tqdm[NoReturn]":
    """A bar with an estimate. Quick work shows none, and a log file gets a line a minute."""
    from tqdm import tqdm

    interval = 0.5 if sys.stderr.isatty() else 60
    return tqdm(
        desc=description,
        total=total,
        unit=unit,
        unit_scale=True,
        bar_format=None if unit else _SHARE_AND_ESTIMATE,
        delay=max(interval, 2),  # An estimate from the first moments is far off.
        mininterval=interval,
        maxinterval=60,
        miniters=0,
        smoothing=0,
    )


@contextmanager
def counting(callback: Callable[[int], None]) -> Iterator[None]:
    """Tell this of each `advance` of this thread's task."""
    token = _counter.set(callback)
    try:
        yield
    finally:
        _counter.reset(token)


def advance(size: int) -> None:
    if counter := _counter.get():
        counter(size)


@contextmanager
def watching(callback: Callable[[], None]) -> Iterator[None]:
    """Call this between the steps of this thread's questions, in place of showing their progress.

    It may raise, to drop the work.
    """
    token = _watcher.set(callback)
    try:
        yield
    finally:
        _watcher.reset(token)


def stop_if_unwanted() -> None:
    if watcher := _watcher.get():
        watcher()


def awaited(future: Future[Step]) -> Step:
    """The result of work in another process, for as long as it is wanted."""
    while not wait([future], timeout=0.1).done:
        stop_if_unwanted()
    return future.result()


def in_steps(
    steps: Collection[Step], description: str, size: Callable[[Step], int] = lambda _: 1
) -> Iterator[Step]:
    """The steps of a question, with a bar and an estimate once they prove to be slow.

    The first step also loads and compiles code, so the estimate rests on the others.
    """
    watcher, total = _watcher.get(), sum(map(size, steps))
    done, first, began, bar = 0, 0, 0.0, None
    with ExitStack() as stack:
        for step in steps:
            yield step
            done, elapsed = done + size(step), time.monotonic() - began
            if watcher:
                watcher()
            elif bar:
                bar.update(size(step))
            elif not first:
                first, began = done, time.monotonic()
            elif elapsed > _WHILE_TO_TELL and elapsed * (total - done) > done - first:
                bar = stack.enter_context(_late_bar(description, total, first, elapsed))
                bar.update(done - first)
                bar.refresh()


def _late_bar(description: str, total: int, initial: int, elapsed: float) -> "tqdm[NoReturn]":
    from tqdm import tqdm  # It takes longer to import than many a question.

    bar = tqdm(
        desc=description,
        total=total,
        initial=initial,
        leave=False,
        mininterval=0.5 if sys.stderr.isatty() else 10,
        smoothing=0,
        delay=elapsed / 2,
        bar_format=_SHARE_AND_ESTIMATE,
    )
    vars(bar)["start_t"] -= elapsed  # The estimate needs the time of the earlier steps too.
    return bar
