"""The real window under Xvfb, and stills."""

import contextlib
import os
import re
import subprocess

import numpy as np
import pytest
from PIL import Image

from tests.support import PROGRAM, VIEWER_ENVIRONMENT, run, tool, wait_until
from tests.viewer.pictures import SMALL


@pytest.fixture(scope="module")
def display():
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "320x180x24", "-nolisten", "tcp", "-noreset"],
        stdout=subprocess.PIPE,
    ) as server:
        yield ":" + server.stdout.readline().decode().strip()
        server.terminate()


class Window:
    def __init__(self, folder, environment):
        self.log, self.environment, self.read = folder / "log", environment, 0
        self.process = None

    def do(self, *words):
        tool("xdotool", *words, env=self.environment)

    def expect(self, pattern):
        found = wait_until(lambda: re.compile(pattern).search(self.log.read_text(), self.read), 60)
        self.read = found.end()
        return found

    def press(self, key, pattern):
        self.do("key", key)
        return self.expect(pattern)

    def state(self, key, screen):
        """The time and the ship's x."""
        return tuple(map(float, self.press(key, rf"{screen} at ([\d.]+), x ([\d.]+)").groups()))


@pytest.fixture
def play(display, tmp_path):
    @contextlib.contextmanager
    def start(*words, audio="dummy", **variables):
        environment = {
            **os.environ,
            **VIEWER_ENVIRONMENT,
            "DISPLAY": display,
            "SDL_VIDEODRIVER": "x11",
            "SDL_AUDIODRIVER": audio,
            **variables,
        }
        environment.update(XDG_CONFIG_HOME=str(tmp_path), SDL_DISKAUDIOFILE=str(tmp_path / "heard.raw"))
        window = Window(tmp_path, environment)
        window.do("mousemove", 160, 60)
        command = [PROGRAM, "play", *map(str, words), "--size", "320x180", "--quality", "low", "--verbose"]
        with window.log.open("w") as log, subprocess.Popen(command, env=environment, stderr=log) as process:
            window.process = process
            try:
                window.expect(r"(title|play) at|listening to")
                window.do("search", "--name", "Warpbeat", "windowfocus", "--sync")
                yield window
                window.do("key", "ctrl+q")
                assert process.wait(60) == 0, window.log.read_text()
            finally:
                process.kill()

    return start


@pytest.fixture
def still(clip, tmp_path):
    def draw(*flags, source=clip):
        run("render", source, *SMALL, *flags, "-o", tmp_path / "a.png")
        return np.asarray(Image.open(tmp_path / "a.png")).astype(int)

    return draw
