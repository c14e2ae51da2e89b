"""Keeping the tree of a very long article small while it is parsed."""

from itertools import groupby, takewhile

from lxml import etree
from lxml.etree import _Element as Element

from litrank.ingesting.readers.jats import NEXT_BLOCK, blocks, flatten, make_plain

# The children of a container are merged, except those that make the outline.
_CONTAINER_NAMES = (
    "body sec abstract app floats-group boxed-text list table-wrap table tbody ref-list"
)
_CONTAINERS = frozenset(_CONTAINER_NAMES.split())
_OUTLINE = frozenset(("sec", "sec-meta", "title", "label"))
_CONDENSED = _CONTAINERS | {"sub-article", "front-stub", "back", "app-group"}
_DONE = "litrank-condensed"


def condense(element: Element, *, is_open: bool) -> None:
    """Reduce what has been parsed of a long article to its outline and its text.

    A tree takes over ten times the memory of its XML. An open element's last child is unfinished.
    """
    if not len(element):
        return
    last = element[-1]
    earlier = takewhile(lambda child: not child.get(_DONE), last.itersiblings(preceding=True))
    finished = [*reversed(list(earlier)), *([] if is_open else [last])]
    merges = element.tag in _CONTAINERS
    for is_kept, group in groupby(finished, lambda child: not merges or child.tag in _OUTLINE):
        if not is_kept:
            _merge(list(group))
            continue
        for child in group:
            if child.tag in _CONDENSED:
                condense(child, is_open=False)
            if isinstance(child.tag, str):
                child.set(_DONE, "yes")
    if is_open and last.tag in _CONDENSED:
        condense(last, is_open=True)


def _merge(siblings: list[Element]) -> None:
    """Put one element with their text in the place of these."""
    merged = etree.Element("p")
    siblings[0].addprevious(merged)
    merged.extend(siblings)
    # A display keeps its tag, since a section of the back matter is read only if it has one.
    has_display = next(merged.iter("fig", "table-wrap"), None) is not None
    siblings.clear()
    make_plain(merged)
    flatten(merged)
    text = NEXT_BLOCK.join(blocks([merged]))
    merged.clear()
    merged.tag, merged.text = "fig" if has_display else "p", text
    merged.set(_DONE, "yes")
