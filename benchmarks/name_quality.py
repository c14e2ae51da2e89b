"""How well names are matched, on abstracts that people have labelled.

    python benchmarks/name_quality.py DATA [--held-out] [--workspace ABSTRACTS]

DATA holds names/ and vocabularies/. Every question goes through the command line.
A third of the labelled abstracts, chosen by a hash of their ids, is held out from development.
"""

import argparse
import gzip
import io
import json
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

import pandas as pd

ALL_GENES = "Homo_sapiens.gene_info.gz"


def litrank(*arguments):
    command = [sys.executable, "-m", "litrank", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def table(*arguments):
    text = io.StringIO(litrank(*arguments))
    return pd.read_csv(text, sep="\t", keep_default_na=False, dtype={"target_id": str})


def protein_coding(data, folder):
    with gzip.open(data / "vocabularies" / ALL_GENES, "rt") as lines:
        kept = [line for line in lines if line[0] == "#" or "\tprotein-coding\t" in line]
    (folder / "coding.gene_info").write_text("".join(kept))
    return folder / "coding.gene_info"


def vocabularies(data, folder):
    """For each title, the labelled abstracts that score a vocabulary, and its file."""
    published = data / "vocabularies"
    return {
        "protein-coding genes": ("genes", protein_coding(data, folder)),
        "all genes": ("genes", published / ALL_GENES),
        "diseases": ("diseases", published / "mesh_diseases.tsv.gz"),
        "chemicals": ("chemicals", published / "mesh_chemicals.tsv.gz"),
    }


def mentions(data, folder, kind, vocabulary):
    """The labelled records, and the (id, entry) pairs that litrank finds in them."""
    with gzip.open(data / "names" / f"{kind}.jsonl.gz") as lines:
        records = [json.loads(line) for line in lines]
    # Each paper's id is made a word of its own, so that one matrix gives every match.
    with (folder / f"{kind}.jsonl").open("w") as corpus:
        for each in records:
            blocks = [each["abstract"], f"paper {each['id']}"]
            print(
                json.dumps({"id": each["id"], "title": each["title"], "abstract": blocks}),
                file=corpus,
            )
    (folder / "keys.txt").write_text("".join(f"paper {each['id']}\n" for each in records))
    workspace = ["-w", folder / kind]
    litrank("index", folder / f"{kind}.jsonl", *workspace)
    options = ["--p-value", 1, *["--plurals"] * (kind != "genes"), *workspace]
    found = table("rank", "--key-phrases", folder / "keys.txt", "--targets", vocabulary, *options)
    return records, found.assign(paper=found["key_phrase"].str.removeprefix("paper "))


def is_held_out(paper):
    return zlib.crc32(paper.encode()) % 3 == 0


def scores(records, found):
    """Precision, recall and F1 over the (abstract, entry) pairs of these records."""
    true = {(each["id"], name) for each in records for name in each["names"]}
    papers = {each["id"] for each in records}
    ours = {
        pair for pair in zip(found["paper"], found["target_id"], strict=True) if pair[0] in papers
    }
    both = len(ours & true)
    return both / len(ours), both / len(true), 2 * both / (len(ours) + len(true))


def curated_hits(data, folder, workspace, genes):
    curated = pd.read_csv(data / "names" / "disease_genes.tsv", sep="\t")
    (folder / "diseases.txt").write_text("\n".join(curated["disease"].unique()))
    options = ["--targets", genes, "--test", "fisher", "-w", workspace]
    hits = table("rank", "--key-phrases", folder / "diseases.txt", *options)
    known = hits.merge(curated, left_on=["key_phrase", "target"], right_on=["disease", "gene"])
    return f"{len(hits)} significant, {len(known)} curated ({len(known) / len(hits):.1%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--held-out", action="store_true", help="also score the held-out third")
    parser.add_argument("--workspace", type=Path, help="real abstracts, for the curated genes")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        data, folder = options.data, Path(scratch)
        for title, (kind, vocabulary) in vocabularies(data, folder).items():
            records, found = mentions(data, folder, kind, vocabulary)
            parts = {
                "development": [each for each in records if not is_held_out(each["id"])],
                "held out": [each for each in records if is_held_out(each["id"])],
                "all": records,
            }
            for part in parts if options.held_out else ["development"]:
                figures = "precision {:.3f}, recall {:.3f}, F1 {:.3f}".format(
                    *scores(parts[part], found)
                )
                print(f"{title}, {part}, {len(parts[part])} abstracts: {figures}")
        if options.workspace:
            print(
                "curated genes:",
                curated_hits(data, folder, options.workspace, folder / "coding.gene_info"),
            )


if __name__ == "__main__":
    main()
