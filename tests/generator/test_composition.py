"""The @2 recipes compose a whole song: an arc, a character, a ride and the tune."""

import copy
import json
from collections import Counter

import numpy as np
import pytest

from tests.generator.judge import assert_fair, having, longest_safe_stay, moments, reach
from tests.support import DIFFICULTIES, SAMPLE_BAR, distances, result, run, save, times, validate

BUILT_IN = ("hyperspace@2", "harvest@2", "assault@2")
SONGS = ("Escape from chaosland", "Feelings", "War of freedom")
BREAK, SECOND_DROP = (28 * SAMPLE_BAR, 32 * SAMPLE_BAR), (36 * SAMPLE_BAR, 51 * SAMPLE_BAR)


def within(spawns, span):
    return [s for s in spawns if span[0] <= s["time"] < span[1]]


def formations(level):
    return Counter(s["cause"]["formation"] for s in level["spawns"] if "formation" in s["cause"])


def bosses(level):
    return [s for s in level["spawns"] if s["prototype"] == "carrier"]


def flight(spawns):
    return np.median([s["time"] - s["appear"] for s in spawns if "parent" not in s])


def report_on(level, folder):
    return validate(result("check", save(folder / "level.json", level), "--json"), "report")


@pytest.mark.parametrize("seed", range(4))
def test_the_boss_comes_at_the_last_drop_and_stays_to_be_fought(level, seed):
    made = level("--seed", seed, "--difficulty", DIFFICULTIES[seed])
    (boss,) = bosses(made)
    assert boss["time"] == pytest.approx(SECOND_DROP[0], abs=0.01)
    assert boss["leave"] >= boss["time"] + boss["duration"] >= boss["time"] + 20
    assert sum(s.get("parent") == boss["id"] for s in made["spawns"]) >= 8


@pytest.mark.parametrize("song", SONGS)
def test_a_song_has_a_palette_and_a_late_boss(songs, song):
    made = result("generate", songs[song][1], "--difficulty", "hard")
    assert 3 <= len(formations(made).keys() - {"siege", "rest", "drift"}) <= 6
    (boss,) = bosses(made)
    assert boss["time"] > 0.3 * made["track"]["duration"]


def test_it_rests_in_the_break_and_not_in_a_drop(level):
    made = level()
    assert {s["cause"]["formation"] for s in within(made["spawns"], BREAK)} <= {"rest", "drift"}
    assert not {s["cause"]["formation"] for s in within(made["spawns"], SECOND_DROP)} & {"rest", "drift"}


def test_a_piece_waits_for_its_stage(level):
    pieces = [{"spawn": "shard"}, {"spawn": "pylon", "at": "behind", "stage": "develop"}]
    made = level(
        formations={"lesson": {"line": {"zigzag": [0.2, 0.8]}, "accents": 1, "on_accent": pieces}},
        rules=[{"name": "phrases", "formations": "lesson", "close_lanes": False}],
    )
    first_shard, first_pylon = (min(times(having(made, role))) for role in ("pickup", "hazard"))
    assert first_pylon > first_shard + 4


def test_music_without_drums_gets_other_formations(heard, sample, tmp_path):
    unplugged = copy.deepcopy(heard)
    for onset in unplugged["onsets"]:
        onset["drums"] = []
    flowing = formations(result("generate", save(tmp_path / "unplugged.json", unplugged)))
    driving = formations(result("generate", sample))
    drummed = {"wave", "walls", "hammer", "hail", "canyon", "meteors", "slalom", "gates"}
    assert sum(flowing[name] for name in drummed) < 0.1 * flowing.total()
    assert sum(driving[name] for name in drummed) > 0.3 * driving.total()


@pytest.mark.parametrize("name", BUILT_IN)
def test_objects_rush_in_a_drop_and_drift_in_a_break(level, name):
    in_drops = []
    for difficulty in DIFFICULTIES:
        made = level("--difficulty", difficulty, extends=name)
        in_drops.append(flight(within(made["spawns"], SECOND_DROP)))
        assert flight(within(made["spawns"], BREAK)) > 1.25 * in_drops[-1]
        assert min(s["time"] - s["appear"] for s in made["spawns"]) >= 0.6
    assert in_drops == sorted(in_drops, reverse=True)


def test_higher_tiers_bring_ideas_of_their_own(songs):
    def played(difficulty):
        return set().union(*(formations(result("generate", s[1], "--difficulty", difficulty)) for s in songs.values()))

    tricks = {"needles", "pursuit", "corkscrew", "shutters"}
    assert not tricks & played("normal")
    assert tricks & played("hard")
    assert {"corkscrew", "shutters"} & played("expert")


@pytest.mark.parametrize("seed", range(3))
def test_pickups_step_with_the_tune_and_a_long_note_is_a_trail(level, heard, seed):
    made = level("--seed", seed, "--difficulty", "hard", rules=[{"name": "phrases", "formations": "melody"}])
    starts = times(heard["melody"])
    sung = [
        (pickup, heard["melody"][abs(starts - pickup["time"]).argmin()])
        for pickup in having(made, "pickup")
        if abs(starts - pickup["time"]).min() < 0.05
    ]
    steps = [
        (b["x"] - a["x"]) * (high["pitch"] - low["pitch"]) > 0
        for (a, low), (b, high) in zip(sung, sung[1:], strict=False)
        if b["time"] - a["time"] < 1 and 1.5 < abs(high["pitch"] - low["pitch"]) < 8
    ]
    assert len(steps) > 30
    assert np.mean(steps) > 0.9
    trails = [(pickup, note) for pickup, note in sung if "duration" in pickup]
    assert trails
    for pickup, note in trails:
        assert pickup["duration"] <= note["duration"] + 0.1
        assert pickup["leave"] >= pickup["time"] + pickup["duration"]


@pytest.mark.parametrize("name", BUILT_IN)
@pytest.mark.parametrize("song", SONGS)
def test_each_spawn_is_on_a_sound_and_no_spot_is_safe_for_any_minute(songs, song, name):
    heard = json.loads(songs[song][1].read_text())
    sounds = times(heard["onsets"] + heard["melody"] + [p for p in heard["peaks"] if p.get("struck", True)])
    for seed, difficulty in enumerate(DIFFICULTIES):
        made = result("generate", songs[song][1], "--recipe", name, "--difficulty", difficulty, "--seed", seed)
        assert validate(made, "level")["version"] == 1
        assert distances(moments(made), sounds).max() <= 0.075
        assert longest_safe_stay(made) <= 60
        assert_fair(made)


def test_check_finds_a_safe_minute_that_is_not_a_minute_of_the_clock(songs, tmp_path):
    made = result("generate", songs["Feelings"][1])
    assert not any("park" in w["message"] for w in report_on(made, tmp_path)["warnings"])
    made["spawns"] = [
        s for s in made["spawns"] if not (25 < s["time"] < 95 and abs(s["x"] - 0.5) < reach(made, s) + 0.02)
    ]
    (warning,) = (w for w in report_on(made, tmp_path)["warnings"] if "park" in w["message"])
    assert warning["time"] <= 25


def test_expected_hits_rise_with_difficulty_and_add_up(level, tmp_path):
    reports = [report_on(level("--difficulty", difficulty), tmp_path) for difficulty in DIFFICULTIES]
    hits = [report["expected_hits"] for report in reports]
    assert hits == sorted(set(hits))
    for parts in (reports[-1]["density"], reports[-1]["formations"]):
        assert sum(part["expected_hits"] for part in parts) == pytest.approx(hits[-1], abs=0.05)
    assert "Expected hits by formation" in run("check", tmp_path / "level.json").stdout


def test_risk_widens_a_formation_that_would_hit_too_often(level, tmp_path):
    def hits(risk):
        made = level("--difficulty", "expert", risk=risk, rules=[{"name": "phrases", "formations": "canyon"}])
        return report_on(made, tmp_path)["expected_hits"] / len(moments(made))

    assert hits(0.005) < 0.01
    assert hits(1) > 3 * hits(0.005)
