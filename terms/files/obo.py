"""Reading an ontology in OBO format, versions 1.2 and 1.4."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from litrank.base.errors import DataError
from litrank.base.tables import naming, read_text

_QUOTED = r'"([^"\\\n]*+(?:\\.[^"\\\n]*+)*+)"'
_QUOTED_TAG = r"def|(?:exact_|narrow_|broad_|related_)?synonym"
_ID_TAG = r"id|alt_id|is_a|is_obsolete|replaced_by|data-version"
_USED_TAG = rf"{_QUOTED_TAG}|{_ID_TAG}|name|relationship"
# Matches each line that is used, and each that is malformed. The other lines are passed over.
_LINE = re.compile(
    rf"""\n[ \t]*+(?:
        (?P<tag>{_ID_TAG}): [ \t]*+ (?P<word>[^\s!]\S*)
        | (?P<quoted_tag>{_QUOTED_TAG}): [ \t]*+ {_QUOTED} (?P<exact>[ \t]+EXACT)?
        | name: [ \t]*+ (?P<name>[^\s!].*)
        | \[(?P<stanza>\w+)\] [ \t]*+ (?=[\n!])
        | relationship: [ \t]*+ (?P<relation>\S++) [ \t]++ (?P<target>[^\s!]\S*)
        | (?P<malformed> (?:{_USED_TAG}):.* | (?![\w-]+:) [^\n!].* )
    )""",
    re.VERBOSE,
)
_PART_OF = ("part_of", "BFO:0000050")
_START = re.compile(r"\Aformat-version:|^[ \t]*\[Term\][ \t]*\nid:", re.MULTILINE)
_COMMENT_OR_MODIFIER = re.compile(r"\s(?:!.*|\{[^{}]*=[^{}]*\}\s*(?:!.*)?)$")
_ESCAPE = re.compile(r"\\(.)")
_SPACES = {"n": " ", "t": " ", "W": " "}
_START_CHARACTERS = 100_000


@dataclass(slots=True)
class Term:
    id: str
    name: str = ""
    definition: str = ""
    exact_synonyms: list[str] = field(default_factory=list)
    other_synonyms: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    """Through `is_a` and `part_of`."""
    alternative_ids: list[str] = field(default_factory=list)
    obsolete: bool = False
    replaced_by: list[str] = field(default_factory=list)


def is_obo(text: str) -> bool:
    return _START.search(text, 0, _START_CHARACTERS) is not None


def read_obo(path: Path) -> tuple[str | None, list[Term]]:
    """The release that the file names, and its terms, obsolete ones included."""
    text = read_text(path)
    with naming(path):
        return parse_obo(text)


def parse_obo(text: str) -> tuple[str | None, list[Term]]:
    padded = f"\n{text}\n"
    release = None
    by_id: dict[str, Term] = {}
    unnamed = None  # Where a [Term] starts, until its id is met.
    term = Term("")  # Takes the lines of the header and of other stanzas, and is thrown away.
    for line in _LINE.finditer(padded):
        tag, word, quoted_tag, quoted, exact, name, stanza, relation, target, bad = line.groups()
        if quoted_tag == "def":
            term.definition = _unescaped(quoted)
        elif quoted_tag:
            is_exact = exact or quoted_tag == "exact_synonym"
            (term.exact_synonyms if is_exact else term.other_synonyms).append(_unescaped(quoted))
        elif tag == "is_a":
            term.parents.append(word)
        elif tag == "id":
            term.id = word
            if unnamed is not None:  # The format lets several stanzas describe the same term.
                term, unnamed = by_id.setdefault(word, term), None
        elif name:
            term.name = _unescaped(_COMMENT_OR_MODIFIER.sub("", name).strip())
        elif stanza:
            if unnamed is not None:
                break
            term, unnamed = Term(""), line.start() if stanza == "Term" else None
        elif relation in _PART_OF:
            term.parents.append(target)
        elif tag == "alt_id":
            term.alternative_ids.append(word)
        elif tag == "is_obsolete":
            term.obsolete |= word == "true"
        elif tag == "replaced_by":
            term.replaced_by.append(word)
        elif tag == "data-version":
            release = word
        elif bad:
            expected = 'tag: "text"' if re.match(f"(?:{_QUOTED_TAG}):", bad) else "tag: value"
            raise _malformed(padded, line.start(), f"expected `{expected}`, not {bad[:40]!r}")
    if unnamed is not None:
        raise _malformed(padded, unnamed, "this [Term] has no id")
    terms = list(by_id.values())
    if all(term.obsolete for term in terms):
        raise DataError("no current [Term] in it; give an ontology in OBO format")
    if not text.endswith("\n") and (missing := missing_parents(terms)):
        raise DataError(
            f"cut short: it ends inside a line, and lacks its term {missing[0]}; download it again"
        )
    return release, terms


def missing_parents(terms: list[Term]) -> list[str]:
    """The parents that the file does not define, apart from those of other ontologies."""
    ids = {term.id for term in terms}
    prefixes = {id.partition(":")[0] for id in ids}
    parents = {parent for term in terms for parent in term.parents}
    return sorted(id for id in parents - ids if id.partition(":")[0] in prefixes)


def _malformed(text: str, position: int, cause: str) -> DataError:
    line = text.count("\n", 0, position + 1)
    return DataError(f"line {line}: {cause}; give a whole, well-formed OBO file")


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: _SPACES.get(escape[1], escape[1]), text)
