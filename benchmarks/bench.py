"""What the benchmarks share. Each input is made when first asked for, and kept for later runs."""

import argparse
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path

import sentences
import synthetic
import xml_inputs
from corpora import FILE_RECORDS, write_corpus
from figures import Figure, timed
from measure import BenchmarkError, Usage, litrank, script

VOCABULARIES = ("genes", "diseases", "drugs")
HUGE = 40_000_000
UPDATES, UPDATE_RECORDS = 100, 20_000
MANY_FILES = 1500
_AS_BUILT = "cache-as-built.txt"
CORPORA = {"sentences": "documents made of real sentences", "synthetic": "synthetic documents"}


class MissingInputError(BenchmarkError):
    pass


@dataclass(frozen=True)
class Bench:
    options: argparse.Namespace
    record: Callable[[Figure], None]
    _checked: set[Path] = field(default_factory=set)

    @property
    def work(self):
        return self.options.work / f"scale-{self.options.scale:g}"

    @property
    def corpus(self):
        """The folder under `work` for all that is made from the chosen corpus."""
        extras = self.options.abstracts if self.options.corpus == "sentences" else []
        return "+".join([self.options.corpus, *(path.name.split(".")[0] for path in extras)])

    @property
    def sizes(self):
        """The numbers of documents that were asked for, before they are scaled."""
        return sorted(millions * 1_000_000 for millions in self.options.millions)

    @property
    def large(self):
        return self.sizes[-1]

    @property
    def factors(self):
        return self._list(synthetic.FACTORS)

    @property
    def drugs(self):
        return self._list(synthetic.DRUGS)

    @property
    def symbols(self):
        return self._list("all_genes.txt")

    def _list(self, name):
        if not (path := self.options.lists / name).exists():
            raise MissingInputError(f"{path} is missing; give --lists a folder that has it")
        return path

    @property
    def vocabularies(self):
        """The files of the genes, diseases and drugs, by name."""
        found = {
            path.name.partition(".")[0]: path for path in self.options.vocabularies.glob("[!.]*")
        }
        if missing := [name for name in VOCABULARIES if name not in found]:
            raise MissingInputError(
                f"run `litrank download {missing[0]} --to {self.options.vocabularies}`"
            )
        return {name: found[name] for name in VOCABULARIES}

    def add_vocabularies(self, workspace):
        (workspace / "vocabularies").mkdir(exist_ok=True)
        for path in self.vocabularies.values():
            shutil.copy(path, workspace / "vocabularies")

    def _prepared(self, workspace):
        """With its cache as `index` leaves it, whatever code filled it in an earlier run."""
        if workspace not in self._checked:
            clear_cache(workspace)
            self.add_vocabularies(workspace)
            usage = litrank("index", "-w", workspace)
            self.record(timed(f"preparing what {workspace.name} lacked of the vocabularies", usage))
            remember_cache(workspace)
            self._checked.add(workspace)
        return workspace

    @cached_property
    def model(self):
        if self.options.corpus == "synthetic":
            return synthetic.make_model(self.options.lists)
        return sentences.make_model([*self.nlm_files(), *self.options.abstracts])

    @property
    def file_records(self):
        return self.scaled(FILE_RECORDS, least=100)

    def documents(self, size):
        return size // FILE_RECORDS * self.file_records

    def described(self, size):
        return f"{self.documents(size):,} {CORPORA[self.options.corpus]}"

    def scaled(self, at_full_size, least=1):
        return max(least, round(at_full_size * self.options.scale))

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
            folder.parent.mkdir(parents=True, exist_ok=True)
            unfinished.rename(folder)
        return folder

    def remembered(self, name, run, *, reuse):
        """Measure, and keep the usage. With `reuse`, one that was kept is given instead."""
        path = self.work / f"{name}.json"
        if reuse and path.exists():
            usage = Usage(**json.loads(path.read_text()))
            return replace(usage, method=f"{usage.method}, measured earlier")
        usage = run()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(asdict(usage)))
        return usage

    def peer(self, name, run):
        return self.remembered(f"{self.corpus}/peers/{name}", run, reuse=self.options.reuse_peers)

    def make_room(self, size, *patterns):
        """Remove what is kept of this corpus, in this order, until so many bytes are free."""
        for pattern in patterns:
            for folder in sorted((self.work / self.corpus).glob(pattern)):
                if shutil.disk_usage(self.work).free < size:
                    print(f"removing {folder} to make room", file=sys.stderr)
                    shutil.rmtree(folder)

    def inputs(self, size):
        folder = self.work / self.corpus / "inputs"
        return write_corpus(folder, self.documents(size), lambda: self.model, self.file_records)

    def nlm_files(self):
        if len(paths := sorted(self.options.nlm.glob("pubmed*.xml.gz"))) != 2:
            raise MissingInputError(
                f"{self.options.nlm} lacks the two NLM files; run `make demo-data`"
            )
        return paths

    def pubmed_copies(self):
        originals, copies = self.nlm_files(), self.scaled(20)
        return self.kept("pubmed", lambda to: xml_inputs.copy_pubmed(originals, copies, to))

    def pmc_copies(self):
        """Two folders, the second with four times the articles."""
        if not (source := self.options.pmc):
            raise MissingInputError("give --pmc, a folder or package of real PMC articles")
        return [
            self.kept(f"pmc-{n}", lambda to, n=n: xml_inputs.copy_pmc(source, n, to))
            for n in (1, 4)
        ]

    def changes(self):
        documents, records = self.documents(self.large), self.scaled(UPDATE_RECORDS, least=100)
        return [xml_inputs.update_ids(documents, records, number) for number in range(UPDATES)]

    def updates(self):
        folder = self.kept(
            f"{self.corpus}/updates-{self.large}",
            lambda to: xml_inputs.write_updates(self.model, self.changes(), to),
        )
        return sorted(folder.glob("*.gz"))

    def many_files(self):
        starts = range(2 * HUGE, 2 * HUGE + 10 * MANY_FILES, 10)
        changes = [(range(start, start + 10), ()) for start in starts]
        return self.kept("many", lambda to: xml_inputs.write_updates(self.model, changes, to))

    def tantivy_index(self, size):
        return self.kept(
            f"{self.corpus}/tantivy-{size}",
            lambda to: script("peer_tantivy.py", to, *self.inputs(size)),
        )

    def small_workspace(self):
        return self._prepared(
            self.kept("small", lambda to: litrank("index", *self.nlm_files(), "-w", to))
        )

    def workspace(self, size):
        def make(folder):
            usage = litrank("index", *self.inputs(size), "--pmids", "-w", folder)
            notes = f"workspace {size_of(folder) / 1e9:.1f} GB"
            self.record(timed(f"index, {self.described(size)}", usage, notes))

        return self._prepared(self.kept(f"{self.corpus}/workspace-{size}", make))

    def large_workspace(self):
        return self.workspace(self.large)

    def large_copy(self, folder, size=None):
        """A workspace to change. Its large files are hard links, as they are never rewritten."""

        def copy(source, destination):
            path = Path(source)
            is_large = path.parent.name in ("corpus", "index") and path.suffix != ".lock"
            (os.link if is_large else shutil.copy2)(source, destination)

        original = self.workspace(size or self.large)
        clear_cache(original)
        return shutil.copytree(original, folder, copy_function=copy, dirs_exist_ok=True)

    def listed(self, names):
        path = self.scratch() / "names.txt"
        path.write_text("".join(f"{name}\n" for name in names))
        return path

    def via(self):
        return self.listed(synthetic.read_names(self.factors)[:1000])


def remember_cache(workspace):
    names = [str(path.relative_to(workspace)) for path in (workspace / "cache").rglob("*.*")]
    (workspace / _AS_BUILT).write_text("\n".join(names))


def clear_cache(workspace):
    """Leave only what `index` put there."""
    record = workspace / _AS_BUILT
    kept = {workspace / name for name in record.read_text().split()} if record.exists() else set()
    for path in set((workspace / "cache").rglob("*.*")) - kept:
        path.unlink()


def first_use(workspace, *arguments):
    clear_cache(workspace)
    return litrank(*arguments, "-w", workspace)


def size_of(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def documents_in(workspace):
    return json.loads(litrank("info", "--format", "json", "-w", workspace).output)["documents"]
