"""Moving sets of documents, and columns of numbers, out of Lucene in bulk.

Only byte arrays cross from Java quickly, so Lucene writes each set in its own `IndexedDISI`
format. The loops run inside the JVM, side by side. tests/index/test_packing.py has the same loops
in plain Python, as their specification.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from litrank.indexing.lucene.handles import (
    bound,
    boxed,
    chain,
    handles,
    implementing,
    method,
    repeated,
    result_of,
    taking,
    unless_null,
)
from litrank.indexing.lucene.jvm import LUCENE, Java, class_of, java, java_texts, lucene
from litrank.terms.text.tokens import MAX_TOKEN_BYTES

NO_RANK_TABLE = -1


class Lookup(NamedTuple):
    """How texts are looked up in a Lucene field: as terms, as phrases, or in Lucene's syntax."""

    kind: Literal["term", "phrase", "query"]
    field: str


@dataclass(frozen=True)
class Job:
    """A loop that one of Java's threads is running, and what it writes."""

    future: Java
    outputs: Sequence[Java]

    def result(self) -> bytes:
        self.future.get()  # Throws what the loop threw.
        return b"".join(output.toArrayCopy().tostring() for output in self.outputs)


class MatchPacker:
    """Starts the loops that search the segments of one commit."""

    def __init__(self, reader: Java) -> None:
        self._searcher = lucene("search.IndexSearcher")(
            reader, signature="(Lorg/apache/lucene/index/IndexReader;)V"
        )
        self._searcher.setQueryCache(None)
        self._steps: dict[Lookup, Java] = {}

    def pack(self, segment: Java, lookup: Lookup, texts: Sequence[str], *, brief: bool) -> Job:
        """Start to write where each text's set begins, and then the sets."""
        starts, sets = _output(), _output()
        step = self._step(lookup)
        if lookup.kind == "term":
            terms = lucene("index.Terms").getTerms(segment.reader(), lookup.field)
            step = bound(step, 0, starts, sets, terms.iterator())
        else:
            parser = [_parser()] if lookup.kind == "query" else []
            step = bound(bound(step, 0, starts, sets, *parser), 1, segment)
        each = implementing("java.util.function.Consumer", step)
        for_each = method("java.lang.Iterable", "forEach", "Consumer")
        return Job(_submit(bound(for_each, 0, java_texts(texts), each), brief), (starts, sets))

    def _step(self, lookup: Lookup) -> Java:
        """Takes the two outputs, and then what `_postings` or `_matches` takes."""
        if lookup not in self._steps:
            find = _postings() if lookup.kind == "term" else _matches(self._searcher, lookup)
            write = taking(_write(), 2, result_of(find))
            self._steps[lookup] = handles().collectArguments(write, 2, find)
        return self._steps[lookup]


def pack_deleted(segment: Java) -> Job:
    live = segment.reader().getLiveDocs()
    deleted = lucene("util.FixedBitSet").copyOf(live)
    deleted.flip(0, live.length())
    starts, sets = _output(), _output()
    write = bound(_write(), 0, starts, sets, lucene("util.BitSetIterator")(deleted, 0))
    return Job(_submit(write, brief=True), (starts, sets))


def pack_column(segment: Java, field: str) -> Job:
    """Start to write each document's number from a field."""
    reader, output = segment.reader(), _output()
    values = reader.getNumericDocValues(field)
    advance = bound(method(f"{LUCENE}.search.DocIdSetIterator", "advance", "int"), 0, values)
    read = bound(method(f"{LUCENE}.index.NumericDocValues", "longValue"), 0, values)
    write = bound(method(f"{LUCENE}.store.ByteBuffersIndexOutput", "writeLong", "long"), 0, output)
    step = handles().filterReturnValue(handles().dropReturn(advance), chain(read, write))
    return Job(_submit(repeated(step, reader.maxDoc()), brief=True), (output,))


def _postings() -> Java:
    """From a `TermsEnum` and a term to its documents, or null."""
    enum = f"{LUCENE}.index.TermsEnum"
    to_bytes = method(f"{LUCENE}.util.BytesRef", "new", "CharSequence")
    seek = handles().filterArguments(method(enum, "seekExact", "BytesRef"), 1, to_bytes)
    read = method(enum, "postings", "PostingsEnum", "int")
    no_reuse = handles().zero(class_of(f"{LUCENE}.index.PostingsEnum"))
    read = handles().collectArguments(bound(read, 2, boxed("Integer", 0)), 1, no_reuse)
    read = handles().dropArguments(read, 1, class_of("java.lang.CharSequence"))
    return handles().guardWithTest(seek, read, handles().empty(read.type()))


def _matches(searcher: Java, lookup: Lookup) -> Java:
    """From a parser (if one is needed), a text and a segment to the text's documents, or null."""
    kind, scorer = f"{LUCENE}.search.IndexSearcher", f"{LUCENE}.search.Scorer"
    rewrite = bound(method(kind, "rewrite", "Query"), 0, searcher)
    weigh = bound(method(kind, "createWeight", "Query", "ScoreMode", "float"), 0, searcher)
    weigh = bound(weigh, 1, lucene("search.ScoreMode").COMPLETE_NO_SCORES, boxed("Float", 1))
    weight = chain(_query(lookup), rewrite, weigh)
    score = method(f"{LUCENE}.search.Weight", "scorer", "LeafReaderContext")
    iterate = unless_null(method(scorer, "iterator"), scorer)
    return chain(handles().collectArguments(score, 0, weight), iterate)


def _query(lookup: Lookup) -> Java:
    if lookup.kind == "query":
        helper = f"{LUCENE}.queryparser.flexible.core.QueryParserHelper"
        return bound(method(helper, "parse", "String", "String"), 2, lookup.field)
    split = bound(method("java.lang.String", "split", "String"), 1, " ")
    new = method(f"{LUCENE}.search.PhraseQuery", "new", "String", "String[]")
    return chain(split, bound(new, 0, lookup.field))


def _parser() -> Java:
    """A parser has state, so each loop gets its own."""
    lucene("search.IndexSearcher").setMaxClauseCount(1 << 30)  # Terms have limits of their own.
    kind = lucene("queryparser.flexible.standard.StandardQueryParser")
    return kind(lucene("analysis.core.WhitespaceAnalyzer")(MAX_TOKEN_BYTES + 1))


@cache
def _write() -> Java:
    """Takes the two outputs and a set's documents, or null."""
    output = f"{LUCENE}.store.ByteBuffersIndexOutput"
    write_start = handles().filterArguments(
        method(output, "writeLong", "long"), 1, method(output, "getFilePointer")
    )
    disi = f"{LUCENE}.codecs.lucene90.IndexedDISI"
    write_set = method(disi, "writeBitSet", "DocIdSetIterator", "IndexOutput", "byte")
    write_set = handles().dropReturn(bound(write_set, 2, boxed("Byte", NO_RANK_TABLE)))
    documents = f"{LUCENE}.search.DocIdSetIterator"
    write_set = unless_null(taking(write_set, 1, class_of(output)), documents)
    order = handles().dropArguments(write_start, 2, class_of(documents)).type()
    return handles().foldArguments(handles().permuteArguments(write_set, order, 2, 1), write_start)


def _output() -> Java:
    return lucene("store.ByteBuffersIndexOutput")(lucene("store.ByteBuffersDataOutput")(), "", "")


def _submit(loop: Java, brief: bool) -> Java:
    future = java("java.util.concurrent.FutureTask")(
        implementing("java.util.concurrent.Callable", loop)
    )
    _threads(brief).execute(future, signature="(Ljava/lang/Runnable;)V")
    return future


@cache
def _threads(brief: bool) -> Java:
    """Brief work has threads of its own, so that it never waits behind a long list."""
    return java("java.util.concurrent.Executors").newWorkStealingPool()
