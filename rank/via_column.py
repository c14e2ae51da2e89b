"""A discovery's `via` column, which lists a target's B terms in one cell."""

import re
from collections.abc import Iterable

import pandas as pd

_SEPARATOR = "; "
_NAME = re.compile(r'(?:"((?:[^";]|""|;(?! ))*+; (?:[^"]|"")*+)"|(.+?))(?:; |\Z)', re.DOTALL)


def joined(names: Iterable[str]) -> str:
    """A name that contains the separator is quoted, as it would be in CSV."""
    return _SEPARATOR.join(
        '"{}"'.format(name.replace('"', '""')) if _SEPARATOR in name else name for name in names
    )


def names_by_row(rows: pd.DataFrame) -> list[list[str]]:
    """The B terms of each row. A table of paths has one in each, which is never quoted."""
    cells = rows["via"].fillna("").tolist() if "via" in rows else [""] * len(rows)
    if "path_score" in rows:
        return [[cell] if cell else [] for cell in cells]
    return [
        [plain or quoted.replace('""', '"') for quoted, plain in _NAME.findall(cell)]
        for cell in cells
    ]
