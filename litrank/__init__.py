"""Offline literature mining. Each command of `litrank` is the function of the same name here."""

from importlib import import_module

__version__ = "0.1.0"

# Four subpackages share their names with functions. Python binds a subpackage only when it is
# first imported, so importing them now leaves those names to the functions for good.
for _name in ("ingest", "index", "rank", "link"):
    import_module(f"litrank.{_name}")

from litrank.api.building import index, ingest
from litrank.api.downloads import download
from litrank.api.experiments import reproduce
from litrank.api.linking import link
from litrank.api.querying import check, count, evidence, info
from litrank.api.ranking import discover, rank, timeline
from litrank.api.saving import save
from litrank.ingest.errors import DataError, LitrankError, UsageError

__all__ = [
    "DataError",
    "LitrankError",
    "UsageError",
    "check",
    "count",
    "discover",
    "download",
    "evidence",
    "index",
    "info",
    "ingest",
    "link",
    "rank",
    "reproduce",
    "save",
    "timeline",
]
