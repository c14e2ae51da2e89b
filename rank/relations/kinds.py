"""Which term of a pair is a drug, where the other is a disease."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from litrank.base.errors import abridged, notice
from litrank.ranking.relations.wording import rows_of
from litrank.terms.names.parsed import Terms

_PARTNERS = {"drugs": "diseases", "diseases": "drugs"}
_ONE_IN = 5
_MAJORITY = 10


def drug_positions(
    targets: Terms, keys: Terms, pairs: Sequence[tuple[int, int]], *, assumes: bool
) -> list[int | None]:
    """For each target and key phrase: 0 if the target is the drug, 1 if the key phrase is.

    Whoever asks how some drugs are related to a key phrase means it as a disease, and the other way
    round. `assumes` takes a key phrase of no known kind so.
    """
    of_targets, of_keys = kinds_of(targets), kinds_of(keys)
    positions: list[int | None] = []
    assumed: dict[str, dict[str, None]] = {}
    for item, key in pairs:
        partner = _PARTNERS.get(of_targets[item])
        if partner and assumes and not of_keys[key]:
            assumed.setdefault(partner, {})[repr(keys.names[key])] = None
        elif partner != of_keys[key]:
            partner = None
        positions.append(None if partner is None else int(partner == "drugs"))
    for kind, names in assumed.items():
        notice(f"to tell treatments from causes, {abridged(names)} is taken for a {kind[:-1]}")
    return positions


def kinds_of(terms: Terms) -> list[str]:
    """A vocabulary decides, or else the name's ending, or else the rest of its list."""
    kinds = [kind or _by_ending(name) for kind, name in zip(terms.kinds, terms.names, strict=True)]
    counts = Counter(filter(None, kinds))
    for kind, count in counts.items():
        if count * _ONE_IN >= len(kinds) and count >= _MAJORITY * (counts.total() - count):
            # A letter or two, such as the dL of mg/dL, is seldom the drug that a list means.
            is_long = (len(name) > 2 for name in terms.names)
            return [each or kind * long for each, long in zip(kinds, is_long, strict=True)]
    return kinds


def _by_ending(name: str) -> str:
    name = name.lower().rstrip('"')
    return next((kind for kind, endings in _endings() if name.endswith(endings)), "")


@cache
def _endings() -> list[tuple[str, tuple[str, ...]]]:
    return [(kind, tuple(endings.split())) for kind, endings in rows_of("name_endings")]
