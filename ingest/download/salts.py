"""Making one entry of a drug and its salts, which MeSH often keeps as records of their own."""

import re
from collections.abc import Collection

from msgspec.structs import replace

from litrank.ingesting.download.headings import Heading

# Without its salt, "dimethyl fumarate" or "ferrous sulfate" leaves a word that names no drug.
_BASE = re.compile(r"[a-z]{7,}(?<!yl)(?<!ic)(?<!ous)")


def one_entry_a_drug(
    drugs: list[Heading], salts: Collection[str], taken: set[str]
) -> list[Heading]:
    """A supplementary record of a salt joins its drug. A salt with no drug gets the bare name.

    `taken` holds the names of all descriptors in lower case, so that zinc is not zinc sulfate.
    """
    ending = re.compile(rf"(?:,? (?:{'|'.join(map(re.escape, salts))}))+$")
    entries: dict[str, Heading] = {}
    owners: dict[str, str] = {}
    for drug in sorted(
        drugs, key=lambda d: (_in_supplement(d), bool(ending.search(d.name.lower())))
    ):
        base = ending.sub("", drug.name.lower())
        names_a_drug = bool(_BASE.fullmatch(base)) and base not in salts
        owner = owners.get(drug.name.lower()) or (owners.get(base) if names_a_drug else None)
        if owner and _in_supplement(drug):
            entries[owner] = joined(entries[owner], drug)
        else:
            if names_a_drug and base not in taken and base not in owners:
                drug = joined(drug, Heading(drug.id, base))
            entries[owner := drug.id] = drug
        for name in (drug.name, *drug.aliases):
            owners.setdefault(name.lower(), owner)
    return [entries[drug.id] for drug in drugs if drug.id in entries]


def _in_supplement(drug: Heading) -> bool:
    return drug.id.startswith("C")


def joined(drug: Heading, other: Heading) -> Heading:
    """The drug with the other's names and id too."""
    known = {name.lower() for name in (drug.name, *drug.aliases)}
    added = tuple(name for name in (other.name, *other.aliases) if name.lower() not in known)
    return replace(
        drug,
        aliases=drug.aliases + added,
        trade_names=drug.trade_names + tuple(name for name in other.trade_names if name in added),
        other_ids=drug.other_ids + ((other.id,) if other.id != drug.id else ()),
    )
