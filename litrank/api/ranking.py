"""KinderMiner rankings: for one key phrase or many, year by year, and along A-B-C chains."""

from typing import Annotated

from litrank.api import late
from litrank.base.declaring import TERM_HELP, ColumnOption, command
from litrank.base.errors import UsageError
from litrank.base.options import Option, TermSource, at_least_one
from litrank.base.question import Question

_TARGETS = Option(
    "The terms to rank: a file, a vocabulary such as genes, or - for standard input.", "FILE"
)


def _column_of(what: str) -> Option:
    return Option(f"The column of a table that holds the {what}.", "NAME", read=str)


@command
def rank(
    index: "late.opened.Opened",
    key_phrase: Annotated[str | None, Option(TERM_HELP, argument=True)] = None,
    targets: Annotated[
        TermSource | None,
        Option(
            f"{_TARGETS.help} Without it, litrank finds terms in the key phrase's papers.", "FILE"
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
    key_phrases_column: Annotated[str | int | None, _column_of("key phrases")] = None,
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
        return inquiry.ranking(table)


@command
def timeline(
    index: "late.opened.Opened",
    key_phrase: Annotated[str, Option(TERM_HELP, argument=True)],
    targets: Annotated[TermSource, _TARGETS],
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


@command
def discover(
    index: "late.opened.Opened",
    source: Annotated[str, Option(f"The term to start from. {TERM_HELP}", "A", argument=True)],
    via: Annotated[
        TermSource | None,
        Option(
            "The B terms that may lie between. Without it, litrank finds them in A's papers.",
            "FILE",
        ),
    ] = None,
    targets: Annotated[TermSource | None, _TARGETS] = None,
    *,
    column: ColumnOption = None,
    via_column: Annotated[str | int | None, _column_of("B terms")] = None,
    top_via: Annotated[int, Option("Keep A's best N B terms.", "N", read=at_least_one)] = 50,
    novel: Annotated[bool, Option("Keep only the targets that no paper names with A.")] = False,
    paths: Annotated[bool, Option("Give a row for each A-B-C path.")] = False,
    check_later: Annotated[
        bool, Option("Also say which targets the papers after the window bore out (hindsight).")
    ] = False,
    question: Question,
) -> "late.DataFrame":
    """Find the targets (C) that are linked to a term (A) through other terms (B)."""

    if check_later and not question.until:
        raise UsageError("`check_later=True` needs a cut-off; give `until=`")
    if targets is None:
        raise UsageError("give the C terms as `targets=`")
    if via is None and via_column is not None:
        raise UsageError("`via_column=` needs a list; give `via=`")
    question = question.with_sort(listed=via is not None)
    with late.inquiry.ask(index, "discover", question) as inquiry:
        listed = None if via is None else inquiry.terms("via", via, via_column)
        terms = inquiry.terms("targets", targets, column)
        key = inquiry.term("key_phrase", source)
        between = listed or inquiry.suggested("via", key)
        later = None
        if check_later and question.until:
            inquiry.use_hindsight("check_later", "the columns later_* and borne_out count papers")
            later = inquiry.at_any_date().after(question.until)
        chain = late.discovery.Chain(key, between, terms, top_via, novel, paths)
        table, vias = late.discovery.discover_targets(inquiry.scope, later, chain, question)
        return inquiry.ranking(
            table, vias, top_via=top_via, novel=novel, paths=paths, check_later=check_later
        )
