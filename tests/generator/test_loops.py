"""A level for a track that repeats."""

import numpy as np
import pytest

from tests.generator.judge import assert_fair, having, moments, position, reach, ship_x
from tests.support import DIFFICULTIES, SAMPLE_BAR, result, run, save, validate


def unrolled(level):
    """Three laps as one level."""
    laps = np.arange(3) * level["track"]["duration"]
    spawns = [
        {**s, "id": f"{s['id']} {start}", **{key: s[key] + start for key in ("appear", "time", "leave")}}
        for start in laps
        for s in level["spawns"]
    ]
    route = [level["route"][0], *([time + start, x] for start in laps for time, x in level["route"][1:])]
    return {**level, "spawns": spawns, "route": route}


@pytest.mark.parametrize("name", ["hyperspace", "harvest", "assault", "hyperspace@1"])
def test_a_loop_has_no_hole_no_pop_in_and_a_route_across_its_seam(loop, name, tmp_path):
    for seed, difficulty in enumerate(DIFFICULTIES):
        level = result("generate", loop, "--recipe", name, "--difficulty", difficulty, "--seed", seed)
        assert (validate(level, "level")["version"], level["loop"]) == (2, True)
        assert level["route"][-1] == [pytest.approx(level["track"]["duration"], abs=0.001), level["route"][0][1]]
        assert min(s["appear"] for s in level["spawns"]) < 0
        assert min(s["time"] - s["appear"] for s in level["spawns"]) >= 0.6
        assert np.diff(moments(unrolled(level))).max() < SAMPLE_BAR + 0.01
        assert_fair(unrolled(level))
        assert result("check", save(tmp_path / "level.json", level), "--json")["fair"]


def test_a_burst_is_whole_across_the_seam(loop, tmp_path):
    duration = result("generate", loop)["track"]["duration"]

    def shots(enemy_at, fired):
        enemy = {"id": "enemy", "at": enemy_at % duration, "spawn": "drone", "x": 0.25, "warning": 3}
        burst = {"at": fired % duration, "spawn": "bolt", "burst": {"fan": 3, "spread": 8}, "warning": 2}
        recipe = {"extends": "hyperspace", "rules": [{"name": "phrases", "enabled": False}], "spawns": [enemy, burst]}
        level = result("generate", loop, "--recipe", save(tmp_path / "recipe.json", recipe))
        assert_fair(unrolled(validate(level, "level")))
        found = [s for s in level["spawns"] if "#shot" in s["id"]]
        assert all(0 <= s["time"] < duration for s in found)
        return sorted([*np.ravel(position(level, s, s["appear"])), s["x"], s["time"] - s["appear"]] for s in found)

    within_a_lap = shots(2.5, 0.5)
    assert len(within_a_lap) == 3
    assert np.array(shots(1.5, -0.5)) == pytest.approx(np.array(within_a_lap), abs=0.003)
    assert np.array(shots(0.1, -1.9)) == pytest.approx(np.array(within_a_lap), abs=0.003)


def test_check_proves_the_seam(loop, tmp_path):
    level = result("generate", loop)
    duration = level["track"]["duration"]
    broken = {**level, "route": [*level["route"][:-1], [duration, (level["route"][0][1] + 0.5) % 1]]}
    done = run("check", save(tmp_path / "jump.json", broken), status=1)
    assert "route" in done.stdout + done.stderr

    threat = next(s for s in having(level, "hazard", "enemy") if "path" not in s)
    side = ship_x(level, 0) + reach(level, threat) / 2
    added = {"id": "seam", "prototype": threat["prototype"], "appear": -2, "time": 0, "leave": 0.3, "x": min(side, 1)}
    blocked = save(tmp_path / "blocked.json", {**level, "spawns": [added, *level["spawns"]]})
    assert "seam" in run("check", blocked, status=1).stdout
