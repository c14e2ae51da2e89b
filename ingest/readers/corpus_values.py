"""The values in the cells of a corpus or an export, turned into the parts of a document."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from litrank.base.errors import DataError
from litrank.ingesting.corpus.document import parse_doi, parse_pmcid, parse_pmid
from litrank.ingesting.readers.markup import plain_text
from litrank.ingesting.readers.pmc_article import initials

MISSING = frozenset(
    {"", "-", "NULL", "null", "NaN", "nan", "NA", "N/A", "n/a", "#N/A", "None", "NaT"}
    | {"[No abstract available]", "[No title available]", "[No author name available]"}
    | {"[Not Available]", "[Not Available].", "[Anonymous]"}
)

_MAX_ID_LENGTH = 1000
_LABELS = re.compile("[;|]")
# Embase's commas also stand inside a term: "2,4 dinitrophenol (drug therapy, pharmacology)".
_LABELS_AT_COMMAS = re.compile(r"[;|]|(?:(?<![0-9]),|,(?![0-9]))(?![^()]{0,500}\))")
_THOUSANDS = re.compile(r"[0-9]{1,3}(?:[,. '’][0-9]{3})+")
_EXPONENT = re.compile(r"([1-9])[.,]([0-9]+)[Ee]\+?([0-9]{1,2})")
_NOTED_PMID = re.compile(
    r"(?:\bPMID:? *|\bPUBMED |^MEDLINE:|/pubmed/|//pubmed\.ncbi\.nlm\.nih\.gov/"
    r"|europepmc\.org/(?:article|abstract)/MED/)([0-9]+)\b"
)
_NOTED_PMCID = re.compile(r"(?:^|\bPMCID:? *|/articles/)(PMC[0-9]+)\b")
_LINKED_DOI = re.compile(r"https?://(?:dx\.)?doi\.org/\S+")

_LONGEST_COPYRIGHT = 700
_COPYRIGHT = re.compile(
    r"""(?:^|(?<=[.?!)\]”"]))\s*+
    (?: (?:Crown\ )?(?:Copyright:?\ ?)?(?:[©ⓒ]|\(c\)\ ?(?:19|20)[0-9]{2},?\ (?-i:[A-Z]|by\ |the\ ))
      | (?:Crown\ )?Copyright:?\ (?:\(c\)|(?:19|20)[0-9]{2}\b|of\ .{1,300}\ is\ the\ property\ of)
      | Published\ by\ (?:Elsevier|Oxford|Wiley|Springer|John\ Wiley)
      | This\ article\ is\ protected\ by\ copyright
    )
    | \[ABSTRACT\ FROM\ [A-Z]+\] | \(PsycInfo\ Database\ Record
    | [©ⓒ]\ ?(?:19|20)[0-9]{2}\b""",
    re.IGNORECASE | re.VERBOSE,
)
# Some journals go on after the notice: "© 2021 Wiley. Basic Protocol 1: ...".
_SECTION = re.compile(r"(?<=\.) (?!Copyright)[A-Z][\w ]{3,30}: ")

_SURNAME_AND_INITIALS = re.compile(r"([^,]+?) ((?:[^\W\d_]\.?[- ]?){1,4}?)\.?(?: Jr\.?)?(?:,|$)")


def strings(value: object) -> list[str]:
    """The strings and numbers in a value, stripped. Anything else is passed over."""
    items = value if isinstance(value, list) else [value]
    texts = (str(item).strip() for item in items if type(item) in (str, int, float))
    # EBSCO writes ="123", so that spreadsheets keep the value as text.
    texts = (text[2:-1] if text[:2] == '="' and text[-1] == '"' else text for text in texts)
    return [text for text in texts if text not in MISSING]


def first_string(value: object) -> str:
    return next(iter(strings(value)), "")


def standard(text: str) -> str:
    """Text with ordinary characters in place of no-break spaces, full-width digits and the like."""
    return unicodedata.normalize("NFKC", text)


def dig(value: Any, keys: Sequence[str]) -> list[Any]:
    """All that lies under these keys in nested JSON objects and lists."""
    if isinstance(value, list):
        return [found for item in value for found in dig(item, keys)]
    if not keys:
        return [value]
    return dig(value.get(keys[0]), keys[1:]) if isinstance(value, dict) else []


def blocks(value: object) -> list[str]:
    """Text without its markup. Unlike `strings`, this refuses to pass any text over."""
    texts = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, list | dict):
            raise DataError(
                "text is nested in an object or list; write a string or list of strings"
            )
        if (text := str(item)).strip() not in MISSING:
            texts.append(plain_text(text))
    return texts


def uninverted(value: Any) -> list[str]:
    """The abstract in OpenAlex's inverted index, which gives the positions of each word."""
    if isinstance(value, str) and value in MISSING:
        return []
    try:
        positions = json.loads(value) if isinstance(value, str) else value
        words = sorted((place, word) for word in positions for place in positions[word] or ())
    except (TypeError, ValueError, LookupError, RecursionError):
        raise DataError("the inverted abstract is damaged; export the file again") from None
    return blocks(" ".join(str(word) for _, word in words))


def without_copyright(text: str) -> str:
    """An abstract without the publisher's notice at its end."""
    plain = text.replace("\N{NO-BREAK SPACE}", " ")
    for found in _COPYRIGHT.finditer(plain, max(len(text) - _LONGEST_COPYRIGHT, 0)):
        # Some abstracts open with the notice, and nothing marks where it ends.
        if found.start() or found[0].startswith("Copyright of"):
            section = _SECTION.search(plain, found.end())
            return text[: found.start()].rstrip() + (text[section.start() :] if section else "")
    return text


def identifier(value: object) -> str:
    text = first_string(value) if type(value) is not str or value[:1] == "=" else value.strip()
    if len(text) > _MAX_ID_LENGTH or not text.isprintable():
        raise DataError(f"{text[:40]!r} is not an id; name the right column with `id_column=`")
    return text.removesuffix(".0") if type(value) is float else text


def labels(value: object, *, at_commas: bool = False) -> list[str]:
    """Keywords or types. A JSON list is already divided."""
    texts = strings(value)
    if isinstance(value, str) and texts:
        texts = strings((_LABELS_AT_COMMAS if at_commas else _LABELS).split(plain_text(texts[0])))
    return list(dict.fromkeys(plain_text(text).lstrip("*") for text in texts))


def label(value: object) -> str | None:
    return plain_text(first_string(value)) or None


def flag(value: object) -> bool:
    return str(value).lower() in ("true", "t", "yes", "y", "1", "1.0")


def pmid(value: object) -> str | None:
    """A PMID, also as a spreadsheet formats it. `1.23E+07` has lost digits, so it is none."""
    text = standard(first_string(value)[:100])
    if _THOUSANDS.fullmatch(text):
        text = re.sub("[^0-9]", "", text)
    elif (found := _EXPONENT.fullmatch(text)) and len(found[2]) == int(found[3]):
        text = found[1] + found[2]
    return parse_pmid(text) or noted_pmid(text)


def pmcid(value: object) -> str | None:
    found = parse_pmcid(first_string(value).rstrip("/").rpartition("/")[2])
    return found[0] if found else None


def doi(value: object) -> str | None:
    """The first DOI among a value's words."""
    words = (word.rstrip(",;") for text in strings(value) for word in text.split())
    return next(filter(None, map(parse_doi, words)), None)


def noted_pmid(value: object) -> str | None:
    return next((parse_pmid(found[1]) for found in _matches(_NOTED_PMID, value)), None)


def noted_pmcid(value: object) -> str | None:
    return next((pmcid(found[1]) for found in _matches(_NOTED_PMCID, value)), None)


def linked_doi(value: object) -> str | None:
    return next((parse_doi(found[0]) for found in _matches(_LINKED_DOI, value)), None)


def _matches(pattern: re.Pattern[str], value: object) -> Iterator[re.Match[str]]:
    return filter(None, map(pattern.search, strings(value)))


def first_author(value: object, *, given_name_first: bool = False) -> str | None:
    """The first of a list of authors, as `Smith JA`. The name of a group stays as it is."""
    name, *others = re.split(r"[;|]|(?<=\.) and ", standard(plain_text(first_string(value)[:300])))
    name = name.strip()
    found = _SURNAME_AND_INITIALS.match(name)
    if found and found[2].isupper():
        return f"{found[1]} {''.join(filter(str.isalpha, found[2]))}"
    surname, comma, given = (part.strip() for part in name.partition(","))
    given = given.partition(",")[0].partition(" and ")[0]
    is_divided = bool(others) or isinstance(value, list)
    # In "Jane Smith, John Doe" the comma divides two authors.
    names_two = comma and not is_divided and all(map(_is_full_name, (surname, given)))
    if names_two or (given_name_first and not comma):
        *words, last = surname.split() or [""]
        start = next((at for at, word in enumerate(words) if word.islower()), len(words))
        surname, given = " ".join([*words[start:], last]), " ".join(words[:start])
    return f"{surname} {initials(given)}".strip() or None


def _is_full_name(name: str) -> bool:
    words = name.split()
    return len(words) > 1 and words[0][0].isupper() and words[-1][-1].islower()
