"""Any valid recipe on any analysis gives a fair, schema-valid level or a clear error."""

import json
import random

import pytest

from tests.generator.analyses import any_analysis
from tests.generator.judge import assert_fair
from tests.support import DIFFICULTIES, run, save, validate

NAMES = ["shard", "gem", "asteroid", "block", "drone", "odd"]


def any_recipe(pick):
    def number(low, high):
        a, b = pick.uniform(low, high), pick.uniform(low, high)
        return pick.choice([a, [[1, a], ["5:1", b]], {"intensity": [a, b]}])

    def rule(index):
        return {
            "name": f"r{index}",
            "on": pick.choice(["beat", "kick", "onset", "peak", {"subdivision": 4}]),
            "spawn": pick.sample(NAMES, 2),
            "path": pick.sample(["straight", "swoop", "wild"], 2),
            "place": pick.choice(
                [pick.random(), {pick.choice(["gray", "pitch", "sweep", "random"]): [number(0, 1), number(0, 1)]}]
            ),
            "rate": number(0, 12),
            "warning": number(0.1, 4),
        }

    wild = [[0, 1]] + [[pick.uniform(-1, 1), pick.uniform(-0.3, 1)] for _ in range(6)]
    placed = [
        {
            "at": pick.uniform(0.1, 2),
            "spawn": pick.choice(NAMES),
            "x": pick.random(),
            "path": pick.choice(["straight", "wild"]),
        }
        for _ in range(pick.choice([0, 0, 3]))
    ]
    return {
        "extends": pick.choice(["hyperspace", "harvest", "assault"]),
        "ship": {
            "radius": pick.uniform(0.005, 0.1),
            "max_speed": pick.uniform(0.2, 5),
            "acceleration": pick.uniform(1, 90),
        },
        "depth": pick.uniform(0.5, 8),
        "gap": number(0, 0.2),
        "prototypes": {
            "odd": {"role": pick.choice(["pickup", "hazard", "enemy", "decor"]), "radius": pick.uniform(0.002, 0.3)}
        },
        "paths": {
            "wild": {"points": wild, "speed": pick.uniform(0.5, 8), "ease": pick.choice(["linear", "smootherstep"])}
        },
        "rules": [rule(index) for index in range(pick.randint(0, 3))],
        "regions": [
            {
                "name": "g",
                "from": 0.5,
                "to": 2.9,
                "seed": 3,
                "density": number(0, 3),
                "spawns": placed,
                "rules": [rule(9)],
            }
        ],
    }


@pytest.mark.parametrize("seed", range(40))
def test_a_level_is_fair_or_the_reason_is_clear(seed, tmp_path):
    pick = random.Random(seed)
    analysis, recipe = save(tmp_path / "a.json", any_analysis(pick)), validate(any_recipe(pick), "recipe")
    done = run(
        "generate",
        analysis,
        "--recipe",
        save(tmp_path / "r.json", recipe),
        "--difficulty",
        pick.choice(DIFFICULTIES),
        status=(0, 1),
    )
    if done.returncode:
        assert recipe["regions"][0]["spawns"] and "placed at" in done.stderr, done.stderr
    else:
        assert_fair(validate(json.loads(done.stdout), "level"))
        run("check", save(tmp_path / "level.json", json.loads(done.stdout)))
