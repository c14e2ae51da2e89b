"""Asks a server many questions while its index is updated, on a small synthetic corpus.

    python benchmarks/soak.py [REQUESTS] [UPDATES]

Every answer is compared with a plain scan of the records of each commit. After each update it
prints the server's memory and open files. The exit code is 1 if an answer was wrong.
"""

import json
import random
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

from serve import server, session

import litrank

WORDS = [f"w{letter}{other}" for letter in "abcde" for other in "uvwxyz"]
TARGETS = WORDS[:10]
CLIENTS = 4
RECORDS_PER_UPDATE = 200


class Outcome(NamedTuple):
    wrong: list
    commits: set
    """Those for which some answer alone was right."""


@cache
def records(number):
    chance = random.Random(number)
    return [
        (f"{number}-{n}", chance.randint(2000, 2009), frozenset(chance.sample(WORDS, 8)))
        for n in range(RECORDS_PER_UPDATE)
    ]


def update(folder, number):
    lines = (
        json.dumps({"id": id, "date": str(year), "title": " ".join(sorted(words))}) + "\n"
        for id, year, words in records(number)
    )
    (file := folder / f"part{number}.jsonl").write_text("".join(lines))
    litrank.index(file, workspace=folder / "workspace")


@cache
def scan(commit, words, until):
    own = sum(year <= until and words <= text for _, year, text in records(commit))
    return own + (scan(commit - 1, words, until) if commit else 0)


def ask(client, address, chance):
    """The server's answer, and the function that gives the right one for a commit."""
    key, until = chance.choice(WORDS[10:]), chance.randint(2000, 2009)

    def post(command, **question):
        response = client.post(f"{address}api/{command}", json=question | {"until": until})
        response.raise_for_status()
        return response.json()

    def count(commit, *words):
        return scan(commit, frozenset(words), until)

    kind = chance.random()
    if kind < 0.7:
        return post("count", term=key)["count"], lambda commit: count(commit, key)
    if kind < 0.8:
        rows = post("evidence", target=key, top=3)["rows"]
        return [row["date"] for row in rows], lambda commit: earliest(commit, key, until)
    rows = post("rank", key_phrase=key, targets=TARGETS, all=True)["rows"]
    found = {r["target"]: (r["joint_count"], r["target_count"], r["total_count"]) for r in rows}
    return found, lambda at: {t: (count(at, t, key), count(at, t), count(at)) for t in TARGETS}


def earliest(commit, word, until):
    years = (y for n in range(commit + 1) for _, y, text in records(n) if word in text)
    return [str(year) for year in sorted(year for year in years if year <= until)[:3]]


def soak(address, token, folder, requests, updates, after_round=lambda number: None):
    """Each round but the last has an update running beside it, so two commits may answer."""
    outcome = Outcome([], set())
    each = -(-requests // (updates + 1) // CLIENTS)

    def client(number, seed):
        chance = random.Random(f"{number} {seed}")
        with session(token) as own:
            for _ in range(each):
                found, right = ask(own, address, chance)
                commits = {at for at in (number, min(number + 1, updates)) if right(at) == found}
                if not commits:
                    outcome.wrong.append((number, found))
                elif len(commits) == 1:
                    outcome.commits.update(commits)

    with ThreadPoolExecutor(CLIENTS) as clients:
        for number in range(updates + 1):
            running = [clients.submit(client, number, seed) for seed in range(CLIENTS)]
            if number < updates:
                update(folder, number + 1)
            for future in running:
                future.result()
            after_round(number)
    return outcome


def main(requests=10_000, updates=20):
    import psutil

    with tempfile.TemporaryDirectory() as scratch:
        update(folder := Path(scratch), 0)
        with server(folder / "workspace") as (address, token, started):
            process = psutil.Process(started.pid)

            def show(number):
                memory, files = process.memory_info().rss / 1e6, process.num_fds()
                mapped = sum(scratch in each.path for each in process.memory_maps())
                print(
                    f"round {number}: {memory:,.0f} MB, {files} open files, {mapped} mapped",
                    flush=True,
                )

            outcome = soak(address, token, folder, requests, updates, show)
    print(f"{len(outcome.wrong)} wrong answers; {len(outcome.commits)} commits answered")
    return 1 if outcome.wrong else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
