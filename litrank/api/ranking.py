"""KinderMiner rankings: for one key phrase or many, and year by year."""

from typing import Annotated

from litrank.api import late
from litrank.base.declaring import LIST_HELP, TERM_HELP, ColumnOption, command
from litrank.base.errors import UsageError
from litrank.base.options import Option, TermSource
from litrank.base.question import Question

TARGETS = Option(f"The terms to rank: {LIST_HELP}.", "FILE")


def column_of(what: str) -> Option:
    return Option(f"The column of a table that holds the {what}.", "NAME", read=str)


@command
def rank(
    index: "late.opened.Opened",
    key_phrase: Annotated[str | None, Option(TERM_HELP, argument=True)] = None,
    targets: Annotated[
        TermSource | None,
        Option(
            f"{TARGETS.help} Without it, litrank finds terms in the key phrase's papers.", "FILE"
        ),
    ] = None,
    *,
    column: ColumnOption = None,
    versus: Annotated[
        str | None,
        Option("Rank what sets the key phrase apart from this term, in both directions.", "TERM"),
    ] = None,
    key_phrases: Annotated[
        TermSource | None, Option("Rank against each key phrase of this list.", "FILE")
    ] = None,
    key_phrases_column: Annotated[str | int | None, column_of("key phrases")] = None,
    relations: Annotated[
        bool, Option("Read each row's papers, to say if a drug treats a disease or causes it.")
    ] = False,
    question: Question,
) -> "late.DataFrame":
    """Rank targets by how strongly the literature ties them to a key phrase."""

    if (key_phrase is None) == (key_phrases is None):
        raise UsageError("give either a key phrase or `key_phrases=`")
    if versus is not None and key_phrase is None:
        raise UsageError("`versus=` compares two terms; give one key phrase, and no `key_phrases=`")
    if targets is None and (key_phrases is not None or column is not None):
        raise UsageError("`key_phrases=` and `column=` need a list; give `targets=`")
    question = question.with_sort(listed=targets is not None)
    with late.inquiry.ask(index, "rank", question) as inquiry:
        listed = None if targets is None else inquiry.terms("targets", targets, column)
        if key_phrases is None:
            keys = inquiry.term("key_phrase", key_phrase or "")
        else:
            keys = inquiry.terms("key_phrases", key_phrases, key_phrases_column)
        if versus is not None:
            keys = inquiry.versus(keys, versus)
        terms = listed or inquiry.suggested("targets", keys)

        table = late.tables.ranking_table(
            inquiry.scope, terms, keys, question, names_keys=key_phrase is None or len(keys) > 1
        )
        if listed:
            inquiry.advise_on_hits(table)
        if relations:
            inquiry.recording.facts["relations"] = late.rows.add_relations(
                table, inquiry.scope, terms, keys
            )
        return inquiry.ranking(table)


@command
def timeline(
    index: "late.opened.Opened",
    key_phrase: Annotated[str, Option(TERM_HELP, argument=True)],
    targets: Annotated[TermSource, TARGETS],
    *,
    column: ColumnOption = None,
    first_year: Annotated[
        int | None, Option("The first year to show. The default is the key phrase's first.", "YEAR")
    ] = None,
    question: Question,
) -> "late.DataFrame":
    """Show the ranking as it stood at the end of each year."""

    question = question.with_sort(listed=True)
    with late.inquiry.ask(index, "timeline", question) as inquiry:
        terms = inquiry.terms("targets", targets, column)
        key = inquiry.term("key_phrase", key_phrase)
        table = late.timeline.rank_by_year(inquiry.scope, terms, key, question, first_year)
        return inquiry.ranking(table, first_year=first_year)
