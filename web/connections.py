"""Closing the connections on which nothing happens, as each takes one of the server's places."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol

IDLE_SECONDS = 15


class Connection(H11Protocol):
    """uvicorn alone waits for ever for a request's head, and for a client to read its answer."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._close_if_idle(None)

    def connection_lost(self, exc: Exception | None) -> None:
        self._next_look.cancel()
        super().connection_lost(exc)

    def _close_if_idle(self, before: object) -> None:
        is_open = self.cycle is not None and not self.cycle.response_complete
        state = self.cycle, is_open, self.transport.get_write_buffer_size()
        if state == before and (self.flow.write_paused or not is_open):
            self.transport.abort()
        else:
            self._next_look = self.loop.call_later(IDLE_SECONDS, self._close_if_idle, state)
