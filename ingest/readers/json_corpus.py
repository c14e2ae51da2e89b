"""Records in JSON: one object a line, or one saved page of OpenAlex's or Europe PMC's results."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from litrank.base.errors import DataError
from litrank.base.tables import open_lines, whole_text
from litrank.ingesting.readers.corpus_columns import RawRecord
from litrank.ingesting.readers.corpus_values import dig

_LISTS_OF_RESULTS = (["results"], ["resultList", "result"])
_decode = json.JSONDecoder(parse_constant=lambda _: None).decode


def read_json_lines(path: Path) -> Iterator[RawRecord]:
    with open_lines(path) as lines:
        for number, line in enumerate(lines, 1):
            if not line.isspace():
                yield _record(line, number)


def read_json_page(path: Path) -> Iterator[RawRecord]:
    """The records of a page of results or of a list. They are numbered in place of lines."""
    try:
        page = _decoded(whole_text(path))
    except (ValueError, RecursionError) as error:
        if isinstance(error, json.JSONDecodeError) and error.msg == "Extra data":
            yield from read_json_lines(path)
            return
        raise DataError("not whole JSON; save it again, or write one record a line") from None
    results = [found for keys in _LISTS_OF_RESULTS for found in dig(page, keys) if found]
    for number, record in enumerate(results or dig(page, ()), 1):
        if not isinstance(record, dict):
            raise DataError(f"record {number}: not a JSON object; save the file again")
        yield number, tuple(record), tuple(record.values())


def _decoded(text: str) -> Any:
    """What Python's own encoder writes, `NaN` included, though it is not strictly JSON."""
    value = _decode(text)
    msgspec.json.encode(value)  # This refuses an escape that is half of a character.
    return value


def _record(line: str, number: int) -> RawRecord:
    try:
        record = _decoded(line.strip().lstrip("\ufeff"))
    except RecursionError:
        cause = "nested too deeply; keep only the id, date and text"
    except UnicodeError:
        cause = "an escape is half of a character; export the file again as UTF-8"
    except ValueError as error:
        detail = error.msg if isinstance(error, json.JSONDecodeError) else "Number too long"
        cause = (
            f"not JSON ({detail.removesuffix(' at').removesuffix(' starting')}); "
            "write one whole object a line, or copy the file again if it was cut short"
        )
    else:
        if isinstance(record, dict):
            return number, tuple(record), tuple(record.values())
        cause = "not a JSON object; write one object a line, with no list around them"
    raise DataError(f"line {number}: {cause}")
