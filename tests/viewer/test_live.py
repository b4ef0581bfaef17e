"""`play --live` in the real window. SDL's disk driver reads a file as if it were a microphone."""

import os
import shlex
import subprocess

import numpy as np
import pytest

from tests.cli.manual import commands_of
from tests.support import ROOT, SAMPLE, SAMPLE_BAR, ffmpeg, run, sox, wait_until
from tests.viewer.test_inspector import Inspector

# Red while a kick rings, green while there is a beat, and the cover's blue.
PROBE = """void mainImage(out vec4 colour, in vec2 pixel) {
    colour = vec4(wbSinceKick < 1.0, wbHasBeats, texture(iChannel1, vec2(0.5)).b, 1.0);
}
"""


@pytest.fixture(scope="module")
def drop(tmp_path_factory):
    """Four bars of the sample's drop, 20 dB down, in the form that the device is asked for."""
    path = tmp_path_factory.mktemp("live") / "drop.f32"
    sox(SAMPLE, "-c", 2, "-r", 44100, path, "trim", 12 * SAMPLE_BAR, 4 * SAMPLE_BAR, "gain", -20)
    return path


def screen(window):
    grab = ("-f", "x11grab", "-draw_mouse", 0, "-video_size", "320x180", "-i", window.environment["DISPLAY"])
    return np.frombuffer(ffmpeg(*grab, "-frames:v", 1, "-pix_fmt", "rgb24", "-f", "rawvideo", "-"), "u1").reshape(
        180, 320, 3
    )


def wait_for_colour(window, colour):
    wait_until(lambda: (abs(screen(window)[90, 300] - 255 * np.array(colour)) < 40).all(), 60)


def test_a_look_follows_the_input_and_its_own_file(play, drop, tmp_path):
    shader, cover, pipe = tmp_path / "probe.glsl", tmp_path / "cover.png", tmp_path / "input"
    shader.write_text(PROBE)
    ffmpeg("-f", "lavfi", "-i", "color=blue:8x8", "-frames:v", 1, cover)
    os.mkfifo(pipe)
    plug = os.open(pipe, os.O_RDWR)  # while this is open and nothing is written, the device sends nothing
    flags = ("--live", "--look", shader, "--cover", cover, "--title", "Tonight")
    with play(*flags, audio="disk", SDL_DISKAUDIOFILEIN=str(pipe)) as window:
        window.expect("has stopped sending sound")
        wait_for_colour(window, (0, 0, 1))
        with subprocess.Popen(["cat", *[drop] * 30], stdout=plug) as band:
            try:
                window.expect("has sound")
                wait_for_colour(window, (1, 1, 1))
                shader.write_text(PROBE.replace("wbHasBeats", "nothing"))
                window.expect("probe.glsl:2: ")
                shader.write_text(PROBE.replace("wbHasBeats", "0.0"))
                wait_for_colour(window, (1, 0, 1))
            finally:
                band.kill()
        os.close(plug)  # past the end of its file, the driver sends silence
        window.expect("is silent")
        wait_for_colour(window, (0, 0, 1))


def test_the_tempo_is_heard_and_the_keys_work(play, drop):
    with play("--live", 1, "--view", "spectrum", "--inspect", 0, audio="disk", SDL_DISKAUDIOFILEIN=str(drop)) as window:
        bpm, clock = map(float, window.expect(r"(\d+) BPM at ([\d.]+)").groups())
        assert bpm == pytest.approx(240 / SAMPLE_BAR, abs=4) and clock < 2 * SAMPLE_BAR
        wait_until(lambda: (screen(window)[40:140, 30:260].max(axis=2) > 100).mean() > 0.05, 60)
        window.press("1", "needs a track")
        window.press("4", "View: show")
        window.press("Tab", "View: spectrum")
        window.press("n", "Look: ")
        window.press("4", "View: show")
        assert Inspector(window).pictures()["picture"].std() > 1


def test_the_manuals_commands_start(play, monkeypatch):
    monkeypatch.chdir(ROOT)
    for line in "".join(commands_of("docs/live.md")).splitlines():
        with play(*shlex.split(line)[2:]) as window:
            window.press("3", "View: spectrum")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--from", 3), "--from needs a track"),
        (("--recipe", "keys"), "--recipe needs a track"),
        (("--view", "field"), "the field view needs a track"),
        (("2",), "   1  System audio capture device\nwarpbeat: there is no input"),
        ((SAMPLE,), "--live takes an input, not a file"),
    ],
)
def test_what_cannot_be_live_is_refused(words, message):
    assert message in run("play", "--live", *words, status=2, env={"SDL_AUDIODRIVER": "disk"}).stderr


def test_an_input_that_cannot_be_opened_is_named(tmp_path):
    environment = {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILEIN": str(tmp_path / "none")}
    assert "cannot listen to System audio" in run("play", "--live", "CAPTURE", status=1, env=environment).stderr
