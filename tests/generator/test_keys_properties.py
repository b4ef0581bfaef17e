"""Any valid keys recipe gives a playable chart or a clear error, and edits hold as they do for the ship."""

import json
import random

import pytest

from tests.generator.analyses import any_analysis
from tests.generator.charts import assert_playable, rows
from tests.generator.designs import Design, outside, passage, span, spawns
from tests.support import DIFFICULTIES, SAMPLE, SAMPLE_BAR, refusal, result, run, save, sox, validate

PATTERNS = ["melody", "drums", "stream", "roll", "trill", "jumps", "jacks"]
SOURCES = ["beat", "kick", "onset", "peak", "section", {"subdivision": 8}, {"below": 0.9}]


def any_recipe(pick, duration):
    lanes = pick.randint(2, 8)

    def number(low, high):
        a, b = pick.uniform(low, high), pick.uniform(low, high)
        return pick.choice([a, [[1, a], ["5:1", b]], {"intensity": [a, b]}])

    def settings():
        ranges = {
            "rate": (0, 30),
            "spacing": (0.03, 0.3),
            "warning": (0.1, 4),
            "recovery": (0, 1),
            "chords": (0, 1),
            "holds": (0, 1),
            "shortest_hold": (0.1, 0.5),
            "overlap": (0, 20),
        }
        return {key: number(*ranges[key]) for key in pick.sample(sorted(ranges), pick.randint(0, 8))}

    def rule(index):
        return {
            "name": f"r{index}",
            "on": pick.sample(SOURCES, 2),
            "fill": pick.random() < 0.3,
            "snap": pick.random() < 0.7,
            "lane": pick.choice([None, pick.sample(range(lanes), pick.randint(1, lanes))]),
            "patterns": pick.sample(PATTERNS, pick.randint(1, 3)),
            **settings(),
        }

    def placed(count, latest, **members):
        return [
            {
                "at": pick.uniform(0.1, latest),
                "lane": pick.randrange(lanes),
                "duration": pick.choice([0, 0.01, 0.4, 30]),
            }
            | members
            for _ in range(count)
        ]

    region = {"name": "g", "from": 0.5, "to": 2.9, "pattern": pick.choice(PATTERNS), "rules": [rule(9)], **settings()}
    lock = {"name": "lock", "from": 0, "to": 2, "locked": True, "edit": True, "spawns": placed(pick.randint(0, 9), 2)}
    return {
        **pick.choice([{"extends": "keys"}, {"game": "keys"}]),
        **settings(),
        "lanes": lanes,
        "clear": pick.choice([0, 2]),
        "rules": [rule(index) for index in range(pick.randint(0, 3))],
        "regions": [region, {"name": "reroll", "from": 1, "to": 4, "seed": 3}, lock],
        "spawns": placed(pick.choice([0, 0, 3]), duration) + placed(pick.choice([0, 1, 2]), duration, edit=True),
        "deleted": [{"at": pick.uniform(0, duration)}],
    }


def assert_playable_or_clear(track, duration, pick, folder):
    recipe = validate(any_recipe(pick, duration), "recipe")
    words = "--recipe", save(folder / "r.json", recipe), "--difficulty", pick.choice(DIFFICULTIES)
    done = run("generate", track, *words, status=(0, 1))
    if done.returncode:
        assert recipe["spawns"] and "placed at" in done.stderr, done.stderr
        return
    level = assert_playable(json.loads(done.stdout))
    played = {(s["time"], s["lane"]) for s in level["spawns"] if s.get("placed")}
    assert {(round(s["at"], 3), s["lane"]) for s in recipe["spawns"]} <= played
    run("check", save(folder / "level.json", level))


@pytest.mark.parametrize("seed", range(60))
def test_a_chart_is_playable_or_the_reason_is_clear(seed, tmp_path):
    pick = random.Random(seed)
    analysis = any_analysis(pick)
    assert_playable_or_clear(save(tmp_path / "a.json", analysis), analysis["track"]["duration"], pick, tmp_path)


def test_so_is_a_loop_across_its_seam(loop, tmp_path):
    for difficulty in DIFFICULTIES:
        level = assert_playable(result("generate", loop, "--recipe", "keys", "--difficulty", difficulty))
        assert validate(level, "level")["loop"] and level["spawns"][0]["appear"] < 0
        assert min(rows(level)) < 0.05 and max(rows(level)) > level["track"]["duration"] - SAMPLE_BAR
    for seed in range(10):
        assert_playable_or_clear(loop, level["track"]["duration"], random.Random(seed), tmp_path)


@pytest.fixture(params=range(4))
def started(request, sample, tmp_path):
    """A design with a seed and a difficulty of its own, and the source of further draws."""
    draw = random.Random(request.param)
    recipe = {"extends": "keys@1", "seed": draw.randrange(1000), "lanes": (4, 6, 7, 4)[request.param]}
    return Design(sample, tmp_path, recipe, DIFFICULTIES[request.param]), draw


def test_a_lock_changes_nothing_and_then_holds(started):
    design, draw = started
    start, end = passage(draw)
    locked = design.edit("lock", *span(start, end))
    assert spawns(locked.level()) == spawns(design.level())
    for other in (locked.changed(seed=7), locked.changed(rate=9), locked.edit("reroll", *span(start - 5, end + 5))):
        assert spawns(assert_playable(other.level()), start, end) == spawns(design.level(), start, end)
    assert locked.edit("unlock", *span(start, end)).recipe == design.recipe


def test_a_reroll_changes_its_passage_and_no_other(started):
    design, draw = started
    start, end = passage(draw)
    before, after = design.level(), assert_playable(design.edit("reroll", *span(start, end)).level())
    assert outside(after, start, end) == outside(before, start, end)
    assert set(rows(after)) == set(rows(before)) and rows(after) != rows(before)


def test_a_note_is_moved_held_and_deleted_and_each_is_forgotten(started):
    design, draw = started
    before = design.level()
    in_chords = [s for s in before["spawns"] if len(rows(before)[s["time"]]) > 1]
    deleted, moved = draw.choice(in_chords[:10]), draw.choice(before["spawns"][-80:-20])
    edited = design.edit("delete", deleted["id"])
    assert spawns(edited.level()) == {key: s for key, s in spawns(before).items() if s != deleted}

    lane = (moved["lane"] + 1) % 4
    edited = edited.edit("move", moved["id"], "--lane", lane, "--hold", 1.5)
    assert edited.edit("move", moved["id"], "--lane", lane, "--hold", 1.5).recipe == edited.recipe
    for other in (edited, edited.changed(seed=5), edited.changed(tempo={"offset": 0.03})):
        placed = [s for s in assert_playable(other.level())["spawns"] if s.get("placed")]
        assert [(s["time"], s["lane"], s["duration"]) for s in placed] == [(moved["time"], lane, 1.5)]
    far = moved["time"] - 3, moved["time"] + 2
    assert outside(edited.level(), *far) == outside(design.edit("delete", deleted["id"]).level(), *far)
    tapped = edited.edit("move", "edit-1", "--hold", 0).level()
    assert [s.get("duration") for s in tapped["spawns"] if s.get("placed")] == [None]
    assert edited.edit("forget").recipe == design.recipe


def test_a_chord_that_was_thinned_stays_that_thin(sample, tmp_path):
    design = Design(sample, tmp_path, {"extends": "keys@1"}, "expert")
    time = next(time for time, lanes in rows(design.level()).items() if len(lanes) == 3)
    for left, note in zip((2, 1, 0), [s for s in design.level()["spawns"] if s["time"] == time], strict=True):
        design = design.edit("delete", note["id"])
        assert note["lane"] not in rows(design.level()).get(time, [])
        for other in (design, design.changed(seed=3), design.changed(lanes=6)):
            assert len(rows(other.level()).get(time, [])) == left


def test_a_deletion_waits_for_its_own_game(sample, tmp_path):
    for own, other in (("keys@1", "harvest@2"), ("harvest@2", "keys@1")):
        design = Design(sample, tmp_path, {"extends": own}, "normal")
        design = design.edit("delete", *(s["id"] for s in design.level()["spawns"][50:60] if "parent" not in s))
        switched = design.edit("switch", other)
        assert "deleted spawns of another game" in switched.said
        assert spawns(switched.level()) == spawns(Design(sample, tmp_path, {"extends": other}, "normal").level())
        assert switched.edit("switch", own).recipe == design.recipe


def test_an_added_note_takes_its_place_once(sample, tmp_path):
    written = {"normal": {"spawns": [{"at": 9, "lane": 0}]}}
    design = Design(sample, tmp_path, {"extends": "keys@1", "difficulties": written}, "normal")
    time, (lane,) = next((time, lanes) for time, lanes in rows(design.level()).items() if time > 30 and len(lanes) == 1)
    added = design.edit("add", "--at", time, "--lane", lane)
    assert rows(added.level()) == rows(design.level())
    assert "there is already a note" in refusal(*added.words("add", "--at", time, "--lane", lane))
    assert "too near another in its lane" in refusal(*added.words("add", "--at", time + 0.1, "--lane", lane))
    assert "there is no lane 6" in refusal(*added.words("add", "--at", time, "--lane", 6))
    assert "--lane and --at" in refusal(*added.words("add", "--at", time), status=2)
    assert added.edit("forget").recipe == design.recipe


def test_edits_wait_while_the_game_or_the_lanes_are_others(sample, tmp_path):
    design = Design(sample, tmp_path, {"extends": "keys@1", "lanes": 6}, "normal")
    edited = design.edit("lock", *span(20, 30)).edit("add", "--at", 40, "--lane", 5)
    narrow = assert_playable(edited.changed(lanes=4).level())
    assert sum("is set aside" in warning["message"] for warning in narrow["warnings"]) == 2
    relocked = edited.changed(lanes=4).edit("lock", *span(20, 30))
    assert "is set aside. A later lock lies over it" in relocked.said
    assert spawns(relocked.changed(seed=9).level(), 20, 30) == spawns(narrow, 20, 30)
    for other in ("harvest", "events"):
        switched = edited.edit("switch", other)
        assert "Set aside until you switch back" in switched.said
        assert switched.level().get("game") != "keys"
        assert spawns(switched.edit("switch", "keys").level()) == spawns(edited.level())


def test_a_chart_and_its_edits_go_over_to_a_new_mix(tmp_path):
    delay = 2 * SAMPLE_BAR
    sox(SAMPLE, tmp_path / "old.wav", "trim", 0, 44)
    sox(tmp_path / "old.wav", tmp_path / "new.wav", "pad", delay, "gain", -4, "bass", 2)
    design = Design(tmp_path / "old.wav", tmp_path, {"extends": "keys@1"}, "hard")
    design = design.edit("lock", *span(10, 14)).edit("add", "--at", 30, "--lane", 1, "--hold", "11/5")
    before, after = design.level(), assert_playable(design.remixed(tmp_path / "new.wav").level())

    def played(level, shift):
        return {(round((s["time"] - shift) * 16 / SAMPLE_BAR), s["lane"], "duration" in s) for s in level["spawns"]}

    assert len(played(before, 0) & played(after, delay)) > 0.97 * len(before["spawns"])
    (hold,) = (s for s in after["spawns"] if s["id"] == "edit-1")
    assert (hold["time"], hold["lane"], hold["duration"]) == (pytest.approx(30 + delay, abs=0.01), 1, 1)

    waiting = design.edit("delete", before["spawns"][20]["id"]).edit("switch", "harvest")
    direct = design.edit("delete", before["spawns"][20]["id"]).remixed(tmp_path / "new.wav")
    assert waiting.remixed(tmp_path / "new.wav").edit("switch", "keys").recipe == direct.recipe
