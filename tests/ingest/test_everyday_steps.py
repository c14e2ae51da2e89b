"""Random everyday steps on a folder of inputs, against a simple model.

The model is a set of papers: every paper that was in a file when that file was indexed, each once.
LITRANK_SEEDS sets the number of histories.
"""

import gzip
import os
import random
import shutil
from collections import Counter
from dataclasses import dataclass, replace
from itertools import count

import pytest
from samples import article, article_set

import litrank

SEEDS = int(os.environ.get("LITRANK_SEEDS", "4"))
STEPS = 25


@dataclass(frozen=True)
class Content:
    """Papers are numbers. Those under 30 are public, so that files share them by chance."""

    kind: str
    papers: tuple[int, ...]
    line_end: str = "\n"

    def text(self):
        if self.kind == "xml":
            return article_set(*(article(n, f"paper w{n}") for n in self.papers)).decode()
        header, row = {
            "private": ("id,title", "{place},paper w{n}"),
            "pmid": ("pmid,doi,title", "{n},10.1/{n},paper w{n}"),
            "doi": ("id,doi,title", "r{place},10.1/{n},paper w{n}"),
            "text column": ("id,title,note", "{place},title {n},paper w{n}"),
            "pmids option": ("id,doi,title", "{n},10.1/{n},paper w{n}"),
        }[self.kind]
        rows = [row.format(place=place, n=n) for place, n in enumerate(self.papers, 1)]
        return self.line_end.join([header, *rows, ""])


OPTIONS = {"text column": {"text_columns": "note"}, "pmids option": {"pmids": True}}


class Folder:
    def __init__(self, root, rng):
        self.root, self.rng, self.workspace = root / "in", rng, root / "workspace"
        self.files, self.links, self.indexed = {}, {}, set()
        self.numbers = count(100)
        self.create()

    def papers(self, kind, how_many, known=()):
        if kind in ("private", "text column"):
            return tuple(next(self.numbers) for _ in range(how_many))
        return tuple(self.rng.sample(sorted(set(range(1, 30)) - set(known)), how_many))

    def new_path(self, like):
        endings = ".xml" if like == "xml" else ".csv"
        folder = self.root / self.rng.choice(["", "a", "b/c"])
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"f{next(self.numbers)}{endings}"

    def write(self, path, content):
        data = content.text().encode()
        path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
        self.files[path] = content

    def pick(self):
        return self.rng.choice(sorted(self.files))

    def sibling(self, path):
        fresh = self.new_path(self.files[path].kind)
        return fresh.with_name(fresh.name + ".gz") if path.suffix == ".gz" else fresh

    def forget(self, path):
        for link in [link for link, target in self.links.items() if target == path]:
            link.unlink()
            del self.links[link]
        return self.files.pop(path)

    def fill(self, path, kind):
        self.write(path, Content(kind, self.papers(kind, self.rng.randint(1, 4))))
        if kind in OPTIONS:
            self.index(path, **OPTIONS[kind])

    def create(self):
        kind = self.rng.choice(["private", "private", "pmid", "doi", "xml", *OPTIONS])
        self.fill(self.new_path(kind), kind)

    def reuse_a_name(self):
        path = self.pick()
        kind = self.files[path].kind
        kinds = ["xml"] if kind == "xml" else [kind, "private", "pmid"]
        kind = self.rng.choice(kinds)
        # At least one paper is new to the name, as dropping rows alone is an edit.
        if kind not in ("private", "text column"):
            papers = (*self.papers(kind, self.rng.randint(0, 3)), next(self.numbers))
            self.write(path, Content(kind, papers))
            return self.index(path, **OPTIONS[kind]) if kind in OPTIONS else None
        return self.fill(path, kind)

    def move(self):
        path = self.pick()
        target = self.sibling(path)
        if self.rng.random() < 0.5 and not (target.parent / path.name).exists():
            target = target.parent / path.name
        self.files[path.rename(target)] = self.forget(path)

    def copy(self):
        path = self.pick()
        self.files[shutil.copy(path, self.sibling(path))] = self.files[path]

    def link(self):
        path = self.pick()
        (link := self.sibling(path)).symlink_to(path)
        self.links[link] = path

    def zip_or_unzip(self):
        path = self.pick()
        other = path.with_suffix("") if path.suffix == ".gz" else path.with_name(f"{path.name}.gz")
        if not other.exists():
            self.write(other, self.files[path])
            if self.rng.random() < 0.5:
                self.forget(path)
                path.unlink()

    def save_again(self):
        path = self.pick()
        self.write(path, replace(self.files[path], line_end=self.rng.choice(["\n", "\r\n"])))

    def append(self):
        path = self.pick()
        content = self.files[path]
        more = self.papers(content.kind, self.rng.randint(1, 2), content.papers)
        self.write(path, replace(content, papers=content.papers + more))

    def index_one(self):
        self.index(self.rng.choice(sorted([*self.files, *self.links])))

    def index(self, path=None, **options):
        documents = litrank.index(path or self.root, workspace=self.workspace, **options)
        for file in [self.links.get(path, path)] if path else self.files:
            self.indexed.add(self.files[file])
        self.check(documents)

    def check(self, documents):
        held = {(content.kind, n) for content in self.indexed for n in content.papers}
        expected = Counter({n for _, n in held})
        # A DOI alone is tied to a PMID alone only by a record that has both.
        for n in expected:
            kinds = {kind for kind, paper in held if paper == n}
            expected[n] += kinds == {"doi", "xml"}
        passages = litrank.evidence("paper", workspace=self.workspace)["passage"]
        assert Counter(int(text.rpartition(" w")[2]) for text in passages) == expected
        assert documents == expected.total()


@pytest.mark.parametrize("seed", range(SEEDS))
def test_counts_follow_the_model(tmp_path, seed):
    rng = random.Random(seed)
    folder = Folder(tmp_path, rng)
    steps = [
        *(folder.create, folder.reuse_a_name, folder.move, folder.copy, folder.link),
        *(folder.zip_or_unzip, folder.save_again, folder.append, folder.index_one),
        *[folder.index] * 2,
    ]
    for step in rng.choices(steps, k=STEPS):
        step()
    folder.index()
