"""A result with the rows and columns of the user's own table, such as its fold changes."""

import re
from typing import Any

import numpy as np
import pandas as pd

from litrank.base.budget import require
from litrank.indexing.sets import Positions, spans
from litrank.terms.names.parsed import OwnRows

# Pages and plots know these columns by name, even in a table that has none of them.
_RESERVED = re.compile(
    r"(?:ab|bc|paper|later)_.*|key_phrase|known|experiment|year|status|term|target_id|read_as"
    r"|passage|via|via_shares|score|path_score|path_share|expected_count|(?:log10_)?adjusted_p"
    r"|relation|(?:as|denies)_(?:treatment|cause)|papers_read|same_sentence"
    r"|best_(?:sentence|paper|citation|url)"
)


def with_own_rows(
    table: pd.DataFrame, own: OwnRows
) -> tuple[pd.DataFrame, Positions, dict[int, list[Any]]]:
    """A thing is tested once, and its row is repeated for each of the user's rows that names it.

    Also returns the place that each row had before, and the cells that are shown, by row number.
    """
    owners, items = np.array(own.terms), table.index.get_level_values("item").to_numpy(np.int64)
    order = np.argsort(owners, kind="stable")
    firsts, ends = (owners[order].searchsorted(items, side) for side in ("left", "right"))
    require("rows", size := int((ends - firsts).sum()))
    require("cells", size * len(own.columns))
    places = np.repeat(np.arange(len(table)), ends - firsts)
    distinct, rows = np.unique(order[spans(firsts, ends - firsts)], return_inverse=True)

    def shown(values: list[Any]) -> Any:
        return pd.array([values[at] for at in distinct.tolist()]).take(rows)

    table = table.iloc[places].assign(target=np.array(own.names, object)[distinct][rows])
    if "target_id" in table:
        table["target_id"] = np.array(own.ids, object)[distinct][rows]
    for name, values in own.columns.items():
        while name in table or _RESERVED.fullmatch(name):
            name = f"your_{name}"
        table[name] = shown(values)
    cells = {
        own.numbers[at]: [each[at] for each in own.columns.values()] for at in distinct.tolist()
    }
    return table, places, cells
