"""Tags, entities and ids as they are written inside values."""

import pytest

from litrank.ingesting.corpus.document import parse_doi, parse_pmid
from litrank.ingesting.readers.markup import plain_text


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("<h4>Aim</h4>Loss of H<sub>2</sub>S raises IL-1&#946;", "Aim Loss of H2S raises IL-1β"),
        ("&lt;i&gt;Xenopus&lt;/i&gt; TNF-&amp;#x3b1; &amp; TGF-&bgr;", "Xenopus TNF-α & TGF-β"),
        ('<jats:p>CO<inf>2</inf></jats:p><P class="x">rose<br/>fast</P>', "CO2 rose fast"),
        (
            "Kras<sup>G12D</sup>mice got rapamycin<sup>3,4</sup>.",
            "Kras G12D mice got rapamycin 3,4.",
        ),
        ("Ca<sup>2+</sup>, CD4<sup>+</sup>, kg/m<sup>2</sup>", "Ca2+, CD4+, kg/m2"),
        ("the 5<sup>th</sup> scan with<sup>18</sup>F", "the 5th scan with 18F"),
        ("10<sup>6</sup> cells, an open<sup>tag", "10 6 cells, an opentag"),
    ],
)
def test_tags_and_entities_are_markup(written, plain):
    assert plain_text(written) == plain


@pytest.mark.parametrize(
    "text", ["p<0.05 and n>3", "a<b and c>d", "<LOD or >ULN", "R&D; A&E &micro", "the <gene> tag"]
)
def test_other_signs_are_text(text):
    assert plain_text(text) == text


def test_pmids():
    for written in ("123", " 0123 ", "PMID: 123", "123.0", "https://pubmed.ncbi.nlm.nih.gov/123/"):
        assert parse_pmid(written) == "123"
    for written in ("", "0", "PMC123", "12.5", "١٢٣", "1" * 10):
        assert parse_pmid(written) is None


def test_dois():
    for written in ("10.1/A(1)", "doi: 10.1/A(1)", "https://dx.doi.org/10.1/A%281%29"):
        assert parse_doi(written) == "10.1/A(1)"
    for written in ("", "NA", "10.1", "S0140-6736(20)30183-5"):
        assert parse_doi(written) is None
