"""How one name is matched, and why. docs/names.md gives the same rules in words."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from operator import not_

from litrank.terms.data import words_of
from litrank.terms.names import known_symbols as known
from litrank.terms.names.notations import microrna_wordings, salt_wordings
from litrank.terms.names.ordinary_names import is_everyday_name, is_fragment, is_vague_gene_name
from litrank.terms.names.phrases import Plurals, phrases, protein_plurals, signed_phrases, wordings
from litrank.terms.names.queries import ENOUGH, FAINT, WEAK, Form, Name, Phrase, Role, Symbol
from litrank.terms.names.symbol_rules import abbreviation, gene_symbol
from litrank.terms.text.definitions import has_protein_word
from litrank.terms.text.spellings import standards, uninverted
from litrank.terms.text.symbols import ANY_USE, whole_symbol
from litrank.terms.text.tokens import fold, tokenize
from litrank.terms.text.words import is_common_word, is_word, plurals_of

REASONS = {
    "literal": "as written",
    "phrase": "in any spelling",
    "alias": "in any spelling",
    "capitals": "only in capitals, since it is also an English word",
    "abbreviation": "only in capitals, and where the paper backs it",
    "symbol": "where it is written as a symbol, and not defined as something else",
    "weak symbol": "as a symbol, beside a word such as 'gene' or where the paper backs it",
    "weak alias": "a short alias: only where the paper backs it",
    "word": "a word or a letter: only between 'the' and 'gene', or where the paper backs it",
    "doubtful": "mostly means something else: only where the paper backs it",
    "vague": "often means something else: only where the paper backs it",
    "family": "many other entries' names hold it: only where the paper backs it",
    "shared": "other entries have this name: only where the paper backs it",
    "minor": "an alias of a gene that codes for no protein: only where the paper backs it",
    "main": "dropped: it is the main name of another entry",
    "fragment": "dropped: it is a number, a letter or the start of a name",
    "without": "dropped, as was asked",
    "unsearchable": "dropped: it has no letter or digit, or is too long",
}

_PLAIN_WORDS = words_of("plain_words")
_FAINT_ROLES = ("shared", "family", "minor")
_LONGEST_SYMBOL_WORD = 5
_ABBREVIATION = re.compile("[A-Z]{2,5}")
_CODE = re.compile(r"(p\.)?(?=.*[0-9])[A-Za-z][A-Za-z0-9]{1,8}|[A-Z]{2,4}-?(?:[abgd][0-9]?|[kK]B)")
"""Such as IL6, p.V600E or NF-kB, which papers hyphenate, join, or write with a Greek letter."""
_CANCER = re.compile("cancer$")
_MAY_BE_MICRORNA = re.compile("(?:...-)?(?:mir|let|micro.?rna)", re.IGNORECASE)


@dataclass(frozen=True)
class Rules:
    """How the names of one list are read."""

    literal: bool = False
    plurals: bool = False
    genes: bool = False
    vocabulary: bool = False

    def keys(self, names: list[str]) -> list[str]:
        """The same text for all names that these rules cannot tell apart."""
        if not self.genes:
            return self.plain_keys(names)
        are_whole = [" " not in name and _is_whole_symbol(name) for name in names]
        others = iter(self.plain_keys(list(compress(names, map(not_, are_whole)))))
        pairs = zip(names, are_whole, strict=True)
        texts = [fold([name]).decode() if is_whole else next(others) for name, is_whole in pairs]
        return known.symbol_keys_of(texts)

    def plain_keys(self, names: list[str]) -> list[str]:
        if self.literal:
            return [" ".join(tokenize(name)) for name in names]
        return standards([uninverted(name) or name for name in names])

    def judge(self, name: str, role: Role, key: str, long_names: list[str]) -> Name:
        """`long_names` are the entry's names of several words, which may define an abbreviation."""
        if role == "own" and not self.literal and (texts := _microrna(name)):
            return Name(name, phrases(texts, ENOUGH, None), "phrase")
        if self.genes and role != "own" and not self.literal and is_fragment(name, key):
            return Name(name, (), "fragment")
        if self.genes and len(key) == 1:  # A capital does not tell the gene T from a T cell.
            return Name(name, _called_a_gene(key), "word")
        if self.genes and " " not in name and self._is_gene_symbol(name, role):
            return gene_symbol(name, role, key, long_names)
        if self.literal:
            return Name(name, phrases([" ".join(tokenize(name))], ENOUGH, self._plurals), "literal")
        if self.genes and role != "own":
            return self._gene_phrase(name, role)
        if _ABBREVIATION.fullmatch(name) and role != "own":
            return abbreviation(name, role, key, long_names)
        if _ABBREVIATION.fullmatch(name) and is_common_word(key) and key not in _PLAIN_WORDS:
            return Name(name, (Symbol(key, ANY_USE),), "capitals")
        return self._phrase(name, role, key)

    def _is_gene_symbol(self, name: str, role: Role) -> bool:
        """An own name or a short alias is one in any case, unless it is a word such as Insulin."""
        word = name.lower()
        if len(word) > _LONGEST_SYMBOL_WORD and word.isalpha() and word not in known.WORDS:
            is_official = role == "own" and self.vocabulary  # As the fly's `stripe` is.
            if has_protein_word(word.encode()) or (is_word(word) and not is_official):
                return False
        is_short = role not in ("approved", "known") and len(name) < _LONGEST_SYMBOL_WORD
        return _is_whole_symbol(name.upper() if role == "own" or is_short else name)

    def _gene_phrase(self, name: str, role: Role) -> Name:
        """A gene's alias that is no symbol."""
        texts = wordings(name, is_own=False, prose=False)
        if role in _FAINT_ROLES:
            return Name(name, phrases(texts, FAINT, self._plurals), role)
        if is_everyday_name(texts[0], role):
            return Name(name, (Phrase(texts[0], FAINT), *_called_a_gene(texts[0])), "word")
        if is_vague_gene_name(texts[0], role) or name.startswith("-"):
            return Name(name, phrases(texts, WEAK, self._plurals), "vague")
        rule = "alias" if role == "alias" else "phrase"
        return Name(name, phrases(texts, ENOUGH, self._plurals), rule)

    def _phrase(self, name: str, role: Role, key: str) -> Name:
        weight, rule = (FAINT, role) if role in _FAINT_ROLES else (ENOUGH, "alias")
        forms: tuple[Form, ...] = signed_phrases(name, weight, self._plurals)
        if not forms:
            texts = wordings(name, is_own=role == "own", prose=True)
            if role == "own" and not self.vocabulary:  # A vocabulary knows which drug is meant.
                texts += [drug for text in texts for drug in salt_wordings(text)]
            if self.vocabulary:  # MeSH has cervical cancer, and lacks cervical carcinoma.
                texts += [_CANCER.sub("carcinoma", text) for text in texts if " cancer" in text]
            forms = phrases(texts, weight, self._plurals)
        if weight == ENOUGH and (code := _CODE.fullmatch(name)):
            forms += (Symbol(key.removeprefix("p" if code[1] else ""), ANY_USE),)
        return Name(name, forms, "phrase" if role == "own" else rule)

    @property
    def _plurals(self) -> Plurals | None:
        return None if not self.plurals else protein_plurals if self.genes else plurals_of


@lru_cache(maxsize=1 << 17)
def _is_whole_symbol(name: str) -> bool:
    return whole_symbol(fold([name]))


def _called_a_gene(word: str) -> tuple[Phrase, ...]:
    return (Phrase(f"the {word} gene"), Phrase(f"the {word} locus"))


def _microrna(name: str) -> list[str]:
    return microrna_wordings(" ".join(tokenize(name))) if _MAY_BE_MICRORNA.match(name) else []
