"""What a result carries beside its rows."""

from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    import pandas as pd

    from litrank.linking.linker import Linked
    from litrank.ranking.result_papers import Asked


class Provenance(dict[str, Any]):
    """`attrs["provenance"]`: the record that is written beside a result."""

    recipe: object
    """What it takes to ask again. It holds whole lists, so it never goes into a page."""
    asked: "dict[str, Asked | Linked]"
    """What a page needs, for each experiment by name, or else under the empty name."""

    def __deepcopy__(self, _: object) -> Self:
        return self  # pandas would copy all of it at every step.


def result(
    table: "pd.DataFrame",
    record: dict[str, Any],
    asked: "dict[str, Asked | Linked]",
    recipe: object,
) -> "pd.DataFrame":
    provenance = Provenance(record)
    provenance.asked, provenance.recipe = asked, recipe
    table = table.reset_index(drop=True)
    table.attrs = {"provenance": provenance}
    return table
