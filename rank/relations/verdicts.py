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
_LEAST_FOR_BOTH = 2


def verdict(labels: Sequence[Label]) -> str | None:
    """A claim stands if one paper in ten makes it, and more make it than deny it.

    It is the verdict if it also has twice the papers of the other claim.
    """
    counts = Counter(labels)
    treats, causes = (
        counts[claim] * (counts[claim] > counts[denial]) for claim, denial in CLAIMS.items()
    )
    if not max(treats, causes) or max(treats, causes) * _ONE_IN < len(labels):
        return None
    if treats >= _MAJORITY * causes:
        return "treats"
    if causes >= _MAJORITY * treats:
        return "causes"
    return "both" if min(treats, causes) >= _LEAST_FOR_BOTH else None
