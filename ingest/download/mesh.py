"""Choosing the diseases and the drugs from MeSH's XML."""

import re
from collections.abc import Collection, Iterator
from functools import partial
from itertools import accumulate
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element
from msgspec.structs import replace

from litrank.base.files import open_input
from litrank.base.tables import naming
from litrank.ingesting.download.headings import Heading
from litrank.ingesting.download.mesh_records import (
    data_file,
    heading_of,
    id_and_name,
    is_chemical,
    places_of,
    records_in,
    terms_of,
)
from litrank.ingesting.download.salts import joined, one_entry_a_drug

# Places in MeSH's tree. Each stands for everything below it too.
_DISEASES = ("C", "F03")  # Diseases; Mental Disorders
_NOT_DISEASES = (
    "C22.232",  # Disease Models, Animal
    "C23.550.288",  # Disease, Syndrome
    "C23.550.291",  # Disease Attributes, such as Recurrence
)
_EXPERIMENTS = "E05.598"  # Models, Animal, such as "Arthritis, Experimental"
_USES = "D27"  # Chemical Actions and Uses, such as Analgesics and Solvents
_DRUG_ACTIONS = "D27.505"  # Pharmacologic Actions
_BODY_PROTEINS = (
    "D12.776.124.486.274",  # Complement System Proteins
    "D12.644.360",  # Intracellular Signaling Peptides and Proteins
)
_RARE_DISEASE = "3"  # A class of the supplement.

_DISEASE_DATA, _DRUGS = data_file("diseases"), data_file("drugs")
_STEMS = tuple(_DRUGS["stems"])
_PLAIN_WORD = re.compile(rf"(?!.*(?:{'|'.join(_DRUGS['not_in_names'])}))[a-z]{{6,}}")
_ACTIONS = etree.XPath("PharmacologicalActionList//DescriptorUI/text()", smart_strings=False)
_MAPPED_TO = etree.XPath("HeadingMappedToList//DescriptorUI/text()", smart_strings=False)
_HAS_OFFICIAL_NAME = etree.XPath(
    "boolean(ConceptList/Concept/TermList/Term/ThesaurusIDlist/ThesaurusID"
    "[starts-with(., 'INN ') or starts-with(., 'USAN ')])"
)


class _Verdicts:
    """Records that a data file lists, each known by its id or by its name."""

    def __init__(self, names: dict[str, str]) -> None:
        self._keys = {*names, *map(str.lower, names.values())}

    def __contains__(self, record: tuple[str, str]) -> bool:
        id, name = record
        return id in self._keys or name.lower() in self._keys


_NO_DISEASES = _Verdicts(_DISEASE_DATA["left_out"])
_NO_DRUGS, _MORE_DRUGS = _Verdicts(_DRUGS["left_out"]), _Verdicts(_DRUGS["kept"])


def diseases(descriptors: Path, supplement: Path) -> list[Heading]:
    """The descriptors of diseases, and the supplement's rare diseases that are filed under one."""
    found: list[tuple[Heading, list[str]]] = []
    places_by_id: dict[str, list[str]] = {}
    for record in _records(descriptors):
        places = places_of(record)
        if conditions := [place for place in places if place.startswith(_DISEASES)]:
            places_by_id[id_and_name(record)[0]] = conditions
            is_general = all(place.startswith(_NOT_DISEASES) for place in conditions)
            if not is_general and not any(place.startswith(_EXPERIMENTS) for place in places):
                found.append((heading_of(record), conditions))
    for record in _records(supplement):
        if record.get("SCRClass") == _RARE_DISEASE:
            parents = (id.lstrip("*") for id in _MAPPED_TO(record))  # * marks the main ones.
            if places := [place for id in parents for place in places_by_id.get(id, ())]:
                found.append((heading_of(record), places))
    ids = {place: id for id, places in places_by_id.items() for place in places}
    return [
        replace(
            _with_more_names(heading, _DISEASE_DATA["more_names"]),
            kind_of=tuple(
                sorted({ids.get(each, "") for each in _above(places)} - {"", heading.id})
            ),
        )
        for heading, places in found
        if (heading.id, heading.name) not in _NO_DISEASES
    ]


def _above(places: list[str]) -> Iterator[str]:
    """These places in the tree, and all that they lie under."""
    return (each for place in places for each in accumulate(place.split("."), "{}.{}".format))


def drugs(descriptors: Path, supplement: Path, salts: Collection[str]) -> list[Heading]:
    """The substances with a pharmacologic action or a drug's name. Most new ones have no action."""
    drug_actions, candidates = set(), []
    taken: set[str] = set()
    for record in _records(descriptors):
        places = places_of(record)
        taken.update(map(str.lower, terms_of(record)))
        if any(place.startswith(_DRUG_ACTIONS) for place in places):
            drug_actions.add(id_and_name(record)[0])
        if is_chemical(record) and not any(place.startswith(_USES) for place in places):
            key = id_and_name(record)
            is_protein = any(place.startswith(_BODY_PROTEINS) for place in places)
            if key in _MORE_DRUGS or not (is_protein or _is_class(record, key[1])):
                candidates.append((heading_of(record), _ACTIONS(record), _has_drug_name(record)))
    found = [
        heading
        for heading, actions, has_drug_name in candidates
        if has_drug_name or drug_actions.intersection(actions)
    ] + [
        heading_of(record)
        for record in _records(supplement)
        if is_chemical(record)
        and (_has_drug_name(record) or drug_actions.intersection(_ACTIONS(record)))
    ]
    named = [_corrected(drug) for drug in found if (drug.id, drug.name) not in _NO_DRUGS]
    return list(map(_under_its_drug_name, one_entry_a_drug(named, salts, taken)))


def _corrected(drug: Heading) -> Heading:
    wrong = _DRUGS["wrong_names"]
    drug = replace(drug, aliases=tuple(name for name in drug.aliases if name not in wrong))
    return _with_more_names(drug, _DRUGS["more_names"])


def _under_its_drug_name(drug: Heading) -> Heading:
    """The supplement often keeps the code or chemist's name that a drug had before its INN."""
    if drug.id.startswith("C") and any(map(str.isdigit, drug.name)):
        official = _DRUGS["more_names"].get(drug.name, ())
        for name in drug.aliases:
            if _is_like_an_inn(name) or (name in official and _PLAIN_WORD.fullmatch(name)):
                others = (alias for alias in drug.aliases if alias != name)
                return replace(drug, name=name, aliases=(drug.name, *others))
    return drug


def _with_more_names(heading: Heading, names: dict[str, list[str]]) -> Heading:
    return joined(heading, Heading(heading.id, heading.name, tuple(names.get(heading.name, ()))))


def _has_drug_name(record: Element) -> bool:
    key = id_and_name(record)
    # The supplement writes an INN in lower case and a brand with a capital.
    names = (key[1].lower(), *terms_of(record))
    return (
        key in _MORE_DRUGS or any(map(_is_like_an_inn, names)) or bool(_HAS_OFFICIAL_NAME(record))
    )


def _is_like_an_inn(name: str) -> bool:
    return name.endswith(_STEMS) and bool(_PLAIN_WORD.fullmatch(name))


def _is_class(record: Element, name: str) -> bool:
    """Penicillins and "Antibodies, Monoclonal" are plurals. Sirolimus has a drug's name."""
    return name.partition(",")[0].endswith("s") and not _has_drug_name(record)


def _records(path: Path) -> Iterator[Element]:
    with naming(str(path)), open_input(path) as stream:
        yield from records_in(iter(partial(stream.read, 1 << 16), b""))
