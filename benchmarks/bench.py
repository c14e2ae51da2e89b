"""What the benchmarks share. Each input is made when first asked for, and kept for later runs."""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import xml_inputs
from figures import Figure, timed
from measure import BenchmarkError, litrank, script
from synthetic import DRUGS, FACTORS, FILE_RECORDS, make_model, read_names, write_corpus

LARGE, HUGE = 10_000_000, 40_000_000
UPDATES, UPDATE_RECORDS = 100, 20_000
MANY_FILES = 1500


class MissingInputError(BenchmarkError):
    pass


@dataclass(frozen=True)
class Bench:
    work: Path
    scale: float
    lists: Path
    nlm: Path
    pmc: Path | None
    link_data: Path | None
    record: Callable[[Figure], None]

    @property
    def factors(self):
        return self.lists / FACTORS

    @property
    def drugs(self):
        return self.lists / DRUGS

    @cached_property
    def model(self):
        return make_model(self.lists)

    @property
    def file_records(self):
        return max(100, round(FILE_RECORDS * self.scale))

    def documents(self, at_full_size):
        return at_full_size // FILE_RECORDS * self.file_records

    def scaled(self, at_full_size, least=1):
        return max(least, round(at_full_size * self.scale))

    def scratch(self):
        """A new folder, which lasts until the benchmark ends."""
        (self.work / "scratch").mkdir(parents=True, exist_ok=True)
        return Path(tempfile.mkdtemp(dir=self.work / "scratch"))

    def clear_scratch(self):
        shutil.rmtree(self.work / "scratch", ignore_errors=True)

    def linked(self, paths):
        folder = self.scratch()
        for path in paths:
            (folder / path.name).symlink_to(path)
        return folder

    def kept(self, name, make):
        """The folder that `make` fills, unless an earlier run has finished it."""
        folder = self.work / name
        if not folder.exists():
            print(f"making {folder}", file=sys.stderr)
            unfinished = self.scratch()
            make(unfinished)
            unfinished.rename(folder)
        return folder

    def make_room(self, size, *names):
        """Remove kept folders, in this order, until so many bytes are free."""
        for folder in (self.work / name for name in names):
            if folder.exists() and shutil.disk_usage(self.work).free < size:
                print(f"removing {folder} to make room", file=sys.stderr)
                shutil.rmtree(folder)

    def synthetic(self, at_full_size):
        documents = self.documents(at_full_size)
        return write_corpus(self.work / "synthetic", documents, self.model, self.file_records)

    def nlm_files(self):
        if len(paths := sorted(self.nlm.glob("pubmed*.xml.gz"))) != 2:
            raise MissingInputError(f"{self.nlm} lacks the two NLM files; run `make demo-data`")
        return paths

    def pubmed_copies(self):
        originals, copies = self.nlm_files(), self.scaled(20)
        return self.kept("pubmed", lambda to: xml_inputs.copy_pubmed(originals, copies, to))

    def pmc_copies(self):
        """Two folders, the second with four times the articles."""
        if not self.pmc:
            raise MissingInputError("give --pmc, a folder or package of real PMC articles")
        few = self.scaled(8, least=5)  # With fewer, one worker would be idle.
        return [
            self.kept(f"pmc-{n}", lambda to, n=n: xml_inputs.copy_pmc(self.pmc, n, to))
            for n in (few, 4 * few)
        ]

    def changes(self):
        documents, records = self.documents(LARGE), self.scaled(UPDATE_RECORDS, least=100)
        return [xml_inputs.update_ids(documents, records, number) for number in range(UPDATES)]

    def updates(self):
        folder = self.kept(
            "updates", lambda to: xml_inputs.write_updates(self.model, self.changes(), to)
        )
        return sorted(folder.glob("*.gz"))

    def many_files(self):
        starts = range(2 * HUGE, 2 * HUGE + 10 * MANY_FILES, 10)
        changes = [(range(start, start + 10), ()) for start in starts]
        return self.kept("many", lambda to: xml_inputs.write_updates(self.model, changes, to))

    def stock_index(self):
        def make(folder):
            collection = self.scratch()
            script("peer_build.py", "split", self.linked(self.synthetic(LARGE)), collection)
            script("peer_build.py", "index", collection, folder, "-pretokenized")
            shutil.rmtree(collection)

        return self.kept("stock-index", make)

    def small_workspace(self):
        return self.kept("small", lambda to: litrank("index", *self.nlm_files(), "-w", to))

    def large_workspace(self):
        def make(folder):
            usage = litrank("index", *self.synthetic(LARGE), "--pmids", "-w", folder)
            self.record(timed(f"index, {self.documents(LARGE):,} synthetic documents", usage))

        return self.kept("large", make)

    def large_copy(self):
        """A workspace to change. Its large files are hard links, as they are never rewritten."""

        def copy(source, destination):
            path = Path(source)
            is_large = path.parent.name in ("corpus", "index") and path.suffix != ".lock"
            (os.link if is_large else shutil.copy2)(source, destination)

        folder = self.scratch() / "workspace"
        return shutil.copytree(self.large_workspace(), folder, copy_function=copy)

    def via(self):
        path = self.work / "via.txt"
        path.write_text("\n".join(read_names(self.factors)[:1000]))
        return path


def first_use(workspace, *arguments):
    shutil.rmtree(workspace / "cache", ignore_errors=True)
    return litrank(*arguments, "-w", workspace)


def size_of(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def documents_in(workspace):
    return json.loads(litrank("info", "--format", "json", "-w", workspace).output)["documents"]
