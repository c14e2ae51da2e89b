"""Every `sh` and `python` block of the manual is run, with downloads from a loopback mirror."""

import gzip
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import reference
from conftest import ROOT
from mirror import Mirror
from samples import article, article_set, full_text

import litrank

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
ONTOLOGY = "format-version: 1.2\n\n[Term]\nid: GO:0006915\nname: apoptosis\n"
# These two would run this very test again, and an hour of benchmarks.
SHORTENED = {
    "make test": "make test OPTIONS=tests/project/test_layers.py",
    "make bench": "make bench OPTIONS=--help",
}


@pytest.fixture(scope="module")
def mirror():
    topics = ["NANOG in the embryonic stem cell", "GATA4 cardiomyocyte", "HNF4A hepatocyte"]
    topics += ["insulin hypoglycemia", "apoptosis in schizophrenia", "IL-13 in asthma"]
    with Mirror() as mirror:
        for number, part in enumerate(["baseline", "baseline", "updatefiles"], 1):
            year = 2001
            if part == "updatefiles":  # A back-test needs later papers with a new tie.
                year, topics[4] = 2015, "GATA4 and apoptosis in schizophrenia"
            records = (article(number * 1000 + n, topics[n % 6], year) for n in range(120))
            mirror.add_pubmed(
                f"pubmed26n{number:04}.xml.gz", gzip.compress(article_set(*records)), part
            )
        mirror.add_pmc("PMC1790863", full_text(1790863, "A body.").encode())
        mirror.add_vocabularies()
        mirror.add_go(ONTOLOGY.encode())
        mirror.add_list("all_tfs.txt", b"NANOG\nGATA4\nHNF4A\nREST\n")
        mirror.add_list("all_charlesdrugs.txt", b"INSULIN\nASPIRIN\n")
        yield mirror


@pytest.fixture(scope="module")
def clone(tmp_path_factory, nlm_files):
    """A copy of the project under an odd path, with this environment standing in for its own."""
    folder = tmp_path_factory.mktemp("manual") / "my clöne"
    for name in ("benchmarks", "configs", "demo", "requirements", "tests", "docs"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("litrank", "base", "index", "ingest", "link", "rank", "report", "terms", "web"):
        (folder / name).symlink_to(ROOT / name)
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy2(ROOT / name, folder)
    shutil.copytree(nlm_files, folder / "data" / "demo")
    (folder / ".venv").mkdir()
    for name in ("bin", "lib", "pyvenv.cfg"):
        (folder / ".venv" / name).symlink_to(Path(sys.prefix, name))
    for stamp in ("installed", "with-test", "with-cluster", "with-mcp", "with-bench"):
        (folder / ".venv" / stamp).touch()
    return folder


@pytest.mark.parametrize(
    "path", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name
)
def test_the_commands_of_a_page_run(path, clone, mirror, tmp_path):
    script = [". .venv/bin/activate"]
    for language, block in BLOCK.findall(path.read_text()):
        script.append(block if language == "sh" else f"python - <<'END'\n{block}END")
    text = re.sub(
        rf"(?m)^({'|'.join(SHORTENED)})\b.*", lambda found: SHORTENED[found[1]], "\n".join(script)
    )
    environment = {
        name: value for name, value in os.environ.items() if name in ("PATH", "HOME", "LANG")
    }
    result = subprocess.run(
        ["bash", "-exo", "pipefail", "-c", text],
        cwd=clone,
        env=environment | mirror.environment(tmp_path),
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stderr[-3000:]
    if path.name == "serving.md":
        assert '{"count":106,' in result.stdout
        assert '"target":"remdesivir"' in result.stdout
    if path.name == "guide.md":
        # The guide fetches two of the three files, and the README, if it ran first, all of them.
        assert re.search(r"\n1\tIL13\t(40\t40\t40\t240|60\t60\t60\t360)\t", result.stdout)


def test_the_reference_is_current():
    assert reference.PATH.read_text() == reference.render(), "run tests/support/reference.py"
    functions = {name for name in litrank.__all__ if name[0].islower()}
    assert set(re.findall(r"^## ([a-z_]+)$", reference.render(), re.MULTILINE)) == functions


@pytest.mark.parametrize("path", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(path):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text()):
        target = path.parent / name if name else path
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
