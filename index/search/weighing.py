"""From the documents of each form of a name to the documents of each thing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate, pairwise, starmap

import numpy as np

from litrank.indexing.lucene.unpacking import PackedSets
from litrank.indexing.search.lookups import Lookups
from litrank.indexing.sets import DocumentSets, Positions, run_starts, spans
from litrank.terms.names.queries import ENOUGH, AllOf, AnyOf, Query, Thing, things

POSTINGS_AT_ONCE = 4_000_000
_POSTINGS_A_SORT = 200_000
"""So many fit the processor's cache."""

# A posting is one number, so that a plain sort brings together all of a thing in one document.
_WEIGHT_BITS, NAME_BITS, _DOCUMENT_BITS, _THING_BITS = 3, 14, 31, 15
_DOCUMENT_SHIFT = _WEIGHT_BITS + NAME_BITS
_THING_SHIFT = _DOCUMENT_SHIFT + _DOCUMENT_BITS


@dataclass(frozen=True)
class Mentions:
    """Among the documents of terms with several labels, those that use each label."""

    terms: Positions
    labels: Positions
    sets: DocumentSets


@dataclass(frozen=True)
class Found:
    """The documents of some terms in one segment."""

    sets: DocumentSets
    mentions: Mentions

    @classmethod
    def joined(cls, parts: Sequence["Found"]) -> "Found":
        if len(parts) == 1:
            return parts[0]
        mentions = [part.mentions for part in parts]
        firsts = accumulate((len(part.sets) for part in parts[:-1]), initial=0)
        terms = np.concatenate([m.terms + first for m, first in zip(mentions, firsts, strict=True)])
        labels = np.concatenate([each.labels for each in mentions])
        used = Mentions(terms, labels, DocumentSets.end_to_end([each.sets for each in mentions]))
        return cls(DocumentSets.end_to_end([part.sets for part in parts]), used)


def needs_weighing(thing: Thing) -> bool:
    """A plan is quicker if the things that need none come together."""
    return len(thing.names) > 1 or len(thing.names[0].forms) > 1


class Plan:
    """The forms of some things' names, and the thing, name and weight that each one serves."""

    def __init__(self, wanted: Sequence[Thing], fields: tuple[str, ...]) -> None:
        names = [name for thing in wanted for name in thing.names]
        forms = [form for name in names for form in name.forms]
        self.lookups = Lookups(forms, fields)
        name_counts = np.array([len(thing.names) for thing in wanted])
        form_counts = np.array([len(name.forms) for name in names], np.int64)
        # The uses of one form are kept together.
        order = np.argsort(self.lookups.numbers, kind="stable")
        self._first_uses = self.lookups.numbers[order].searchsorted(
            np.arange(self.lookups.count + 1)
        )
        self._things = np.arange(len(wanted)).repeat(name_counts).repeat(form_counts)[order]
        self._names = spans(name_counts * 0, name_counts).repeat(form_counts)[order]
        self._weights = np.array([form.weight for form in forms], np.int64)[order]
        self._has_several = name_counts > 1

    def postings(self, packed: PackedSets, forms: Positions) -> int:
        """How many `weigh` would sort. A form counts once for each name that has it."""
        return int(packed.sizes @ np.diff(self._first_uses)[forms])

    def weigh(self, packed: PackedSets, forms: Positions) -> Iterator[tuple[range, Found]]:
        """The documents of each thing, in runs that are small enough to hold in memory.

        `forms` has the number of the form that each packed set is of.
        """
        sets = np.flatnonzero(packed.sizes)
        firsts = self._first_uses[forms[sets]]
        use_counts = self._first_uses[forms[sets] + 1] - firsts
        uses, sets = spans(firsts, use_counts), sets.repeat(use_counts)
        order = np.argsort(self._things[uses], kind="stable")
        uses, sets = uses[order], sets[order]
        owners, count = self._things[uses], len(self._has_several)
        postings = np.cumsum(np.bincount(owners, packed.sizes[sets], count).astype(np.int64))

        def weigh_run(first: int, end: int) -> Found:
            own = slice(*owners.searchsorted([first, end]))
            return self._weigh(uses[own], packed.take(sets[own]), first, end)

        packs = postings // POSTINGS_AT_ONCE + (np.arange(count) >> _THING_BITS)
        for first, end in pairwise([*run_starts(packs).tolist(), count]):
            cuts = first + run_starts(postings[first:end] // _POSTINGS_A_SORT)
            runs = starmap(weigh_run, pairwise([*cuts.tolist(), end]))
            yield range(first, end), Found.joined(list(runs))

    def _weigh(self, rows: Positions, sets: DocumentSets, first: int, end: int) -> Found:
        owners, weights = self._things[rows] - first, self._weights[rows]
        has_several = self._has_several[first:end]
        if (weights >= ENOUGH).all() and np.diff(owners).all() and not has_several.any():
            sizes = np.bincount(owners, sets.sizes, end - first).astype(np.int64)
            return Found(DocumentSets.of_sizes(sizes, sets.documents), _mentions(rows[:0]))

        labels = owners << _THING_SHIFT | self._names[rows] << _WEIGHT_BITS | weights
        postings = np.repeat(labels, sets.sizes)
        postings |= sets.documents.astype(np.int64) << _DOCUMENT_SHIFT
        postings.sort()
        # The last posting of a name in a document is its heaviest form there.
        postings = postings[np.roll(run_starts(postings >> _WEIGHT_BITS), -1) - 1]
        pairs = postings >> _DOCUMENT_SHIFT
        starts = run_starts(pairs)
        is_enough = np.add.reduceat(_bits(postings, 0, _WEIGHT_BITS), starts) >= ENOUGH
        pairs = pairs[starts[is_enough]]
        offsets = pairs.searchsorted(np.arange(end - first + 1) << _DOCUMENT_BITS)
        found = DocumentSets(offsets, _bits(pairs, 0, _DOCUMENT_BITS).astype(np.int32))

        is_used = np.repeat(is_enough, np.diff(starts, append=len(postings)))
        return Found(found, _mentions(postings[is_used & has_several[postings >> _THING_SHIFT]]))


def _mentions(postings: Positions) -> Mentions:
    names = postings >> _THING_SHIFT << NAME_BITS | _bits(postings, _WEIGHT_BITS, NAME_BITS)
    by_name = np.sort(names << _DOCUMENT_BITS | _bits(postings, _DOCUMENT_SHIFT, _DOCUMENT_BITS))
    starts = run_starts(by_name >> _DOCUMENT_BITS)
    names = by_name[starts] >> _DOCUMENT_BITS
    documents = _bits(by_name, 0, _DOCUMENT_BITS).astype(np.int32)
    sets = DocumentSets(np.append(starts, len(by_name)), documents)
    return Mentions(names >> NAME_BITS, _bits(names, 0, NAME_BITS), sets)


def _bits(numbers: Positions, first: int, count: int) -> Positions:
    return (numbers >> first if first else numbers) & ((1 << count) - 1)


def combine(expressions: Sequence[Query], documents: Mapping[Thing, Positions]) -> Found:
    """The documents of expressions, from those of their things."""

    def evaluate(query: Query) -> Positions:
        match query:
            case Thing():
                return documents[query]
            case AnyOf():
                found = np.sort(np.concatenate(list(map(evaluate, query.choices))))
                return found[run_starts(found)]
            case AllOf():
                found = reduce(_both, map(evaluate, query.required))
                for part in query.excluded:
                    found = found[~np.isin(found, evaluate(part))]
                return found

    sets = list(map(evaluate, expressions))
    places, used = [], []
    for term, (query, found) in enumerate(zip(expressions, sets, strict=True)):
        for label, thing in enumerate(dict.fromkeys(things(query))):
            if len(own := documents[thing]):
                places.append((term, label))
                is_union = isinstance(query, AnyOf) and thing in query.choices
                used.append(own if is_union else _both(own, found))
    terms, labels = np.array(places, np.int64).reshape(-1, 2).T
    return Found(DocumentSets.joined(sets), Mentions(terms, labels, DocumentSets.joined(used)))


def _both(first: Positions, second: Positions) -> Positions:
    return np.intersect1d(first, second, assume_unique=True)
