"""The manifests of the corpus files: what each came from, and which outranks which."""

import os
import re
from pathlib import Path
from typing import Literal

import msgspec

from litrank.base.errors import DataError
from litrank.base.files import write_atomically
from litrank.base.workspace import Workspace
from litrank.ingesting.corpus.document import Skipped
from litrank.ingesting.corpus.keys import hash64
from litrank.ingesting.readers.corpus_columns import CorpusLayout

Kind = Literal["pubmed", "package", "articles", "own"]
Stamp = tuple[int, ...]
"""Numbers that change when a file may have."""

ENDING = ".jsonl.gz"

_NLM_NAME = re.compile(r"(?:pubmed|medline)([0-9]{2})n([0-9]{4})\.xml(?:\.gz)?", re.IGNORECASE)
_PACKAGE_DATE = re.compile(r"\.(baseline|incr)\.([0-9]{4}-[0-9]{2}-[0-9]{2})\.")


class Source(msgspec.Struct, frozen=True):
    """An input: one file, or one batch of loose PMC articles."""

    kind: Kind
    first_path: str
    """Where it lay when it was read. Its rank comes from this name, so a move cannot change it."""
    path: str
    size: int
    stamp: Stamp
    arrival: int
    layout: CorpusLayout | None = None

    @property
    def file_name(self) -> str:
        return Path(self.path).name

    @property
    def nlm_number(self) -> tuple[int, int] | None:
        """The year and number of a baseline or update file."""
        found = self.kind == "pubmed" and _NLM_NAME.fullmatch(self.first_path.rpartition("/")[2])
        return (int(found[1]), int(found[2])) if found else None

    @property
    def release(self) -> str:
        """Its place in the order in which NLM published its files, or nothing for other files."""
        if number := self.nlm_number:
            return "{:02}n{:04}".format(*number)
        dated = self.kind == "package" and _PACKAGE_DATE.search(self.first_path.rpartition("/")[2])
        return f"{dated[2]} {dated[1]}" if dated else ""


class Manifest(msgspec.Struct, frozen=True):
    name: str
    """The corpus file's name without its ending. Other content gets another name."""
    source: Source
    md5: str | None
    documents: int
    deletions: int
    skipped: list[Skipped]
    digest: str
    """Equal for files that hold the same records, however they were saved."""
    linked: bool
    """Some of its records have a PMCID or a DOI."""
    copies: dict[str, Stamp] = {}
    """Other files with its records, which are passed over for as long as they do not change."""
    earlier: list[str | None] = []
    """The MD5s and digests of the versions that it has replaced."""
    kept: bool = False
    """The user keeps it beside the file that would have replaced it, so its path is not its own."""
    settled: bool = False
    """It has been compared with the other inputs, to see which it replaces."""
    outdated: bool = False
    """An earlier release read it, so it is read again when its file is next given."""

    def precedence(self) -> tuple[object, ...]:
        """Among files of one kind, the records of the greater replace those of the lesser."""
        source = self.source
        if source.kind == "articles":
            return (1, source.arrival)
        # Padding sorts `part2` before `part10`.
        name = source.first_path.rpartition("/")[2].removesuffix(".gz")
        name = re.sub("[0-9]+", lambda digits: digits[0].zfill(12), name)
        folder = "" if source.nlm_number else source.first_path.rpartition("/")[0]
        return (0, source.release, name, folder, source.arrival)

    @property
    def place(self) -> str:
        """The file that it is read from, if it still has one."""
        return "" if self.kept else os.path.realpath(self.source.path)

    def is_gone(self) -> bool:
        """Whether its file may live on under another name. NLM's keep theirs."""
        is_users = not (self.source.release or self.source.kind == "articles")
        return is_users and not self.has_file()

    def has_file(self) -> bool:
        return not self.kept and Path(self.source.path).exists()


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def new_name(workspace: Workspace, source: Source, *content: object) -> str:
    """A name for a corpus file: its input's, then a hash of all that decides its content."""
    stem = re.sub(r"(\.(gz|tgz|tar|xml|jsonl|csv|tsv))+$", "", Path(source.first_path).name)
    stem = re.sub(r"[^A-Za-z0-9_.-]", "_", stem).lstrip(".")[:100]
    name = f"{stem}.{hash64(repr((source.first_path, source.layout, *content))):016x}"
    # An input may have moved away with this name. An unsettled file is this task's own, run twice.
    if (workspace.corpus / f"{name}{ENDING}").exists() and read_manifest(workspace, name).settled:
        return new_name(workspace, source, name)
    return name


def write_manifest(workspace: Workspace, manifest: Manifest) -> None:
    with write_atomically(workspace.catalog / f"{manifest.name}.json") as stream:
        stream.write(msgspec.json.encode(manifest))


def read_manifest(workspace: Workspace, name: str) -> Manifest:
    path = workspace.catalog / f"{name}.json"
    try:
        return msgspec.json.decode(path.read_bytes(), type=Manifest)
    except (FileNotFoundError, ValueError, msgspec.DecodeError):
        raise damaged(workspace, name, path) from None


def damaged(workspace: Workspace, name: str, path: Path) -> DataError:
    return DataError(
        f"{path}: missing or damaged; move {workspace.corpus / (name + ENDING)} out of the "
        "workspace and run `litrank index` on its input file, with `rebuild=True`"
    )


def corpus_names(workspace: Workspace) -> set[str]:
    return {path.name.removesuffix(ENDING) for path in workspace.corpus.glob(f"*{ENDING}")}


def current_manifests(workspace: Workspace) -> list[Manifest]:
    """The corpus as it stands, in order of precedence."""
    manifests = (read_manifest(workspace, name) for name in corpus_names(workspace))
    return sorted(manifests, key=Manifest.precedence)


def retire(workspace: Workspace, name: str) -> None:
    """Take a file out of the corpus. It is deleted once no index that is in use points into it."""
    workspace.retired.mkdir(exist_ok=True)
    (workspace.corpus / f"{name}{ENDING}").replace(workspace.retired / f"{name}{ENDING}")
