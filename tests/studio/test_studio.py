"""Runs the browser tests, which drive Chromium and Firefox with Playwright against a real server."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.support import PROGRAM, ROOT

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


@pytest.mark.skipif(SANITIZED, reason="it asks the server for nothing that Chromium does not")
@pytest.mark.usefixtures("sound_card")
def test_the_journey_in_firefox(tmp_path):
    run_suite(FOLDER / "journey.test.js", "firefox", tmp_path)
