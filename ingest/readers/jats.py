"""The readable text of a JATS article, as blocks."""

import re
from collections.abc import Iterable
from itertools import chain

from lxml import etree
from lxml.etree import _Element as Element

from litrank.ingesting.readers import scans
from litrank.ingesting.readers.markup import NAMED_CHARACTERS, spaced_superscript

_MATH = "{http://www.w3.org/1998/Math/MathML}"
# Markup inside a word or a sentence. Any other element begins and ends a block.
_INLINE_NAMES = """
    italic sub bold sc underline overline strike roman sans-serif monospace i b u em strong
    named-content styled-content ext-link uri email abbrev target fixed-case font x ruby rb
    inline-formula chem-struct alternatives textual-form inline-supplementary-material
    funding-source award-id institution institution-wrap related-article related-object
    underline-start underline-end overline-start overline-end milestone-start milestone-end
"""
_INLINE = (*_INLINE_NAMES.split(), f"{_MATH}*")
# Parts of a sentence that are never part of a word: NANOG with reference 12 is not NANOG12.
_SEPARATE = ("xref", f"{_MATH}mtd", f"{_MATH}mfrac")
# Without readable text, or with text that is not the paper's own. Each leaves a word break.
_OMITTED_NAMES = f"""
    break tex-math inline-graphic inline-media private-char alt-text long-desc object-id rt
    ref-list citation element-citation mixed-citation nlm-citation index-term
    permissions copyright-statement sec-meta contrib-group aff sig-block institution-id
    {_MATH}mspace {_MATH}annotation {_MATH}annotation-xml
"""
_OMITTED = tuple(_OMITTED_NAMES.split())
_UNREADABLE_FORMS = frozenset({"tex-math", "graphic", "inline-graphic", "media", "inline-media"})
# Marks a word break. It becomes a space, except where punctuation already parts the words.
_BREAK = "\x7f"
# Parts the blocks of a text that has no element for each.
NEXT_BLOCK = "\u2029"
_LAYOUT = re.compile(rb">\s+<")
_BARE_BREAK = re.compile(rf"{_BREAK}(?<![\s\0(\[–{_BREAK}-]{_BREAK})(?={_BREAK}*+[^\s\0)\],.;:–-])")
_LONG_TEXT_CHARACTERS = 1 << 20


def flatten(article: Element) -> None:
    """Dissolve inline markup in place, so that each run of text that remains is one block."""
    for alternatives in list(article.iter("alternatives")):
        readable = [form for form in alternatives if form.tag not in _UNREADABLE_FORMS]
        for form in list(alternatives):
            if not readable or form is not readable[0]:
                alternatives.remove(form)
        alternatives.text = None if readable else _BREAK
    for formula in article.iter(f"{_MATH}math"):
        _drop_layout(formula)
    for element in list(article.iter(*_OMITTED)):
        element.clear(keep_tail=True)
        element.text = _BREAK
    for element in article.iter(*_SEPARATE):
        element.text = _BREAK + (element.text or "")
        element.tail = _BREAK + (element.tail or "")
    for fraction in article.iter(f"{_MATH}mfrac"):
        for part in fraction:
            part.tail = _BREAK
    etree.strip_tags(article, *_SEPARATE, *_INLINE, *_OMITTED)
    for element in list(article.iter("sup", "preformat")):
        if element.tag == "sup":
            _set_apart(element)
        elif element.attrib.pop("preformat-type", None) == "pmc-ocr-text":
            text = "".join(element.itertext())
            element.clear(keep_tail=True)
            element.text = NEXT_BLOCK.join(scans.paragraphs(text))
    etree.strip_tags(article, "sup")


def _drop_layout(formula: Element) -> None:
    """White space between MathML's elements means nothing: CO and 2 make CO2."""
    if not _LAYOUT.search(etree.tostring(formula, with_tail=False)):
        return
    for element in formula.iter():
        if len(element) and (element.text or "").isspace():
            element.text = None
        if element is not formula and (element.tail or "").isspace():
            element.tail = None


def _set_apart(superscript: Element) -> None:
    raised = superscript.text or ""
    previous = superscript.getprevious()
    if previous is None:
        parent = superscript.getparent()
        before = None if parent is None else parent.text
    else:
        before = previous.tail or (previous.text if previous.tag == "sup" else None)
    if (spaced := spaced_superscript(before or "", raised, superscript.tail or "")) != raised:
        superscript.text = spaced


def blocks(elements: Iterable[Element]) -> list[str]:
    """The paragraphs, headings, captions and table cells in parts of a flattened article."""
    texts = list(chain.from_iterable(element.itertext() for element in elements))
    if sum(map(len, texts)) < _LONG_TEXT_CHARACTERS:
        return _tidied(texts)
    # A long text is tidied piece by piece, so that it is never held twice.
    found: list[str] = []
    texts.reverse()
    while texts:
        found += _tidied([texts.pop()])
    return found


def _tidied(texts: list[str]) -> list[str]:
    # XML cannot hold a NUL, so many blocks can be tidied in one pass.
    text = "\0".join(texts).replace(NEXT_BLOCK, "\0")
    if _BREAK in text:
        text = _BARE_BREAK.sub(" ", text).replace(_BREAK, "")
    found = filter(None, map(str.strip, text.split("\0")))
    return [" ".join(block.split()) if "\n" in block else block for block in found]


def make_plain(element: Element) -> None:
    """Replace entities by their text, and give MathML its namespace if the file declares none."""
    if entities := list(element.iter(etree.Entity)):
        for entity in entities:
            # One that the file defines has text. An external or unknown one is a word break.
            text = etree.tostring(entity, method="text", encoding=str, with_tail=False)
            text = text or NAMED_CHARACTERS.get(str(entity.text).removeprefix("&"), " ")
            entity.tail = text + (entity.tail or "")
        etree.strip_elements(element, etree.Entity, with_tail=False)
    for formula in list(element.iter("mml:math")):
        for part in formula.iter(etree.Element):
            part.tag = _MATH + str(part.tag).rpartition(":")[2].rpartition("}")[2]
