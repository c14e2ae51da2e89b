"""What the server refuses."""

MOST_BYTES = 10_000_000
"""Of a request or an upload."""
MOST_TERMS = 200_000
MOST_ROWS = 500_000
MOST_PAPERS = 10_000


class Refusal(Exception):
    """A request that gets an HTTP status and a one-line message."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status
