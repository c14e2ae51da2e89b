"""A result as one or more sections, each with its rows and the sentences that describe it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from litrank.base.errors import UsageError
from litrank.ranking.backtest import Score
from litrank.ranking.result_papers import COUNTS, Asked
from litrank.ranking.significance import is_significant
from litrank.report.destination import Provenance
from litrank.report.readable import expected_text

if TYPE_CHECKING:
    from litrank.linking.linker import Linked

METHOD_NAMES = {"ranking": "this run", "popularity": "popularity alone", "paper": "the paper"}


@dataclass(frozen=True)
class Section:
    command: str
    record: Provenance
    """The provenance of the result, or of one experiment in it."""
    rows: pd.DataFrame
    made: "Asked | Linked | None" = None
    """What the question left for a page."""

    @cached_property
    def asked(self) -> Asked | None:
        """The terms of each of these rows."""
        is_ranking = isinstance(self.made, Asked) and self.can_be_plotted
        return cast(Asked, self.made).of(self.rows) if is_ranking else None

    @property
    def linked(self) -> "Linked | None":
        has_links = self.command == "link" and {"go_id", "id"} <= set(self.rows)
        return cast("Linked | None", self.made) if has_links else None

    @property
    def can_be_plotted(self) -> bool:
        """Whether there is a plot for this result, and it still has the columns for it."""
        if self.command == "backtest":
            return set(Score._fields) <= set(self.rows)
        needs = {
            "rank": {"key_phrase", *COUNTS}
            if self.record.keys() & {"key_phrases", "versus"}
            else set(),
            "timeline": {"year"},
            "discover": {"score", "via"},
            "reproduce": {"known"},
        }
        common = {"rank", "target", "joint_count", "ratio", "log10_p"}
        return self.command in needs and common | needs[self.command] <= set(self.rows)

    @property
    def passes(self) -> "pd.Series[bool]":
        """The significant rows."""
        passes = is_significant(self.rows, self.record["options"]["p_value"])
        return pd.Series(passes, self.rows.index)

    @property
    def is_weak(self) -> NDArray[np.bool_]:
        """For each row, whether it is shown although it is not significant."""
        if not self.can_be_plotted or self.command == "backtest":
            return np.zeros(len(self.rows), bool)
        if self.command == "discover":
            return ~(self.rows["score"].to_numpy(float, na_value=0) > 0)
        return ~self.passes.to_numpy(bool)

    @property
    def documents(self) -> int | None:
        """How many were counted, where the provenance or a row says so."""
        if "documents" in self.record:
            return int(self.record["documents"])
        if "alone" in self.record:
            return int(sum(self.record["alone"]))
        most = self.rows["total_count"].max() if "total_count" in self.rows else None
        return None if most is None or pd.isna(most) else int(most)

    @property
    def title(self) -> str:
        key = self.record.get("key_phrase")
        if self.command == "reproduce":
            return str(self.record["title"])
        if self.command == "backtest":
            return f"A back-test of {self.record['key_phrases']['terms']:,} key phrases"
        if "key_phrases" in self.record:
            return f"Targets against {self.record['key_phrases']['terms']:,} key phrases"
        if "versus" in self.record:
            return f"Targets that set “{key}” and “{self.record['versus']}” apart"
        titles = {
            "rank": f"Targets associated with “{key}”",
            "timeline": f"Targets associated with “{key}”, year by year",
            "discover": f"Targets linked to “{key}” through other terms",
            "evidence": f"Papers on “{self.record.get('target')}”"
            + (f" and “{key}”" if key else ""),
            "check": "Check of a term list",
            "link": "Papers under ontology terms",
        }
        return titles.get(self.command, "Table")

    @property
    def facts(self) -> str:
        """What was counted, on one line."""
        record, options = self.record, self.record.get("options", {})
        window = " ".join(f"{end} {date}" for end, date in record.get("window", {}).items() if date)
        facts = [f"“{record['key_phrase']}”"] if self.command == "reproduce" else []
        facts += [
            f"“{name}” read as {entry['name']}"
            for name, entry in record.get("read_as", {}).items()
            if name.casefold() != entry["name"].casefold()
        ]
        if record.get("targets", {}).get("suggested"):
            facts.append(f"{record['targets']['terms']:,} terms found in its papers")
        elif "targets" in record:
            size, file = record["targets"]["terms"], record["targets"]["file"] or "a list"
            is_downloaded = any(each["file"] == file for each in record.get("vocabularies", []))
            what = file.partition(".")[0] if is_downloaded else f"terms of {file}"
            facts.append(f"{size:,} {what}")
        if documents := self.documents:
            window = f"{documents:,} papers {window}".strip()
        facts.append(window)
        if "p_value" in options and self.command != "discover":
            threshold = f"p < {options['p_value']:g}"
            if options["test"] == "adjusted":
                threshold += " (also adjusted for length and decade)"
            facts.append(
                f"every target, significant at {threshold}" if options["all"] else threshold
            )
            if options["sort"] not in ("ratio", None):
                facts.append(f"sorted by {options['sort']}")
        if self.command == "discover":
            facts.append(f"through {record['via']['terms']:,} possible B terms")
        facts += [
            f"with {name}" for name in ("symbols", "plurals", "synonyms") if options.get(name)
        ]
        if options.get("within"):
            facts.append(f"within “{options['within']}”")
        if options.get("exclude"):
            facts.append(f"without {', '.join(options['exclude'])}")
        if record.get("hindsight"):
            facts.append("with hindsight")
        return " · ".join(filter(None, facts))

    @property
    def introduction(self) -> str:
        """How to read the rows, for someone who has not read the manual."""
        if self.rows.empty:
            return ""
        if self.command == "discover":
            return (
                f"A is “{self.record['key_phrase']}”. Each target (C) is here because papers tie "
                "it to terms (B) that other papers tie to A. Each B adds to the score, the more so "
                "the further both its ties exceed chance, and “via” gives each one's share. The "
                "score is a prediction, not a test: compare it only within this table."
            )
        if self.command == "backtest":
            return (
                "Each order lists the candidates for a key phrase, using only the papers up to the "
                "cut-off. It scores well if those that the later papers bore out come first."
            )
        if "versus" in self.record:
            (one, other), record = self.record["alone"], self.record
            return (
                f"Only papers that name just one of the two are counted: {one:,} on "
                f"“{record['key_phrase']}”, and {other:,} on “{record['versus']}”. The ratio is "
                f"the share of a target's papers that are on the row's key phrase. {self._example}"
            ).strip()
        if self.command in ("rank", "timeline"):
            key = self.record.get("key_phrase")
            return (
                "The ratio is the share of a target's papers (target count) that also name "
                f"{f'“{key}”' if key else 'the key phrase'} (joint count). {self._example}"
            ).strip()
        return ""

    @property
    def _example(self) -> str:
        if not {"target", "joint_count", "expected_count"} <= set(self.rows):
            return ""
        row = self.rows.iloc[0]
        papers = f"{row['joint_count']:,} paper{'s' * int(row['joint_count'] != 1)}"
        return (
            f"In the first row, {row['target']} shares {papers}, where "
            f"{expected_text(row['expected_count'])} would be expected of unrelated terms in "
            "papers of like length and decade."
        )

    @property
    def remarks(self) -> list[str]:
        """What to know before reading the rows."""
        record = self.record
        if self.command == "timeline" and (since := record["window"]["from"]):
            return [
                f"Papers before {since} are not counted, so a “first” year is the first since "
                "then, and the true one may be earlier."
            ]
        later = self.rows.get("later_joint_count")
        if self.command == "discover" and later is not None and len(later) and not later.any():
            return [
                "No later paper names any of these targets with A. If few later papers are on A "
                "at all, “borne out: no” says nothing against them."
            ]
        if self.command != "reproduce":
            return []
        remarks = [
            f"The key phrase is in {record['key_phrase_count']:,} document(s), and "
            f"{record['scores']['significant']:,} target(s) are significant."
        ]
        if "paper_rank" in self.rows:
            remarks.append(
                f"Our top {record['options']['top']} shares {self.rows['paper_rank'].count()} "
                f"with {record['published']}."
            )
        return [*remarks, *filter(None, [record["note"]])]

    @property
    def score_tables(self) -> list[pd.DataFrame]:
        """An experiment's ranks of known answers, and its measures, with a column a method."""
        if self.command != "reproduce":
            return []
        scores = self.record["scores"]
        ranks: dict[str, Any] = {"rank of known answer": scores["known"]}
        measures: dict[str, Any] = {}
        for method, scored in scores["methods"].items():
            recalls = scored["recall_at"]
            measures["measure"] = [*(f"recall at {k}" for k in recalls), "average precision"]
            measures[METHOD_NAMES[method]] = [*recalls.values(), scored["average_precision"]]
            ranks[METHOD_NAMES[method]] = pd.array(scored["ranks"], "Int64")
        return [pd.DataFrame(ranks), pd.DataFrame(measures)]


def sections_of(table: pd.DataFrame) -> list[Section]:
    if not isinstance(table, pd.DataFrame):
        raise UsageError(f"give a table that litrank made, and not {type(table).__name__}")
    rows, provenance = table.reset_index(drop=True), table.attrs.get("provenance", {})
    command, made = provenance.get("command", ""), getattr(provenance, "asked", {})
    if command != "reproduce" or "experiment" not in rows:
        return [Section("" if command == "reproduce" else command, provenance, rows, made.get(""))]
    sections, shared = [], {name: provenance[name] for name in ("version", "inputs")}
    for record in provenance["experiments"]:
        own = rows[rows["experiment"] == record["name"]].drop(columns="experiment")
        if not record["published"]:
            own = own.drop(columns=list(own.filter(regex="^paper_")))
        sections.append(Section(command, record | shared, own, made.get(record["name"])))
    return sections
