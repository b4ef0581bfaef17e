"""What the built-in recipes promise."""

import json

import numpy as np
import pytest

from tests.generator.judge import assert_fair, having, longest_safe_stay, moments, position, reach, ship_x
from tests.support import DIFFICULTIES, ROOT, SAMPLE, SAMPLE_BAR, distances, result, run, save, sox, times, validate

BANDS = ((0.8, 2.4), (1.2, 3.2), (1.8, 4.5), (2.4, 6.4))
RECIPES = ("hyperspace", "harvest", "assault")


def parked(level, spawns):
    return abs(np.linspace(0, 1, 201)[:, None] - [s["x"] for s in spawns]) < [reach(level, s) for s in spawns]


@pytest.mark.parametrize("name", RECIPES)
@pytest.mark.parametrize("song", [None, "Feelings", "War of freedom"])
def test_every_difficulty_keeps_the_promises(name, song, sample, songs):
    rates, warnings = [], []
    for difficulty, (low, high) in zip(DIFFICULTIES, BANDS, strict=True):
        level = result("generate", songs[song][1] if song else sample, "--recipe", name, "--difficulty", difficulty)
        duration, threats, pickups = (
            level["track"]["duration"],
            having(level, "hazard", "enemy"),
            having(level, "pickup"),
        )
        assert_fair(level)
        assert not level["warnings"]
        rates.append(len(moments(level)) / duration)
        warnings.append(np.median([s["time"] - s["appear"] for s in pickups]))
        assert low <= rates[-1] <= high
        assert min(len(threats), len(pickups)) >= len(level["spawns"]) / 10
        assert all(s["time"] >= 1.5 and s["time"] - s["appear"] >= 0.6 for s in level["spawns"])
        assert abs(np.diff(np.array(level["route"])[:, 1])).sum() >= 0.1 * duration
        assert parked(level, pickups).mean(axis=1).max() <= 0.4
        assert longest_safe_stay(level) <= 60
    assert (np.divide(rates[1:], rates[:-1]) >= 1.15).all()
    assert (np.diff(warnings) < 0).all()


@pytest.mark.parametrize("name", RECIPES)
def test_recipes_and_levels_fit_their_schemas(name, sample, tmp_path):
    copy = save(tmp_path / "copy.json", validate(result("recipe", name), "recipe"))
    level = validate(result("generate", sample, "--recipe", name), "level")
    assert result("generate", sample, "--recipe", copy) == level  # a built-in one has no private powers


def test_the_level_is_composed(level, heard):
    made = level("--difficulty", "hard")
    at, bars = moments(made), np.arange(54) * SAMPLE_BAR
    assert distances(at, times(heard["onsets"] + heard["peaks"])).max() < 0.071
    assert distances(at, np.arange(55 * 48) * SAMPLE_BAR / 48).max() < 0.004
    counts = np.histogram(at, bars)[0]
    assert counts[12:28].mean() > 1.8 * counts[28:32].mean()
    (boss, *_) = (s for s in made["spawns"] if not s.get("crosses", True))
    assert boss["time"] == pytest.approx(bars[36], abs=0.01)
    assert len({s["cause"]["formation"] for s in made["spawns"]}) >= 5
    assert not [s for s in having(made, "hazard", "enemy") if bars[28] <= s["time"] < bars[32]]


def test_the_drop_returns_with_its_pattern(level):
    spawns = np.array([(s["time"], s["x"]) for s in having(level("--difficulty", "hard"), "pickup", "hazard", "enemy")])
    first, again = (spawns[abs(spawns[:, 0] / SAMPLE_BAR - bar - 4) < 3.9] - (bar * SAMPLE_BAR, 0) for bar in (12, 36))
    together = abs(first[:, None, 0] - again[:, 0]) < 0.01
    assert (together & (abs(first[:, None, 1] + again[:, 1] - 1) < 0.05)).any(axis=1).mean() > 0.75


def test_richer_pickups_lie_nearer_to_threats(songs):
    level = result("generate", songs["War of freedom"][1], "--difficulty", "hard")
    threats = np.array([(s["time"] * 2, s["x"]) for s in having(level, "hazard", "enemy")])

    def room(name):
        return np.median(
            [np.hypot(*(threats - (s["time"] * 2, s["x"])).T).min() for s in level["spawns"] if s["prototype"] == name]
        )

    assert room("gem") < 0.5 * room("shard")


def test_shots_leave_from_their_enemies(sample):
    level = result("generate", sample, "--recipe", "assault", "--difficulty", "hard")
    by_id, bolts = {s["id"]: s for s in level["spawns"]}, [s for s in level["spawns"] if s["prototype"] == "bolt"]
    shots = [s for s in bolts if "parent" in s]
    assert len(shots) > 0.75 * len(bolts) > 15
    for shot in shots:
        assert position(level, by_id[shot["parent"]], shot["appear"])[0] == pytest.approx(shot["from"], abs=1e-3)


def test_nothing_spawns_in_silence_or_a_fades_tail(tmp_path):
    sox(SAMPLE, tmp_path / "a.wav", "trim", 22, 26, "fade", "l", 0, 26, 8, "pad", "6@8")
    at = moments(result("generate", tmp_path / "a.wav", "--difficulty", "expert"))
    assert not ((at > 8.05) & (at < 13.95)).any()
    assert 24 < at.max() < 28.5


def test_a_track_and_its_analysis_give_one_level_and_seeds_differ(sample):
    assert run("generate", SAMPLE).stdout == run("generate", sample).stdout
    assert result("generate", sample, "--seed", 2)["spawns"] != result("generate", sample)["spawns"]


def test_check_reports_and_finds_each_kind_of_fault(level, tmp_path):
    fair = level("--difficulty", "hard")
    report = validate(result("check", save(tmp_path / "fair.json", fair), "--json"), "report")
    assert (report["fair"], report["warnings"], report["spawns"]) == (True, [], len(fair["spawns"]))
    assert report["hardest"]["intensity"] > 0.7
    assert any(rest["time"] < 52 and rest["end"] > 57 for rest in report["rests"])
    assert "<- hardest" in run("check", tmp_path / "fair.json").stdout

    def block(level):
        threat = having(level, "hazard")[0]
        threat["x"] = float(ship_x(level, threat["time"] + 0.04))

    def scatter(level):
        for pickup in having(level, "pickup")[::4]:
            pickup["x"] = (pickup["x"] + 0.5) % 1

    for spoil, words in (
        (block, "touches"),
        (scatter, "must meet 90%"),
        (lambda level: level["ship"].update(acceleration=3), "the ship has"),
        (lambda level: level.update(route=level["route"][:20]), "does not span|touches"),
        (lambda level: level["spawns"].reverse(), "sorted by"),
        (lambda level: level.update(version=3), "upgrade Warpbeat"),
    ):
        spoiled = json.loads(json.dumps(fair))
        spoil(spoiled)
        message = run("check", save(tmp_path / "bad.json", spoiled), status=1).stderr
        assert any(part in message for part in words.split("|"))


def test_check_follows_a_path_along_the_line(tmp_path):
    level = json.loads((ROOT / "tests/level/duel.level.json").read_text())
    run("check", save(tmp_path / "a.json", level))
    level["paths"]["wait"]["legs"].append({"seconds": 1, "points": [[0, 0], [0.2, 0], [0.4, 0], [0.6, 0]]})
    assert 'touches the ship "enemy"' in run("check", save(tmp_path / "a.json", level), status=1).stderr
