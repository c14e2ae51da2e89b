"""The stock ways to parse and index, on all cores and with nothing of litrank.

    python benchmarks/peer_build.py pubmed|pmc|xtract|index INPUTS OUTPUT

Each step but `index` prints the number of records that it wrote.
"""

import json
import os
import subprocess
import sys
import time
from functools import partial
from multiprocessing import Pool
from pathlib import Path

from peer_java import start_java

CORES = len(os.sched_getaffinity(0))
ARTICLES_A_TASK = 100
XTRACT = """
-mixed -pattern PubmedArticle -sep | -element MedlineCitation/PMID MedlineCitation/PMID@Version
PubDate/Year PubDate/Month PubDate/Day PubDate/Season PubDate/MedlineDate ArticleDate/Year
ArticleDate/Month ArticleDate/Day ArticleTitle AbstractText Journal/Title Keyword DescriptorName
PublicationType CommentsCorrections@RefType
-block PubmedData/ArticleIdList -subset ArticleId -if @IdType -equals doi -or @IdType -equals pmc
-element ArticleId
"""


def pubmed(output, path):
    import pubmed_parser

    records = (
        {
            "id": article["pmid"],
            "date": article["pubdate"].replace("-", ""),
            "contents": f"{article['title']} {article['abstract']}",
        }
        for article in pubmed_parser.parse_medline_xml(str(path), year_info_only=False)
    )
    return _write(output / f"{path.name}.jsonl", records)


def pmc(output, paths):
    import pubmed_parser

    def records():
        for path in paths:
            try:
                article = pubmed_parser.parse_pubmed_xml(str(path))
                body = pubmed_parser.parse_pubmed_paragraph(str(path), all_paragraph=True)
            except Exception as error:  # It fails in many ways on real articles.
                print(f"{path}: {error}", file=sys.stderr)
                continue
            texts = [article["full_title"], article["abstract"], *(each["text"] for each in body)]
            date = str(article["publication_year"])
            yield {"id": article["pmc"] or path.stem, "date": date, "contents": " ".join(texts)}

    return _write(output / f"{os.getpid()}-{time.monotonic_ns()}.jsonl", records())


def xtract(output, path):
    table = output / f"{path.name}.tsv"
    # isal, as litrank has it: zcat would add a fifth to the peer's time.
    unpack = [sys.executable, "-m", "isal.igzip", "-d", "-c", path]
    with subprocess.Popen(unpack, stdout=subprocess.PIPE) as xml, table.open("wb") as rows:
        subprocess.run(["xtract", *XTRACT.split()], stdin=xml.stdout, stdout=rows, check=True)
    return table.read_bytes().count(b"\n")


def index(inputs, output):
    """What `python -m pyserini.index.lucene` calls."""
    start_java()("io.anserini.index.IndexCollection").main(
        [
            *("-collection", "JsonCollection", "-generator", "DefaultLuceneDocumentGenerator"),
            *("-input", str(inputs), "-index", str(output), "-threads", str(CORES)),
            *("-storePositions", "-fields", "date"),
        ]
    )


def _write(path, records):
    with path.open("w") as stream:
        return sum(bool(stream.write(json.dumps(record) + "\n")) for record in records)


def main(step, inputs, output):
    inputs, output = Path(inputs), Path(output)
    output.mkdir(parents=True, exist_ok=True)
    if step == "index":
        index(inputs, output)
        return
    work = {"pubmed": pubmed, "pmc": pmc, "xtract": xtract}[step]
    paths = sorted(inputs.rglob("*.*xml*"), key=lambda path: -path.stat().st_size)
    paths = [path for path in paths if path.suffix != ".md5"]
    if step == "pmc":  # Small tasks keep all cores busy, here and in the indexer.
        paths = [paths[at : at + ARTICLES_A_TASK] for at in range(0, len(paths), ARTICLES_A_TASK)]
    with Pool(CORES) as pool:
        print(sum(pool.imap_unordered(partial(work, output), paths)))


if __name__ == "__main__":
    main(*sys.argv[1:])
