"""How often `rank --relations` agrees with lists of indications and side effects.

    python benchmarks/relation_quality.py DATA WORKSPACE [--held-out]

WORKSPACE has real abstracts, and the vocabularies of drugs and diseases. Half of the drugs, chosen
by a hash of their ids, are held out from development. A pair that is on both lists is left out.
"""

import argparse
import hashlib
import tempfile
from pathlib import Path

import pandas as pd
from name_quality import table


def is_held_out(drug):
    return hashlib.sha256(drug.encode()).digest()[0] % 2 == 1


def listed_pairs(data, workspace, folder, held_out):
    """The significant pairs that are on one of the lists, with their `kind` and `relation`."""
    pairs = pd.read_csv(data / "relations" / "pairs.tsv.gz", sep="\t")
    pairs = pairs[pairs["drug_id"].map(is_held_out) == held_out]
    pairs = pairs.drop_duplicates(["drug_id", "disease_id"], keep=False)
    (folder / "drugs.txt").write_text("\n".join(pairs["drug"].unique()))
    return with_relations(pairs, folder / "drugs.txt", workspace, folder)


def unrelated_pairs(data, workspace, folder):
    """The significant pairs with the paper's drugs that a model labelled as neither."""
    pairs = pd.read_csv(data / "relations" / "top20_judged.tsv", sep="\t")
    drugs = data / "lists" / "all_charlesdrugs.txt"
    return with_relations(pairs[pairs["kind"] == "N"], drugs, workspace, folder)


def with_relations(pairs, drugs, workspace, folder):
    (folder / "diseases.txt").write_text("\n".join(pairs["disease"].unique()))
    lists = ["--key-phrases", folder / "diseases.txt", "--targets", drugs]
    found = table("rank", *lists, "--relations", "-w", workspace)
    # Names that are one thing share a row.
    found = found.assign(drug=found["target"].str.split("|")).explode("drug")
    found = found.assign(disease=found["key_phrase"].str.split("|")).explode("disease")
    return pairs.merge(found, on=["drug", "disease"])


def share(part, whole):
    return f"{part.sum()} of {whole.sum()} ({part.sum() / whole.sum():.1%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--held-out", action="store_true", help="score the held-out half")
    parser.add_argument("--rows", type=Path, help="save the scored pairs here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        pairs = listed_pairs(options.data, options.workspace, Path(scratch), options.held_out)
        unrelated = unrelated_pairs(options.data, options.workspace, Path(scratch))["relation"]
    if options.rows:
        pairs.to_csv(options.rows, sep="\t", index=False)
    relation, kind = pairs["relation"], pairs["kind"]
    decided, right = relation.isin(["treats", "causes"]), relation == kind
    print("with a verdict:", share(decided, kind.notna()))
    print("right:", share(right, decided))
    print("causes found:", share(right & (kind == "causes"), kind == "causes"))
    print("causes right:", share(right & (kind == "causes"), relation == "causes"))
    print("neither, but with a relation:", share(unrelated != "", unrelated.notna()))


if __name__ == "__main__":
    main()
