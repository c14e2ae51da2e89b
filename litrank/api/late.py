"""The modules that do the work. They load numpy, pandas and Java, which `--help` must not wait for.

Each is imported when a command first uses it, as in `late.inquiry.ask`.
"""

import re
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pandas import DataFrame as DataFrame

    from litrank.indexing.build import building as building
    from litrank.indexing.build import snapshots as snapshots
    from litrank.indexing.lucene import jvm as jvm
    from litrank.ingesting.download import sources as sources
    from litrank.open_index import inquiry as inquiry
    from litrank.open_index import links as links
    from litrank.open_index import opened as opened
    from litrank.open_index import saving as saving
    from litrank.provenance import replay as replay
    from litrank.provenance import scores as scores
    from litrank.ranking import checking as checking
    from litrank.ranking import discovery as discovery
    from litrank.ranking import evidence as evidence
    from litrank.ranking import experiments as experiments
    from litrank.ranking import later_papers as later_papers
    from litrank.ranking import tables as tables
    from litrank.ranking import timeline as timeline
    from litrank.ranking.relations import kinds as kinds
    from litrank.ranking.relations import rows as rows
    from litrank.report import plots as plots

else:
    # The imports above are read as text, so that they stand only once.
    _IMPORTS = re.findall(r"from (litrank\S*) import (\w+)", Path(__file__).read_text("utf-8"))
    _MODULES = {name: f"{package}.{name}" for package, name in _IMPORTS}

    def __getattr__(name: str) -> ModuleType:
        if name not in _MODULES:
            raise AttributeError(name)
        return import_module(_MODULES[name])
