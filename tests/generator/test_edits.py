"""Hand-placed spawns, removals, rerolls, locks and new mixes."""

import json

import pytest

from tests.generator.judge import assert_fair
from tests.support import DIFFICULTIES, SAMPLE, SAMPLE_BAR, refusal, result, run, save, sox, validate


def within(level, first_bar, end_bar):
    chosen = (s for s in level["spawns"] if first_bar <= s["time"] / SAMPLE_BAR + 1.01 < end_bar)
    return {s["id"]: {key: value for key, value in s.items() if key != "placed"} for s in chosen}


def test_placed_spawns_survive_any_seed(level):
    wall = [{"at": "20:1", "spawn": "block", "x": x / 10, "properties": {"n": x}} for x in range(8)]
    for seed in (1, 2, 3):
        made = level("--seed", seed, "--difficulty", "expert", spawns=wall)
        assert [(s["x"], s["properties"]["n"]) for s in made["spawns"] if s.get("placed")] == [
            (x / 10, x) for x in range(8)
        ]
        assert_fair(made)


def test_an_impossible_spawn_is_named(sample, recipe):
    wall = [{"at": "20:1", "spawn": "block", "x": x / 10} for x in range(11)]
    said = refusal("generate", sample, "--recipe", recipe(regions=[{"name": "trap", "spawns": wall}]))
    assert '"trap@20:1' in said and "34.5" in said and "no way through" in said
    apart = [{"at": 20 + index / 20, "spawn": "gem", "x": index % 2} for index in range(6)]
    assert "out of the ship's reach" in refusal("generate", sample, "--recipe", recipe(alone=True, spawns=apart))


def test_a_removal_takes_out_only_its_spawn(level):
    before = within(level(), 1, 60)
    gone = list(before)[40]
    made = level(remove=[gone, "phrases@99:1"])
    assert within(made, 1, 60) == {key: spawn for key, spawn in before.items() if key != gone}
    assert [warning["message"] for warning in made["warnings"]] == ['There is no spawn "phrases@99:1" to remove.']


@pytest.mark.parametrize("difficulty", ["normal", "expert"])
def test_a_reroll_changes_only_its_region(difficulty, level):
    before = level("--difficulty", difficulty)
    after = level("--difficulty", difficulty, regions=[{"name": "again", "from": "19:1", "to": "27:1", "seed": 9}])
    assert within(after, 19, 27) != within(before, 19, 27)
    assert (within(after, 1, 18), within(after, 28, 60)) == (within(before, 1, 18), within(before, 28, 60))


@pytest.mark.parametrize("name", ["hyperspace", "assault"])
def test_a_lock_holds_through_a_new_seed(name, sample, tmp_path):
    locked = validate(result("lock", sample, "--recipe", name, "--seed", 3, "--from", "13:1", "--to", "25:1"), "recipe")
    path = save(tmp_path / "locked.json", locked)
    for difficulty in DIFFICULTIES:
        before = result("generate", sample, "--recipe", name, "--seed", 3, "--difficulty", difficulty)
        after = result("generate", sample, "--recipe", path, "--seed", 8, "--difficulty", difficulty)
        assert within(after, 13, 24) == within(before, 13, 24)
        assert within(after, 37, 45) != within(before, 37, 45)
        assert_fair(after)
    second = result("lock", sample, "--recipe", path, "--from", 1, "--to", 9)
    assert len({region["name"] for region in second["regions"]}) == 2
    named = save(tmp_path / "named.json", result("lock", sample, "--from", 1, "--to", 9, "--name", "intro"))
    assert "already" in refusal("lock", sample, "--recipe", named, "--from", 20, "--to", 29, "--name", "intro")


def test_a_lock_keeps_its_files_and_makes_no_second_boss(sample, recipe, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "s.lua").write_text("cue('kept')")
    flags = (
        "--recipe",
        recipe(extends=recipe().name),
        "--script",
        tmp_path / "s.lua",
        "--from",
        "37:1",
        "--to",
        "39:1",
    )
    run("lock", sample, *flags, "-o", tmp_path / "out/locked.json")
    made = result("generate", sample, "--recipe", tmp_path / "out/locked.json")
    assert made["cues"][0]["name"] == "kept"
    assert [s["prototype"] for s in within(made, 37, 41).values()].count("carrier") == 1


def test_slips_in_a_region_are_pointed_out(level):
    region = {"name": "a", "from": "13:1", "to": "17:1", "mute": "phrase", "spawns": [{"at": "14:1", "spawn": "gem"}]}
    late, mute = (warning["message"] for warning in level(regions=[region])["warnings"])
    assert "at 26:1 is past the end" in late and "no such rule" in mute


def test_edits_follow_a_new_mix(sample, recipe, tmp_path):
    """The new mix is duller, starts later, repeats bars 5 to 8, and loses bars 29 to 32."""
    cuts = [(0, 8), (4, 28), (32, 53.5)]
    for index, (first, end) in enumerate(cuts):
        sox(SAMPLE, tmp_path / f"{index}.wav", "trim", first * SAMPLE_BAR, f"={end * SAMPLE_BAR}")
    sox(*(tmp_path / f"{index}.wav" for index in range(3)), tmp_path / "new.wav", "treble", -4, "pad", 0.37)
    old = recipe(
        spawns=[{"at": "3:2", "spawn": "gem"}, {"at": "15:2.5", "spawn": "gem"}, {"at": "30:1", "spawn": "gem"}],
        cues=[{"at": 40, "name": "timed"}],
        remove=["phrases@14:1#2"],
        regions=[
            {
                "name": "long",
                "from": "25:1",
                "to": "41:1",
                "rate": [["1:1", 1], ["13:1", 3]],
                "cues": [{"at": "13:1", "name": "drop"}],
            }
        ],
    )
    done = run("remix", sample, tmp_path / "new.wav", "--recipe", old)
    moved = validate(json.loads(done.stdout), "recipe")
    assert [spawn["at"] for spawn in moved["spawns"]] == ["3:2", "19:2.5"]
    assert moved["cues"][0]["at"] == pytest.approx(40.37 + 4 * SAMPLE_BAR, abs=0.005)
    assert moved["remove"] == ["phrases@18:1#2"]
    region = moved["regions"][0]
    assert (region["from"], region["to"], region["cues"][0]["at"], region["rate"][1][0]) == (
        "29:1",
        "41:1",
        "9:1",
        "9:1",
    )
    assert moved["unplaced"] == [{"kind": "spawn", "was_at": "30:1", "item": {"at": "30:1", "spawn": "gem"}}]
    assert 'Lost its place: the spawn "gem" at 30:1' in done.stderr
    assert_fair(result("generate", tmp_path / "new.wav", "--recipe", save(tmp_path / "moved.json", moved)))


@pytest.mark.parametrize(("cuts", "fits"), [([(0, 28), (24, 53.5)], False), ([(4, 28), (28, 53.5)], True)])
def test_a_new_mix_says_when_its_midi_no_longer_fits(cuts, fits, sample, recipe, tmp_path):
    for index, (first, end) in enumerate(cuts):
        sox(SAMPLE, tmp_path / f"{index}.wav", "trim", first * SAMPLE_BAR, f"={end * SAMPLE_BAR}")
    sox(tmp_path / "0.wav", tmp_path / "1.wav", tmp_path / "new.wav")
    notes = run("remix", sample, tmp_path / "new.wav", "--recipe", recipe(midi=str(SAMPLE.with_suffix(".mid")))).stderr
    assert ("The MIDI file no longer fits" not in notes) == fits, notes


def test_another_song_is_no_mix(sample, songs):
    assert "share too little" in refusal("remix", sample, songs["Feelings"][1])
