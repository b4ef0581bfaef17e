"""The settings, the controls and the sound device, in the real window; and the colour-blind palette."""

import json
from contextlib import ExitStack

import numpy as np
import pytest

from tests.support import RATE, pulseaudio, result, save, wait_until, write_wav

SETTINGS = "warpbeat/viewer.json"


def test_settings_take_effect_and_are_kept_but_flags_are_not(play, tmp_path):
    def level_heard():
        start = (tmp_path / "heard.raw").stat().st_size // 4 + RATE // 4
        wait_until(lambda: (tmp_path / "heard.raw").stat().st_size // 4 > start + RATE)
        return np.fromfile(tmp_path / "heard.raw", "<f4")[start : start + RATE].std()

    noise = write_wav(tmp_path / "noise.wav", 0.05 * np.random.default_rng(1).normal(size=90 * RATE))
    with play(noise, "--calm", "--latency", 40, audio="disk") as window:
        window.press("F5", "settings at")
        loud = level_heard()
        window.do("key", "--repeat", 10, "Left")
        window.expect("Music volume 50%")
        assert level_heard() == pytest.approx(loud / 4, rel=0.05)
        window.do("key", "Down", "Down", "Down", "Right", "Down", "Down", "Down", "Return")
        window.expect("Steering sensitivity 110%\nQuality high")
        window.press("Return", "Quality low")
        window.press("Escape", "title at")
    kept = {"music_volume": 50, "steering": 110, "low_quality": True}
    assert json.loads((tmp_path / SETTINGS).read_text()) == {"format": "warpbeat.viewer", "version": 1, **kept}
    with play(noise, audio="disk") as window:
        assert level_heard() == pytest.approx(loud / 4, rel=0.05)


def test_a_settings_file_with_a_mistake_is_named_and_loses_nothing(play, clip, tmp_path):
    path = tmp_path / SETTINGS
    path.parent.mkdir()
    path.write_text('{"latency_ms": 80,}')
    with play(clip) as window:
        window.press("equal", "That will not be remembered: .*viewer.json: line 1")
    assert path.read_text() == '{"latency_ms": 80,}'

    odd = {"calm": "yes", "ship_keys": ["J", "J", "K"], "look": "later", "from_a_later_version": [1]}
    save(path, {"latency_ms": 80, **odd})
    with play(clip) as window:
        window.press("equal", "Sound delay 85 ms")
        window.expect_all("calm: is not a value", "ship_keys: is not a value", "look: is not a value")
    assert json.loads(path.read_text()).items() >= odd.items()


def test_a_rebound_key_steers_and_is_no_longer_a_shortcut(play, clip, devices, tmp_path):
    with play(clip, **devices.environment) as window:
        devices.send("plug 0")
        window.do("key", "F5", "Up", "Return", "Down", "Return", "F1", "q")
        window.expect("kept for the viewer itself.*\nControl 1 is on Q")
        window.do("key", "Down", "Return", "space", "Return", "Escape", "Return")
        window.expect("Control 2 is on Space")
        window.do("sleep", 0.3)
        devices.press("rightshoulder")
        window.expect("Control 2 is on RB")
    saved = json.loads((tmp_path / SETTINGS).read_text())
    assert (saved["ship_keys"], saved["ship_buttons"]) == (["Q", "Space", "Right"], ["dpleft", "rightshoulder", "a"])

    with play(clip, "--from", 0) as window:
        window.do("keydown", "Left", "sleep", 0.2, "keyup", "Left")
        assert window.state("p", "pause")[1] == 0.5
        window.do("key", "p", "keydown", "q", "sleep", 0.6, "keyup", "q")
        assert window.state("p", "pause")[1] < 0.2
        window.do("key", "F5", "Up", "Return", "Up", "Right", "Return")
        window.expect("as they were at first")
    assert json.loads((tmp_path / SETTINGS).read_text())["ship_keys"] == ["Left", "Right", "Space"]


def test_a_chart_is_played_with_rebound_keys_and_a_gamepad(play, clip, devices, tmp_path):
    (tmp_path / "warpbeat").mkdir()
    save(tmp_path / SETTINGS, {"lanes_4_keys": ["1", "Return", "Left", "R"]})
    flags = ("--recipe", "keys", "--from", 0, "--record", tmp_path / "run.json")
    with play(clip, *flags, audio="none", **devices.environment) as window:
        devices.send("plug 0")
        window.do("sleep", 2, "key", "1", "Return", "Left", "r", "d", "sleep", 0.3)
        devices.press("y b dpleft start")
        window.expect("pause at")
    presses = [lane for _, lane, down in json.loads((tmp_path / "run.json").read_text())["inputs"] if down]
    assert presses == [0, 1, 2, 3, 2, 3, 0]
    assert "View" not in window.log.read_text()


def test_a_lost_sound_device_pauses_the_game_and_is_taken_up_again(play, tmp_path):
    noise = write_wav(tmp_path / "noise.wav", 0.05 * np.random.default_rng(1).normal(size=90 * RATE))
    with ExitStack() as servers:
        address = servers.enter_context(pulseaudio(tmp_path))
        with play(noise, "--from", 0, audio="pulseaudio", PULSE_SERVER=address) as window:
            servers.close()
            lost_at = float(window.expect(r"was unplugged\npause at ([\d.]+)")[1])
            window.do("key", "p", "sleep", 0.5)
            silent_at = window.state("p", "pause")[0]
            assert silent_at > lost_at + 0.2
            servers.enter_context(pulseaudio(tmp_path))
            window.expect("is back")
            assert window.state("p", "play")[0] == silent_at
            wait_until(lambda: window.state("p", "(?:pause|play)")[0] > silent_at)


# From Machado, Oliveira and Fernandes (2009): what each kind of dichromat sees of linear red, green and blue.
VISIONS = {
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def test_the_colour_blind_palette_parts_every_pickup_from_every_threat(still, clip, recipe, tmp_path):
    def draw(name, *flags):
        spawns = [{"at": 4.25, "spawn": name, "x": 0.8}] if name else []
        level = result("generate", clip, "--recipe", recipe(alone=True, spawns=spawns))
        level["route"] = result("generate", clip, "--recipe", recipe(alone=True))["route"]
        picture = still("--level", save(tmp_path / "level.json", level), "--at", 4, "--look", bare, *flags)
        return (picture / 255) ** 2.2

    def least_difference(*flags):
        """In hue, as the share of each primary."""
        empty = draw(None)
        lights = {name: (draw(name, *flags) - empty).clip(0).sum(axis=(0, 1)) for name in (*pickups, *threats)}
        differences = []
        for vision in VISIONS.values():
            seen = {name: (np.array(vision) @ light).clip(0) for name, light in lights.items()}
            hues = {name: light / light.sum() for name, light in seen.items()}
            differences += [np.linalg.norm(hues[one] - hues[other]) for one in pickups for other in threats]
        return min(differences)

    bare = save(tmp_path / "bare.json", {"format": "warpbeat.look", "version": 1})
    pickups, threats = ("shard", "gem"), ("asteroid", "block")
    usual, colour_blind = least_difference(), least_difference("--colour-blind")
    assert usual < 0.05 and colour_blind > 0.25
