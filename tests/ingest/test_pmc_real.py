"""Real PMC articles. Skipped where they are absent."""

import re
import tarfile
from collections import Counter
from html.entities import html5
from xml.etree import ElementTree

import pytest
from jats_samples import read

from litrank.ingesting.readers import pmc


@pytest.fixture(scope="module")
def samples(shared_data):
    with tarfile.open(shared_data / "pmc_samples.tar.gz") as archive:
        files = {m.name: archive.extractfile(m).read() for m in archive if m.isfile()}
    return {name: (content, read(content, name)) for name, content in files.items()}


def test_samples_read_alike_loose_and_as_a_package(samples, shared_data):
    loose = [document for _, documents in samples.values() for document in documents]
    assert (len(samples), len({document.id for document in loose})) == (482, 494)
    assert list(pmc.read_package(shared_data / "pmc_samples.tar.gz")) == loose
    assert all(document.date and document.title and document.author for document in loose)
    assert not any("usepackage" in block for d in loose for block in (*d.abstract, *d.body))


BESIDE_SUPERSCRIPT = re.compile(r"\b\w*+\^[\w^]*|\^[\w^]*")
JOINED = {"italic", "bold", "sub", "sc", "underline", "named-content", "styled-content"}


def plain_text(element):
    """An independent extraction: another parser, and a space at every tag but a few."""
    if element.tag in ("tex-math", "alt-text"):
        return " "
    text = (element.text or "") + "".join(plain_text(c) + (c.tail or "") for c in element)
    if element.tag == "sup":
        return f"^{text}^"
    return text if element.tag in JOINED or "MathML" in element.tag else f" {text} "


def outermost_paragraphs(elements):
    for element in elements:
        yield from [element] if element.tag == "p" else outermost_paragraphs(element)


def words_of(text):
    return re.findall(r"[^\W_]+", text)


def test_samples_against_an_independent_extraction(samples):
    entities = {name.rstrip(";"): text for name, text in html5.items()} | {"Thetas": " "}
    total = lost = cited = 0
    altered, leaked = [], []
    for content, documents in samples.values():
        parser = ElementTree.XMLParser()
        parser.entity.update(entities)
        articles = ElementTree.fromstring(content, parser).iter("article")
        for element, document in zip(articles, documents, strict=True):
            text = " ".join(document.body)
            found = words_of(text)
            sequence = f" {' '.join(found)} "
            expected = Counter()
            for paragraph in outermost_paragraphs(element.findall("body")):
                # Whether a superscript is a word of its own is tested with small samples.
                runs = [words_of(run) for run in BESIDE_SUPERSCRIPT.split(plain_text(paragraph))]
                expected.update(word for run in runs for word in run)
                # A formula may be part of a word, as in NF-κB. All else must agree word for word.
                if paragraph.find(".//{*}math") is None:
                    altered += [run for run in runs if run and f" {' '.join(run)} " not in sequence]
            total, lost = total + expected.total(), lost + (expected - Counter(found)).total()
            for title in element.iterfind("back//ref//article-title"):
                cited += 1
                title = plain_text(title).strip()
                if (
                    len(title) > 40
                    and title in text
                    and title not in plain_text(element.find("body"))
                ):
                    leaked.append(title)
    assert total > 1_000_000 and cited > 10_000
    assert lost / total < 0.005, (lost, total)
    assert (altered, leaked) == ([], [])
