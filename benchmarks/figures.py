"""A measured figure beside its peer and its target, as a row of a Markdown table."""

from dataclasses import astuple, dataclass

HEADER = "| figure | litrank | peer | ratio | target | result | notes |\n" + "|---" * 7 + "|"


@dataclass(frozen=True)
class Figure:
    name: str
    value: str = ""
    peer: str = ""
    ratio: str = ""
    target: str = ""
    result: str = ""
    notes: str = ""

    def __str__(self):
        cells = (" ".join(cell.split()).replace("|", r"\|") for cell in astuple(self))
        return f"| {' | '.join(cells)} |"


def faster(name, ours, theirs, at_least, notes="", unit="s"):
    ratio = theirs / ours
    target, result = f"at least {at_least}x", _result(ratio >= at_least)
    values = _amount(ours, unit), _amount(theirs, unit)
    return Figure(name, *values, f"{ratio:,.2f}x", target, result, notes)


def sooner(name, ours, theirs, at_least, notes=""):
    """`faster`, for the wall times of two measured commands."""
    return faster(name, ours.wall, theirs.wall, at_least, f"{ours}; peer {theirs}. {notes}")


def within(name, ours, reference, at_most, notes="", unit="s"):
    ratio = ours / reference
    target, result = f"at most {at_most}x", _result(ratio <= at_most)
    values = _amount(ours, unit), _amount(reference, unit)
    return Figure(name, *values, f"{ratio:,.2f}x", target, result, notes)


def under(name, value, limit, notes="", unit="s"):
    target, result = f"under {limit} {unit}", _result(value < limit)
    return Figure(name, _amount(value, unit), target=target, result=result, notes=notes)


def holds(name, value, target, met, notes=""):
    return Figure(name, value, target=target, result=_result(met), notes=notes)


def timed(name, usage, notes=""):
    return Figure(name, _amount(usage.wall, "s"), notes=f"{usage}. {notes}")


def _amount(value, unit):
    return f"{value:,.{0 if value >= 100 else 2}f} {unit}"


def _result(met):
    return "met" if met else "missed"
