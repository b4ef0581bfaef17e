"""The real window, under Xvfb, driven by key presses."""

import json
import time

import numpy as np
import pytest

from tests.support import RATE, SAMPLE, SAMPLE_BAR, read_sound, result, run, sox, wait_until, write_wav


def test_a_whole_game_and_its_replay(play, clip, tmp_path):
    with play(clip, "--record", tmp_path / "run.json") as window:
        window.press("Right", "Reloaded: hard")
        assert window.state("Return", "play") == (0, 0.5)
        window.do("keydown", "Left", "keydown", "space", "sleep", 1, "keyup", "Left", "keyup", "space")
        paused = window.state("Escape", "pause")
        assert paused[0] > 0.5 and paused[1] < 0.3
        time.sleep(0.3)
        assert window.state("p", "play") == paused
        window.do("mousemove", 217, 60, "sleep", 1)
        assert window.state("p", "pause")[1] == pytest.approx(0.8, abs=0.01)
        window.press("2", "View: field")
        window.press("F1", "help at")
        window.press("Escape", "pause at")
        window.press("Return", "play at")
        score = int(window.expect(r"results at .*score (\d+)")[1])
    run("generate", clip, "--difficulty", "hard", "-o", tmp_path / "level.json")
    assert result("replay", tmp_path / "level.json", tmp_path / "run.json")["score"] == score


def test_stepping_looping_and_seeking(play, recipe):
    with play(
        SAMPLE, "--from", "5:1", "--recipe", recipe(regions=[{"name": "short", "from": "13:1", "to": "13:3"}])
    ) as window:
        window.press("p", "pause at")
        assert window.state("Home", "pause")[0] == 0
        assert [
            window.state(key, "pause")[0] for key in ("bracketright", "bracketright", "bracketleft")
        ] == pytest.approx([SAMPLE_BAR, 2 * SAMPLE_BAR, SAMPLE_BAR], abs=0.005)
        window.do("mousemove", 160, 172, "click", 1)
        assert float(window.expect(r"pause at ([\d.]+)")[1]) == pytest.approx(49, abs=0.5)
        assert window.state("Prior", "pause")[0] == pytest.approx(12 * SAMPLE_BAR, abs=0.005)
        window.press("l", "Loop short")
        window.press("p", "play at 21.8")
        window.expect("play at 21.8")


def test_edits_reload_and_a_broken_one_keeps_the_level(play, clip, recipe, tmp_path):
    path, script, track = recipe(alone=True), tmp_path / "s.lua", tmp_path / "song.wav"
    script.write_text("")
    sox(clip, track)
    with play(track, "--recipe", path, "--script", script, "--from", 2) as window:
        paused = window.state("p", "pause")[0]
        recipe(alone=True, spawns=[{"at": 5, "spawn": "gem"}]).rename(path)
        window.expect("Reloaded: normal, 1 spawns")
        script.write_text("wait(3) spawn('gme', 0.5)")
        window.expect('s.lua:1: there is no prototype "gme"')
        script.write_text("wait(3) spawn('gem', analysis.track.duration > 9 and 2 or 0.5)")
        window.expect("Reloaded: normal, 2 spawns")
        sox(clip, track, "pad", 0, 3)
        window.expect("x: must be a number")  # so the new audio was heard
        assert window.state("p", "play")[0] == paused


def test_the_device_plays_the_track_and_clicks_on_the_beat(play, tmp_path):
    noise = write_wav(tmp_path / "noise.wav", 0.02 * np.random.default_rng(1).normal(size=60 * RATE))
    with play(noise, "--view", "spectrum", "--bpm", 120, "--offset", 0.25, audio="disk") as window:
        window.press("p", "pause at")
        window.press("c", "Click on beats")
        window.press("Home", "pause at 0")
        skipped = (tmp_path / "heard.raw").stat().st_size // 8
        window.press("p", "play at")
        wait_until(lambda: (tmp_path / "heard.raw").stat().st_size // 8 > skipped + 3 * RATE)
    heard, source = np.fromfile(tmp_path / "heard.raw", "<f4")[2 * skipped :: 2], read_sound(noise)
    start = np.correlate(heard[: 2 * RATE], source[:4000]).argmax()
    clicks = heard[start : start + RATE] - 0.8 * source[:RATE]
    loud = np.flatnonzero(abs(clicks) > 0.01)
    assert loud[np.diff(loud, prepend=-RATE) > 2000] / RATE == pytest.approx([0.25, 0.75], abs=1e-4)


def test_a_click_on_a_finding_plays_it(play, tmp_path):
    sound = 0.02 * np.random.default_rng(1).normal(size=40 * RATE)
    sound[30 * RATE :][:100] = 1
    with play(write_wav(tmp_path / "clipped.wav", sound), "--view", "spectrum") as window:
        window.press("p", "pause at")
        window.do("mousemove", 250, 150)

        def click():
            window.do("click", 1, "sleep", 0.2)  # which does nothing until the meters have been measured
            return "play at 29.000" in window.log.read_text()

        wait_until(click)


def test_a_loop_goes_round_with_no_gap_and_records_its_first_lap(play, tmp_path):
    noise = write_wav(tmp_path / "noise.wav", 0.02 * np.random.default_rng(1).normal(size=4 * RATE))
    flags = ("--loop", "--bpm", 120, "--offset", 0)
    with play(noise, *flags, "--view", "spectrum", "--record", tmp_path / "run.json", audio="disk") as window:
        window.expect("Lap 3")
        assert window.state("p", "pause")[0] < 4
    heard, source = np.fromfile(tmp_path / "heard.raw", "<f4")[::2], read_sound(noise)
    start = np.flatnonzero(abs(heard) > 0)[0]
    start += np.correlate(heard[start : start + 3 * RATE], source[2 * RATE :][:2000]).argmax()
    assert heard[start : start + 4 * RATE] == pytest.approx(0.8 * np.roll(source, -2 * RATE), abs=1e-3)
    run("generate", noise, *flags, "-o", tmp_path / "level.json")
    recorded = json.loads((tmp_path / "run.json").read_text())
    assert result("replay", tmp_path / "level.json", tmp_path / "run.json") == recorded["result"]
    assert recorded["last_step"] == 4 * 240


def test_the_calibration_is_remembered(play, clip, tmp_path):
    with play(clip, audio="none") as window:
        window.expect("no sound device")
        window.press("k", "calibrate at")
        window.do("key", "--repeat", 12, "--repeat-delay", 20, "space")
        delay = int(window.expect(r"Sound delay (-?\d+) ms")[1])
    assert json.loads((tmp_path / "warpbeat/viewer.json").read_text())["latency_ms"] == delay
    with play(clip) as window:
        window.press("minus", f"Sound delay {delay - 5} ms")
