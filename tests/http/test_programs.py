"""The service's tasks run in `warpbeat`, which lies beside it."""

import shutil
import subprocess

from tests.http.client import Server
from tests.support import BUILD


def test_a_running_server_keeps_its_own_children_through_an_upgrade(tmp_path, clip):
    for name in ("warpbeat", "warpbeat-service"):
        shutil.copy(BUILD / name, tmp_path)
    with Server(tmp_path, program=tmp_path / "warpbeat") as server:
        (tmp_path / "warpbeat").unlink()
        shutil.copy(shutil.which("false"), tmp_path / "warpbeat")
        body = {"track": server.add(clip.read_bytes()), "script_text": 'wait(3) cue("go")'}
        assert server.json("POST", "/v1/preview", body)["level"]["cues"] == [{"name": "go", "time": 3}]


def test_a_server_without_it_says_so_at_once(tmp_path):
    words = [shutil.copy(BUILD / "warpbeat-service", tmp_path), "serve", "--data", tmp_path / "data", "--port", "0"]
    done = subprocess.run(words, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    assert f"{tmp_path}/warpbeat is needed to analyse tracks and make levels" in done.stderr
