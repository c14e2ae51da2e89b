"""What must change in an index to bring it up to date, and the summary of that."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from litrank.base.errors import abridged
from litrank.base.workspace import Workspace
from litrank.ingesting.corpus.catalog import Manifest, read_manifest
from litrank.ingesting.corpus.catalog_rows import affected_rows
from litrank.ingesting.corpus.columns import read_columns
from litrank.ingesting.corpus.keys import Flags, Numbers, contains, distinct, ends_of_runs, joined
from litrank.ingesting.corpus.plans import Plan, resolve
from litrank.ingesting.corpus.records import CorpusReader

_EXAMPLES = 3


@dataclass(frozen=True)
class Summary:
    added: int = 0
    """Papers that are new to the index."""
    merged: int = 0
    """Records that joined another record of the same paper."""
    replaced: int = 0
    """Papers that stay, though a record of theirs has gone or has given way to a newer one."""
    removed: int = 0
    passed_over: int = 0
    """New records that do not count, as they were revised, deleted or repeated."""
    conflicts: int = 0
    examples: Sequence[str] = ()

    def __str__(self) -> str:
        line = (
            f"{self.added:,} added, {self.merged:,} merged, {self.replaced:,} replaced, "
            f"{self.removed:,} removed, {self.passed_over:,} passed over"
        )
        if self.conflicts:
            line += (
                f"; {self.conflicts:,} PMID conflict(s), where a record's PMID is not the one "
                f"that its PMCID is linked to, such as {abridged(self.examples)}"
            )
        return line


@dataclass(frozen=True)
class Changes:
    remove: Numbers
    """The keys of the papers to take out of the index, before `plan` is put in."""
    plan: Plan
    summary: Summary


def find_changes(
    workspace: Workspace, indexed: Sequence[str], current: Sequence[Manifest]
) -> Changes:
    """What turns an index of the files named `indexed` into one of the `current` files.

    A plan numbers the files by their place in `current`.
    """
    names, held = [file.name for file in current], set(indexed)
    new = [file for file in current if file.name not in held]
    gone = [read_manifest(workspace, name) for name in sorted(held.difference(names))]
    files = [*current, *gone]
    numbers = {file.name: number for number, file in enumerate(files)}
    unchanged = [file for file in current if file.name in held]
    selected = affected_rows(workspace, new + gone, unchanged)
    before, were_at_odds = resolve(indexed, selected, numbers)
    after, at_odds = resolve(names, selected, numbers)

    is_new = np.array([file.name not in held for file in files], bool)
    added, replaced, removed = _compare(workspace, files, before, after)
    conflicts = at_odds[~_is_in(at_odds, were_at_odds)]
    reader = CorpusReader(workspace)
    examples = [reader.read(names[file], row) for _, file, row, _ in conflicts[:_EXAMPLES].tolist()]
    summary = Summary(
        added=added,
        merged=max(0, (len(after) - _papers(after)) - (len(before) - _papers(before))),
        replaced=replaced,
        removed=removed,
        passed_over=sum(file.documents for file in new) - int(is_new[after["file"]].sum()),
        conflicts=len(conflicts),
        examples=[f"{record.pmcid} with PMID {record.pmid}" for record in examples],
    )
    if not len(before):  # A whole build is spared copies of its plan.
        return Changes(before["paper"], after, summary)
    changed = _changed_papers(before, after)
    remove = changed[contains(distinct(before["paper"]), changed)]
    return Changes(remove, after[contains(changed, after["paper"])], summary)


def _changed_papers(before: Plan, after: Plan) -> Numbers:
    """Those with other records, or another order of them. The rest only had to be compared."""
    _, old, new = np.intersect1d(_places(before), _places(after), return_indices=True)
    is_same = before["paper"][old] == after["paper"][new]
    is_same &= _following(before)[old] == _following(after)[new]
    return distinct(
        np.delete(before["paper"], old[is_same]), np.delete(after["paper"], new[is_same])
    )


def _following(plan: Plan) -> Numbers:
    """The place of the next record of each record's paper, or -1."""
    return np.where(ends_of_runs(plan["paper"]), -1, np.roll(_places(plan), -1))


def _compare(
    workspace: Workspace, files: Sequence[Manifest], before: Plan, after: Plan
) -> tuple[int, int, int]:
    """How many papers were added, replaced and removed. A paper may change its key and stay."""
    if not len(before):
        return _papers(after), 0, 0
    stays, was_there = _is_in(before, after), _is_in(after, before)
    lost, gained = _unknown(before, stays, after), _unknown(after, was_there, before)
    # An edited row of a user's corpus has a new key, but its id, title or text is not new.
    is_edited = np.zeros(len(gained), bool)
    for name in ("own_id", "title", "text") if len(lost) and len(gained) else ():
        lost_marks, gained_marks = (
            _column(workspace, files, plan, name) for plan in (lost, gained)
        )
        is_edited |= contains(distinct(lost_marks), gained_marks)
    edited = min(len(lost), int(is_edited.sum()))
    replaced = len(distinct(before["paper"][~stays])) - len(lost) + edited
    return len(gained) - edited, replaced, len(lost) - edited


def _unknown(plan: Plan, is_in_other: Flags, other: Plan) -> Plan:
    """One record of each paper that the other plan knows neither by its key nor by a record."""
    known = distinct(other["paper"], plan["paper"][is_in_other])
    return plan[ends_of_runs(plan["paper"]) & ~contains(known, plan["paper"])]


def _column(workspace: Workspace, files: Sequence[Manifest], plan: Plan, name: str) -> Numbers:
    """A column of the catalog for these records, in order of file."""
    plan = plan[np.argsort(plan["file"], kind="stable")]
    return joined(
        read_columns(workspace, files[records["file"][0]].name, name)[0][records["row"]]
        for records in np.split(plan, np.flatnonzero(ends_of_runs(plan["file"]))[:-1] + 1)
    )


def _is_in(plan: Plan, other: Plan) -> Flags:
    return contains(np.sort(_places(other)), _places(plan))


def _places(plan: Plan) -> Numbers:
    """A number for each record's file and row."""
    places: Numbers = plan["file"].astype(np.int64) << 32 | plan["row"]
    return places


def _papers(plan: Plan) -> int:
    return int(ends_of_runs(plan["paper"]).sum())
