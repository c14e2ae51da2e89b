"""MeSH's records and their names, from NLM's XML."""

import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from lxml import etree
from lxml.etree import _Element as Element

from litrank.base.errors import DataError
from litrank.ingesting.download.headings import Heading

# Where each kind of record has its id and its name. Deeper ones belong to records it refers to.
_RECORDS = {
    "DescriptorRecord": ("DescriptorUI", "DescriptorName/String"),
    "SupplementalRecord": ("SupplementalRecordUI", "SupplementalRecordName/String"),
}


def data_file(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))


def _texts(path: str) -> etree.XPath:
    return etree.XPath(f"{path}/text()", smart_strings=False)


_OTHER_COMPOUNDS = frozenset(data_file("drugs")["other_compounds"])
places_of = _texts("TreeNumberList/TreeNumber")
terms_of = _texts("ConceptList/Concept/TermList/Term/String")
_TERMS = _texts("TermList/Term/String")
_PREFERRED_TERM = _texts("TermList/Term[@ConceptPreferredTermYN = 'Y']/String")
_TRADE_NAMES = _texts(
    "ConceptList/Concept/TermList/Term[@LexicalTag = 'TRD' or @LexicalTag = 'LAB']/String"
)
# A relation says what its second concept is to its first.
_BROADER = etree.XPath(
    "ConceptList/Concept/ConceptRelationList/ConceptRelation"
    "[@RelationName = 'BRD' and Concept1UI = $main]/Concept2UI/text()"
    " | ConceptList/Concept/ConceptRelationList/ConceptRelation"
    "[@RelationName = 'NRW' and Concept2UI = $main]/Concept1UI/text()",
    smart_strings=False,
)


def records_in(chunks: Iterable[bytes]) -> Iterator[Element]:
    """The descriptors or supplementary records. Each is freed when the next is asked for."""
    parser = etree.XMLPullParser(
        tag=list(_RECORDS),
        encoding="utf-8",
        load_dtd=False,
        no_network=True,
        resolve_entities=False,
        remove_blank_text=True,
    )
    try:
        for chunk in chunks:
            parser.feed(chunk)
            for _, record in parser.read_events():
                yield record
                record.clear()
                if (parent := record.getparent()) is not None:
                    parent.remove(record)
        parser.close()
    except etree.XMLSyntaxError as error:
        raise DataError(
            f"line {error.lineno}: MeSH's XML is cut short or damaged; download it again"
        ) from None


def id_and_name(record: Element) -> tuple[str, str]:
    id, name = (" ".join(record.findtext(path, "").split()) for path in _RECORDS[str(record.tag)])
    if not id or not name:
        raise DataError(
            f"line {record.sourceline}: a MeSH record has no id or no name; download the file again"
        )
    return id, name


def is_chemical(record: Element) -> bool:
    if record.tag == "SupplementalRecord":
        return record.get("SCRClass", "1") == "1"
    return any(place.startswith("D") for place in places_of(record))


def heading_of(record: Element) -> Heading:
    """A record's names. A chemical's concepts are its brands, codes, salts and isomers."""
    id, name = id_and_name(record)
    concepts = record.findall("ConceptList/Concept")
    concepts.sort(key=lambda concept: concept.get("PreferredConceptYN") != "Y")
    broader = _BROADER(record, main=concepts[0].findtext("ConceptUI", "")) if concepts else []
    chemical, trade_names = is_chemical(record), _tidy(_TRADE_NAMES(record))
    aliases: list[str] = []
    narrower = []
    for number, concept in enumerate(concepts):
        terms = _tidy([*_PREFERRED_TERM(concept), *_TERMS(concept)])
        if concept.findtext("ConceptUI") in broader and not (
            chemical and any(term in trade_names or _is_base(term, name) for term in terms)
        ):
            continue
        aliases += terms
        if number and terms and (not chemical or terms[0] in _OTHER_COMPOUNDS):
            narrower.append(terms)
    return Heading(
        id,
        name,
        tuple(alias for alias in dict.fromkeys(aliases) if alias != name),
        tuple(narrower),
        tuple(term for term in trade_names if term in aliases and term != name),
    )


def _is_base(term: str, name: str) -> bool:
    """MeSH calls Imatinib broader than Imatinib Mesylate, but they are one drug."""
    return set(term.lower().split()) < set(name.lower().split())


def _tidy(terms: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (" ".join(term.split()) for term in terms))))
