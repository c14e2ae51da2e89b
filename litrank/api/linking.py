"""SEGOPubmed: the documents of a query under the terms of an ontology."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from litrank.api.options import PathLike, QueryOptions, TermList
from litrank.ingest.errors import UsageError, notice
from litrank.link.settings import MOST_DOCUMENTS, Method, Settings
from litrank.report.formats import choose_format

if TYPE_CHECKING:
    import pandas as pd

    from litrank.api.session import Session
    from litrank.index.queries import Query
    from litrank.link.ontology import Ontology


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Among an ontology's million objects the collector finds nothing, and takes long over it."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_without_garbage_collection()
def link(
    query: str | None = None,
    *,
    ontology: PathLike,
    terms: TermList | None = None,
    column: str | None = None,
    method: Method = Settings.method,
    top: int | None = None,
    alpha: float = Settings.alpha,
    dimensions: int | None = None,
    seed: int = Settings.seed,
    page: PathLike | None = None,
    **options: Unpack[QueryOptions],
) -> "pd.DataFrame":
    """Link the documents that match `query`, else all, to the terms of an OBO ontology.

    `page` is a file, or `-` for standard output, that also gets the links as a page to browse.
    """
    from threadpoolctl import threadpool_limits

    from litrank.api.session import open_session
    from litrank.link.linker import Linker
    from litrank.link.ontology import find_terms

    settings = Settings(method, top, alpha, dimensions, seed)
    ontology = Path(ontology).expanduser()
    if page is not None:
        page = Path(page).expanduser()
        choose_format("link", page, "html", [ontology])  # Refuses before the work.
    with open_session("link", options) as session:
        matching = _matching(session, query)
        entries = None if terms is None else session.entries("terms", terms, column)
        read = _ontology(session, ontology, options.get("workspace"))
        wanted = None if entries is None else find_terms(read, entries)
        documents = session.searcher.documents(matching)
    session.provenance["documents"] = len(documents)
    # BLAS's own threads spin on a busy machine, and make the last digits depend on their number.
    with threadpool_limits(1, "blas"):
        linker = Linker(documents, read, settings)
        links = linker.links(wanted)
        table = session.result(linker.table(links), **asdict(settings) | {"method": linker.method})
        if page is not None:
            from litrank.report.browse import write_page

            write_page(linker, links, session.provenance, Path(page))
    return table


def _matching(session: "Session", query: str | None) -> "Query":
    from litrank.index.queries import AllOf

    session.mask  # noqa: B018  It reports what the window leaves out.
    matching = session.scope.query()
    if query is not None:
        matching = AllOf((session.term("query", query).query, matching))
    count = session.searcher.count(matching)
    if count > MOST_DOCUMENTS:
        raise UsageError(
            f"{count:,} documents match, and `link` takes at most {MOST_DOCUMENTS:,}; "
            "narrow them with a more specific query, --from, --until or --within"
        )
    if not count:
        notice("no document matches; check the query's spelling, the window and the filters")
    return matching


def _ontology(session: "Session", path: Path, workspace: PathLike | None) -> "Ontology":
    """Parsing all of GO takes longer than linking to it, so the workspace keeps the outcome."""
    from litrank import __version__
    from litrank.index.cache import CacheEntry
    from litrank.ingest.checksums import md5_of
    from litrank.ingest.workspace import Workspace
    from litrank.link.ontology import FORMAT, from_bytes, read_ontology, to_bytes

    md5 = md5_of(path)
    entry = CacheEntry(Workspace.at(workspace), "ontologies", f"{__version__}-{FORMAT}-{md5}")
    if stored := entry.read():
        ontology = from_bytes(stored)
    else:
        ontology = read_ontology(path)
        entry.write(to_bytes(ontology))
    session.provenance["ontology"] = {"file": path.name, "md5": md5, "release": ontology.release}
    if missing := ontology.undefined_parents:
        notice(
            f"{path}: {len(missing):,} parent(s), such as {missing[0]}, are not current terms of "
            "this file, and are ignored; if it should be whole, download it again"
        )
    return ontology
