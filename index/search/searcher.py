"""The one primitive: from terms to sets of documents, and to the documents themselves."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np

from litrank.base.budget import require
from litrank.base.cache import Cache
from litrank.base.garbage import without_garbage_collection
from litrank.base.progress import in_steps, stop_if_unwanted
from litrank.base.workers import machine_memory
from litrank.base.workspace import Workspace
from litrank.indexing.lucene.commits import Commit
from litrank.indexing.lucene.segments import Segment
from litrank.indexing.search.blocks import Block
from litrank.indexing.search.columns import Columns
from litrank.indexing.search.documents import DocumentReader
from litrank.indexing.search.fetching import charge_matches, fetch
from litrank.indexing.search.key_tables import keys_of
from litrank.indexing.search.set_cache import FEW_TERMS, KeptSets
from litrank.indexing.search.vocabularies import PreparedVocabularies
from litrank.indexing.search.weighing import POSTINGS_AT_ONCE, Found, Mentions, combine
from litrank.indexing.sets import DocumentSets, Positions, run_starts, spans
from litrank.ingesting.corpus.document import Document
from litrank.terms.names.parsed import Terms
from litrank.terms.names.queries import Query, Thing, things

NAMES_AT_ONCE = machine_memory() // 40_000
"""The search for a gene's name takes 3 kB, so a batch takes under a tenth of the memory."""


class Searcher:
    """One commit of the index. Threads may share it."""

    def __init__(self, workspace: Workspace, commit: Commit, cache: Cache) -> None:
        self.inputs = commit.inputs
        self._commit = commit
        self._documents = DocumentReader(workspace, commit)
        self.segments = commit.segments
        self.columns = Columns(commit, cache)
        self.vocabularies = PreparedVocabularies(commit, self.columns, cache)
        self._kept = {segment: KeptSets(cache, segment.id) for segment in self.segments}

    def blocks(
        self, terms: Terms, fields: tuple[str, ...], *, by_label: bool = False
    ) -> Iterator[Block]:
        """Every term in every segment once, deleted documents included, in no fixed order.

        With `by_label`, the documents of each label, at least of the terms that have several.
        """
        keys = keys_of(terms, fields)
        order = np.argsort(keys)
        label_starts = terms.label_starts if by_label else None
        block, entries = partial(_block, label_starts), self.vocabularies.find(keys, order)
        missing = {}
        for segment, kept in in_steps(self._kept.items(), "count"):
            is_missing = np.ones(len(terms), bool)
            for prepared in self.vocabularies.blocks(entries, segment, label_starts):
                is_missing[prepared.positions] = False
                yield prepared
            if not is_missing.any():
                continue
            others = order[is_missing[order]]
            for positions, rows, pack in kept.find(keys, others, mentions=by_label):
                stop_if_unwanted()
                is_missing[positions] = False
                yield block(segment, positions, rows, pack)
            if is_missing.any():
                missing[segment] = is_missing
        if not missing:
            return
        wanted = np.flatnonzero(np.any(list(missing.values()), axis=0))
        names = np.cumsum(np.diff(terms.label_starts)[wanted])
        require("new names", names[-1])
        batches = np.split(wanted, run_starts(names // NAMES_AT_ONCE)[1:])
        for batch in in_steps(batches, "terms", len):
            with without_garbage_collection():
                queries = [terms.query(position) for position in batch.tolist()]
            for segment, run, found in self._search(queries, fields, list(missing)):
                positions = batch[run]
                self._kept[segment].keep(keys[positions], found, on_disk=len(terms) > FEW_TERMS)
                rows = np.flatnonzero(missing[segment][positions])
                sets = found.mentions if by_label else found.sets
                yield block(segment, positions[rows], rows, sets)

    @cached_property
    def described_inputs(self) -> list[dict[str, Any]]:
        """The inputs as a provenance lists them."""
        layouts = msgspec.json.decode(msgspec.json.encode([each.layout for each in self.inputs]))
        return [
            {"file": source.file, "md5": source.md5} | ({"options": layout} if layout else {})
            for source, layout in zip(self.inputs, layouts, strict=True)
        ]

    def documents(self, numbers: Positions) -> list[Document]:
        require("papers", len(numbers))
        return self._documents.read(numbers)

    def _search(
        self, queries: Sequence[Query], fields: tuple[str, ...], segments: Sequence[Segment]
    ) -> Iterator[tuple[Segment, Positions, Found]]:
        is_thing = np.array([isinstance(query, Thing) for query in queries])
        if plain := [query for query in queries if isinstance(query, Thing)]:
            positions = np.flatnonzero(is_thing)
            for segment, run, found in fetch(self._commit, plain, fields, segments):
                yield segment, positions[run], found
        if expressions := [query for query in queries if not isinstance(query, Thing)]:
            parts = list(
                {thing: None for each in expressions for thing in things(each, excluded=True)}
            )
            documents: dict[Segment, dict[Thing, Positions]] = {each: {} for each in self.segments}
            for block in self.blocks(Terms.searching(parts), fields):
                for position, row in zip(
                    block.positions.tolist(), block.rows.tolist(), strict=True
                ):
                    documents[block.segment][parts[position]] = block.pack[row]
            positions = np.flatnonzero(~is_thing)
            for segment in segments:
                own = documents[segment]
                postings = np.cumsum([_postings(each, own) for each in expressions])
                charge_matches(self._commit, postings[-1])
                cuts = run_starts(postings // POSTINGS_AT_ONCE).tolist()
                for first, end in pairwise([*cuts, len(expressions)]):
                    stop_if_unwanted()
                    yield segment, positions[first:end], combine(expressions[first:end], own)


def _postings(query: Query, documents: dict[Thing, Positions]) -> int:
    return sum(len(documents[thing]) for thing in things(query, excluded=True))


def _block(
    label_starts: Positions | None,
    segment: Segment,
    positions: Positions,
    rows: Positions,
    pack: DocumentSets | Mentions,
) -> Block:
    if isinstance(pack, Mentions):
        assert label_starts is not None
        firsts = pack.terms.searchsorted(rows)
        counts = pack.terms.searchsorted(rows, "right") - firsts
        rows = spans(firsts, counts)
        positions = np.repeat(label_starts[positions], counts) + pack.labels[rows]
        pack = pack.sets
    return Block(segment, positions, rows, pack)
