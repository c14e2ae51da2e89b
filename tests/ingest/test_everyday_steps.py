"""Random everyday steps on a folder of inputs, against what the user meant by them.

The user has collections of papers. A collection lives in one file, and may leave backups behind.
The index should hold each collection as it last stood when its file was indexed, and each paper
once. If litrank asks, nothing has changed, and the user answers as they meant.
LITRANK_SEEDS sets the number of histories.
"""

import gzip
import os
import random
import re
import shutil
from collections import Counter
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import pytest
from samples import article, article_set

import litrank

SEEDS = int(os.environ.get("LITRANK_SEEDS", "4"))
STEPS = 25
TABLES = {
    "private": ("id,title,abstract", "{row},{title},{text}"),
    "no ids": ("year,title,abstract", "2001,{title},{text}"),
    "one text": ("id,text", "{row},{title} {text}"),
    "pmid": ("pmid,doi,title,abstract", "{n},10.1/{n},{title},{text}"),
    "doi": ("id,doi,title,abstract", "r{row},10.1/{n},{title},{text}"),
    "text column": ("id,title,note", "{row},{title},{text}"),
    "pmids option": ("id,doi,title", "{n},10.1/{n},{title}"),
}
OPTIONS = {"text column": {"text_columns": "note"}, "pmids option": {"pmids": True}}
PUBLIC = ("pmid", "doi", "pmids option", "xml")


@dataclass(frozen=True)
class Content:
    """Papers are numbers. Those under 30 are public, so that collections share them by chance."""

    collection: int
    kind: str
    rows: tuple[tuple[int, int], ...]
    """The id of each row, and its paper."""
    title_word: str = "tumor"
    text_word: str = "randomized"
    columns: int = 0
    line_end: str = "\n"

    def text(self):
        title = f"{self.title_word} paper w{{0}} on the growth of cells in mice".format
        text = f"A {self.text_word} trial that was done with the drug d{{0}}".format
        if self.kind == "xml":
            doi = '<ELocationID EIdType="doi">10.1/{}</ELocationID>'.format
            return article_set(
                *(article(n, title(n), inside=doi(n)) for _, n in self.rows)
            ).decode()
        header, form = TABLES[self.kind]
        rows = [form.format(row=row, n=n, title=title(n), text=text(n)) for row, n in self.rows]
        more = "".join(f",extra{number}" for number in range(self.columns))
        return "".join(line + more + self.line_end for line in [header, *rows])


class User:
    def __init__(self, root, rng):
        self.root, self.rng, self.workspace = root / "in", rng, root / "workspace"
        self.files, self.links, self.numbers = {}, {}, count(100)
        self.meant = {}
        """Each collection as it was last indexed."""
        self.read_as = {}
        """The collection that each path held when it was last indexed."""
        self.create()

    def new_rows(self, kind, how_many, known=()):
        free = sorted(set(range(1, 30)) - {n for _, n in known})
        papers = (
            self.rng.sample(free, how_many)
            if kind in PUBLIC
            else [next(self.numbers) for _ in range(how_many)]
        )
        return (*known, *enumerate(papers, max((row for row, _ in known), default=0) + 1))

    def new_path(self, ending):
        folder = self.root / self.rng.choice(["", "a", "b/c"])
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"f{next(self.numbers)}{ending}"

    def sibling(self, path):
        return self.new_path("".join(path.suffixes))

    def write(self, path, content):
        data = content.text().encode()
        path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
        self.files[path] = content

    def pick(self):
        return self.rng.choice(sorted(self.files))

    def pick_indexed(self):
        path = self.pick()
        self.index(path)
        return path

    def forget(self, path):
        for link in [link for link, target in self.links.items() if target == path]:
            link.unlink()
            del self.links[link]
        return self.files.pop(path)

    def fill(self, path, kind):
        self.write(
            path, Content(next(self.numbers), kind, self.new_rows(kind, self.rng.randint(2, 5)))
        )
        if kind in OPTIONS:
            self.index(path, **OPTIONS[kind])

    def change(self, path, **changes):
        self.write(path, replace(self.files[path], **changes))

    def create(self):
        kind = self.rng.choice(["xml", *TABLES])
        self.fill(self.new_path(".xml" if kind == "xml" else ".csv"), kind)

    def reuse_a_name(self):
        path = self.pick_indexed()
        kind = self.files[path].kind
        self.fill(path, "xml" if kind == "xml" else self.rng.choice([kind, "private", "pmid"]))
        self.index(path)

    def delete(self):
        if len(self.files) > 1:
            self.forget(path := self.pick_indexed())
            path.unlink()

    def move(self):
        path = self.pick()
        self.files[path.rename(self.sibling(path))] = self.forget(path)

    def link(self):
        path = self.pick()
        (link := self.sibling(path)).symlink_to(path)
        self.links[link] = path

    def zip_or_unzip(self):
        path = self.pick()
        other = path.with_suffix("") if path.suffix == ".gz" else path.with_name(f"{path.name}.gz")
        self.write(other, self.forget(path))
        path.unlink()

    def save_again(self):
        self.change(self.pick(), line_end=self.rng.choice(["\n", "\r\n"]))

    def append(self, path=None):
        content = self.files[path := path or self.pick()]
        self.change(path, rows=self.new_rows(content.kind, self.rng.randint(1, 2), content.rows))

    def edit_every_row(self, path=None):
        edit = self.rng.choice([{"title_word": "tumour"}, {"text_word": "randomised"}])
        self.change(path or self.pick(), **edit)

    def add_a_column(self, path=None):
        path = path or self.pick()
        self.change(path, columns=self.files[path].columns + 1)

    def narrow(self, path=None):
        """One paper always stays, as nothing could tie a renamed file to its past otherwise."""
        first, *rest = self.files[path := path or self.pick()].rows
        self.change(path, rows=(first, *(row for row in rest if self.rng.random() < 0.5)))

    def rework(self, path):
        self.rng.choice([self.append, self.edit_every_row, self.add_a_column, self.narrow])(path)

    def keep_a_backup(self):
        path = self.pick_indexed()
        shutil.copy(path, self.sibling(path))
        self.rework(path)
        self.index(path if self.rng.random() < 0.5 else None)

    def save_under_a_new_name(self):
        path = self.pick()
        self.write(new := self.sibling(path), self.forget(path))
        path.unlink()
        self.rework(new)

    def index_one(self):
        self.index(self.rng.choice(sorted([*self.files, *self.links])))

    def index(self, path=None, **options):
        before = self.found()
        try:
            litrank.index(path or self.root, workspace=self.workspace, **options)
        except litrank.DataError as error:
            assert self.found() == before
            self.answer(str(error).splitlines()[0], options)
            return self.index(path, **options)
        for file in [self.links.get(path, path)] if path else self.files:
            self.note(file)
        expected = Counter({n for content in self.meant.values() for _, n in content.rows})
        assert self.found() == expected
        return None

    def answer(self, question, options):
        assert "`keep=True`" in question
        new, *old = map(Path, re.findall(r"/\S+?\.(?:csv|xml)(?:\.gz)?", question))
        new = self.links.get(new, new)
        is_edit = self.read_as[old[0] if old else new] == self.files[new].collection
        litrank.ingest(new, workspace=self.workspace, replace=is_edit, keep=not is_edit, **options)
        self.note(new)

    def note(self, path):
        content = self.files[path]
        self.meant[content.collection] = content
        for name in (path, *(link for link, target in self.links.items() if target == path)):
            self.read_as[name] = content.collection

    def found(self):
        if not (self.workspace / "index").exists():
            return None
        with litrank.open(self.workspace) as index:
            papers = index.evidence("paper")
            assert len(papers) == index.info()["documents"]
        return Counter(int(re.search(r" w([0-9]+)", text)[1]) for text in papers["passage"])


@pytest.mark.parametrize("seed", range(SEEDS))
def test_counts_are_what_the_user_meant(tmp_path, seed):
    rng = random.Random(seed)
    user = User(tmp_path, rng)
    steps = [
        *(user.create, user.create, user.reuse_a_name, user.delete, user.move, user.link),
        *(user.zip_or_unzip, user.save_again, user.append, user.edit_every_row, user.add_a_column),
        *(user.narrow, user.keep_a_backup, user.save_under_a_new_name, user.index_one),
        *[user.index] * 3,
    ]
    for step in rng.choices(steps, k=STEPS):
        step()
    user.index()
