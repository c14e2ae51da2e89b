"""Documents go to Lucene in batches, and none may leave a trace in its neighbours."""

import random

import litrank
from litrank.base.fields import FIELDS
from litrank.terms.text.mentions import find_mentions
from litrank.terms.text.symbols import symbol_tags
from litrank.terms.text.tokens import MAX_TOKEN_BYTES, all_searchable, fold, searchable

PIECES = [
    *("expression of", "mutations in", "gene", "cells", "cell line", "mRNA", "rs12", "-/-"),
    *(
        "TP53",
        "p53",
        "IL",
        "anti-IL6",
        "c-kit",
        "MCF-7",
        "Ca2+",
        "CD4",
        "Clock",
        "ALL",
        "An",
        "The",
    ),
    *("6", "1.5", "6-fold", "beta1", "β", "中", "/", "%", ".", "\0", "\n", "@"),
    *("coronary artery disease (CAD)", "CAD"),
]


def random_texts(count, seed):
    pick = random.Random(seed)

    def text():
        pieces = pick.choices(PIECES, k=pick.randrange(10))
        return "".join(piece + pick.choice([" ", " ", "", "-"]) for piece in pieces)

    return [fold([text()]) for _ in range(count)]


def found(workspace, phrase):
    return sorted(litrank.evidence(phrase, workspace=workspace)["id"])


def test_letters_past_sixteen_bits_stay_whole(indexed):
    # The low bits of these three Chinese letters are a line end, a space and an `a`.
    titles = ["x\U0002000ay", "x\U00020020y", "x\U00020061y", "xay", "x y"]
    workspace = indexed([{"id": f"d{at}", "title": title} for at, title in enumerate(titles)])
    assert [found(workspace, title) for title in titles] == [[f"d{at}"] for at in range(5)]


def test_a_batch_has_the_mentions_of_its_texts_alone():
    # In a short text every word is tried, and in a batch only those that numpy picks.
    def spaced(mentions):
        return [[b" ".join(part.split()) for part in mention] for mention in mentions]

    texts = random_texts(2000, seed=1)
    alone = [spaced(next(find_mentions([text]))) for text in texts]
    assert sum(map(len, alone)) > len(texts)
    assert list(map(spaced, find_mentions(texts))) == alone


def test_a_batch_has_the_tags_of_its_documents_alone():
    columns = [random_texts(300, seed) for seed in range(len(FIELDS))]
    alone = [symbol_tags([[text] for text in texts])[0] for texts in zip(*columns, strict=True)]
    assert any(b"cad=" in tags for tags in alone)
    assert [set(tags.split()) for tags in symbol_tags(columns)] == [set(t.split()) for t in alone]


def test_a_batch_has_the_tokens_of_its_texts_alone():
    texts = [b"", *random_texts(300, seed=2), b"a" * (MAX_TOKEN_BYTES + 5), b"b" * MAX_TOKEN_BYTES]
    together = [text.split() for text in all_searchable(texts)]
    assert together == [searchable(text).split() for text in texts]
