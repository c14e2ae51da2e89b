"""Looking into the index: its contents, one count, the papers behind it, and a list's faults."""

from typing import TYPE_CHECKING, Annotated, Any

from litrank.api.declaring import TERM_HELP, ColumnOption, command
from litrank.base.errors import UsageError
from litrank.base.options import Option, TermSource, at_least_one
from litrank.base.question import Order, Selection

if TYPE_CHECKING:
    import pandas as pd

    from litrank.api.open_index import OpenIndex


@command
def info(index: "OpenIndex") -> dict[str, Any]:
    """Show the documents, years, inputs and sizes of a workspace."""
    import msgspec

    from litrank.base.fields import KINDS
    from litrank.base.workspace import FORMAT
    from litrank.indexing.search.scope import whole_index

    with index.commits.searcher() as searcher:
        documents = whole_index(searcher)
        years = documents.years()
        return {
            "workspace": str(index.workspace.root),
            "format": FORMAT,
            "documents": documents.total,
            "first_year": years[0] if years else None,
            "last_year": years[-1] if years else None,
            "undated": documents.undated().total,
            **{kind: documents.of_kind(kind).total for kind in KINDS},
            **{f"{folder.name}_bytes": size for folder, size in index.workspace.sizes().items()},
            "inputs": msgspec.to_builtins(searcher.inputs),
        }


@command
def count(
    index: "OpenIndex",
    term: Annotated[str, Option(TERM_HELP, argument=True)],
    *,
    selection: Selection,
) -> int:
    """Count the documents that match a term."""
    from litrank.open_index.inquiry import ask

    with ask(index, "count", selection) as inquiry:
        return int(inquiry.scope.counts(inquiry.term("term", term))[0])


@command
def evidence(
    index: "OpenIndex",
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
) -> "pd.DataFrame":
    """List the papers behind a count, with the sentences that match."""
    from litrank.open_index.inquiry import ask
    from litrank.ranking.evidence import evidence_of_path, evidence_table

    if via is not None and key_phrase is None:
        raise UsageError("`via=` lies between two terms; give the target and the key phrase")
    with ask(index, "evidence", selection) as inquiry:
        if targets is None:
            queries = [inquiry.term("target", target).query(0)]
        else:
            queries = [inquiry.terms("targets", targets, column).query_of(target)]
            inquiry.record["target"] = target
        if key_phrase is not None:
            queries.append(inquiry.term("key_phrase", key_phrase).query(0))
        if via is None:
            table = evidence_table(inquiry.scope, queries, top, order)
        else:
            path = queries[1], inquiry.term("via", via).query(0), queries[0]
            table = evidence_of_path(inquiry.scope, path, top, order)
        return inquiry.result(table, top=top, order=order)


@command
def check(
    index: "OpenIndex",
    terms: Annotated[TermSource, Option("A term list, or - for standard input.", "FILE", True)],
    *,
    key_phrase: Annotated[str | None, Option("Flag the names that contain this.", "TERM")] = None,
    column: ColumnOption = None,
    selection: Selection,
) -> "pd.DataFrame":
    """Show how each name of a list is matched, how often, and what looks wrong."""
    from litrank.open_index.inquiry import ask

    with ask(index, "check", selection) as inquiry:
        parsed = inquiry.parsed_list("targets", terms, column)
        key = None if key_phrase is None else inquiry.term("key_phrase", key_phrase).query(0)
        import pandas as pd

        from litrank.ranking.checking import Finding, check_terms

        findings = check_terms(inquiry.scope, parsed, key)
        table = pd.DataFrame(findings, columns=Finding._fields)
        return inquiry.result(table.astype({"hits": "Int64"}))
