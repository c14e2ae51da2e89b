"""Where a text's sentences start and end."""

import re
from collections.abc import Iterator

_BETWEEN_SENTENCES = re.compile(r"[.?!](\s+)(?=[A-Z(\[])|\0")


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """A NUL, which stands between blocks, ends a sentence too."""
    start = 0
    for gap in _BETWEEN_SENTENCES.finditer(text):
        yield start, gap.start(1 if gap[1] else 0)
        start = gap.end()
    yield start, len(text)
