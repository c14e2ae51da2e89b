"""The KinderMiner commands."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import litrank
from litrank.api.ranking import TOP_VIA
from litrank.commands.options import Ranking, flag, option, takes, writes_table
from litrank.commands.querying import TERM_HELP

if TYPE_CHECKING:
    import pandas as pd

_TARGETS = option("The terms to rank, or - for standard input.", "FILE")


@writes_table
@takes(Ranking)
def rank(
    targets: Annotated[str, _TARGETS],
    key_phrase: Annotated[str | None, Argument(help=TERM_HELP)] = None,
    key_phrases: Annotated[str | None, option("Many key phrases, in place of one.", "FILE")] = None,
    key_phrases_column: Annotated[str | None, option("As --column, for that file.", "NAME")] = None,
    **options: Any,
) -> "pd.DataFrame":
    """Rank targets by their association with a key phrase."""
    return litrank.rank(
        key_phrase,
        targets,
        key_phrases=key_phrases,
        key_phrases_column=key_phrases_column,
        **options,
    )


@writes_table
@takes(Ranking)
def timeline(
    key_phrase: Annotated[str, Argument(help=TERM_HELP)],
    targets: Annotated[str, _TARGETS],
    first_year: Annotated[
        int | None, option("The first year to show; else the key phrase's first.", "YEAR")
    ] = None,
    **options: Any,
) -> "pd.DataFrame":
    """Show the ranking as it stood at the end of each year."""
    return litrank.timeline(key_phrase, targets, first_year=first_year, **options)


@writes_table
@takes(Ranking)
def discover(
    source: Annotated[str, Argument(metavar="A", help=TERM_HELP)],
    via: Annotated[str, option("The B terms that may lie between.", "FILE")],
    targets: Annotated[str, _TARGETS],
    via_column: Annotated[str | None, option("As --column, for the B terms.", "NAME")] = None,
    top_via: Annotated[int, Option(help="Keep A's best N B terms.", metavar="N")] = TOP_VIA,
    novel: Annotated[bool, flag("--novel", "Keep the targets that no paper names with A.")] = False,
    paths: Annotated[bool, flag("--paths", "Give a row for each A-B-C path.")] = False,
    check_later: Annotated[
        bool, flag("--check-later", "Hindsight: say which targets papers after --until bore out.")
    ] = False,
    **options: Any,
) -> "pd.DataFrame":
    """Find targets linked to A through intermediate terms."""
    return litrank.discover(
        source,
        via,
        targets,
        via_column=via_column,
        top_via=top_via,
        novel=novel,
        paths=paths,
        check_later=check_later,
        **options,
    )
