"""Bests, the ghost and practice, in the real window."""

import json
import shutil
import time

import numpy as np
import pytest
from PIL import ImageGrab

from tests.support import result, run, save


def test_only_a_better_whole_run_by_hand_is_a_best(play, song, sure_points, tmp_path):
    with play(song("a.wav", 0, 3), "--recipe", sure_points, audio="none") as window:
        window.press("Return", "results at .*score 400.*\nNEW BEST")
        window.press("Return", "play at")
        window.do("sleep", 1.2, "keydown", "a")
        better = int(window.expect(r"results at .*score (\d+).*\nNEW BEST: [\d,]+ more than your 400")[1])
        window.do("keyup", "a", "key", "Return", "o", "sleep", 0.1, "key", "o")
        window.expect("A run with the autopilot sets no best")
        window.do("key", "Return", "bracketright")
        window.expect("Only a run from the start sets a best")

        # An edit makes another contest, and undoing it brings the best back.
        text = sure_points.read_text()
        sure_points.write_text(text.replace("2.8", "2.7"))
        window.expect("Reloaded.*\ntitle at")
        sure_points.write_text(text)
        window.expect(f"Reloaded.*\nBest: {better}")


def test_the_ghost_flies_the_best_run_even_after_new_tags(play, song, sure_points, tmp_path):
    def paused_picture(window):
        window.do("key", "Return", "p", "Home", "bracketright")
        window.expect("pause at 3.000")
        window.do("sleep", 1)
        return np.asarray(ImageGrab.grab(xdisplay=window.environment["DISPLAY"])).astype(int)

    flags = ("--recipe", sure_points, "--bpm", 80, "--offset", 0, "--meter", 4)
    with play(song("a.flac", 0, 3.5, title="Tpyo"), *flags, audio="none") as window:
        window.press("Return", "play at")
        window.do("sleep", 1.2, "keydown", "Right")
        window.expect("NEW BEST")
        window.do("key", "Return")
        window.expect("A run with no points sets no best")
        window.do("keyup", "Right")
    words = (song("a.flac", 0, 3.5, title="Typo"), *flags, "--view", "field")
    with play(*words) as window:
        window.expect("Best: .* with a ghost")
        with_ghost = paused_picture(window)
    (tmp_path / "warpbeat").mkdir()
    save(tmp_path / "warpbeat/viewer.json", {"ghost": False})
    with play(*words) as window:
        columns = np.nonzero((with_ghost - paused_picture(window)).min(axis=2) > 25)[1]
    assert len(columns) > 10 and columns.min() > 170


def test_damaged_bests_are_left_as_they_are(play, song, sure_points, tmp_path):
    path = tmp_path / "data/warpbeat/bests.sqlite"
    path.parent.mkdir(parents=True)
    path.write_text("damage " * 100)
    with play(song("a.wav", 0, 3), "--recipe", sure_points) as window:
        window.press("Return", "the run was not saved: .*bests.sqlite: is damaged; move it aside")
    assert path.read_text() == "damage " * 100


def test_a_weak_passage_is_practised_and_leaves_the_run_alone(play, song, recipe, tmp_path):
    rocks = [{"at": at, "spawn": "asteroid", "x": 0.5} for at in (3.2, 4.3)]
    flags = ("--recipe", recipe(alone=True, spawns=[{"at": 1, "spawn": "gem", "x": 0.5}, *rocks]))
    flags += ("--bpm", 240, "--offset", 0, "--meter", 4)
    path = song("a.wav", 0, 5)
    with play(path, *flags, "--record", tmp_path / "run.json") as window:
        window.press("Return", "results at .*score 400, hits 2")
        window.do("key", "Right", "Return")
        window.expect("Practising 0:03 to 0:05.*\nplay at 1.000")
        window.expect("Round 1: 2 hits\nplay at 1.000")
        window.do("keydown", "Left")
        window.expect("Round 2: no mistakes")
        window.do("keyup", "Left", "key", "r")
        window.expect("play at 1.000")
        window.do("key", "Escape", "Right", "Right", "Return")
        window.expect("results at .*score 400, hits 2")
    run("generate", path, *flags, "-o", tmp_path / "level.json")
    assert result("replay", tmp_path / "level.json", tmp_path / "run.json")["score"] == 400


@pytest.mark.parametrize("game", ["hyperspace", "keys"])
def test_new_tags_under_a_run_cost_it_nothing_and_a_new_level_is_named(play, song, tmp_path, game):
    path = song("a.flac", 0, 5, title="Old")
    retagged, other = song("b.flac", 0, 5, title="New"), song("c.flac", 1, 5)
    with play(path, "--recipe", game, "--record", tmp_path / "run.json", audio="none") as window:
        window.press("Return", "play at")
        window.do("sleep", 1.5, "key", "--repeat", 6, "--delay", 60, "d", "j", "a")
        before = window.press("Escape", "pause (at .*)")[1]
        shutil.copy(retagged, tmp_path / "next.flac").rename(path)
        window.expect("Reloaded")
        assert window.press("Escape", "play (at .*)")[1] == before
        score = int(window.expect(r"results at .*score (\d+).*\n(NEW BEST|A run with no points)")[1])
        run("generate", retagged, "--recipe", game, "-o", tmp_path / "level.json")
        assert result("replay", tmp_path / "level.json", tmp_path / "run.json")["score"] == score
        assert len(json.loads((tmp_path / "run.json").read_text())["inputs"]) > 10

        window.do("key", "Return", "sleep", 2)
        other.rename(path)
        window.expect("The level changed in play")


def test_firing_as_the_song_ends_presses_no_button(play, song, sure_points, devices):
    with play(song("a.wav", 0, 3), "--recipe", sure_points, **devices.environment) as window:
        devices.send("plug 0")
        window.press("Return", "play at")
        while "results at" not in window.log.read_text():
            devices.press("a")
            time.sleep(0.1)
        devices.press("a a")
        window.do("mousemove", 230, 157, "click", 1, "sleep", 1.5)
        assert window.log.read_text().count(" at ") == 3
        devices.press("a")
        window.expect("play at 0.000")
