"""Deciding whether a file that has just been read replaces an input, or is added beside it.

Records count once however many inputs hold them, so keeping both is always safe. An input is
therefore replaced only where its records show that the new file is a later state of it.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from litrank.base.errors import notice
from litrank.ingesting.corpus.batches import reread_batches
from litrank.ingesting.corpus.catalog import Manifest
from litrank.ingesting.corpus.columns import IDS, read_columns
from litrank.ingesting.corpus.folders import PassedOver
from litrank.ingesting.corpus.inputs import Inputs, preference
from litrank.ingesting.corpus.keys import Flags, Holders, Numbers, contains, distinct, first_given

_COLUMNS = (*IDS, "own_id", "title", "line")
_SAMPLE_RECORDS = 64

_Table = dict[str, Numbers]


def settle(inputs: Inputs, written: Sequence[Manifest], passed_over: PassedOver) -> list[Manifest]:
    """Settle new corpus files, and return those that stay. After a crash it can be run again."""
    if not written:
        return []
    _settle_batches(inputs, [file for file in written if file.source.kind == "articles"])
    files = [file for file in written if file.source.kind != "articles"]
    settler = _Settler(inputs, files)

    def turn(file: Manifest) -> tuple[object, ...]:
        """Moved inputs free their paths, then inputs that changed in place are replaced."""
        is_twin, is_at_held_path = inputs.with_records(file), inputs.at(file.source.path)
        return not is_twin, not is_at_held_path, preference(file.source.path)

    for file in sorted(files, key=turn):
        settler.settle(file, passed_over)
    inputs.save()
    return [file for file in written if inputs.named(file.name)]


def _settle_batches(inputs: Inputs, batches: Sequence[Manifest]) -> None:
    rewritten = [inputs.named(batch.source.rereads) for batch in batches]
    for old in [*rewritten, *reread_batches(inputs.workspace, inputs.manifests(), batches)]:
        if old:
            inputs.retire(old)
    for batch in batches:
        inputs.put(replace(batch, settled=True))


class _Settler:
    def __init__(self, inputs: Inputs, files: Sequence[Manifest]) -> None:
        self._inputs = inputs
        held = [file for file in inputs.manifests() if file.source.kind != "articles"]
        self._by_place: defaultdict[str, list[Manifest]] = defaultdict(list)
        for file in held if files else ():
            self._by_place[_place(file)].append(file)
        # A few records of each corpus are enough to find those that a new file may continue.
        any_own = any(file.source.kind == "own" for file in files)
        self._corpora = [file for file in held if any_own and file.source.kind == "own"]
        self._samples = Holders([self._sample(corpus) for corpus in self._corpora])

    def settle(self, new: Manifest, passed_over: PassedOver) -> None:
        inputs = self._inputs
        twin, reread = inputs.with_records(new), inputs.named(new.source.rereads)
        if twin and reread in (None, twin):
            inputs.add_twin(twin, new.source, new.md5, passed_over)
            inputs.retire(new)
            return
        before = self._at_same_place(new)
        earlier = self._current(filter(None, [before, reread, *self._related(new)]))
        inputs.forget_copy(new.source.path)
        inputs.put(new := replace(new, settled=True))
        self._by_place[_place(new)].append(new)
        for old in earlier:
            self._compare(old, new, is_same_file=old is before)

    def _compare(self, old: Manifest, new: Manifest, *, is_same_file: bool) -> None:
        before, after = self._table(old), self._table(new)
        is_reread = old.name == new.source.rereads
        if (
            (is_reread and (old.md5 == new.md5 or _among(before, after, "own_id").all()))
            or (is_same_file and _is_edit(old, before, after))
            or (_continues(before, after) and not old.is_in_place())
        ):
            self._inputs.replace(old, new)
        elif is_same_file or is_reread or _is_reworked(before, after):
            notice(
                f"{new.source.path}: added beside the records that were read from "
                f"{'this name before' if is_same_file else old.source.path}; "
                f"if it should replace them, run `litrank remove {old.name}`"
            )

    def _at_same_place(self, new: Manifest) -> Manifest | None:
        """The input that was last read from this file, through a link too."""
        there = [
            old
            for old in self._current(self._by_place[_place(new)])
            if old.source.kind == new.source.kind and _place(old) == _place(new)
        ]
        return max(there, key=lambda old: old.source.arrival, default=None)

    def _related(self, new: Manifest) -> list[Manifest]:
        if new.source.kind != "own" or not self._corpora:
            return []
        lines = distinct(*read_columns(self._inputs.workspace, new.name, "line"))
        shares = self._samples.shared_with(lines).items()
        sharing = ((self._corpora[holder], shared) for holder, shared in shares)
        # A sample may show less than the half that a related file shares, hence a quarter.
        return [old for old, shared in sharing if 4 * shared > min(old.documents, _SAMPLE_RECORDS)]

    def _current(self, files: Iterable[Manifest]) -> list[Manifest]:
        """Those of the files that are still inputs, each once and as it now stands."""
        names = dict.fromkeys(file.name for file in files)
        return list(filter(None, map(self._inputs.named, names)))

    def _sample(self, corpus: Manifest) -> Numbers:
        [lines] = read_columns(self._inputs.workspace, corpus.name, "line")
        return lines[:: max(1, len(lines) // _SAMPLE_RECORDS)].copy()

    def _table(self, file: Manifest) -> _Table:
        """The rows that count, which leaves out those that a later row repeats."""
        table = read_columns(self._inputs.workspace, file.name, *_COLUMNS)
        counts = first_given(*table[: len(IDS)]) != 0
        return {name: column[counts] for name, column in zip(_COLUMNS, table, strict=True)}


def _place(file: Manifest) -> str:
    if file.source.nlm_number:
        return file.source.release
    return os.path.realpath(file.source.path)


def _is_edit(old: Manifest, before: _Table, after: _Table) -> bool:
    """Whether a file under an input's name is that input changed, and not other papers."""
    kept = _known(before, after)
    if kept.all() or old.source.kind != "own":
        return bool(kept.all())
    only_drops_rows = _known(after, before).all()
    # Papers that come and go by their public ids are another search, saved under the same name.
    return bool(only_drops_rows or (kept.mean() >= 0.5 and before["private"][~kept].all()))


def _continues(before: _Table, after: _Table) -> bool:
    """Whether a file holds every paper of a corpus, and most of its records unchanged."""
    return bool(_known(before, after).all()) and _unchanged_share(before, after) > 0.5


def _is_reworked(before: _Table, after: _Table) -> bool:
    """Whether a file holds most of a corpus, but has other text under some of its private ids."""
    differs = (before["private"] != 0) & ~_among(before, after, "private")
    differs &= _among(before, after, "own_id")
    return bool(differs.any()) and _unchanged_share(before, after) > 0.5


def _known(table: _Table, other: _Table) -> Flags:
    """Which rows the other table has too: by a public id, or else by their text or title."""
    by_title = (table["private"] != 0) & _among(table, other, "title")
    known: Flags = np.any([by_title, *(_among(table, other, name) for name in IDS)], axis=0)
    return known


def _unchanged_share(before: _Table, after: _Table) -> float:
    """Only a user's corpus has hashes of its lines, so this is zero for XML."""
    return int(_among(before, after, "line").sum()) / max(1, len(before["line"]))


def _among(table: _Table, other: _Table, column: str) -> Flags:
    return contains(distinct(other[column]), table[column])
