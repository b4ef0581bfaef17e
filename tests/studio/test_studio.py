"""Runs the browser tests, which drive Chromium with Playwright against a real server."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.support import PROGRAM, ROOT


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("*.test.js")), ids=lambda path: path.name)
def test_in_the_browser(path, tmp_path):
    environment = {**os.environ, "WARPBEAT_PROGRAM": str(PROGRAM), "TMPDIR": str(tmp_path)}
    done = subprocess.run(
        ["node", "--test-reporter=tap", path], cwd=ROOT, env=environment, capture_output=True, text=True, timeout=900
    )
    assert done.returncode == 0 and "\nok 1" in done.stdout, done.stdout[-6000:] + done.stderr[-2000:]
