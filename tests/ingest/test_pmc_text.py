"""The words of a PMC article, and the blocks that they stand in."""

import random

import pytest
from jats_samples import DOCTYPE, LATEX, MATH, article, one

from litrank.ingesting.readers import pmc_xml


@pytest.mark.parametrize(
    ("body", "blocks"),
    [
        ("<p>Ca<sup>2+</sup> and <bold><italic>N</italic></bold>anog</p>", ["Ca2+ and Nanog"]),
        ("<p>NANOG<sup><xref>12</xref></sup>binds</p>", ["NANOG 12 binds"]),
        ("<p><italic>Pten</italic><sup>fl/fl</sup>mice</p>", ["Pten fl/fl mice"]),
        (
            "<p>rapamycin<sup>3</sup><sup>a</sup> per m<sup>2 </sup>of</p>",
            ["rapamycin 3 a per m2 of"],
        ),
        (MATH.format("<mml:msub>\n<mml:mi>CO</mml:mi> <mml:mn>2</mml:mn></mml:msub>"), ["CO2"]),
        ("<p>NF-<mml:math><mml:mi>κ</mml:mi></mml:math>B<any:x xlink:href='a'/></p>", ["NF-κB"]),
        ("<p>as shown [<xref>1</xref><xref>2</xref>].</p>", ["as shown [1 2]."]),
        ("<p>a<fig><label>b</label><caption><p>c</p></caption></fig>d</p>", list("abcd")),
        ("<table><tr><td>a</td><td>b<break/>c</td></tr></table>", ["a", "b c"]),
        ("<p>a<list><list-item><p>b</p></list-item></list>c</p>", list("abc")),
        ("<p>a<never-seen>b</never-seen>c</p>", list("abc")),
        ("<p>stem\n\t  cell</p>", ["stem cell"]),
        ("<p>stem <!-- no -->cell<?page 2?>s</p>", ["stem cells"]),
        (f"<p>a<inline-formula>{LATEX}</inline-formula>b</p>", ["a b"]),
        (f"<p>a<alternatives>{LATEX}<inline-graphic/></alternatives>b</p>", ["a b"]),
        (
            f"<p>NF-<inline-formula><alternatives>{LATEX}{MATH.format('<mml:mi>κ</mml:mi>')}"
            "<textual-form>kappa</textual-form></alternatives></inline-formula>B</p>",
            ["NF-κB"],
        ),
        (
            MATH.format("<mml:mfrac><mml:mi>cases</mml:mi><mml:mi>years</mml:mi></mml:mfrac>"),
            ["cases years"],
        ),
        ("<p>a</p><ref-list><ref-list><ref>no</ref></ref-list><ref>no</ref></ref-list>", ["a"]),
        ("<!-- <ref-list> --><p>a</p><ref-list><ref>no</ref></ref-list>", ["a"]),
        ("<!-- <ref-list> --><p>a</p><!-- </ref-list> -->", ["a"]),
        ("<ref-list/><p>a</p><ref-list>no</ref-list><p>b</p>", ["a", "b"]),
        ("<fig><permissions><p>no</p></permissions><object-id>no</object-id></fig>", []),
        ("<p>TNF-&alpha; IL-1&bgr; &Dgr; &lt;&amp;alpha;</p>", ["TNF-α IL-1β Δ <&alpha;"]),
    ],
)
def test_blocks(body, blocks):
    assert one(article(body)).body == blocks


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "ISO-8859-1"])
def test_entities_in_any_encoding(encoding):
    head = f'<?xml version="1.0" encoding="{encoding}"?>{DOCTYPE[:-1]} [<!ENTITY own "Oct4">]>'
    xml = head + article("<p>é TNF-&alpha;, &own; and&unknown;more</p>")
    assert one(xml.encode(encoding)).body == ["é TNF-α, Oct4 and more"]


@pytest.mark.parametrize("chunk_bytes", [1 << 20, 50])
def test_other_files_are_never_read(tmp_path, monkeypatch, chunk_bytes):
    monkeypatch.setattr(pmc_xml, "_CHUNK_BYTES", chunk_bytes)
    (tmp_path / "other.txt").write_text("outside")
    (tmp_path / "other.dtd").write_text('<!ENTITY defined "outside">')
    head = f"""<!DOCTYPE article SYSTEM "{tmp_path}/other.dtd" [
    <!ENTITY file SYSTEM "{tmp_path}/other.txt">
    <!ENTITY % rules SYSTEM "{tmp_path}/other.dtd">%rules;]>"""
    assert one(head + article("<p>a&file;b&defined;c</p>")).body == ["a b c"]


def test_random_markup_keeps_every_word_apart():
    generator = random.Random(1)

    def make(depth, words):
        if depth == 0 or generator.random() < 0.2:
            words.append(f"w{len(words)}x")
            inline = generator.choice(["italic", "sub", "sc", "named-content"])
            return f"w<{inline}>{len(words) - 1}</{inline}>x"
        parts = []
        for _ in range(3):
            tag = generator.choice(["p", "td", "title", "xref", "fig", "list-item"])
            gap = generator.choice(["", "<break/>", LATEX, "<ref-list>no</ref-list>"])
            parts.append(f"<{tag}>{make(depth - 1, words)}</{tag}>{gap}{make(0, words)}")
        return "".join(parts)

    for _ in range(100):
        words = []
        assert " ".join(one(article(make(3, words))).body).split() == words


@pytest.mark.parametrize(
    ("pages", "blocks"),
    [
        ("hypo-\nglycemia of the\nstem\n \nCell", ["hypoglycemia of the stem", "Cell"]),
        ("an insulin-\nlike one, like insulin", ["an insulin-like one, like insulin"]),
        ("in-\nto, into, in, to", ["into, into, in, to"]),
        ("DNA-\nbinding of IL-\n6", ["DNA-binding of IL- 6"]),
        (
            "See the references\nfor more.\n Literature Cited.\nTapir",
            ["See the references for more."],
        ),
        (f"REFERENCES\n\n{'Our text. ' * 9}", ["REFERENCES", ("Our text. " * 9).strip()]),
    ],
)
def test_scanned_pages(pages, blocks):
    scan = f'<preformat preformat-type="pmc-ocr-text">{pages}</preformat>'
    assert one(article(scan)).body == blocks
