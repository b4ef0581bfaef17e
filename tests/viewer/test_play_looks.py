"""The show view and the changing of looks, in the real window."""

import json
import os

import pytest

from tests.support import ROOT, result, run, save
from tests.viewer.pictures import SMALL


def test_the_show_starts_at_once_goes_round_and_records_nothing(play, clip, tmp_path):
    with play(clip, "--view", "show", "--from", 7, "--record", tmp_path / "run.json") as window:
        window.expect("play at 7.000")
        window.press("space", "pause at")
        window.press("BackSpace", "play at 7.000")
    assert "title at" not in window.log.read_text() and "results at" not in window.log.read_text()
    assert not (tmp_path / "run.json").exists()


def test_the_show_leaves_the_title_and_adds_nothing_to_a_game(play, clip, tmp_path):
    with play(clip, "--record", tmp_path / "run.json") as window:
        window.press("4", "View: show\nplay at 0.000")
        window.press("Tab", "View: tunnel")
        window.do("sleep", 0.3)
        played = window.state("p", "pause")[0]
        window.press("4", "View: show")
        window.press("bracketright", "pause at")
        window.press("p", "play at")
    assert json.loads((tmp_path / "run.json").read_text())["last_step"] / 240 == pytest.approx(played, abs=0.01)


def test_a_look_reloads_and_a_broken_one_leaves_the_game_alone(play, clip, recipe, tmp_path):
    base = save(tmp_path / "base.look.json", {"extends": "tunnel", "values": {"mine": 1}})
    (tmp_path / "looks").mkdir()
    save(tmp_path / "looks/mine.json", {"extends": "../base.look.json"})
    lower = save(tmp_path / "looks/lower.json", {"extends": "hyperspace", "look": "mine.json"})
    path = recipe(extends="looks/lower.json")
    with play(clip, "--recipe", path, "--from", 2) as window:
        paused = window.state("p", "pause")
        save(base, {"extends": "tunnel", "values": {"mine": "kikc"}})
        window.expect(r"base.look.json: values.mine: .*kikc")
        save(base, {"extends": "tunnel", "values": {"mine": "kick"}})
        window.expect("Look: mine.json")
        assert "Reloaded" not in window.log.read_text()
        assert window.state("p", "play") == paused
        window.press("n", "Look: tunnel")
        assert window.press("n", r"Look: (\S+)\n")[1] != "tunnel"
        save(lower, {"extends": "hyperspace", "look": "tunel"})
        window.expect('did you mean "tunnel"')
        save(lower, {"extends": "hyperspace"})
        window.expect("Look: tunnel")


def test_the_flag_overrides_the_recipe_for_good(play, clip, recipe):
    path = recipe(look="missing.json")
    with play(clip, "--recipe", path, "--look", "tunnel") as window:
        recipe(look="also-missing.json").rename(path)
        window.expect("Reloaded")
        window.press("2", "View: field")
    assert "missing" not in window.log.read_text()


def test_a_level_names_only_a_built_in_look(clip, still, tmp_path):
    level = result("generate", clip)
    other = next(path.stem for path in sorted(ROOT.glob("viewer/looks/*.json")) if path.stem not in ("base", "tunnel"))
    named = still("--at", 2, "--level", save(tmp_path / "level.json", level | {"look": other}))
    assert (named == still("--at", 2, "--look", other)).all()

    os.mkfifo(tmp_path / "later")  # whatever opened it would wait for ever
    for look in ("later", str(tmp_path / "later")):
        save(tmp_path / "level.json", level | {"look": look})
        done = run("render", clip, *SMALL, "--at", 2, "--level", "level.json", "-o", "b.png", cwd=tmp_path)
        assert ('the look "later"' in done.stderr) == (look == "later")
