"""What a build may use."""

from dataclasses import dataclass
from typing import Annotated

from litrank.base.options import Option


@dataclass(frozen=True)
class Resources:
    workers: Annotated[
        int | None, Option("The number of worker processes. The default is one for each core.", "N")
    ] = None
    memory: Annotated[
        str | None,
        Option("Memory for the build, such as 8G. The default is 60% of the machine's.", "SIZE"),
    ] = None
    scheduler: Annotated[str | None, Option("Run on this Dask cluster.", "ADDRESS")] = None
