import random

import pytest
from oracle import words

from litrank import UsageError
from litrank.base.question import Selection
from litrank.terms.names.lookup import Vocabularies
from litrank.terms.names.parsing import parse_typed
from litrank.terms.text.tokens import tokenize


def parse(term, **options):
    return parse_typed(term, Selection(**options), Vocabularies())[0].query(0)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("TNF-α", "tnf alpha"),
        ("NF-κB Λ ς", "nf kappab lambda sigma"),
        ("Sjögren's Sjo\u0308gren Søren İ", "sjogren s sjogren soren i"),
        ("a_b\0c|d#e$f", "a b c d e f"),
        ("Lantus™ Ca²⁺ ﬁsh 5\xa0µg", "lantus ca2 fish 5 mug"),
        ("Печень 肝 к и", "печень 肝 к и"),
        ("Teri\xadparatide oste\u200boporosis", "teriparatide osteoporosis"),
        ("TGF-ß1 Aß Straße ɛ4 NF-кB ∆F508", "tgf beta1 abeta strasse epsilon4 nf kappab deltaf508"),
        ("Behcetʼs", "behcet s"),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text) == tokens.split()


def test_tokens_agree_with_the_oracle():
    rng = random.Random(2)
    for _ in range(2000):
        text = "".join(rng.choices("aZ9 _-.éÅαΩάµ²½™–\u0301ü中😀", k=12))
        assert tokenize(text) == words(text), text


@pytest.mark.parametrize(
    ("typed", "quoted"),
    [
        (
            "stem cell AND (liver OR heart) NOT review",
            '"stem cell" AND ("liver" OR "heart") NOT "review"',
        ),
        ("((a OR b) AND c) OR d", '(("a" OR "b") AND "c") OR "d"'),
        ("poly(ADP-ribose) polymerase AND NOT x|y", '"poly(ADP-ribose) polymerase" NOT "x|y"'),
        ('"head AND neck" OR (oral cancer)', '"head AND neck" OR "oral cancer"'),
        ("head and neck", '"head and neck"'),
        ("OR", '"OR"'),
    ],
)
def test_operators_in_capitals_need_no_quotes(typed, quoted):
    assert parse(typed) == parse(quoted)


def test_literal_terms_have_no_operators():
    assert (
        parse("poly(ADP-ribose) AND x/y", literal=True).names[0].forms[0].text
        == "poly adp ribose and x y"
    )
    assert parse('"a" or "b"') == parse("“a” | “b”")


@pytest.mark.parametrize(
    ("term", "cause"),
    [
        ('"a', "unbalanced"),
        ("a AND", "a phrase"),
        ("ab*", "3 letters"),
        ('"a" "b"', "AND, OR"),
        ('("a"', "a bracket is left open"),
        ('NOT "a"', "double quotes"),
        ("+/-", "letter or a digit"),
        ("(" * 9999 + '"a"' + ")" * 9999, "nested"),
        ("a|" * 6000, "synonyms"),
        ("a" * 3000, "characters"),
        ("a" * 1_000_000, "characters"),
    ],
    ids=range(11),
)
def test_unsearchable_terms_name_the_cause(term, cause):
    with pytest.raises(UsageError, match=cause):
        parse(term)


def test_any_text_is_parsed_or_refused():
    rng = random.Random(3)
    pieces = ['"a"', '"b c"', " AND ", " OR ", " NOT ", *'"()|x\0\udc80α']
    outcomes = set()
    for _ in range(5000):
        try:
            outcomes.add(type(parse("".join(rng.choices(pieces, k=rng.randrange(7))))).__name__)
        except UsageError:
            outcomes.add("refused")
    assert outcomes == {"Thing", "AnyOf", "AllOf", "refused"}
