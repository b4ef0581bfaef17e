"""Cues from rules, bursts of shots, and spawns that last."""

import numpy as np
import pytest

from tests.generator.judge import assert_fair, position, ship_x
from tests.support import SAMPLE_BAR, distances, refusal, result, save, times, validate

BOSS = {"id": "boss", "at": "13:1", "spawn": "carrier", "x": 0.5, "path": "siege", "duration": "28/1"}
FIRED = 14 * SAMPLE_BAR


def shots(level):
    return sorted((s for s in level["spawns"] if "#shot" in s["id"]), key=lambda s: int(s["id"].split("#shot")[1]))


def heading(level, shot):
    """In degrees to the right of straight at the ship's line."""
    start, later = position(level, shot, np.array([shot["appear"], shot["appear"] + 0.05]))
    return np.degrees(np.arctan2(later[0] - start[0], start[1] - later[1]))


@pytest.fixture
def fire(level):
    def make(burst):
        made = level(alone=True, spawns=[BOSS, {"at": "15:1", "spawn": "bolt", "burst": burst}])
        assert_fair(validate(made, "level"))
        (boss,) = (s for s in made["spawns"] if s["id"] == "boss")
        for shot in shots(made):
            assert shot["parent"] == "boss"
            assert position(made, shot, shot["appear"]) == pytest.approx(position(made, boss, shot["appear"]), abs=0.06)
        return made

    return make


def test_a_rule_emits_a_cue_on_each_kick_and_changes_no_spawn(level):
    made = level(rules=[{"name": "lights", "on": "kick", "cue": "flash"}])
    kicks = np.array(made["drums"]["kick"])
    assert {cue["name"] for cue in made["cues"]} == {"flash"}
    assert distances(times(made["cues"]), kicks).max() < 0.05
    assert distances(kicks[kicks > 2], times(made["cues"])).max() < 0.05
    assert made["spawns"] == level()["spawns"]


def test_a_rule_of_cues_refuses_what_it_would_ignore(sample, recipe):
    path = recipe(rules=[{"name": "lights", "on": "kick", "cue": "flash", "chance": 0.5}])
    assert '"chance" is for spawns' in refusal("generate", sample, "--recipe", path)


def test_a_ring_goes_all_round_at_the_time_it_is_fired(fire):
    made = fire({"ring": 12, "turn": 15})
    assert [s["appear"] for s in shots(made)] == pytest.approx([FIRED] * 12, abs=0.002)
    assert [heading(made, s) % 360 for s in shots(made)] == pytest.approx(range(15, 360, 30), abs=1)


def test_a_fan_spreads_toward_the_line_and_leaves_a_way(fire):
    made = fire({"fan": 9, "spread": 24})
    assert 6 <= len(shots(made)) < 9
    assert distances([heading(made, s) for s in shots(made)], range(-12, 13, 3)).max() < 0.2


def test_a_spiral_fires_one_shot_after_another(fire):
    made = fire({"spiral": 8, "over": "4/1", "turn": 30})
    assert [s["appear"] for s in shots(made)] == pytest.approx(FIRED + np.arange(8) * SAMPLE_BAR / 8, abs=0.003)
    assert [heading(made, s) % 360 for s in shots(made)] == pytest.approx(range(30, 360, 45), abs=1)


def test_an_aimed_shot_goes_for_the_route_at_its_speed(fire):
    made = fire({"aimed": 1, "speed": 2})
    (shot,) = shots(made)
    assert abs(shot["x"] - ship_x(made, FIRED)) < 0.2
    distance = np.hypot(shot["from"][0] - shot["x"], shot["from"][1])
    assert distance / (shot["time"] - shot["appear"]) == pytest.approx(2, rel=0.01)


def test_a_script_fires_the_same_burst(fire, level, tmp_path):
    (tmp_path / "ring.lua").write_text('wait("15:1") spawn("bolt", 0.5, { burst = { ring = 12 }, parent = "boss" })')
    scripted = level("--script", tmp_path / "ring.lua", alone=True, spawns=[BOSS])
    assert [(s["time"], s["x"]) for s in shots(scripted)] == [(s["time"], s["x"]) for s in shots(fire({"ring": 12}))]


def test_a_rule_fires_from_the_boss_and_a_lock_keeps_its_shots(sample, recipe, tmp_path):
    path = recipe(rules=[{"name": "rings", "on": "downbeat", "spawn": "bolt", "burst": {"ring": 12, "by": "carrier"}}])
    made = result("generate", sample, "--recipe", path)
    assert len(shots(made)) > 50
    bars = np.array([s["appear"] for s in shots(made)]) / SAMPLE_BAR
    assert abs(bars - bars.round()).max() < 0.01
    assert_fair(made)
    locked = save(tmp_path / "locked.json", result("lock", sample, "--recipe", path, "--from", "36:1", "--to", "52:1"))
    again = result("generate", sample, "--recipe", locked)
    keys = "id", "time", "appear", "x", "parent"
    assert sorted([s[k] for k in keys] for s in shots(again)) == sorted([s[k] for k in keys] for s in shots(made))


def test_a_burst_with_no_enemy_to_fire_it_is_warned_of(level):
    made = level(alone=True, spawns=[{"at": "5:1", "spawn": "bolt", "burst": "ring"}])
    assert made["spawns"] == []
    assert "No enemy is in position" in made["warnings"][0]["message"]


def test_a_burst_is_of_one_kind(sample, recipe):
    path = recipe(spawns=[{"at": 9, "spawn": "bolt", "burst": {"ring": 3, "fan": 3}}])
    assert "burst" in refusal("generate", sample, "--recipe", path)


@pytest.mark.parametrize("spawn", [{"spawn": "gem"}, {"spawn": "carrier", "path": "siege"}])
def test_a_spawn_stays_until_its_duration_ends(level, spawn):
    (made,) = level(alone=True, spawns=[{"at": 20, "x": 0.5, "duration": 30, **spawn}])["spawns"]
    assert 50 <= made["leave"] < 54
