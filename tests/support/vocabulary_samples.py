"""Tiny files in the layouts of NCBI's gene_info and of MeSH's XML."""

_HEADER = """#tax_id GeneID Symbol LocusTag Synonyms dbXrefs chromosome map_location description
type_of_gene Symbol_from_nomenclature_authority Full_name_from_nomenclature_authority
Nomenclature_status Other_designations Modification_date Feature_type"""


def gene(number, symbol, name, synonyms="-"):
    cells = [9606, number, symbol, "-", synonyms, "-", "-", "-", name, "protein-coding", symbol]
    return "\t".join(map(str, [*cells, name, "O", "-", 20260101, "-"])) + "\n"


GENE_INFO = "".join(
    [
        "\t".join(_HEADER.split()) + "\n",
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


def record(number, names, place="", action="", registry="0"):
    """A descriptor, or a record of the supplement if its id starts with C."""
    kind = "SupplementalRecord" if number.startswith("C") else "Descriptor"
    tag = kind.removesuffix("Record") + "Record"
    terms = "".join(
        f"<Term><TermUI>T1</TermUI><String>{name}</String></Term>" for name in names.split("|")
    )
    actions = f"""<PharmacologicalActionList><PharmacologicalAction><DescriptorReferredTo>
    <DescriptorUI>{action}</DescriptorUI><DescriptorName><String>An action</String></DescriptorName>
    </DescriptorReferredTo></PharmacologicalAction></PharmacologicalActionList>"""
    places = "".join(f"<TreeNumber>{each}</TreeNumber>" for each in place.split())
    return f"""<{tag}><{kind}UI>{number}</{kind}UI>
    <{kind}Name><String>{names.split("|")[0]}</String></{kind}Name>{actions if action else ""}
    <TreeNumberList>{places}</TreeNumberList><ConceptList><Concept PreferredConceptYN="Y">
    <RegistryNumberList><RegistryNumber>{registry}</RegistryNumber></RegistryNumberList>
    <ScopeNote>A note.</ScopeNote><TermList>{terms}</TermList></Concept></ConceptList></{tag}>"""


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
    record("D008687", "Metformin|Glucophage", "D02.078", "D007004", "9100L32L2N"),
    record("D010406", "Penicillins", "D02.065", "D000900"),
    record("D000667", "Ampicillin", "D02.065.1", "D000900", "7C782967RD"),
    record("D020123", "Sirolimus|Rapamycin", "D02.540", "D000900", "W36ZG6FT64"),
    record("D000068338", "Everolimus", "D02.540.1", "D000900", "9HW64Q8G6G"),
    record("D014050", "Toluene", "D02.455", "D012997", "3FPU23BG52"),
    record("D014867", "Water", "D01.045", "", "059QF0KO0R"),
)
MESH_SUPPLEMENT = record_set(
    "Supplemental",
    record("C000606551", "remdesivir|GS-5734", action="D000998"),
    record("C000002", "bevonium"),
)
