"""Which names are also ordinary ways to speak of other things, and so need backing."""

from msgspec.structs import replace

from litrank.terms.data import phrases_of, words_of
from litrank.terms.names.queries import WEAK, Name, Role, Symbol
from litrank.terms.text.definitions import has_protein_word
from litrank.terms.text.function_words import FUNCTION_WORDS
from litrank.terms.text.symbols import DEFINED
from litrank.terms.text.tokens import GREEK_NAMES, tokenize
from litrank.terms.text.words import is_common_word, is_word

_MOST_VAGUE_LETTERS, _MOST_VAGUE_WORDS = 4, 3
_DISORDER_ENDINGS = tuple(words_of("disorder_endings"))
_BRANDS = {tuple(tokenize(brand)) for brand in phrases_of("dictionary_brands")}


def needing_backing(name: Name, *, even_if_defined: bool = False) -> Name:
    """The name, with no form but a definition that is enough alone."""
    spared = None if even_if_defined else DEFINED
    forms = tuple(
        form
        if form.weight <= WEAK or (type(form) is Symbol and form.uses == spared)
        else replace(form, weight=WEAK)
        for form in name.forms
    )
    return name if forms == name.forms else Name(name.label, forms, "vague")


def is_fragment(alias: str, key: str) -> bool:
    """NCBI gives genes of flies and mice such aliases as `16`, `s` and `IL-`."""
    return len(key) == 1 or key.isdigit() or alias.endswith("-")


def is_everyday_name(text: str, role: Role) -> bool:
    """`similar` and `real-time` are, though they are genes of the fly. `insulin` is not."""
    if " " not in text:
        is_english = role != "known" and is_word(text)
    else:  # An alias of several such words is only vague.
        words = text.split() if role == "approved" else []
        is_english = 0 < len(words) <= _MOST_VAGUE_WORDS and all(map(is_common_word, words))
    return is_english and not has_protein_word(text.encode())


def is_ordinary_brand(name: str) -> bool:
    """Metric and AT 10 are. Tylenol, MK-801 and U-46619 are not."""
    tokens = tokenize(name)
    digits = max((len(token) for token in tokens if token.isdigit()), default=0)
    words = [token for token in tokens if not token.isdigit()]
    if digits > 2:
        return digits < 5 and all(len(word) == 1 or word in FUNCTION_WORDS for word in words)
    return all(map(is_word, words)) and tuple(tokens) not in _BRANDS


def is_vague_gene_name(text: str, role: Role) -> bool:
    """Whether a gene's long name, given as tokens, is also a way to speak of other things."""
    if len(text) <= _MOST_VAGUE_LETTERS or _names_a_disorder(text):
        return True
    if text.count(" ") >= _MOST_VAGUE_WORDS:
        return False
    words = text.split()
    if role != "alias":
        return words[1:] == ["like"]
    if not all(word.isalpha() or word.isdigit() for word in words):
        return False
    if len(words) == 2 and any(word in GREEK_NAMES or len(word) == 1 for word in words):
        return all(is_common_word(word) for word in words if word not in GREEK_NAMES)  # protein C
    plain = [word for word in words if not word.isdigit()]
    if plain == words and (not has_protein_word(text.encode()) or words[1:] == ["inhibitor"]):
        return True  # cell adhesion, trypsin inhibitor
    return all(map(is_word if len(words) == 2 else is_common_word, plain))  # cell surface receptor


def _names_a_disorder(text: str) -> bool:
    """Whether it ends as a disorder's name does, before any `type` and a number such as 2a."""
    start, _, last = text.rpartition(" ")
    is_numbered = len(last) <= 2 and last.isascii()
    return (start if is_numbered else text).removesuffix(" type").endswith(_DISORDER_ENDINGS)
