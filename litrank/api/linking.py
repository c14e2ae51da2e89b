"""SEGOPubmed: the documents of a query under the terms of an ontology."""

from pathlib import Path
from typing import Annotated

from litrank.api import late
from litrank.api.saving import save
from litrank.base.declaring import ColumnOption, command
from litrank.base.options import Option, PathLike, TermSource, as_paths
from litrank.base.question import Selection
from litrank.linking.settings import Settings
from litrank.report.formats import choose_format


@command
def link(
    index: "late.opened.Opened",
    query: Annotated[
        str | None, Option("Link the documents that match this. The default is all.", argument=True)
    ] = None,
    *,
    ontology: Annotated[PathLike, Option("An ontology in OBO format, gzipped or not.", "FILE")],
    terms: Annotated[
        TermSource | None, Option("Link only to these terms, given by id or name.", "FILE")
    ] = None,
    column: ColumnOption = None,
    settings: Settings,
    page: PathLike | None = None,
    selection: Selection,
) -> "late.DataFrame":
    """Link abstracts to the terms of an ontology.

    `page` is a file, or `-` for standard output, that also gets the links as a page to browse.
    """
    if page is not None:  # A wrong file is refused before the work.
        choose_format("link", Path(page).expanduser(), "html", as_paths(ontology))
    with late.inquiry.ask(index, "link", selection) as inquiry:
        entries = None if terms is None else inquiry.entries("terms", terms, column)
        inquiry.recording.facts["searched"] = inquiry.scope.total
        table = late.links.link_table(inquiry, query, ontology, entries, settings)
    if page is not None:
        save(table, page, format="html")
    return table
