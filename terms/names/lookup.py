"""What a name stands for. This alone decides it, wherever the name is typed or listed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from litrank.base.errors import abridged
from litrank.terms.names import known_symbols as known
from litrank.terms.names.name_index import Claim, Hit, exact_key, id_key, name_keys
from litrank.terms.names.notations import without_salt
from litrank.terms.names.parsed import ParsedList, Term
from litrank.terms.text.symbols import LOOK_ALIKES
from litrank.terms.text.words import is_word


class Meaning(NamedTuple):
    """An entry of a vocabulary, or one of the narrower concepts that it holds."""

    vocabulary: ParsedList
    position: int

    @property
    def term(self) -> Term:
        return self.vocabulary.meaning(self.position)


class Reading(NamedTuple):
    meaning: Meaning | None
    choices: Sequence[Meaning] = ()
    """What a name that is matched as typed may have been meant as."""

    @property
    def advice(self) -> str:
        """The choices, each in a form that can be typed back."""
        terms = (choice.term for choice in self.choices)
        return abridged(f"{term.id} ({term.name})" if term.id else term.name for term in terms)


@dataclass(frozen=True)
class Vocabularies:
    given: tuple[ParsedList, ...] = ()
    """The user's `synonyms`. The first that knows a name decides."""
    downloaded: tuple[ParsedList, ...] = ()
    """The workspace's genes, diseases and drugs. They come last, and are equals."""

    def __iter__(self) -> Iterator[ParsedList]:
        return iter(self.given + self.downloaded)

    def __bool__(self) -> bool:
        return bool(self.given or self.downloaded)

    @property
    def genes(self) -> ParsedList | None:
        return next((each for each in self.downloaded if each.is_genes), None)

    def read(self, name: str, genes: bool | None) -> Reading:
        """`genes` says that the name is, or is not, among genes. Typed alone, it may be either."""
        if not self:
            return Reading(None)
        groups = [[each] for each in self.given]
        if genes:
            groups.append([each for each in self.downloaded if each.is_genes])
        groups.append([each for each in self.downloaded if genes is None or not each.is_genes])
        keys = [exact_key(name), id_key(name), *name_keys([name])]
        passed_over: list[Meaning] = []
        for group in groups:
            hits = [(each, hit) for each in group for hit in each.find(keys)]
            claims = [
                (hit.claim, Meaning(each, hit.position))
                for each, hit in hits
                if _holds(hit, name, bool(genes) and each.is_genes)
            ]
            if claims:
                strongest = min(claim for claim, _ in claims)
                best = list(dict.fromkeys(each for claim, each in claims if claim == strongest))
                return Reading(best[0]) if len(best) == 1 else Reading(None, best)
            # That a gene once had the alias ALL is of no help.
            passed_over += [
                Meaning(each, hit.position)
                for each, hit in hits
                if (name.isupper() or (len(hits) > 1 and not hit.is_symbol))
                and not (each.is_genes and hit.claim >= Claim.ALIAS and known.is_doubtful(name))
            ]
        if not passed_over and (base := without_salt(name)):
            drugs = tuple(each for each in self.downloaded if each.kind == "drugs")
            return Vocabularies((), drugs).read(base, False)
        return Reading(None, list(dict.fromkeys(passed_over)))


def _holds(hit: Hit, name: str, among_genes: bool) -> bool:
    """Whether a claim is good for the name as it is written."""
    if hit.claim == Claim.ID or (among_genes and hit.claim < Claim.ALIAS):
        return True
    if not hit.is_symbol:
        return hit.claim in (Claim.EXACT, Claim.OWN, Claim.ALIAS)
    # Rest and eGFR are not the genes REST and EGFR.
    may_be_symbol = name.isupper() or not (is_word(name.lower()) or name in LOOK_ALIKES)
    if hit.claim in (Claim.OWN, Claim.ALIAS):
        return may_be_symbol
    return (
        (among_genes or hit.claim == Claim.EXACT) and may_be_symbol and not known.is_doubtful(name)
    )
