"""What a paper is taken to say. The sentences were written for these tests, and not trained on."""

import re

import pytest
import train_relations
from relation_examples import Example

from litrank.ingesting.corpus.document import Document
from litrank.ranking.relations import model
from litrank.ranking.relations.labels import Label, read_paper
from litrank.ranking.relations.verdicts import verdict
from litrank.terms.names.passages import shared_sentences
from litrank.terms.names.queries import Name, Phrase, Thing

T, C, NO_T, NO_C, M = Label


def sentences(title, *abstract, terms=("zorbital", "gout")):
    queries = [Thing((Name(term, (Phrase(term),)),)) for term in terms]
    paper = Document("1", title=title, abstract=abstract)
    return shared_sentences(paper, queries, ("title", "abstract"))


@pytest.mark.parametrize(
    ("label", "text"),
    [
        (T, "Zorbital in the treatment of gout."),
        (T, "Zorbital for gout: a randomized trial."),
        (T, "Gout was successfully treated with zorbital (20 mg/kg)."),
        (T, "Zorbital prevents cisplatin-induced gout in rats."),
        (C, "Zorbital-induced gout."),
        (C, "Zorbital (ZB)‐associated gout in a child."),
        (C, "A woman developed gout after zorbital."),
        (C, "The most common adverse events of zorbital were rash, fever and gout."),
        (C, "Aspirin prevents zorbital-induced gout."),
        (C, "Outcomes of patients with gout caused by zorbital."),
        (NO_T, "Zorbital did not significantly reduce gout."),
        (NO_T, "Zorbital is ineffective in chronic gout."),
        (NO_T, "Zorbital was not associated with a lower risk of gout."),
        (NO_C, "Zorbital doesn't cause gout."),
        (NO_C, "Zorbital lowered blood pressure without increasing the risk of gout."),
        (NO_C, "There was no evidence of gout with zorbital."),
        (M, "The survey asked about zorbital, smoking and gout."),
        (M, "Plasma zorbital levels in patients with gout."),
        (M, "Zorbital receptor antagonists for the treatment of gout."),
    ],
)
def test_a_sentence_gets_its_label_whichever_term_is_first(label, text):
    assert read_paper(sentences(text)).label == label
    assert read_paper(sentences(text, terms=("gout", "zorbital")), drug=1).label == label


@pytest.mark.parametrize(
    "text",
    [
        "Zorbital-induced hepatitis in a patient with gout.",
        "Adverse events after zorbital in gout patients.",
        "Zorbital was associated with less gout than aspirin.",
        "Zorbital increased survival in patients without gout.",
        "We asked whether zorbital does not cause gout.",
    ],
)
def test_a_background_or_a_question_is_no_cause_and_no_denial(text):
    assert read_paper(sentences(text)).label in (T, M)


def test_placebo_treats_nothing():
    text = "Efficacy of zorbital versus placebo in the treatment of gout."
    assert read_paper(sentences(text)).label == T
    assert read_paper(sentences(text, terms=("placebo", "gout"))).label == M


def test_a_denial_decides_only_if_it_comes_last():
    claim, denial = "Zorbital for the treatment of gout.", "Zorbital did not improve gout."
    found = read_paper(sentences(claim, "Zorbital was given.", denial))
    assert (found.label, found.sentence.field, found.sentence.text) == (NO_T, "abstract", denial)
    assert read_paper(sentences("A trial.", denial, claim)).sentence.text == claim
    assert read_paper(sentences("Zorbital.", "Treatment of gout.")) == (M, None, 0)


def test_an_endless_sentence_is_read():
    assert read_paper(sentences("Zorbital-induced gout (" + "zorbital, gout [" * 5000)).label == C


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ([], None),
        ([M, M], None),
        ([T, T, C], "treats"),
        ([C, C, T], "causes"),
        ([T, C], None),
        ([T, T, T, C, C], "both"),
        ([C, NO_C], None),
        ([T, C, C, NO_C, NO_C], "treats"),
        ([T] * 3 + [M] * 27, "treats"),
        ([T] * 2 + [M] * 28, None),
    ],
)
def test_the_vote(labels, expected):
    assert verdict(labels) == expected


def test_the_weights_are_small_and_credited():
    assert model.WEIGHTS.stat().st_size < 1_000_000
    assert re.search("BioRED.*National Library", model.WEIGHTS.read_text()[:400], re.DOTALL)


def test_training_finds_the_sentence_that_tells_papers_apart():
    texts = {"T": "Zorbital mends gout.", "C": "Zorbital brings gout.", "N": "Zorbital and gout."}
    papers = [
        Example("made up", False, "D1", label, sentences("Zorbital and gout.", text))
        for label, text in texts.items()
    ]
    weights = train_relations.fit(papers * 30, {"D1"})
    assert weights["X~mends"][0] > 0 > weights["X~mends"][1]
    assert weights["X~brings"][1] > 0 > weights["X~brings"][0]
    assert max(weights["X~and"]) < 0
