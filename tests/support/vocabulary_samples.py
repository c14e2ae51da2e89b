"""Tiny files in the layouts of NCBI's gene_info and of MeSH's XML."""

import re

_HEADER = """#tax_id GeneID Symbol LocusTag Synonyms dbXrefs chromosome map_location description
type_of_gene Symbol_from_nomenclature_authority Full_name_from_nomenclature_authority
Nomenclature_status Other_designations Modification_date Feature_type"""


def gene(number, symbol, name, synonyms="-", links="-"):
    cells = [9606, number, symbol, "-", synonyms, links, "-", "-", name, "protein-coding", symbol]
    return "\t".join(map(str, [*cells, name, "O", "-", 20260101, "-"])) + "\n"


GENE_HEADER = "\t".join(_HEADER.split()) + "\n"
GENE_INFO = "".join(
    [
        GENE_HEADER,
        gene(79923, "NANOG", "Nanog homeobox"),
        gene(5460, "POU5F1", "POU class 5 homeobox 1", "OCT3|OCT4"),
        gene(2626, "GATA4", "GATA binding protein 4"),
        gene(3172, "HNF4A", "hepatocyte nuclear factor 4 alpha", "HNF4|MODY1"),
        gene(3596, "IL13", "interleukin 13", "IL-13"),
        gene(3565, "IL4", "interleukin 4", "IL-4"),
        gene(3569, "IL6", "interleukin 6", "IL-6"),
        gene(5978, "REST", "RE1 silencing transcription factor", "NRSF"),
        gene(7454, "WAS", "WASP actin nucleation promoting factor", "WASP"),
    ]
)


def _term(text):
    """`Tylenol=TRD` has a lexical tag, and `paracetamol=INN` is in that thesaurus."""
    name, _, mark = text.partition("=")
    tag, source = (mark, "NLM") if mark in ("TRD", "LAB") else ("NON", mark or "NLM")
    return f"""<Term LexicalTag="{tag}"><TermUI>T1</TermUI><String>{name}</String>
    <ThesaurusIDlist><ThesaurusID>{source} (19XX)</ThesaurusID></ThesaurusIDlist></Term>"""


def _concept(number, text):
    """Any concept but the first starts with its relation to the first, as `NRW:Aura`."""
    relation, _, names = text.rpartition(":")
    relations = f"""<ConceptRelationList><ConceptRelation RelationName="{relation}">
    <Concept1UI>M0</Concept1UI><Concept2UI>M{number}</Concept2UI></ConceptRelation>
    </ConceptRelationList>"""
    return f"""<Concept PreferredConceptYN="{"N" if number else "Y"}">
    <ConceptUI>M{number}</ConceptUI><ScopeNote>A note.</ScopeNote>{relations if relation else ""}
    <TermList>{"".join(map(_term, names.split("|")))}</TermList></Concept>"""


def _reference(tag, number):
    return f"""<{tag}List><{tag}><DescriptorReferredTo><DescriptorUI>{number}</DescriptorUI>
    <DescriptorName><String>Other</String></DescriptorName></DescriptorReferredTo></{tag}>
    </{tag}List>"""


def record(number, names, place="", action="", scr_class="1", mapped_to="D1"):
    """A descriptor, or a record of the supplement if its id starts with C. `;` divides concepts."""
    kind = "SupplementalRecord" if number.startswith("C") else "Descriptor"
    tag = kind.removesuffix("Record") + "Record"
    if kind == "Descriptor":
        places = "".join(f"<TreeNumber>{each}</TreeNumber>" for each in place.split())
        start, filing = tag, f"<TreeNumberList>{places}</TreeNumberList>"
    else:
        start, filing = f'{tag} SCRClass = "{scr_class}"', _reference("HeadingMappedTo", mapped_to)
    concepts = "".join(_concept(*each) for each in enumerate(names.split(";")))
    return f"""<{start}><{kind}UI>{number}</{kind}UI>
    <{kind}Name><String>{re.split("[|;=]", names)[0]}</String></{kind}Name>{filing}
    {_reference("PharmacologicalAction", action) if action else ""}
    <ConceptList>{concepts}</ConceptList></{tag}>"""


def record_set(kind, *records):
    head = f'<?xml version="1.0"?>\n<!DOCTYPE {kind}RecordSet SYSTEM "absent.dtd">\n'
    return f'{head}<{kind}RecordSet LanguageCode="eng">{"".join(records)}</{kind}RecordSet>'


# The ids are MeSH's, but most places in the tree are shortened.
MESH_DESCRIPTORS = record_set(
    "Descriptor",
    record("D001249", "Asthma|Bronchial Asthma", "C08.127.108"),
    record("D007003", "Hypoglycemia", "C18.452.394.984"),
    record("D000086382", "COVID-19", "C01.748.610"),
    record("D012559", "Schizophrenia", "F03.700.750"),
    record("D012008", "Recurrence", "C23.550.291.937"),
    record("D008099", "Liver", "A03.620"),
    record("D007004", "Hypoglycemic Agents", "D27.505.696.422"),
    record("D000900", "Anti-Bacterial Agents", "D27.505.954.122"),
    record("D000998", "Antiviral Agents", "D27.505.954.123"),
    record("D012997", "Solvents", "D27.720.844"),
    record("D007328", "Insulin", "D06.472", "D007004"),
    record("D061386", "Insulin, Regular, Human", "D06.472.1", "D007004"),
    record("D008687", "Metformin|Glucophage", "D02.078", "D007004"),
    record("D010406", "Penicillins", "D02.065", "D000900"),
    record("D000667", "Ampicillin", "D02.065.1", "D000900"),
    record("D020123", "Sirolimus|Rapamycin", "D02.540", "D000900"),
    record("D000068338", "Everolimus", "D02.540.1", "D000900"),
    record("D014050", "Toluene", "D02.455", "D012997"),
    record("D014867", "Water", "D01.045"),
)
MESH_SUPPLEMENT = record_set(
    "Supplemental",
    record("C000606551", "remdesivir|GS-5734", action="D000998"),
    record("C000002", "bevonium"),
)
