import subprocess

import pytest

from tests.http.client import Server
from tests.support import PROGRAM


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture(scope="module")
def track(server, clip):
    return server.add(clip.read_bytes())


@pytest.fixture
def private_mounts(tmp_path):
    """Gives a program that runs Warpbeat after some commands, whose mounts nothing else sees."""
    unshare = "unshare --map-root-user --mount"
    if subprocess.run([*unshare.split(), "mount", "-t", "tmpfs", "none", tmp_path], capture_output=True).returncode:
        pytest.skip("this system gives no namespaces of one's own")

    def write(commands):
        (tmp_path / "mounts").write_text(f'{commands}\nexec {PROGRAM} "$@"\n')
        (tmp_path / "program").write_text(f'#!/bin/sh\nexec {unshare} sh -e {tmp_path}/mounts "$@"\n')
        (tmp_path / "program").chmod(0o755)
        return tmp_path / "program"

    return write
