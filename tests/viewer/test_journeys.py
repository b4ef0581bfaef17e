"""From the library, through a song, to a best that is there after a restart: by keyboard, gamepad and mouse."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.support import result, run, save, validate


@pytest.fixture
def music(song, tmp_path):
    """A music folder by the name that the desktop gives it."""
    (tmp_path / "user-dirs.dirs").write_text('XDG_MUSIC_DIR="$HOME/Musique"\n')
    song("Musique/a/one.flac", 0, title="Aube", artist="Quelqu'un")
    wanted = song("Musique/b/two.flac", 0, 6, title="Été", artist="Zoé")
    song("Musique/c/three.flac", 2)
    return wanted


def saved_bests(folder):
    with closing(sqlite3.connect(folder / "data/warpbeat/bests.sqlite")) as database:
        return database.execute("SELECT title, recipe, difficulty, score, replay FROM bests").fetchall()


def test_by_keyboard(play, music, tmp_path):
    with play() as window:
        window.expect("Library: 3 songs")
        window.expect_all("Known: Été, by Zoé, 0:06, 132 BPM", "Known: three")
        window.do("type", "zoe q")  # and Q does not quit
        window.expect('Search "zoe q": 0 songs')
        window.press("Return", "")
        window.do("key", "BackSpace")
        window.do("type", "ETE")
        window.expect('Search "zoe ETE": 1 songs')
        window.press("Return", "title at")
        window.do("key", "Right", "Up", "Right", "Right", "Right", "Left", "Left", "Down", "Down", "Right", "Return")
        window.expect("play at 0.000")
        score = int(window.expect(r"results at .*score (\d+).*\nNEW BEST")[1])
        window.press("Escape", "title at")
        window.press("Escape", "library at")

    [(*names, saved_score, replay)] = saved_bests(tmp_path)
    assert (names, saved_score) == (["Été", "harvest@2", "hard"], score)
    run("generate", music, "--recipe", "harvest", "--difficulty", "hard", "-o", tmp_path / "level.json")
    replay_path = save(tmp_path / "run.json", validate(json.loads(replay), "replay"))
    assert result("replay", tmp_path / "level.json", replay_path)["score"] == score

    with play() as window:
        window.press("Down", "Loaded: hard, .* of Été by harvest@2")
        window.expect(f"Best: {score}, grade [A-DS], with a ghost")
        window.press("Return", "title at")
        window.press("Right", "Reloaded: expert")
        window.press("Left", f"Reloaded: hard.*\nBest: {score}")
        window.press("n", "Look: nebula")  # which follows the canyon
    assert "Best" not in window.log.read_text().split("Reloaded: expert")[1].split("Reloaded: hard")[0]


def test_by_gamepad(play, music, devices, tmp_path):
    with play(**devices.environment) as window:
        window.expect_all("Known: Été")
        devices.send("plug 0", "plug 1")
        devices.press("y dpdown dpleft a")
        window.expect('Search "z": 1 songs')
        devices.press("b a")
        window.expect("title at")

        # The second gamepad takes over, and pauses the game by being unplugged.
        devices.press("dpup dpright", pad=1)
        window.expect("by harvest@2")
        devices.press("a", pad=1)
        window.expect("play at 0.000")
        devices.send("axis 1 leftx -32000")
        window.do("sleep", 0.6)
        devices.send("unplug 1")
        assert float(window.expect(r"pause at [\d.]+, x ([\d.]+)")[1]) < 0.5
        devices.press("dpright a")
        window.expect("play at 0.000")
        score = int(window.expect(r"results at .*score (\d+).*\nNEW BEST")[1])
        devices.press("b b b b a")
        window.expect("library at")
        assert window.process.wait(60) == 0
    assert [best[:4] for best in saved_bests(tmp_path)] == [("Été", "harvest@2", "normal", score)]

    with play(**devices.environment) as window:
        devices.send("plug 0", "axis 0 lefty 32000", "axis 0 lefty 0")
        devices.press("a")
        window.expect(f"Best: {score}, grade [A-DS], with a ghost\ntitle at")


def test_by_mouse(play, music):
    with play() as window:
        window.click(600, 295, "Selected: b/two.flac")
        window.click(600, 295, "title at")
        window.click(1420, 668, "Reloaded: expert")
        window.click(1150, 550, "by assault@2")
        window.click(660, 915, "play at 0.000")
        window.do("click", 3)
        window.expect("pause at")
        window.click(1300, 380, "settings at")
        window.click(1020, 200, "Music volume 50%")
        window.click(1474, 200, "Music volume 55%")
        window.do("click", 3)
        window.expect("pause at")
        window.click(1150, 380, "library at")
        window.do("click", 5)
        window.expect("Selected: c/three.flac")
