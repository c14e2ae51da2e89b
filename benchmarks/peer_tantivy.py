"""Counting with Tantivy, with the year as a fast field.

    python benchmarks/peer_tantivy.py FOLDER FILE.jsonl.gz...

builds its index, from the same tokens as litrank's.
"""

import os
import sys
from functools import cache

import tantivy
from tantivy import Occur, Query

_WRITER_BYTES = 2_000_000_000  # Enough for a few large segments, which need little merging.


class TunedTantivy:
    """Tantivy caches no filter, so the cut-off is an aggregation over a query's own hits."""

    def __init__(self, path):
        index = tantivy.Index.open(str(path))
        self._schema, self._searcher = index.schema, index.searcher()
        self._frequency = cache(lambda word: self._searcher.doc_freq("contents", word))

    def counts(self, key_phrase, year, targets):
        key = self._phrase(key_phrase.split())
        key_count = self._count(key, year)
        total = self._count(Query.all_query(), year) if year else self._searcher.num_docs
        for phrases in targets:
            present = [
                words for words in map(str.split, phrases) if all(map(self._frequency, words))
            ]
            single = joint = 0
            if present:
                target = self._any_of(present)
                is_word = len(present) == len(present[0]) == 1
                if is_word and not year:
                    single = self._frequency(present[0][0])
                else:
                    single = self._count(target, year)
            if single:
                both = Query.boolean_query([(Occur.Must, target), (Occur.Must, key)])
                joint = self._count(both, year)
            yield joint, single, key_count, total

    def _any_of(self, phrases):
        if len(phrases) == 1:
            return self._phrase(phrases[0])
        return Query.boolean_query([(Occur.Should, self._phrase(words)) for words in phrases])

    def _phrase(self, words):
        if len(words) == 1:
            return Query.term_query(self._schema, "contents", words[0], "basic")
        return Query.phrase_query(self._schema, "contents", words)

    def _count(self, query, year):
        """An aggregation scores nothing, which a search would."""
        split = {"range": {"field": "year", "ranges": [{"to": (year or 9999) + 1}]}}
        return self._searcher.aggregate(query, {"years": split})["years"]["buckets"][0]["doc_count"]


def build(folder, *paths):
    import msgspec
    from isal import igzip

    from litrank.terms.text.tokens import fold, searchable

    schema = tantivy.SchemaBuilder()
    schema.add_text_field("contents", tokenizer_name="whitespace")
    schema.add_unsigned_field("year", fast=True)
    index = tantivy.Index(schema.build(), str(folder))
    writer = index.writer(_WRITER_BYTES, len(os.sched_getaffinity(0)))
    for path in paths:
        with igzip.open(path) as lines:
            for record in map(msgspec.json.decode, lines):
                document = tantivy.Document()
                text = searchable(fold([record["title"], record["abstract"]]))
                document.add_text("contents", text.decode())
                document.add_unsigned("year", int(record["date"][:4]))
                writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()


if __name__ == "__main__":
    build(*sys.argv[1:])
