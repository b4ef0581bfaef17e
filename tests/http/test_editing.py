"""What an editor asks of the server: previews that explain themselves, checks, and merges."""

import copy
import random

import pytest

from tests.support import result, sox

WALL = {"extends": "hyperspace@2", "prototypes": {"wall": {"role": "hazard", "radius": 0.6}}}


@pytest.fixture
def base(track):
    return {"track": track, "seed": 1, "recipe": {"extends": "hyperspace@2"}}


def with_keys(design, **keys):
    return {**design, "recipe": {**copy.deepcopy(design["recipe"]), **keys}}


def edited(server, design, **edit):
    return {**design, "recipe": server.json("POST", "/v1/edit", {**design, "edit": edit})["recipe"]}


def merge(server, base, mine, theirs, take_theirs=(), **choices):
    body = {"base": base, "mine": mine, "theirs": theirs, "take_theirs": list(take_theirs), **choices}
    answer = server.json("POST", "/v1/merge", body)
    return answer["design"], answer["clashes"]


def spawns_of(server, design):
    return server.json("POST", "/v1/preview", design)["level"]["spawns"]


def places(spawns):
    return sorted((spawn["time"], spawn["x"], spawn["prototype"]) for spawn in spawns)


def test_an_editor_is_shown_the_spawn_that_blocks_the_way(server, base):
    design = edited(server, {**base, "recipe": WALL}, action="add", spawns=[{"at": 4, "spawn": "wall"}])
    refused = server.json("POST", "/v1/preview", design, status=422)
    shown = server.json("POST", "/v1/preview", {**design, "editor": True})
    assert shown["refusal"] == {"message": refused["detail"], "spawn": "edit-1"}
    assert [spawn["time"] for spawn in shown["level"]["spawns"] if spawn["id"] == "edit-1"] == [4]
    assert (shown["report"]["fair"], shown["edits"]["placed"]) == (False, 1)
    server.ask("PUT", "/v1/levels/blocked", design, status=422)


def test_an_editors_outline_is_the_analysis_own(server, base):
    shown = server.json("POST", "/v1/preview", {**base, "editor": True, "analysis": True})
    assert shown["outline"] == {key: shown["analysis"][key] for key in ["tempo", "sections", "phrases", "warnings"]}


def test_series_that_an_editor_has_are_not_sent_again(server, base, clip, tmp_path):
    def shown(design, known):
        return server.json("POST", "/v1/preview", {**design, "known_series": known})

    first = shown(base, "")
    assert first == {**server.json("POST", "/v1/preview", base), "series": first["series"]}

    changed = {**with_keys(base, tempo={"offset": 0.31}, eq="350:-24"), "seed": 9}
    whole, brief = server.json("POST", "/v1/preview", changed), shown(changed, first["series"])
    assert brief["series"] == first["series"]
    assert brief["level"]["envelopes"]["low"] == brief["level"]["drums"]["kick"] == []
    series = {key: first["level"][key] for key in ["drums", "intensity", "envelopes"]}
    assert ({**brief["level"], **series}, brief["report"]) == (whole["level"], whole["report"])

    sox(clip, tmp_path / "dull.wav", "lowpass", 500)
    other = {**base, "track": server.add((tmp_path / "dull.wav").read_bytes())}
    fresh = shown(other, first["series"])
    assert fresh["series"] != first["series"]
    assert fresh["level"] == server.json("POST", "/v1/preview", other)["level"]
    server.ask("POST", "/v1/preview", {**base, "known_series": 1}, status=422)


def test_the_same_spawn_is_not_added_twice(server, base):
    add = {"action": "add", "spawns": [{"at": 4, "spawn": "gem", "x": 0.5}]}
    once = edited(server, base, **add)
    assert "already a gem" in server.json("POST", "/v1/edit", {**once, "edit": add}, status=422)["detail"]


def test_a_check_tells_which_difficulty_fails_and_whether_the_script_is_why(server, base):
    def faults(design):
        results = server.json("POST", "/v1/check", design)["difficulties"]
        return [(each["difficulty"], each["in_script"]) for each in results if "error" in each]

    assert faults(base) == []
    assert faults({**base, "script_text": 'if difficulty == "hard" then error("no") end'}) == [("hard", True)]
    walled = {**base, "recipe": WALL, "script_text": 'wait(4) if difficulty == "easy" then spawn("wall", 0.5) end'}
    assert faults(walled) == [("easy", True)]
    blocked = with_keys(walled, spawns=[{"at": 6, "spawn": "wall", "only": "expert"}])
    assert faults(blocked) == [("easy", True), ("expert", False)]


def test_a_kept_analysis_is_the_one_for_these_settings(server, base):
    designs = [base, with_keys(base, tempo={"bpm": 66}), with_keys(base, eq="350:-24")]
    first = [server.json("POST", "/v1/preview", {**design, "analysis": True}) for design in designs]
    again = [server.json("POST", "/v1/preview", {**design, "analysis": True}) for design in designs]
    assert first == again
    assert first[0]["analysis"] == server.json("GET", f"/v1/tracks/{base['track']}/analysis")
    assert first[0]["analysis"]["beats"] != first[1]["analysis"]["beats"]
    assert first[0]["analysis"]["peaks"] != first[2]["analysis"]["peaks"]


@pytest.mark.parametrize(
    ("settings", "flags"),
    [
        ({"tempo": {"offset": 0.31}}, ("--offset", 0.31)),
        ({"tempo": {"bpm": 66, "meter": 3}}, ("--bpm", 66, "--meter", 3)),
        ({"tempo": {"loop": True}}, ("--loop",)),
        ({"tempo": {"bpm": 99}, "eq": "350:-24"}, ("--bpm", 99, "--eq", "350:-24")),
    ],
)
def test_a_correction_that_reuses_the_stored_analysis_equals_a_whole_new_one(server, base, clip, settings, flags):
    preview = server.json("POST", "/v1/preview", {**with_keys(base, **settings), "analysis": True})
    assert preview["analysis"] == result("analyze", clip, *flags)


def test_a_rule_may_listen_to_nothing(server, base):
    level = server.json("POST", "/v1/preview", with_keys(base, rules=[{"name": "phrases", "on": []}]))["level"]
    assert level["spawns"] == []


def test_different_things_merge(server, base):
    mine = with_keys(
        base, density=0.5, rules=[{"name": "phrases", "rate": 2}], tempo={"changes": [{"from": 2, "to": 4}]}
    )
    theirs = with_keys(base, gap=0.1, rules=[{"name": "phrases", "gap": 0.2}], tempo={"changes": [{"from": 5}]})
    merged, clashes = merge(server, base, {**mine, "seed": 4}, {**theirs, "script": "wait(1)"})
    assert clashes == []
    assert merged == {
        **with_keys(
            base,
            density=0.5,
            gap=0.1,
            rules=[{"name": "phrases", "rate": 2, "gap": 0.2}],
            tempo={"changes": [{"from": 5}, {"from": 2, "to": 4}]},
        ),
        "seed": 4,
        "script": "wait(1)",
    }


def test_each_clash_is_told_and_can_go_either_way(server, base):
    base = with_keys(base, rules=[{"name": "own", "on": "kick", "spawn": "gem"}])
    target = spawns_of(server, base)[3]
    mine = edited(server, base, action="delete", ids=[target["id"]])
    mine = with_keys(edited(server, mine, action="lock", **{"from": 5, "to": 7}), rules=[])
    theirs = edited(server, base, action="change", spawns=[{"id": target["id"], "x": 0.25}])
    theirs = edited(server, theirs, action="reroll", **{"from": 5, "to": 7})
    theirs["recipe"]["rules"][0]["rate"] = 1
    mine["seed"], theirs["seed"] = 2, 3
    merged, clashes = merge(server, base, mine, theirs)
    told = {clash["about"].split(",")[0]: (clash["mine"], clash["theirs"]) for clash in clashes}
    assert told.keys() == {"Seed", 'Rule "own"', "At normal", "The passage from 5.0 s"}
    assert (told["Seed"], told['Rule "own"'][0], told["At normal"][0]) == (("2", "3"), None, "deleted")
    assert told["At normal"][1].endswith("x 0.25")
    assert merged["recipe"] == {key: value for key, value in mine["recipe"].items() if key != "rules"}
    assert merge(server, base, mine, theirs, [clash["id"] for clash in clashes])[0] == theirs


def test_two_spawns_that_took_over_one_id_can_both_be_kept(server, base):
    def with_gem(design, at):
        return edited(server, design, action="add", spawns=[{"at": at, "spawn": "gem"}])

    saved = with_gem(base, 3)
    emptied = edited(server, saved, action="delete", ids=["edit-1"])
    mine, theirs = {**with_gem(emptied, 5), "seed": 2}, {**with_gem(emptied, 7), "seed": 3}
    clashes = merge(server, saved, mine, theirs)[1]
    assert sorted((clash["mine"][:3], clash["may_keep_both"]) for clash in clashes) == [("2", False), ("gem", True)]
    merged, told = merge(server, saved, mine, theirs, keep_both=[clash["id"] for clash in clashes])
    spawns = merged["recipe"]["difficulties"]["normal"]["spawns"]
    assert [(spawn["id"], spawn["at"]) for spawn in spawns] == [("edit-1", 7), ("edit-2", 5)]
    assert (merged["seed"], told) == (2, clashes)


def test_edits_to_an_old_mix_clash_with_a_new_one_unless_they_are_carried(server, base, clip, tmp_path):
    sox(clip, tmp_path / "later.wav", "pad", 1)
    mix = server.add((tmp_path / "later.wav").read_bytes())

    def carried(design):
        return {**design, "track": mix, "recipe": server.json("POST", "/v1/remix", {**design, "mix": mix})["recipe"]}

    mine = edited(server, base, action="add", spawns=[{"at": 4, "spawn": "gem"}])
    assert [clash["id"] for clash in merge(server, base, mine, carried(base))[1]] == ["mix"]
    merged, clashes = merge(server, carried(base), carried(mine), carried(base))
    assert clashes == []
    assert merged["recipe"]["difficulties"]["normal"]["spawns"][0]["at"] == pytest.approx(5, abs=0.02)


@pytest.mark.parametrize("seed", range(4))
def test_edits_to_different_spawns_merge_as_if_one_person_had_made_them(server, base, seed):
    chance = random.Random(seed)
    base = with_keys(base, prototypes={"flag": {"role": "decor", "radius": 0.01}})
    pickups = [spawn for spawn in spawns_of(server, base) if spawn["prototype"] == "shard"]
    edits = [
        chance.choice(
            [
                {"action": "delete", "ids": [spawn["id"]]},
                {"action": "change", "spawns": [{"id": spawn["id"], "spawn": "flag"}]},
                {"action": "add", "spawns": [{"at": spawn["time"], "spawn": "flag", "x": round(chance.random(), 2)}]},
            ]
        )
        for spawn in chance.sample(pickups, 6)
    ]
    by_both = {"action": "add", "spawns": [{"at": 1, "spawn": "flag"}]}

    def after(design, some):
        for edit in some:
            design = edited(server, design, **edit)
        return design

    mine, theirs = after(base, [by_both, *edits[:3]]), after(base, [*edits[3:], by_both])
    merged, clashes = merge(server, base, mine, theirs)
    spawns = spawns_of(server, merged)
    assert clashes == []
    assert places(spawns) == places(spawns_of(server, after(theirs, edits[:3])))
    placed = merged["recipe"]["difficulties"]["normal"]["spawns"]
    assert len({spawn["id"] for spawn in placed}) == len(placed)
    forgotten = edited(server, merged, action="forget", ids=[spawn["id"] for spawn in placed])
    assert not any(
        "moved_to" in each for each in forgotten["recipe"].get("difficulties", {}).get("normal", {}).get("deleted", [])
    )


def test_a_merge_of_any_shapes_keeps_each_change_or_reports_it(server, base):
    chance = random.Random(1)
    keys = ["rules", "regions", "spawns", "deleted", "tempo", "changes", "difficulties", "hard", "name", "id", "edit"]

    def anything(depth):
        if depth == 0 or chance.random() < 0.2:
            return chance.choice([None, True, 1, 2.5, "edit-1", "@1", ""])
        if chance.random() < 0.4:
            return [anything(depth - 1) for _ in range(chance.randrange(3))]
        return {key: anything(depth - 1) for key in chance.sample(keys, chance.randrange(5))}

    for _ in range(60):
        old, mine, theirs = ({**base, "recipe": {key: anything(3) for key in keys}} for _ in range(3))
        assert merge(server, old, mine, old) == merge(server, old, old, mine) == (mine, [])
        merged, clashes = merge(server, old, mine, theirs)
        assert merged == mine or merged != merge(server, old, mine, theirs, [clash["id"] for clash in clashes])[0]
