"""gene_info, HGNC, MeSH's XML, OBO and GMT as lists."""

import csv
import gzip
import io
from pathlib import Path

import pandas as pd
import pytest

from litrank.base.errors import DataError
from litrank.terms.files.aliases import read_synonyms
from litrank.terms.files.entries import Entry
from litrank.terms.files.term_lists import read_list


def tsv(*rows):
    return "".join(row.replace(" ~ ", "\t") + "\n" for row in rows)


GENE_INFO = tsv(
    "#tax_id ~ GeneID ~ Symbol ~ Synonyms ~ dbXrefs ~ description ~ type_of_gene ~ "
    "Symbol_from_nomenclature_authority ~ Full_name_from_nomenclature_authority ~ "
    "Other_designations ~ Feature_type",
    "9606 ~ 2064 ~ ERBB2 ~ HER2|NEU ~ MIM:164870|HGNC:HGNC:3430|Ensembl:ENSG00000141736 ~ "
    "erb-b2 kinase ~ protein-coding ~ ERBB2 ~ erb-b2 kinase ~ herstatin|p185, erbB2 ~ -",
    "9606 ~ 4513 ~ COX2 ~ - ~ - ~ oxidase II ~ protein-coding ~ MT-CO2 ~ oxidase 2 ~ - ~ -",
    "9606 ~ 1 ~ LOC1 ~ - ~ - ~ an enhancer ~ biological-region ~ - ~ - ~ - ~ enhancer",
    "9606 ~ 2 ~ THM ~ - ~ MIM:274230 ~ thymoma ~ unknown ~ - ~ - ~ - ~ -",
    "9606 ~ 3 ~ NEWENTRY ~ - ~ - ~ Record to support GeneRIFs ~ other ~ - ~ - ~ - ~ -",
    "9606 ~ 4 ~ FRA1A ~ - ~ - ~ fragile site, common ~ other ~ - ~ - ~ - ~ -",
    "9606 ~ 7503 ~ XIST ~ - ~ - ~ X inactive transcript ~ ncRNA ~ - ~ - ~ - ~ -",
)
NCBI_GENES = [
    Entry(
        "ERBB2",
        "ERBB2",
        "2064",
        ("HER2", "NEU", "erb-b2 kinase", "herstatin", "p185, erbB2"),
        "erb-b2 kinase",
        ("HGNC:3430", "ENSG00000141736"),
    ),
    Entry("MT-CO2", "MT-CO2", "4513", ("COX2", "oxidase 2", "oxidase II"), "oxidase 2"),
    Entry("XIST", "XIST", "7503", ("X inactive transcript",), "X inactive transcript", (), True),
]
HGNC = tsv(
    "hgnc_id ~ symbol ~ name ~ locus_group ~ locus_type ~ status ~ alias_symbol ~ alias_name ~ "
    "prev_symbol ~ entrez_id ~ ensembl_gene_id",
    "HGNC:3430 ~ ERBB2 ~ erb-b2 kinase ~ protein-coding gene ~ gene with protein product ~ "
    'Approved ~ "HER2|NEU" ~ "herstatin|p185, erbB2" ~ NGL ~ 2064 ~ ENSG00000141736',
    "HGNC:1 ~ FRA1A ~ fragile site ~ other ~ fragile site ~ Approved ~  ~  ~  ~  ~ ",
    "HGNC:12810 ~ XIST ~ X inactive ~ non-coding RNA ~ RNA ~ Approved ~  ~  ~  ~ 7503 ~ ",
)
HGNC_CUSTOM = tsv(
    "HGNC ID ~ Approved symbol ~ Approved name ~ Status ~ Locus type ~ Previous symbols ~ "
    "Alias symbols ~ Alias names ~ NCBI Gene ID(supplied by NCBI) ~ Ensembl gene ID",
    "HGNC:3430 ~ ERBB2 ~ erb-b2 kinase ~ Approved ~ gene with protein product ~ NGL ~ "
    'HER2, NEU ~ "herstatin", "p185, erbB2" ~ 2064 ~ ENSG00000141736',
    "HGNC:2 ~ OLD1 ~ symbol withdrawn, see ERBB2 ~ Symbol Withdrawn ~  ~  ~  ~  ~  ~ ",
    "HGNC:12810 ~ XIST ~ X inactive ~ Approved ~ RNA, long non-coding ~  ~  ~  ~ 7503 ~ ",
)
HGNC_GENES = [
    Entry(
        "ERBB2",
        "ERBB2",
        "HGNC:3430",
        ("HER2", "NEU", "NGL", "erb-b2 kinase", "herstatin", "p185, erbB2"),
        "erb-b2 kinase",
        ("2064", "ENSG00000141736"),
    ),
    Entry("XIST", "XIST", "HGNC:12810", ("X inactive",), "X inactive", ("7503",), True),
]
DESCRIPTORS = """<?xml version="1.0"?>
<!DOCTYPE DescriptorRecordSet SYSTEM "mesh.dtd">
<DescriptorRecordSet LanguageCode = "eng">
<DescriptorRecord DescriptorClass = "1">
 <DescriptorUI>D1</DescriptorUI>
 <DescriptorName><String>Sjögren's Syndrome</String></DescriptorName>
 <SeeRelatedList><SeeRelatedDescriptor><DescriptorReferredTo>
  <DescriptorUI>D9</DescriptorUI><DescriptorName><String>Other</String></DescriptorName>
 </DescriptorReferredTo></SeeRelatedDescriptor></SeeRelatedList>
 <ConceptList>
  <Concept><TermList><Term><String>Sjögren's Syndrome</String></Term></TermList></Concept>
  <Concept><TermList><Term><String>Dry Eye &amp; Mouth</String></Term></TermList></Concept>
 </ConceptList>
</DescriptorRecord>
<DescriptorRecord>
 <DescriptorUI>D2</DescriptorUI><DescriptorName><String>Gout</String></DescriptorName>
</DescriptorRecord>
</DescriptorRecordSet>
"""
SUPPLEMENT = (
    DESCRIPTORS.replace("DescriptorRecord", "SupplementalRecord")
    .replace("DescriptorUI", "SupplementalRecordUI")
    .replace("DescriptorName", "SupplementalRecordName")
    .replace('DescriptorClass = "1"', 'SCRClass = "3"')
)
DRY = ("Dry Eye & Mouth",)
HEADINGS = [
    Entry("Sjögren's Syndrome", "Sjögren's Syndrome", "D1", DRY, narrower=(DRY,)),
    Entry("Gout", "Gout", "D2"),
]
OBO = """format-version: 1.4

[Term]
id: T:1
name: fit {source="x"} ! a comment
alt_id: T:10
synonym: "seizure" EXACT []
synonym: "episode" BROAD []
is_a: T:3

[Term]
id: T:2
name: obsolete spell
is_obsolete: true

[Term]
id: T:3
name: sign
"""
TERMS = [Entry("fit", "fit", "T:1", ("seizure",), None, ("T:10",)), Entry("sign", "sign", "T:3")]
GMT = (Path(__file__).parent.parent / "faults" / "16-sets.gmt").read_text()
SETS = [
    Entry("SET_ONE", "SET_ONE", None, ("PTEN", "TP53", "MYC")),
    Entry("SET_TWO", "SET_TWO", None, ("KRAS", "EGFR")),
]
FORMATS = {
    "gene_info": (GENE_INFO, "genes", NCBI_GENES),
    "hgnc": (HGNC, "genes", HGNC_GENES),
    "hgnc custom": (HGNC_CUSTOM, "genes", HGNC_GENES),
    "descriptors": (DESCRIPTORS, "vocabulary", HEADINGS),
    "supplement": (SUPPLEMENT, "vocabulary", HEADINGS),
    "obo": (OBO, "vocabulary", TERMS),
    "gmt": (GMT, "sets", SETS),
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="names", column=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_list(tmp_path / name, column)

    return read


@pytest.mark.parametrize("format", FORMATS)
def test_recognised_under_any_name_and_however_saved(read, tmp_path, caplog, format):
    text, kind, entries = FORMATS[format]
    (tmp_path / "mesh.dtd").write_text("A parser that loaded this would fail.")
    saved = [text.encode(), gzip.compress(text.encode()), text.encode("utf-16")]
    saved.append(text.replace("\n", "\r\n").encode("utf-8-sig"))
    for content in saved:
        for name in ("names", "a.txt", "a.csv", "a.gz"):
            found = read(content, name)
            assert (found.kind, found.entries) == (kind, entries)
    if kind != "sets":
        assert read_synonyms(tmp_path / "names").entries == entries
    assert not caplog.text


@pytest.mark.parametrize("format", ["gene_info", "hgnc"])
def test_gene_tables_after_a_spreadsheet_or_pandas(read, tmp_path, format):
    text, _, entries = FORMATS[format]
    rows = list(csv.reader(text.splitlines(), delimiter="\t"))
    saved = io.StringIO()
    csv.writer(saved, delimiter=";").writerows([["Our genes"], *(row[::-1] for row in rows)])
    assert read(saved.getvalue(), "a.csv").entries == entries
    assert read(text.replace("\t", " \t ")).entries == entries
    frame = pd.read_csv(io.StringIO(text), sep="\t")
    frame.to_excel(tmp_path / "a.xlsx", index=False)
    assert read_list(frame).entries == read_list(tmp_path / "a.xlsx").entries == entries


def test_a_column_makes_a_gene_table_a_plain_table(read):
    assert read(HGNC, column="symbol").entries[0] == Entry("ERBB2", "ERBB2", "HGNC:3430")


@pytest.mark.parametrize("format", ["gene_info", "hgnc", "descriptors", "obo"])
def test_a_file_that_is_cut_short_is_refused(read, format):
    text = FORMATS[format][0]
    cut = text[: text.index("spell")] if format == "obo" else text[:-30]
    for content in (cut, gzip.compress(text.encode())[:-20]):
        with pytest.raises(DataError, match=r"names: .*cut short"):
            read(content)


def test_an_ontology_cut_at_a_line_end_gets_a_notice(read, caplog):
    assert read(OBO[: OBO.index("[Term]\nid: T:3")]).entries == TERMS[:1]
    assert "may be cut short" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<?xml version="1.0"?>\n<QualifierRecordSet/>', "XML other than"),
        ("<!DOCTYPE html>\n<title>Not found</title>", "a web page"),
        ('{"response": {"docs": []}}', "JSON"),
        ("@prefix owl: <x> .", "OWL"),
        ("*NEWRECORD\nMH = Gout\n", "ASCII format"),
        ("<DescriptorRecordSet/>", "no entries"),
        (DESCRIPTORS.replace("D2", ""), "line 15: .*no id"),
        (GENE_INFO.replace("Synonyms", "Other"), "no column Synonyms"),
        (GENE_INFO.replace("9606\t4513", "10090\t4513"), r"several species \(tax_id 9606, 10090\)"),
    ],
)
def test_other_layouts_are_refused_by_name(read, text, message):
    with pytest.raises(DataError, match=f"names: .*{message}"):
        read(text)


def test_the_genes_of_relatives_are_left_out(read):
    header, human = GENE_INFO.splitlines(keepends=True)[:2]
    text = header + human * 20 + human.replace("9606", "63221")
    assert read(text).entries == NCBI_GENES[:1] * 20


def test_gene_sets_with_descriptions_weights_and_no_genes(read, caplog):
    text = "SET_ONE\tour set\tPTEN,1.0\tTP53\tPTEN\tMYC\t\t\nEMPTY\tnone\n"
    assert read(text, "a.gmt").entries == SETS[:1]
    assert "'EMPTY'" in caplog.text
    with pytest.raises(DataError, match="line 1: not a gene set"):
        read("SET_ONE PTEN TP53\n", "a.gmt")


def test_real_vocabularies(shared_data, caplog):
    folder = shared_data / "vocabularies"

    def coding(name):
        return {e.name: e for e in read_list(folder / name).entries if not e.minor}

    ncbi, hgnc = coding("Homo_sapiens.gene_info.gz"), coding("hgnc_complete_set.txt.gz")
    table = pd.read_csv(folder / "hgnc_complete_set.txt.gz", sep="\t", usecols=[1, 3])
    assert set(hgnc) == set(table.symbol[table.locus_group == "protein-coding gene"])
    assert len(ncbi.keys() & hgnc.keys()) > 18_500
    for genes in (ncbi, hgnc):
        assert {"HER2", "erb-b2 receptor tyrosine kinase 2"} <= set(genes["ERBB2"].aliases)
        erbb2_ids = {genes["ERBB2"].id, *genes["ERBB2"].other_ids}
        assert erbb2_ids == {"2064", "HGNC:3430", "ENSG00000141736"}
    text = gzip.decompress((folder / "hp.obo.gz").read_bytes())
    current = text.count(b"\n[Term]\n") - text.count(b"\nis_obsolete: true")
    assert len(read_list(folder / "hp.obo.gz").entries) == current
    for name in ("mesh_diseases.tsv.gz", "mesh_chemicals.tsv.gz"):
        lines = gzip.decompress((folder / name).read_bytes()).count(b"\n")
        assert len(read_list(folder / name).entries) == lines
    assert not caplog.text
