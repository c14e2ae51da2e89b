"""From a term as it is typed or listed to its query."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from litrank.base.budget import charge
from litrank.terms.files.entries import Entry
from litrank.terms.names.expressions import Unsearchable, is_expression, parse
from litrank.terms.names.lookup import Meaning, Reading, Vocabularies
from litrank.terms.names.namer import Namer
from litrank.terms.names.parsed import Term
from litrank.terms.names.queries import AnyOf, Name, Phrase, Query, Thing, any_of, labels
from litrank.terms.text.tokens import tokenize

_SHORTEST_STEM = 3


@dataclass(frozen=True)
class Reader:
    namer: Namer
    vocabularies: Vocabularies
    genes: bool | None = None
    """Whether the terms are said to be genes, or not to be."""
    is_typed: bool = False
    """Only then do operators need no quotes, and is a final `*` any ending."""
    readings: dict[str, Reading] = field(default_factory=dict)
    """Of each name that was looked up."""

    def term(self, entry: Entry) -> tuple[Term, Hashable]:
        """Also returns a value that is the same for all terms that are one thing."""
        meanings: list[Meaning | None] = []
        identity: list[str] = []
        is_typed = self.is_typed and not self.namer.rules.literal
        is_plain = not is_expression(entry.term, bare_operators=is_typed)

        def phrase(text: str, is_quoted: bool) -> Query:
            names = synonyms_in(text)
            found = [None if is_quoted else self._meaning(name) for name in names]
            terms = [meaning.term for meaning in found if meaning]
            meanings.extend(found)
            if is_plain and (entry.aliases or self.namer.rules.vocabulary):
                return self._with_own_aliases(names, entry, terms, identity)
            things = [term.query for term in terms]
            charge("names", sum(map(len, map(labels, things))))
            identity.extend(name for term in terms for name in term.identity)
            if rest := [name for name, each in zip(names, found, strict=True) if not each]:
                thing = self.namer.thing(rest, Entry(text, text))
                identity.extend(self._identity(thing))
                things.append(_truncated(thing) if is_typed else thing)
            return any_of(things)

        query = parse(entry.term, phrase, bare_operators=is_typed)
        if not isinstance(query, Thing | AnyOf):
            identity = [repr(query)]
        term = Term(entry.name, query, entry.term, entry.id, tuple(dict.fromkeys(identity)))
        if entry.aliases or self.namer.rules.vocabulary:
            return term, entry
        if len(set(meanings)) == 1 and (meaning := meanings[0]):
            return _read_as(term, meaning), meaning
        term = term._replace(is_unknown=bool(self.vocabularies) and is_plain and not any(meanings))
        if isinstance(query, Thing):
            return term, frozenset(form for name in query.names for form in name.forms)
        return term, query

    def gene_set(self, entry: Entry) -> tuple[Term, Hashable]:
        members = (self.term(Entry(name, name))[0].query for name in entry.aliases)
        return Term(entry.name, AnyOf(tuple(dict.fromkeys(members))), identity=(entry.name,)), entry

    def _meaning(self, name: str) -> Meaning | None:
        if name not in self.readings and not name.endswith("*"):
            self.readings[name] = self.vocabularies.read(name, self.genes)
        return self.readings.get(name, Reading(None)).meaning

    def _with_own_aliases(
        self, names: Sequence[str], entry: Entry, terms: Sequence[Term], identity: list[str]
    ) -> Thing:
        """The entry stays itself, and borrows the names of what it was looked up as."""
        borrowed = [
            name for term in terms if isinstance(term.query, Thing) for name in term.query.names
        ]
        thing = self.namer.thing(names, entry, borrowed)
        identity.extend(self._identity(thing))
        return thing

    def _identity(self, thing: Thing) -> list[str]:
        """A term is known to be the key phrase by its own names. Its aliases do not count."""
        return [self.namer.plain_keys[name.label] for name in thing.names[: thing.own]]


def synonyms_in(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.split("|")))) or [""]


def _read_as(term: Term, meaning: Meaning) -> Term:
    entry = meaning.term
    term = term._replace(read_as=entry.name, kind=entry.kind)
    if meaning.vocabulary.has_id(meaning.position, term.name):  # Such a row shows the name.
        return term._replace(name=entry.name, written="", id=term.id or term.name)
    return term._replace(id=term.id or entry.id)


def _truncated(thing: Thing) -> Thing:
    """A name that ends in `*` matches any ending of its last word."""

    def truncated(name: Name) -> Name:
        if not (name.label.endswith("*") and name.forms):
            return name
        forms = [form for form in name.forms if isinstance(form, Phrase)]
        forms = forms or [Phrase(" ".join(tokenize(name.label)))]
        long_enough = [each for each in forms if len(each.text.split()[-1]) >= _SHORTEST_STEM]
        if forms[0] not in long_enough:
            raise Unsearchable(f"a * needs {_SHORTEST_STEM} letters or digits before it")
        stems = (Phrase(f"{each.text}*", signs=each.signs) for each in long_enough)
        return Name(name.label, tuple(stems), name.rule)

    return Thing(tuple(map(truncated, thing.names)), thing.own)
