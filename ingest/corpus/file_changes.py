"""What a file that has just been read is to the inputs: one of them, a new version, or a new one.

1. A file with the records that an input has, or once had, is that input moved, or a copy.
2. Any other file replaces the input that had its path, or else the input whose file is gone and
   with which it shares the most papers, or all its ids.
3. If it lacks a paper of that input, or a part of one, the user is asked.
"""

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from litrank.base.workspace import Workspace
from litrank.ingesting.corpus.catalog import Manifest, current_manifests, retire, write_manifest
from litrank.ingesting.corpus.folders import COPIES, PassedOver
from litrank.ingesting.corpus.loose_files import reread_batches
from litrank.ingesting.corpus.overlaps import closest_pairs, papers_lacking

Answer = Literal["replace", "keep"] | None
"""What the user says of a new version that lacks something."""


class Inputs:
    """The inputs of a workspace. Changes are written at once, in an order that survives a kill."""

    def __init__(self, workspace: Workspace, answer: Answer = None) -> None:
        self.workspace, self.answer = workspace, None
        self.held: dict[str, Manifest] = {}
        self.passed_over = PassedOver()
        self.questions: dict[str, str] = {}
        """By the digest of the file that each is about."""
        self.wanted: set[str] = set()
        """The paths of files that count even if they are an old version of an input."""
        self._in_question: set[str] = set()
        # These may name inputs that have since changed or been retired.
        self._by_place: dict[str, str] = {}
        self._by_content: dict[tuple[object, ...], str] = {}
        manifests = sorted(current_manifests(workspace), key=lambda file: file.source.arrival)
        for manifest in manifests:
            if manifest.settled:
                self._note(manifest)
        # A run that was stopped left these. One that is in question is as if it was never read.
        self.resumed = self.settle([manifest for manifest in manifests if not manifest.settled])
        self.answer, self.questions = answer, {}
        self._in_question.clear()
        self.by_size: dict[int, list[Manifest]] = {}
        """The inputs as they were before anything new was read."""
        for file in self.held.values():
            self.by_size.setdefault(file.source.size, []).append(file)

    def at(self, path: str) -> Manifest | None:
        """The input that was last read from this file, through a link too."""
        place = os.path.realpath(path)
        file = self.held.get(self._by_place.get(place, ""))
        return file if file and file.place == place else None

    def settle(self, written: Sequence[Manifest]) -> list[Manifest]:
        """Returns those of the new corpus files that have become inputs."""
        batches = [file for file in written if file.source.kind == "articles"]
        for batch in reread_batches(self.workspace, list(self.held.values()), batches):
            self.retire(batch)
        for batch in batches:
            self._put(batch)
        files = sorted(
            (file for file in written if file.source.kind != "articles"), key=_preference
        )
        # Edits in place come first, so that a backup is seen to be an old version.
        files = [new for new in files if not self._settle_in_place(new)]
        # So do new versions under new names, or a backup would be taken for the input, moved.
        others = [new for new in files if not self._twin(new)]
        gone = [file for file in self.held.values() if files and file.is_gone()]
        forerunners = closest_pairs(self.workspace, gone, others)
        copies = {path for file in gone for path in file.copies}
        files.sort(key=lambda file: (file.name not in forerunners, file.source.path in copies))
        for new in files:
            if new.name in forerunners:
                self._succeed(forerunners[new.name], new)
            else:
                self._settle_beside(new)
        return [file for file in written if not file.settled and file.name in self.held]

    def retire(self, file: Manifest) -> None:
        self.held.pop(file.name, None)
        retire(self.workspace, file.name)

    def _settle_in_place(self, new: Manifest) -> bool:
        old = self.at(new.source.path)
        if old and (old.md5 == new.md5 or old.digest == new.digest):
            self._meet_again(old, new)
        elif old:
            self._succeed(old, new)
        return old is not None

    def _settle_beside(self, new: Manifest) -> None:
        old = self._twin(new)
        if new.digest in self.questions or (old and old.name in self._in_question):
            self._drop(new)  # The answer decides what it is a copy of.
        elif not old:
            self._put(new)
        elif old.md5 == new.md5 or old.digest == new.digest:
            self._meet_again(old, new)
        else:
            self._add_copy(old, new)

    def _twin(self, new: Manifest) -> Manifest | None:
        """The input that has this file's bytes or records, or else one that had them."""
        keys = _content_keys(new, (new.md5, new.digest), True)
        if new.source.path not in self.wanted:
            keys += _content_keys(new, (new.md5, new.digest), False)
        twins = (self.held.get(self._by_content.get(key, "")) for key in keys)
        return next(filter(None, twins), None)

    def _meet_again(self, old: Manifest, new: Manifest) -> None:
        """The input's file was touched, moved or copied, or has been read in another way."""
        stays = old.has_file()
        if old.digest != new.digest:
            where = old.source if stays else new.source
            source = replace(new.source, path=where.path, stamp=where.stamp)
            self._replace(old, replace(new, source=source))
        elif stays and old.place != new.place:
            self._add_copy(old, new)
        else:
            source = replace(
                new.source, first_path=old.source.first_path, arrival=old.source.arrival
            )
            old = replace(old, earlier=list(dict.fromkeys([*old.earlier, old.md5])))
            self._put(replace(old, source=source, md5=new.md5, kept=False, outdated=False))
            self._drop(new)

    def _add_copy(self, old: Manifest, new: Manifest) -> None:
        self._put(replace(old, copies=old.copies | {new.source.path: new.source.stamp}))
        self.passed_over.add(COPIES, new.source.path)
        self._drop(new)

    def _succeed(self, old: Manifest, new: Manifest) -> None:
        lacking = papers_lacking(self.workspace, old, new)
        if not lacking or self.answer == "replace":
            self._replace(old, new)
        elif self.answer == "keep":
            self._put(replace(old, kept=True))
            self._put(new)
        else:
            self._in_question.add(old.name)
            self.questions[new.digest] = _question(old, new, lacking)
            self._drop(new)

    def _replace(self, old: Manifest, new: Manifest) -> None:
        new = replace(new, copies=old.copies, earlier=[*old.earlier, old.md5, old.digest])
        write_manifest(self.workspace, new)
        self.retire(old)
        self._put(new)

    def _drop(self, new: Manifest) -> None:
        if not new.settled:  # Otherwise it was known by its bytes, and has no corpus file.
            retire(self.workspace, new.name)

    def _put(self, file: Manifest) -> None:
        write_manifest(self.workspace, file := replace(file, settled=True))
        self._note(file)

    def _note(self, file: Manifest) -> None:
        self.held[file.name] = file
        self._by_place[file.place] = file.name
        keys = _content_keys(file, (file.md5, file.digest), True)
        self._by_content |= dict.fromkeys(
            keys + _content_keys(file, file.earlier, False), file.name
        )


def _content_keys(
    file: Manifest, checksums: Collection[str | None], is_current: bool
) -> list[tuple[object, ...]]:
    """The same records under another of NLM's numbers rank otherwise, so they are no copy."""
    return [(file.source.kind, file.source.release, each, is_current) for each in checksums]


def _preference(file: Manifest) -> tuple[object, ...]:
    """Of files with the same records, the first in this order is the input and the rest copies."""
    path = file.source.path
    return Path(path).is_symlink(), path.count("/"), len(path), path


def _question(old: Manifest, new: Manifest, lacking: int) -> str:
    before = "it had" if old.place == new.place else f"{old.source.path} had, which is gone"
    line = (
        f"{new.source.path}: lacks all or part of {lacking:,} of the {old.documents:,} record(s) "
        f"that {before}; give `replace=True` to drop the old records, or `keep=True` to keep both"
    )
    if old.source.layout != new.source.layout:
        line += ", or the options that those were read with"
    return line
