"""Experiments as text: a report for a terminal, and its gist as notices beside other formats."""

import textwrap
from collections.abc import Iterator, Sequence

from litrank.ranking.significance import LOG_COLUMNS
from litrank.report.destination import Provenance
from litrank.report.readable import aligned, clipped, readable
from litrank.report.sections import Section

_WIDTH = 100
_COLUMNS = [
    *("rank", "target", "joint_count", "target_count", "ratio", "p_value", "adjusted_p"),
    *("known", "paper_rank"),
    *("paper_target", "paper_joint_count", "paper_target_count", "paper_ratio"),
]


def scorecard(sections: Sequence[Section], provenance: Provenance) -> str:
    parts = []
    for section in sections:
        title, rows = clipped(section.title, _WIDTH), section.rows
        rows = rows.assign(**{name: readable(rows, name) for name in LOG_COLUMNS if name in rows})
        parts += [
            f"{title}\n{'=' * len(title)}\n" + _paragraph(section.facts),
            _paragraph(" ".join(section.remarks)),
            aligned(rows.filter(_COLUMNS)),
            *(aligned(table, missing="-") for table in section.score_tables),
            *map(_paragraph, filter(None, [section.record["warning"]])),
        ]
    return "\n".join([*parts, *map(_paragraph, [provenance["corpus"], *provenance["notes"]])])


def score_notices(sections: Sequence[Section], provenance: Provenance) -> Iterator[str]:
    yield provenance["corpus"]
    for section in sections:
        name, (ranks, measures) = section.record["name"], section.score_tables
        yield f"{name}: {' '.join(section.remarks)}"
        for method in ranks.columns[1:]:
            figures = [
                f"{label} {value or 'unranked'}"
                for table in (measures, ranks)
                for label, value in zip(table.iloc[:, 0], readable(table, method), strict=True)
            ]
            scores, places = figures[: len(measures)], figures[len(measures) :]
            yield f"{name}, {method}: {', '.join(scores)}; ranks: {', '.join(places)}"
    yield from provenance["notes"]


def _paragraph(text: str) -> str:
    return textwrap.fill(clipped(text, len(text)), _WIDTH) + "\n"
