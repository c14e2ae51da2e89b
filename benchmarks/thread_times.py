"""Times `count` on an open index, alone and while another thread keeps the same index busy.

    python benchmarks/thread_times.py WORKSPACE FACTORS DRUGS

Counts fall due at a steady rate, and each is timed from then. A long wait therefore shows in every
count that it delays, and not in one alone.
"""

import itertools
import json
import random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import litrank
from litrank.base.question import Selection

_COUNTS, _SECONDS_APART, _LIST_LINES = 40, 0.1, 50_000


def time_counts(index, terms):
    start, seconds = time.perf_counter(), []
    for number, term in enumerate(terms, 1):
        due = start + number * _SECONDS_APART
        time.sleep(max(0, due - time.perf_counter()))
        index.count(term, until=2015)
        seconds.append(time.perf_counter() - due)
    return seconds


def time_counts_beside(load, index, terms):
    finished = threading.Event()

    def keep_busy():
        while not finished.is_set():
            load()

    with ThreadPoolExecutor(1) as pool:
        busy = pool.submit(keep_busy)
        try:
            seconds = time_counts(index, terms)
        finally:
            finished.set()
        busy.result()
    return seconds


def main(workspace, factors, drugs):
    names = [name for name in Path(drugs).read_text().lower().split() if name.isalpha()]
    # No term is counted twice, and a pair of names is no entry of the lists.
    draw, rounds = random.Random(0), itertools.count()

    def new_terms():
        return ['"{}" OR "{}"'.format(*draw.sample(names, 2)) for _ in range(_COUNTS)]

    def new_list():
        number = next(rounds)
        return [f"list{number} line{line}" for line in range(_LIST_LINES)]

    def read_a_list():
        lists = index.opened.lists
        lists.parsed(lists.files.content(new_list()), None, Selection(), lists.known(Selection()))

    def rank_a_list():
        index.rank("hypoglycemia", new_list())

    def compute_statistics():
        """Once both lists are cached, what is left is the table of pairs and its tests."""
        index.rank(key_phrases=factors, targets=drugs)

    with litrank.open(workspace) as index:
        compute_statistics()
        for term in new_terms():
            index.count(term, until=2015)
        seconds = {
            "alone": time_counts(index, new_terms()),
            "reads a large list": time_counts_beside(read_a_list, index, new_terms()),
            "reads and ranks it": time_counts_beside(rank_a_list, index, new_terms()),
            "computes statistics": time_counts_beside(compute_statistics, index, new_terms()),
        }
    print(json.dumps(seconds))


if __name__ == "__main__":
    main(*sys.argv[1:])
