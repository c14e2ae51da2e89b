"""The SEGOPubmed command."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import litrank
from litrank.commands.options import Column, Output, Querying, option, takes
from litrank.link.settings import Method, Settings
from litrank.report.formats import Format, choose_format


@takes(Output)
@takes(Querying)
def link(
    ontology: Annotated[Path, option("An ontology in OBO format, gzipped or not.", "FILE")],
    query: Annotated[
        str | None, Argument(help="Link the documents that match this term; else all.")
    ] = None,
    terms: Annotated[str | None, option("Only these terms, by id or name.", "FILE")] = None,
    column: Column = None,
    method: Annotated[Method, Option(help="How links are found.")] = Settings.method,
    top: Annotated[int | None, option("Each term's best N, significant or not.", "N")] = None,
    alpha: Annotated[
        float, Option(help="Each term's false discovery rate; the paper's bound on p.", metavar="P")
    ] = Settings.alpha,
    dimensions: Annotated[int | None, option("Of the latent space.", "N")] = None,
    seed: Annotated[int, Option(help="Of all that is random.", metavar="N")] = Settings.seed,
    **options: Any,
) -> None:
    """Link abstracts to the terms of an ontology; -o FILE.html gives a page to browse."""
    output: Path | None = options.pop("output")
    format: Format | None = options.pop("format")
    inputs = [file for file in (ontology, terms, options["synonyms"]) if file]
    page = (output or "-") if choose_format("link", output, format, inputs) == "html" else None
    table = litrank.link(
        query,
        ontology=ontology,
        terms=terms,
        column=column,
        method=method,
        top=top,
        alpha=alpha,
        dimensions=dimensions,
        seed=seed,
        page=page,
        **options,
    )
    if page is None:
        litrank.save(table, output, format=format)
