"""Marked passages, against a comparison of every run of tokens with every phrase."""

import random
import re
from fnmatch import fnmatchcase

import pytest

from litrank.ingesting.corpus.document import Document
from litrank.terms.names.matches import Matcher
from litrank.terms.names.passages import marked_sentences, passage
from litrank.terms.names.queries import Name, Phrase, Symbol, Thing
from litrank.terms.text.tokens import tokenize

WORDS = ["very", "Very", "every", "TNF", "α", "TNFα", "alpha", "Sjögren", "cell", "cells", "½", "ﬁ"]
GAPS = [" ", " ", " ", "-", ". ", "  ", " ± ", "\u2009", "–", "\n", " ("]
PHRASES = ["very", "very very", "tnf alpha", "tnfalpha", "sjogren cell*", "cel*", "fi very", "1 2"]


def thing(*forms):
    return Thing((Name("name", forms),))


def marked(pieces):
    return "".join(text if query is None else f"[{text}]" for text, query in pieces)


def test_phrases_are_found_wherever_their_tokens_stand():
    rng, total = random.Random(1), 0
    for _ in range(500):
        words, gaps = rng.sample(WORDS, 4), rng.sample(GAPS, 3)
        text = "".join(rng.choice(words) + rng.choice(gaps) for _ in range(12))
        spans = [
            (token, *word.span())
            for word in re.finditer(r"\w+", text)
            for token in tokenize(word[0])
        ]
        for phrase in PHRASES:
            size = len(phrase.split())
            runs = (spans[at : at + size] for at in range(len(spans) - size + 1))
            expected = [
                ("title", run[0][1], run[-1][2])
                for run in runs
                if all(map(fnmatchcase, (token for token, _, _ in run), phrase.split()))
            ]
            found = Matcher(Document("1", title=text), ["title"]).matches(thing(Phrase(phrase)))
            assert sorted(found) == expected, (text, phrase)
            total += len(expected)
    assert total > 1000


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("il6", "In ill mice, [IL-6] and [IL6] rose."),
        ("il1b", "Both [IL-1β] and [IL-1 beta] rose."),
        ("tert", "The tertiary form of [hTERT]."),
        ("kit", "A kit for [c-kit]."),
        ("brca2", "Of [BRCA1/2] carriers."),
        ("il6", "Über a/b, anti-[IL-6] and [IL 6]."),
        ("egfr", "The [EGFR], and not the eGFR."),
    ],
)
def test_a_symbol_is_marked_however_it_is_written(key, expected):
    paper = Document("1", title=expected.replace("[", "").replace("]", ""))
    sentences = marked_sentences(paper, [thing(Symbol(key, "sg"))], ["title"])
    assert marked(passage(sentences, 1)) == expected


@pytest.mark.parametrize(
    ("abstract", "expected", "together"),
    [
        (["Mood. No. St. John helps mood. Mood."], "[St. John] helps [mood].", True),
        (["Mood fell. Mood rose. St. John came."], "[Mood] fell. … [St. John] came.", False),
        (["St. John", "mood"], "[St. John] … [mood]", False),
        (["Mood, St. John! " * 4], " … ".join(["[Mood], [St. John]!"] * 3), True),
    ],
)
def test_sentences_with_all_terms_are_preferred(abstract, expected, together):
    queries = [thing(Phrase("st john")), thing(Phrase("mood"))]
    sentences = marked_sentences(Document("1", abstract=abstract), queries, ["title", "abstract"])
    assert marked(passage(sentences, 2)) == expected
    assert any(len(sentence.queries) == 2 for sentence in sentences) == together
