"""Rules, placements, paths, curves, regions and their mistakes."""

import json

import numpy as np
import pytest

from tests.generator.judge import assert_fair, moments, position
from tests.support import SAMPLE_BAR, distances, refusal, result, run, save, times

SPARK = {"prototypes": {"spark": {"role": "decor", "radius": 0.02}}, "clear": 0}


@pytest.fixture
def sparks(level):
    """What one rule spawns. Decor is never moved for the route."""

    def make(**rule):
        made = level(alone=True, rules=[{"name": "r", "on": "beat", "spawn": "spark", **rule}], **SPARK)
        return sorted(made["spawns"], key=lambda spawn: spawn["time"])

    return make


def xs(spawns):
    return np.array([spawn["x"] for spawn in spawns])


@pytest.mark.parametrize(("on", "step"), [("beat", 4), ("downbeat", 1), ({"subdivision": 3}, 12)])
def test_grid_sources(on, step, sparks):
    at = times(sparks(on=on))
    assert np.diff(at[(at > 22) & (at < 50)]) == pytest.approx(SAMPLE_BAR / step, abs=0.002)


def test_heard_sources_and_filters(sparks, heard):
    for on, wanted in (
        ("kick", [o for o in heard["onsets"] if "kick" in o["drums"]]),
        ("hat", [o for o in heard["onsets"] if "hat" in o["drums"]]),
        ({"onset": "mid"}, [o for o in heard["onsets"] if o["band"] == "mid"]),
        ({"peak": [600, 900]}, [p for p in heard["peaks"] if 600 <= p["frequency"] <= 900]),
    ):
        at = times(sparks(on=on))
        assert len(at) > 0.7 * len(wanted)
        assert distances(at, times(wanted)).max() < (0.071 if "peak" in on else 0.041)
    assert min(s["cause"]["strength"] for s in sparks(on="onset", strength=0.6)) >= 0.6
    assert np.diff(times(sparks(on="onset", min_gap="3/2"))).min() > 1.5 * SAMPLE_BAR / 4 - 0.003
    assert len(sparks(on="onset", rate=1)) == pytest.approx(95, abs=10)
    first = heard["sections"][0]
    assert (
        times(sparks(section=first["label"], rate=[[0, 9], [first["end"], 9], [first["end"], 0]])).max() < first["end"]
    )


def test_placements(sparks):
    gray = xs(sparks(place={"gray": [0.2, 0.6]}))
    assert (gray.min(), gray.max()) == (0.2, 0.6)
    assert abs(np.diff(gray)).min() > 0.02
    assert set(xs(sparks(place=0.3))) == {0.3}
    sweep = sparks(place={"sweep": [0, 1], "period": "8/1"})
    assert xs(sweep) == pytest.approx(1 - abs((times(sweep) / SAMPLE_BAR) % 2 - 1), abs=0.003)
    assert len(set(xs(sparks(place="random")))) > 60
    tune = sparks(on={"peak": [200, 3200]}, place={"pitch": [0, 1], "hz": [200, 3200]})
    assert np.median(abs(xs(tune) - np.log2([s["cause"]["frequency"] / 200 for s in tune]) / 4)) < 0.001


def test_curves_drive_settings_and_properties(sparks):
    made = sparks(
        place={"fixed": [["1:1", 0], ["41:1", 1]]},
        warning=[[0, 1], [50, 3]],
        properties={"glow": {"curve": [[0, 0], [100, 10]]}, "tags": [[1, 2]]},
    )
    for spawn in made[8:]:
        assert spawn["x"] == pytest.approx(min(spawn["time"] / SAMPLE_BAR / 40, 1), abs=0.002)
        assert spawn["time"] - spawn["appear"] == pytest.approx(min(1 + spawn["time"] / 25, 3), abs=0.002)
        assert spawn["properties"] == {"glow": pytest.approx(spawn["time"] / 10, abs=1e-3), "tags": [[1, 2]]}


def test_choices_follow_their_weights(sparks):
    made = sparks(on={"subdivision": 2}, path={"straight": 3, "swoop": 1, "dive": 0})
    assert np.mean([spawn.get("path") == "swoop" for spawn in made]) == pytest.approx(0.25, abs=0.08)
    assert all(spawn.get("path") != "dive" for spawn in made)


def test_a_path_keeps_its_speed_and_acceleration(level):
    path = {"points": [[0, 1], [0.8, 0.9], [0.4, 0.1], [0.1, 0]], "speed": 1, "acceleration": 2}
    made = level(alone=True, paths={"p": path}, spawns=[{"at": 20, "spawn": "drone", "x": 0.3, "path": "p"}])
    (spawn,) = made["spawns"]
    at = np.linspace(spawn["appear"], 20, 41)
    flown = position(made, spawn, at)
    assert np.hypot(*np.diff(flown, axis=0).T) / np.diff(at) == pytest.approx(
        1 + 2 * (at[1:] - at[0] - np.diff(at) / 2), rel=0.01
    )
    assert flown[[0, -1]].ravel() == pytest.approx([0.2, 3, 0.3, 0], abs=1e-3)


def test_regions_nest_repeat_and_follow_sections(level, heard):
    inner = {
        "name": "inner",
        "from": "2:1",
        "to": "3:1",
        "repeat": 2,
        "every": "8/1",
        "cues": [{"at": "1:2.5", "name": "x"}],
    }
    for start in (5, 9):
        made = level(alone=True, regions=[{"name": "outer", "from": f"{start}:1", "to": "20:1", "regions": [inner]}])
        assert times(made["cues"]) / SAMPLE_BAR == pytest.approx([start + 0.375, start + 2.375], abs=0.002)
    label = heard["sections"][-1]["label"]
    made = level(alone=True, regions=[{"name": "drop", "section": label, "cues": [{"at": 0.5, "name": "x"}]}])
    assert times(made["cues"]) == pytest.approx(
        [s["start"] + 0.5 for s in heard["sections"] if s["label"] == label], abs=2e-3
    )


def test_a_section_is_named_by_its_role_too(level, sparks, heard):
    role = next(section["role"] for section in heard["sections"] if "role" in section)
    sections = [section for section in heard["sections"] if section.get("role") == role]
    made = level(alone=True, regions=[{"name": "r", "section": role, "cues": [{"at": 0.5, "name": "x"}]}])
    assert times(made["cues"]) == pytest.approx([section["start"] + 0.5 for section in sections], abs=2e-3)
    inside = [any(s["start"] - 0.01 <= time < s["end"] for s in sections) for time in times(sparks(section=role))]
    assert inside and all(inside)


def test_a_rule_for_a_section_that_is_not_there_is_warned_of_once(level):
    rule = {"name": "r", "on": "beat", "spawn": "shard", "section": "chorus"}
    made = level(alone=True, regions=[{"name": "often", "from": 0, "to": 5, "repeat": 4, "rules": [rule]}])
    assert sum('section "chorus"' in warning["message"] for warning in made["warnings"]) == 1


def test_the_built_in_rule_fills_around_the_designers(level):
    made = level(rules=[{"name": "kicks", "on": "downbeat", "spawn": "asteroid"}])
    assert {spawn["cause"]["rule"] for spawn in made["spawns"]} == {"kicks", "phrases"}
    assert len(moments(made)) == pytest.approx(len(moments(level())), rel=0.06)
    assert_fair(made)


def test_layers_and_flags(sample, recipe, level, tmp_path):
    base = recipe(
        seed=5,
        difficulty="hard",
        tempo={"bpm": 66},
        ship={"radius": 0.05},
        depth=5,
        difficulties={"hard": {"warning": 1}},
    )
    top = recipe(extends=base.name, ship={"max_speed": 1})
    made = result("generate", sample, "--recipe", top)
    assert (made["seed"], made["difficulty"], made["tempo"]["bpm"], made["depth"]) == (5, "hard", 66, 5)
    assert made["ship"] == {"radius": 0.05, "max_speed": 1, "acceleration": 38}
    assert_fair(made)
    assert result("generate", sample, "--recipe", top, "--seed", 6, "--bpm", 132)["tempo"]["bpm"] == 132
    spawn = level(warning=0.9)["spawns"][5]
    assert spawn["time"] - spawn["appear"] == pytest.approx(0.9)  # over what the built-in one says for each difficulty
    (tmp_path / "bom.json").write_bytes(
        b"\xef\xbb\xbf" + json.dumps(json.loads(top.read_text()), indent=1).replace("\n", "\r\n").encode()
    )
    assert result("generate", sample, "--recipe", tmp_path / "bom.json") == made


def nested(depth):
    return {"regions": [{"name": "r", **nested(depth - 1)}]} if depth else {}


RULE = {"name": "r", "on": "kick", "spawn": "asteroid"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"rulez": []}, 'unknown key "rulez"; did you mean "rules"?'),
        ({"rules": [{**RULE, "min_gpa": 1}]}, 'rules.r: unknown key "min_gpa"; did you mean "min_gap"?'),
        (
            {"rules": [{**RULE, "spawn": "astroid"}]},
            'rules.r.spawn: there is no prototype "astroid"; did you mean "asteroid"?',
        ),
        ({"rules": [{**RULE, "on": "kik"}]}, 'did you mean "kick"?'),
        ({"rules": [{**RULE, "on": "midi"}]}, "give --midi"),
        ({"rules": [RULE, RULE]}, '"r" is used twice'),
        ({"difficulties": {"easy": {"gap": 4}}}, "at easy: gap: must be a number from 0 to 0.5"),
        ({"cues": [{"at": "4:0", "name": "x"}]}, "cues[0].at: must be a time"),
        ({"spawns": [{"at": "400:1", "spawn": "gem"}]}, "the track's end"),
        ({"paths": {"p": {"points": [[0, 1], [0, 0]]}}}, "paths.p.points: must be a start, then two handles"),
        ({"regions": [{"name": "r", "from": 9, "to": 3}]}, "must be later than"),
        ({"extends": "hyperspce"}, 'did you mean "hyperspace"?'),
        ({"extends": "recipe0.json"}, "in a circle"),
        ({"version": 2}, "upgrade Warpbeat"),
        (nested(33), "limit of 32"),
    ],
)
def test_a_mistake_is_reported_with_its_place(content, message, sample, recipe):
    path = recipe(**content)
    said = refusal("generate", sample, "--recipe", path)
    assert message in said
    assert path.name in said


def test_bad_json_has_a_line_and_a_large_recipe_a_limit(sample, tmp_path, recipe):
    (tmp_path / "a.json").write_text('{\n"seed": 1,\n}')
    assert "line 3" in refusal("generate", sample, "--recipe", tmp_path / "a.json")
    assert "4 MiB" in refusal("generate", sample, "--recipe", save(tmp_path / "a.json", {"note": "x" * (4 << 20)}))
    run("generate", sample, "--recipe", recipe(**nested(32)))
