"""What all downloads share: a locked folder, files fetched side by side, and a summary."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import copy_context
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from pathlib import Path

from litrank.base.errors import DataError, notice
from litrank.base.files import PARTIAL, locked
from litrank.base.progress import progress_bar
from litrank.ingesting.download.ledger import LEDGER, Ledger
from litrank.ingesting.download.transfer import BadFileError, Client

CONNECTIONS = 4
FETCHED, UPDATED, PRESENT = "downloaded", "updated", "already there"


@dataclass(frozen=True)
class Source:
    """An address, and the folder that its files go to."""

    client: Client
    url: str
    folder: Path
    ledger: Ledger

    def save(
        self, name: str, path: Path, is_right: Callable[[Path], bool], *, checksummed: bool
    ) -> str:
        """Fetch a file, unless the server says that it is unchanged. Returns what happened."""
        url, existed, entry = f"{self.url}/{name}", path.exists(), self.ledger.entry(path)
        conditions = entry.conditions if entry and entry.origin == url else {}
        partial = path.with_name(f".{path.name}{PARTIAL}")
        if not checksummed:  # Nothing else can tell whether an earlier run's bytes are today's.
            partial.unlink(missing_ok=True)

        def check() -> None:
            if not is_right(partial):
                partial.unlink()
                fault = "has the wrong checksum" if checksummed else "is damaged or of another kind"
                raise BadFileError(f"{url} {fault}")

        seen = self.client.fetch(url, partial, check, conditions)
        if seen is None or not self.ledger.publish(partial, path, url, seen):
            return PRESENT
        return UPDATED if existed else FETCHED


@contextmanager
def open_source(url: str, folder: Path) -> Iterator[Source]:
    folder.mkdir(parents=True, exist_ok=True)
    # Two runs would append to the same partial files.
    refusal = f"{folder}: another download is writing here; let it end"
    with locked(folder / f"{LEDGER}.lock", refusal), closing(Client()) as client:
        yield Source(client, url, folder, Ledger(folder))


def fetch_all(source: Source, fetch: Callable[[str], str], keys: Sequence[str]) -> dict[str, str]:
    """The outcome for each key. A bad file fails the run, but only after the others are had."""
    outcomes: dict[str, str] = {}
    faults = []
    context = copy_context()  # The threads' notices belong to this call.

    def attempt(key: str) -> None:
        try:
            outcomes[key] = context.copy().run(fetch, key)
        except BadFileError as error:
            faults.append(str(error))

    # Unlike an executor's threads, these do not keep Ctrl-C waiting for a stalled connection.
    with ThreadPool(CONNECTIONS) as pool, progress_bar("download", len(keys), "file") as bar:
        for _ in pool.imap_unordered(attempt, keys):
            bar.update()
    if faults:
        raise DataError(
            f"{min(faults)} ({len(faults):,} of {len(keys):,} files failed); "
            "run the same command again later, or use another mirror"
        )
    counts = sorted(Counter(outcomes.values()).items())
    notice(f"{source.folder}: " + ", ".join(f"{count:,} {outcome}" for outcome, count in counts))
    return outcomes
