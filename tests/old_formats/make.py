"""Makes format_N.tar.gz from synthetic inputs. Run it with the Python of the release that wrote N.

The argument is an empty folder, whose path the workspaces will hold.
"""

import json
import random
import sys
import tarfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "support"))

from samples import (  # noqa: E402
    article,
    deletion,
    full_text,
    random_records,
    random_text,
    write_package,
    write_pubmed,
)

import litrank  # noqa: E402

TERMS = ["stem cell", "nanog", "liver", "tnf alpha", "rest", "full text", "of the", "revised"]
LITERAL = {} if litrank.__version__ == "0.1.0" else {"literal": True}
QUESTIONS = [
    {},
    {"until": "2003"},
    {"since": "2002-06"},
    {"fields": "body"},
    {"exclude": "reviews"},
]


def write_inputs(folder, rng):
    def citations(pmids, word=""):
        return [
            article(
                pmid,
                f"{word} {random_text(rng)}",
                rng.randint(2000, 2005),
                pmcid=f"PMC{pmid}" if pmid % 4 == 0 else None,
            )
            for pmid in pmids
        ]

    def text(number, pmid=None):
        return full_text(number, random_text(rng), pmid, rng.randint(2000, 2005))

    write_pubmed(folder / "pubmed25n0001.xml.gz", *citations(range(1, 41)))
    second_version = article(7, "revised liver", 2005, version=2)
    gone = deletion((3, 1), (8, 1), (9, 1), (99, 1))
    revised = citations(range(30, 46), "revised")
    write_pubmed(folder / "pubmed25n0002.xml.gz", *revised, second_version, gone)
    write_pubmed(folder / "pubmed25n0003.xml.gz", *citations([9]), deletion((7, 2)))
    write_pubmed(folder / "efetch.xml", *citations([1, 50, 51]))
    for name, numbers in (("baseline.2025-06-01", (4, 8, 12, 70)), ("incr.2025-07-01", (12, 71))):
        members = {f"PMC{number}.xml": text(number) for number in numbers} | {"PMC5.xml": "<art"}
        write_package(folder / f"oa_comm_xml.{name}.tar.gz", members)
    (folder / "loose").mkdir()
    for number, pmid in ((16, None), (70, None), (72, 2), (73, None)):
        (folder / "loose" / f"PMC{number}.xml").write_text(text(number, pmid))
    (folder / "loose" / "PMC74.xml").write_text(text(74)[:-20])
    for name in ("a.jsonl", "b.jsonl"):
        records = random_records(rng, 25) + random_records(rng, 1)
        (folder / name).write_text("".join(json.dumps(record) + "\n" for record in records))
    rows = (f"{pmid},0{pmid % 9 + 1}/02/2004,{random_text(rng)!r}" for pmid in (3, 60, 61, 62))
    (folder / "notes.csv").write_text("\n".join(["key,date,note", *rows]).replace("'", '"'))


def write_tables(folder):
    """Records that later releases join in other ways. Each text has a word of its own."""
    folder.mkdir()
    rows = (f"{n},10.1000/{n // 4},2020,passage word{n}" for n in range(1, 6))
    (folder / "passages.csv").write_text("\n".join(["id,doi,year,text", *rows]))
    rows = (f"{n},10.1000/book,2019,chapter word{n}" for n in range(6, 9))
    (folder / "chapters.csv").write_text("\n".join(["id,doi,year,title", *rows]))
    for name, text in (("first", "word9"), ("second", "word10")):
        row = f"{name},1998,Vitamin D and falls in older women: a randomised trial,{text}"
        (folder / f"{name}.csv").write_text(f"id,year,title,text\n{row}\n")


def main(root):
    inputs, workspace = root / "inputs", root / "workspace"
    write_inputs(inputs, random.Random(1))
    litrank.index(inputs / "pubmed25n0002.xml.gz", workspace=workspace)
    options = {"id_column": "key", "text_columns": "note", "date_order": "day-first"}
    litrank.index(inputs / "notes.csv", pmids=True, workspace=workspace, **options)
    documents = litrank.index(inputs, workspace=workspace)
    counts = [
        [term, question, litrank.count(term, workspace=workspace, **question, **LITERAL)]
        for term in TERMS
        for question in QUESTIONS
    ]
    write_tables(root / "tables")
    of_tables = litrank.index(root / "tables", workspace=root / "of-tables")
    stated = {"root": str(root), "documents": documents, "of_tables": of_tables, "counts": counts}
    (root / "counts.json").write_text(json.dumps(stated))

    number = json.loads((workspace / "format.json").read_text())["format"]
    with tarfile.open(HERE / f"format_{number}.tar.gz", "w:gz") as archive:
        for name in ("inputs", "workspace", "of-tables", "counts.json"):
            archive.add(root / name, name)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
