"""What a PMC article is: its ids, date, author and kind, and the abstracts of a book."""

import pytest
from jats_samples import DOCTYPE, article, ids, one, read, section

from litrank.ingesting.corpus.document import Document
from litrank.ingesting.readers import pmc_xml


def test_a_whole_article():
    xml = f"""{DOCTYPE}<article article-type="review-article"><front>
    <journal-meta><journal-title-group><journal-title>Cell Notes</journal-title>
    </journal-title-group></journal-meta>
    <article-meta>{ids(pmcaid=9, pmc=12, pmid=34, doi="10.1/X")}
    <title-group><article-title>On <italic>Oct4</italic><break/>levels<fn><p>Note</p></fn>
    </article-title><subtitle>A review</subtitle><alt-title>Short</alt-title></title-group>
    <contrib-group><contrib><name><surname>Author</surname></name></contrib></contrib-group>
    <pub-date pub-type="epub"><day>5</day><month>6</month><year>2004</year></pub-date>
    <abstract><sec><title>Aims</title><p>First</p></sec><sec><p>Second</p></sec></abstract>
    <kwd-group><title>Keywords</title><kwd>Ca<sup>2+</sup></kwd><kwd>stem cell</kwd></kwd-group>
    </article-meta></front><body><sec><title>Results</title><p>Found</p></sec></body>
    <back><ack><p>Thanks</p></ack><sec><title>Funding</title><p>Grant</p></sec>
    <sec><fig><caption><p>Legend</p></caption></fig></sec>
    <app-group><app><p>Appendix</p></app></app-group>
    <ref-list><ref><pub-id pub-id-type="pmid">56</pub-id></ref></ref-list></back>
    <floats-group><fig><caption><p>Float</p></caption></fig></floats-group>
    <sub-article><front><article-meta>{ids(pmid=78)}</article-meta></front>
    <body><p>Referee</p></body></sub-article></article>"""
    assert one(xml) == Document(
        id="34",
        date="2004-06-05",
        title="On Oct4 levels: A review",
        abstract=["First", "Second"],
        body=["Results", "Found", "Legend", "Appendix", "Float"],
        journal="Cell Notes",
        pmid="34",
        pmcid="PMC12",
        doi="10.1/X",
        keywords=["Ca2+", "stem cell"],
        review=True,
        author="Author",
    )


@pytest.mark.parametrize(
    ("meta", "name", "expected"),
    [
        (ids(pmcid="PMC12"), "a.xml", ("PMC12", "PMC12", 1)),
        (ids(pmc="PMCPMC12", pmid="0"), "a.xml", ("PMC12", "PMC12", 1)),
        (ids(pmid="12", pmcaid="5"), "123.xml", ("12", None, 1)),
        (ids(pmcid_ver="PMC12.3"), "a.xml", ("PMC12", "PMC12", 3)),
        (ids(pmc="12"), "PMC12.10/PMC12.10.xml", ("PMC12", "PMC12", 10)),
        (ids(pmc="12"), "PMC99.2.xml", ("PMC12", "PMC12", 1)),
        ("", "folder/PMC7.2.nxml.gz", ("PMC7", "PMC7", 2)),
        (ids(doi="10.1/Ab"), "a.xml", ("doi:10.1/ab", None, 1)),
    ],
)
def test_ids(meta, name, expected):
    document = one(article(meta=meta), name)
    assert (document.id, document.pmcid, document.version) == expected


def test_articles_without_ids_are_told_apart_by_their_text():
    texts = "".join(article(f"<p>{text}</p>") for text in "aba")
    first, second, third = read(f"<pmc-articleset>{texts}</pmc-articleset>", "PMC1.xml")
    assert first.id == third.id != second.id
    assert first.pmcid is None


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ('pub-type="epub"><day>15</day><month>6</month><year>2004</year>', "2004-06-15"),
        ('date-type="pub"><season>Fall</season><year>2003</year>', "2003-10"),
        ('pub-type="epub"><day>31</day><month>9</month><year>2003</year>', "2003-09"),
        ('pub-type="epub" iso-8601-date="2003-02-01">', "2003-02-01"),
        ('pub-type="ppub"><string-date>Spring 2003</string-date>', "2003-04"),
        ('pub-type="epub"><day>9</day><month>1</month><year>2005</year>', "2005-01-09"),
        ('pub-type="ecorrected"><year>2009</year>', "2004"),
        ('pub-type="epub">', "2004"),
        ('pub-type="pmc-release"><month>3</month><year>2004</year>', "2004"),
        ('pub-type="nihms-submitted"><year>2003</year>', "2004"),
        ('date-type="accepted"><year>2003</year>', "2004"),
    ],
)
def test_dates(other, expected):
    meta = f"""<pub-date pub-type="collection"><year>2004</year></pub-date>
    <pub-date {other}</pub-date><history><date><year>2001</year></date></history>"""
    assert one(article(meta=meta)).date == expected


def test_preprints_and_retractions():
    flag = """<custom-meta-group><custom-meta><meta-name>pmc-prop-preprint</meta-name>
    <meta-value>{}</meta-value></custom-meta></custom-meta-group>"""
    link = '<related-article related-article-type="{}"/>'
    assert one(article(attributes='article-type="preprint"')).preprint
    assert one(article(meta=flag.format("yes"))).preprint
    assert not one(article(meta=flag.format("no"))).preprint
    assert one(article(meta=link.format("retraction-forward"))).retracted
    assert not one(article(meta=link.format("retracted-article"))).retracted


def test_the_earlier_of_print_and_electronic():
    date = '<pub-date pub-type="{}"><year>{}</year></pub-date>'.format
    assert one(article(meta=date("epub", 2010) + date("ppub", 1950))).date == "1950"


def test_notices_of_retraction_and_correction():
    marks = [
        (document.retracted, document.erratum)
        for kind in ("retraction", "correction", "letter")
        for document in read(article(attributes=f'article-type="{kind}"'))
    ]
    assert marks == [(True, False), (False, True), (False, False)]


def contributor(surname, given, kind="author"):
    name = f"<name><surname>{surname}</surname><given-names>{given}</given-names></name>"
    return f'<contrib contrib-type="{kind}">{name}</contrib>'


def group(*contributors):
    return f"<contrib-group>{''.join(contributors)}</contrib-group>"


@pytest.mark.parametrize("chunk_bytes", [1 << 20, 40])
@pytest.mark.parametrize(
    ("meta", "author"),
    [
        (group(contributor("Smith", "John A."), contributor("Li", "X")), "Smith JA"),
        (group(contributor("M&uuml;ller", "Jean-émile")), "Müller JÉ"),
        (group(contributor("Ed", "E", "editor")) + group(contributor("Wu", "JA")), "Wu JA"),
        (
            group(f"<contrib><collab>A Team{group(contributor('Li', 'X'))}</collab></contrib>"),
            "A Team",
        ),
        (group(), None),
    ],
)
def test_the_first_author(monkeypatch, chunk_bytes, meta, author):
    monkeypatch.setattr(pmc_xml, "_CHUNK_BYTES", chunk_bytes)
    assert one(article(meta=meta)).author == author


def sub_article(title, kind="abstract", inside=""):
    stub = f"<title-group><article-title>{title}</article-title></title-group>"
    stub += group(contributor("Li", "X"))
    return f"""<sub-article article-type="{kind}"><front-stub>{stub}</front-stub>
    <body><p>On {title}</p></body>{inside}</sub-article>"""


def meeting(body="", after="", kind="abstract", title="Congress"):
    meta = f"""{ids(pmc=7, pmid=8, doi="10.1/book")}<pub-date><year>2020</year></pub-date>
    <title-group><article-title>{title}</article-title></title-group>"""
    return read(article(body, meta, after, f'article-type="{kind}"'), "PMC7.2.xml")


def test_an_abstract_of_a_book_has_the_books_date_but_not_its_ids():
    session = sub_article("Posters", inside=sub_article("A") + sub_article("B"))
    assert meeting(after=session)[1] == Document(
        "PMC7#2",
        "2020",
        None,
        "B",
        ["On B"],
        pmcid="PMC7",
        version=2,
        author="Li X",
        part=2,
        keywords=[],
    )


STRUCTURED = section("Background:") + section("Materials and Methods") + section("Own heading")


@pytest.mark.parametrize(
    ("body", "titles"),
    [
        (section("A", STRUCTURED) + section("B", STRUCTURED), ["A", "B"]),
        (section("Talks", section("A") + section("B")) + section("C"), ["A", "B", "C"]),
        (section("Posters", section("A") + section("B")), ["A", "B"]),
        (section("A") + section("Results") + section("B") + section("Results"), ["A", "B"]),
        (section("A", section("Authors", section("Address"))) + section("B"), ["A", "B"]),
        ("<p>Welcome</p>" + section("A") + section("B"), ["A", "B", "Congress"]),
        (section("Introduction") + "".join(map(section, "ABCD")), ["Introduction", *"ABCD"]),
        (STRUCTURED, ["Congress"]),
        (section("Materials and Methods") + section("Own heading"), ["Congress"]),
        (section("Only"), ["Congress"]),
    ],
)
def test_sections_that_are_abstracts(body, titles):
    documents = meeting(body)
    assert [document.title for document in documents] == titles
    text = [block for document in documents for block in (*document.abstract, *document.body)]
    assert text.count("Text") + text.count("Welcome") == body.count("<p>")


def test_only_a_book_is_divided():
    body = section("Day one") + section("Day two")
    assert len(meeting(body, kind="meeting-report", title="Abstracts of a congress")) == 2
    assert len(meeting(body, kind="meeting-report", title="What we heard")) == 1
    assert len(meeting(body, sub_article("A"), "research-article", "How abstracts mislead")) == 1
    assert len(meeting(STRUCTURED, sub_article("Resumen", "translation"))) == 1
