"""What one paper says of a drug and a disease, and the sentence that says it."""

from collections.abc import Sequence
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from litrank.ranking.relations.model import scores
from litrank.ranking.relations.patterns import means
from litrank.ranking.relations.wording import Wording, wordings
from litrank.terms.names.passages import Sentence

_TREATS_FROM = 0
_CAUSES_FROM = -125
"""In the model's hundredths. Its labels miss many causes, and a missed one is the worse mistake."""
_NEGATIONS = frozenset(["NOT", "NO", "USELESS", "without", "BUT"])


class Label(StrEnum):
    TREATMENT = "treatment"
    CAUSE = "cause"
    NO_TREATMENT = "denies treatment"
    NO_CAUSE = "denies cause"
    MENTION = "mention"


CLAIMS = {Label.TREATMENT: Label.NO_TREATMENT, Label.CAUSE: Label.NO_CAUSE}
"""Each with its denial."""


class Finding(NamedTuple):
    label: Label
    sentence: Sentence | None = None
    """One that holds both terms, if the paper has any."""
    strength: int = 0


def read_paper(sentences: Sequence[Sentence], drug: int = 0) -> Finding:
    """The clearest of these sentences decides. Each holds the drug and the disease.

    `drug` is the position of the drug's query.
    A paper states what was believed and then what it found, so a denial wins if it comes last.
    """
    findings = [_finding(wording, each) for each in sentences for wording in wordings(each, drug)]
    if not (stated := [each for each in findings if each.label != Label.MENTION]):
        return Finding(Label.MENTION, next(iter(sentences), None))
    if stated[-1].label not in CLAIMS:
        return stated[-1]
    return max((each for each in stated if each.label in CLAIMS), key=lambda each: each.strength)


def _finding(wording: Wording, sentence: Sentence) -> Finding:
    treats, causes = scores(wording, sentence.field)
    return Finding(_label(wording, treats, causes), sentence, max(treats, causes))


def _label(wording: Wording, treats: int, causes: int) -> Label:
    says = partial(means, f" {' '.join(wording.classes)} ")
    label = Label.MENTION
    if treats > max(causes, _TREATS_FROM) and says("may_treat") and not says("no_treatment"):
        label = Label.TREATMENT
    elif causes > max(treats, _CAUSES_FROM) and says("may_cause") and not says("no_cause"):
        label = Label.CAUSE
    if not _NEGATIONS.isdisjoint(wording.classes):
        if says("denies_treatment") and not says("no_denial"):
            label = Label.NO_TREATMENT
        elif says("denies_cause") and not (says("no_denial") or says("no_cause")):
            label = Label.NO_CAUSE
        elif says("negated"):
            label = Label.MENTION
    return Label.MENTION if label == Label.MENTION or says("no_drug") or says("apart") else label
