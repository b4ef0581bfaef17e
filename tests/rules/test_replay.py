"""`warpbeat replay` on the keys game."""

import json

import pytest

from tests.support import ROOT, refusal, result, save, validate

LEVEL = ROOT / "tests/rules/keys.level.json"
REPLAY = ROOT / "tests/rules/keys.replay.json"
SHIP_LEVEL = ROOT / "tests/level/duel.level.json"
SHIP_REPLAY = ROOT / "tests/level/duel.replay.json"


def pinned():
    return json.loads(REPLAY.read_text())


def test_the_pinned_replay_gives_its_result_and_has_every_kind_of_verdict():
    recorded = validate(pinned(), "replay")["result"]
    assert result("replay", LEVEL, REPLAY) == recorded
    assert all(recorded.values())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"inputs": []}, "do not lead to the result"),
        ({"inputs": [[5, 0, 1], [4, 0, 0]]}, "inputs[1][0]"),
        ({"inputs": [[5, 4, 1]]}, "inputs[0][1]"),
        ({"inputs": [[5.5, 0, 1]]}, "inputs[0][0]"),
        ({"end": 3000}, "inputs["),
        ({"end": 1e12}, "end"),
        ({"level": "0" * 16}, "another level"),
        ({"version": 3}, "upgrade Warpbeat"),
    ],
)
def test_a_changed_replay_is_refused(tmp_path, change, message):
    assert message in refusal("replay", LEVEL, save(tmp_path / "run.json", pinned() | change))


def test_a_replay_of_another_game_is_refused():
    assert "replay of the ship game, and the level is for the keys game" in refusal("replay", LEVEL, SHIP_REPLAY)
    assert "replay of the keys game, and the level is for the ship game" in refusal("replay", SHIP_LEVEL, REPLAY)
