"""Python's garbage collector, which finds nothing among a million names and takes long over it."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """The collector is shared by all threads, so only the main one may switch it."""
    enabled = gc.isenabled() and threading.current_thread() is threading.main_thread()
    if enabled:
        gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
