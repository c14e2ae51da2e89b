"""Where tasks run: in local processes or on a Dask cluster, behind one `Executor`."""

import os
import re
import resource
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from multiprocessing import resource_tracker
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

from litrank.base.errors import DataError, UsageError
from litrank.base.files import delete, partial_path
from litrank.base.progress import counting, progress_bar

Result = TypeVar("Result")

THREADS = min(os.cpu_count() or 1, 4)
"""For one step of a question. No more, since each thread holds a block of its work in memory."""

_LEAST_WORKER_MEMORY = 400 << 20
_OPEN_FILES, _OPEN_FILES_A_WORKER = 48, 4
_TICKS, _SECONDS_BETWEEN_LOOKS = 1000, 0.25


@dataclass(frozen=True)
class Job(Generic[Result]):
    task: Callable[[], Result]
    size: int
    """What the task's calls of `advance` will add up to."""
    cost: int
    """In proportion to its time."""

    def run(self, ticks: Path, on_tick: Callable[[], None] | None = None) -> Result:
        """The file grows with the work that is done: progress that any host can report."""
        done = 0

        def count(size: int) -> None:
            nonlocal done
            done = min(done + size, self.size)
            if new := done * _TICKS // max(self.size, 1) - stream.tell():
                stream.write(b"." * new)
                if on_tick:
                    on_tick()

        with ticks.open("wb", buffering=0) as stream, counting(count):
            return self.task()


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: int
    memory: int
    """Bytes for each worker."""
    remote: bool = False
    deaths: tuple[type[BaseException], ...] = (BrokenExecutor,)
    """What the executor raises when it has lost workers for good."""

    def run(
        self, description: str, jobs: Sequence[Job[Result]], staging: Path, *, small: bool
    ) -> Iterator[Result]:
        """The results as they come, with a progress bar. `small` work stays in this process."""
        # The longest go first, so that no worker is left alone with a long task at the end.
        jobs = sorted(jobs, key=lambda job: -job.cost)
        is_here = not jobs or (small and not self.remote)  # Starting processes would take longer.
        lanes, folder = 1 if is_here else self.count, partial_path(staging)
        waiting = {folder / f"{description}-{at}": job for at, job in enumerate(jobs)}
        due = 0.0

        def time_left() -> float:
            """The workers share the work, but a task cannot be shared."""
            done = {path.name: path.stat().st_size / _TICKS for path in folder.iterdir()}
            left = [job.cost * (1 - done.get(path.name, 0)) for path, job in waiting.items()]
            return max([sum(left) / lanes, *left])

        def show() -> None:
            nonlocal due
            if time.monotonic() > due:
                if not bar.n:  # The time that workers take to start says nothing of the rest.
                    bar.unpause()
                bar.update(whole - time_left() - bar.n)
                due = time.monotonic() + _SECONDS_BETWEEN_LOOKS

        folder.mkdir()
        with progress_bar(description, whole := time_left()) as bar:
            results = (
                ((path, job.run(path, show)) for path, job in list(waiting.items()))
                if is_here
                else self._results(waiting, show)
            )
            for path, result in results:
                del waiting[path]
                path.unlink(missing_ok=True)
                yield result
            bar.update(whole - bar.n)
        delete(folder)

    def _results(
        self, jobs: dict[Path, Job[Result]], show: Callable[[], None]
    ) -> Iterator[tuple[Path, Result]]:
        finished: SimpleQueue[Future[Result]] = SimpleQueue()
        try:
            with nullcontext() if self.remote else _starting_processes(self.count):
                pending = {self.executor.submit(job.run, path): path for path, job in jobs.items()}
            for future in pending:
                future.add_done_callback(finished.put)
            while pending:
                show()
                try:
                    future = finished.get(timeout=_SECONDS_BETWEEN_LOOKS)
                except Empty:
                    continue
                yield pending.pop(future), future.result()
        except self.deaths:
            raise DataError(
                "a worker process died, perhaps for lack of memory; finished work is kept, so run "
                "the same command again, if need be with a lower `memory=` or `workers=`"
            ) from None


@contextmanager
def start_workers(
    count: int | None, memory: str | None, scheduler: str | None
) -> Iterator[Workers]:
    if count is not None and count < 1:
        raise UsageError("`workers=` must be at least 1")
    budget = _parse_size(memory) if memory else None
    with _cluster(scheduler, count, budget) if scheduler else _pool(count, budget) as workers:
        yield workers


def machine_memory() -> int:
    """Physical memory, or less where a container or a batch job sets a limit."""
    sizes = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    with suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text().splitlines():
            group = Path(line.split(":", 2)[2].lstrip("/"))
            for level in (group, *group.parents):
                for name in (f"{level}/memory.max", f"memory/{level}/memory.limit_in_bytes"):
                    with suppress(OSError, ValueError):
                        sizes.append(int(Path("/sys/fs/cgroup", name).read_text()))
    return min(sizes)


@contextmanager
def _pool(count: int | None, budget: int | None) -> Iterator[Workers]:
    # Unlike multiprocessing, loky neither forks a running JVM nor runs the user's script again.
    import loky  # It takes 26 ms to import, and a question needs no workers.
    from loky.backend.resource_tracker import ensure_running

    budget = budget or machine_memory() * 6 // 10
    count = count or max(1, min(loky.cpu_count(), budget // _LEAST_WORKER_MEMORY))
    # loky's process that frees semaphores warns of each, as after any kill, unless told not to.
    sys.warnoptions.append("ignore")
    try:
        ensure_running()
    finally:
        sys.warnoptions.pop()
    executor = loky.ProcessPoolExecutor(
        count,
        initializer=_follow_parent,
        initargs=(os.getpid(),),
        # A growing Java heap is no leak, and workers do no linear algebra.
        env={"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15", "OPENBLAS_NUM_THREADS": "1"},
    )
    try:
        yield Workers(executor, count, _share(budget, count))
    finally:
        executor.shutdown(kill_workers=True)


@contextmanager
def _cluster(address: str, count: int | None, budget: int | None) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise UsageError(
            "`scheduler=` needs Dask; run `make cluster`, or `pip install distributed`"
        ) from None
    with ExitStack() as stack:
        try:
            client = stack.enter_context(Client(address, timeout=20, set_as_default=False))
        except (OSError, ValueError) as error:
            raise DataError(f"{address}: no Dask scheduler answers there ({error})") from None
        client.wait_for_workers(1)
        count = count or sum(client.nthreads().values())
        memory = _share(budget, count) if budget else 2 << 30
        deaths = (KilledWorker, CancelledError)
        yield Workers(client.get_executor(pure=False), count, memory, remote=True, deaths=deaths)


@contextmanager
def _starting_processes(count: int) -> Iterator[None]:
    """Hold back Ctrl-C, which would show a traceback from each worker that is starting."""
    _require_open_files(count)
    resource_tracker.ensure_running()  # Started later, by loky, it would lift the block below.
    pressed: list[int] = []
    with ExitStack() as stack:
        with suppress(ValueError):  # Only the main thread has a handler.
            handler = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
            stack.callback(signal.signal, signal.SIGINT, handler)
        # Workers inherit the block, and keep it.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield
    if pressed:
        signal.raise_signal(signal.SIGINT)


def _require_open_files(workers: int) -> None:
    """Raise this process's limit if it is too low. loky fails obscurely when it meets the limit."""
    needed = _OPEN_FILES + _OPEN_FILES_A_WORKER * workers
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= hard < needed:
        raise DataError(
            f"a build with {workers} worker(s) opens up to {needed} files, and only {hard} are "
            "allowed; raise that with `ulimit -n`"
        )
    if 0 <= soft < needed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))


def _share(budget: int, count: int) -> int:
    if budget // count < _LEAST_WORKER_MEMORY:
        raise UsageError(
            f"each of {count} workers needs {_LEAST_WORKER_MEMORY >> 20} MB; "
            "raise `memory=` or lower `workers=`"
        )
    return budget // count


def _parse_size(text: str) -> int:
    found = re.fullmatch(r"([0-9]+(?:\.[0-9]+)?) *([MGT])I?B?", text.strip().upper())
    if not found:
        raise UsageError(f"`memory={text}`: give a size with its unit, such as 8G or 1500M")
    return max(1, int(float(found[1]) * 1024 ** (2 + "MGT".index(found[2]))))


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and die with it even when it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
