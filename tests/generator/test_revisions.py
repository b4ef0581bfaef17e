"""A recipe carries the revision of the generator that it was written for, and a level names what it came from."""

import json

import pytest

from tests.release1.cases import unpack_stored
from tests.support import ROOT, SAMPLE, refusal, result, save, validate

MIDI = ROOT / "samples/slipstream.mid"
LOCK = "--from", "9:1", "--to", "11:1"


def recipe_hash(*words):
    return result("generate", *words)["generator"]["recipe"]


def test_naming_the_inherited_revision_or_the_ship_changes_nothing(level):
    assert level(extends="hyperspace@1", generator=1, game="ship") == level(extends="hyperspace@1")
    assert level(generator=2, game="ship")["spawns"] == level()["spawns"]


def test_a_later_revision_is_refused_before_its_unknown_keys(sample, recipe, tmp_path):
    later = recipe(generator=3, novelty=True)
    assert "is written for generator 3, and this build has up to 2; upgrade" in refusal(
        "generate", sample, "--recipe", later
    )
    mine = save(tmp_path / "mine.json", {"extends": later.name, "generator": 1})
    assert f"{later.name}: the recipe is written for generator 3" in refusal("generate", sample, "--recipe", mine)


def test_a_later_version_of_a_built_in_recipe_asks_for_an_upgrade(sample, recipe):
    message = refusal("generate", sample, "--recipe", recipe(extends="harvest@3"))
    assert 'newest is "harvest@2"; if a later release wrote that, upgrade' in message


@pytest.mark.parametrize("value", [0, 1.5, "1", True])
def test_a_revision_is_a_whole_number(sample, recipe, value):
    assert "generator: must be a whole number" in refusal("generate", sample, "--recipe", recipe(generator=value))


def test_an_unknown_game_is_refused(sample, recipe):
    assert 'game: must be "ship"' in refusal("generate", sample, "--recipe", recipe(game="golf"))


@pytest.mark.parametrize("command", ["lock", "remix"])
def test_an_edit_pins_what_a_later_release_could_change(command, sample, tmp_path):
    save(tmp_path / "house.json", {"extends": "harvest"})

    def edit(content, name="first"):
        words = (sample, *LOCK, "--name", name) if command == "lock" else (sample, sample)
        edited = validate(result(command, *words, "--recipe", save(tmp_path / "own.json", content)), "recipe")
        return edited, (edited.get("extends"), edited.get("generator"))

    assert edit({"extends": "harvest"})[1] == ("harvest@2", None)
    assert edit({"extends": "harvest", "generator": 1})[1] == ("harvest@2", 1)
    assert edit(result("recipe", "hyperspace@1"))[1] == (None, None)
    once, pinned = edit({"extends": "house.json"})
    assert pinned == ("house.json", 2)
    assert edit(once, "second")[1] == pinned


def test_a_recipe_without_midi_has_the_hash_that_release_1_gave_it(sample, tmp_path):
    then = json.loads((unpack_stored(tmp_path) / "level.json").read_text())
    assert recipe_hash(sample, "--recipe", "assault@1") == then["generator"]["recipe"]


def test_the_hash_covers_the_midi_files_content_and_not_its_name(sample, recipe, tmp_path):
    renamed, changed = tmp_path / "renamed.mid", tmp_path / "changed.mid"
    renamed.write_bytes(MIDI.read_bytes())
    changed.write_bytes(MIDI.read_bytes() + b"\0")
    with_midi = recipe_hash(sample, "--midi", MIDI)
    assert with_midi == recipe_hash(SAMPLE, "--recipe", recipe(midi=renamed.name))
    assert len({with_midi, recipe_hash(sample), recipe_hash(sample, "--midi", changed)}) == 3
