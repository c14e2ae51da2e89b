"""Whole NLM files and other people's samples. Skipped where they are absent."""

import gzip
import html
import json
import random
import re
import tarfile
from xml.etree import ElementTree

import name_quality
import pytest
from lxml import etree
from oracle import Scan, counts_of, words
from scipy.stats import fisher_exact

import litrank
from litrank.indexing.lucene.jvm import lucene, open_directory
from litrank.ingesting.readers.pubmed_text import text_of


def jsonl(path):
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines]


@pytest.fixture(scope="module")
def workspace(nlm_files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nlm")
    assert litrank.index(nlm_files, workspace=folder) == 50_783
    return folder


def text_in(element):
    """The text. Where there is markup, the reader says where its spaces go, but nothing more."""
    text = "".join(element.itertext()).strip()
    if not len(element) and not re.search(r"&#?\w+;|</\w", text):
        return text
    spaced = text_of(etree.fromstring(ElementTree.tostring(element).rpartition(b">")[0] + b">"))
    unescaped = re.sub(r"</?[a-z:]+>", "", html.unescape(html.unescape(text)))
    assert "".join(spaced.split()) == "".join(unescaped.split())
    return spaced


@pytest.fixture(scope="module")
def scan(nlm_files):
    """The two files as the standard library reads them."""
    papers = {}
    for path in sorted(nlm_files.glob("*.xml.gz")):
        with gzip.open(path) as stream:
            for _, record in ElementTree.iterparse(stream):
                if record.tag != "PubmedArticle":
                    continue
                citation = record.find("MedlineCitation")

                def texts(where, citation=citation):
                    return list(filter(None, map(text_in, citation.findall(where))))

                version = int(citation.find("PMID").get("Version"))
                printed = texts("Article/Journal/JournalIssue/PubDate/*")[0].split()
                years = [next(word[:4] for word in printed if word[:4].isdigit())]
                electronic = texts("Article/ArticleDate/Year")
                years += record.findtext("PubmedData/History/*[@PubStatus='pubmed']/Year").split()
                if electronic and citation.find("Article").get("PubModel").endswith("eCollection"):
                    del years[0]
                title = [t for t in texts("Article/ArticleTitle") if t != "[Not Available]."]
                paper = {
                    "date": electronic[0]
                    if electronic and version > 1
                    else min(years + electronic),
                    "title": title or texts("Article/VernacularTitle"),
                    "abstract": texts("Article/Abstract/AbstractText")
                    or texts("OtherAbstract[@Language='eng']/AbstractText"),
                }
                papers.setdefault(citation.findtext("PMID"), {})[version] = paper
                record.clear()
    return Scan(versions[max(versions)] for versions in papers.values())


@pytest.mark.parametrize("window", [{}, {"since": 1978, "until": 2020}])
@pytest.mark.parametrize(
    ("name", "key"), [("all_tfs.txt", "stem cell"), ("all_charlesdrugs.txt", "hypoglycemia")]
)
def test_the_papers_lists_equal_a_scan_and_scipy(shared_data, workspace, scan, name, key, window):
    path = shared_data / "lists" / name
    ranking = litrank.rank(key, path, all=True, literal=True, workspace=workspace, **window)
    targets = [line.strip() for line in path.read_text().splitlines()]
    assert counts_of(ranking) == scan.counts(targets, key, **window)
    for (joint, target, phrase, total), rows in ranking.groupby(list(ranking.columns[2:6])):
        table = [[joint, target - joint], [phrase - joint, total - target - phrase + joint]]
        expected = fisher_exact(table, alternative="greater").pvalue
        assert rows["p_value"].to_numpy() == pytest.approx(expected, rel=1e-9, abs=0)


def test_phrases_from_the_text_equal_a_scan_and_plain_lucene(workspace, scan):
    rng = random.Random(4)
    texts = [
        words(record["abstract"][0])
        for record in rng.sample(scan.records, 300)
        if record["abstract"]
    ]
    phrases = sorted({" ".join(text[3 : 3 + rng.randint(1, 3)]) for text in texts if text[3:]})
    ranking = litrank.rank(
        "sars cov 2", phrases, until=2020, all=True, literal=True, workspace=workspace
    )
    assert counts_of(ranking) == scan.counts(phrases, "sars cov 2", until=2020)
    searcher = lucene("search.IndexSearcher")(
        lucene("index.DirectoryReader").open(open_directory(workspace / "index")).getContext()
    )
    parser = lucene("queryparser.classic.QueryParser")(
        "contents", lucene("analysis.core.WhitespaceAnalyzer")()
    )
    for row in ranking.itertuples():
        query = parser.parse(f'+"{row.target}" +date:[1000 TO 2020-12-31]')
        assert searcher.count(query) == row.target_count


def test_every_pubmed_sample_is_read(shared_data, tmp_path):
    with tarfile.open(shared_data / "pubmed_samples.tar.gz") as archive:
        archive.extractall(tmp_path / "in", filter="data")
    litrank.index(tmp_path / "in", workspace=tmp_path / "workspace")
    assert len(litrank.info(workspace=tmp_path / "workspace")["inputs"]) == 235  # And 2 copies.


def test_every_pmc_sample_is_read(shared_data, tmp_path):
    with tarfile.open(shared_data / "pmc_samples.tar.gz") as archive:
        archive.extractall(tmp_path / "in", filter="data")
    assert litrank.ingest(tmp_path / "in", workspace=tmp_path / "workspace") == 494
    assert not (tmp_path / "workspace" / "skipped.tsv").exists()


def test_diabetes_treatments_lead_for_hypoglycemia(shared_data, tmp_path):
    assert litrank.index(shared_data / "abstracts.jsonl.gz", workspace=tmp_path) == 50_198
    drugs = shared_data / "lists" / "all_charlesdrugs.txt"
    top = litrank.rank("hypoglycemia", drugs, top=10, workspace=tmp_path)["target"]
    assert top.str.contains("INSULIN|GLI|GLY|PREMEAL|METFORMIN|TIDE|LANTUS|AMIDE").sum() >= 8, list(
        top
    )


@pytest.mark.parametrize(
    ("title", "least"), [("protein-coding genes", 0.80), ("diseases", 0.66), ("chemicals", 0.84)]
)
def test_names_are_found_as_people_labelled_them(shared_data, tmp_path, title, least):
    kind, vocabulary = name_quality.vocabularies(shared_data, tmp_path)[title]
    records, found = name_quality.mentions(shared_data, tmp_path, kind, vocabulary)
    assert name_quality.scores(records, found)[2] >= least
