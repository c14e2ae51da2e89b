"""What a vocabulary matches in real papers, as excerpts to read.

    python benchmarks/name_matches.py names genes -w WORKSPACE
    python benchmarks/name_matches.py random drugs -w WORKSPACE --seed 7
    python benchmarks/name_matches.py top diseases -w WORKSPACE --topics sepsis "soil erosion"

`names` lists the names that most documents count with. Those that mislead belong in terms/data/.
`random` draws pairs of an entry and a document, and `top` shows each topic's best hits.

The manual's figures are for these topics: cystic fibrosis, glaucoma, multiple myeloma, polycystic
ovary syndrome, preterm birth, hemodialysis, atopic dermatitis, bariatric surgery, sarcoidosis, lung
transplantation, Arabidopsis, soil, wastewater, aquaculture and yeast.
"""

import argparse
import random

import numpy as np
from msgspec.structs import replace

import litrank
from litrank.base.question import Selection
from litrank.open_index.inquiry import ask
from litrank.terms.names.passages import marked_sentences
from litrank.terms.names.queries import ENOUGH, Thing


def documents_of(scope, terms, *, by_label=False):
    sets = scope.documents_of(terms, by_label=by_label)
    return {at: sets[at].tolist() for at in np.flatnonzero(sets.sizes).tolist()}


def frequent_names(inquiry, terms, options, draw):
    by_label = documents_of(inquiry.scope, terms, by_label=True)
    rows = []
    for position, documents in documents_of(inquiry.scope, terms).items():
        names, first = terms.query(position).names, terms.label_starts[position]
        for at, name in enumerate(names):
            if own := by_label.get(first + at) if len(names) > 1 else documents:
                forms = tuple(replace(form, weight=ENOUGH) for form in name.forms)
                alone = Thing((replace(name, forms=forms),))
                rows.append((f"{terms.names[position]}\t{name.label}\t{name.rule}", alone, own))
    return sorted(rows, key=lambda row: -len(row[2]))[: options.rows or 3000]


def random_matches(inquiry, terms, options, draw):
    found = documents_of(inquiry.scope, terms)
    pairs = [(position, number) for position in found for number in found[position]]
    chosen = draw.sample(pairs, options.rows or 300)
    return [(terms.names[at], terms.query(at), [number]) for at, number in chosen]


def top_hits(inquiry, terms, options, draw):
    rows = []
    for topic in options.topics:
        hits = litrank.rank(topic, targets=options.vocabulary, workspace=options.workspace)
        papers = inquiry.scope.matching(inquiry.term("key_phrase", topic).query(0))
        for hit in hits.head(options.rows or 20).itertuples():
            at = terms.ids.index(hit.target_id)
            joint = np.flatnonzero(papers.matching(terms.query(at)).mask).tolist()
            rows.append((f"{topic}\t{hit.target}\t{hit.matched_as}", terms.query(at), joint))
    return rows


def excerpt(document, query, fields, width):
    sentence = marked_sentences(document, [query], fields)[0]
    text, (start, end, _) = sentence.text, sentence.marks[0]
    return f"{text[:start][-width:]}«{text[start:end]}»{text[end:][:width]}"


def main():
    views = {"names": frequent_names, "random": random_matches, "top": top_hits}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("view", choices=views)
    parser.add_argument("vocabulary")
    parser.add_argument("-w", "--workspace")
    parser.add_argument("--topics", nargs="+", default=[])
    parser.add_argument("--rows", type=int)
    parser.add_argument("--excerpts", type=int, default=3, help="for each row")
    parser.add_argument("--width", type=int, default=60, help="characters around a match")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    draw = random.Random(options.seed)
    with litrank.open(options.workspace) as index, ask(index.opened, "rank", Selection()) as asked:
        terms = asked.terms("targets", options.vocabulary, None)
        for heading, query, numbers in views[options.view](asked, terms, options, draw):
            some = draw.sample(numbers, min(len(numbers), options.excerpts))
            documents = asked.searcher.documents(np.array(some, int))
            excerpts = (
                excerpt(each, query, asked.scope.fields, options.width) for each in documents
            )
            print(len(numbers), heading, *excerpts, sep="\t")


if __name__ == "__main__":
    main()
