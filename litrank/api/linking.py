"""SEGOPubmed: the documents of a query under the terms of an ontology."""

from collections.abc import Callable
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from litrank.api.declaring import ColumnOption, command
from litrank.base.errors import UsageError, collecting_notices, notice
from litrank.base.garbage import without_garbage_collection
from litrank.base.options import Option, PathLike, TermSource
from litrank.base.question import Selection
from litrank.base.stored_list import Held
from litrank.linking.settings import BACKGROUND_DOCUMENTS, MOST_DOCUMENTS, ONTOLOGY_FORMAT, Settings
from litrank.report.formats import choose_format

if TYPE_CHECKING:
    import pandas as pd

    from litrank.api.open_index import OpenIndex
    from litrank.base.cache import Cache
    from litrank.indexing.search.scope import Scope
    from litrank.ingesting.corpus.document import Document
    from litrank.linking.ontology import Ontology
    from litrank.open_index.inquiry import Inquiry

_WORTH_A_PROCESS = 2_000_000
"""A file of this many bytes is parsed in a second process. Gzipped GO has twice as many."""


@command
@without_garbage_collection()
def link(
    index: "OpenIndex",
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
) -> "pd.DataFrame":
    """Link abstracts to the terms of an ontology.

    `page` is a file, or `-` for standard output, that also gets the links as a page to browse.
    """
    from litrank.open_index.inquiry import ask

    source = ontology if isinstance(ontology, Held) else Path(str(index.lists.locate(ontology)))
    if page is not None:
        page = Path(page).expanduser()
        choose_format(
            "link", page, "html", [source] if isinstance(source, Path) else []
        )  # Refuses before the work.
    with ask(index, "link", selection) as inquiry:
        entries = None
        if terms is not None:
            entries = inquiry.entries("terms", terms, column)
        fetch = cache(partial(_documents, inquiry, query, settings))
        read = _ontology(inquiry, source, meanwhile=lambda: (inquiry.prepare(), fetch()))
        documents, background = fetch()
        from threadpoolctl import threadpool_limits

        from litrank.linking.linker import Linker
        from litrank.linking.ontology import find_terms

        wanted = None if entries is None else find_terms(read, entries)
        inquiry.record["documents"] = len(documents)
        inquiry.record["background"] = len(background)
        # BLAS's own threads spin on a busy machine, and their number changes the last digits.
        with threadpool_limits(1, "blas"):
            linker = Linker(documents, read, settings, background)
            links = linker.links(wanted)
            options = asdict(settings) | {"method": linker.method, "alpha": settings.threshold}
            table = inquiry.result(linker.table(links), **options)
            if page is not None:
                from litrank.report.browse import write_page

                write_page(linker, links, table.attrs["provenance"], page)
    return table


def _documents(
    inquiry: "Inquiry", query: str | None, settings: Settings
) -> tuple[list["Document"], list["Document"]]:
    """The documents to link and, for the default method, a sample of the others in the window."""
    matching = _matching(inquiry, query)
    if settings.method != "default" or not matching.total:
        return matching.documents(), []
    return matching.documents(), inquiry.scope.where(~matching.mask).sample(BACKGROUND_DOCUMENTS)


def _matching(inquiry: "Inquiry", query: str | None) -> "Scope":
    documents = inquiry.scope
    if query is not None:
        documents = documents.matching(inquiry.term("query", query).query(0))
    if documents.total > MOST_DOCUMENTS:
        raise UsageError(
            f"{documents.total:,} documents match, and `link` takes at most {MOST_DOCUMENTS:,}; "
            "narrow them with a more specific query, `since=`, `until=` or `within=`"
        )
    if not documents.total and query is None:
        notice("no document matches; check the window and the filters")
    return documents


def _ontology(
    inquiry: "Inquiry", source: Path | Held, meanwhile: Callable[[], object]
) -> "Ontology":
    """Parsing all of GO takes longer than linking to it, so the workspace keeps the outcome."""
    from litrank import __version__
    from litrank.base.cache import ONTOLOGIES
    from litrank.base.checksums import md5_of
    from litrank.open_index.second_process import kept
    from litrank.provenance.recipes import as_file

    cache, file = inquiry.index.cache, source.file if isinstance(source, Held) else source.name
    with as_file(source) as path:
        md5 = md5_of(path)
        name = f"{ONTOLOGIES}/{__version__}-{ONTOLOGY_FORMAT}-{md5}"
        large = path.stat().st_size >= _WORTH_A_PROCESS
        parse = partial(_parsed, path)
        stored = kept(cache, f"{name}.ontology", parse, large=large, meanwhile=meanwhile)
        meanwhile()  # Its records come first whether or not the ontology was in the cache.
        data = None if inquiry.index.lists.is_vocabulary(path) else _held(cache, name, path)
    from litrank.linking.ontology import from_bytes

    ontology = from_bytes(bytes(stored))
    inquiry.held["ontology"] = Held(file, md5, data)
    inquiry.record["ontology"] = {"file": file, "md5": md5, "release": ontology.release}
    if missing := ontology.undefined_parents:
        notice(
            f"{file}: {len(missing):,} parent(s), such as {missing[0]}, are not current terms of "
            "this file, and are ignored; if it should be whole, download it again"
        )
    return ontology


def _held(cache: "Cache", name: str, path: Path) -> bytes:
    """The file as a provenance file holds it."""
    from litrank.provenance.recipes import compressed

    if (stored := cache.read(f"{name}.held")) is not None:
        return bytes(stored)
    data = compressed(path.read_bytes())
    cache.write(f"{name}.held", data)
    return data


def _parsed(path: Path) -> bytes:
    # Only a first reading can give a notice, so none may become part of a result.
    with without_garbage_collection(), collecting_notices():
        from litrank.linking.ontology import read_ontology, to_bytes

        return to_bytes(read_ontology(path))
