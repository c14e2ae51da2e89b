"""Records in JSON: one object a line, or one saved page of OpenAlex's or Europe PMC's results."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import astuple

from litrank.base.errors import DataError
from litrank.base.files import MAX_RECORD_BYTES
from litrank.base.tables import open_text, too_long, whole_text
from litrank.ingesting.readers.corpus_columns import Header, Record
from litrank.ingesting.readers.corpus_values import dig

_LISTS_OF_RESULTS = (["results"], ["resultList", "result"])
_decode = msgspec.json.Decoder(dict[str, Any]).decode


def read_json_lines(path: Path) -> Iterator[Record]:
    header: Header = ()
    decode_alike = None
    with open_text(path) as stream:
        # `open_lines` would do, but its extra step costs time over millions of records.
        for number, line in enumerate(iter(partial(stream.readline, MAX_RECORD_BYTES + 1), ""), 1):
            if len(line) > MAX_RECORD_BYTES:
                raise too_long(number)
            if decode_alike:
                try:
                    values = astuple(decode_alike(line))
                except (ValueError, RecursionError):
                    decode_alike = None
                else:
                    yield number, header, values
                    continue
            if not line.isspace():
                record = _record(line, number)
                header = tuple(record)
                if number == 1:
                    decode_alike = _decoder_for(header)
                yield number, header, tuple(record.values())


def _decoder_for(keys: Header) -> Callable[[str], msgspec.Struct] | None:
    """A quicker decoder, for as long as the records have just these keys."""
    names = {f"field{place}": key for place, key in enumerate(keys)}
    try:
        shape = msgspec.defstruct("Line", names, rename=names, forbid_unknown_fields=True, gc=False)
    except ValueError:  # msgspec takes no key with a quote or a control character in it.
        return None
    return msgspec.json.Decoder(shape).decode


def read_json_page(path: Path) -> Iterator[Record]:
    """The records of a page of results or of a list. They are numbered in place of lines."""
    try:
        page = json.loads(whole_text(path), parse_constant=lambda _: None)
        msgspec.json.encode(page)  # This refuses an escape that is half of a character.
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


def _record(line: str, number: int) -> dict[str, Any]:
    try:
        return _decode(line)
    except (ValueError, RecursionError):
        return _loose_record(line, number)


def _loose_record(line: str, number: int) -> dict[str, Any]:
    """What Python's own encoder writes, `NaN` included, though it is not strictly JSON."""
    try:
        record = json.loads(line.strip().lstrip("\ufeff"), parse_constant=lambda _: None)
        msgspec.json.encode(record)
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
            return record
        cause = "not a JSON object; write one object a line, with no list around them"
    raise DataError(f"line {number}: {cause}")
