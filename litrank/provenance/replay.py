"""Asking the question of a provenance file again.

The file may come from anywhere, so no path that it names is ever opened. Its lists come from its
own content, or from the workspace's vocabularies by checksum.
"""

import hashlib
from dataclasses import dataclass, replace
from inspect import Parameter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Literal

import msgspec

from litrank import __version__
from litrank.api.declaring import options_of
from litrank.api.experiments import run_experiments
from litrank.api.saving import as_bytes
from litrank.base.errors import DataError, LitrankError, abridged, collecting_notices, notice
from litrank.base.options import read_group
from litrank.base.question import Question
from litrank.base.stored_list import Held
from litrank.base.tables import read_text
from litrank.provenance.recipes import DAMAGED, ExperimentRecipe, Recipe
from litrank.ranking.experiments import Config, Experiment
from litrank.report.destination import BROWSE, deliver
from litrank.report.formats import Format, choose_format

if TYPE_CHECKING:
    import pandas as pd

    from litrank.api.open_index import OpenIndex

_COMMANDS = ("rank", "timeline", "discover", "evidence", "check", "link")
_MOST_NAMED = 10


class _Input(msgspec.Struct, frozen=True):
    file: str
    md5: str | None
    options: Any = None


class _Written(msgspec.Struct, frozen=True):
    format: Format | Literal["browse"]
    sha256: str
    question: Recipe


class _Record(msgspec.Struct, frozen=True):
    """As much of a provenance file as a replay reads."""

    version: str
    inputs: list[_Input]
    replay: _Written | None = None


@dataclass(frozen=True)
class _Replay:
    table: "pd.DataFrame"
    data: bytes
    """The result in the format that it first had."""
    difference: str | None


def replayed(index: "OpenIndex", file: Path) -> "pd.DataFrame":
    found = _replay(index, file, *_read(file))
    notice(found.difference or _same(file))
    return found.table


def write_replayed(index: "OpenIndex", file: Path, path: Path | None, format: str | None) -> None:
    """Write the result again, by default in its own format. Then other bytes are an error."""
    record, written = _read(file)
    first = "html" if written.format == BROWSE else written.format
    command = written.question.command
    chosen = choose_format(command, path, format, [file], in_a_pipe=first)
    found = _replay(index, file, record, written)
    if chosen == first:
        deliver([found.data], path, found.table.attrs["provenance"], written.format)
    elif (command, chosen) == ("link", "html"):
        with collecting_notices(quiet=True):
            index.link(**_arguments(index, written.question), page=path or "-")
    else:
        data = as_bytes(index, found.table, chosen)
        deliver([data], path, found.table.attrs["provenance"], chosen)
    if found.difference:
        raise DataError(found.difference)
    notice(_same(file))


def _same(file: Path) -> str:
    return f"{file}: the result is the same as before, byte for byte"


def _read(file: Path) -> tuple[_Record, _Written]:
    try:
        record = msgspec.json.decode(read_text(file), type=_Record)
    except (msgspec.DecodeError, RecursionError) as error:
        raise DataError(
            f"{file}: not a provenance file that this release can read ({error}); give the "
            "FILE.provenance.json that was written beside a result"
        ) from None
    if record.replay is None:
        raise DataError(
            f"{file}: litrank {record.version} did not keep the question's lists here; run the "
            "first command again, with the options that this file shows"
        )
    return record, record.replay


def _replay(index: "OpenIndex", file: Path, record: _Record, written: _Written) -> _Replay:
    with index.commits.searcher() as searcher:
        inputs = msgspec.convert(searcher.described_inputs, list[_Input])
    if differences := _differences(record.inputs, inputs):
        raise DataError(
            f"{file}: the result was made from other inputs than {index.workspace.root} has "
            f"({'; '.join(differences)}); give a snapshot of that time as `workspace=`"
        )
    try:
        table, data = _answer(index, written)
    except LitrankError as error:
        raise DataError(f"{file}: {error}") from None
    if hashlib.sha256(data).hexdigest() == written.sha256:
        return _Replay(table, data, None)
    cause = f"it was made by litrank {record.version}, and this is {__version__}"
    if record.version == __version__:
        cause = "it may have been edited in Python before it was saved, or drawn by other libraries"
    return _Replay(table, data, f"{file}: the first result had other bytes than this one; {cause}")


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


def _answer(index: "OpenIndex", written: _Written) -> tuple["pd.DataFrame", bytes]:
    recipe = written.question
    if written.format == BROWSE:
        if recipe.command != "link":
            raise DataError(DAMAGED)
        with TemporaryDirectory(prefix="litrank-") as folder:
            page = Path(folder, "page.html")
            return index.link(**_arguments(index, recipe), page=page), page.read_bytes()
    if recipe.command == "reproduce" and recipe.experiments:
        table = run_experiments(index, [_experiment(index, each) for each in recipe.experiments])
    else:
        arguments = _arguments(index, recipe)
        table = getattr(index, recipe.command)(**arguments)
    return table, as_bytes(index, table, written.format)


def _arguments(index: "OpenIndex", recipe: Recipe) -> dict[str, Any]:
    """The arguments of a command, none of which can be a path of the file's choosing."""
    if recipe.command not in _COMMANDS:
        raise DataError(DAMAGED)
    options = options_of(getattr(type(index), recipe.command))
    given = recipe.arguments | recipe.lists
    if unknown := sorted(given.keys() - options.keys()):
        raise DataError(
            f"this release's {recipe.command} has no option {abridged(unknown, quoted=True)}; "
            "use the release that made the result"
        )
    for name, option in options.items():
        value = given.get(name)
        is_missing = name not in given and option.default is Parameter.empty
        if is_missing or (value is not None and option.takes_files != isinstance(value, Held)):
            raise DataError(DAMAGED)
    return given | {name: _found(index, held) for name, held in recipe.lists.items()}


def _found(index: "OpenIndex", held: Held) -> Held | Path:
    if held.data is not None:
        return held
    # The file's own name is tried first, but only among those that the folder really has.
    paths = sorted(index.workspace.vocabularies.glob("*"), key=lambda path: path.name != held.file)
    for path in paths:
        if index.lists.describe(path)["md5"] == held.md5:
            return path
    raise DataError(
        f"the vocabulary {held.file} with the checksum {held.md5} is not in "
        f"{index.workspace.vocabularies}; copy it there, or give a snapshot as `workspace=`"
    )


def _experiment(index: "OpenIndex", recipe: ExperimentRecipe) -> Experiment:
    arguments = _arguments(index, recipe.ranking)
    try:
        config = msgspec.convert(recipe.config, Config)
    except msgspec.ValidationError:
        raise DataError(DAMAGED) from None
    if arguments.get("targets") is None:
        raise DataError(DAMAGED)
    question = replace(read_group(Question, arguments), all=False)
    return Experiment(Path(f"{recipe.name}.toml"), config, question, arguments["targets"])
