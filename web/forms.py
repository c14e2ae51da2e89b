"""The site's forms. Each shows a few choices, and has every other declared option under them."""

from typing import Any, Literal, NamedTuple, get_args, get_origin

from litrank.api.requests import is_required, kind_of, offered
from litrank.base.fields import FIELDS, KINDS
from litrank.base.flags import flag_of
from litrank.base.options import Declared, parts_of
from litrank.report.relations import MOST_READ


class Form(NamedTuple):
    tab: str
    purpose: str
    how: str
    main: dict[str, str]
    """The labels of the options that are always in view."""
    needed: tuple[str, ...] = ()
    """Options that the command lets a caller replace by others, and the form does not."""
    unused: tuple[str, ...] = ()


_YEARS = {"since": "From", "until": "Until"}
FORMS = {
    "rank": Form(
        "Rank",
        "Which genes, drugs or other terms do papers tie to your topic?",
        "Type a topic, and choose a vocabulary or bring a list of your own. Open a row of the "
        "result to read its papers. Add a second topic to see what sets the two apart.",
        {"key_phrase": "Topic", "versus": "Compared with", "targets": "What to rank", **_YEARS},
    ),
    "timeline": Form(
        "Timeline",
        "When did papers first tie each term to your topic?",
        "You get the ranking as it stood at the end of each year, from all papers up to then.",
        {
            "key_phrase": "Topic",
            "targets": "What to rank",
            "first_year": "Show from",
            "until": "Until",
        },
    ),
    "discover": Form(
        "Discover",
        "Which terms may be tied to your topic next?",
        "If papers tie your topic (A) to B, and others tie B to C, then C is worth a look. To see "
        "how well that works, stop at a past year and check against the papers that came later.",
        {
            "source": "Topic (A)",
            "targets": "Candidates (C)",
            "via": "Linked through (B)",
            "novel": "Only those in no paper with the topic yet",
            **_YEARS,
            "check_later": "Check against the papers that came later",
        },
        needed=("targets",),
        unused=("sort",),
    ),
    "backtest": Form(
        "Back-test",
        "How well would past rankings have foretold later papers?",
        "Give some topics and a past year. Each way of ordering the candidates is scored by the "
        "papers that came after it, beside plain popularity.",
        {"key_phrases": "Topics", "targets": "Candidates", "until": "Predict from the end of"},
        needed=("until",),
        unused=("sort", "all", "top"),
    ),
    "evidence": Form(
        "Papers",
        "Which papers name a term, or two terms together?",
        "You get each paper with its matching sentences, and a file for your reference manager.",
        {"target": "Term", "key_phrase": "Together with", "order": "Order", **_YEARS},
    ),
    "link": Form(
        "Ontology",
        "Which processes or phenotypes are the papers on your topic about?",
        "The papers are filed under the terms of an ontology, such as the Gene Ontology.",
        {"query": "Topic", "ontology": "Ontology", **_YEARS},
    ),
}

_MORE: dict[str, tuple[str, str | None]] = {
    "without": ("Names left out", ""),
    "all": ("Show every term", "Also those that are not significant."),
    "top": ("Keep the best", None),
    "within": ("Only papers on", "Such as mice, or children."),
    "exclude": ("Leave out", ""),
    "since": ("Ignore papers before", ""),
    "fields": ("Search in", ""),
    "p_value": ("Threshold for p", ""),
    "sort": ("Order by", ""),
    "test": ("Test", ""),
    "symbols": ("Read the list as genes", "A symbol then counts only where it means the gene."),
    "plurals": ("Also match plurals", ""),
    "literal": ("Exact words only", "No synonyms, spellings or rules for genes."),
    "synonyms": ("Your own synonyms", "A table of names and their aliases."),
    "key_phrases": ("Several topics", "Rank against each, in place of one topic."),
    "relations": (
        "Read every drug's papers",
        f"Otherwise those of the best {MOST_READ} rows are read.",
    ),
    "top_via": ("B terms to keep", ""),
    "paths": ("A row for each path", ""),
    "via": ("Linked through", ""),
    "targets": ("Take the term from a list", "It is then matched as that list's row."),
    "terms": ("Only these terms", "By id or name."),
}
"""The label and help of other options, in their order. What is not here is as declared."""
_CHOICES = {
    "ratio": "share of its papers",
    "lower-bound": "share, allowing for few papers",
    "p-value": "p",
    "skim": "share and p together",
    "adjusted": "allow for length and decade",
    "fisher": "Fisher's test alone",
    "body": "full text",
    "mesh": "MeSH headings",
    "earliest": "earliest first",
    "newest": "newest first",
    "best": "best first",
}
_SEVERAL = {"fields": FIELDS, "exclude": tuple(KINDS)}
_TERMS = ("key_phrase", "versus", "source", "target", "query", "within", "via")


def column_option(name: str) -> str:
    """The option that names the column of a list."""
    return "column" if name in ("targets", "terms") else f"{name}_column"


def form_of(command: str) -> dict[str, Any]:
    form, options = FORMS[command], offered(command)
    names = [name for name in {**form.main, **_MORE, **options} if name in options]
    fields = [_field(options[name], form) for name in names if name not in form.unused]
    for field in fields:
        if field["control"] == "list" and column_option(field["name"]) in options:
            field["column"] = column_option(field["name"])
    about = {"command": command, "tab": form.tab, "purpose": form.purpose, "how": form.how}
    return about | {"fields": fields}


def _field(option: Declared, form: Form) -> dict[str, Any]:
    assert option.option
    name = option.name
    label, help = _MORE.get(name, (name.replace("_", " ").capitalize(), None))
    control, choices = _control(option)
    return {
        "name": name,
        "flag": flag_of(name),
        "label": "Column of names" if control == "column" else form.main.get(name, label),
        "help": "" if name in form.main else option.option.help if help is None else help,
        "main": name in form.main,
        "required": is_required(option) or name in form.needed,
        "default": None if is_required(option) else option.default,
        "control": control,
        "choices": [(choice, _CHOICES.get(choice, choice)) for choice in choices],
    }


def _control(option: Declared) -> tuple[str, tuple[str, ...]]:
    if (kind := kind_of(option)) != "value":
        return kind, ()
    if option.name.endswith("column"):
        return "column", ()
    if option.name in _TERMS:
        return "term", ()
    if option.name in _SEVERAL:
        return "several", _SEVERAL[option.name]
    parts = parts_of(option.type)
    for part in parts:
        if get_origin(part) is Literal:
            return "choice", get_args(part)
        if get_origin(part) is tuple:
            return "names", ()
    if bool in parts:
        return "flag" if option.default is False else "either", ()
    return "text" if str in parts else "number", ()
