"""GoPubMed's idea: a document is linked to the terms that it names."""

from collections.abc import Iterator

import numpy as np

from litrank.linking.collection import Collection
from litrank.linking.selection import Links, ranks_in_rows
from litrank.linking.words import Numbers


def literal_links(collection: Collection, terms: Numbers, top: int | None) -> Iterator[Links]:
    """The score is the number of occurrences. There are no p-values."""
    found = collection.literal[terms].tocoo()
    order = np.lexsort((found.col, -found.data, found.row))
    if top is not None:
        order = order[ranks_in_rows(found.row) < top]
    none = np.full(len(order), np.nan, np.float32)
    yield Links(terms[found.row[order]], found.col[order], found.data[order], none, none)
