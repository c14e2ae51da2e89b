"""The vote of a pair's papers."""

from collections import Counter
from collections.abc import Sequence

from litrank.ranking.relations.labels import CLAIMS, Label

VERDICTS = {
    "treats": (Label.TREATMENT,),
    "causes": (Label.CAUSE,),
    "both": (Label.TREATMENT, Label.CAUSE),
}
"""The labels that each rests on."""

_ONE_IN = 10
_MAJORITY = 2


def verdict(labels: Sequence[Label]) -> str | None:
    """A claim wins with twice the other's papers, if more papers make it than deny it.

    Among many papers a few are always misread, so it also needs a tenth of them.
    """
    counts = Counter(labels)
    treats, causes = (
        counts[claim] * (counts[claim] > counts[denial]) for claim, denial in CLAIMS.items()
    )
    if max(treats, causes) * _ONE_IN < max(len(labels), 1):
        return None
    if treats >= _MAJORITY * causes:
        return "treats"
    if causes >= _MAJORITY * treats:
        return "causes"
    return "both" if min(treats, causes) > 1 else None
