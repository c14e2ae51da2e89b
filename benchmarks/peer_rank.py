"""KinderMiner as a loop of Lucene count queries and `fisher_exact` calls, on the stock index.

    python benchmarks/peer_rank.py INDEX JOB.json OUTPUT.tsv

The job has `keys`, `targets` and `years` (cut-offs; null for none). The targets are dealt out to
its `processes`, and each term is counted alone only once for a cut-off. It prints the seconds that
went into counting targets alone and into pairs, so that a sample can be scaled.
"""

import csv
import json
import re
import sys
import time
from functools import partial
from multiprocessing import Pool
from pathlib import Path

from peer_java import start_java

COUNTS = ["joint_count", "target_count", "key_phrase_count", "total_count"]


class StockIndex:
    def __init__(self, path):
        autoclass = start_java()
        self.term = autoclass("org.apache.lucene.index.Term")
        self.term_query = autoclass("org.apache.lucene.search.TermQuery")
        self.phrase_builder = autoclass("org.apache.lucene.search.PhraseQuery$Builder")
        self.builder = autoclass("org.apache.lucene.search.BooleanQuery$Builder")
        self.range = autoclass("org.apache.lucene.search.TermRangeQuery")
        self.filter = autoclass("org.apache.lucene.search.BooleanClause$Occur").FILTER
        directory = autoclass("org.apache.lucene.store.FSDirectory").open(
            autoclass("java.io.File")(path).toPath()
        )
        self.reader = autoclass("org.apache.lucene.index.DirectoryReader").open(directory)
        self.searcher = autoclass("org.apache.lucene.search.IndexSearcher")(
            self.reader, signature="(Lorg/apache/lucene/index/IndexReader;)V"
        )

    def phrase(self, text):
        terms = [self.term("contents", word) for word in re.findall("[a-z0-9]+", text.lower())]
        if len(terms) == 1:
            return self.term_query(terms[0])
        builder = self.phrase_builder()
        for term in terms:
            builder.add(term)
        return builder.build()

    def until(self, year):
        return [self.range.newStringRange("date", "0", f"{year}1231", True, True)] if year else []

    def count(self, *queries):
        if len(queries) < 2:
            return self.searcher.count(*queries) if queries else self.reader.numDocs()
        builder = self.builder()
        for query in queries:
            builder.add(query, self.filter)
        return self.searcher.count(builder.build())


def count_share(path, keys, years, targets):
    from scipy.stats import fisher_exact

    index = StockIndex(path)
    queries = [index.phrase(target) for target in targets]
    rows, single_seconds, pair_seconds = [], 0, 0
    for year in years:
        window = index.until(year)
        total = index.count(*window)
        start = time.perf_counter()
        singles = [index.count(query, *window) for query in queries]
        single_seconds += time.perf_counter() - start
        for key in keys:
            key_query = index.phrase(key)
            key_count = index.count(key_query, *window)
            start = time.perf_counter()
            for target, query, single in zip(targets, queries, singles, strict=True):
                joint = index.count(query, key_query, *window)
                rest = total - single - key_count + joint
                table = [[joint, single - joint], [key_count - joint, rest]]
                p_value = fisher_exact(table, alternative="greater").pvalue
                rows.append([key, year, target, joint, single, key_count, total, p_value])
            pair_seconds += time.perf_counter() - start
    return rows, single_seconds, pair_seconds


def main(index, job, output):
    job = json.loads(Path(job).read_text())
    processes = job["processes"]
    shares = [job["targets"][start::processes] for start in range(processes)]
    with Pool(processes) as pool:
        work = partial(count_share, index, job["keys"], job["years"])
        rows, singles, pairs = zip(*pool.map(work, shares, chunksize=1), strict=True)
    with Path(output).open("w", newline="") as stream:
        writer = csv.writer(stream, delimiter="\t")
        writer.writerow(["key_phrase", "year", "target", *COUNTS, "p_value"])
        writer.writerows(row for share in rows for row in share)
    print(sum(singles) / processes, sum(pairs) / processes)


if __name__ == "__main__":
    main(*sys.argv[1:])
