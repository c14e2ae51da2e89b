"""Each source's export, in the shape that the source writes it. The papers are made up."""

import json

import openpyxl
import pytest

from litrank.base.errors import DataError
from litrank.ingesting.readers.corpus_columns import CorpusLayout
from litrank.ingesting.readers.corpus_values import first_author, without_copyright
from litrank.ingesting.readers.own_corpus import is_export, read_corpus

TITLE, TEXT, DOI = "Yaks and H2S", "Yaks graze, at p<0.05.", "10.1000/yak"
MARKED = "<i>Yaks</i> and H<sub>2</sub>S"
OPENALEX = {
    "id": "https://openalex.org/W1",
    "display_name": MARKED,
    "publication_year": 2020,
    "publication_date": "2020-03-04",
    "ids": {"pmid": "https://pubmed.ncbi.nlm.nih.gov/7", "doi": f"https://doi.org/{DOI}"},
    "type": "review",
    "authorships": [{"author": {"display_name": "Jo A. de Wit"}}, {"author": None}],
    "primary_location": {"source": {"display_name": "Yak J"}},
    "keywords": [{"display_name": "hay"}],
    "mesh": [{"descriptor_name": "Cattle"}, {"descriptor_name": "Cattle"}],
    "abstract_inverted_index": {"at": [2], "Yaks": [0], "graze,": [1], "p<0.05.": [3]},
}
EUROPE_PMC = {
    "id": "7",
    "source": "MED",
    "doi": DOI,
    "title": MARKED,
    "authorString": "de Wit JA, Roe B.",
    "journalInfo": {"journal": {"title": "Yak J"}},
    "pubYear": "2021",
    "firstPublicationDate": "2020-03-04",
    "abstractText": f"<p>{TEXT}</p>",
    "pubTypeList": {"pubType": ["review-article", "Journal Article"]},
    "keywordList": {"keyword": ["hay"]},
    "meshHeadingList": {"meshHeading": [{"descriptorName": "Cattle"}]},
}
RIS = f"""Record #1 of 1
TY  - JOUR
AU  - de Wit, Jo Ann
Roe, B
TI  - {MARKED}
T2  - Yak J
AB  - Yaks graze,
at p<0.05. © 2020 Yak Press.
KW  - hay
M3  - Review
DO  - https://dx.doi.org/{DOI}
%s
ER  -
"""
NBIB = f"""PMID- 7
DP  - 2021 Feb
TI  - {TITLE}
LID - 10.1000/other [pii]
LID - {DOI} [doi]
AB  - Yaks graze,
      at p<0.05.
CI  - Copyright 2020 Yak Press.
FAU - de Wit, Jo Ann
AU  - de Wit JA
AU  - Roe B
PT  - Journal Article
PT  - Review
DEP - 20200304
JT  - Yak J
MH  - *Cattle/genetics
OAB - A summary.
OT  - hay
EDAT- 2020/03/09 06:00
"""
WEB_OF_SCIENCE = f"""FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU de Wit, JA
   Roe, B
TI <i>Yaks</i> and
   H<sub>2</sub>S
SO Yak J
DT Review; Early Access
ID hay
AB {TEXT} (C) 2020 Yak Press. All rights reserved.
PD MAR 4
PY 2020
DI {DOI}
UT WOS:1
PM 7
DA 2024-01-01
ER

EF
"""
STYLED = '<style face="normal">%s</style>'
ENDNOTE_XML = f"""<xml><records><record><rec-number>1</rec-number><ref-type>17</ref-type>
<contributors><secondary-authors><author>Editor, E</author></secondary-authors>
<authors><author>{STYLED % "de Wit, Jo Ann"}</author><author>Roe, B</author>
</authors></contributors>
<titles><title>{STYLED % "Yaks and H"}<style face="subscript">2</style>{STYLED % "S"}</title>
<secondary-title>Yak J</secondary-title></titles><keywords><keyword>hay</keyword></keywords>
<dates><year>2020</year><pub-dates><date>{STYLED % "Mar 4"}</date></pub-dates></dates>
<accession-num>7</accession-num><abstract>Yaks graze, at p&lt;0.05.</abstract><urls/>
<work-type>Review</work-type><electronic-resource-num>DOI {DOI}</electronic-resource-num>
<remote-database-provider>NLM</remote-database-provider></record></records></xml>"""
FILES = {
    "endnote.xml": ENDNOTE_XML,
    "ebsco.csv": "title,publicationDate,authors,accessionNumber,abstract,docType,source,subjects,"
    f'doi,pmid\n{TITLE},20200304,"de Wit, Jo A. ; Roe, Bo",1,"{TEXT}",Review ; Journal Article,'
    f"Yak J,hay,{DOI},7\n",
    "lens.csv": "Lens ID,Title,Date Published,Publication Year,Publication Type,Source Title,"
    f"Author/s,Abstract,Keywords,PMID,DOI\n000-1,{TITLE},2020-03-04,2020,review,Yak J,"
    f'Jo A. de Wit; Bo Roe,"{TEXT}",hay,7,{DOI}\n',
    "pubmed.nbib": NBIB,
    "pubmed-set.txt": NBIB,
    "pubmed-by-another-name.ris": NBIB,
    "scopus.ris": RIS % "PY  - 2020\nDA  - MAR 4\nC2  - 7\nDB  - Scopus",
    "embase.ris": RIS % "Y1  - 2020/03/04/\nC5  - 7\nDB  - Embase\nMedline",
    "cochrane.ris": RIS % "PY  -  2020\nDA  - 03/04\nC3  -  PUBMED 7,EMBASE 8",
    "endnote.txt": RIS % "PY  - 2020\nDA  - 2020-03-04\nAN  - 7\nDP  - NLM",
    "linked.ris": RIS % "DA  - 2020/03/04\nUR  - https://pubmed.ncbi.nlm.nih.gov/7/\nC2  - 9",
    "savedrecs.txt": WEB_OF_SCIENCE,
    "savedrecs.ciw": WEB_OF_SCIENCE,
    "savedrecs (1).txt": "PT\tAU\tTI\tSO\tDT\tID\tAB\tPD\tPY\tDI\tUT\tDA\n"
    f"J\tde Wit, JA; Roe, B\t{MARKED}\tYak J\tReview\thay\t{TEXT}\tMAR 4\t2020\t{DOI}"
    "\tMEDLINE:7\t2024-01-01\t\n",
    "embase.csv": '"SEARCH QUERY","yak:ti"\n-----\n\n'
    "Title,Author Names,Source title,Publication Year,Date of Publication,AiP/IP Entry Date,"
    "Publication Type,Abstract,Emtree Medical Index Terms,Medline PMID,PUI,DOI\n"
    f'{TITLE},"de Wit J.A., Roe B.",Yak J,2020,1 Dec 2020,2020-03-04,Review,"{TEXT}",'
    f"hay,7,L1,{DOI}\n",
    "cinahl.csv": "Article Title,Author,Journal Title,Publication Date,Accession Number,DOI,"
    "Doctype,Subjects,Abstract,PMID\n"
    f'{TITLE},"de Wit, Jo A.; Roe, Bo",Yak J,="3/4/2020",="1",{DOI},Review,hay,"{TEXT} [ABSTRACT '
    'FROM AUTHOR] Copyright of Yak J is the property of Yak Press.",="7"\n',
    "openalex.jsonl": json.dumps(OPENALEX),
    "part_000": json.dumps(OPENALEX),
    "works.json": json.dumps({"meta": {"count": 1}, "results": [OPENALEX]}, indent=1),
    "europepmc.jsonl": json.dumps(EUROPE_PMC),
    "search.json": json.dumps({"hitCount": 1, "resultList": {"result": [EUROPE_PMC]}}),
}


@pytest.fixture
def save(tmp_path):
    def write(name, text, encoding="utf-8", newline="\n"):
        (tmp_path / name).write_text(text, encoding, newline=newline)
        return tmp_path / name

    return write


def read(path, **layout):
    return list(read_corpus(path, CorpusLayout(**layout)))


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")]
)
def test_every_source_gives_the_same_paper(save, name, encoding, newline):
    path = save(name, FILES[name], encoding, newline)
    [paper] = read(path)
    assert (paper.id, paper.pmid, paper.doi, paper.date) == ("7", "7", DOI, "2020-03-04")
    assert (paper.title, paper.abstract, paper.keywords) == (TITLE, [TEXT], ["hay"])
    assert (paper.author, paper.journal, paper.pmcid) == ("de Wit JA", "Yak J", None)
    assert (paper.review, paper.preprint, paper.retracted, paper.erratum) == (True, *[False] * 3)
    assert list(paper.mesh) == (["Cattle"] if "Cattle" in FILES[name] else [])
    assert is_export(path) == (path.suffix in (".txt", ".json", ""))
    assert read(path, pmids=True) == [paper]


EUROPE_PMC_CSV = "SOURCE,EXTERNAL_ID,PUBLICATION_YEAR,TITLE,FIRST_PUB_DATE (dd/mm/yyyy)\n"
CORD = "cord_uid,source_x,title,pmcid,pubmed_id,abstract,publish_time\n"
PUBMED_CSV = "PMID,Title,Citation,Publication Year,Create Date\n"
ZOTERO = "Key,Item Type,Publication Year,Title,Date,Date Added,Extra\n"
OLD_PUBMED_CSV = "Title,Details,ShortDetails,Identifiers,EntrezUID,Properties\n"
TITLED = "TY  - JOUR\nTI  - %s\nER  - \n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (EUROPE_PMC_CSV + "MED,7,2020,T,04/03/2020", {"pmid": "7", "date": "2020-03-04"}),
        (EUROPE_PMC_CSV + "PPR,PPR7,2020,T,", {"id": "PPR7", "preprint": True}),
        (EUROPE_PMC_CSV + "CBA,7,2020,T,", {"id": "7", "pmid": None}),
        (CORD + "ab,MedRxiv; WHO,T,,,A,2020", {"id": "ab", "preprint": True}),
        (CORD + "ab,ArXiv; PMC,T,PMC9,7.0,A,", {"id": "7", "pmcid": "PMC9", "preprint": False}),
        (PUBMED_CSV + "7,T,J. 2020 Feb;1:2.,2020,2019/12/30", {"date": "2019-12-30"}),
        (PUBMED_CSV + "7,T,J. 1975;1:2.,1975,1975/01/01", {"date": "1975"}),
        (PUBMED_CSV + "7,T,J. 1998 Dec-1999 Jan;1:2.,1998,2001/03/04", {"date": "1998-12"}),
        (
            OLD_PUBMED_CSV + "T,J. 2018 Mar;1:1.,,PMID:7 | PMCID:PMC9,7,create date:2017/12/30 | x",
            {"pmid": "7", "pmcid": "PMC9", "date": "2017-12-30"},
        ),
        (
            "PMID- 7\nTI  - T\nDP  - 2012\nSO  - J. 2013 Jan 8;3:4. eCollection 2012.",
            {"date": "2013-01-08"},
        ),
        ("PMID- 7\nTI  - [Not Available].\nTT  - Les yaks.", {"title": "Les yaks."}),
        ("PMID- 7\nTI  - T\nOAB - Oui\nOABL- fre\nOAB - Yes\nOABL- eng", {"abstract": ["Yes"]}),
        ("PMID- 7\nTI  - T\nRIN - J. 2021. PMID: 8", {"id": "7", "retracted": True}),
        ("PMID- 7\nTI  - T\nDP  - 1975 Spring\nEDAT- 1975/01/01 00:00", {"date": "1975-04"}),
        ("PMID- 7\nTI  - T\nPT  - Meta-Analysis", {"review": True}),
        ("PMID- 7\nTI  - T\nPT  - Published Erratum", {"erratum": True}),
        (
            ZOTERO + 'K,preprint,2020,T,2020-03,2019-01-01,"PMID: 7\nPMCID: PMC9"',
            {"pmid": "7", "pmcid": "PMC9", "date": "2020-03", "preprint": True},
        ),
        ("PT\tTI\tPD\tPY\tEA\nJ\tT\t\t\tOCT 2021", {"date": "2021-10"}),
        ("PT\tTI\tPD\tPY\tEA\nJ\tT\t2-Sep\t2021\t", {"date": "2021-09-02"}),
        ("PT\tTI\tPD\tPY\tEA\nJ\tT\t2022-09\t2023\t", {"date": "2023"}),
        ("PT\tTI\tDT\nJ\tT\tBook Review", {"review": False}),
        (
            'Title,PUI,Author Keywords\nT,L1,"2,4-D (a, b), hay"',
            {"id": "L1", "keywords": ["2,4-D (a, b)", "hay"]},
        ),
        (TITLED % "T\nPY\xa0\xa0–\xa02020", {"title": "T", "date": "2020"}),
        (TITLED % "T\nM3  - Review.\nAU  - de\xa0Wit, J", {"review": True, "author": "de Wit J"}),
        (TITLED % "RETRACTED: Yaks", {"retracted": True}),
        (TITLED % "Retraction of the tongue: a study", {"retracted": False}),
        (TITLED % "Author Correction: Yaks", {"erratum": True}),
        (TITLED % "Correction of scoliosis", {"erratum": False}),
    ],
)
def test_details(save, text, expected):
    [paper] = read(save("export.txt", text))
    assert {name: getattr(paper, name) for name in expected} == expected


def test_web_of_science_workbook(tmp_path):
    book = openpyxl.Workbook()
    header = "Article Title,Publication Date,Publication Year,Pubmed Id,UT (Unique WOS ID)"
    for row in [header.split(","), ["T", "MAR 4", 2020, 7, "WOS:1"], ["U", "", 2021, "", "WOS:2"]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    papers = read(tmp_path / "a.xlsx")
    assert [(paper.id, paper.date) for paper in papers] == [("7", "2020-03-04"), ("WOS:2", "2021")]


def test_a_date_that_a_spreadsheet_spoilt_is_pointed_out(save, caplog):
    [paper] = read(save("a.csv", "Article Title,Publication Date,PLink\nT,Jun-23,x\n"))
    assert paper.date is None
    assert "'Jun-23' is not a date with a four-digit year" in caplog.text
    [paper] = read(save("a.csv", PUBMED_CSV + "7,T,,2020,43554"))
    assert paper.date == "2020"
    assert "'43554' is not a date" in caplog.text


def test_records_that_share_a_local_number_stay_apart(save):
    text = "".join(TITLED % f"{title}\nID  - 1" for title in ("Yaks", "Gnus"))
    assert len({paper.id for paper in read(save("a.ris", text))}) == 2


@pytest.mark.parametrize("name", ["scopus.ris", "pubmed.nbib", "savedrecs.txt"])
def test_joined_files(save, name):
    assert read(save(name, f"\ufeff{FILES[name]}" * 3)) == read(save(name, FILES[name])) * 3


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.ris", TITLED % "T" + "TY  - JOUR\nTI  - Cut sh", "line 4: no ER line ends"),
        ("a.ris", "TY  - JOUR\nTI  - T\n" + TITLED % "U", "line 1: no ER line ends"),
        ("a.ris", TITLED % "T" + "TI  - U\nER  - \n", "line 4: no TY line opens"),
        ("a.ris", "<html>Sign in</html>", "no record in RIS, PubMed or Web of Science format"),
        ("a.nbib", "", "there are no records"),
        ("a.txt", WEB_OF_SCIENCE[:150], "line 3: no ER line ends"),
        ("a.json", FILES["works.json"][:-9], "not whole JSON"),
        ("a.jsonl", '{"id": 1, "abstract_inverted_index": {"a": 1}}', "line 1: the inverted"),
    ],
)
def test_refusals(save, name, text, message):
    with pytest.raises(DataError, match=message):
        read(save(name, text))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("genes.txt", "PT\nTI\nSOX2\n"),
        ("notes.txt", "id\ttitle\n1\tT\n"),
        ("hits.json", '[{"id": "7", "date": "2020", "title": "T", "passage": "P", "url": ""}]'),
        ("LICENSE", ""),
    ],
)
def test_other_files_are_not_exports(save, name, text):
    assert not is_export(save(name, text))


@pytest.mark.parametrize(
    ("written", "author"),
    [
        ("O'Neil DK, Roe B.", "O'Neil DK"),
        ("Černý Š.; Roe B.", "Černý Š"),
        ("Lee Y.-N., Roe B.", "Lee YN"),
        ("Lee, Yuong-Nam", "Lee YN"),
        ("Yang, Z. and Roe, B.", "Yang Z"),
        ("Eberth, D A", "Eberth DA"),
        ("WILSON, JOHN P.; ROE, BO", "WILSON JP"),
        ("Van Dijk, Jan Willem; Roe, Bo", "Van Dijk JW"),
        ("Jane Smith, John Doe", "Smith J"),
        ("World Health Organization", "World Health Organization"),
        ("[No author name available]", None),
    ],
)
def test_first_author(written, author):
    assert first_author(written) == author


@pytest.mark.parametrize(
    "notice",
    [
        "© The Author(s) 2024.",
        "Copyright © 2019 Yak Press.",
        "Copyright: © 2019 Roe et al. This is an open access article.",
        "Copyright 2023 Roe et al.",
        "(C)\xa02020\xa0Yak\xa0Press.",
        "Crown Copyright (C) 2008 Published by Yak Press.",
        "Published by Elsevier Inc.",
        "(PsycInfo Database Record (c) 2024 APA, all rights reserved).",
    ],
)
def test_copyright_lines_are_not_text(notice):
    assert without_copyright(f"Yaks graze. {notice}") == "Yaks graze."


@pytest.mark.parametrize(
    "text",
    [
        "We used SPSS© on 20 yaks.",
        "We ask why. Copyright law is the cause.",
        "Three aims: (a) hay. (b) grass. (c) 2000 yaks.",
        "© 2016 Yak PressYaks graze.",
    ],
)
def test_text_is_not_taken_for_a_copyright_line(text):
    assert without_copyright(text) == text


def test_a_section_after_the_copyright_line_is_text():
    text = "Yaks graze. © 2021 Yak Press. Basic Protocol 1: Feeding"
    assert without_copyright(text) == "Yaks graze. Basic Protocol 1: Feeding"
