"""Asking the question of a provenance file again.

The file may come from anywhere, so no path that it names is ever opened. Its lists come from its
own content, or from the workspace's vocabularies by checksum.
"""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from inspect import Parameter
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import pandas as pd

from litrank.base.checksums import md5_of
from litrank.base.declaring import options_of
from litrank.base.errors import DataError, LitrankError, abridged
from litrank.base.options import read_group
from litrank.base.question import Question
from litrank.base.stored_list import StoredList
from litrank.base.tables import read_text
from litrank.base.version import VERSION
from litrank.base.workspace import Workspace
from litrank.provenance.recipes import DAMAGED, Recipe
from litrank.ranking.experiments import Experiment
from litrank.report.formats import Format

Command = Callable[..., pd.DataFrame]

_MOST_NAMED = 10


class _Input(msgspec.Struct, frozen=True):
    file: str
    md5: str | None
    options: Any = None


class Replay(NamedTuple):
    table: pd.DataFrame
    data: bytes
    """The result in the format that it first had."""
    is_same: bool
    verdict: str


class Record(msgspec.Struct, frozen=True):
    """As much of a provenance file as a replay reads."""

    file: str
    version: str
    inputs: list[_Input]
    format: Format
    sha256: str
    question: Recipe
    vocabularies: list[_Input] = []

    def require_inputs(self, inputs: list[dict[str, Any]], workspace: Path) -> None:
        if differences := _differences(self.inputs, msgspec.convert(inputs, list[_Input])):
            raise DataError(
                f"{self.file}: the result was made from other inputs than {workspace} has "
                f"({'; '.join(differences)}); give a snapshot of that time as `workspace=`"
            )
        for each in self.vocabularies:
            _found(StoredList(each.file, each.md5, None), Workspace(workspace).vocabularies)

    def call(
        self, commands: Mapping[str, Command], vocabularies: Path
    ) -> tuple[Command, dict[str, Any]]:
        if (command := commands.get(self.question.command)) is None:
            raise DataError(DAMAGED)
        return command, _arguments(command, self.question, vocabularies)

    def experiments(self, rank: Command, vocabularies: Path) -> list[Experiment]:
        experiments = []
        for each in self.question.experiments:
            arguments = _arguments(rank, each.ranking, vocabularies)
            if (targets := arguments.get("targets")) is None:
                raise DataError(DAMAGED)
            question = replace(read_group(Question, arguments), all=False)
            experiments.append(
                Experiment(Path(f"{each.name}.toml"), each.config, question, targets)
            )
        return experiments

    def compared(self, table: pd.DataFrame, data: bytes) -> Replay:
        cause = f"it was made by litrank {self.version}, and this is {VERSION}"
        if self.version == VERSION:
            cause = (
                "it may have been edited in Python before it was saved, or drawn by other libraries"
            )
        verdict = f"the first result had other bytes than this one; {cause}"
        if is_same := hashlib.sha256(data).hexdigest() == self.sha256:
            verdict = "the result is the same as before, byte for byte"
        return Replay(table, data, is_same, f"{self.file}: {verdict}")


@contextmanager
def naming_file(file: Path | str) -> Iterator[None]:
    """A wrong option is the fault of the file that holds it."""
    try:
        yield
    except LitrankError as error:
        raise DataError(f"{file}: {error}") from None


def read_record(file: Path) -> Record:
    try:
        found = msgspec.json.decode(read_text(file), type=dict[str, Any])
        if "inputs" in found and "replay" not in found:
            raise DataError(
                f"{file}: litrank {found.get('version')} did not keep the question's lists here; "
                "run the first command again, with the options that this file shows"
            )
        replay = msgspec.convert(found.get("replay"), dict[str, Any])
        return msgspec.convert(found | replay | {"file": str(file)}, Record, str_keys=True)
    except (msgspec.DecodeError, RecursionError) as error:
        raise DataError(
            f"{file}: not a provenance file that this release can read ({error}); give the "
            "FILE.provenance.json that was written beside a result"
        ) from None


def _differences(then: list[_Input], now: list[_Input]) -> list[str]:
    """An input that was only renamed does not differ."""

    def content(source: _Input) -> tuple[str, bytes]:
        return source.md5 or source.file, msgspec.json.encode(source.options, order="sorted")

    def only_in(these: list[_Input], others: list[_Input]) -> set[str]:
        known = set(map(content, others))
        return {source.file for source in these if content(source) not in known}

    gone, new = only_in(then, now), only_in(now, then)
    kinds = {"missing": gone - new, "changed": gone & new, "added": new - gone}
    return [
        f"{kind}: {abridged(sorted(names), _MOST_NAMED)}" for kind, names in kinds.items() if names
    ]


def _arguments(command: Command, recipe: Recipe, vocabularies: Path) -> dict[str, Any]:
    """The arguments of a command, none of which can be a path of the file's choosing."""
    options = options_of(command)
    given = recipe.arguments | recipe.lists
    if unknown := sorted(given.keys() - options.keys()):
        raise DataError(
            f"this release's {recipe.command} has no option {abridged(unknown, quoted=True)}; "
            "use the release that made the result"
        )
    for name, option in options.items():
        value = given.get(name)
        is_missing = name not in given and option.default is Parameter.empty
        if is_missing or (value not in (None, []) and option.takes_files != (name in recipe.lists)):
            raise DataError(DAMAGED)
    for name, held in recipe.lists.items():
        found = [
            _found(each, vocabularies) for each in (held if isinstance(held, list) else [held])
        ]
        given[name] = found if name == "synonyms" or len(found) != 1 else found[0]
    return given


def _found(held: StoredList, vocabularies: Path) -> StoredList | Path:
    if held.data is not None:
        return held
    # The file's own name is tried first, but only among those that the folder really has.
    for path in sorted(vocabularies.glob("*"), key=lambda path: path.name != held.file):
        if path.is_file() and md5_of(path) == held.md5:
            return path
    raise DataError(
        f"the vocabulary {held.file} with the checksum {held.md5} is not in "
        f"{vocabularies}; copy it there, or give a snapshot as `workspace=`"
    )
