"""Looking into the index: its contents, one count, the papers behind it, and a list's faults."""

from typing import Annotated, Any

from litrank.api import late
from litrank.base.declaring import LIST_HELP, TERM_HELP, ColumnOption, command
from litrank.base.errors import UsageError
from litrank.base.options import Option, TermSource, at_least_one
from litrank.base.question import Order, Selection


@command
def info(index: "late.opened.Opened") -> dict[str, Any]:
    """Show the documents, years, inputs and sizes of a workspace."""

    return index.facts()


@command
def count(
    index: "late.opened.Opened",
    term: Annotated[str, Option(TERM_HELP, argument=True)],
    *,
    selection: Selection,
) -> int:
    """Count the documents that match a term."""

    with late.inquiry.ask(index, "count", selection, with_table=False) as inquiry:
        return int(inquiry.scope.counts(inquiry.term("term", term))[0])


@command
def evidence(
    index: "late.opened.Opened",
    target: Annotated[str, Option(TERM_HELP, argument=True)],
    key_phrase: Annotated[
        str | None, Option("Without it, all papers of the target are listed.", argument=True)
    ] = None,
    *,
    targets: Annotated[
        TermSource | None, Option("Match the target as this list's row of that name or id.", "FILE")
    ] = None,
    column: ColumnOption = None,
    via: Annotated[
        str | None, Option("List the papers of both legs of a path through this B term.", "TERM")
    ] = None,
    order: Annotated[
        Order, Option("Which papers come first. The best have both terms in one sentence.")
    ] = "earliest",
    top: Annotated[
        int | None, Option("Keep only the first N papers.", "N", read=at_least_one)
    ] = None,
    selection: Selection,
) -> "late.DataFrame":
    """List the papers behind a count, with the sentences that match."""

    if via is not None and key_phrase is None:
        raise UsageError("`via=` lies between two terms; give the target and the key phrase")
    with late.inquiry.ask(index, "evidence", selection) as inquiry:
        if targets is None:
            terms, item = inquiry.term("target", target), 0
        else:
            terms = inquiry.terms("targets", targets, column)
            item, inquiry.recording.facts["target"] = terms.position_of(target), target
        queries, drug = [terms.query(item)], None
        if key_phrase is not None:
            key = inquiry.term("key_phrase", key_phrase)
            queries.append(key.query(0))
            [drug] = late.kinds.drug_positions(terms, key, [(item, 0)], assumes=via is None)
        if via is None:
            table = late.evidence.evidence_table(inquiry.scope, queries, top, order, drug)
        else:
            path = queries[1], inquiry.term("via", via).query(0), queries[0]
            table = late.evidence.evidence_of_path(inquiry.scope, path, top, order)
        inquiry.recording.facts["searched"] = inquiry.scope.total
        return inquiry.result(table, top=top, order=order)


@command
def check(
    index: "late.opened.Opened",
    terms: Annotated[TermSource, Option(f"The names to check: {LIST_HELP}.", "FILE", True)],
    *,
    key_phrase: Annotated[str | None, Option("Flag the names that contain this.", "TERM")] = None,
    column: ColumnOption = None,
    selection: Selection,
) -> "late.DataFrame":
    """Show how each name of a list is matched, how often, and what looks wrong."""

    with late.inquiry.ask(index, "check", selection) as inquiry:
        listed = inquiry.terms("targets", terms, column)
        key = None if key_phrase is None else inquiry.term("key_phrase", key_phrase).query(0)

        problems, known = inquiry.lists["targets"].problems, inquiry.known
        return inquiry.result(
            late.checking.check_table(inquiry.scope, listed, problems, key, known)
        )
