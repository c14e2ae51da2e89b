"""How a document is laid out in Lucene.

`contents` holds title, abstract and body in that order, with a mark after each of the first two.
A default search is thus one plain phrase query, and a search in fewer fields keeps to the marks.
"""

import zlib
from collections.abc import Sequence
from itertools import compress, count
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from litrank.base.fields import FIELDS, KINDS
from litrank.base.periods import date_number
from litrank.indexing.lucene.handles import bound, chain, handles, method
from litrank.indexing.lucene.jvm import LUCENE, Java, class_of, java, lucene
from litrank.indexing.word_filter import FilterWriter
from litrank.ingesting.corpus.document import PMID_LIMIT, Document
from litrank.terms.text.symbols import symbol_tags
from litrank.terms.text.tokens import BLOCK_BREAK, all_folded, all_searchable

SECTION_MARKS = ("#", "$")
UNDATED = 99990000
DATE_SHIFT = 36

# The field `lengths` holds the number of words in each of `FIELDS`, up to what its bits can hold.
_LENGTH_BITS = (11, 16, 16, 10, 10)
_LENGTH_PLACES = {
    field: (sum(_LENGTH_BITS[:at]), (1 << _LENGTH_BITS[at]) - 1) for at, field in enumerate(FIELDS)
}

_CONTENTS = b"%%b %b %%b %b %%b" % tuple(mark.encode() for mark in SECTION_MARKS)


class DocumentWriter:
    """Adds papers to a Lucene index, a batch at a time, since each call into Java is slow.

    The JVM fills one Lucene document again for each paper of a batch:

        while lines.hasNext():
            for field in fields:
                field.setStringValue(lines.next())
            writer.addDocument(document)
    """

    def __init__(self, writer: Java, words: FilterWriter) -> None:
        self.added = 0
        self._words = words
        positions = "DOCS_AND_FREQS_AND_POSITIONS"
        texts = [
            _field("contents", positions, tokenized=True),
            _field("keywords", positions, tokenized=True),
            _field("mesh", positions, tokenized=True),
            _field("tags", "DOCS", tokenized=True),
            _field("id", "DOCS", stored=True),
            _field("date", "DOCS"),
            _field("places", "NONE", stored=True),
        ]
        paper = lucene("document.LongPoint")("paper", 0)
        columns = [
            lucene("document.NumericDocValuesField")(name, 0, signature="(Ljava/lang/String;J)V")
            for name in ("order", "lengths")
        ]
        document = lucene("document.Document")()
        for field in (*texts, paper, *columns):
            document.add(field)
        set_text = method(f"{LUCENE}.document.Field", "setStringValue", "String")
        set_number = method(f"{LUCENE}.document.Field", "setLongValue", "long")
        parse = method("java.lang.Long", "parseLong", "String")
        setters = [bound(set_text, 0, field) for field in texts]
        setters += [chain(parse, bound(set_number, 0, field)) for field in (paper, *columns)]
        add = method(f"{LUCENE}.index.IndexWriter", "addDocument", "Iterable")
        next_line, has_next = (method("java.util.Iterator", name) for name in ("next", "hasNext"))
        step = handles().dropReturn(bound(add, 0, writer, document))
        step = handles().dropArguments(step, 0, class_of("java.util.Iterator"))
        for setter in reversed(setters):
            step = handles().foldArguments(step, chain(next_line, setter))
        self._add_all = handles().whileLoop(None, has_next, step)

    def add(self, documents: Sequence[Document], papers: Sequence[int], places: list[str]) -> None:
        texts = [all_folded([(document.title,) for document in documents])]
        texts += [all_folded(map(attrgetter(field), documents)) for field in FIELDS[1:]]
        tokens = list(map(all_searchable, texts))
        *sections, keywords, mesh = tokens
        contents = list(map(_CONTENTS.__mod__, zip(*sections, strict=True)))
        tags = symbol_tags(texts)
        for kind in KINDS.values():
            for number in compress(count(), map(attrgetter(kind), documents)):
                tags[number] += b" " + kind.encode()
        self._words.add(b" ".join(contents), b" ".join(tags))
        ids = [b" ".join(document.id[:1000].encode().splitlines()) for document in documents]
        small_fields = [
            f"{each.date or '-'}\n{place}\n{paper}\n{_order(each, paper)}\n{lengths}".encode()
            for each, place, paper, lengths in zip(
                documents, places, papers, _lengths(tokens), strict=True
            )
        ]
        rows = zip(contents, keywords, mesh, tags, ids, small_fields, strict=True)
        # Java decodes the text, which spares three copies of it.
        text = java("java.lang.String")(
            b"\n".join([value for row in rows for value in row]),
            "UTF-8",
            signature="([BLjava/lang/String;)V",
            pass_by_reference=False,
        )
        arguments = java("java.util.ArrayList")()
        arguments.add(text.lines().toList().iterator())
        self._add_all.invokeWithArguments(arguments)
        self.added += len(documents)


def words_in(lengths: NDArray[np.int64], fields: Sequence[str]) -> NDArray[np.int64]:
    """Each document's number of words in these fields, from the field `lengths`."""
    words = np.zeros(len(lengths), np.int64)
    for shift, most in map(_LENGTH_PLACES.__getitem__, fields):
        words += lengths >> shift & most
    return words


def _lengths(tokens: Sequence[Sequence[bytes]]) -> list[int]:
    lengths = np.zeros(len(tokens[0]), np.int64)
    for texts, (shift, most) in zip(tokens, _LENGTH_PLACES.values(), strict=True):
        text = np.frombuffer(b" ".join([b"", *texts]), np.uint8)
        in_word = (text != ord(" ")) & (text != ord(BLOCK_BREAK.strip()))
        starts = np.flatnonzero(in_word[1:] > in_word[:-1])
        ends = np.cumsum([len(each) + 1 for each in texts])
        lengths |= np.minimum(np.diff(starts.searchsorted(ends), prepend=0), most) << shift
    return list(lengths.tolist())


def _order(document: Document, paper: int) -> int:
    """Earliest first, then by id: an order that does not depend on how the index was built."""
    day = date_number(document.date) if document.date else UNDATED
    return day << DATE_SHIFT | (
        paper % (1 << DATE_SHIFT) if paper < PMID_LIMIT else zlib.crc32(document.id.encode())
    )


def _field(name: str, index_options: str, *, tokenized: bool = False, stored: bool = False) -> Java:
    kind = lucene("document.FieldType")()
    kind.setIndexOptions(getattr(lucene("index.IndexOptions"), index_options))
    kind.setTokenized(tokenized)
    kind.setStored(stored)
    kind.setOmitNorms(True)  # Nothing is scored.
    signature = (
        "(Ljava/lang/String;Ljava/lang/CharSequence;Lorg/apache/lucene/index/IndexableFieldType;)V"
    )
    return lucene("document.Field")(name, "", kind, signature=signature)
