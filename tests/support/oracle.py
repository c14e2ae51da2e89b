"""A slow and plain second opinion on what a count is. It shares no code with litrank."""

import calendar
import datetime
import math
import re
import unicodedata
from collections import Counter, defaultdict

import numpy as np
from scipy import special, stats

GREEK = dict(
    zip(
        "αβγδεζηθικλμνξοπρσςτυφχψω",
        """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho
        sigma sigma tau upsilon phi chi psi omega""".split(),  # noqa: SIM905
        strict=True,
    )
)
VOICED = "\u3099\u309a"


def words(text):
    if not text.isascii():
        text = re.sub("[\xad\u200b-\u200d\u2060\ufeff]", "", text).replace("∆", "Δ")
        kept = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in text)
        plain = unicodedata.normalize("NFKD", kept).casefold()
        plain = re.sub("[々\u3041-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]", r" \g<0> ", plain)
        text = "".join(
            GREEK.get(c, c) for c in plain if not unicodedata.combining(c) or c in VOICED
        )
    return re.findall(rf"[^\W_]+|[{VOICED}]", text.lower())


def days(date):
    """The first and last day of `2004`, `2004-06` or `2004-06-15`."""
    year, *rest = map(int, str(date).split("-"))
    first = datetime.date(year, *(*rest, 1, 1)[:2])
    month = rest[0] if rest else 12
    return first, datetime.date(year, month, (*rest[1:], calendar.monthrange(year, month)[1])[0])


def in_window(date, since=None, until=None):
    if not date:
        return not (since or until)
    first, last = days(date)
    return (not since or days(since)[0] <= first) and (not until or last <= days(until)[1])


class Scan:
    def __init__(self, records, fields=("title", "abstract", "body")):
        self.records = list(records)
        self.shortest = 31 if {"abstract", "body"} & set(fields) else 3
        self.texts = []
        self.having = defaultdict(set)
        for number, record in enumerate(self.records):
            parts = [record.get(field) or [] for field in fields]
            blocks = [block for part in parts for block in ([part] if type(part) is str else part)]
            self.texts.append("\n".join(f" {' '.join(words(block))} " for block in blocks))
            for word in self.texts[-1].split():
                self.having[word].add(number)

    def matching(self, term):
        found = set()
        for phrase in map(words, term.split("|")):
            text = f" {' '.join(phrase)} "
            found |= {number for number in self.having[phrase[0]] if text in self.texts[number]}
        return found

    def window(self, since=None, until=None):
        dates = (record.get("date") for record in self.records)
        return {number for number, date in enumerate(dates) if in_window(date, since, until)}

    def counts(self, targets, key_phrase, since=None, until=None):
        """Each target's joint, target, key phrase and total count."""
        inside = self.window(since, until)
        key = self.matching(key_phrase) & inside
        found = {target: self.matching(target) & inside for target in targets}
        return {
            name: (len(own & key), len(own), len(key), len(inside)) for name, own in found.items()
        }

    def strata(self, *sets):
        """For each decade and class of length, how many of each set it has."""

        def stratum(number):
            length, date = len(self.texts[number].split()), self.records[number].get("date")
            return date and str(date)[:3], math.floor(4 * math.log2(max(length, self.shortest)))

        counts = [Counter(map(stratum, numbers)) for numbers in sets]
        return [[each[name] for each in counts] for name in counts[-1]]


def convolved_log_tail(joint, strata):
    """The log of P(sum >= joint), for a hypergeometric (target, key phrase, total) a stratum."""
    sums = np.zeros(1)
    for target, key, total in strata:
        chances = stats.hypergeom.logpmf(np.arange(min(target, key) + 1), total, key, target)
        wider = np.full(len(sums) + len(chances) - 1, -np.inf)
        for count, chance in enumerate(chances):
            part = wider[count : count + len(sums)]
            part[:] = np.logaddexp(part, sums + chance)
        sums = wider
    return special.logsumexp(sums[joint:])


def counts_of(ranking):
    columns = ["joint_count", "target_count", "key_phrase_count", "total_count"]
    return {row[0]: row[1:] for row in ranking[["target", *columns]].itertuples(False, None)}
