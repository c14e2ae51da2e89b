"""Links as one self-contained page: the ontology's tree, and the abstracts under each term."""

import re
from bisect import bisect
from itertools import pairwise

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from litrank.base.errors import notice
from litrank.linking.collection import MATCHES, Collection
from litrank.linking.explanation import (
    contributing_stems,
    informative_terms,
    matching_stems,
    rolled_up_counts,
    supporting_labels,
)
from litrank.linking.linker import Linker, rounded
from litrank.linking.ontology import NAME, RELATED, Ontology
from litrank.linking.selection import Links, ranks_in_rows
from litrank.linking.support import NAMED
from litrank.linking.words import Matrix, Numbers
from litrank.report.methods import methods_of
from litrank.report.sections import Section
from litrank.report.templating import render
from litrank.report.term_search import LETTERS, other_forms, searched_labels
from litrank.terms.text.tokens import tokenize

MOST_LINKS = 200_000

_INFORMATIVE_TERMS = 40
_ONTOLOGIES = {"GO": "the Gene Ontology", "HP": "the Human Phenotype Ontology"}
"""By the prefix of their ids, since an OBO file need not have a title."""
_WORD = re.compile(r"(?:[^\W_ʼ]|[\u0300-\u036f\xad\u200b-\u200d\u2060\ufeff∆])+")


def browse(section: Section) -> bytes:
    assert section.linked
    linker, links = section.linked
    if len(section.rows) < len(links.terms):  # Some rows were filtered out.
        tables = linker.table(links), section.rows
        made, left = (pd.MultiIndex.from_frame(table[["go_id", "id"]]) for table in tables)
        links = links.take(made.isin(left))
    with threadpool_limits(1, "blas"):  # The number of threads changes the last digits.
        data = _data(linker, links)
    return render(
        "browse.html",
        provenance=section.record,
        methods=methods_of(section),
        ontology=_name(linker.collection.ontology, section.record["ontology"]["file"]),
        links=len(links.terms),
        linked_terms=len(np.unique(links.terms)),
        data=data,
    )


def _name(ontology: Ontology, file: str) -> str:
    """Any other goes by the name that it has as a vocabulary."""
    prefix, *others = {id.partition(":")[0] for id in ontology.ids}
    return _ONTOLOGIES.get("" if others else prefix, file.partition(".")[0])


def _data(linker: Linker, links: Links) -> dict[str, object]:
    """What `browse.js` shows. Terms and documents refer to each other by their places in it."""
    collection, ontology = linker.collection, linker.collection.ontology
    counts = rolled_up_counts(linker, links)
    terms = np.flatnonzero(counts)
    own_counts = np.bincount(links.terms, minlength=len(counts))
    informative = informative_terms(linker, links, counts, _INFORMATIVE_TERMS)
    listed = _listed(links, own_counts)
    documents, document_places = np.unique(listed.documents, return_inverse=True)
    reasons, reason_places = _reasons(linker, listed)
    rows = list(
        zip(
            document_places.tolist(),
            listed.scores.astype(float).round(3).tolist(),
            rounded(listed.p_values).tolist(),
            collection.matches(listed.terms, listed.documents).tolist(),
            contributing_stems(linker, listed),
            reason_places,
            strict=True,
        )
    )
    starts, ends = (np.searchsorted(listed.terms, terms, side) for side in ("left", "right"))
    children = _columns(ontology.children[terms][:, terms])
    own_stems = _columns(collection.label_counts(ontology.label_kinds != RELATED)[terms])
    papers = [collection.documents[number] for number in documents]
    labels = [searched_labels(_labels(ontology, term)) for term in terms.tolist()]
    words = {word for own in labels for label in own for word in label.split()}
    return {
        "matches": MATCHES,
        "reasons": reasons,
        "letters": LETTERS,
        "forms": other_forms(words, ontology.tokens),
        "informative": np.searchsorted(terms, informative).tolist(),
        "terms": [
            {
                "id": ontology.ids[term],
                "name": ontology.names[term],
                "labels": labels[place],
                "definition": ontology.definitions[term],
                "count": int(counts[term]),
                "own": int(own_counts[term]),
                "children": children[place],
                "stems": own_stems[place] if own_counts[term] else [],
                "links": rows[starts[place] : ends[place]],
            }
            for place, term in enumerate(terms.tolist())
        ],
        "papers": [
            {key: getattr(paper, key) for key in ("id", "date", "url", "title", "abstract")}
            for paper in papers
        ],
        "stems": _stems_of_written_words(collection, documents),
    }


def _listed(links: Links, own_counts: np.ndarray) -> Links:
    """All links if a browser can take them, else equally many of each term's best."""
    if len(links.terms) <= MOST_LINKS:
        return links
    depths = range(1, own_counts.max())
    depth = max(1, bisect(depths, MOST_LINKS, key=lambda n: np.minimum(own_counts, n).sum()))
    notice(
        f"the page counts all {len(links.terms):,} links, and lists each term's best {depth:,}; "
        "for more, narrow the query or give `terms=`"
    )
    return links.take(ranks_in_rows(links.terms) < depth)


def _reasons(linker: Linker, links: Links) -> tuple[list[dict[str, object] | None], list[int]]:
    """The distinct reasons, each a label that documents have, and the place of each link's."""
    ontology = linker.collection.ontology
    distinct, places = np.unique(
        np.column_stack(supporting_labels(linker, links)), axis=0, return_inverse=True
    )
    stems = _columns(matching_stems(linker.collection, distinct[:, 0]))
    reasons: list[dict[str, object] | None] = []
    for (label, way), marked in zip(distinct.tolist(), stems, strict=True):
        term = ontology.labels.owners[label]
        reason = {
            "id": ontology.ids[term],
            "name": ontology.names[term],
            "synonym": "" if ontology.label_kinds[label] == NAME else _text(ontology, label),
            "named": way == NAMED,
            "stems": marked,
        }
        reasons.append(reason if label >= 0 else None)
    return reasons, places.ravel().tolist()


def _labels(ontology: Ontology, term: int) -> list[str]:
    """A term's first label is its name."""
    owners = ontology.labels.owners
    first, last = owners.searchsorted(np.array([term, term + 1], owners.dtype))
    return [_text(ontology, label) for label in range(first, last)]


def _text(ontology: Ontology, label: int) -> str:
    """As tokens, which is how the ontology keeps it."""
    labels = ontology.labels
    words = labels.words[labels.bounds[label] : labels.bounds[label + 1]]
    return " ".join(ontology.tokens[word] for word in words.tolist())


def _columns(matrix: Matrix) -> list[list[int]]:
    columns, bounds = matrix.indices.tolist(), matrix.indptr.tolist()
    return [columns[start:end] for start, end in pairwise(bounds)]


def _stems_of_written_words(collection: Collection, documents: Numbers) -> list[tuple[str, int]]:
    """So that the page can mark words with no tokeniser and no stemmer of its own."""
    chunks: set[str] = set()
    for number in documents:
        paper = collection.documents[number]
        chunks.update(" ".join([paper.title, *paper.abstract]).split())
    words, numbers = sorted(set(_WORD.findall(" ".join(chunks)))), collection.vocabulary.numbers
    tokens = {word: token for word in words for token in tokenize(word)}
    return [
        (word, int(collection.stems[numbers[token]]))
        for word, token in tokens.items()
        if token in numbers
    ]
