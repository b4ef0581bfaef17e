"""A level of cues, for someone else's game."""

import numpy as np
import pytest

from tests.generator.analyses import scored
from tests.support import DIFFICULTIES, distances, refusal, result, run, save, times, validate


@pytest.fixture
def cues(sample, tmp_path):
    def make(*rules, track=sample, **content):
        recipe = validate({"game": "events", "clear": 0, "rules": list(rules), **content}, "recipe")
        return result("generate", track, "--recipe", save(tmp_path / "recipe.json", recipe))["cues"]

    return make


def named(cues, name):
    return [cue for cue in cues if cue["name"] == name]


def test_the_built_in_recipe_tells_of_beats_drums_melody_and_sections(sample, heard, tmp_path):
    level = validate(result("generate", sample, "--recipe", "events"), "level")
    assert (level["version"], level["game"], level["spawns"], level["warnings"]) == (2, "events", [], [])
    assert not {"ship", "route", "depth"} & set(level)
    cues = level["cues"]
    assert distances(times(named(cues, "beat")), times(heard["beats"])).max() < 0.001
    assert len(named(cues, "beat")) > 0.97 * len(heard["beats"])
    assert distances(times(named(cues, "kick")), level["drums"]["kick"]).max() < 0.04
    assert {cue["properties"]["note"] for cue in named(cues, "melody")} <= {round(n["pitch"]) for n in heard["melody"]}
    sections = [(c["time"], c["time"] + c["duration"], c["properties"]["label"]) for c in named(cues, "section")]
    assert sections == [pytest.approx((s["start"], s["end"], s["label"]), abs=0.002) for s in heard["sections"]]

    report = validate(result("check", save(tmp_path / "level.json", level), "--json"), "report")
    assert report["fair"] and report["cues"] == sum(kind["moments"] for kind in report["formations"]) == len(cues)
    assert "nothing to prove" in run("check", tmp_path / "level.json").stdout


def test_a_harder_level_has_more_accents(sample):
    levels = [result("generate", sample, "--recipe", "events@1", "--difficulty", name) for name in DIFFICULTIES]
    assert np.all(np.diff([len(named(level["cues"], "accent")) for level in levels]) > 0)


def test_rules_share_the_rate_and_the_spacing_but_an_extra_one_stands_apart(cues):
    jump = {"name": "jump", "cue": "jump", "on": "kick", "fill": True, "rate": 0.6}
    duck = {"name": "duck", "cue": "duck", "on": ["snare", "onset"], "fill": True}
    light = {"name": "light", "cue": "light", "on": {"subdivision": 2}, "extra": True}
    moves = cues(jump, duck, rate=1.2, spacing=0.6)
    assert np.diff(times(moves)).min() >= 0.598
    assert min(len(named(moves, "jump")), len(named(moves, "duck"))) > 20 and len(moves) < 1.2 * 98
    assert len(cues(jump, duck, rate=1.2, spacing=0.6, density=0.5)) < 0.7 * len(moves)
    with_lights = cues(light, jump, duck, rate=1.2, spacing=0.6)
    assert [cue for cue in with_lights if cue["name"] != "light"] == moves
    assert named(with_lights, "light") == cues(light)


def test_rules_make_room_for_a_placed_cue_of_their_kind(cues):
    jump = {"name": "jump", "cue": "jump", "on": "kick", "fill": True}
    found = cues(jump, spacing=0.45, cues=[{"at": 21.9, "name": "jump"}, {"at": 30.1, "name": "speech"}])
    assert np.diff(times(named(found, "jump"))).min() >= 0.448 and 21.9 in times(found)
    assert 30 in times(found)


def test_a_rule_that_is_crowded_out_is_told_of(sample, tmp_path):
    recipe = save(tmp_path / "r.json", {"extends": "events", "rules": [{"name": "x", "cue": "x", "on": "beat"}]})
    (warning,) = result("generate", sample, "--recipe", recipe)["warnings"]
    assert 'Rule "accent" has no cues' in warning["message"]


def test_regions_mute_and_a_seed_doubles_nothing(cues):
    rule = {"name": "kick", "cue": "kick", "on": "kick"}
    assert cues(rule, generator=2, regions=[{"name": "r", "from": 10, "to": 30, "seed": 5}]) == cues(rule, generator=2)
    muted = cues(rule, regions=[{"name": "r", "from": 10, "to": 30, "mute": "kick"}])
    assert muted == [cue for cue in cues(rule) if not 10 <= cue["time"] < 30]


def test_properties_follow_curves_and_the_designers_own_win(cues):
    properties = {"x": {"curve": [[0, 0], [100, 1]]}, "strength": "mine"}
    found = cues({"name": "bar", "cue": "bar", "on": "downbeat", "properties": properties})
    assert [cue["properties"] for cue in found] == [
        {"x": pytest.approx(cue["time"] / 100, abs=0.001), "strength": "mine"} for cue in found
    ]


def test_intensity_that_hovers_at_a_threshold_is_one_passage(cues, tmp_path):
    analysis = scored(8, {0: "kick"})
    analysis["intensity"]["values"] = [0.2] * 17 + [0.72, 0.68] * 8 + [0.2] * 16 + [0.9] * 18
    track = save(tmp_path / "analysis.json", analysis)
    loud = cues({"name": "loud", "cue": "loud", "on": {"above": 0.7}, "snap": False}, track=track)
    assert [(cue["time"], cue["duration"]) for cue in loud] == [(4.25, 4), (12.25, 4.25)]
    assert [cue["time"] for cue in cues({"name": "q", "cue": "q", "on": "below"}, track=track)] == [0, 8.5]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ({"rules": [{"name": "a", "on": "kick"}]}, 'needs "cue"'),
        ({"rules": [{"name": "a", "on": "kick", "cue": "a", "extra": True, "fill": True}]}, 'cannot go with "extra"'),
        ({"spawns": [{"at": 5}]}, 'put it under "cues"'),
        ({"lanes": 4}, 'for the game "events": unknown key "lanes"'),
    ],
)
def test_a_mistake_is_named(content, reason, sample, tmp_path):
    assert reason in refusal(
        "generate", sample, "--recipe", save(tmp_path / "r.json", {"extends": "events", **content})
    )


def test_there_is_no_spawn_to_edit(sample):
    assert "no spawns to edit" in refusal("lock", sample, "--recipe", "events", "--from", 10, "--to", 20)


def test_a_ship_recipe_that_was_called_events_first_keeps_its_name(sample, tmp_path):
    save(tmp_path / "events", {"extends": "harvest@1", "depth": 5})
    (tmp_path / "keys").write_text("not a recipe")
    mine = save(tmp_path / "mine.json", {"extends": "events"})
    assert result("generate", sample, "--recipe", mine)["depth"] == 5
    assert result("lock", sample, "--recipe", mine, "--from", 10, "--to", 20)["extends"] == "events"
    assert result("generate", sample, "--recipe", "keys", cwd=tmp_path)["game"] == "keys"
