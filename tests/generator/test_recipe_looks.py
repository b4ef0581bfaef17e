"""The look that a recipe chooses, through layers, edits and levels."""

import json

import pytest

from tests.support import refusal, run, save, validate


@pytest.mark.parametrize("game", ["hyperspace", "keys", "events"])
def test_a_level_carries_a_built_in_look_and_is_otherwise_the_same(game, level):
    plain = level(extends=game)
    assert "look" not in plain
    assert validate(level(extends=game, look="canyon"), "level") == plain | {"look": "canyon"}
    assert level(extends=game, look="not/there.glsl") == plain


def test_a_look_is_inherited_replaced_or_taken_away(level, recipe):
    base = recipe(look="canyon").name
    assert level(extends=base)["look"] == "canyon"
    assert "look" not in level(extends=base, look="mine.json")
    assert "look" not in level(extends=base, look=None)


@pytest.mark.parametrize("look", ["", "canyn", "../up", "mine.frag", "two words", "a" * 65, 3])
def test_a_look_that_is_neither_a_name_nor_a_file_is_refused(look, sample, recipe):
    assert "look: must be" in refusal("generate", sample, "--recipe", recipe(look=look))


@pytest.mark.parametrize(("look", "moved"), [("mine.GLSL", "../mine.GLSL"), ("canyon", "canyon")])
def test_a_file_is_followed_to_where_the_recipe_is_rewritten(look, moved, sample, recipe, tmp_path):
    (tmp_path / look).write_text("")
    (tmp_path / "out").mkdir()
    for words in (
        ("lock", sample, "--from", 1, "--to", 9),
        ("edit", sample, "switch", "keys"),
        ("remix", sample, sample),
    ):
        run(*words, "--recipe", recipe(look=look), "-o", tmp_path / "out/new.json")
        assert json.loads((tmp_path / "out/new.json").read_text())["look"] == moved


def test_a_level_still_opens_whatever_it_holds_under_that_key(level, tmp_path):
    made = level()
    expected = run("check", save(tmp_path / "level.json", made)).stdout
    for look in ("../mine.json", 3, {"a": 1}):
        assert run("check", save(tmp_path / "level.json", made | {"look": look})).stdout == expected
