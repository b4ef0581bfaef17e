"""Runs the browser tests, which drive Chromium and Firefox with Playwright against a real server."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.support import PROGRAM, ROOT, wait_until

FOLDER = Path(__file__).parent
SANITIZED = "-fsanitize" in os.environ.get("CFLAGS", "")  # make passes it down
# The other suites test the page's own code, and the routes that they use are sanitized in tests/http.
WORTH_SANITIZING = ["editor.test.js", "example.test.js", "journey.test.js"]


def run_suite(path, browser, tmp_path):
    environment = {**os.environ, "WARPBEAT_PROGRAM": str(PROGRAM), "WARPBEAT_BROWSER": browser, "TMPDIR": str(tmp_path)}
    done = subprocess.run(
        ["node", "--test-reporter=tap", path], cwd=ROOT, env=environment, capture_output=True, text=True, timeout=900
    )
    assert done.returncode == 0 and "\nok 1" in done.stdout, done.stdout[-6000:] + done.stderr[-2000:]


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.test.js")), ids=lambda path: path.name)
def test_in_the_browser(path, tmp_path):
    if SANITIZED and path.name not in WORTH_SANITIZING:
        pytest.skip("it tests no C that other sanitized tests leave out")
    run_suite(path, "chromium", tmp_path)


@pytest.fixture
def sound_card(tmp_path, monkeypatch):
    """A PulseAudio server that plays into nothing. Firefox's audio clock stands still without one."""
    socket = tmp_path / "pulse"
    modules = ["module-null-sink norewinds=1", f"module-native-protocol-unix auth-anonymous=1 socket={socket}"]
    command = ["pulseaudio", "-n", "--exit-idle-time=-1", *(f"--load={module}" for module in modules)]
    own_folders = {"HOME": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path / "run")}
    server = subprocess.Popen(command, env={**os.environ, **own_folders})
    try:
        wait_until(socket.exists)
        monkeypatch.setenv("PULSE_SERVER", f"unix:{socket}")
        yield
    finally:
        server.terminate()
        server.wait()


@pytest.mark.skipif(SANITIZED, reason="it asks the server for nothing that Chromium does not")
@pytest.mark.usefixtures("sound_card")
def test_the_journey_in_firefox(tmp_path):
    run_suite(FOLDER / "journey.test.js", "firefox", tmp_path)
