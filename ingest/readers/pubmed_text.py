"""The text of a PubMed title, abstract or keyword, which may hold markup."""

import re

from lxml.etree import _Element as Element

from litrank.ingesting.readers import jats
from litrank.ingesting.readers.markup import plain_text, spaced_superscript

_TWO_SMALL_LETTERS = re.compile("[a-z]{2}")
_WORD_PART = re.compile("[a-z]*")


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    text = _mixed_text(element) if len(element) else element.text or ""
    # Some publishers escape their tags and entities twice.
    return (plain_text(text) if "&" in text or "<" in text else text).strip()


def _mixed_text(element: Element) -> str:
    text = element.text or ""
    for child in element[:]:
        tag, after = str(child.tag), child.tail or ""
        if tag.endswith("}math"):
            jats.flatten(child)
            inside = " ".join(jats.blocks([child]))
        else:
            inside = _mixed_text(child) if len(child) else child.text or ""
        if tag == "sup":
            inside = spaced_superscript(text, inside, after)
        elif tag == "i":
            inside = _spaced_italics(text, inside, after)
        text += inside + after
    return text


def _spaced_italics(before: str, italics: str, after: str) -> str:
    """Put back the spaces that some records have lost, as in `of<i>TERT</i>and`.

    Italics that are part of a word, as in `p<i>K</i>a` or `<i>lac</i>Z`, stay joined.
    """
    follows_word = _TWO_SMALL_LETTERS.fullmatch(before[-2:])
    precedes_word = _TWO_SMALL_LETTERS.match(after)
    if not (follows_word or precedes_word) or not (italics[:1].isalnum() and italics[-1] != "-"):
        return italics
    if follows_word and precedes_word:
        return f" {italics} "
    if len(italics) < 3 or _WORD_PART.fullmatch(italics):
        return italics
    return f" {italics}" if follows_word else f"{italics} "
