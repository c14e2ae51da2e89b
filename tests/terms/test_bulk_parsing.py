"""The quick ways to parse many names, against plain ones."""

import random

import pytest
from spellchecker import SpellChecker

from litrank.terms.names.nesting import nested
from litrank.terms.names.rules import Rules
from litrank.terms.text import words


def test_the_dictionary_is_that_of_its_own_library():
    assert words._dictionary() == SpellChecker().word_frequency.dictionary


@pytest.mark.parametrize("seed", range(5))
def test_every_name_inside_a_phrase_is_found(seed):
    chance = random.Random(seed)
    phrases = [chance.choices("abcdef", k=chance.randint(1, 7)) for _ in range(300)]
    texts = [" ".join(phrase) for phrase in phrases]
    is_name = [chance.random() < 0.5 for _ in phrases]
    names = {text for text, chosen in zip(texts, is_name, strict=True) if chosen}
    parts = [
        (place, " ".join(phrase[start : start + length]))
        for length in range(1, 7)
        for place, phrase in enumerate(phrases)
        for start in range(len(phrase) - length + 1)
        if length < len(phrase)
    ]
    found = sorted(nested(texts, names))
    assert found == sorted(pair for pair in parts if pair[1] in names)
    assert len(found) > 100


@pytest.mark.parametrize("rules", [Rules(), Rules(genes=True), Rules(literal=True, genes=True)])
def test_a_key_does_not_depend_on_the_other_names(rules):
    names = ["", "a|b", "a\0b", "IL-1β", "ß", "a", "ß1", "к", "+", "Crohn's", "s", "tumour, x", ""]
    assert rules.keys(names) == [rules.keys([name])[0] for name in names]
    assert rules.keys([]) == []
