"""A synthetic corpus planted with the counts of the paper's four tables, among decoys."""

import tomllib

from conftest import ROOT

NAMES = ["embryonic-stem-cell", "cardiomyocyte", "hepatocyte", "hypoglycemia"]
CONFIGS = {name: tomllib.loads((ROOT / "configs" / f"{name}.toml").read_text()) for name in NAMES}
POPULAR, LATE = "TP53", "KLF4"

# With fewer, a count of 3 in 9 would not be significant beside 1,182 papers on hypoglycemia.
_BACKGROUND = 250_000
_DILUTED = 8_000


def targets(list_name):
    """A list with the planted targets, the known answers and the decoys."""
    configs = [config for config in CONFIGS.values() if config["targets"] == list_name]
    names = {row[0] for config in configs for row in config["published"]["rows"]}
    return sorted(names.union(*(config["known"] for config in configs)) | {POPULAR, LATE})


def records():
    return ({"id": str(number)} | record for number, record in enumerate(_texts()))


def _texts():
    planted = {}
    for config in CONFIGS.values():
        key, year = config["key_phrase"], config.get("until", 2016)
        rows = config["published"]["rows"]
        joint = {name: both for name, both, _, _ in rows}
        alone = {name: count - both - planted.get(name, 0) for name, both, count, _ in rows}
        planted |= {name: count for name, _, count, _ in rows}
        for names in _documents(joint):
            yield {"date": f"{year}-12-31", "title": f"The {key.title()}", "abstract": names}
        first, _, rest = key.partition(" ")
        for number, names in enumerate(_documents(alone)):
            if number % 2 and rest:
                yield {"date": str(year), "title": f"Not {first}", "abstract": f"{rest} {names}"}
            else:
                yield {"date": str(year), "title": f"Only {key}s", "abstract": names}
        if "until" in config:
            later = {"date": f"{year + 1}-01-01", "title": f"{rows[0][0]} and {LATE} in the {key}"}
            yield from [later] * 40
    # The paper's whole list of drugs also holds words of these names, such as INSULIN.
    words = {word for name in planted for word in name.replace("-", " ").split()} - set(planted)
    yield from [{"date": "1999", "title": " and ".join([POPULAR, *sorted(words)])}] * _DILUTED
    yield from [{"date": "1999", "title": "other"}] * _BACKGROUND


def _documents(counts):
    """Texts that hold each name so many times. NOVOLIN N falls among those of NOVOLIN."""
    for number in range(max(counts.values())):
        yield " and ".join(name for name, count in counts.items() if number < count)
