"""A Shadertoy shader as a look, through `render`. plain_shader_test.c has the uniforms and the dialect."""

import json

import numpy as np
import pytest

from tests.support import RATE, ROOT, run, write_wav
from tests.viewer.pictures import SMALL, video_frames

SHOW = ("--view", "show", "--caption", "none", "--look")

# The left half is the spectrum at 1 kHz, and the right half at 6 kHz.
PROBE = """void mainImage(out vec4 colour, in vec2 pixel) {
    float hertz = pixel.x < iResolution.x / 2.0 ? 1000.0 : 6000.0;
    colour = vec4(vec3(texture(iChannel0, vec2(hertz / 11025.0, 0.25)).x), 0.0);
}
"""


def test_a_still_hears_what_a_video_hears(still, tmp_path):
    (tmp_path / "probe.glsl").write_text(PROBE)
    time = np.arange(4 * RATE) / RATE
    tone = write_wav(tmp_path / "tone.wav", 0.05 * np.sin(2 * np.pi * 1000 * time) * (time < 2))
    flags = (*SHOW, tmp_path / "probe.glsl")
    dying = still(*flags, "--at", 2.2, source=tone)[90, :, 1]
    run("render", tone, *SMALL, *flags, "--from", 1.8, "--to", 2.3, "--fps", 30, "-o", tmp_path / "a.mp4")
    video = video_frames(tmp_path / "a.mp4", 320, 180)[:, 90, :, 1]
    assert video[0, 80] > 200 and video[0, 240] < 10
    assert 100 < dying[80] < 180 and dying[80] == pytest.approx(video[12, 80], abs=3)


def test_a_look_can_extend_a_shader_and_bind_its_inputs(still, tmp_path):
    # "speed" and "intensity" are the names of signals too.
    inputs = [{"NAME": name, "TYPE": "float", "DEFAULT": 0.2} for name in ("speed", "intensity", "glow")]
    code = "void mainImage(out vec4 c, vec2 p) { c = vec4(speed, intensity, glow, 1); }"
    (tmp_path / "flat.glsl").write_text(f"/*{json.dumps({'INPUTS': inputs})}*/\n{code}")
    (tmp_path / "bound.json").write_text(json.dumps({"extends": "flat.glsl", "values": {"glow": "time / 5"}}))
    assert still(*SHOW, tmp_path / "flat.glsl", "--at", 3)[90, 160] == pytest.approx([51, 51, 51], abs=1)
    assert still(*SHOW, tmp_path / "bound.json", "--at", 3)[90, 160] == pytest.approx([51, 51, 153], abs=1)


def test_the_game_is_played_in_front_of_a_shader(still):
    halo = ROOT / "docs/examples/halo.glsl"
    show, game = still(*SHOW, halo, "--at", 3), still("--look", halo, "--at", 3)
    assert show.std() > 10 and 0.01 < (abs(game - show).max(axis=2) > 60).mean() < 0.5


def test_a_mistake_names_the_file_and_the_line(clip, tmp_path):
    (tmp_path / "bad.glsl").write_text("// é\n" + PROBE.replace("hertz /", "herz /"), newline="\r\n")
    done = run("render", clip, *SMALL, *SHOW, "bad.glsl", "--at", 1, "-o", "a.png", status=1, cwd=tmp_path)
    assert done.stderr.startswith("warpbeat: bad.glsl:4: ") and "herz" in done.stderr
    assert not (tmp_path / "a.png").exists()
