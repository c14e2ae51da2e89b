"""A result in each format. This is the one place where a format's own libraries are loaded."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager

import pandas as pd

from litrank.indexing.search.searcher import Searcher
from litrank.report.citations import ris
from litrank.report.exact import delimited, json_rows
from litrank.report.formats import Format
from litrank.report.methods import methods_of
from litrank.report.readable import aligned
from litrank.report.scorecard import scorecard
from litrank.report.sections import Section, sections_of


def chunks(
    table: pd.DataFrame,
    format: Format,
    searcher_of: Callable[[Section], AbstractContextManager[Searcher]],
) -> Iterable[bytes]:
    sections, provenance = sections_of(table), table.attrs.get("provenance", {})
    rows = table.reset_index(drop=True)
    match format:
        case "tsv" | "csv":
            return delimited(rows, "," if format == "csv" else "\t")
        case "json":
            return json_rows(rows)
        case "table":
            scored = sections[0].command == "reproduce"
            return [(scorecard(sections, provenance) if scored else aligned(rows)).encode()]
        case "ris":
            return ris(rows)
        case "xlsx":
            from litrank.report.workbook import workbook

            return [workbook(rows, provenance, list(filter(None, map(methods_of, sections))))]
        case "html" if sections[0].linked:
            from litrank.report.browse import browse

            return [browse(sections[0])]
        case "html":
            from litrank.report.page import page

            return [page(sections, provenance, searcher_of)]
        case "png" | "svg" | "pdf":
            from litrank.report.plots import image

            return [image(sections, format)]
