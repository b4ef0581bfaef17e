"""Edits hold. Each property is tried on spawns, passages and seeds drawn at random from a fixed seed."""

import json
import random

import numpy as np
import pytest

from tests.generator.designs import NUMBERS, Design, outside, passage, span, spawns
from tests.generator.judge import assert_fair, longest_safe_stay
from tests.support import DIFFICULTIES, SAMPLE, SAMPLE_BAR, refusal, run, save, sox, validate

BUILT_IN = ("hyperspace", "harvest", "assault")
GRIDS = (
    {"offset": 0.005},
    {"offset": 0.03},
    {"offset": SAMPLE_BAR / 8},
    {"offset": SAMPLE_BAR / 2},
    {"bpm": 66},
    {"meter": 3},
    {"changes": [{"from": 7.27, "to": 14.5, "meter": 2}]},
)


@pytest.fixture
def start(sample, tmp_path):
    """For a seed: a design with a recipe, seed and difficulty of its own, and the source of further draws."""

    def make(seed, version=2):
        draw = random.Random(seed)
        recipe = {"extends": f"{BUILT_IN[seed % 3]}@{version}", "seed": draw.randrange(1000)}
        return Design(sample, tmp_path, recipe, DIFFICULTIES[seed % 4]), draw

    return make


def likeness(first, second, shift=0, slack=0.002):
    rows = np.array([(s["time"] - shift, s["x"]) for s in second.values()]).reshape(-1, 2)
    kinds = np.array([s["prototype"] for s in second.values()])
    same = sum(
        ((abs(rows - (s["time"], s["x"])) <= (slack, 0.005)).all(axis=1) & (kinds == s["prototype"])).any()
        for s in first.values()
    )
    return 2 * same / (len(first) + len(second))


def alone_on_its_sound(level, draw, count):
    found = [s for s in level["spawns"] if sum(abs(o["time"] - s["time"]) < 0.12 for o in level["spawns"]) == 1]
    return draw.sample([s for s in found if "parent" not in s and s["time"] > 3], count)


def generated_near(level, time):
    return [s for s in level["spawns"] if abs(s["time"] - time) < 0.05 and not s.get("placed") and s.get("crosses", 1)]


def upheavals(design, draw):
    yield from (design.changed(tempo=grid) for grid in draw.sample(GRIDS, 3))
    yield from (design.changed(seed=draw.randrange(1000)) for _ in range(2))
    yield from (design.edit("switch", name) for name in BUILT_IN)
    yield design.changed(extends="assault@1", seed=7, tempo=GRIDS[0])


@pytest.mark.parametrize(("seed", "version"), [(0, 2), (1, 2), (2, 2), (3, 2), (4, 1)])
def test_a_deleted_spawn_stays_deleted_and_a_moved_one_is_never_doubled(seed, version, start):
    design, draw = start(seed, version)
    before = design.level()
    *deleted, moved = alone_on_its_sound(before, draw, 4)
    design = design.edit("delete", *(s["id"] for s in deleted))
    assert spawns(design.level()) == {key: s for key, s in spawns(before).items() if s not in deleted}
    once = design.edit("move", moved["id"], "--x", round(moved["x"] * 0.9, 3))
    design = once.edit("move", moved["id"], "--x", round(moved["x"] * 0.9, 3))
    assert design.recipe == validate(once.recipe, "recipe")
    for other in upheavals(design, draw):
        level = other.level()
        assert not [found for s in (*deleted, moved) for found in generated_near(level, s["time"])]
        placed = [(s["time"], s["prototype"]) for s in level["spawns"] if s.get("placed")]
        if moved["prototype"] in level["prototypes"] and placed:
            assert placed == [(moved["time"], moved["prototype"])]
        else:
            assert not placed and "set aside" in json.dumps(level["warnings"])


def test_deleting_one_block_of_a_wall_leaves_the_rest_through_a_nudge_of_the_grid(start):
    design = start(3)[0].changed(regions=[{"name": "w", "from": 22, "to": 30, "formation": "walls"}])
    blocks = [s for s in spawns(design.level(), 23, 30).values() if s["prototype"] == "block"]
    wall = [s for s in blocks if s["time"] == blocks[0]["time"]]
    first = design.edit("delete", wall[0]["id"])
    both = first.edit("delete", wall[1]["id"])
    for grid in ({}, GRIDS[0]):
        left = [
            s["x"]
            for s in generated_near(both.changed(tempo=grid).level(), wall[0]["time"])
            if s["prototype"] == "block"
        ]
        assert left == pytest.approx([s["x"] for s in wall[2:]], abs=0.02)
    assert both.edit("forget", wall[1]["id"]).recipe == first.recipe
    assert set(spawns(both.edit("forget", wall[0]["id"]).level())) == set(spawns(design.level())) - {wall[1]["id"]}


@pytest.mark.parametrize(("seed", "version"), [(0, 2), (1, 2), (2, 2), (3, 2), (5, 2), (7, 2), (6, 1), (11, 1)])
def test_a_lock_changes_nothing_and_can_be_released(seed, version, start):
    design, draw = start(seed, version)
    design = design.edit("reroll", *span(*passage(draw)))
    first, last = passage(draw)
    locked = design.edit("lock", *span(first, last))
    for difficulty in DIFFICULTIES:
        before, after = design.level(difficulty), locked.level(difficulty)
        assert (spawns(after), after["route"]) == (spawns(before), before["route"])
    twice = locked.edit("lock", *span(first, last))
    assert twice.recipe == locked.recipe and "locked already" in twice.said
    assert locked.edit("unlock", *span(first, last)).recipe == design.recipe
    assert locked.edit("unlock", *span(first + 1, last + 5)).recipe == design.recipe  # as after new sections

    kept = spawns(design.level(), first, last)
    for other in (locked.changed(seed=draw.randrange(1000)), locked.changed(tempo=draw.choice(GRIDS))):
        level = other.level()
        assert likeness(kept, spawns(level, first, last)) == 1
        assert_fair(level)


@pytest.mark.parametrize("seed", range(4))
def test_locks_that_overlap_double_nothing(seed, start):
    design, draw = start(seed)
    first, last = passage(draw)
    one = design.edit("lock", *span(first, last)).changed(seed=1234)
    two = one.edit("lock", *span(first + 1, last + 4))
    assert spawns(two.level()) == spawns(one.level())
    assert two.edit("unlock", *span(first + 1, last + 4)).recipe == one.recipe


@pytest.mark.parametrize("seed", range(4))
def test_forgetting_a_move_inside_a_lock_puts_the_spawn_back(seed, start):
    design, draw = start(seed)
    before = design.level()
    (spawn,) = alone_on_its_sound(before, draw, 1)
    move, lock = (
        ("move", spawn["id"], "--x", round(1 - spawn["x"], 3)),
        ("lock", *span(spawn["time"] - 2, spawn["time"] + 3)),
    )
    moved = design.edit(*move).level()
    for edited in (design.edit(*lock).edit(*move), design.edit(*move).edit(*lock)):
        assert spawns(edited.level()) == spawns(moved)
        for how in (("edit-1",), span(spawn["time"] - 1, spawn["time"] + 1), ()):
            assert spawns(edited.edit("forget", *how).level()) == spawns(before)


@pytest.mark.parametrize(("seed", "version"), [*((seed, 2) for seed in range(12)), (3, 1), (5, 1)])
def test_a_reroll_changes_its_own_passage_and_nothing_else(seed, version, start):
    design, draw = start(seed, version)
    history = [design]
    first, last = passage(draw)
    for turn in range(4):
        if turn != 1:  # the second is of the same passage again
            first, last = passage(draw)
        before = history[-1].level()
        history.append(history[-1].edit("reroll", *span(first, last)))
        after = history[-1].level()
        assert outside(after, first, last) == outside(before, first, last)
        assert likeness(spawns(before, first, last), spawns(after, first, last)) < 0.8
        assert history[-1].edit("restore", *span(first, last)).recipe == history[-2].recipe
        assert version == 1 or longest_safe_stay(after) <= 60
    assert_fair(after)


def test_neighbouring_rerolls_do_not_depend_on_each_other(start):
    design = start(3)[0]
    edges = [round(bar * SAMPLE_BAR, 3) for bar in (12, 20, 28)]

    def level(*seeds):
        regions = [
            {"name": str(a), "from": a, "to": b, "seed": s} for a, b, s in zip(edges, edges[1:], seeds, strict=False)
        ]
        return design.changed(regions=regions).level()

    assert spawns(level(1, 2), edges[1]) == spawns(level(3, 2), edges[1])
    assert spawns(level(1, 2), -1, edges[1]) == spawns(level(1, 3), -1, edges[1])


def test_an_edit_that_can_do_nothing_says_why(start):
    design = start(1)[0].edit("lock", *span(20, 40))
    spawn = next(iter(spawns(design.level(), 50)))
    for words, message in (
        (("reroll", *span(25, 30)), "that passage is locked"),
        (("unlock", *span(50, 60)), "no lock of its own from 50.00 s"),
        (("restore", "--from", 0), "no reroll of its own"),
        (("unlock",), "say which lock"),
        (("unlock", "chorus"), 'no lock "chorus"'),
        (("lock", *span(200, 300)), "nothing to lock"),
        (("delete", "nobody"), 'no spawn "nobody" at normal'),
        (("forget", spawn), "has not been edited"),
        (("move", spawn, "--at", 500), "needs a time from"),
        (("add", "gme", "--at", 5), 'did you mean "gem"'),
        (("switch", "harvets"), 'did you mean "harvest"'),
    ):
        assert message in refusal(*design.words(*words))
    assert "has been deleted" in refusal(*design.edit("delete", spawn).words("move", spawn, "--x", 0))
    assert "takes no --x" in refusal(*design.words("delete", spawn, "--x", 0), status=2)


def test_an_edit_that_changes_nothing_says_so(start):
    design = start(1)[0]
    spawn = next(iter(spawns(design.level(), 50)))
    design = design.edit("delete", spawn)
    for words, message in ((("delete", spawn), "gone already"), (("forget", *span(5, 9)), "no edit to forget")):
        same = design.edit(*words)
        assert message in same.said and same.recipe == design.recipe


def test_a_lock_is_released_by_its_name(start):
    design = start(1)[0].edit("lock", *span(5, 9))
    assert design.edit("lock", *span(20, 40), "--name", "chorus").edit("unlock", "chorus").recipe == design.recipe


def test_the_seed_of_a_reroll_is_not_the_levels(start):
    design = start(1)[0]
    first, second = (design.edit("reroll", *span(20, 30), "--seed", seed).level() for seed in (100, 200))
    assert outside(first, 20, 30) == outside(second, 20, 30) == outside(design.level(), 20, 30)
    assert spawns(first, 20, 30) != spawns(second, 20, 30)


def test_an_edit_does_not_write_over_a_recipe_that_it_did_not_read(start):
    design = start(1)[0]
    said = refusal("edit", design.track, "add", "gem", "--at", 5, "-o", design.path, status=2)
    assert "give it as --recipe too" in said and json.loads(design.path.read_text()) == design.recipe


@pytest.mark.parametrize("time", ["1,5", "3/4", "soon"])
def test_a_time_that_cannot_be_read_lists_the_ways_to_write_one(start, time):
    assert "1m30s, or bar:beat" in refusal(*start(1)[0].words("add", "gem", "--at", time), status=2)


def test_a_spawn_that_leaves_no_way_through_is_refused(start):
    design = start(0)[0].changed(prototypes={"slab": {"role": "hazard", "radius": 0.6}})
    assert "leaves the ship no way through" in refusal(*design.words("add", "slab", "--at", 30))


def test_a_boss_takes_its_shots_along_and_stays_deleted(start):
    design = start(3)[0]
    before = design.level()
    (boss,) = (s for s in before["spawns"] if s.get("crosses") is False)
    shots = [s for s in before["spawns"] if s.get("parent") == boss["id"]]
    moved = design.edit("move", boss["id"], "--x", 0.55)
    after = [s for s in moved.level()["spawns"] if "parent" in s]
    assert len(shots) > 20 and [(s["parent"], s["from"][0]) for s in after] == [
        ("edit-1", pytest.approx(s["from"][0] + 0.05)) for s in shots
    ]
    assert moved.edit("forget", "edit-1").recipe == design.recipe
    assert len(moved.recipe["difficulties"]["expert"]["deleted"]) == 1  # the shots' sounds stay open to other spawns
    assert "its enemy has been edited" in refusal(*moved.words("move", shots[0]["id"], "--x", 0))
    for gone in (design.edit("delete", boss["id"]), moved.edit("delete", "edit-1")):
        for other in (gone, gone.changed(seed=5), gone.changed(tempo=GRIDS[3]), gone.edit("lock", *span(60, 97))):
            assert not [s for s in other.level()["spawns"] if "parent" in s or s.get("crosses") is False]


def test_switching_recipe_sets_aside_what_does_not_fit_and_brings_it_back(start):
    design = start(1)[0].changed(
        prototypes={"bit": {"score": 5}, "mine": {"role": "hazard", "radius": 0.04}},
        rules=[{"name": "tones", "density": 0.8}, {"name": "kicks", "on": "kick", "spawn": "mine", "rate": 0.2}],
        spawns=[{"at": 12, "spawn": "bloom"}, {"at": 14, "spawn": "gem"}],
        regions=[
            {"name": "calm", "from": 50, "to": 58, "formation": "meadow"},
            {"name": "thin", "to": 9, "density": 0.5},
        ],
    )
    design = design.edit("lock", *span(22, 30)).edit("add", "thorn", "--at", 40).edit("add", "gem", "--at", 44)
    other = design.edit("switch", "ASSAULT")
    for name in ("prototypes.bit", "rules.tones", "regions.calm", '"lock 22.0 s"', '"edit-1"'):
        assert name in other.said
    level = validate(other.level(), "level")
    assert [(s["time"], s["prototype"]) for s in level["spawns"] if s.get("placed")] == [(14, "gem"), (44, "gem")]
    assert {s["cause"]["rule"] for s in level["spawns"]} == {"waves", "kicks", "hand"}
    back = other.edit("switch", "harvest")
    assert not back.said and "unplaced" not in back.recipe
    assert likeness(spawns(back.level()), spawns(design.level())) == 1


def test_switching_recipe_leaves_the_old_ones_rule_off_and_a_broken_script_aside(start, tmp_path):
    (tmp_path / "s.lua").write_text('wait(9) spawn("bit", 0.5)')
    design = start(0)[0].changed(rules=[{"name": "phrases", "enabled": True}]).edit("switch", "harvest")
    assert {s["cause"]["rule"] for s in design.level()["spawns"]} == {"tones"}
    other = design.changed(script="s.lua").edit("switch", "assault")
    assert "Set aside until you switch back: script" in other.said and other.level()["spawns"]


def splice(folder, cuts, *effects):
    parts = [folder / f"part{next(NUMBERS)}.wav" for _ in cuts]
    for part, (first, last) in zip(parts, cuts, strict=True):
        sox(SAMPLE, part, "trim", first, f"={last}")
    whole = folder / f"mix{next(NUMBERS)}.wav"
    sox(*parts, whole, *effects)
    return whole


# Each is the parts of the old mix in seconds, the old mix's grid, and what the new one does to the sound.
MIXES = {
    "a longer intro": ([(0, 8 * SAMPLE_BAR), (0, 97)], None, ()),
    "an uneven splice": ([(0, 30.31), (24.07, 97)], None, ("gain", -4)),
    "a cut and a late start": ([(0, 16 * SAMPLE_BAR), (20 * SAMPLE_BAR, 97)], None, ("pad", 0.37)),
    "a corrected grid": ([(0, 4 * SAMPLE_BAR), (0, 97)], {"bpm": 132, "offset": SAMPLE_BAR / 8}, ("pad", 0.6)),
    "a changed passage": ([(0, 97)], {"changes": [{"from": 43.636, "to": 54.545, "meter": 3}]}, ("pad", 2.1)),
}


@pytest.mark.parametrize("name", MIXES)
def test_a_new_mix_keeps_the_level_and_its_edits(name, tmp_path):
    cuts, grid, effects = MIXES[name]
    draw = random.Random(name)
    shift = sum(last - first for first, last in cuts) - 97 + (effects[1] if "pad" in effects else 0)
    design = Design(SAMPLE, tmp_path, {"extends": "hyperspace", **({"tempo": grid} if grid else {})}, "expert")
    deleted, moved = alone_on_its_sound({"spawns": list(spawns(design.level(), 42, 90).values())}, draw, 2)
    design = design.edit("delete", deleted["id"]).edit("move", moved["id"], "--x", 0.5)
    design = design.edit("reroll", *span(65.454, 72.727)).edit("lock", *span(80, 87.272)).changed(seed=2)
    before = design.level()

    new = design.remixed(splice(tmp_path, cuts, *effects))
    after = new.level()
    # The uneven splice cuts the first drop apart, so the second cannot copy it, and follows its own sounds.
    least = 0.8 if name == "an uneven splice" else 0.9
    assert likeness(spawns(before, 40, 95), spawns(after, 40 + shift, 95 + shift), shift, 0.015) > least
    assert likeness(spawns(before, 80.1, 87), spawns(after, 80.1 + shift, 87 + shift), shift, 0.015) == 1
    assert not generated_near(after, deleted["time"] + shift) and not generated_near(after, moved["time"] + shift)
    assert spawns(after)["edit-1"]["time"] == pytest.approx(moved["time"] + shift, abs=0.012)
    assert_fair(after)

    back = new.remixed(SAMPLE).level()
    assert likeness(spawns(before, 40, 95), spawns(back, 40, 95), 0, 0.015) > least
    assert likeness(spawns(after), spawns(new.changed(seed=3).level())) < 0.5  # it is still a recipe


def test_music_that_is_added_inside_a_lock_gets_spawns(tmp_path):
    design = Design(SAMPLE, tmp_path, {"extends": "hyperspace"}, "hard").edit("lock", *span(14.545, 43.636))
    sox(SAMPLE, tmp_path / "other.wav", "trim", 65.454, 7.2727, "pitch", 300)
    parts = splice(tmp_path, [(0, 29.0909)]), tmp_path / "other.wav", splice(tmp_path, [(29.0909, 97)])
    sox(*parts, tmp_path / "new.wav")
    before, after = design.level(), design.remixed(tmp_path / "new.wav").changed(seed=8).level()
    assert len(spawns(after, 30, 36)) > 10
    assert likeness(spawns(before, 15, 28), spawns(after, 15, 28), 0, 0.015) == 1
    assert likeness(spawns(before, 30.1, 43), spawns(after, 37.37, 50.27), 7.2727, 0.015) == 1


def test_a_new_mix_says_what_it_did_not_move(start, tmp_path):
    (tmp_path / "s.lua").write_text('wait(9) cue("x")')
    save(tmp_path / "house.json", {"extends": "hyperspace", "cues": [{"at": 30, "name": "y"}]})
    design = start(0)[0].changed(extends="house.json", script="s.lua")
    said = design.remixed(splice(tmp_path, [(0, 97)], "pad", 3)).said
    assert "The script's times did not move" in said and "that this one extends did not move" in said
    assert "did not move" not in design.remixed(SAMPLE).said


def test_a_recipe_is_not_moved_twice_and_warns_on_the_wrong_mix(start, tmp_path):
    design = start(0)[0].edit("add", "gem", "--at", 30)
    new = design.remixed(splice(tmp_path, [(0, 97)], "pad", 3))
    assert "moved to that mix already" in refusal("remix", design.track, new.track, "--recipe", new.path)
    assert "remixed for another file" in run("generate", design.track, "--recipe", new.path).stderr
    assert "remixed for another file" not in run("generate", new.track, "--recipe", new.path).stderr


def test_a_cut_through_a_lock_is_told_in_one_line(start, tmp_path):
    design = start(0)[0].edit("lock", *span(21.818, 43.636), "--name", "drop")
    said = design.remixed(splice(tmp_path, [(0, 16 * SAMPLE_BAR), (20 * SAMPLE_BAR, 97)])).said
    assert 'the lock "drop" is gone' in said and "Lost its place" not in said


def test_a_mix_at_another_tempo_keeps_its_bars(start, tmp_path):
    design = start(0)[0].changed(spawns=[{"at": "20:1", "spawn": "gem"}], cues=[{"at": 40, "name": "x"}])
    moved = design.remixed(splice(tmp_path, [(0, 97)], "tempo", 1.05)).recipe
    assert moved["spawns"][0]["at"] == "20:1" and moved["cues"][0]["at"] == pytest.approx(40 / 1.05, abs=0.03)
