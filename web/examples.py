"""Questions for a first visit, drawn from the workspace's own papers and tried on them."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any

import numpy as np

from litrank.api.requests import ontologies
from litrank.base.errors import LitrankError
from litrank.base.question import Selection
from litrank.open_index.inquiry import Inquiry, ask
from litrank.terms.names.queries import labels
from litrank.terms.text.function_words import FUNCTION_WORDS
from litrank.terms.text.tokens import tokenize
from litrank.web.answers import Answering

Example = tuple[str, dict[str, Any]]
"""What it asks, in words, and its question."""

_SHOWN, _TRIED = 3, 6
_TOPICS, _PHRASES = 20, 100
_TITLES = 1_000
_MOST_LINKED = 500
_LATER_SHARE = 0.3


def examples(answering: Answering, command: str) -> list[Example]:
    def works(example: Example) -> bool:
        with suppress(LitrankError):
            return not answering.ask(command, answering.arguments(command, example[1])).empty
        return False

    with ask(answering.index, "count", Selection()) as inquiry:
        tried = list(islice(_candidates(inquiry, command), _TRIED))
    return list(islice(filter(works, tried), 1 if command == "link" else _SHOWN))  # It is slow.


def _candidates(inquiry: Inquiry, command: str) -> Iterator[Example]:
    counts = _diseases(inquiry) or _title_phrases(inquiry)
    common = [topic for topic, _ in counts.most_common(_PHRASES)]
    vocabularies = inquiry.index.lists.vocabularies()
    lists: list[tuple[str, object]] = [(n, n) for n in ("genes", "drugs") if n in vocabularies]
    lists = lists or [("common phrases", {"text": "\n".join(common)})]
    dates = inquiry.searcher.columns.dates[inquiry.scope.mask & ~inquiry.scope.undated().mask]
    past = str(int(np.quantile(dates, 1 - _LATER_SHARE)) // 10_000 - 1) if len(dates) else None
    question: dict[str, Any]
    if command == "backtest":
        for what, targets in lists:
            question = {"key_phrases": {"text": "\n".join(common[:_TOPICS])}, "targets": targets}
            words = f"Would the {what} foretold for common topics in {past} have held up?"
            via = {} if isinstance(targets, str) else {"via": targets}
            yield words, question | via | {"until": past}
    if command == "link":
        for topic in (topic for topic, count in counts.most_common() if count <= _MOST_LINKED):
            for name in ontologies(vocabularies):
                yield f"Papers on {topic}, under {name}", {"query": topic, "ontology": name}
    for at, (topic, other) in enumerate(pairwise([*common, ""])):
        what, targets = lists[at % len(lists)]
        question = {"key_phrase": topic, "targets": targets}
        if command == "rank" and at == _SHOWN - 1 and other:
            yield f"Which {what} set {topic} apart from {other}?", question | {"versus": other}
        elif command == "rank":
            yield f"Which {what} are tied to {topic}?", question
        elif command == "timeline":
            yield f"When were {what} first tied to {topic}?", question | {"top": 20}
        elif command == "discover":
            question = {"source": topic, "targets": targets, "novel": True, "top": 100}
            if at == 1:
                words = f"Which {what} would have been foretold for {topic} in {past}?"
                yield words, question | {"until": past, "check_later": True}
            else:
                yield f"Which {what} may be tied to {topic} next?", question
        elif command == "evidence":
            yield f"The newest papers on {topic}", {"target": topic, "order": "newest", "top": 50}


def _diseases(inquiry: Inquiry) -> Counter[str]:
    """Such headings as Death, or Wounds and Injuries, are seldom anyone's topic."""
    found = Counter[str]()
    for terms in (each.terms for each in inquiry.known if each.kind == "diseases"):
        counts = inquiry.scope.counts(terms)
        for at in np.flatnonzero(counts).tolist():
            if " " in (name := labels(terms.query(at))[0]) and " and " not in name:
                found[name] = int(counts[at])
    return found


def _title_phrases(inquiry: Inquiry) -> Counter[str]:
    """Pairs of words that titles often have, with about how many papers each has."""
    papers = inquiry.scope.sample(_TITLES)
    found = Counter(
        " ".join(pair)
        for paper in papers
        for pair in dict.fromkeys(pairwise(tokenize(paper.title)))
        if all(word.isalpha() and len(word) > 2 and word not in FUNCTION_WORDS for word in pair)
    )
    return Counter({text: n * inquiry.scope.total // len(papers) for text, n in found.items()})
