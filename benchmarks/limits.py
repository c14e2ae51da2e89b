"""Four clients at once send the largest request of each kind, and one past each limit.

    python benchmarks/limits.py WORKSPACE [KIND...]

The workspace needs the vocabularies `genes` and `go`, and its cache is filled. The server is told
that the machine has 2 GB, and the memory of its processes is added up every 100 ms. The exit
code is 1 if that passes 2 GB, the cache passes its size, or a status is not the expected one.
"""

import json
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
from bench import size_of
from isal import igzip
from serve import server, session

from litrank.base.cache import LEAST_DISK_BYTES, PREPARED
from litrank.base.workspace import Workspace

MEMORY, CLIENTS = 2_000_000_000, 4
SMALL_MACHINE = f"""import os
real, pages = os.sysconf, {MEMORY} // os.sysconf("SC_PAGE_SIZE")
os.sysconf = lambda name: pages if name == "SC_PHYS_PAGES" else real(name)
"""


def kinds(post, own):
    """For each limit, a request of a given size; the largest size, and one past it.

    `own` makes the terms new to the cache.
    """

    def terms(size, pattern="{}"):
        return [pattern.format(f"{own}X{n}") for n in range(size)]

    def rank(targets, format="", **more):
        keys = {} if "key_phrases" in more else {"key_phrase": "cancer"}
        return post(f"rank{format}", json.dumps({"targets": targets} | keys | more))

    def uploaded(lines, copies=1, **more):
        kept = post(
            "lists?file=big.txt", igzip.compress("\n".join(lines).encode() * copies, 1, mtime=0)
        )
        return rank(kept.json(), **more) if kept.ok else kept

    def table(rows, columns):
        values = "".join(f"\t{n}.25" for n in range(columns - 1))
        return ["gene" + "".join(f"\tc{n}" for n in range(1, columns)), *terms(rows, "{}" + values)]

    def ask(command, **question):
        return post(command, json.dumps(question))

    common, named = "the|{}", "{0}a|{0}b|{0}c|{0}d|{0}e|{0}f|{0}g|{0}h|{0}i|{0}j"
    long = "{}\t" + "word " * 198
    return {
        "request bytes": (lambda n: post("count", '{"term": "cancer"}'.ljust(n)), 10**7, 10**7 + 1),
        "unpacked bytes": (lambda n: uploaded(["gene\tnote", *terms(n, long)]), 49_000, 50_000),
        "lines": (lambda n: uploaded([*terms(200_000), ""], n, all=True), 1, 2),
        "names": (lambda n: rank(terms(n, named)), 40_000, 100_000),
        "borrowed names": (lambda n: rank(terms(n, "TP53|{}")), 20_000, 200_000),
        "matches": (lambda n: rank(terms(n, common)), 1_000, 20_000),
        "matches of OR": (lambda n: rank(terms(n, '"the" OR "{}"')), 1_000, 20_000),
        "key phrases": (lambda n: rank("genes", key_phrases=terms(n, common), top=9), 100, 350),
        "pairs": (lambda n: rank("genes", key_phrases=terms(n, "{}|asthma"), top=9), 350, 500),
        "rows": (lambda n: rank(terms(20_000), key_phrases=terms(n), all=True), 15, 500),
        "cells of a list": (lambda n: uploaded(table(100_000, n), all=True), 42, 59),
        "cells of Excel": (lambda n: rank(terms(n), "?format=xlsx", all=True), 68_000, 200_000),
        "check": (lambda n: ask("check", terms=terms(n, named)), 10_000, 10_001),
        "timeline": (lambda n: ask("timeline", key_phrase="a", targets=terms(n)), 200_000, 200_001),
        "evidence": (lambda n: ask("evidence", target="patients", top=n), 10_000, 10_001),
        "link": (lambda word: ask("link", query=word, ontology="go"), "cells", "patients"),
    }


def cache_bytes(workspace):
    """Without the prepared vocabularies, which no question adds to."""
    cache = Path(workspace).resolve() / "cache"
    return Workspace.at(workspace).sizes()[cache] - size_of(cache / PREPARED)


def resident(process):
    total = 0
    for each in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            memory = each.memory_info()
            total += memory.rss - memory.shared  # Under a cap, the pages of mapped files give way.
    return total


def main(workspace, *only):
    has_failed = False
    with (
        server(workspace, SMALL_MACHINE) as (address, token, started),
        ThreadPoolExecutor() as pool,
    ):

        def post(path, body):
            return session(token).post(f"{address}api/{path}", data=body, timeout=900)

        def send(kind, size, own):
            began = time.perf_counter()
            response = kinds(post, own)[kind][0](size)
            return response.status_code, time.perf_counter() - began, response.content[:150]

        def counting(running):
            times = []
            while not times or not all(each.done() for each in running):
                began = time.perf_counter()
                post("count", '{"term": "asthma"}').raise_for_status()
                times.append(time.perf_counter() - began)
                time.sleep(0.5)
            return max(times)

        print("| limit | size | status | slowest s | slowest count s | memory MB | cache MB |")
        for kind, (_, *sizes) in kinds(post, "").items():
            for size, expected in (
                zip(sizes, (200, 413), strict=True) if kind in only or not only else ()
            ):
                own = f"Q{random.randrange(10**5, 10**6)}"
                running = [pool.submit(send, kind, size, own) for _ in range(CLIENTS)]
                counts, memory, disk = pool.submit(counting, running), 0, 0
                while not counts.done():
                    memory = max(memory, resident(psutil.Process(started.pid)))
                    disk = max(disk, cache_bytes(workspace))
                    time.sleep(0.1)
                statuses, times, texts = zip(*(each.result() for each in running), strict=True)
                is_right = {*statuses} == {expected} and memory < MEMORY and disk < LEAST_DISK_BYTES
                has_failed |= not is_right
                print(
                    f"| {kind} | {size} | {statuses} | {max(times):.1f} | {counts.result():.2f} "
                    f"| {memory / 1e6:,.0f} | {disk / 1e6:,.0f} |",
                    "" if is_right else f"FAILED {texts[0]}",
                    flush=True,
                )
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
