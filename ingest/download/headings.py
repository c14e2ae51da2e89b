"""The file in which the diseases or the drugs are saved. It is far quicker to read than XML."""

import re

import msgspec

from litrank.base.errors import DataError

_START = re.compile(r'\s*\{\s*"litrank_mesh"')


class Heading(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """A record of MeSH. `terms.files.entries.Entry` says what the fields mean."""

    id: str
    name: str
    aliases: tuple[str, ...] = ()
    narrower: tuple[tuple[str, ...], ...] = ()
    trade_names: tuple[str, ...] = ()
    other_ids: tuple[str, ...] = ()
    kind_of: tuple[str, ...] = ()


class _File(msgspec.Struct):
    litrank_mesh: str
    """What the file holds, and NLM's credit."""
    headings: list[Heading]


def as_json(headings: list[Heading], title: str) -> bytes:
    credit = f"{title}, chosen by litrank. Courtesy of the U.S. National Library of Medicine."
    lines = b",\n".join(map(msgspec.json.encode, headings))
    return b'{"litrank_mesh": %b, "headings": [\n%b\n]}\n' % (msgspec.json.encode(credit), lines)


def is_saved(start: str) -> bool:
    return _START.match(start) is not None


def from_json(text: str) -> list[Heading]:
    try:
        return msgspec.json.decode(text, type=_File).headings
    except msgspec.DecodeError as error:
        raise DataError(f"is cut short or damaged ({error}); download it again") from None
