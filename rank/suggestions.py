"""Terms to rank where no list is given: those that set a key phrase's documents apart.

Two samples of the window choose the candidates, one with the key phrase and one without it. The
samples decide nothing else: the candidates are then counted exactly, as any list is.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
import Stemmer
from numpy.typing import ArrayLike

from litrank.base.errors import DataError
from litrank.base.fields import CONTENT_FIELDS
from litrank.indexing.search.scope import Scope
from litrank.ingesting.corpus.document import Document, blocks_of
from litrank.ranking.own_words import OwnWords, standard_words
from litrank.ranking.phrases import Words, phrases_of
from litrank.ranking.statistics import Floats
from litrank.terms.names.notations import species_wordings
from litrank.terms.names.parsed import Terms
from litrank.terms.text.tokens import tokenize

FEWEST_DOCUMENTS = 10
SAMPLED = 600
SAMPLED_WITHOUT = 400
MOST_TERMS = 150

_CHARACTERS_READ = 3_000
"""Of each document. That is a title and an abstract, or the start of a full text."""
_LEAST_ENRICHMENT = 4
_LEAST_SHARE_AT_END = 0.25
_COMMON_SHARE, _COMMON_DOCUMENTS = 0.04, 4_000
"""A word that is above both tells little, and it makes a term slow to count."""
_RARE_SHARE = 0.005
_SAME_DOCUMENTS_SHARE = 0.7


@dataclass(frozen=True)
class _Candidate:
    text: str
    users: frozenset[int]
    """The sampled documents that use it."""
    merit: float
    is_specific: bool = False
    """Whether it is rare without the key phrase."""
    abbreviation: str | None = None

    def goes_with(self, other: Self) -> bool:
        """Whether nearly the same documents use both, as they do two parts of a long name."""
        most = max(len(self.users), len(other.users))
        return len(self.users & other.users) >= _SAME_DOCUMENTS_SHARE * most


def suggest(scope: Scope, key: Terms) -> list[str]:
    """The terms that are worth counting against a key phrase, the most promising first."""
    query = key.query(0)
    with_key = scope.matching(query)
    if with_key.total < FEWEST_DOCUMENTS:
        raise DataError(
            f"{key.names[0]!r} matches {with_key.total} document(s), and finding terms needs "
            f"{FEWEST_DOCUMENTS}; give a list, or widen the key phrase or the window"
        )
    if with_key.total == scope.total:
        raise DataError(
            f"{key.names[0]!r} matches every document, so no term can set its documents apart; "
            "index papers on other topics too"
        )
    ours = with_key.sample(SAMPLED)
    others = scope.where(~with_key.mask).sample(SAMPLED_WITHOUT)
    prose = [field for field in scope.fields if field in CONTENT_FIELDS]
    headings = [field for field in scope.fields if field not in CONTENT_FIELDS]
    texts = [[_opening(document, prose) for document in sample] for sample in (ours, others)]
    own = OwnWords(query, texts[0])
    common = max(_COMMON_SHARE, _COMMON_DOCUMENTS / scope.total) * len(others)
    candidates = [
        *_headings(ours, others, headings, own),
        *_phrases(texts[0], texts[1], own, common),
    ]
    if not candidates:
        raise DataError(
            f"no term sets the {with_key.total:,} documents of {key.names[0]!r} apart; "
            "give a list, or widen the key phrase or the window"
        )
    return _distinct(candidates)


def _merit(ours: ArrayLike, others: ArrayLike, sampled: int, sampled_without: int) -> Floats:
    """High for a term that many of our documents use, and few others. 0 if it is not enriched."""
    share = np.asarray(ours) / sampled
    enrichment = share / ((np.asarray(others) + 0.1) / sampled_without)
    fewest = 2 + sampled**0.5 / 4  # 3 of 10 documents, 5 of 100, and 9 of 600.
    is_worth_counting = (np.asarray(ours) >= fewest) & (enrichment >= _LEAST_ENRICHMENT)
    return np.where(is_worth_counting, share * np.log(np.maximum(enrichment, 1)), 0)


def _headings(
    ours: Sequence[Document], others: Sequence[Document], fields: Sequence[str], own: OwnWords
) -> Iterator[_Candidate]:
    """MeSH headings and keywords are terms as they stand."""

    def headings(document: Document) -> list[str]:
        return [heading for field in fields for heading in blocks_of(document, field)]

    users: dict[str, set[int]] = {}
    spellings: dict[str, str] = {}
    for number, document in enumerate(ours):
        for heading in headings(document):
            users.setdefault(heading.lower(), set()).add(number)
            spellings.setdefault(heading.lower(), heading)
    elsewhere = Counter(each for other in others for each in set(map(str.lower, headings(other))))
    counts = [len(each) for each in users.values()], [elsewhere[each] for each in users]
    for heading, merit in zip(users, _merit(*counts, len(ours), len(others)), strict=True):
        # In a list, these two signs would make an expression of the heading.
        text = " ".join(spellings[heading].replace('"', " ").replace("|", " ").split())
        if merit and not own.are_restated_by(heading):
            yield _Candidate(text, frozenset(users[heading]), merit)


def _phrases(
    ours: list[str], others: list[str], own: OwnWords, common: float
) -> Iterator[_Candidate]:
    """A term needs a word that at most `common` of the other texts use."""
    words = Words.of(ours + others)
    is_common = np.zeros(len(words.written), bool)
    for phrases in phrases_of(words):
        is_ours = words.owners[phrases.places] < len(ours)
        is_first = phrases.is_first_in_its_text(words)
        counts = phrases.tally(is_first & is_ours), phrases.tally(is_first & ~is_ours)
        merit = _merit(*counts, len(ours), len(others))
        if phrases.size == 1:
            is_common[phrases.places] = counts[1][phrases.numbers] > common
        are_common = [is_common[phrases.places + at] for at in range(phrases.size)]
        merit[phrases.numbers[np.all(are_common, axis=0)]] = 0
        # A noun often ends a phrase. An adjective, such as `bronchial`, hardly ever does.
        at_end = phrases.tally(is_ours & ~words.can_be_in_a_term[phrases.places + phrases.size])
        merit[at_end < _LEAST_SHARE_AT_END * phrases.tally(is_ours)] = 0
        for number in np.argsort(-merit, kind="stable")[: 3 * MOST_TERMS].tolist():
            if not merit[number]:
                break
            places = phrases.uses(number)
            places = places[words.owners[places] < len(ours)]
            text = words.spelling(places, phrases.size)
            if (
                _can_name_a_thing(text)
                and not own.are_in(text)
                and not words.is_fragment(places, phrases.size)
            ):
                users = frozenset(words.owners[places].tolist())
                is_specific = counts[1][number] <= _RARE_SHARE * len(others)
                short = words.abbreviation(places, phrases.size)
                yield _Candidate(text, users, merit[number], is_specific, short)


def _opening(document: Document, fields: Sequence[str]) -> str:
    text = " . ".join(block for field in fields for block in blocks_of(document, field))
    return text if len(text) <= _CHARACTERS_READ else text[:_CHARACTERS_READ].rpartition(" ")[0]


def _can_name_a_thing(text: str) -> bool:
    """Numbers, amounts, single letters, participles and adverbs cannot."""
    first, last = text.split()[0], text.split()[-1]
    return (
        len(text) > 1
        and any(map(str.isalpha, first))
        and not (last.islower() and _is_participle_or_adverb(last))
    )


def _is_participle_or_adverb(word: str) -> bool:
    return word.endswith(("ed", "ly")) and not word.endswith(("eed", "aly", "tyly", "mily", "mbly"))


def _distinct(candidates: Sequence[_Candidate]) -> list[str]:
    """The best candidates, without those that repeat a better one in their words or documents."""
    stems_of = Stemmer.Stemmer("porter").stemWords
    second_names = _second_names(candidates)
    seen: dict[str, _Candidate] = {}
    kept: list[_Candidate] = []
    for candidate in sorted(candidates, key=lambda each: (-each.merit, -len(each.text), each.text)):
        stems = stems_of(standard_words(candidate.text))
        whole = "".join(sorted(stems))
        ends = combinations(range(len(stems) + 1), 2)
        parts = ("".join(sorted(stems[start:end])) for start, end in ends)
        # After `carvedilol`, `carvedilol group` adds little. `insulin glargine` adds to `insulin`.
        if whole in seen or any(part in seen and seen[part].is_specific for part in parts):
            continue
        seen[whole] = candidate
        if not (candidate.text in second_names or any(map(candidate.goes_with, kept))):
            kept.append(candidate)
            if len(kept) == MOST_TERMS:
                break
    return [candidate.text for candidate in kept]


def _second_names(candidates: Sequence[_Candidate]) -> set[str]:
    """Of a name and its abbreviation the name stays, unless many documents do without it.

    `Plasmodium falciparum` always stays, since it also counts the papers of `P. falciparum`.
    """
    tokens = {each.text: " ".join(tokenize(each.text)) for each in candidates}
    shortened = {short for text in tokens.values() for short in species_wordings(text)}
    by_text = defaultdict(list)
    for candidate in candidates:
        by_text[candidate.text.removesuffix("s")].append(candidate)
    return {text for text in tokens if tokens[text] in shortened} | {
        short.text if len(name.users) >= _SAME_DOCUMENTS_SHARE * len(short.users) else name.text
        for name in candidates
        if name.abbreviation
        for short in by_text[name.abbreviation.removesuffix("s")]
    }
