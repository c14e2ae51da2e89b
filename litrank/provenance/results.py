"""What a result carries beside its rows."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from litrank.base.question import Selection

if TYPE_CHECKING:
    import pandas as pd

    from litrank.provenance.recipes import Recipe
    from litrank.terms.names.parsed import Terms


@dataclass(frozen=True)
class Asked:
    """A question as it was parsed, so that a page can ask for evidence. It is never written."""

    workspace: Path
    selection: Selection
    terms: "dict[str, Terms]" = field(default_factory=dict)
    """By role: `key_phrase`, `targets`, `within` and so on."""


class Provenance(dict[str, Any]):
    """`attrs["provenance"]`: the record that is written beside a result."""

    asked: dict[str, Asked]
    """For each experiment by name, or for the one question under the empty name."""
    recipe: "Recipe"
    """It holds whole lists, so it goes only into the provenance file, and never into a page."""

    def __deepcopy__(self, _: object) -> Self:
        return self  # pandas would copy all of it at every step.


def result(
    table: "pd.DataFrame", record: dict[str, Any], asked: dict[str, Asked], recipe: "Recipe"
) -> "pd.DataFrame":
    provenance = Provenance(record)
    provenance.asked, provenance.recipe = asked, recipe
    table = table.reset_index(drop=True)
    table.attrs = {"provenance": provenance}
    return table
