"""Times calls one after another on an open index, as a notebook makes them.

    python benchmarks/api_times.py WORKSPACE STEPS_AS_JSON

A step is `[function, arguments, options]`, or `"clear"`, which empties the cache and opens the
index again.
"""

import json
import sys
import time
from functools import partial
from pathlib import Path

from bench import clear_cache

import litrank


def main(workspace, steps):
    index, seconds = litrank.open(workspace), []
    index.rank("cell", ["protein"])  # This loads the libraries.
    for step in json.loads(steps):
        if step == "clear":
            index.close()
            clear_cache(Path(workspace))
            index = litrank.open(workspace)
            continue
        name, arguments, options = step
        call = getattr(index, name, None) or partial(getattr(litrank, name), workspace=workspace)
        start = time.perf_counter()
        call(*arguments, **options)
        seconds.append(time.perf_counter() - start)
    index.close()
    print(json.dumps(seconds))


if __name__ == "__main__":
    main(*sys.argv[1:])
