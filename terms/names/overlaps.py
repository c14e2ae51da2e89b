"""Rules that compare the names of all entries of a vocabulary."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress

from msgspec.structs import replace

from litrank.terms.data import words_of
from litrank.terms.files.entries import Entry
from litrank.terms.names.namer import LEAST_FAMILY
from litrank.terms.names.nesting import nested
from litrank.terms.names.queries import ENOUGH, WEAK, Form, Name, Phrase, Symbol, Thing
from litrank.terms.text.symbols import DEFINED

_MOST_LONGER_NAMES = 100
_GENERAL_DISEASES = words_of("general_diseases")
_MEMBER_ENDING = re.compile(r"(?: (?:\w{1,3}|\w*[0-9]\w*|alpha|beta|gamma|type|subunit|member))*")


def with_telling_definitions(things: Sequence[Thing]) -> list[Thing]:
    """Drop a definition that fits a shared alias of several entries, as that of GPCR does."""

    def definitions(name: Name) -> Iterator[Symbol]:
        return (form for form in name.forms if type(form) is Symbol and form.uses == DEFINED)

    shared = [[name for name in thing.names if name.rule == "shared"] for thing in things]
    owners: Counter[Form] = Counter(
        form for names in shared for name in names for form in definitions(name)
    )
    repeated = {form for form, count in owners.items() if count > 1}

    def telling(name: Name) -> Name:
        if name.rule != "shared" or repeated.isdisjoint(name.forms):
            return name
        forms = (form for form in name.forms if form not in repeated)
        return Name(name.label, tuple(forms), name.rule)

    return [
        Thing(tuple(map(telling, thing.names)), thing.own) if names else thing
        for thing, names in zip(things, shared, strict=True)
    ]


def with_longest_names_winning(
    things: Sequence[Thing], entries: Sequence[Entry], genes: bool, others: Sequence[str]
) -> list[Thing]:
    """Keep `insulin` from matching inside a longer name, such as `insulin receptor`.

    That is the name of another entry, or one of the `others`. A name of one of its own kinds does
    not stop it: rheumatoid arthritis is arthritis, though heat stroke is no stroke.
    """
    texts, numbers, is_enough = list(others), [-1] * len(others), [False] * len(others)
    for number, thing in enumerate(things):
        for name in thing.names:
            for form in name.forms:
                if type(form) is Phrase and not form.signs:
                    texts.append(form.text)
                    numbers.append(number)
                    is_enough.append(form.weight == ENOUGH)
    owners = dict(compress(zip(texts, numbers, strict=True), is_enough))
    longer: dict[str, dict[str, int]] = {}
    for place, part in nested(texts, owners):
        owner, number = owners[part], numbers[place]
        if owner != number and not (number >= 0 and _is_kind(entries[number], entries[owner])):
            longer.setdefault(part, {})[texts[place]] = number
    result = list(things)
    for number in {owners[text] for text in longer}:
        thing = things[number]
        names = (_outside(name, longer, genes and name.rule == "alias") for name in thing.names)
        result[number] = Thing(tuple(names), thing.own)
    return result


def _is_kind(entry: Entry, of: Entry) -> bool:
    return of.id in entry.kind_of or (bool(entry.kind_of) and of.name.lower() in _GENERAL_DISEASES)


def _outside(name: Name, longer: dict[str, dict[str, int]], is_alias: bool) -> Name:
    phrases = [form for form in name.forms if isinstance(form, Phrase)]
    held = [form.text for form in phrases if form.text in longer]
    if not held:
        return name
    if is_alias and _is_family(held, longer):  # Such as `cyclin` and `GTP-binding protein`.
        return Name(name.label, tuple(replace(form, weight=WEAK) for form in phrases), "family")
    forms = [
        replace(form, outside=_shortest(longer[form.text]))
        if isinstance(form, Phrase) and form.text in longer
        else form
        for form in name.forms
    ]
    return Name(name.label, tuple(forms), name.rule)


def _is_family(spellings: list[str], longer: dict[str, dict[str, int]]) -> bool:
    members = set()
    for spelling in spellings:
        for text, number in longer[spelling].items():
            # `cyclin D1` is a cyclin, but `nephrin-like protein` is no nephrin.
            if _MEMBER_ENDING.fullmatch(text.partition(spelling)[2]):
                members.add(number)
                if len(members) == LEAST_FAMILY:
                    return True
    return False


def _shortest(texts: Iterable[str]) -> tuple[str, ...]:
    """Without those that hold another of them, which would change nothing."""
    kept: dict[str, str] = {}
    for text in sorted(sorted(texts), key=len):
        padded = f" {text} "
        if not any(map(padded.__contains__, kept)):
            kept[padded] = text
            if len(kept) == _MOST_LONGER_NAMES:
                break
    return tuple(kept.values())
