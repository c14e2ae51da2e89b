"""Predictions along A-B-C chains, and scoring them on later papers."""

from typing import Annotated

from litrank.api import late
from litrank.api.ranking import TARGETS, column_of
from litrank.base.declaring import TERM_HELP, ColumnOption, command
from litrank.base.errors import UsageError, notice
from litrank.base.options import Option, TermSource, at_least_one
from litrank.base.question import Question

TOP_VIA = 200

Via = Annotated[
    TermSource | None,
    Option(
        "The B terms that may lie between. The default is the workspace's genes, diseases and "
        "drugs, or else terms found in A's papers.",
        "FILE",
    ),
]


@command
def discover(
    index: "late.opened.Opened",
    source: Annotated[str, Option(f"The term to start from. {TERM_HELP}", "A", argument=True)],
    via: Via = None,
    targets: Annotated[TermSource | None, TARGETS] = None,
    *,
    column: ColumnOption = None,
    via_column: Annotated[str | int | None, column_of("B terms")] = None,
    top_via: Annotated[int, Option("Keep A's best N B terms.", "N", read=at_least_one)] = TOP_VIA,
    novel: Annotated[bool, Option("Keep only the targets that no paper names with A.")] = False,
    paths: Annotated[bool, Option("Give a row for each A-B-C path.")] = False,
    check_later: Annotated[
        bool, Option("Also say which targets the papers after the window bore out (hindsight).")
    ] = False,
    question: Question,
) -> "late.DataFrame":
    """Predict the targets (C) that will be tied to a term (A), from the terms (B) between them."""

    if check_later and not question.until:
        raise UsageError("`check_later=True` needs a cut-off; give `until=`")
    if targets is None:
        raise UsageError("give the C terms as `targets=`")
    if via is None and via_column is not None:
        raise UsageError("`via_column=` needs a list; give `via=`")
    with late.inquiry.ask(index, "discover", question) as inquiry:
        if question.sort:
            notice("`sort=` has no effect here: targets are in the order of their scores")
        later = (
            inquiry.later("check_later", "the columns later_* and borne_out")
            if check_later
            else None
        )
        listed = (
            inquiry.vocabularies("via") if via is None else inquiry.terms("via", via, via_column)
        )
        terms = inquiry.terms("targets", targets, column)
        key = inquiry.term("key_phrase", source)
        between = listed or inquiry.suggested("via", key)
        chain = late.discovery.Chain(key, between, terms, top_via, novel, paths)
        table, vias = late.discovery.discover_targets(inquiry.scope, later, chain, question)
        return inquiry.ranking(
            table, vias, top_via=top_via, novel=novel, paths=paths, check_later=check_later
        )


@command
def backtest(
    index: "late.opened.Opened",
    key_phrases: Annotated[TermSource, Option("The terms to predict for.", "FILE")],
    targets: Annotated[TermSource, TARGETS],
    via: Via = None,
    *,
    column: ColumnOption = None,
    question: Question,
) -> "late.DataFrame":
    """Score each order of the targets by the papers after the window. `reproduce` runs this."""
    with late.inquiry.ask(index, "backtest", question) as inquiry:
        later = inquiry.later("backtest", "the scores")
        between = inquiry.vocabularies("via") if via is None else inquiry.terms("via", via, None)
        if between is None:
            raise UsageError(
                "there are no B terms; run `litrank download genes`, and the same for diseases "
                "and drugs, or give a list as the key `via`"
            )
        terms = inquiry.terms("targets", targets, column)
        keys = inquiry.terms("key_phrases", key_phrases, None)
        scope = inquiry.scope
        inquiry.recording.facts |= {"documents": scope.total, "later_documents": later.total}
        table = late.later_papers.score_orders(
            scope, later, keys, between, terms, TOP_VIA, question
        )
        return inquiry.result(table, top_via=TOP_VIA)
