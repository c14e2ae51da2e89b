"""Times `litrank serve` from outside, on a workspace and one of its vocabularies.

    python benchmarks/serve.py WORKSPACE VOCABULARY [KEY_PHRASE...]

The server is started here, on a free loopback port, and stopped at the end.
"""

import argparse
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count, cycle
from statistics import median

import requests

KEY_PHRASES = "breast cancer,apoptosis,diabetes,stem cell,hypertension,asthma,obesity,sepsis"
CLIENTS, ROUNDS = 8, 3


@contextmanager
def server(workspace, preamble=""):
    """The address, the token and the process of a new server, which first runs some Python."""
    script = f"{preamble}\nimport runpy; runpy.run_module('litrank', run_name='__main__')"
    command = [sys.executable, "-c", script, "serve", "--port", "0", "-w", str(workspace)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = process.stdout.readline().strip() or sys.exit("the server did not start")
            yield *printed.split("?token="), process
        finally:
            process.terminate()


def session(token):
    direct = requests.Session()
    direct.trust_env = False
    direct.headers["Authorization"] = f"Bearer {token}"
    return direct


def seconds(client, url, **question):
    start = time.perf_counter()
    response = client.post(url, json=question, timeout=3600)
    if not response.ok:
        sys.exit(f"{url}: {response.status_code} {response.text}")
    return time.perf_counter() - start


def report(name, times):
    print(
        f"| {name} | {median(times) * 1000:,.1f} | {max(times) * 1000:,.1f} | {len(times)} |",
        flush=True,
    )


def measure(address, token, vocabulary, phrases):
    client = session(token)
    last_year = client.post(address + "api/info").json()["last_year"]
    days = (f"{last_year - 1 - n // 28}-06-{1 + n % 28:02}" for n in count())

    def ranking(client, phrase, until, path="api/rank"):
        return seconds(client, address + path, key_phrase=phrase, targets=vocabulary, until=until)

    def one_count():
        return seconds(client, address + "api/count", term=next(counted))

    print("| request | median ms | slowest ms | requests |\n|---|---|---|---|")
    report("the first ranking after the start", [ranking(client, "patients", next(days))])
    new = [ranking(client, phrase, next(days)) for phrase in phrases]
    report("a ranking for a new key phrase and cut-off", new)
    on_site = [ranking(client, phrase, next(days), "site/rank/table") for phrase in phrases]
    report("the site's table for a new cut-off", on_site)

    questions = [(phrase, next(days)) for phrase, _ in zip(cycle(phrases), range(CLIENTS * ROUNDS))]
    with ThreadPoolExecutor(CLIENTS) as clients:
        together = list(clients.map(lambda question: ranking(session(token), *question), questions))
    report(f"a ranking, with {CLIENTS} clients at once (none failed)", together)

    # A new synonym each time keeps the cache from answering.
    counted = (f"{phrase}|unseen{time.time_ns()}" for phrase in cycle(phrases))
    alone = [one_count() for _ in range(5 * len(phrases))]
    report("a count of a new term, alone", alone)
    key = phrases[0]
    for name, path, question in (
        ("discover, from the vocabulary to itself", "discover", {"source": key, "via": vocabulary}),
        # This is long only once. To repeat it, empty the cache and run `litrank index`.
        ("a literal ranking, which is not prepared", "rank", {"key_phrase": key, "literal": True}),
    ):
        with ThreadPoolExecutor(1) as other:
            url = f"{address}api/{path}"
            long = other.submit(seconds, session(token), url, targets=vocabulary, **question)
            beside = [one_count()]
            while not long.done():
                time.sleep(0.02)
                beside.append(one_count())
        report(f"a long question: {name}", [long.result()])
        report(f"a count beside it ({median(beside) / median(alone):.1f} times as long)", beside)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("workspace")
    parser.add_argument("vocabulary")
    parser.add_argument("key_phrases", nargs="*", default=KEY_PHRASES.split(","))
    given = parser.parse_args()
    with server(given.workspace) as (address, token, _):
        measure(address, token, given.vocabulary, given.key_phrases)
