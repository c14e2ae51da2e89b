"""What the form says while it is filled in: how a term or a list is read, and names to choose."""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from itertools import compress
from pathlib import Path
from typing import Any

from litrank.base.errors import LitrankError
from litrank.base.options import declared, read_group
from litrank.base.question import Selection
from litrank.open_index.inquiry import Inquiry, ask
from litrank.open_index.opened import Opened
from litrank.terms.files.name_tables import NameTable
from litrank.terms.files.sources import open_source
from litrank.terms.names.lookup import Vocabularies
from litrank.terms.names.near_names import near_names
from litrank.terms.names.parsed import Term, Terms
from litrank.terms.names.queries import labels

SELECTION = tuple(declared(Selection))

_MOST_OFFERED, _MOST_COUNTED = 8, 150
_MOST_SHOWN = 12
_MOST_COLUMNS = 100


def term_reading(index: Opened, text: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """A term's papers, the entry that it is read as, and entries that start with it."""
    with ask(index, "count", read_group(Selection, arguments), with_table=False) as inquiry:
        term, known = inquiry.term("topic", text), inquiry.known
        count, meaning = int(inquiry.scope.counts(term)[0]), known.read(text, None).meaning
        offered = _entries(inquiry, _starting_with(text, known))
        if not (offered or count):
            offered = _entries(inquiry, near_names([text], known)[0])
        entry = meaning.term if meaning and term.read_as[0] else None
        return {"count": count, "entry": entry and _described(entry), "offered": offered}


def list_reading(index: Opened, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """How many names of a list are known, and as what. A table's columns come in any case."""
    source, column = arguments["terms"], arguments.get("column")
    reading: dict[str, Any] = _columns(source)
    try:
        with ask(index, "check", read_group(Selection, arguments), with_table=False) as inquiry:
            terms = inquiry.terms("targets", source, column)
            unknown = list(compress(range(len(terms)), terms.are_unknown))
            return reading | {
                "size": len(terms),
                "first": terms.names[:3],
                "kinds": Counter(compress(terms.kinds, terms.read_as)),
                "unknown": len(unknown),
                "near": _likely_meant(inquiry, terms.take(unknown[:_MOST_SHOWN])),
            }
    except LitrankError as error:
        return reading | {"error": str(error)}


def _likely_meant(inquiry: Inquiry, unknown: Terms) -> list[tuple[str, str | None]]:
    """A name that papers use more than any near one, as serotonin, is not misspelt."""
    found = []
    counts, near = inquiry.scope.counts(unknown), near_names(unknown.names, inquiry.known)
    for name, count, others in zip(unknown.names, counts, near, strict=True):
        likely = (each["text"] for each in _entries(inquiry, others) if each["count"] >= count)
        found.append((name, next(likely, None)))
    return found


def _columns(source: Path | list[str]) -> dict[str, Any]:
    """The headings of a table, or else its first row."""
    with suppress(LitrankError), open_source(source) as found:
        if isinstance(found, NameTable) and found.width > 1:
            columns = (found.header or found.rows[0][1])[:_MOST_COLUMNS]
            return {"columns": columns, "headed": bool(found.header)}
    return {"columns": []}


def _starting_with(text: str, known: Vocabularies) -> list[str]:
    """The shortest such names."""
    start = re.compile(b"\n(" + re.escape(text.encode(errors="replace")) + b".*)", re.IGNORECASE)
    lists = (b"\n" + each.index.safe_names for each in known if each.index)
    found = {name for names in lists for name in start.findall(names)}
    return sorted(map(bytes.decode, found), key=lambda name: (len(name), name))[:_MOST_COUNTED]


def _entries(inquiry: Inquiry, names: list[str]) -> list[dict[str, Any]]:
    """Those with most papers first, each under a name that is read as it when it is typed."""
    entries: dict[object, tuple[str, Term]] = {}
    for name in names:
        if meaning := inquiry.known.read(name, None).meaning:
            entries.setdefault(meaning, (name, meaning.term))
    if not entries:
        return []
    counts = inquiry.scope.counts(Terms.of([term for _, term in entries.values()])).tolist()
    best = sorted(zip(counts, entries.values(), strict=True), key=lambda each: -each[0])
    return [
        {"text": name, "name": term.name, "kind": term.kind, "count": count}
        for count, (name, term) in best[:_MOST_OFFERED]
    ]


def _described(entry: Term) -> dict[str, Any]:
    return {"name": entry.name, "kind": entry.kind, "names": len(set(labels(entry.query)))}
