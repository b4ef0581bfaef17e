import pytest

from tests.http.client import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="module")
def track(server, clip):
    return server.add(clip.read_bytes())
