"""One question of `link`: its documents, its ontology, and their links."""

from collections.abc import Callable
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from litrank.base.cache import ONTOLOGIES
from litrank.base.errors import UsageError, collecting_notices, notice
from litrank.base.garbage import without_garbage_collection
from litrank.base.options import TermSource
from litrank.base.stored_list import StoredList
from litrank.ingesting.corpus.document import Document
from litrank.linking.linker import Linked, Linker
from litrank.linking.ontology import Ontology, find_terms, from_bytes, read_ontology, to_bytes
from litrank.linking.settings import BACKGROUND_DOCUMENTS, MOST_DOCUMENTS, Settings
from litrank.open_index.inquiry import Inquiry
from litrank.open_index.list_cache import computed
from litrank.open_index.list_files import Content
from litrank.provenance.recipes import compressed, inflated
from litrank.terms.files.entries import Entry

if TYPE_CHECKING:
    import pandas as pd

_WORTH_A_PROCESS = 2_000_000
"""A file of this many bytes is parsed in a second process. Gzipped GO has twice as many."""


@without_garbage_collection()
def link_table(
    inquiry: Inquiry,
    query: str | None,
    source: TermSource,
    entries: list[Entry] | None,
    settings: Settings,
) -> "pd.DataFrame":
    fetch = cache(partial(_documents, inquiry, query, settings))
    ontology = _ontology(inquiry, source, meanwhile=fetch)
    documents, background = fetch()
    wanted = None if entries is None else find_terms(ontology, entries)
    inquiry.recording.facts |= {"documents": len(documents), "background": len(background)}
    # BLAS's own threads spin on a busy machine, and their number changes the last digits.
    with threadpool_limits(1, "blas"):
        linker = Linker(documents, ontology, settings, background)
        links = linker.links(wanted)
    options = asdict(settings) | {"method": linker.method, "alpha": settings.threshold}
    return inquiry.result(linker.table(links), Linked(linker, links), **options)


def _documents(
    inquiry: Inquiry, query: str | None, settings: Settings
) -> tuple[list[Document], list[Document]]:
    """The documents to link and, for the default method, a sample of the others in the window."""
    matching = inquiry.prepare()
    if query is not None:
        matching = matching.matching(inquiry.term("query", query).query(0))
    if matching.total > MOST_DOCUMENTS:
        raise UsageError(
            f"{matching.total:,} documents match, and `link` takes at most {MOST_DOCUMENTS:,}; "
            "narrow them with a more specific query, `since=`, `until=` or `within=`"
        )
    if not matching.total and query is None:
        notice("no document matches; check the window and the filters")
    if settings.method != "default" or not matching.total:
        return matching.documents(), []
    return matching.documents(), inquiry.scope.where(~matching.mask).sample(BACKGROUND_DOCUMENTS)


def _ontology(inquiry: Inquiry, given: TermSource, meanwhile: Callable[[], object]) -> Ontology:
    """Parsing all of GO takes longer than linking to it, so the workspace keeps the outcome."""
    cache, content = inquiry.index.cache, inquiry.index.lists.files.content(given)
    if isinstance(given, StoredList):
        content = Content.of(Path(Path(given.file or "ontology").name), inflated(given))
    file, md5, whole = content.file, content.md5, content.data or b""
    parse = partial(computed, partial(_parsed, content), len(whole) >= _WORTH_A_PROCESS, meanwhile)
    ontology = from_bytes(bytes(cache.kept(ONTOLOGIES, md5, parse)))
    meanwhile()  # Its records come first whether or not the ontology was in the cache.
    data = None
    if not content.is_vocabulary:
        data = bytes(cache.kept(ONTOLOGIES, (md5, "file"), partial(compressed, whole)))
    inquiry.recording.held["ontology"] = StoredList(file, md5, data)
    inquiry.recording.facts["ontology"] = {"file": file, "md5": md5, "release": ontology.release}
    if missing := ontology.undefined_parents:
        notice(
            f"{file}: {len(missing):,} parent(s), such as {missing[0]}, are not current terms of "
            "this file, and are ignored; if it should be whole, download it again"
        )
    return ontology


def _parsed(content: Content) -> bytes:
    # Only a first reading can give a notice, so none may become part of a result.
    with without_garbage_collection(), collecting_notices(), content.readable() as path:
        return to_bytes(read_ontology(path))
