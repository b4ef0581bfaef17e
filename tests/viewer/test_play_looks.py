"""The show view and the changing of looks, in the real window."""

import json

import pytest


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
