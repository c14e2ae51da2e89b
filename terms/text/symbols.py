"""What a document alone can tell about its symbols: how each is written, joined and defined.

The index keeps this as tags, so that any list of names can later be matched by set arithmetic. A
change to these rules changes the workspace's format.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, chain, compress, count, filterfalse
from typing import NamedTuple

from litrank.base.fields import CONTENT_FIELDS, FIELDS
from litrank.terms.data import words_of
from litrank.terms.text.definitions import definitions, names_a_protein, signature
from litrank.terms.text.mentions import GREEK, Mention, find_mentions, is_cue, placed_mentions
from litrank.terms.text.signs import signs
from litrank.terms.text.words import is_common_word

# The uses of a symbol.
PLAIN = "s"
NEAR_CUE = "g"
"""Beside a word such as `gene` or `mutation`."""
PROTEIN = "p"
"""Defined as something that ends in a word such as `receptor` or `kinase`."""
OTHER = "o"
"""Defined as anything else, or part of a longer name, or an ion."""
DEFINED = "d"
"""The key of this use is followed by the `signature` of the symbol's definition."""
ANY_USE = PLAIN + NEAR_CUE + PROTEIN + OTHER

LONGEST_SYMBOL = 20
_LONGEST_CAPITALISED = 7
_MOST_REMEMBERED = 300_000

LOOK_ALIKES = words_of("look_alikes")
_NOT_GENES = frozenset(map(str.encode, LOOK_ALIKES))
_CELL_LINE = re.compile(rb"[A-Z][A-Za-z]*-[0-9]+")
_ANTISENSE = re.compile(rb"(?:AS|IT|OT)[0-9]*|DT")
_GREEK_NAME = re.compile(GREEK)
_BEFORE_NUMBER = re.compile(rb"(?<!/) (?=/|[0-9]+\b)")
# A part that starts no symbol of its own: the 6 of IL-6, the beta of TGF-beta, the L1 of PD-L1.
_SUFFIX = re.compile(rb"[0-9].*|(?:%b).*|[A-Za-z][0-9]*|[A-Za-z]{2}|[IVX]+" % GREEK)
_PLURAL = re.compile(rb"(?<=[A-Z0-9][A-Z])s$")
_WHOLE = re.compile(
    rb"(?=[a-z-]*[A-Z]|[a-z][a-z-]*[0-9]|[0-9-]+[A-Z]|[chkn]-[a-z]{3}$)[A-Za-z0-9.-]{1,%d}"
    % LONGEST_SYMBOL
)
# What may be joined to a symbol. Each group is a symbol of its own.
_DRESSED = re.compile(
    rb"""(?:h|rh|p|s) ([A-Z]{3}[A-Z0-9-]*)                             # hTERT, pSTAT3
    | (?:At|Bn|Gh|Gm|Hv|Md|Mt|Nb|Nt|Os|Sl|St|Ta|Vv|Zm) ([A-Z]{2,}[0-9]+[A-Za-z]?)  # AtWRKY33
    | ([A-Z]{3,}?[0-9]? | [A-Z][a-z]{2,3}[0-9]?) ([A-Z][0-9]{2,4}[A-Z])  # BRAFV600E
    | ([A-Z][a-z]{2}[0-9]+) p                                          # Cdc28p
    | ([a-z]{3}[0-9]+) -?delta | delta-? ([a-z]{3}[A-Z0-9]+)           # rad52, tolC, deleted
    | (.{3,}?) -?alpha                                                 # TNF-alpha""",
    re.VERBOSE,
)
_WORD_AND_NUMBER = re.compile(rb"[A-Za-z]{3,4}-[0-9]{1,3}")
_ONCOGENE = re.compile(rb"(?:^|(?<=-))([cv])-([A-Z][a-z]{2}|[A-Z]{3})\b")
_ION = re.compile(rb"[A-Z][a-z]?[0-9]?\+")


class SymbolPlace(NamedTuple):
    key: str
    use: str
    field: str
    start: int
    end: int


def symbol_key(written: bytes) -> bytes:
    """One spelling for IL-1β, IL 1 beta and IL1B."""
    joined = written.translate(None, b"- +.").lower()
    return _GREEK_NAME.sub(lambda letter: letter[0][:1], joined)


def hyphenated_key(written: bytes) -> bytes | None:
    """The key of a word with a number, such as the worm's age-1, where only the hyphen tells."""
    is_word = _WORD_AND_NUMBER.fullmatch(written) and _is_ordinary(written.lower().split(b"-")[0])
    return written.lower() if is_word else None


def tag_ending(field: str, use: str) -> str:
    """What follows a symbol's key in its tag."""
    return f":{field[0]}{use}"


def symbol_tags(columns: Sequence[Sequence[bytes]]) -> list[bytes]:
    """The tags of some documents. For each of the `FIELDS`, a column has their folded texts."""
    filled = [(name, texts) for name, texts in zip(FIELDS, columns, strict=True) if any(texts)]
    parts = [[b""] * len(columns[0])]
    for name, texts in filled:
        found = _tags(texts) if name in CONTENT_FIELDS else _tags_of_labels(texts)
        parts.append(b"\n".join(found).replace(b"@", name[0].encode()).split(b"\n"))
    tags = list(map(b"".join, zip(*parts, strict=True)))
    for name, texts in filled:
        field = name[0].encode()
        for number, _, written, meaning in definitions(texts):
            key, use, defined = _definition(written, meaning)
            start, mark = b" %b:" % key, b" %b:%b%b " % (defined, field, DEFINED.encode())
            # A definition holds for the whole document.
            first, *others = tags[number].split(start)
            redefined = start.join([first, *[tag[:1] + use + tag[2:] for tag in others]])
            tags[number] = redefined + mark
        for number, signed in _sign_tags(texts, tag_ending(name, PLAIN)).items():
            tags[number] += " ".join(["", *signed, ""]).encode()
    return tags


def symbol_places(fields: Mapping[str, bytes]) -> Iterator[SymbolPlace]:
    """Where one document has each of its `symbol_tags`, given the folded text of its fields."""
    defined: dict[bytes, str] = {}
    for field, text in fields.items():
        for _, at, written, meaning in definitions([text]):
            key, meant, full_key = _definition(written, meaning)
            defined[key] = meant.decode()
            yield SymbolPlace(full_key.decode(), DEFINED, field, at, at + len(written))
    for field, whole in fields.items():
        at = 0
        for text in [whole] if field in CONTENT_FIELDS else whole.split(b"\0"):
            for start, end, mention in placed_mentions(text) if text else ():
                for key, use, written in _uses_of(mention):
                    first, last = _place_of(written, text, start, end)
                    use = defined.get(key, use)
                    yield SymbolPlace(key.decode(), use, field, at + first, at + last)
            at += len(text) + 1
        for signed, at in _sign_keys(whole):
            yield SymbolPlace(signed, PLAIN, field, at, at + 1)


def _sign_tags(texts: Sequence[bytes], ending: str) -> dict[int, set[str]]:
    """By the number of their text."""
    ends = list(accumulate(len(text) + 1 for text in texts))
    tags: dict[int, set[str]] = {}
    for key, at in _sign_keys(b"\0".join(texts)):
        tags.setdefault(bisect_right(ends, at), set()).add(key + ending)
    return tags


def _sign_keys(text: bytes) -> Iterator[tuple[str, int]]:
    """A name may end with a sign, or go on after it."""
    for sign in signs(text):
        yield sign.marker + sign.sign, sign.at
        if sign.following:
            yield sign.key, sign.at


def _place_of(written: bytes, text: bytes, start: int, end: int) -> tuple[int, int]:
    """The words of a mention that write a symbol, as IL-6 in anti-IL-6. BRCA1/2 has none."""
    compound = text[start:end].replace(b" ", b"-").lower()
    if (at := compound.find(written.lower())) < 0:
        return start, end
    first = compound.rfind(b"-", 0, at) + 1 if at > 2 else 0  # The c of c-kit belongs to it.
    last = compound.find(b"-", at + len(written))
    return start + first, end if last < 0 else start + last


def whole_symbol(name: bytes) -> bool:
    """Whether a document that writes this folded name tags all of it as one symbol."""
    if not _WHOLE.fullmatch(name) or name.endswith(b"-"):
        return False
    parts = name.split(b"-")
    return (len(parts) == 1 and name.istitle()) or not any(map(_is_ordinary, parts))


def _tags(texts: Sequence[bytes]) -> list[bytes]:
    """The tags of each text, with `@` for the field."""
    tags_of = _of_mention.__getitem__
    return [b"".join(map(tags_of, set(mentions))) for mentions in find_mentions(texts)]


def _tags_of_labels(texts: Sequence[bytes]) -> list[bytes]:
    """MeSH headings and keywords recur whole, so each is read only once."""
    if len(_of_label) > _MOST_REMEMBERED:
        _of_label.clear()
    labels = [text.split(b"\0") for text in texts]
    if new := list(set(filterfalse(_of_label.__contains__, chain.from_iterable(labels)))):
        _of_label.update(zip(new, _tags(new), strict=True))
    return [b"".join(map(_of_label.__getitem__, each)) for each in labels]


@lru_cache(maxsize=1 << 16)
def _definition(written: bytes, meaning: bytes) -> tuple[bytes, bytes, bytes]:
    """The symbol's key, its use, and the key of it with this meaning."""
    key = symbol_key(_PLURAL.sub(b"", written))
    use = PROTEIN if names_a_protein(meaning) else OTHER
    return key, use.encode(), b"%b=%b" % (key, signature(meaning))


class _Remembered(dict[Mention, bytes]):
    """The tags of each mention, with `@` for the field. Most mentions recur, so this is quick."""

    def __missing__(self, mention: Mention) -> bytes:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        tags = {b" %b:@%b " % (key, use.encode()) for key, use, _ in _uses_of(mention)}
        self[mention] = joined = b"".join(sorted(tags))
        return joined


_of_mention = _Remembered()
_of_label: dict[bytes, bytes] = {}


def _uses_of(mention: Mention) -> list[tuple[bytes, str, bytes]]:
    """The key and use of each symbol in a mention, and how it is written there."""
    starts_sentence, cue_before, written, cue_after = mention
    written = written.replace(b"\n", b" ")
    is_cells = cue_after.startswith(b"cell")
    found = _uses(
        written, bool(cue_before), bool(cue_after) and not is_cells, bool(starts_sentence)
    )
    if is_cells and _CELL_LINE.fullmatch(written):
        found = iter([(written, OTHER)])
    keyed = ((symbol_key(symbol), use, symbol) for symbol, use in found)
    uses = [each for each in keyed if len(each[0]) <= LONGEST_SYMBOL]
    if (start := _WORD_AND_NUMBER.match(written)) and (key := hyphenated_key(start[0])):
        uses.append((key, PLAIN, start[0]))
    return uses


def _uses(
    written: bytes, cue_before: bool, cue_after: bool, starts_sentence: bool
) -> Iterator[tuple[bytes, str]]:
    """The symbols in a compound such as anti-IL-6 or BCR-ABL1-positive, and the use of each."""
    numbers: list[bytes] = []
    if written.isalnum():  # Most are one word, and need none of the searches below.
        parts = [written]
    elif _ION.fullmatch(written):
        yield written, OTHER
        return
    else:
        for oncogene in _ONCOGENE.finditer(written):  # In c-Met and c-kit, the prefix is the cue.
            yield from ((symbol, NEAR_CUE) for symbol in (oncogene[0], oncogene[2]))
        compound, *numbers = _BEFORE_NUMBER.split(written.rstrip(b"+"))
        parts = compound.replace(b" ", b"-").split(b"-")
    is_word_part = list(map(_is_ordinary, parts))
    start = 0
    for end in [*compress(count(), is_word_part), len(parts)]:
        is_last = end == len(parts)
        near_cue = (cue_before and not start) or bool(cue_after if is_last else is_cue(parts[end]))
        if run := parts[start:end]:
            yield from _run_uses(run, near_cue)
            for other in _numbered(run, numbers) if is_last and numbers else ():
                yield from _run_uses(other, near_cue)
        start = end + 1
    # An English word with a capital, such as Clock, is a symbol only beside a cue.
    near_cue = cue_before or bool(cue_after if len(parts) == 1 else is_cue(parts[1]))
    if near_cue and is_word_part[0] and parts[0].istitle() and not starts_sentence:
        yield parts[0], OTHER if parts[0] in _NOT_GENES else NEAR_CUE


def _numbered(run: list[bytes], numbers: list[bytes]) -> Iterator[list[bytes]]:
    """What the numbers after a symbol make of it: TGF-beta 1, IL 6, and the BRCA2 of BRCA1/2."""
    stem = [*run[:-1], run[-1].rstrip(b"0123456789")]
    has_number = stem != run
    for number in numbers:
        if number.startswith(b"/") != has_number:
            return
        yield [*filter(None, stem), number.lstrip(b"/ ")]
        has_number = True


@lru_cache(maxsize=1 << 16)
def _is_ordinary(part: bytes) -> bool:
    """Whether a part of a compound is a word, and so no part of a symbol."""
    if not (part.isalpha() and (part.islower() or part.istitle())) or _GREEK_NAME.fullmatch(part):
        return False
    if len(part) < 3:
        return part in (b"of", b"to", b"in", b"on", b"by")
    longest = _LONGEST_CAPITALISED if part.istitle() else 3
    return len(part) > longest or is_common_word(part.lower().decode())


def _run_uses(run: list[bytes], near_cue: bool) -> Iterator[tuple[bytes, str]]:
    """The uses of a run of parts, none of which is a word."""
    whole = _PLURAL.sub(b"", b"-".join(run))
    if not _WHOLE.fullmatch(whole) or (whole.istitle() and len(whole) < 3 and not near_cue):
        return
    use = OTHER if whole in _NOT_GENES else NEAR_CUE if near_cue else PLAIN
    yield whole, use
    if use != OTHER and (dressed := _DRESSED.fullmatch(whole)):
        yield from ((symbol, use) for symbol in dressed.groups() if symbol)
    if len(run) == 1:
        return
    pieces: list[bytes] = []
    for part in run:
        if pieces and _SUFFIX.fullmatch(part):
            pieces[-1] += b"-" + part
        else:
            pieces.append(part)
    # BCR-ABL1 and c-Myc name genes. SARS-CoV-2, MDA-MB-231, 5-HTT and GATA3-AS1 do not.
    is_one_name = (
        len(pieces) == 1 or run[0].isdigit() or run[-1].isdigit() or _ANTISENSE.fullmatch(run[-1])
    )
    if not is_one_name:
        yield from ((piece, use) for piece in pieces if len(piece) > 2)
    for part in run:  # A typed ALL is found in B-ALL too.
        if len(part) > 1 and part.isupper() and is_common_word(part.lower().decode()):
            yield part, OTHER
