"""Reading the papers of some pairs of terms, and what that adds to their rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from litrank.base.fields import FIELDS
from litrank.base.progress import in_steps
from litrank.indexing.search.scope import Scope
from litrank.indexing.search.searcher import Searcher
from litrank.indexing.sets import Positions
from litrank.ingesting.corpus.document import Document
from litrank.ranking.best_papers import Joint, places_in
from litrank.ranking.relations.labels import Finding, Label, read_paper
from litrank.ranking.relations.verdicts import VERDICTS, verdict
from litrank.terms.names.passages import Sentence, as_line, shared_sentences

SAMPLE = 30
"""The most papers that are read for a pair."""

COUNTED = {
    "as_treatment": Label.TREATMENT,
    "as_cause": Label.CAUSE,
    "denies_treatment": Label.NO_TREATMENT,
    "denies_cause": Label.NO_CAUSE,
}
_COUNTS = [*COUNTED, "papers_read", "same_sentence"]
COLUMNS = ["relation", *_COUNTS, "best_sentence", "best_paper", "best_citation", "best_url"]

_PAIRS_AT_ONCE = 20
_TITLE = 50
"""What a title gains as a best sentence, as it says what the whole paper is about."""


class Read(NamedTuple):
    paper: Document
    finding: Finding


def read_pairs(scope: Scope, joints: Sequence[Joint]) -> pd.DataFrame:
    """A row of `COLUMNS` for each joint."""
    papers = _papers(scope.searcher, samples(scope.searcher, joints))
    rows = []
    for joint, own in zip(joints, papers, strict=True):
        found = (shared_sentences(paper, joint.queries, scope.fields) for paper in own)
        findings = (_finding(sentences, joint.drug) for sentences in found)
        rows.append(_row(list(map(Read, own, findings)), is_labelled=joint.drug is not None))
    cells = [list(map(row.get, COLUMNS)) for row in rows]
    return pd.DataFrame(cells, columns=COLUMNS).astype(dict.fromkeys(_COUNTS, "Int64"))


def _finding(sentences: Sequence[Sentence], drug: int | None) -> Finding:
    if drug is None:
        return Finding(Label.MENTION, next(iter(sentences), None))
    return read_paper(sentences, drug)


def samples(searcher: Searcher, joints: Sequence[Joint]) -> list[Positions]:
    """A paper's place in the sample's order comes from its own id and date, and nothing else."""
    sets = [joint.numbers for joint in joints]
    columns = searcher.columns
    places = places_in(searcher, lambda mask: columns.sample(mask, columns.size), sets)
    return [each[np.argsort(at)[:SAMPLE]] for each, at in zip(sets, places, strict=True)]


def _papers(searcher: Searcher, samples: Sequence[Positions]) -> Iterator[list[Document]]:
    starts = range(0, len(samples), _PAIRS_AT_ONCE)
    for start in in_steps(starts, "relations"):
        some = samples[start : start + _PAIRS_AT_ONCE]
        papers = iter(searcher.documents(np.concatenate(some)))
        yield from (list(islice(papers, len(numbers))) for numbers in some)


def _row(papers: Sequence[Read], *, is_labelled: bool) -> dict[str, object]:
    labels = [finding.label for _, finding in papers]
    relation, counts = verdict(labels), Counter(labels)
    together = [(paper, found, found.sentence) for paper, found in papers if found.sentence]
    row: dict[str, object] = {"papers_read": len(papers), "same_sentence": len(together)}
    if is_labelled:
        row |= {"relation": relation} | {name: counts[label] for name, label in COUNTED.items()}
    if together:
        wanted = VERDICTS.get(relation or "", (Label.NO_TREATMENT, Label.NO_CAUSE))

        def merit(each: tuple[Document, Finding, Sentence]) -> tuple[int, ...]:
            """The clearest for the verdict. Without a verdict, a denial, and else a title."""
            paper, finding, sentence = each
            strength = finding.strength + _TITLE * (sentence.field == "title") if relation else 0
            fits = finding.label in wanted
            return fits, not paper.retracted, strength, -FIELDS.index(sentence.field)

        paper, _, sentence = max(together, key=merit)
        row["best_sentence"] = as_line(sentence.pieces())
        row |= {"best_paper": paper.id, "best_citation": _citation(paper), "best_url": paper.url}
    return row


def _citation(paper: Document) -> str | None:
    parts = paper.author, paper.journal, paper.date and paper.date[:4]
    return ", ".join(filter(None, parts)) or None
