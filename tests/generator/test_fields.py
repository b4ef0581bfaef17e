"""One table of fields gives the recipe's checks, its schema and its page of the manual."""

import copy
import random
import re

import jsonschema
import pytest

from tests.release1.cases import MIDI, SHAPED
from tests.support import BUILD, ROOT, run, save, schema, tool

SHORT = ROOT / "tests/generator/short.analysis.json"

PLACED = {
    "tempo": {"bpm": 120, "offset": 0.1, "meter": 4},
    "bar_keys": [[2, 5], [4, 1]],
    "cues": [{"at": 2, "name": "go", "duration": "1/2", "properties": {"a": {"curve": [[0, 1]]}}, "only": "easy"}],
    "spawns": [
        {"at": 3, "spawn": "drone", "x": 0.1, "id": "boss", "warning": 2.5, "extra": True},
        {"at": "3:1", "spawn": "bolt", "from": [0.2, 2], "parent": "boss", "movable": True, "cause": {"note": 3}},
    ],
    "formations": {"own": {"line": {"pitch": [0, 1], "hz": [80, 900]}, "lead": {"spawn": {"gem": 2}, "at": "brink"}}},
    "difficulties": {"hard": {"rate": 3, "rules": [{"name": "phrases", "min_gap": "1/2"}]}},
}

VALUES = [None, True, False, 0, 1, -1, 0.5, 5, 1e7, "", "x", "1/2", "3:1", "kick", "pitch", "a@b", [], {}, [0, 1]]
VALUES += [[[1, 0.2], [3, 0.6]], ["gem"], {"intensity": [0, 1]}, {"curve": [[0, 0.5]], "ease": "step"}]

# What only Warpbeat can see, since it depends on other values, on what is extended, or on the track.
RELATIONS = re.compile(
    r'there is no (prototype|path|formation|recipe) "|is missing|needs "|earlier|later than'
    r"|paths\.\S+: (a leg has|must be a start|must be where|must have a leg|must last|must start|stops|give)"
    r"|needs a time from|outside the track|leaves the ship|a shot must|is used twice|the offset"
    r"|cannot (open|read) it|listens to MIDI"
)


def accepted_by_schema(recipe):
    return jsonschema.Draft202012Validator(schema("recipe.schema.json")).is_valid(recipe)


def complaint(recipe, folder):
    """None if the recipe makes a level."""
    done = run("generate", SHORT, "--recipe", save(folder / "recipe.json", recipe), status=(0, 1))
    return done.stderr if done.returncode else None


def test_the_schema_and_the_page_are_those_of_the_table():
    for what, path in (("schema", "schemas/recipe.schema.json"), ("page", "docs/recipe-keys.md")):
        written = tool(BUILD / "recipe-reference", what).decode()
        assert written == (ROOT / path).read_text(), "run make recipe-reference"


@pytest.mark.parametrize(
    ("change", "is_valid"),
    [
        ({"rate": -1}, False),
        ({"rate": {"intensity": [1, 101]}}, False),
        ({"ship": {"radius": 5}}, False),
        ({"difficulties": {"easy": {"spacing": 0.01}}}, False),
        ({"difficulties": {"easy": {"seed": 2}}}, False),
        ({"rules": [{"name": "a", "on": {"kick": True, "snare": True}, "spawn": "gem"}]}, False),
        ({"rules": [{"name": "a", "on": {"midi": {"note": 200}}, "spawn": "gem", "enabled": False}]}, False),
        ({"regions": [{"name": "a", "to": 4, "every": "2:1"}]}, False),
        ({"generator": 0}, False),
        ({"game": "golf"}, False),
        ({"rules": [{"name": "phrases", "enabled": None}]}, True),
        ({"ship": {"radius": None}, "depth": None, "seed": None, "remove": None}, True),
        ({"prototypes": {"gem": {"score": 5}}, "game": "ship", "generator": 1}, True),
    ],
)
def test_the_schema_and_the_checks_agree(change, is_valid, tmp_path):
    recipe = {"extends": "hyperspace@1", **change}
    assert (accepted_by_schema(recipe), complaint(recipe, tmp_path) is None) == (is_valid, is_valid)


def places(value, path=()):
    inside = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, member in inside:
        yield *path, key
        yield from places(member, (*path, key))


@pytest.mark.parametrize("seed", range(3))
def test_they_agree_on_any_one_wrong_value(seed, tmp_path):
    pick, verdicts = random.Random(seed), []
    original = {"extends": "hyperspace@1", **(PLACED, MIDI, {**SHAPED, "regions": SHAPED["regions"][:1]})[seed]}
    assert accepted_by_schema(original) and complaint(original, tmp_path) is None
    for _ in range(120):
        owner = recipe = copy.deepcopy(original)
        *path, last = pick.choice(list(places(recipe)))
        for key in path:
            owner = owner[key]
        owner[last] = pick.choice(VALUES)
        problem = complaint(recipe, tmp_path)
        out_of_order = (
            isinstance(owner, list) and accepted_by_schema(recipe) and "[1]: must be a number" in str(problem)
        )
        if problem is None or not (RELATIONS.search(problem) or out_of_order):
            assert accepted_by_schema(recipe) == (problem is None), (path, last, owner[last], problem)
            verdicts.append(problem is None)
    assert verdicts.count(True) > 10 and verdicts.count(False) > 50
