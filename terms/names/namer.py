"""From an entry's names to the thing that is searched for."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence

from litrank.base.budget import charge
from litrank.terms.files.entries import Entry
from litrank.terms.names import known_symbols as known
from litrank.terms.names.expressions import MAX_PHRASE_CHARACTERS, Unsearchable, limit_phrases
from litrank.terms.names.ordinary_names import is_ordinary_brand, needing_backing
from litrank.terms.names.queries import Name, Role, Thing
from litrank.terms.names.rules import Rules

LEAST_FAMILY = 3
"""A name that so many entries are members of is the name of their family."""

_TOO_MANY_OWNERS = 10
_MEMBER_NUMBER = re.compile("(?<=[a-z])[0-9]|(?<=[0-9])[a-z]$")


class Keys(dict[str, str]):
    """The key of each name. Keys cost much less when many are learnt at once."""

    def __init__(self, keys_of: Callable[[list[str]], list[str]]) -> None:
        self._keys_of = keys_of

    def learn(self, names: Collection[str]) -> None:
        keys = self._keys_of([name[:MAX_PHRASE_CHARACTERS] for name in names])
        self.update(zip(names, keys, strict=True))

    def __missing__(self, name: str) -> str:
        self.learn([name])
        return self[name]


class Namer:
    """Judges the names of one list's entries, knowing which names its other entries have."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.keys = Keys(rules.keys)
        self.plain_keys = Keys(rules.plain_keys) if rules.genes else self.keys
        self._main_keys: set[str] = set()
        self._owners: Counter[str] = Counter()
        """How many entries have each alias."""
        self._families: set[str] = set()
        """The stems of many main names, as HDAC is of HDAC1, HDAC2 and HDAC3."""
        self._well_known: dict[str, str] = {}
        """The gene of each well-known name, for the genes of this list."""
        self._misleading: dict[str, set[str]] = {}
        """The keys of the entries for which a stem needs backing. An empty key is any entry."""
        for name, entry in known.MISLEADING if rules.vocabulary else ():
            self._misleading.setdefault(self._stem(self.keys[name]), set()).add(self.keys[entry])

    def survey(self, own: Sequence[str], entries: Sequence[Entry]) -> None:
        """Learn the entries' `own` names and aliases. A pseudogene takes no alias from a gene."""
        aliases = [alias for entry in entries for alias in entry.aliases]
        self.keys.learn([*own, *aliases])
        if self.plain_keys is not self.keys:
            self.plain_keys.learn(own)
        key_of = self.keys.__getitem__
        self._main_keys = set(map(key_of, own))
        if not aliases:
            return
        major = [entry for entry in entries if not _is_minor(entry)]
        self._owners.update([key for entry in major for key in set(map(key_of, entry.aliases))])
        if self.rules.genes:
            keys = (key_of(entry.name) for entry in major)
            stems = Counter(
                key[: at.start()] for key in keys for at in _MEMBER_NUMBER.finditer(key)
            )
            self._families = {stem for stem, members in stems.items() if members >= LEAST_FAMILY}
            genes = {entry.name.upper() for entry in entries if known.well_known_names(entry)}
            self._well_known = {key: gene for key, gene in known.owners().items() if gene in genes}

    def thing(self, own: Sequence[str], entry: Entry, borrowed: Sequence[Name] = ()) -> Thing:
        """The list or the user gave the `own` names. The `borrowed` come from an alias table."""
        charge("names", len(own) + len(entry.aliases) + len(borrowed))
        limit_phrases(len(aliases := entry.aliases))
        long_names = [name.lower() for name in (*own, *aliases) if " " in name or name.islower()]
        names: dict[str, Name] = {}
        dropped: list[Name] = []
        for label in own:
            if len(label) > MAX_PHRASE_CHARACTERS:
                raise Unsearchable(
                    f"a phrase may have {MAX_PHRASE_CHARACTERS:,} characters at most"
                )
            if key := self.keys[label]:
                _add(names, self._stem(key), self._judged(label, "own", entry, long_names))
            else:
                dropped.append(Name(label, (), "unsearchable"))
        own_count = len(names)
        is_major = not _is_minor(entry)
        for label in aliases:
            stem = self._stem(key := self.keys[label])
            if rule := self._reason_to_drop(label, key, stem not in names):
                dropped.append(Name(label, (), rule))
            else:
                role = self._role(label, key, entry, is_major)
                _add(names, stem, self._judged(label, role, entry, long_names))
        for name in borrowed:
            stem = self._stem(key := self.keys[name.label])
            if rule := self._reason_to_drop(name.label, key, stem not in names):
                dropped.append(Name(name.label, (), rule))
            elif name.forms:
                names.setdefault(stem, name)
            else:
                dropped.append(name)
        if not names:
            raise Unsearchable("a phrase needs a letter or a digit")
        return Thing((*names.values(), *dropped), own_count)

    def _judged(self, label: str, role: Role, entry: Entry, long_names: list[str]) -> Name:
        key = self.keys[label]
        name = self.rules.judge(label, role, key, long_names)
        entries = self._misleading.get(self._stem(key))
        if entries and ("" in entries or self.keys[entry.name] in entries):
            # "glutathione S-transferase (GST)" defines a family, though it fits GSTK1's name.
            return needing_backing(name, even_if_defined=self.rules.genes and role != "own")
        if label in entry.trade_names and not self.rules.literal and is_ordinary_brand(label):
            return needing_backing(name)
        return name

    def _stem(self, key: str) -> str:
        """Two spellings of one name, or its plural, have one stem, and do not back each other."""
        if not self.rules.plurals or len(key) <= 4 or key[-1] not in "sey":
            return key
        return key[: -3 if key.endswith("ies") else -2 if key.endswith("es") else -1]

    def _role(self, alias: str, key: str, entry: Entry, is_major: bool) -> Role:
        if self.rules.literal:
            return "alias"
        if key in self._well_known:
            return "known" if self._well_known[key] == entry.name.upper() else "shared"
        is_full_name = alias == entry.full_name
        if not is_major:
            return "shared" if key in self._owners else "alias" if is_full_name else "minor"
        if is_full_name:  # Thousands of the fly's are "uncharacterized protein".
            return "approved" if self._owners[key] < _TOO_MANY_OWNERS else "shared"
        if key in self._families:
            return "family"
        return "shared" if self._owners[key] > 1 else "alias"

    def _reason_to_drop(self, alias: str, key: str, is_new: bool) -> str | None:
        if not key or len(alias) > MAX_PHRASE_CHARACTERS:
            return "unsearchable"
        if is_new and key in self._main_keys and not self.rules.literal:
            return "main"
        return None


def _add(names: dict[str, Name], stem: str, name: Name) -> None:
    """A later name with the same stem adds its forms to the first."""
    first = names.setdefault(stem, name)
    if first is not name and first.rule != "vague":
        names[stem] = Name(first.label, tuple(dict.fromkeys(first.forms + name.forms)), first.rule)


def _is_minor(entry: Entry) -> bool:
    """Whether this is a pseudogene, a predicted gene or a readthrough, which papers seldom mean."""
    if entry.full_name is None:
        return entry.minor
    return entry.minor or "readthrough" in entry.full_name or entry.name.startswith("LOC")
