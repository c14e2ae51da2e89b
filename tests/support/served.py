"""A real server on a loopback port, in a thread of this process."""

import threading
from contextlib import contextmanager

import pytest
import requests

import litrank
from litrank.web.running import listening


class Client(requests.Session):
    def __init__(self, port, token):
        super().__init__()
        self.trust_env = False
        self.port, self.token, self.address = port, token, f"http://127.0.0.1:{port}/"
        if token:
            self.headers["Authorization"] = f"Bearer {token}"

    def request(self, method, path, **options):
        return super().request(method, self.address + path, **{"timeout": 60} | options)

    def ask(self, command, status=200, **arguments):
        response = self.post(f"api/{command}", json=arguments)
        assert response.status_code == status, response.text
        return response.json()


@contextmanager
def served(workspace, port=0):
    with litrank.open(workspace) as index, listening(index.opened, "127.0.0.1", port) as server:
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            with Client(server.socket.getsockname()[1], server.token) as client:
                yield client
        finally:
            server.server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def client(workspace):
    """Of a server on the module's `workspace`."""
    with served(workspace) as client:
        yield client
