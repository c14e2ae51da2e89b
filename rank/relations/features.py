"""What the model sees of a wording. After a change here, train the weights again."""

from itertools import pairwise

from litrank.ranking.relations.wording import Wording

_PREPOSITIONS = frozenset(
    ["of", "in", "for", "with", "by", "to", "on", "against", "without", "as", "from", "at"]
)
_FILLERS = frozenset(["THE", "BE", "MAY", "STAGE", "HEDGE"])
_MOST_SPELLED_OUT = 5
_MOST_BETWEEN = 20


def features(wording: Wording, field: str) -> set[str]:
    """The first sign of each says what sort it is. `order` is the mask that comes first."""
    words, classes, first, second = wording
    order = words[first]
    found = {order, f"{order}/{field == 'title'}", f"{order}/{min(second - first, 30) // 3}"}
    if second - first <= _MOST_SPELLED_OUT:
        found.add("=" + " ".join(classes[first : second + 1]))
    if second - first <= _MOST_BETWEEN:
        between = classes[first + 1 : second] + words[first + 1 : second]
        found.update([f"{order}~{word}" for word in between])
        chain = [each for each in classes[first : second + 1] if each != "THE"]
        found.update([f"~{one} {other}" for one, other in pairwise(chain)])
    for at in (first, second):
        mask = words[at]
        found.update(_runs("", words, at, 2), _runs("", classes, at, 3))
        found.update([f"{each}<{mask}" for each in classes[max(0, at - 5) : at]])
        found.update([f"{mask}>{each}" for each in classes[at + 1 : at + 5]])
    found.update([f"*{each}" for each in classes if each.isupper()])
    return found.union(_of_skeleton(wording))


def _of_skeleton(wording: Wording) -> list[str]:
    """With only classes and prepositions left, `X caused rash, fever and Y` is `X CAUSED Y`."""
    words, classes, first, second = wording
    kept = [
        at
        for at, each in enumerate(classes)
        if each in _PREPOSITIONS or (each.isupper() and each not in _FILLERS)
    ]
    bones, order = [classes[at] for at in kept], words[first]
    start, end = kept.index(first), kept.index(second)
    found = [f"#{order}/{min(end - start, 10)}", *_runs("#", bones, start, 3)]
    found += _runs("#", bones, end, 3)
    found += [f"#{order}~{one} {other}" for one, other in pairwise(bones[start + 1 : end])]
    if end - start <= _MOST_SPELLED_OUT:
        found.append("#=" + " ".join(bones[start : end + 1]))
    return found


def _runs(sign: str, words: list[str], at: int, longest: int) -> list[str]:
    """A word with those before it, with those after it, and between its two neighbours."""
    before = after = words[at]
    runs = [sign + " ".join(words[max(0, at - 1) : at + 2])]
    for word in reversed(words[max(0, at - longest) : at]):
        runs.append(sign + (before := f"{word} {before}"))
    for word in words[at + 1 : at + 1 + longest]:
        runs.append(sign + (after := f"{after} {word}"))
    return runs
