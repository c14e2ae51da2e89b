"""What is known of particular symbols. These lists are model-labelled, and ship with litrank."""

from functools import cache

from litrank.terms.data import lines_of, words_of
from litrank.terms.files.entries import Entry
from litrank.terms.text.spellings import standards
from litrank.terms.text.symbols import LOOK_ALIKES, symbol_key
from litrank.terms.text.words import is_common_word


def symbol_keys_of(symbols: list[str]) -> list[str]:
    """The `symbol_key` of each, in one call. None of them may hold a `|`."""
    return symbol_key("|".join(symbols).encode()).decode().split("|") if symbols else []


def _keys(name: str) -> frozenset[str]:
    return frozenset(symbol_keys_of(list(words_of(name))))


_LONGEST_SYMBOL = 6
_INVERTEBRATE_IDS = ("FBgn", "WBGene", "S0")
"""How the ids of FlyBase, WormBase and yeast's SGD start."""
WORDS = _keys("gene_words")
TRUSTED = _keys("trusted_symbols")
DOUBTFUL = _keys("doubtful_symbols")
LOOK_ALIKE_KEYS = frozenset(symbol_keys_of(list(LOOK_ALIKES)))
NAMES = {
    gene: tuple(names.split(", "))
    for gene, _, names in (line.partition(": ") for line in lines_of("well_known_names"))
}
"""The well-known names of some genes."""

MISLEADING = [
    (name.strip(), entry.strip())
    for name, _, entry in (line.partition("|") for line in lines_of("misleading_names"))
]
"""Each name that needs backing, and the main name of its entry. That is empty for any entry."""


def well_known_names(gene: Entry) -> tuple[str, ...]:
    """They are for vertebrates. The fly's `app` has nothing to do with amyloid."""
    names = NAMES.get(gene.name.upper(), ())
    return () if names and any(id.startswith(_INVERTEBRATE_IDS) for id in gene.other_ids) else names


@cache
def owners() -> dict[str, str]:
    """The gene that papers mean by each of the well-known `NAMES`, by the name's key."""
    genes = {name: gene for gene in NAMES for name in NAMES[gene]}
    return dict(zip(symbol_keys_of(standards(list(genes))), genes.values(), strict=True))


def is_trusted(key: str) -> bool:
    return key in TRUSTED or key in owners()


def may_be_prose(name: str) -> bool:
    """Whether a name looks like a symbol, and is also a word or a common abbreviation."""
    is_short = name.isascii() and name.isalnum() and len(name) <= _LONGEST_SYMBOL
    word = name.lower()
    return is_short and name != word and (is_common_word(word) or word in DOUBTFUL)


def is_doubtful(symbol: str) -> bool:
    return symbol_key(symbol.encode(errors="replace")).decode(errors="replace") in DOUBTFUL
