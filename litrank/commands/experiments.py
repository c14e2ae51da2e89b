"""The command that runs and scores experiments."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import litrank
from litrank.api.experiments import LISTS, run_experiments
from litrank.commands.options import Output, Place, takes
from litrank.report.formats import choose_format


@takes(Output)
@takes(Place)
def reproduce(
    configs: Annotated[
        list[Path] | None,
        Argument(help="Experiments as TOML files; else the paper's four.", show_default=False),
    ] = None,
    lists: Annotated[
        Path, Option(help="Where term lists are, if not beside their config.", metavar="FOLDER")
    ] = LISTS,
    **options: Any,
) -> None:
    """Run the paper's experiments, or your own back-tests, and score them."""
    from litrank.rank.experiments import read_experiments

    output, format = options["output"], options["format"]
    experiments = read_experiments(configs or (), lists)
    inputs = [file for experiment in experiments for file in experiment.files]
    choose_format("reproduce", output, format, inputs)  # Refuses before the work.
    litrank.save(run_experiments(experiments, options["workspace"]), output, format=format)
