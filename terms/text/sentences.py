"""Where a text's sentences start and end."""

import re
from collections.abc import Iterator

_BETWEEN_SENTENCES = re.compile(r"[.?!](\s+)(?=[A-Z(\[])")


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for gap in _BETWEEN_SENTENCES.finditer(text):
        yield start, gap.start(1)
        start = gap.end()
    yield start, len(text)
