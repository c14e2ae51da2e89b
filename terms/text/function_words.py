"""The words of English that carry grammar, and name no topic."""

from litrank.terms.data import words_of
from litrank.terms.text.tokens import tokenize

FUNCTION_WORDS = words_of("function_words")


def content_words(text: str) -> list[str]:
    """A text's tokens, without function words and without the `s` of a possessive."""
    return [word for word in tokenize(text) if word not in FUNCTION_WORDS and word != "s"]
