"""The inputs that a workspace holds, found by their paths, their bytes or their records."""

from collections import defaultdict
from pathlib import Path

from msgspec.structs import replace

from litrank.base.workspace import Workspace
from litrank.ingesting.corpus.catalog import (
    Copy,
    Manifest,
    Source,
    current_manifests,
    retire,
    write_manifest,
)
from litrank.ingesting.corpus.folders import PassedOver

COPIES = "copy or copies of what is here already"


def preference(path: str) -> tuple[object, ...]:
    """Of files with the same records, the first in this order is the input and the rest copies."""
    return Path(path).is_symlink(), path.count("/"), len(path), path


class Inputs:
    """The settled inputs. Changes to their manifests reach the disk with `save`."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.unsettled: list[Manifest] = []
        self._manifests: dict[str, Manifest] = {}
        self._unsaved: set[str] = set()
        # These three may name inputs that have since moved or been retired.
        self._by_path: defaultdict[str, list[str]] = defaultdict(list)
        self._by_content: defaultdict[str | None, list[str]] = defaultdict(list)
        self._copy_holders: dict[str, str] = {}
        self._copies: dict[str, dict[str, Copy]] = {}
        for manifest in current_manifests(workspace):
            if manifest.settled:
                self._note(manifest)
            else:
                self.unsettled.append(manifest)

    def manifests(self) -> list[Manifest]:
        return list(self._manifests.values())

    def named(self, name: str | None) -> Manifest | None:
        return self._manifests.get(name or "")

    def sizes(self) -> set[int]:
        copies = (copy for copies in self._copies.values() for copy in copies.values())
        return {m.source.size for m in self._manifests.values()} | {c.stamp[0] for c in copies}

    def at(self, path: str) -> Manifest | None:
        """The input that was last read from a path."""
        there = [m for m in self._among(self._by_path.get(path, [])) if m.source.path == path]
        return max(there, key=lambda manifest: manifest.source.arrival, default=None)

    def copy_at(self, path: str) -> Copy | None:
        return self._copies.get(self._copy_holders.get(path, ""), {}).get(path)

    def original_of(self, path: str) -> Manifest | None:
        """The input that the file at this path is a copy of."""
        return self.named(self._copy_holders[path]) if self.copy_at(path) else None

    def with_bytes(self, source: Source, md5: str) -> Manifest | None:
        return self._twin(source, md5)

    def with_records(self, new: Manifest) -> Manifest | None:
        return self._twin(new.source, new.digest)

    def add_twin(
        self, twin: Manifest, source: Source, md5: str | None, passed_over: PassedOver
    ) -> None:
        """Take note of a file with just the records of an input: it is that, moved, or a copy."""
        self.forget_copy(source.path)
        if twin.source.path != source.path and twin.is_in_place():
            self._add_copy(twin.name, Copy(source.path, source.stamp, md5))
            passed_over.add(COPIES, source.path)
            return
        moved = replace(
            twin.source,
            path=source.path,
            size=source.size,
            stamp=source.stamp,
            layout=source.layout,
        )
        self.put(replace(twin, source=moved, md5=md5, outdated=False))

    def touch_copy(self, source: Source) -> None:
        if (copy := self.copy_at(source.path)) and copy.stamp != source.stamp:
            self._add_copy(self._copy_holders[copy.path], replace(copy, stamp=source.stamp))

    def forget_copy(self, path: str) -> None:
        if self.copy_at(path):
            self._unsaved.add(holder := self._copy_holders.pop(path))
            del self._copies[holder][path]

    def put(self, manifest: Manifest) -> None:
        self._note(manifest)
        self._unsaved.add(manifest.name)

    def replace(self, old: Manifest, new: Manifest) -> None:
        """Retire an input in favour of one that has been `put`, which takes over its copies."""
        stale = old.md5 != new.md5
        for copy in self._copies.pop(old.name).values():
            self._add_copy(new.name, replace(copy, stale=copy.stale or stale))
        if old.source.path != new.source.path and old.is_in_place():
            self._add_copy(new.name, Copy(old.source.path, old.source.stamp, old.md5, stale))
        self.retire(old)

    def retire(self, manifest: Manifest) -> None:
        self._manifests.pop(manifest.name, None)
        self._copies.pop(manifest.name, None)
        retire(self.workspace, manifest.name)

    def save(self) -> None:
        for manifest in self._among(list(self._unsaved)):
            copies = tuple(self._copies[manifest.name].values())
            write_manifest(self.workspace, replace(manifest, copies=copies))
        self._unsaved.clear()

    def _twin(self, source: Source, content: str) -> Manifest | None:
        """An input of the same content and rank. A path that has an input continues that one."""
        held = self.at(source.path)
        for other in [held] if held else self._among(self._by_content.get(content, [])):
            if content in (other.md5, other.digest) and (
                held or (other.source.kind, other.source.release) == (source.kind, source.release)
            ):
                return other
        return None

    def _note(self, manifest: Manifest) -> None:
        name = manifest.name
        if name not in self._manifests:
            self._copies[name] = {copy.path: copy for copy in manifest.copies}
            self._copy_holders |= dict.fromkeys(self._copies[name], name)
        self._manifests[name] = manifest
        self._by_path[manifest.source.path].append(name)
        for content in (manifest.md5, manifest.digest):
            self._by_content[content].append(name)

    def _add_copy(self, name: str, copy: Copy) -> None:
        self._copies[name][copy.path] = copy
        self._copy_holders[copy.path] = name
        self._unsaved.add(name)

    def _among(self, names: list[str]) -> list[Manifest]:
        return [self._manifests[name] for name in names if name in self._manifests]
