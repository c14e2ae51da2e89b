"""Small synthetic inputs, and the folder of those that are kept as files."""

import gzip
import io
import tarfile
from pathlib import Path

FAULTS = Path(__file__).parent.parent / "faults"
WORDS = [
    "stem",
    "cell",
    "cells",
    "NANOG",
    "Sox2",
    "liver",
    "TNF-α",
    "tnf alpha",
    "of",
    "the",
    "REST",
]


def random_date(rng, years=(2000, 2006)):
    parts = [rng.randint(*years), rng.choice([1, 2, 6, 12]), rng.choice([1, 15, 28])]
    return "-".join(f"{part:02}" for part in parts[: rng.randint(1, 3)])


def random_text(rng, most=8):
    chosen = rng.choices(WORDS, k=rng.randint(0, most))
    return "".join(word + rng.choice([" ", " ", "-", ", ", ". ", "_"]) for word in chosen).strip()


def random_records(rng, count, years=(2000, 2006), first_id=1):
    """Records with every field, in which topic words cluster so that some pairs are significant."""
    records = []
    for number in range(first_id, first_id + count):
        topic = rng.randrange(6)
        theme = [
            f"t{(topic + step) % 6}w{rng.randrange(3)}" for step in rng.choices([0, 0, 1], k=3)
        ]
        records.append(
            {
                "id": str(number),
                "date": random_date(rng, years) if rng.random() < 0.95 else None,
                "title": random_text(rng, 4),
                "abstract": [random_text(rng), " ".join(theme)],
                "body": [random_text(rng) for _ in range(rng.randrange(3))],
                "keywords": [random_text(rng, 2) for _ in range(rng.randrange(3))],
                "mesh": [random_text(rng, 2) for _ in range(rng.randrange(3))],
                "review": rng.random() < 0.2,
                "preprint": rng.random() < 0.1,
                "retracted": rng.random() < 0.1,
            }
        )
    return records


def article(pmid, title="", year=2001, *, version=1, pmcid=None, inside="", after=""):
    link = f'<ArticleId IdType="pmc">{pmcid}</ArticleId>' if pmcid else ""
    date = year if "<" in str(year) else f"<Year>{year}</Year>"
    return f"""<PubmedArticle><MedlineCitation><PMID Version="{version}">{pmid}</PMID>
    <Article><Journal><JournalIssue><PubDate>{date}</PubDate></JournalIssue><Title>J</Title>
    </Journal><ArticleTitle>{title}</ArticleTitle>{inside}</Article>{after}</MedlineCitation>
    <PubmedData><ArticleIdList>{link}</ArticleIdList></PubmedData></PubmedArticle>"""


def deletion(*versions):
    pmids = "".join(f'<PMID Version="{version}">{pmid}</PMID>' for pmid, version in versions)
    return f"<DeleteCitation>{pmids}</DeleteCitation>"


def article_set(*records):
    doctype = '<!DOCTYPE PubmedArticleSet SYSTEM "absent.dtd">'
    return f"{doctype}\n<PubmedArticleSet>{''.join(records)}</PubmedArticleSet>".encode()


def write_pubmed(path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    data = article_set(*records)
    path.write_bytes(gzip.compress(data, 1) if path.suffix == ".gz" else data)
    return path


def full_text(pmcid, body, pmid=None, year=2001):
    claim = f'<article-id pub-id-type="pmid">{pmid}</article-id>' if pmid else ""
    return f"""<article><front><article-meta><article-id pub-id-type="pmc">{pmcid}</article-id>
    {claim}<title-group><article-title>full text</article-title></title-group>
    <pub-date pub-type="epub"><year>{year}</year></pub-date></article-meta></front>
    <body><p>{body}</p></body></article>"""


def tar(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in members.items():
            data = content if isinstance(content, bytes) else content.encode()
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def write_package(path, members):
    path.write_bytes(gzip.compress(tar(members), 1))
    return path
