"""The site's forms, from the declared options. A new option appears in them by itself."""

from typing import Any, Literal, get_args, get_origin

from litrank.api.requests import is_required, kind_of, offered
from litrank.base.fields import FIELDS, KINDS
from litrank.base.flags import flag_of
from litrank.base.options import Declared, parts_of

_YEARS = {"since": "From", "until": "Until"}
FORMS = {
    "rank": (
        "Rank",
        "Which genes, drugs or other terms does the literature tie to your topic?",
        {"key_phrase": "Key phrase", "targets": "Terms to rank", **_YEARS},
    ),
    "timeline": (
        "Timeline",
        "How did the ranking stand at the end of each year?",
        {"key_phrase": "Key phrase", "targets": "Terms to rank", **_YEARS},
    ),
    "discover": (
        "Discover",
        "Which terms are tied to your topic through others, perhaps with no paper on both yet?",
        {
            "source": "Start from (A)",
            "via": "Through (B)",
            "targets": "Terms to reach (C)",
            **_YEARS,
        },
    ),
    "evidence": (
        "Papers",
        "Which papers name a term, or two terms together?",
        {"target": "Term", "key_phrase": "Together with", "order": "Order", **_YEARS},
    ),
    "link": (
        "Ontology",
        "Browse the papers on your topic under the terms of an ontology.",
        {"query": "Topic", "ontology": "Ontology", **_YEARS},
    ),
}
"""For each command its tab, what it answers, and the labels of the options always shown."""

_LABELS = {
    "all": "Show every term",
    "p_value": "Threshold for p",
    "top": "Keep the best",
    "without": "Names left out",
    "within": "Only papers on",
    "exclude": "Leave out",
    "fields": "Search in",
    "symbols": "Gene symbols",
}
"""These come first among the other options."""
_SEVERAL = {"fields": FIELDS, "exclude": tuple(KINDS)}
_LIST_HELP = {
    "key_phrases": "Rank against each of these, in place of one key phrase.",
    "synonyms": "Also match each name's aliases from this table.",
    "targets": "Match the term as this list's row of that name.",
    "terms": "Link only to these terms, given by id or name.",
}


def form_of(command: str) -> dict[str, Any]:
    tab, purpose, main = FORMS[command]
    options = offered(command)
    names = [name for name in {**main, **_LABELS, **options} if name in options]
    fields = [_field(options[name], main) | {"flag": flag_of(name)} for name in names]
    if command == "discover":  # Its targets follow an optional argument, yet are needed.
        fields[names.index("targets")]["required"] = True
    return {"command": command, "tab": tab, "purpose": purpose, "fields": fields}


def _field(option: Declared, main: dict[str, str]) -> dict[str, Any]:
    assert option.option
    name = option.name
    control, choices = _control(option)
    return {
        "name": name,
        "label": main.get(name) or _LABELS.get(name) or name.replace("_", " ").capitalize(),
        "help": _LIST_HELP.get(name, "") if control == "list" else option.option.help,
        "main": name in main,
        "required": is_required(option),
        "default": None if is_required(option) else option.default,
        "control": control,
        "choices": choices,
    }


def _control(option: Declared) -> tuple[str, tuple[str, ...]]:
    if (kind := kind_of(option)) != "value":
        return kind, ()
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
