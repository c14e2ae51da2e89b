"""What a user chooses about linking. It loads nothing heavy, so that `--help` can read it."""

from dataclasses import dataclass
from typing import Annotated, Literal

from litrank.base.options import Option, at_least_one, probability

Method = Literal["default", "paper", "literal"]

DEFAULT_ALPHA = 0.002
PAPER_ALPHA = 0.05
BACKGROUND_DOCUMENTS = 2000
LEAST_DOCUMENTS = 20
MOST_DOCUMENTS = 100_000
MOST_DIMENSIONS = 1000
MOST_TOP_ROWS = 50_000_000
MOST_PAPER_PAIRS = 250_000_000


def _dimensions(number: int) -> int:
    if not 1 < number <= MOST_DIMENSIONS:
        raise ValueError(f"give a number from 2 to {MOST_DIMENSIONS}")
    return number


def _seed(number: int) -> int:
    if number < 0:
        raise ValueError("give 0 or more")
    return number


@dataclass(frozen=True)
class Settings:
    method: Annotated[Method, Option("How links are found.")] = "default"
    top: Annotated[
        int | None, Option("Keep each term's best N, significant or not.", "N", read=at_least_one)
    ] = None
    alpha: Annotated[
        float | None,
        Option(
            f"The bound on a link's p. The default is {DEFAULT_ALPHA}, or {PAPER_ALPHA} with the "
            "paper's method.",
            "P",
            read=probability,
        ),
    ] = None
    dimensions: Annotated[
        int | None, Option("The number of dimensions of the latent space.", "N", read=_dimensions)
    ] = None
    seed: Annotated[int, Option("Seed for the random steps.", "N", read=_seed)] = 0

    @property
    def threshold(self) -> float:
        return self.alpha or (PAPER_ALPHA if self.method == "paper" else DEFAULT_ALPHA)
