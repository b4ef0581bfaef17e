"""From the same analysis, the @1 recipes give release 1's spawns and route."""

import json

import pytest

from tests.release1.cases import DATA, RECIPES, cases, digest
from tests.support import result

PINS = json.loads((DATA / "pins.json").read_text())


@pytest.fixture(scope="module")
def levels(tmp_path_factory):
    return {case: result("generate", *words) for case, words in cases(tmp_path_factory.mktemp("pins")).items()}


def test_every_pinned_level_is_as_it_was(levels):
    assert {case: digest(level) for case, level in levels.items()} == PINS


@pytest.mark.parametrize("name", RECIPES)
def test_the_pins_reach_every_formation(levels, name):
    played = set(result("recipe", name)["rules"][-1]["formations"])
    reached = {
        spawn["cause"].get("formation") for case, level in levels.items() if name in case for spawn in level["spawns"]
    }
    assert len(played) >= 7
    assert played <= reached


def test_each_pinned_edit_changes_its_level():
    assert len(set(PINS.values())) == len(PINS)
