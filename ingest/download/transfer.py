"""HTTP transfers that resume, back off, and hand a file over only once it is verified."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import requests
import urllib3

from litrank.base.errors import DataError

ATTEMPTS = 8
FIRST_PAUSE_SECONDS = 0.5
_HOPELESS_ATTEMPTS = 3
_LONGEST_PAUSE_SECONDS = 300
_TIMEOUT_SECONDS = (15, 60)
_NETWORK_ERRORS = (requests.RequestException, urllib3.exceptions.HTTPError)
# For each header that names a file's version, the header that asks whether it is still current.
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}

Result = TypeVar("Result")
_Headers = dict[str, str]


class BadFileError(DataError):
    """The server has one file wrong. Others may still be right."""


class MissingFileError(BadFileError):
    """The server does not have the file."""


class Client:
    """One run's connections, shared by its threads."""

    def __init__(self) -> None:
        self._session = requests.Session()
        self._session.headers["User-Agent"] = "litrank"
        self._closed = threading.Event()
        self._ever_answered = False

    def close(self) -> None:
        self._closed.set()
        self._session.close()

    def text(self, url: str) -> str:
        return self._with_retries(url, lambda: self._get(url, {}).content.decode("latin-1"))

    def fetch(
        self, url: str, partial: Path, check: Callable[[], None], conditions: _Headers
    ) -> _Headers | None:
        """Complete a file, unless the conditions show that nothing has changed.

        Returns the headers with which a later request gets the file only if it has changed.
        """
        seen: _Headers = {}

        def attempt() -> _Headers | None:
            furthest = _size(partial)
            while True:
                try:
                    if not self._append(url, partial, seen, conditions):
                        return None
                    check()
                    return seen
                except _NETWORK_ERRORS:
                    # A dropped connection that brought the file further is not a failure.
                    if _size(partial) <= furthest:
                        raise
                    furthest = _size(partial)

        return self._with_retries(url, attempt)

    def _append(self, url: str, partial: Path, seen: _Headers, conditions: _Headers) -> bool:
        """Fetch the rest of a file. Returns False if the server says that it is unchanged."""
        if offset := _size(partial):
            conditions = {"Range": f"bytes={offset}-"}
            if validator := seen.get("If-Modified-Since") or seen.get("If-None-Match"):
                conditions["If-Range"] = validator
        # A range counts the bytes as sent, so they must not be compressed on the way.
        with self._get(url, {"Accept-Encoding": "identity", **conditions}) as response:
            if response.status_code == requests.codes.not_modified:
                response.raw.drain_conn()  # Otherwise the connection could not be used again.
                return False
            if response.status_code == requests.codes.range_not_satisfiable:
                return True  # Nothing is left to send; the caller's check tells whether that is so.
            resumed = response.status_code == requests.codes.partial_content
            sent_range = response.headers.get("Content-Range", "")
            if resumed and not sent_range.startswith(f"bytes {offset}-"):
                partial.unlink(missing_ok=True)
                raise requests.HTTPError("it sent the wrong part of the file")
            seen.update(
                (condition, response.headers[header])
                for header, condition in _CONDITIONS.items()
                if header in response.headers
            )
            partial.parent.mkdir(exist_ok=True)
            with partial.open("ab" if resumed else "wb") as stream:
                while chunk := response.raw.read1(1 << 20):
                    self._pause(0)
                    stream.write(chunk)
                    stream.flush()
                os.fsync(stream.fileno())
        return True

    def _get(self, url: str, headers: _Headers) -> requests.Response:
        self._pause(0)
        response = self._session.get(url, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS)
        self._ever_answered = True
        status = response.status_code
        if status in (200, 206) or (status == 416 and "Range" in headers):
            return response
        if status == 304 and not headers.keys().isdisjoint(_CONDITIONS.values()):
            return response
        response.close()
        answer = f"{status} {response.reason}"
        if status in (404, 410):
            raise MissingFileError(f"{url} is not on the server")
        if status in (408, 429) or status >= 500:
            raise requests.HTTPError(f"it answered {answer}", response=response)
        raise DataError(f"{url}: the server answered {answer}; check the address or the proxy")

    def _with_retries(self, url: str, attempt: Callable[[], Result]) -> Result:
        failures = 0
        while True:
            try:
                return attempt()
            except (*_NETWORK_ERRORS, BadFileError) as error:
                fault = error
            failures += 1
            # Waiting rarely mends a wrong file, or a machine that is offline.
            hopeless = isinstance(fault, BadFileError) or not self._ever_answered
            is_last = failures >= (_HOPELESS_ATTEMPTS if hopeless else ATTEMPTS)
            if isinstance(fault, BadFileError if is_last else MissingFileError):
                raise fault
            if is_last:
                raise DataError(
                    f"{url}: the download failed ({_root_cause(fault)}); "
                    "check the network and run the same command again, which resumes"
                )
            usual = FIRST_PAUSE_SECONDS * 2 ** (failures - 1)
            self._pause(min(max(_retry_after(fault), usual), _LONGEST_PAUSE_SECONDS))

    def _pause(self, seconds: float) -> None:
        if self._closed.wait(seconds):
            raise DataError("the download was stopped")


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _retry_after(error: Exception) -> float:
    if (response := getattr(error, "response", None)) is not None:
        with suppress(urllib3.exceptions.InvalidHeader):
            return urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    return 0


def _root_cause(error: BaseException) -> str:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return " ".join(str(error).split())
