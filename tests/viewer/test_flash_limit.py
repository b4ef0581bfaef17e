"""Users' looks that strobe, judged from the compressed video."""

import json

import pytest

from tests.support import run
from tests.viewer.pictures import video_frames

WIDTH, HEIGHT = 96, 54
SWING = 0.1  # of relative luminance: WCAG's flash is a pair of these


def shader(colour):
    return "strobe.glsl", f"void mainImage(out vec4 colour, in vec2 at) {{ colour = vec4({colour}, 1.0); }}"


def look(sky):
    return "strobe.json", json.dumps({"format": "warpbeat.look", "version": 1, "sky": {"surface": sky}, "post": []})


def luminance(light):
    return light @ (0.2126, 0.7152, 0.0722)


def redness(light):
    """Scaled so that WCAG's change of 20/320 is one swing."""
    return (light @ (1, -1, -1)).clip(0) * SWING * 320 / 20


def most_flashes_in_a_second(levels, fps):
    swings, low, high, direction = [], levels[0], levels[0], 0
    for frame, level in enumerate(levels):
        low, high = min(low, level), max(high, level)
        rises = direction <= 0 and level - low >= SWING
        falls = direction >= 0 and high - level >= SWING
        if rises or falls:
            swings.append(frame)
            low, high, direction = level, level, 1 if rises else -1
    return max((sum(first <= later < first + fps for later in swings) / 2 for first in swings), default=0)


@pytest.fixture
def flashes(clip, tmp_path):
    """The most flashes in a second in any ninth of the picture, at every step of half a ninth."""

    def measure(name, text, level, fps):
        (tmp_path / name).write_text(text)
        flags = ("--view", "show", "--size", f"{WIDTH}x{HEIGHT}", "--quality", "low", "--fps", fps)
        run("render", clip, "--look", tmp_path / name, *flags, "--from", 1, "--to", 4, "-o", tmp_path / "a.mp4")
        levels = level((video_frames(tmp_path / "a.mp4", WIDTH, HEIGHT) / 255) ** 2.2)
        ninths = [
            levels[:, top : top + HEIGHT // 3, left : left + WIDTH // 3].mean(axis=(1, 2))
            for top in range(0, HEIGHT * 2 // 3 + 1, HEIGHT // 6)
            for left in range(0, WIDTH * 2 // 3 + 1, WIDTH // 6)
        ]
        return max(most_flashes_in_a_second(ninth, fps) for ninth in ninths)

    return measure


@pytest.mark.parametrize(
    ("file", "level", "fps"),
    [
        pytest.param(shader("vec3(iFrame % 2)"), luminance, 60, id="shader on every frame"),
        pytest.param(
            shader("vec3(step(0.5, fract(5.0 * iTime)) * step(distance(at, vec2(35.0, 20.0)), 9.0))"),
            luminance,
            24,
            id="shader in a spot",
        ),
        pytest.param(look("4 * step(0.5, fract(7 * time))"), luminance, 30, id="white look"),
        pytest.param(look("[0.5, 0, 0] * step(0.5, fract(4 * time))"), redness, 30, id="red look"),
    ],
)
def test_a_strobe_gets_three_flashes_through_and_no_more(file, level, fps, flashes):
    assert 2.5 <= flashes(*file, level, fps) <= 3


def test_a_slow_pulse_keeps_all_its_flashes(flashes):
    assert flashes(*look("4 * step(0.5, fract(2 * time + 0.1))"), luminance, 30) == 2
