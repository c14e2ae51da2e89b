"""Experiments as TOML: a ranking, the answers it should find, and a published table to match."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from litrank.base.errors import DataError, UsageError
from litrank.base.options import declared, read_group
from litrank.base.question import Question
from litrank.base.tables import naming, read_text
from litrank.ingesting.download.addresses import LIST_SHA256, VOCABULARIES

# The paper's order, with each experiment's file in the package `litrank.configs`.
PACKAGED = ("embryonic-stem-cell", "cardiomyocyte", "hepatocyte", "hypoglycemia")

_BACK_TEST = "diseases"
_RENAMED = {"since": "from"}
_TYPOGRAPHY = str.maketrans("“”„‘’\u00a0", '"""\'\' ')

Positive = Annotated[int, msgspec.Meta(ge=1)]


class PublishedRow(NamedTuple):
    target: str
    joint_count: int
    target_count: int
    ratio: float


class Published(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    source: str
    rows: list[PublishedRow]
    documents: Positive | None = None
    europe_pmc: bool = False


class Config(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An experiment's own keys. The options of a `Question` are keys too."""

    key_phrase: str
    targets: str
    known: Annotated[list[str], msgspec.Meta(min_length=1)]
    title: str | None = None
    note: str | None = None
    column: str | None = None
    top: Positive = 20
    """The rows to show."""
    published: Published | None = None


class ManyKeyPhrases(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The own keys of a back-test whose answers are in the later papers."""

    key_phrases: Annotated[list[str], msgspec.Meta(min_length=1)] | str
    targets: str
    via: str | None = None
    column: str | None = None


@dataclass(frozen=True)
class BackTest:
    file: Path
    arguments: dict[str, Any]

    @property
    def files(self) -> list[Path]:
        given = (self.file, *self.arguments.values(), *self.arguments["synonyms"])
        return [file for file in given if isinstance(file, Path)]


@dataclass(frozen=True)
class Experiment:
    file: Path
    config: Config
    question: Question
    targets: Path | str

    @property
    def name(self) -> str:
        return self.file.stem

    @property
    def files(self) -> list[Path]:
        files = (self.file, self.targets, *self.question.synonyms)
        return [file for file in files if isinstance(file, Path)]


def read_experiments(configs: Sequence[Path], lists: Path) -> list[Experiment] | BackTest:
    """The experiments of these files, else the paper's, each with its lists found."""
    from importlib.resources import files as package_files

    folder = Path(str(package_files("litrank.configs")))
    packaged = {name: folder / f"{name}.toml" for name in (*PACKAGED, _BACK_TEST)}
    files = [file if file.is_file() else packaged.get(str(file), file) for file in configs]
    experiments: dict[str, Experiment] = {}
    for file in files or map(packaged.__getitem__, PACKAGED):
        if file.stem in experiments:
            raise UsageError(f"{file}: two configs are called {file.stem}; rename one")
        text = read_text(file)
        with naming(file):
            config, question = _config(text)
            folders = (file.parent, lists)
            synonyms = (_find("synonyms", str(name), folders) for name in question.synonyms)
            question = replace(question, synonyms=tuple(synonyms))
            if isinstance(config, ManyKeyPhrases):
                if len(files) > 1:
                    raise DataError("a back-test of many key phrases runs alone; give just this")
                return BackTest(file, _arguments(config, question, folders))
            targets = _find("targets", config.targets, folders)
        experiments[file.stem] = Experiment(file, config, question, targets)
    return list(experiments.values())


def _arguments(
    config: ManyKeyPhrases, question: Question, folders: tuple[Path, Path]
) -> dict[str, Any]:
    if not question.until:
        raise DataError("a back-test needs a cut-off; give the key `until`")
    if question.sort:
        raise DataError("a back-test of many key phrases scores every order; drop the key `sort`")
    arguments = vars(question) | msgspec.structs.asdict(config)
    for key in ("key_phrases", "targets", "via"):
        if isinstance(name := arguments[key], str):
            arguments[key] = _find(key, name, folders)
    return arguments


def _config(text: str) -> tuple[Config | ManyKeyPhrases, Question]:
    values = _toml(text)
    # The baseline ranks every target, and `top` says only how many rows to show.
    keys = {
        _RENAMED.get(name, name): name for name in declared(Question) if name not in ("all", "top")
    }
    given = {name: values.pop(key) for key, name in keys.items() if key in values}
    try:
        question = read_group(Question, given)
        if "key_phrases" in values:
            return msgspec.convert(values, ManyKeyPhrases), question
        return msgspec.convert(values, Config), question
    except UsageError as error:
        raise DataError(re.sub(r"`(\w+)=([^`]*)`", _as_key, str(error))) from None
    except msgspec.ValidationError as error:
        cause = str(error).replace(" - at `$.", " for the key `").replace(" | null", "")
        cause = (
            cause.replace("Object contains ", "").replace("Object ", "").replace("field ", "key ")
        )
        raise DataError(f"{cause}; docs/reproducing.md lists the keys") from None


def _as_key(option: re.Match[str]) -> str:
    return f"the key `{_RENAMED.get(option[1], option[1])}` = {option[2]}"


def _toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        if (straight := text.translate(_TYPOGRAPHY)) != text:  # As a word processor saved it.
            return _toml(straight)
        raise DataError(f'not TOML: {error}; write key = "text", with / in paths') from None
    except RecursionError:
        raise DataError("nested too deeply for a config; check that this is the file") from None


def _find(key: str, name: str, folders: tuple[Path, Path]) -> Path | str:
    """A file, or else the name of a vocabulary, which the workspace may have."""
    for folder in folders:
        if (path := folder / Path(name.strip()).expanduser()).is_file():
            return path
    if name in VOCABULARIES:
        return name
    remedy = "run `litrank download lists`" if name in LIST_SHA256 else "put it there"
    raise DataError(
        f"{key} {name} is neither beside this file nor in {folders[1]}; "
        f"{remedy}, or give `lists=FOLDER`"
    )
