"""Times API calls one after another in one process, as a notebook makes them.

python benchmarks/api_times.py WORKSPACE CALLS_AS_JSON
"""

import json
import sys
import time

import litrank


def seconds(workspace, function, arguments, options):
    start = time.perf_counter()
    getattr(litrank, function)(*arguments, **options, workspace=workspace)
    return time.perf_counter() - start


if __name__ == "__main__":
    litrank.rank("cell", ["protein"], workspace=sys.argv[1])  # Starts Java, and loads libraries.
    print(json.dumps([seconds(sys.argv[1], *call) for call in json.loads(sys.argv[2])]))
