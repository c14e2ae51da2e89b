"""PMC's sets and packages, bad files, and very long articles."""

import gc
import gzip
import subprocess
import sys

import pytest
from jats_samples import DOCTYPE, article, ids, one, read, section
from lxml import etree
from samples import tar

from litrank.base.errors import DataError
from litrank.base.garbage import without_garbage_collection
from litrank.ingesting.corpus.document import Deletion, Skipped
from litrank.ingesting.readers import pmc, pmc_xml
from litrank.ingesting.readers.reading import kind_of


@pytest.fixture
def read_package(tmp_path):
    def write_and_read(content, name="package.tar"):
        (tmp_path / name).write_bytes(content)
        return list(pmc.read_package(tmp_path / name))

    return write_and_read


@pytest.mark.parametrize("oai", [False, True])
def test_sets_give_the_same_articles_wherever_chunks_end(monkeypatch, oai):
    references = "<back><ref-list><ref-list/><ref>no</ref></ref-list></back>"
    namespace = 'xmlns="https://jats.nlm.nih.gov/ns/archiving/1.3/"' if oai else ""
    body = "<p>TNF-&alpha;<xref>1</xref></p>"
    articles = [article(body, ids(pmc=n), references, namespace) for n in range(1, 9)]
    xml = f"<pmc-articleset>{''.join(articles)}</pmc-articleset>"
    if oai:
        records = "".join(f"<record><header/><metadata>{a}</metadata></record>" for a in articles)
        xml = f"""<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">
        <ListRecords>{records}</ListRecords></OAI-PMH>"""
    expected = [(f"PMC{n}", ["TNF-α 1"]) for n in range(1, 9)]
    for chunk_bytes in [*range(1, 400, 3), 1 << 20]:
        monkeypatch.setattr(pmc_xml, "_CHUNK_BYTES", chunk_bytes)
        assert [(d.id, d.body) for d in read(xml)] == expected


BOMB = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
BAD_FILES = {
    "empty": ("", "not well-formed"),
    "cut": (article()[:-5], "not well-formed"),
    "cut set": (f"<pmc-articleset>{article()}", "not well-formed"),
    "cut set with a fault": (f"<pmc-articleset>{article()}{article('&')}", "cut short"),
    "only bad articles": ("<pmc-articleset><article/></pmc-articleset>", "not JATS"),
    "bomb": (f'<!DOCTYPE article [<!ENTITY e0 "x">{BOMB}]>' + article("&e10;"), "not well-formed"),
    "deep": (article("<sec>" * 5000 + "</sec>" * 5000), "not well-formed"),
    "unknown entity": (article("<p>&unknown;</p>"), "not well-formed"),
    "page": (f"<html>{article()}</html>", "root element is <html>"),
    "no article": ("<pmc-articleset><error>No such id</error></pmc-articleset>", "no article"),
    "docbook": ("<article><para>Manual</para></article>", "not JATS"),
}


@pytest.mark.parametrize("chunk_bytes", [1 << 20, 30])
@pytest.mark.parametrize("case", BAD_FILES)
def test_bad_files_are_refused_in_one_line(monkeypatch, case, chunk_bytes):
    monkeypatch.setattr(pmc_xml, "_CHUNK_BYTES", chunk_bytes)
    xml, cause = BAD_FILES[case]
    with pytest.raises(DataError, match=cause) as raised:
        read(xml)
    assert "\n" not in str(raised.value)


def test_a_50_mb_article_with_1000_authors():
    authors = "<contrib><name><surname>Author</surname></name></contrib>" * 1000
    body = f"<p>{'word ' * 3_000_000}</p>" + f"<p>{'word ' * 1000}</p>" * 7000
    document = one(article(body, f"<contrib-group>{authors}</contrib-group>"))
    assert sum(block.count("word") for block in document.body) == 10_000_000


def test_the_size_limit_is_on_an_article_and_not_on_a_set(monkeypatch):
    monkeypatch.setattr(pmc_xml, "_CHUNK_BYTES", 100)
    monkeypatch.setattr(pmc_xml, "MAX_RECORD_BYTES", 1000)
    assert len(read(f"<pmc-articleset>{article() * 100}</pmc-articleset>")) == 100
    with pytest.raises(DataError, match="limit of 1,000 bytes"):
        read(article("<p>Text</p>" * 100))


def peak_kilobytes(path, xml):
    script = """if True:
        import re, sys
        from litrank.ingesting.readers.pmc import read_articles
        sum(1 for _ in read_articles(open(sys.argv[1], "rb"), ""))
        print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])"""
    path.write_text(xml)
    return int(subprocess.check_output([sys.executable, "-c", script, path]))


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_memory_does_not_grow_with_a_set(tmp_path):
    small, large = (
        peak_kilobytes(
            tmp_path / "a.xml",
            f"<pmc-articleset>{article('word ' * 2000) * count}</pmc-articleset>",
        )
        for count in (400, 4000)
    )
    assert large - small < 10_000  # for 36 MB more


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_memory_grows_with_an_articles_text_and_not_its_markup(tmp_path):
    paragraph = f"<p>{'some <bold>words</bold> ' * 40}</p>"
    small, large = (
        peak_kilobytes(tmp_path / "a.xml", article(paragraph * count)) for count in (4000, 14_000)
    )
    assert large - small < 30_000  # for 10 MB more, whose whole tree would take 150 MB


def parsers():
    return sum(issubclass(type(each), etree.XMLParser) for each in gc.get_objects())


def test_surveying_a_file_leaves_no_parser_behind(tmp_path):
    """A command seldom collects garbage, and PMC has millions of files."""
    (tmp_path / "a.xml").write_text(article())
    with without_garbage_collection():
        before = parsers()
        assert {kind_of(tmp_path / "a.xml") for _ in range(100)} == {"articles"}
        assert parsers() <= before


def test_the_root_is_found_wherever_it_starts(tmp_path):
    for size in [*range(480, 520), 100_000]:
        (tmp_path / "a.xml").write_text(f"<!--{'x' * size}-->{article()}")
        assert kind_of(tmp_path / "a.xml") == "articles"


def test_supplements():
    assert pmc.is_supplement("data/PMC12.1/table.xml")
    assert pmc.is_supplement("PMC12.1/more/table.xml")
    assert not pmc.is_supplement("data/PMC12.1/PMC12.1.xml")
    assert not pmc.is_supplement("PMC12.1/PMC12.1.xml.gz")
    assert not pmc.is_supplement("PMC000xxxxxx/PMC12.xml")


def test_a_package_skips_bad_members_by_name(read_package, monkeypatch, tmp_path):
    monkeypatch.setattr(pmc_xml, "MAX_RECORD_BYTES", 1000)
    monkeypatch.setattr(pmc_xml, "_CHUNK_BYTES", 500)
    members = {
        "../PMC1.xml": article(),
        "a/cut.xml": article()[:-3],
        "a/large.xml": article("x" * 1000),
        "a/cut.xml.gz": gzip.compress(article().encode())[:-6],
        "a/PMC2.nxml.gz": gzip.compress(article().encode()),
        "a/._PMC2.xml": "resource fork",
        "a/figure.jpg": "picture",
        "PMC3.2/PMC3.2.xml": article(),
        "PMC3.2/table.xml": "<table/>",
    }
    found = read_package(gzip.compress(tar(members)), "package.tgz")
    names = [item.name if isinstance(item, Skipped) else item.id for item in found]
    assert names == ["PMC1", "a/cut.xml", "a/large.xml", "a/cut.xml.gz", "PMC2", "PMC3"]
    assert [path.name for path in tmp_path.iterdir()] == ["package.tgz"]


def test_a_cut_or_damaged_package_fails(read_package):
    whole = tar({f"PMC{n}.xml": article() for n in (1, 2, 3)})
    compressed = gzip.compress(whole)
    assert len(read_package(whole)) == len(read_package(compressed, "a.tar.gz")) == 3
    damaged = [whole[:size] for size in range(0, 4096, 128)]
    damaged += [whole[:1024] + byte * 512 + whole[1536:] for byte in (b"\0", b"x")]
    cases = [(content, "a.tar") for content in damaged]
    cases += [(gzip.compress(content), "a.tar.gz") for content in damaged]
    cases += [(compressed[:size], "a.tar.gz") for size in range(len(compressed))]
    cases += [(compressed[:-8] + bytes(4) + compressed[-4:], "a.tar.gz")]
    for content, name in cases:
        with pytest.raises(DataError, match="cut short or damaged"):
            read_package(content, name)


@pytest.mark.parametrize("members", [{}, {"a.txt": "a"}, {"a.xml": "<PubmedArticleSet/>"}])
def test_a_package_without_articles_is_refused(read_package, members):
    with pytest.raises(DataError, match="PubMed XML or other files, unpack it"):
        read_package(tar(members))


@pytest.mark.parametrize("chunk_bytes", [1 << 20, 45])
@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize(
    "bad",
    ["<article/>", "<article><body>"]
    + [article(text) for text in ("R & D", "&unknown;", "<p>open", "<!--", "\x01", "<ref-list>")],
)
def test_a_bad_article_costs_no_other(monkeypatch, chunk_bytes, place, bad):
    monkeypatch.setattr(pmc_xml, "_CHUNK_BYTES", chunk_bytes)
    articles = [article("<p>é</p><ref-list>no</ref-list>", ids(pmc=n)) for n in (1, 2)]
    articles.insert(place, bad)
    head = '<?xml version="1.0" encoding="ISO-8859-1"?><pmc-articleset>'
    *documents, skipped = read(f"{head}{''.join(articles)}</pmc-articleset>\n".encode("latin-1"))
    assert [(d.id, d.body) for d in documents] == [("PMC1", ["é"]), ("PMC2", ["é"])]
    assert skipped.name == f"paper.xml: article {place + 1}"


def test_an_article_past_the_limit_costs_no_other(monkeypatch):
    monkeypatch.setattr(pmc_xml, "_CHUNK_BYTES", 100)
    monkeypatch.setattr(pmc_xml, "MAX_RECORD_BYTES", 1000)
    document, skipped = read(f"<pmc-articleset>{article('x' * 2000)}{article()}</pmc-articleset>")
    assert document.body == ["Text"]
    assert "limit of 1,000 bytes; leave it out" in skipped.cause


@pytest.mark.parametrize("chunk_bytes", [1 << 20, 300])
def test_undeclared_prefixes_hide_no_real_fault(monkeypatch, chunk_bytes):
    monkeypatch.setattr(pmc_xml, "_CHUNK_BYTES", chunk_bytes)
    xml = article('<p xlink:href="a">Text</p>' * 300)
    assert one(xml).body == ["Text"] * 300
    for damaged in (xml[:-30], xml.replace("</body>", "&</body>")):
        with pytest.raises(DataError, match="not well-formed"):
            read(damaged)
    for whole in (xml, f"<pmc-articleset>{xml}</pmc-articleset>"):
        with pytest.raises(DataError, match="joined into one"):
            read(whole * 2)


def test_the_mark_of_a_withdrawal():
    assert read(pmc.withdrawal("PMC12.3")) == [Deletion("PMC12", 3)]


def test_condensing_changes_no_document(monkeypatch):
    paragraph = "<p>NF-&kappa;B<xref>1</xref> in <italic>Kras</italic><sup>G12D</sup></p>tail"
    rows = "<tr><td>a</td><td>b</td></tr>" * 9
    table = f"<table-wrap><table><tbody>{rows}</tbody></table></table-wrap>"
    body = "".join(section(f"P{n}", paragraph * 4 + table + section("Results")) for n in range(4))
    back = f"<back>{section('Extra', table + paragraph * 9)}{section('Funding')}</back>"
    stub = f"<front-stub><abstract>{section('Aims', paragraph * 3)}</abstract></front-stub>"
    parts = f"<sub-article>{stub}<body>{paragraph * 3}</body></sub-article>" * 3
    files = [
        DOCTYPE + article(body, ids(pmc=1), back + parts, f'article-type="{kind}"')
        for kind in ("abstract", "research-article")
    ]
    expected = list(map(read, files))
    monkeypatch.setattr(pmc_xml, "_LONG_ARTICLE_BYTES", 0)
    for chunk_bytes in range(7, 900, 53):
        monkeypatch.setattr(pmc_xml, "_CHUNK_BYTES", chunk_bytes)
        assert list(map(read, files)) == expected
