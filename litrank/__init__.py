"""Offline literature mining. Each command of `litrank` is the function of the same name here."""

from litrank.api.building import index, ingest, remove, snapshot
from litrank.api.downloads import download
from litrank.api.open_index import OpenIndex, on_workspace, open, start_java
from litrank.api.saving import plot, save
from litrank.assistants.serving import mcp
from litrank.base.errors import DataError, LitrankError, UsageError
from litrank.base.version import VERSION as __version__
from litrank.web.serving import serve

info = on_workspace(OpenIndex.info)
count = on_workspace(OpenIndex.count)
evidence = on_workspace(OpenIndex.evidence)
check = on_workspace(OpenIndex.check)
rank = on_workspace(OpenIndex.rank)
timeline = on_workspace(OpenIndex.timeline)
discover = on_workspace(OpenIndex.discover)
reproduce = on_workspace(OpenIndex.reproduce)
link = on_workspace(OpenIndex.link)

__all__ = [
    "DataError",
    "LitrankError",
    "OpenIndex",
    "UsageError",
    "__version__",
    "check",
    "count",
    "discover",
    "download",
    "evidence",
    "index",
    "info",
    "ingest",
    "link",
    "mcp",
    "open",
    "plot",
    "rank",
    "remove",
    "reproduce",
    "save",
    "serve",
    "snapshot",
    "start_java",
    "timeline",
]
