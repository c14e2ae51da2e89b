"""Times calls one after another on an open index, as a notebook makes them.

    python benchmarks/api_times.py WORKSPACE STEPS_AS_JSON

A step is `[function, arguments, options]`.
"""

import json
import sys
import time
from functools import partial

import litrank


def main(workspace, steps):
    index, seconds = litrank.open(workspace), []
    index.rank("cell", "genes")  # This loads the libraries.
    for name, arguments, options in json.loads(steps):
        call = getattr(index, name, None) or partial(getattr(litrank, name), workspace=workspace)
        start = time.perf_counter()
        call(*arguments, **options)
        seconds.append(time.perf_counter() - start)
    index.close()
    print(json.dumps(seconds))


if __name__ == "__main__":
    main(*sys.argv[1:])
