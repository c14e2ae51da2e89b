"""What a table's headings and cells mean: names, aliases, ids, numbers and missing values."""

import re
from collections.abc import Iterable, Sequence

from litrank.base.errors import abridged, notice
from litrank.base.tables import heading

NAME_WORDS = ("term", "target", "symbol", "gene", "drug", "name")
# `nan` and `na` are not here, as they are genes of the fly.
MISSING = frozenset(("", "NA", "N/A", "#N/A", "<NA>", "NaN", "NULL", "None", "-", "---", "."))
BLANK = MISSING | {"nan", "na", "n/a", "null", "none"}
"""What counts as missing in a column of numbers or aliases."""

_QUALIFIER = "gene|drug|term|target|compound|disease|hgnc|official|approved|external|generic"
_NAME_HEADING = re.compile(
    rf"(?:(?:{_QUALIFIER}|pref(?:erred)?|mapped|search) ?){{0,3}}(?:{'|'.join(NAME_WORDS)})s?"
    r"|(?!alias|prev)\w+ (?:gene )?symbol"
)
# These words show that a row is a header. They do not show which column holds the names.
_OTHER_HEADING = re.compile(r"(?:label|phrase|compound|disease)s?|approved|hgnc")
_GENE_HEADING = re.compile(r"gene(?!r|tic)|symbol|hgnc", re.IGNORECASE)
_LONGEST_HEADING = 50
_ALIAS_HEADING = re.compile(
    r"(?:\w+ ){0,2}(?:alias(?:es)?|synonyms?)(?: \w+)?|prev(?:ious)? symbols?"
)
_ID_HEADING = re.compile(r"(?:\w+ ){0,3}(?:id|identifier|accession|cui)|(?:gene|entrez)id|code|key")
# 5460, C0021641, GO:0008150, 12_insulin, DB00945, ENSG00000121410.5, CHEMBL25 and Q9NQ94.
_ID = re.compile(
    r"[A-Za-z]?[0-9]+|\w+:\S+|\S+_[0-9]+|[0-9]+_.*|[A-Za-z]+(?:0[0-9]+|[0-9]{5,})(?:\.[0-9]+)?"
    r"|(?i:chembl|c?id)[0-9]+|[OPQ][0-9][A-Z0-9]{3}[0-9]"
)
_NUMBER_LIKE = re.compile(r"[-+−<>]?[.,]?[0-9][0-9.,]*(?:e[-+−]?[0-9]+)? ?%?|[-+]?inf", re.I)
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")
# A leading zero or a great length shows a code, which must stay as it is written.
_DIGITS = r"(?:0|[1-9][0-9]{0,17})"
_INTEGER = re.compile(rf"[-+]?{_DIGITS}")
_DECIMAL = re.compile(rf"[-+]?(?:(?:{_DIGITS}(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?|inf)", re.I)
_FIGURES = re.compile(r"[-+]?(?:[.,]?[0-9][0-9., ]*(?:e[-+]?[0-9]+)?|inf)", re.I)
_CODE = re.compile(r"(?![<>≤≥]).*[0-9]")
# Each notation is a thousands mark and a decimal mark.
_NOTATIONS = ((",", "."), (".", ","), (" ", "."), (" ", ","))

_MONTH = "(?:jan|feb|m[aä]r|mrz|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])"
# `Oct-4` and `OCT-11` are names that people write; a spreadsheet writes `Oct-04`.
_DATE = re.compile(
    rf"[0-9]{{1,2}}(?:[-/]|\. ?){_MONTH}[st]?\.?(?:-[0-9]{{2,4}})?"
    rf"|{_MONTH}-0[0-9]|(?:mar|sep)-1[0-9]"
    r"|(?:[0-9]{1,2}([/.])[0-9]{1,2}\1[12][0-9]{3}|[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}"
    r"|[12][0-9]{3}[-/][01][0-9](?:[-/][0-3][0-9])?)(?: 00:00:00)?",
    re.IGNORECASE,
)


def is_name_heading(cell: str) -> bool:
    return _NAME_HEADING.fullmatch(heading(cell)) is not None


def is_gene_heading(cell: str) -> bool:
    return _GENE_HEADING.search(cell) is not None


def is_alias_heading(cell: str) -> bool:
    return _ALIAS_HEADING.fullmatch(heading(cell)) is not None


def is_id_heading(cell: str) -> bool:
    return _ID_HEADING.fullmatch(heading(cell)) is not None


def is_known_heading(cell: str) -> bool:
    patterns = (_NAME_HEADING, _ALIAS_HEADING, _ID_HEADING, _OTHER_HEADING)
    return len(cell) < _LONGEST_HEADING and any(p.fullmatch(heading(cell)) for p in patterns)


def is_id(cell: str) -> bool:
    return _ID.fullmatch(cell) is not None


def are_ids(cells: Iterable[str]) -> bool:
    return _all_match(_ID, cells)


def are_numbers(cells: Iterable[str]) -> bool:
    """Whether the cells are numbers in any notation, such as `<0.001` or `12%`."""
    return _all_match(_NUMBER_LIKE, cells)


def _all_match(pattern: re.Pattern[str], cells: Iterable[str]) -> bool:
    filled = [cell for cell in cells if cell not in BLANK]
    return bool(filled) and all(map(pattern.fullmatch, filled))


def typed_values(cells: Sequence[str], separator: str) -> list[object]:
    """A column as numbers and None, among which a remark such as `n.d.` or `<0.001` stays text.

    A column that is mostly codes is all text, since 2310009E13 is then no number.
    """
    texts = [
        "" if cell in BLANK or _SPREADSHEET_ERROR.fullmatch(cell) else cell.replace("−", "-")
        for cell in cells
    ]
    if numbers := _in_one_notation(texts, separator):
        return numbers
    figures = [text if _FIGURES.fullmatch(text) else "" for text in texts]
    codes = sum(
        not own and bool(_CODE.match(text)) for text, own in zip(texts, figures, strict=True)
    )
    if sum(map(bool, figures)) <= codes or not (numbers := _in_one_notation(figures, separator)):
        return list(cells)
    return [
        cell if text and number is None else number
        for cell, text, number in zip(cells, texts, numbers, strict=True)
    ]


def _in_one_notation(texts: list[str], separator: str) -> list[object] | None:
    if numbers := _numbers(texts):
        return numbers
    # Semicolons divide the columns where the decimal mark is a comma.
    notations = [marks for marks in _NOTATIONS if separator != ";" or marks[1] == ","]
    readings = [numbers for marks in notations if (numbers := _numbers_in(texts, *marks))]
    # 1,234 can be read in two ways, and then stays text.
    is_clear = readings and all(reading == readings[0] for reading in readings)
    return readings[0] if is_clear else None


def _numbers(texts: list[str]) -> list[object] | None:
    for pattern, convert in ((_INTEGER, int), (_DECIMAL, float)):
        if all(map(pattern.fullmatch, filter(None, texts))):
            return [convert(text) if text else None for text in texts]
    return None


def _numbers_in(texts: list[str], thousands: str, decimal: str) -> list[object] | None:
    grouped = re.compile(
        rf"[-+]?[1-9][0-9]{{0,2}}(?:[{thousands}][0-9]{{3}})+(?:[{decimal}][0-9]+)?"
    )
    if not all(thousands not in text or grouped.fullmatch(text) for text in texts):
        return None
    return _numbers([text.replace(thousands, "").replace(decimal, ".") for text in texts])


def looks_like_date(name: str) -> bool:
    """Whether a name is what a spreadsheet makes of a symbol such as SEPT2 or MARCH1."""
    return _DATE.fullmatch(name.strip()) is not None


def notice_dates(source: str, names: Iterable[str]) -> None:
    if dates := list(filter(_DATE.fullmatch, names)):
        notice(
            f"{source}: a spreadsheet seems to have turned symbols into dates "
            f"({abridged(dates, 12, quoted=True)}); "
            "restore them (2-Sep was SEPT2) in a column formatted as text"
        )
