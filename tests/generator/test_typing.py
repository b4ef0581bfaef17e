"""Recipes and flags as people really type them."""

import json

import pytest

from tests.support import refusal, result, run, save, validate


def messages(level):
    return " ".join(warning["message"] for warning in level["warnings"])


@pytest.mark.parametrize(
    "content",
    [
        {"cues": [{"at": "1:30", "name": "x"}]},
        {"regions": [{"name": "x", "from": "1:30"}]},
        {"density": [[0, 1], ["1:30", 0.5]]},
        {"difficulties": {"normal": {"spawns": [{"at": "1:30", "spawn": "gem"}]}}},
    ],
)
def test_a_time_that_looks_like_a_clock_is_pointed_out(content, level):
    said = messages(level(**content))
    assert '"1:30" is read as beat 30 of bar 1, which is 13.2 s. For minutes and seconds, write "1m30s".' in said


def test_only_a_doubtful_time_is_pointed_out(level):
    assert 'write "1m3s"' in messages(level(cues=[{"at": "1:03", "name": "x"}]))
    assert not messages(level(cues=[{"at": "1:4.5", "name": "1:30", "note": "1:30", "properties": {"at": "1:30"}}]))


def test_a_script_is_told_of_such_a_time_once(level, tmp_path):
    (tmp_path / "s.lua").write_text('for i = 1, 3 do\n cue("x", {at = "1:30"})\nend\ncue("y", {at = "1m30s"})')
    made = level(script="s.lua")
    assert messages(made).count('Line 2 of the script: "1:30" is read as') == 1
    assert made["cues"][-1]["time"] == 90


def test_a_flag_is_told_of_such_a_time(sample):
    assert '"1:30" is read as beat 30' in run("lock", sample, "--from", 5, "--to", "1:30").stderr
    clock = run("lock", sample, "--from", "0m5s", "--to", "1m30s")
    assert not clock.stderr and clock.stdout == run("lock", sample, "--from", 5, "--to", 90).stdout


@pytest.mark.parametrize(
    ("text", "seconds"), [("1m30s", 90), ("1m30", 90), ("1m", 60), ("12.5s", 12.5), ("0m2.25s", 2.25)]
)
def test_clock_time(text, seconds, level):
    cues = validate({"cues": [{"at": text, "name": "x", "duration": "2s"}]}, "recipe")["cues"]
    assert level(cues=cues)["cues"] == [{"name": "x", "time": seconds, "duration": 2}]


@pytest.mark.parametrize("text", ["1m30x", "m30s", "1s30", "1ms", "1m30ss"])
def test_a_broken_clock_time_is_refused(text, sample, recipe):
    assert '"1m30s"' in refusal("generate", sample, "--recipe", recipe(cues=[{"at": text, "name": "x"}]))


def test_a_recipe_that_forgot_extends_is_told_so(sample, tmp_path):
    assert 'lacks "extends"' in run("generate", sample, "--recipe", save(tmp_path / "r.json", {"seed": 5})).stderr
    cued = save(tmp_path / "cued.json", {"cues": [{"at": 1, "name": "x"}]})
    assert not run("generate", sample, "--recipe", cued).stderr


def test_names_match_in_any_case(sample, recipe):
    def made(spell):
        rule = {"name": "mine", "on": spell("kick"), "spawn": spell("gem"), "place": spell("zigzag"), "rate": 1}
        region = {"name": "r", "section": spell("drop"), "only": spell("hard"), "mute": spell("tones")}
        path = recipe(extends=spell("harvest"), regions=[region], difficulties={spell("hard"): {"rules": [rule]}})
        level = result("generate", sample, "--recipe", path, "--difficulty", spell("hard"))
        return level["spawns"], level["warnings"], level["difficulty"]

    assert made(str.upper) == made(str.title) == made(str)
    assert run("recipe", "ASSAULT@1").stdout == run("recipe", "assault@1").stdout


def test_a_file_of_ones_own_wins_over_a_built_in_name_in_another_case(sample, tmp_path):
    save(tmp_path / "Harvest", {"cues": [{"at": 1, "name": "mine"}]})
    assert result("generate", sample, "--recipe", "Harvest", cwd=tmp_path)["spawns"] == []


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "latin-1"])
def test_a_file_that_is_not_utf8_is_told_so(encoding, sample, tmp_path):
    path = tmp_path / "file.json"
    path.write_bytes('{"extends": "harvest", "note": "café"}'.encode(encoding))
    for words in (("generate", sample, "--recipe", path), ("generate", path), ("check", path)):
        assert "is not UTF-8" in refusal(*words)


def test_a_script_that_is_not_utf8_is_told_so(sample, tmp_path):
    (tmp_path / "s.lua").write_bytes("cue('x')".encode("utf-16"))
    assert "is not UTF-8" in refusal("generate", sample, "--script", tmp_path / "s.lua")


def test_a_key_is_suggested_only_when_it_is_near(sample, recipe):
    assert "did you mean" not in refusal("generate", sample, "--recipe", recipe(duration=3))
    assert 'did you mean "seed"' in refusal("generate", sample, "--recipe", recipe(Seed=3))
    assert "did you mean" not in refusal("generate", sample, "--banana", status=2)
    assert "it may be easy, normal, hard or expert" in refusal("generate", sample, "--difficulty", "insane", status=2)


def test_exactly_4096_regions_are_allowed(sample, recipe):
    def regions(count):
        return recipe(regions=[{"name": "r", "from": 0, "to": 0.02, "repeat": count - 1}, {"name": "last"}])

    assert len(json.loads(run("generate", sample, "--recipe", regions(4096)).stdout)["regions"]) == 4096
    assert "limit of 4096" in refusal("generate", sample, "--recipe", regions(4097))
