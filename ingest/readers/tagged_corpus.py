"""Records with a tag at the start of each line: RIS, PubMed's nbib and Web of Science's text."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from litrank.base.errors import DataError
from litrank.base.tables import open_lines
from litrank.ingesting.readers.corpus_columns import RawRecord
from litrank.ingesting.readers.exports import Export, exports

_Fields = dict[str, list[str]]


@dataclass(frozen=True)
class TaggedFormat:
    name: str
    """Its name in `exports.toml`."""
    line: re.Pattern[str]
    """Matches the tag at the start of a line."""
    opening: re.Pattern[str]
    """Finds the start of a record."""
    first_tag: str
    last_tag: str | None
    list_tags: frozenset[str] = frozenset()
    """Under these tags, a line without a tag is a new item. Under others, it continues the last."""
    tidy: Callable[[_Fields], None] = lambda fields: None

    @property
    def export(self) -> Export:
        return exports()[self.name]


def _tidy_nbib(fields: _Fields) -> None:
    """Keep what the reader of PubMed's XML keeps."""
    for tag in ("AID", "LID"):
        fields[tag] = [value for value in fields.get(tag, ()) if value.endswith("[doi]")]
    fields["MH"] = [value.partition("/")[0] for value in fields.get("MH", ())]
    languages = zip(fields.get("OAB", ()), fields.get("OABL", ["eng"]), strict=False)
    english = [text for text, language in languages if language == "eng"]
    fields["OAB"] = [] if "AB" in fields else english[:1]
    # A link to a retraction or a corrected paper may be there before the publication type is.
    links = {"RIN": "retracted", "ROF": "retraction", "EFR": "erratum"}
    fields.setdefault("PT", []).extend(kind for tag, kind in links.items() if tag in fields)


def _tidy_ris(fields: _Fields) -> None:
    fields["KW"] = [keyword for line in fields.get("KW", ()) for keyword in line.split(";")]


RIS = TaggedFormat(
    "RIS",
    re.compile(r"([A-Z][A-Z0-9])\s{1,2}[-–—](?:\s|$)"),
    re.compile(r"^TY {1,2}-\s", re.MULTILINE),
    first_tag="TY",
    last_tag="ER",
    list_tags=frozenset(("AU", "A1", "KW", "DB", "UR", "AN", "DO")),
    tidy=_tidy_ris,
)
NBIB = TaggedFormat(
    "PubMed's nbib",
    re.compile(r"(?=.{4}-)([A-Z]{2,4}) *-(?:\s|$)"),
    re.compile(r"^PMID- ", re.MULTILINE),
    first_tag="PMID",
    last_tag=None,
    tidy=_tidy_nbib,
)
WEB_OF_SCIENCE = TaggedFormat(
    "Web of Science",
    re.compile(r"([A-Z][A-Z0-9])(?:\s|$)"),
    re.compile(r"^PT [A-Z]\s*$", re.MULTILINE),
    first_tag="PT",
    last_tag="ER",
    list_tags=frozenset(("AU", "CA", "GP", "MH")),
)


def format_of(start: str) -> TaggedFormat | None:
    """The format of the first record in the start of a file, whatever the file is called."""
    found = {
        opening.start(): form
        for form in (RIS, NBIB, WEB_OF_SCIENCE)
        if (opening := form.opening.search(start))
    }
    return found[min(found)] if found else None


def read_tagged(path: Path, form: TaggedFormat) -> Iterator[RawRecord]:
    """Every record has the same header: the tags that litrank reads."""
    names = [*form.export.headings.values(), *(rule[::2] for rule in form.export.pmid_where)]
    header = tuple(dict.fromkeys(tag for tags in names for tag in tags))
    with open_lines(path) as lines:
        for number, fields in _fields_of_records(lines, form):
            form.tidy(fields)
            values = (fields.get(tag, []) for tag in header)
            yield number, header, [value[0] if len(value) == 1 else value for value in values]


def _fields_of_records(lines: Iterable[str], form: TaggedFormat) -> Iterator[tuple[int, _Fields]]:
    fields: _Fields = {}
    start, tag, width, texts = 0, "", 0, form.export.headings["text"]
    for number, line in enumerate(lines, 1):
        found = form.line.match(line := line.removeprefix("\ufeff"))
        # A line of an abstract may start with "ER - ", where the record's tags are "ER  - ".
        if found and tag in texts and found.end() < min(width, len(line.rstrip())):
            found = None
        if found:
            tag, line = found[1], line[found.end() :]
        elif line.isspace():
            continue
        text = line.strip()
        if found and tag == form.first_tag:
            if fields and form.last_tag:
                break
            if fields:
                yield start, fields
            start, fields, width = number, {tag: [text]}, found.end()
        elif not fields:  # Between records, databases write headings such as "Record #3 of 18".
            if tag in form.export.headings["title"]:
                raise DataError(
                    f"line {number}: no {form.first_tag} line opens this record; export it again"
                )
        elif tag == form.last_tag:
            yield start, fields
            fields = {}
        elif tag in form.list_tags or tag == form.first_tag:
            fields.setdefault(tag, []).extend([text] if text else [])
        elif found:
            fields.setdefault(tag, []).append(text)
        else:
            fields[tag][-1] = f"{fields[tag][-1]} {text}".lstrip()
    if fields and form.last_tag:
        raise DataError(
            f"line {start}: no {form.last_tag} line ends this record; "
            "export the file again, or copy it again if it was cut short"
        )
    if fields:
        yield start, fields
