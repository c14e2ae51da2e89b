"""Slow parsing, done once: its outcome is cached, and another process does the large cases."""

from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from multiprocessing import current_process

from litrank.base.cache import Cache
from litrank.base.errors import DataError


def kept(
    cache: Cache,
    name: str,
    parse: Callable[[], bytes],
    *,
    large: bool,
    meanwhile: Callable[[], object],
) -> bytes | memoryview:
    """The cached value, or else `parse`'s. `meanwhile` is other work that the question needs.

    In a process of its own, `parse` runs beside that work, and slows no other thread of this one.
    """
    if (stored := cache.read(name)) is not None:
        return stored
    if large and not current_process().daemon:  # A daemon may start no process.
        from litrank.base.workers import start_workers

        with start_workers(1, None, None) as workers:
            future = workers.executor.submit(parse)
            meanwhile()
            try:
                value = future.result()
            except BrokenExecutor:
                raise DataError("the process that read a file died; free some memory") from None
    else:
        meanwhile()
        value = parse()
    cache.write(name, value)
    return value
