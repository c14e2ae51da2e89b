"""How a document is laid out in Lucene.

`contents` holds title, abstract and body in that order, with a mark after each of the first two.
A default search is thus one plain phrase query, and a search in fewer fields keeps to the marks.
"""

import zlib
from collections.abc import Sequence
from itertools import compress, count
from operator import attrgetter

from litrank.base.fields import FIELDS, KINDS
from litrank.base.periods import date_number
from litrank.index.handles import bound, chain, handles, method, repeated
from litrank.index.java import LUCENE, Java, java, java_texts, lucene
from litrank.index.word_filter import FilterWriter
from litrank.ingest.corpus.document import PMID_LIMIT, Document
from litrank.terms.symbols import symbol_tags
from litrank.terms.tokens import all_folded, all_searchable

SECTION_MARKS = ("#", "$")
UNDATED = 99990000
DATE_SHIFT = 36

_CONTENTS = b"%%b %b %%b %b %%b" % tuple(mark.encode() for mark in SECTION_MARKS)


class DocumentWriter:
    """Adds papers to a Lucene index, a batch at a time, since each call into Java is slow.

    The JVM fills one Lucene document again for each paper of a batch:

        for _ in range(len(batch)):
            for field, values in zip(fields, columns):
                field.setStringValue(next(values))
            writer.addDocument(document)
    """

    def __init__(self, writer: Java, words: FilterWriter) -> None:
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
        order = lucene("document.NumericDocValuesField")(
            "order", 0, signature="(Ljava/lang/String;J)V"
        )
        document = lucene("document.Document")()
        for field in (*texts, paper, order):
            document.add(field)
        set_text = method(f"{LUCENE}.document.Field", "setStringValue", "String")
        set_number = method(f"{LUCENE}.document.Field", "setLongValue", "long")
        parse = method("java.lang.Long", "parseLong", "String")
        self._setters = [bound(set_text, 0, field) for field in texts]
        self._setters += [chain(parse, bound(set_number, 0, field)) for field in (paper, order)]
        add = method(f"{LUCENE}.index.IndexWriter", "addDocument", "Iterable")
        self._add = handles().dropReturn(bound(add, 0, writer, document))

    def add(self, documents: Sequence[Document], papers: Sequence[int], places: str) -> None:
        """Add one batch. `places` has a line for each paper."""
        texts = [all_folded([(document.title,) for document in documents])]
        texts += [all_folded(map(attrgetter(field), documents)) for field in FIELDS[1:]]
        *sections, keywords, mesh = map(all_searchable, texts)
        contents = b"\n".join(map(_CONTENTS.__mod__, zip(*sections, strict=True)))
        tags = symbol_tags(texts)
        for kind in KINDS.values():
            for number in compress(count(), map(attrgetter(kind), documents)):
                tags[number] += b" " + kind.encode()
        self._words.add(contents, b" ".join(tags))
        columns = [
            contents.decode(),
            *(b"\n".join(column).decode() for column in (keywords, mesh, tags)),
            b"\n".join([b" ".join(d.id[:1000].encode().splitlines()) for d in documents]).decode(),
            "\n".join([document.date or "-" for document in documents]),
            places,
            "\n".join(map(str, papers)),
            "\n".join(map(str, map(_order, documents, papers))),
        ]
        next_value = method("java.util.Iterator", "next")
        step = self._add
        for setter, column in zip(self._setters, columns, strict=True):
            values = bound(next_value, 0, java_texts([column]).iterator())
            step = handles().foldArguments(step, chain(values, setter))
        repeated(step, len(papers)).invokeWithArguments(java("java.util.ArrayList")())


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
