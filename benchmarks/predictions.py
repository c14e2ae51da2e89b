"""How well `discover` predicts: the shipped back-test four ways, and Raynaud's disease.

    python benchmarks/predictions.py DATA NLM_FILE --workspace ABSTRACTS

DATA holds swanson.jsonl.gz and abstracts.jsonl.gz, and NLM_FILE is pubmed20n0014.xml.gz. The
workspace holds real abstracts and the three downloaded vocabularies.
"""

import argparse
import gzip
import json
import logging
import shutil
import tempfile
from itertools import product
from pathlib import Path

import litrank

ROOT = Path(__file__).parent.parent


def back_tests(workspace, folder):
    shipped = (ROOT / "configs" / "diseases.toml").read_text()
    with litrank.open(workspace) as index:
        for targets, until in product(("genes", "drugs"), (2005, 2010)):
            config = shipped.replace('"genes"', f'"{targets}"').replace("= 2010", f"= {until}")
            (folder / "test.toml").write_text(config)
            print(f"\n{targets}, up to {until}", flush=True)
            litrank.save(index.reproduce(folder / "test.toml"), format="table")


def raynaud(data, nlm_file, vocabularies, folder):
    with gzip.open(data / "abstracts.jsonl.gz", "rt") as lines:
        early = [line for line in lines if json.loads(line)["date"] < "1986"]
    (folder / "early.jsonl").write_text("".join(early))
    files, workspace = [data / "swanson.jsonl.gz", nlm_file, folder / "early.jsonl"], folder / "w"
    litrank.index(files, pmids=True, workspace=workspace)
    lists = ROOT / "demo" / "swanson"

    def report(name, via):
        for test, novel in product(("adjusted", "fisher"), (False, True)):
            options = {"until": 1985, "test": test, "novel": novel, "workspace": workspace}
            found = litrank.discover("raynaud|raynauds", via, lists / "substances.txt", **options)
            row = found[found["target"].str.startswith("fish oil")].filter(["rank", "via"])
            print(f"{name}, {test}, {novel=}, of {len(found)}:", *row.to_numpy(), flush=True)

    report("terms found in its papers", None)
    shutil.copytree(vocabularies, workspace / "vocabularies", dirs_exist_ok=True)
    report("the vocabularies", None)
    report("physiology.txt", lists / "physiology.txt")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("nlm_file", type=Path)
    parser.add_argument("--workspace", type=Path, required=True)
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as scratch:
        back_tests(options.workspace, Path(scratch))
        raynaud(options.data, options.nlm_file, options.workspace / "vocabularies", Path(scratch))


if __name__ == "__main__":
    main()
