"""A seeded corpus made of real sentences: each document is a real title, and sentences drawn
at random from real abstracts.

Its words, phrases and capitals are as frequent as in real text. Unlike PubMed, it gains no new
words as it grows, and the sentences of a document have no topic in common.
"""

import re
from dataclasses import dataclass

import msgspec
import numpy as np
from corpora import draw_dates, draw_has_abstract
from isal import igzip

from litrank.ingesting.corpus.document import Document
from litrank.ingesting.readers.pubmed import read_records
from litrank.terms.text.tokens import tokenize

_ABSTRACT_TOKENS = 205  # With the titles, and a third of records bare, a document has about 150.
_SENTENCE_END = re.compile(r"(?<=[.?!]) (?=[A-Z])")
# litrank removes markup from a corpus and the peers do not, so text that may hold any is left out.
_MARKUP = re.compile(r"<[A-Za-z/!?]|&#?\w+;")


@dataclass(frozen=True)
class SentenceModel:
    seed: int
    titles: np.ndarray
    sentences: np.ndarray
    """Both are escaped for JSON, and a sentence ends with a space."""
    sentences_per_abstract: float

    def batch(self, random, ids):
        years, dates = draw_dates(random, len(ids))
        titles = random.choice(self.titles, len(ids)).tolist()
        sizes = 1 + random.poisson(self.sentences_per_abstract - 1, len(ids))
        ends = np.cumsum(sizes * draw_has_abstract(random, years)).tolist()
        drawn = random.choice(self.sentences, ends[-1]).tolist()
        return b"".join(
            b'{"id":"%d","date":"%b","title":"%b","abstract":"%b"}\n'
            % (id_, date, title, b"".join(drawn[start:end])[:-1])
            for id_, date, title, start, end in zip(
                ids, dates, titles, [0, *ends], ends, strict=False
            )
        )


def make_model(sources, seed=0):
    """The sources are gzipped: PubMed's XML, or JSON lines with `title` and `abstract`."""
    titles, sentences = [], []
    for source in sources:
        for title, paragraphs in _read(source):
            titles.append(" ".join(title.split()))
            for paragraph in paragraphs:
                sentences += _SENTENCE_END.split(" ".join(paragraph.split()))
    titles, sentences = (
        [text for text in texts if text and not _MARKUP.search(text)]
        for texts in (titles, sentences)
    )
    tokens = np.mean([len(tokenize(sentence)) for sentence in sentences])
    spaced = [f"{sentence} " for sentence in sentences]
    return SentenceModel(seed, _escaped(titles), _escaped(spaced), _ABSTRACT_TOKENS / tokens)


def _read(source):
    with igzip.open(source) as stream:
        if source.name.endswith(".xml.gz"):
            papers = (record for record in read_records(stream) if isinstance(record, Document))
            yield from ((paper.title, paper.abstract) for paper in papers)
        else:
            for record in map(msgspec.json.decode, stream):
                yield record["title"] or "", [record["abstract"] or ""]


def _escaped(texts):
    return np.array([msgspec.json.encode(text)[1:-1] for text in texts], object)
