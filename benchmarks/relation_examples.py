"""Labelled papers of a drug and a disease, as the sentences that hold both.

BioRED and BioCreative V's CDR were labelled at NCBI, and are in the public domain. The other labels
come from the subheadings that NLM's indexers gave, such as `chemically induced`.
"""

import csv
import gzip
import json
import tempfile
from collections import defaultdict
from itertools import product
from pathlib import Path
from typing import NamedTuple

import litrank
from litrank.base.question import Matching
from litrank.indexing.search.scope import whole_index
from litrank.terms.names.lookup import Vocabularies
from litrank.terms.names.passages import Mark, shared_sentences, split_marked

_BIORED = {"Negative_Correlation": "T", "Positive_Correlation": "C", "Association": "TCN"}


class Example(NamedTuple):
    source: str
    is_test: bool
    drug: str
    allowed: str
    """The labels that would be right: T for treats, C for causes and N for neither."""
    sentences: list


def examples(data, nlm_files):
    biored, cdr = (_records(data / "relations" / f"{name}.jsonl.gz") for name in ("biored", "cdr"))
    tests = {each["id"] for each in biored + cdr if each["split"] == "test"}
    in_biored = {each["id"] for each in biored}
    found = [
        *_of_records("BioRED", biored, tests, _BIORED, "N"),
        # CDR marks only causes, so any other pair may be a treatment.
        *_of_records(
            "CDR", [each for each in cdr if each["id"] not in in_biored], tests, {"CID": "C"}, "TN"
        ),
        *_of_subheadings(data, nlm_files),
    ]
    return [each for each in found if each.sentences and each.allowed != "TCN"]


def _records(path):
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines]


def _of_records(source, records, tests, labels, otherwise):
    for record in records:
        spans = {"C": defaultdict(list), "D": defaultdict(list)}
        for start, end, kind, name in record["mentions"]:
            if kind in spans:
                spans[kind][name].append((start, end))
        related = {frozenset(pair): labels.get(kind, "N") for kind, *pair in record["relations"]}
        text, cut = record["text"], record["ntitle"]
        for drug, disease in product(spans["C"], spans["D"]):
            marks = [Mark(*span, 0) for span in spans["C"][drug]]
            marks += [Mark(*span, 1) for span in spans["D"][disease]]
            sentences = [
                *split_marked("title", text[:cut], [mark for mark in marks if mark.end <= cut]),
                *split_marked(
                    "abstract",
                    text[cut:],
                    [Mark(a - cut, z - cut, query) for a, z, query in marks if a >= cut],
                ),
            ]
            with_both = [each for each in sentences if len(each.queries) == 2]
            allowed = related.get(frozenset((drug, disease)), otherwise)
            yield Example(source, record["id"] in tests, drug, allowed, with_both)


def _of_subheadings(data, nlm_files):
    """These have no marked mentions, so litrank finds them."""
    with tempfile.TemporaryDirectory() as scratch:
        later = Path(scratch, "later.jsonl")
        with later.open("w") as corpus:
            for each in _records(data / "relations" / "medline_1985on.jsonl.gz"):
                print(json.dumps({k: each[k] for k in ("id", "title", "abstract")}), file=corpus)
        litrank.index([*nlm_files, later], workspace=f"{scratch}/workspace")
        with litrank.open(f"{scratch}/workspace") as index:
            with index.opened.commits.searcher() as searcher:
                papers = {paper.id: paper for paper in whole_index(searcher).documents()}
            queries, lists = {}, index.opened.lists
            for name in ("mesh_chemicals.tsv.gz", "mesh_diseases.tsv.gz"):
                content = lists.files.content(data / "vocabularies" / name)
                terms = lists.parsed(content, None, Matching(), Vocabularies()).terms
                queries |= {id: terms.query(at) for at, id in enumerate(terms.ids)}
    with gzip.open(data / "relations" / "subheading_labels.tsv.gz", "rt") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            pair = [queries.get(row["drug_id"]), queries.get(row["disease_id"])]
            if row["pmid"] in papers and None not in pair:
                sentences = shared_sentences(papers[row["pmid"]], pair, ("title", "abstract"))
                is_test = row["split"] == "test"
                yield Example("subheadings", is_test, row["drug_id"], row["label"], sentences)
