"""Made-up papers and vocabularies, with something for every tab of the site."""

import json
from itertools import count

import pytest
import topics

import litrank

MARKUP = "<img src=x onerror=alert(1)>"
VOCABULARIES = {
    "drugs.tsv": "D1\ttrastuzumab|herceptin|ogivri\nD2\ttamoxifen\nD3\taspirin\nD4\tunheardol\n"
    "D5\tquinine|qualaquin\nD6\tparacetamol|acetaminophen\nD7\ttramadol\nD8\tether\n",
    "diseases.tsv": "M1\tbreast cancer|mammary carcinoma\nM2\tyellow fever\nM3\tbone loss\n"
    "M4\twound healing\n",
    "topics.obo": topics.obo(),
}
TITLES = {
    ("2001", "Herceptin treats breast cancer"): 14,
    ("2002", "Ogivri and breast cancer"): 6,
    ("2003", "Trastuzumab in breast cancer"): 11,
    ("2004", f"Tamoxifen and {MARKUP} for breast cancer"): 9,
    ("2005", "Tamoxifen and bone loss"): 12,
    ("2005", "Tamoxifen with tramadol"): 5,
    ("2008", "Tramadol for breast cancer"): 7,
    ("2008", "Tramadol"): 150,
    ("2002", "Aspirin"): 10,
    **{("2002", "other " * length): 120 for length in (3, 4, 5, 10, 11, 12)},
    ("2001", "Quinine in yellow fever"): 8,
    ("2003", "Qualaquin in yellow fever"): 7,
    ("2002", "Paracetamol in yellow fever"): 9,
    ("2004", "Acetaminophen in yellow fever"): 6,
}
RANKING = "#rank?key_phrase=breast+cancer&targets=drugs"


@pytest.fixture(scope="session")
def site_workspace(indexed):
    texts = [text for text, copies in TITLES.items() for _ in range(copies)]
    records = [{"id": f"s{n}", "date": d, "title": t} for n, (d, t) in enumerate(texts)]
    folder = indexed(records + topics.records())
    (folder / "vocabularies").mkdir(exist_ok=True)
    for name, text in VOCABULARIES.items():
        (folder / "vocabularies" / name).write_text(text)
    return folder


@pytest.fixture(scope="session")
def update(site_workspace):
    """Adds three papers on yellow fever, whose counts no test states."""
    numbers = count()

    def add():
        path = site_workspace.parent / f"update{next(numbers)}.jsonl"
        paper = {"date": "2003", "title": "Quinine in yellow fever"}
        lines = (json.dumps(paper | {"id": f"{path.stem}-{n}"}) for n in range(3))
        path.write_text("\n".join(lines))
        litrank.index(path, workspace=site_workspace, workers=1)

    return add
