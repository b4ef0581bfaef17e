"""The real window under Xvfb, and stills."""

import contextlib
import os
import re
import subprocess
import time

import numpy as np
import pytest
from PIL import Image

from tests.support import PROGRAM, ROOT, VIEWER_ENVIRONMENT, run, sox, tool, wait_until
from tests.viewer.pictures import SMALL


@pytest.fixture(scope="module")
def display():
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "320x180x24", "-nolisten", "tcp", "-noreset"],
        stdout=subprocess.PIPE,
    ) as server:
        yield ":" + server.stdout.readline().decode().strip()
        server.terminate()


def own_folders(folder):
    """A player's home. The graphics driver keeps its usual cache, or each test would compile the shaders anew."""
    return {
        "HOME": str(folder),
        "XDG_CONFIG_HOME": str(folder),
        "XDG_DATA_HOME": str(folder / "data"),
        "XDG_CACHE_HOME": str(folder / "cache"),
        "MESA_SHADER_CACHE_DIR": os.environ.get("XDG_CACHE_HOME", os.path.expanduser("~/.cache")),
    }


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

    def expect_all(self, *patterns):
        """In any order, and whenever they came."""
        wait_until(lambda: all(re.search(pattern, self.log.read_text()) for pattern in patterns), 60)

    def click(self, x, y, pattern):
        """At a place on the canvas. A screen has its spots only once it has been drawn, so it may click again."""

        def has_answered():
            self.do("mousemove", round(x / 6), round(y / 6), "click", 1)
            deadline = time.monotonic() + 2
            while not re.compile(pattern).search(self.log.read_text(), self.read) and time.monotonic() < deadline:
                time.sleep(0.02)
            return time.monotonic() < deadline

        time.sleep(0.2)
        wait_until(has_answered, 60)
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
        environment.update(own_folders(tmp_path), SDL_DISKAUDIOFILE=str(tmp_path / "heard.raw"))
        window = Window(tmp_path, environment)
        window.do("mousemove", 160, 10)
        command = [PROGRAM, "play", *map(str, words), "--size", "320x180", "--quality", "low", "--verbose"]
        with window.log.open("w") as log, subprocess.Popen(command, env=environment, stderr=log) as process:
            window.process = process
            try:
                window.expect(r"(library|title|play) at|listening to")
                window.do("search", "--name", "Warpbeat", "windowfocus", "--sync")
                yield window
                window.do("key", "ctrl+q")
                assert process.wait(60) == 0, window.log.read_text()
            finally:
                process.kill()

    return start


class VirtualDevices:
    """See virtual_devices.c."""

    def __init__(self, library, pipe):
        os.mkfifo(pipe)
        self.pipe = os.open(pipe, os.O_RDWR)
        self.environment = {
            "LD_PRELOAD": str(library),
            "VIRTUAL_DEVICES": str(pipe),
            "ASAN_OPTIONS": VIEWER_ENVIRONMENT["ASAN_OPTIONS"] + ":verify_asan_link_order=0",
        }

    def send(self, *lines):
        os.write(self.pipe, "".join(f"{line}\n" for line in lines).encode())

    def press(self, buttons, pad=0):
        for button in buttons.split():
            self.send(f"button {pad} {button} 1", f"button {pad} {button} 0")


@pytest.fixture(scope="session")
def devices_library(tmp_path_factory):
    path = tmp_path_factory.mktemp("devices") / "devices.so"
    flags = tool("pkg-config", "--cflags", "--libs", "sdl2").decode().split()
    tool("cc", "-shared", "-fPIC", "-D_GNU_SOURCE", ROOT / "tests/viewer/virtual_devices.c", "-o", path, *flags)
    return path


@pytest.fixture
def devices(devices_library, tmp_path):
    made = VirtualDevices(devices_library, tmp_path / "devices")
    yield made
    os.close(made.pipe)


@pytest.fixture
def song(clip, tmp_path):
    """Writes a few seconds of the clip. Each start makes another song."""

    def write(name, start=0, seconds=4, **tags):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        comments = [word for key, value in tags.items() for word in ("--add-comment", f"{key}={value}")]
        sox(clip, "--comment", "", *comments, path, "trim", start, seconds)
        return path

    return write


@pytest.fixture
def sure_points(recipe):
    """A recipe that scores for a ship that stays in the middle, and more for one at the left wall."""
    gems = [(1, 0.5), (2, 0), (2.4, 0), (2.8, 0)]
    spawns = [{"at": at, "spawn": "gem", "x": x} for at, x in gems]
    return recipe(alone=True, spawns=spawns)


@pytest.fixture
def still(clip, tmp_path):
    def draw(*flags, source=clip):
        run("render", source, *SMALL, *flags, "-o", tmp_path / "a.png")
        return np.asarray(Image.open(tmp_path / "a.png")).astype(int)

    return draw
