"""A seeded synthetic corpus shaped like PubMed, with the names of the real lists planted in it.

    python benchmarks/synthetic.py FOLDER DOCUMENTS [--lists FOLDER]

Each file depends only on the seed and its number, so a small corpus is a prefix of a large one.
"""

import argparse
import re
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from isal import igzip
from vocabulary import CELL, Vocabulary, make_vocabulary

FILE_RECORDS = 250_000
FACTORS, DRUGS = "all_tfs.txt", "all_charlesdrugs.txt"
KEY_PHRASES = {
    "embryonic stem cell": 1e-3,
    "hypoglycemia": 1.5e-3,
    "breast cancer": 1e-2,
    "heart failure": 6e-3,
    "cardiomyocyte": 1e-3,
}
"""The share of documents that each is planted in."""

_BATCH = 2000
_ASSOCIATED = 300
# Thousands of records a year, roughly.
_YEARS = {1945: 20, 1950: 85, 1965: 175, 1980: 280, 1990: 410, 2000: 530, 2010: 940, 2024: 1700}


@dataclass(frozen=True)
class Model:
    seed: int
    vocabulary: Vocabulary
    phrases: np.ndarray
    """The key phrases, then the names."""
    rates: np.ndarray
    associated: np.ndarray
    """For each key phrase, the positions in `phrases` of the names that it attracts."""


def read_names(path):
    return [name for line in path.read_text().splitlines() if (name := line.strip())]


def make_model(lists, seed=0):
    random = np.random.default_rng(seed)
    factors, drugs = (
        [" ".join(re.findall("[A-Za-z0-9]+", name)) for name in read_names(lists / file)]
        for file in (FACTORS, DRUGS)
    )
    names = factors + [drug.lower() for drug in drugs]
    rates = np.minimum(random.lognormal(np.log(1.5e-5), 2.2, len(names)), 0.02)
    # The longer a name, the likelier it is a pharmacy's label that no paper uses.
    rates[random.random(len(names)) > [0.85 / (1 + name.count(" ")) for name in names]] = 0
    used = np.flatnonzero(rates) + len(KEY_PHRASES)
    associated = [random.permutation(used)[:_ASSOCIATED] for _ in KEY_PHRASES]
    return Model(
        seed,
        make_vocabulary(random, names),
        np.array([phrase.encode() for phrase in (*KEY_PHRASES, *names)], object),
        np.concatenate([list(KEY_PHRASES.values()), rates]),
        np.array(associated),
    )


def write_corpus(folder, documents, model, file_records=FILE_RECORDS):
    """Write the files that are missing, on all cores, and return the paths of all."""
    folder.mkdir(parents=True, exist_ok=True)
    count = -(-documents // file_records)
    paths = [folder / f"synthetic{number:04}.jsonl.gz" for number in range(count)]
    missing = [number for number in range(count) if not paths[number].exists()]
    with ProcessPoolExecutor() as pool:
        write = partial(_write_file, model, file_records)
        list(pool.map(write, missing, [paths[number] for number in missing]))
    return paths


def json_lines(model, stream, ids):
    """Records with these ids. Each `stream` number gives other text."""
    random = np.random.default_rng([model.seed, stream])
    for start in range(0, len(ids), _BATCH):
        yield _batch(model, random, ids[start : start + _BATCH])


def _write_file(model, records, number, path):
    unfinished = path.with_name(f".{path.name}.partial")
    with igzip.IGzipFile(unfinished, "wb", compresslevel=1, mtime=0) as stream:
        ids = range(number * records + 1, (number + 1) * records + 1)
        stream.writelines(json_lines(model, number, ids))
    unfinished.replace(path)


def _batch(model, random, ids):
    """A record is a row of cells: its opening, the title's words, a divider, the abstract's."""
    count = len(ids)
    years, dates = _dates(random, count)
    titles = 3 + random.poisson(9, count)
    has_abstract = random.random(count) < np.interp(years, [1970, 1980, 2020], [0.05, 0.5, 0.86])
    abstracts = (10 + random.gamma(6, 33, count).astype(int)) * has_abstract
    ends = np.cumsum(titles + abstracts + 2)
    dividers = ends - abstracts - 1
    openings = dividers - titles - 1
    cells, lengths = model.vocabulary.sample(random, ends[-1])

    documents, phrases = _mentions(model, random, titles + abstracts)
    places = openings[documents] + 1 + random.integers((titles + abstracts)[documents])
    places += places >= dividers[documents]
    # What may not fit in a cell is left as %b, and filled in at the end.
    slots, first = np.unique(np.concatenate([openings, places]), return_index=True)
    heads = [
        b'"}\n{"id":"%d","date":"%b","title":"' % pair for pair in zip(ids, dates, strict=True)
    ]
    fillers = np.concatenate([np.array(heads, object), model.phrases[phrases]])[first]
    cells[slots], lengths[slots] = b"%b", 2
    cells[dividers], lengths[dividers] = b'","abstract":"', 14

    last_words = np.concatenate([dividers - 1, ends[has_abstract] - 1])
    structure = np.concatenate([openings, dividers])
    text = _punctuated(random, cells, lengths, last_words, structure)
    return (text % tuple(fillers))[3:] + b'"}\n'


def _punctuated(random, cells, lengths, last_words, structure):
    stops = np.zeros(len(cells), bool)
    stops[random.integers(len(cells), size=len(cells) // 22)] = True
    stops[last_words], stops[structure] = True, False
    spaced = np.ones(len(cells), bool)
    spaced[last_words] = spaced[structure] = False
    widths = lengths + stops + spaced
    ends = np.cumsum(widths, dtype=np.intp)
    starts = ends - widths
    text = np.empty(ends[-1] + CELL.itemsize, np.uint8)
    # The cells overlap, so that each overwrites the padding of the one before.
    np.ndarray(ends[-1], CELL, text, strides=1)[starts] = cells
    text[ends[spaced] - 1] = 32
    stopped = np.flatnonzero(stops)
    text[starts[stopped] + lengths[stopped]] = 46
    first_words = np.concatenate([stopped, structure]) + 1
    capitals = starts[first_words[first_words < len(cells)]]
    text[capitals[text[capitals] >= 97]] -= 32
    return text[: ends[-1]].tobytes()


def _mentions(model, random, sizes):
    """Pairs of document and phrase. A longer document mentions more."""
    phrases = np.repeat(np.arange(len(model.rates)), random.poisson(model.rates * len(sizes)))
    documents = random.choice(len(sizes), len(phrases), p=sizes / sizes.sum())
    keyed = np.repeat(np.flatnonzero(phrases < len(KEY_PHRASES)), 2)
    picks = (random.random(len(keyed)) ** 2 * model.associated.shape[1]).astype(int)
    documents = np.concatenate([documents, documents[keyed]])
    phrases = np.concatenate([phrases, model.associated[phrases[keyed], picks]])
    repeats = random.geometric(0.6, len(phrases))
    return np.repeat(documents, repeats), np.repeat(phrases, repeats)


def _dates(random, count):
    """Years, and dates that are known to the day more often in later years."""
    span = np.arange(min(_YEARS), max(_YEARS) + 1)
    weights = np.interp(span, list(_YEARS), list(_YEARS.values()))
    years = random.choice(span, count, p=weights / weights.sum())
    days = (years - 1970).astype("M8[Y]").astype("M8[D]") + random.integers(365, size=count)
    chance = random.random(count)
    to_the_day = chance < np.interp(years, [1995, 2015], [0.15, 0.85])
    widths = np.where(to_the_day, 10, np.where(chance > 0.9, 4, 7))
    pairs = zip(days.astype("S10").tolist(), widths.tolist(), strict=True)
    return years, [day[:width] for day, width in pairs]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("documents", type=int, help=f"rounded up to files of {FILE_RECORDS:,}")
    parser.add_argument("--lists", type=Path, default=Path("data/lists"))
    given = parser.parse_args()
    write_corpus(given.folder, given.documents, make_model(given.lists))
