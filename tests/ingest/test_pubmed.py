"""PubMed's XML: dates, authors, text and kinds, and bad records."""

import datetime
import io
import random
import re

import pytest
from lxml.etree import XMLSyntaxError
from samples import article, article_set, deletion

from litrank.base import dates
from litrank.base.errors import DataError
from litrank.ingesting.corpus.document import Deletion
from litrank.ingesting.readers import pubmed, pubmed_xml

BOTH_WAYS = pytest.mark.parametrize("comment", ["", "<!-- The parser reads all that follows. -->"])


def read(data):
    return list(pubmed.read_records(io.BytesIO(data), "a.xml"))


def one(*arguments, **options):
    [document] = read(article_set(article(7, *arguments, **options)))
    return document


def electronic(year, month, day):
    return f"<ArticleDate><Year>{year}</Year><Month>{month}</Month><Day>{day}</Day></ArticleDate>"


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("1998 Dec-1999 Jan", "1998-12"),
        ("1978 Jul-Aug", "1978-07"),
        ("2000 Dec 23-30", "2000-12-23"),
        ("Spring 2017", "2017-04"),
        ("2017 Spring-Summer", "2017-04"),
        ("2021 Mar-Apr 01", "2021-03"),
        ("1975-1976", "1975"),
        ("1975 suppl", "1975"),
        ("1975 Marzo", "1975"),
        ("1865 Sep 31", "1865-09"),
        ("no date", None),
    ],
)
def test_medline_dates(written, date):
    assert one(year=f"<MedlineDate>{written}</MedlineDate>").date == date


@pytest.mark.parametrize(
    ("printed", "inside", "version", "date", "precision"),
    [
        ("<Year>2004</Year><Month>3</Month>", "", 1, "2004-03", "month"),
        ("<Year>1978</Year><Season>Jul-Aug</Season>", "", 1, "1978-07", "month"),
        ("<Year>2004</Year><Month>13</Month><Day>1</Day>", "", 1, "2004", "year"),
        (2004, electronic(2004, "06", 15), 1, "2004-06-15", "day"),
        (1950, electronic(2010, 1, 1), 1, "1950", "year"),
        ("<Year>2004</Year><Month>Sep</Month>", electronic(2004, 10, 31), 1, "2004-09", "month"),
        (2018, electronic(2021, 2, 3), 4, "2021-02-03", "day"),
    ],
)
def test_first_publication(printed, inside, version, date, precision):
    document = one(year=printed, inside=inside, version=version)
    assert (document.date, document.date_precision) == (date, precision)


def history(year, month, day, hour=None):
    time = "" if hour is None else f"<Hour>{hour}</Hour>"
    return f"""<History><PubMedPubDate PubStatus="received"><Year>1900</Year></PubMedPubDate>
    <PubMedPubDate PubStatus="pubmed"><Year>{year}</Year><Month>{month}</Month><Day>{day}</Day>
    {time}</PubMedPubDate></History>"""


@BOTH_WAYS
@pytest.mark.parametrize(
    ("printed", "entered", "date"),
    [
        ("2020 May", (2019, 12, 3, 6), "2019-12-03"),
        ("2020", (2020, 6, 1, 6), "2020-06-01"),
        ("2020 May", (2021, 6, 8, 6), "2020-05"),
        ("1979", (1979, 1, 1), "1979"),
        ("1979 Spring", (1979, 1, 1, 0), "1979-04"),
        ("1977 Oct 27", (1977, 10, 1), "1977-10-27"),
    ],
)
def test_no_paper_is_later_than_its_entry(comment, printed, entered, date):
    record = article(1, year=f"<MedlineDate>{printed}</MedlineDate>")
    record = record.replace("<PubmedData>", f"<PubmedData>{history(*entered)}")
    assert read(article_set(comment, record))[0].date == date


def test_a_chapter_is_dated_by_its_text_and_not_by_its_entry():
    [chapter] = read(
        f"""<PubmedBookArticle><BookDocument><PMID>3</PMID>
        <ContributionDate><Year>2023</Year></ContributionDate></BookDocument>
        <PubmedBookData>{history(2017, 6, 15, 6)}</PubmedBookData></PubmedBookArticle>""".encode()
    )
    assert chapter.date == "2023"


def test_a_later_version_is_not_dated_by_the_firsts_entry():
    record = article(1, year=2018, version=4, inside=electronic(2021, 2, 3))
    record = record.replace("<PubmedData>", f"<PubmedData>{history(2018, 10, 3, 6)}")
    assert read(article_set(record))[0].date == "2021-02-03"


@BOTH_WAYS
@pytest.mark.parametrize(
    ("first", "author"),
    [
        (
            "<Author><LastName>Smith</LastName><ForeName>J</ForeName><Initials>JA</Initials>",
            "Smith JA",
        ),
        ('<Author ValidYN="Y"><LastName>O&amp;apos;Neil</LastName>', "O'Neil"),
        ("<Author><CollectiveName>The <i>X</i> Team</CollectiveName>", "The X Team"),
        ('<Author ValidYN="N"><LastName>Lo</LastName><Initials>X</Initials>', "Li X"),
    ],
)
def test_the_first_author(comment, first, author):
    second = "<Author><LastName>Li</LastName><Initials>X</Initials></Author>"
    authors = f'<AuthorList CompleteYN="Y">{first}</Author>{second}</AuthorList>'
    assert read(article_set(comment, article(1, inside=authors)))[0].author == author


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("of<i>TERT</i>and", "of TERT and"),
        ("on<i>S. mutans</i>, in <i>Ficus</i>plants", "on S. mutans, in Ficus plants"),
        (
            "p<i>K</i>a, <i>lac</i>Z, <i>cis-</i>acting, <i>S</i>core",
            "pKa, lacZ, cis-acting, Score",
        ),
        ("<i>Apc<sup>Min</sup></i> and m<sup>6</sup>A", "Apc Min and m6A"),
        ("&lt;i&gt;Xenopus&lt;/i&gt; at p&lt;0.05 or n&gt;3", "Xenopus at p<0.05 or n>3"),
        ("[Not Available].", ""),
        ("Not available to all", "Not available to all"),
    ],
)
def test_markup_in_a_title(written, title):
    assert one(written).title == title


@pytest.mark.parametrize(
    ("kind", "link", "marks"),
    [
        ('UI="D017418">Meta-Analysis', "Cites", ["review"]),
        ('UI="D000099094">Network Meta-Analysis', "Cites", ["review"]),
        (">Published Erratum", "Cites", ["erratum"]),
        ('UI="D016440">Retraction Notice', "Cites", ["retracted"]),
        (">Letter", "RetractionOf", ["retracted"]),
        (">Letter", "ErratumFor", ["erratum"]),
        (">Letter", "ErratumIn", []),
    ],
)
def test_publication_types(kind, link, marks):
    document = one(
        inside=f"""<PublicationTypeList><PublicationType {kind}</PublicationType>
        </PublicationTypeList>""",
        after=f"""<CommentsCorrectionsList><CommentsCorrections RefType="{link}"/>
        </CommentsCorrectionsList>""",
    )
    assert [mark for mark in ("review", "retracted", "erratum") if getattr(document, mark)] == marks


def test_a_bad_record_costs_no_other():
    first, last, *skipped = read(
        article_set(article(1), article(""), "<PubmedArticle/>", article(2))
    )
    assert (first.id, last.id) == ("1", "2")
    assert [record.name for record in skipped] == ["a.xml: record 2", "a.xml: record 3"]
    with pytest.raises(DataError, match="no valid PMID"):
        read(article_set(article("x")))


def test_a_text_node_over_10_mb_is_read():
    assert len(one("word " * 2_100_000).title) == 10_499_999


def test_any_text_gives_a_real_date_or_none():
    rng, found = random.Random(1), set()
    pieces = ["2004", "1865", "0", "31", "29", "Feb", "fall", *"-  .²٣", "9" * 30]
    for _ in range(5000):
        parts = ["".join(rng.choices(pieces, k=rng.randrange(5))) for _ in range(3)]
        for date in (dates.from_text(" ".join(parts)), dates.from_parts(*parts)):
            if date is not None:
                found.add(date)
    assert {len(date) for date in found} == {4, 7, 10}
    for date in found:
        assert datetime.date.fromisoformat((date + "-01-01")[:10]).isoformat().startswith(date)


def test_text_is_whole_and_only_the_papers_own():
    document = one(
        'Ca<sup>2+</sup> in <i>E. coli</i> <b>K</b><math xmlns="m"><mn>12</mn></math>',
        inside="""<Abstract><AbstractText Label="AIM">One <i>a</i> b.</AbstractText><AbstractText/>
        <AbstractText>Two.</AbstractText><CopyrightInformation>No</CopyrightInformation></Abstract>
        <ELocationID EIdType="doi">10.1/x</ELocationID><PublicationTypeList>
        <PublicationType UI="D016454">Review</PublicationType></PublicationTypeList>""",
        after="""<MeshHeadingList><MeshHeading><DescriptorName UI="D1">A &amp; B</DescriptorName>
        <QualifierName>q</QualifierName></MeshHeading></MeshHeadingList>
        <KeywordList><Keyword>k<sub>1</sub></Keyword></KeywordList><CommentsCorrectionsList>
        <CommentsCorrections RefType="RetractionIn"><PMID>9</PMID></CommentsCorrections>
        </CommentsCorrectionsList>""",
        pmcid="PMCPMC12",
    )
    assert (document.id, document.pmcid, document.doi) == ("7", "PMC12", "10.1/x")
    assert document.title == "Ca2+ in E. coli K12"
    assert document.abstract == ["One a b.", "Two."]
    assert (document.mesh, document.keywords) == (["A & B"], ["k1"])
    assert (document.review, document.preprint, document.retracted) == (True, False, True)


def test_other_title_and_abstract_fill_gaps():
    other = '<OtherAbstract Language="{}"><AbstractText>{}</AbstractText></OtherAbstract>'.format
    document = one(
        inside="<VernacularTitle>Titel</VernacularTitle>",
        after=other("ger", "Nein") + other("eng", "Yes"),
    )
    assert (document.title, document.abstract) == ("Titel", ["Yes"])


def test_books_and_old_roots():
    chapter, gone = read(
        b"""<BookDocumentSet><BookDocument><PMID>3</PMID><Book><BookTitle>B</BookTitle>
        <PubDate><Year>1993</Year></PubDate></Book><ArticleTitle>C</ArticleTitle>
        <ContributionDate><Year>2010</Year></ContributionDate></BookDocument>
        <DeleteDocument><PMID>4</PMID></DeleteDocument></BookDocumentSet>"""
    )
    assert (chapter.title, chapter.date, gone) == ("C", "2010", Deletion("4", 1))
    citation = re.search("<MedlineCitation>.*</MedlineCitation>", article(5, "old"), re.DOTALL)[0]
    assert read(f"<MedlineCitationSet>{citation}</MedlineCitationSet>".encode())[0].title == "old"
    assert read(article(6, "bare").encode())[0].title == "bare"


@pytest.mark.parametrize("chunk", [7, 64, 300, 1 << 17])
def test_references_and_long_lists_wherever_chunks_end(monkeypatch, chunk):
    cited = '<ArticleIdList><ArticleId IdType="pmc">PMC9</ArticleId></ArticleIdList>'
    ending = "<ReferenceList/></ReferenceList>"
    nested = f"<ReferenceList><ReferenceList>{cited}</ReferenceList>{cited}" + ending
    mesh = "<MeshHeadingList>" + "<DescriptorName>M</DescriptorName>" * 2 + "</MeshHeadingList>"
    data = article_set(
        article(1, "a", inside="<AuthorList/>").replace("</PubmedData>", f"{nested}</PubmedData>"),
        article(
            2, "b", inside=f"<AuthorList>{'<Author>x</Author>' * 1000}</AuthorList>", after=mesh
        ),
        article(3, "<![CDATA[<History>c</History>]]>"),
        deletion((8, 2)),
    )
    monkeypatch.setattr(pubmed_xml, "_CHUNK_BYTES", chunk)
    *documents, gone = read(data)
    assert [(d.title, d.pmcid, d.mesh) for d in documents] == [
        ("a", None, []),
        ("b", None, ["M", "M"]),
        ("<History>c</History>", None, []),
    ]
    assert gone == Deletion("8", 2)


def test_records_that_are_cut_out_equal_those_that_are_parsed(monkeypatch):
    rng = random.Random(3)
    choices = [
        ("", "<Abstract><AbstractText Label='a'>x &lt; y</AbstractText><AbstractText/></Abstract>"),
        ("", '<AuthorList><Author ValidYN="N"><LastName>Wrong</LastName></Author></AuthorList>'),
        (
            "",
            "<AuthorList><Author><LastName>Lü</LastName><Initials>L</Initials></Author></AuthorList>",
        ),
        (
            "",
            "<PublicationTypeList><PublicationType>Review</PublicationType></PublicationTypeList>",
        ),
        ("", "<VernacularTitle>Titel</VernacularTitle>", "<Unknown><Title>no</Title></Unknown>"),
        ("", electronic(2000, 5, 6), electronic(2000, 5, 6) + electronic(1999, 1, 2)),
    ]
    keywords = ("", "<KeywordList><Keyword>a</Keyword><Keyword> <i>b</i></Keyword></KeywordList>")
    records = (
        article(
            pmid,
            rng.choice(["", "A List>", "β &amp;amp; <sup>2</sup>"]),
            version=rng.choice([1, 2]),
            pmcid=rng.choice([None, "PMC4", "PMC&#53;"]),
            inside="".join(map(rng.choice, choices)),
            after=rng.choice(keywords) * rng.choice([1, 2]),
        )
        for pmid in range(1, 300)
    )
    data = article_set(*records)
    assert 50 < len(pubmed_xml._RECORD.findall(data)) < 250
    cut_out = read(data)
    monkeypatch.setattr(pubmed_xml, "_RECORD", re.compile(b"(?!)"))
    assert read(data) == cut_out


def test_another_encoding_and_a_broken_record():
    latin = b'<?xml version="1.0" encoding="ISO-8859-1"?>' + article_set(article(1, "é"))
    assert read(latin)[0].title == "Ã©"
    with pytest.raises(DataError, match="not UTF-8"):
        read(article_set(article(1, "é")).decode().encode("latin-1"))
    for broken in (article(1, "a & b"), article(1, "<i>a"), article(1, "a")[:-40]):
        with pytest.raises(XMLSyntaxError):
            read(article_set(broken, article(2)))


def test_a_record_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(pubmed_xml, "MAX_CITATION_BYTES", 300_000)
    assert len(read(article_set(*[article(1, "x" * 1000)] * 1000))) == 1000
    with pytest.raises(DataError, match="limit of 300,000 bytes; take it out"):
        read(article_set(article(1, "<i>x</i>" * 200_000)))
