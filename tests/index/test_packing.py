"""The packing loops in plain Python, as the specification of their method handles."""

import random

import numpy as np
import pytest
from samples import random_records

import litrank
from litrank.base.workspace import Workspace
from litrank.indexing.lucene import packing
from litrank.indexing.lucene.commits import open_commit
from litrank.indexing.lucene.jvm import cast, lucene
from litrank.indexing.lucene.segments import segments_of
from litrank.indexing.lucene.unpacking import PackedSets
from litrank.indexing.search.lookups import Lookup

TEXTS = {
    Lookup("term", "contents"): ["absent", "cell", "nanog", "t0w1"],
    Lookup("term", "tags"): ["absent:as", "nanog:as", "sox2:as"],
    Lookup("term", "unknown"): ["cell"],
    Lookup("phrase", "contents"): ["stem cell", "stem absent", "t0w0 stem", "cell cell"],
    Lookup("query", "contents"): ["cel*", 'fn:before("liver" "#")', "absent*"],
}


def documents_of(searcher, segment, lookup, text):
    """Lucene's iterator over the documents of one text, or None."""
    if lookup.kind == "term":
        terms = lucene("index.Terms").getTerms(segment.reader(), lookup.field).iterator()
        return (
            terms.postings(None, 0)
            if terms.seekExact(lucene("util.BytesRef")(text.encode()))
            else None
        )
    if lookup.kind == "phrase":
        signature = "(Ljava/lang/String;[Ljava/lang/String;)V"
        query = lucene("search.PhraseQuery")(lookup.field, *text.split(), signature=signature)
    else:
        parser = lucene("queryparser.flexible.standard.StandardQueryParser")
        query = parser(lucene("analysis.core.WhitespaceAnalyzer")()).parse(text, lookup.field)
    query = searcher.rewrite(cast("org.apache.lucene.search.Query", query))
    weight = searcher.createWeight(query, lucene("search.ScoreMode").COMPLETE_NO_SCORES, 1.0)
    scorer = weight.scorer(segment)
    return scorer and scorer.iterator()


def pack_matches(searcher, segment, lookup, texts):
    buffer, output = lucene("store.ByteBuffersDataOutput"), lucene("store.ByteBuffersIndexOutput")
    starts, sets = output(buffer(), "", ""), output(buffer(), "", "")
    for text in texts:
        starts.writeLong(sets.getFilePointer())
        if documents := documents_of(searcher, segment, lookup, text):
            lucene("codecs.lucene90.IndexedDISI").writeBitSet(
                documents, sets, packing.NO_RANK_TABLE
            )
    return starts.toArrayCopy().tostring() + sets.toArrayCopy().tostring()


def pack_column(segment, field):
    values, numbers = segment.reader().getNumericDocValues(field), []
    for document in range(segment.reader().maxDoc()):
        values.advance(document)
        numbers.append(values.longValue())
    return np.array(numbers, "<i8").tobytes()


@pytest.fixture(scope="module")
def opened(indexed):
    workspace = indexed(random_records(random.Random(5), 300))
    with open_commit(Workspace.at(workspace)) as commit:
        [segment] = segments_of(commit.reader)
        yield workspace, lucene("search.IndexSearcher")(commit.reader.getContext()), segment.context


@pytest.mark.parametrize("lookup", TEXTS)
def test_sets_are_packed_as_the_plain_loop_packs_them(opened, lookup):
    _, searcher, segment = opened
    texts = TEXTS[lookup]
    job = packing.MatchPacker(searcher.getIndexReader()).pack(segment, lookup, texts, brief=True)
    packed = job.result()
    assert packed == pack_matches(searcher, segment, lookup, texts)
    sets = PackedSets([(len(texts), packed)]).take(np.arange(len(texts)))
    for position, text in enumerate(texts):
        documents = documents_of(searcher, segment, lookup, text)
        expected = list(iter(documents.nextDoc, 2**31 - 1)) if documents else []
        assert list(sets[position]) == expected
    assert bool(sets.sizes.any()) == (lookup.field != "unknown")


def test_a_column_is_packed_as_the_plain_loop_packs_it(opened):
    workspace, _, segment = opened
    packed = packing.pack_column(segment, "order").result()
    assert packed == pack_column(segment, "order")
    assert len(packed) == 8 * litrank.info(workspace=workspace)["documents"]
