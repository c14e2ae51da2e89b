"""What the server refuses."""

from litrank.api.limits import MOST, past_limit
from litrank.base.budget import Cost

MOST_BYTES = 10_000_000
MOST_UPLOADED_BYTES = 25_000_000
MOST_LISTED_PAPERS = 10_000


class Refusal(Exception):
    """A request that gets an HTTP status and a one-line message."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def refuse_past_limit(cost: Cost, amount: float) -> None:
    if amount > MOST[cost]:
        raise Refusal(413, past_limit(cost, amount))
