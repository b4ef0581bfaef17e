"""The installed library and the example games, against a live server and a bundle."""

import json
import os
import re
import shutil
import subprocess

import numpy as np
import pytest

from tests.generator.judge import position, ship_x
from tests.http.client import Server
from tests.support import ROOT, compile_against, run, save, tool

VECTORS = json.loads((ROOT / "examples/vectors.json").read_text())["sets"]
CUED = {"extends": "hyperspace", "cues": [{"at": 3, "name": "alarm"}]}


def godot(folder, *words):
    """A copy of the project, since Godot writes into it."""
    shutil.copytree(ROOT / "examples", folder / "examples", dirs_exist_ok=True)
    environment = {**os.environ, "HOME": str(folder), "XDG_DATA_HOME": str(folder / "home")}
    words = ["godot3-server", "--path", folder / "examples/godot", *words]
    return subprocess.run(words, env=environment, capture_output=True, text=True, timeout=120)


def assert_close(found, wanted):
    if isinstance(wanted, dict):
        assert found.keys() == wanted.keys()
        found, wanted = [found[key] for key in wanted], list(wanted.values())
    if isinstance(wanted, list):
        for pair in zip(found, wanted, strict=True):
            assert_close(*pair)
    else:
        assert found == pytest.approx(wanted, abs=1e-4)


@pytest.mark.parametrize("reader", ["godot", "javascript"])
def test_a_reader_agrees_with_the_vectors(reader, tmp_path):
    if reader == "godot":
        printed = godot(tmp_path, "--script", ROOT / "tests/examples/answers.gd").stdout
    else:
        printed = tool("node", "tests/examples/answers.js", cwd=ROOT).decode()
    wanted = [{key: value for key, value in each.items() if key != "level"} for each in VECTORS]
    assert_close(json.loads(re.search(r"^\[.*", printed, re.MULTILINE)[0]), wanted)


def test_the_vectors_agree_with_the_tests_own_judge():
    level, moments = VECTORS[0]["level"], VECTORS[0]["moments"]
    for each in VECTORS[0]["positions"]:
        assert_close(list(position(level, level["spawns"][each["spawn"]], each["time"])[0]), [each["x"], each["y"]])
    assert np.allclose(ship_x(level, [each["time"] for each in moments]), [each["route"] for each in moments])


@pytest.fixture(scope="module")
def c_game(installed, tmp_path_factory):
    program = tmp_path_factory.mktemp("game") / "game"
    return compile_against(installed, "cc", ROOT / "examples/c/game.c", program, "libcurl")


@pytest.mark.parametrize("engine", ["c", "godot"])
def test_a_game_fetches_keeps_and_survives_the_service(engine, c_game, clip, tmp_path):
    def play(url=None):
        if engine == "c":
            words = [tmp_path / "copy", url] if url else [tmp_path / "bundle/stage/normal.json"]
            done = subprocess.run([c_game, *words], capture_output=True, text=True)
        else:
            words = [f"--url={url}"] if url else [f"--bundle={tmp_path}/bundle", "--level=stage"]
            done = godot(tmp_path, "--silent", *words)
            assert "SCRIPT ERROR" not in done.stderr
            assert "audio 8.0" in done.stdout or "no level" in done.stderr
        outcome = re.search("fetched|unchanged|from disk|no level", done.stderr)[0]
        return outcome, re.findall(r"^spawn (.*)", done.stdout, re.MULTILINE), done.stdout.count("cue alarm")

    def published():
        return [spawn["id"] for spawn in server.json("GET", "/v1/levels/stage/timeline")["spawns"]]

    with Server(tmp_path) as server:
        url, track = f"{server.url}/v1/levels/stage/timeline", server.add(clip.read_bytes())
        assert play(url) == ("no level", [], 0)
        server.publish("stage", track=track, recipe=CUED)
        first = published()
        assert (play(url), play(url)) == (("fetched", first, 1), ("unchanged", first, 1))
        server.publish("stage", track=track, recipe={**CUED, "density": 2})
        second = published()
        assert first and second != first
        assert play(url) == ("fetched", second, 1)
        run("export", url, "--bundle", tmp_path / "bundle")
    assert play(url) == play() == ("from disk", second, 1)


def play_bundled(engine, c_game, clip, tmp_path, *flags):
    """What the game prints, and the level that it played."""
    run("export", clip, *flags, "--difficulty", "normal", "--bundle", tmp_path / "bundle")
    path = tmp_path / "bundle/clip/normal.json"
    if engine == "c":
        return tool(c_game, path).decode(), json.loads(path.read_text())
    done = godot(tmp_path, "--silent", f"--bundle={tmp_path}/bundle", "--level=clip")
    assert "SCRIPT ERROR" not in done.stderr
    return done.stdout, json.loads(path.read_text())


@pytest.mark.parametrize("engine", ["c", "godot"])
def test_a_game_plays_a_loop_across_its_seam(engine, c_game, clip, tmp_path):
    printed, level = play_bundled(engine, c_game, clip, tmp_path, "--loop")
    spawned = re.findall(r"^spawn (.*)", printed, re.MULTILINE)
    duration, frame = level["track"]["duration"], 1 / 60
    assert level["spawns"][0]["appear"] < 0
    for spawn in level["spawns"]:
        if spawn["appear"] < -frame:  # it enters for a third lap before the second ends
            assert spawned.count(spawn["id"]) == 3
        elif frame < spawn["appear"] and spawn["leave"] < duration:
            assert spawned.count(spawn["id"]) == 2


@pytest.mark.parametrize("engine", ["c", "godot"])
@pytest.mark.parametrize("game", ["keys", "events"])
def test_a_game_gets_every_note_and_cue(engine, game, c_game, clip, tmp_path):
    printed, level = play_bundled(engine, c_game, clip, tmp_path, "--recipe", game)
    assert re.findall(r"^spawn (.*)", printed, re.MULTILINE) == [note["id"] for note in level["spawns"]]
    cues = [cue["name"] for cue in level["cues"] if cue["time"] < level["track"]["duration"] - 1 / 30]
    assert re.findall(r"^cue (\w+)", printed, re.MULTILINE)[: len(cues)] == cues
    assert level["spawns"] or cues
    if engine == "c":
        assert re.findall(r"^press lane (\d)", printed, re.MULTILINE) == [str(note["lane"]) for note in level["spawns"]]


def test_the_c_game_draws_each_lap_alike(c_game, tmp_path):
    printed = tool(c_game, save(tmp_path / "loop.json", VECTORS[2]["level"])).decode()
    drawn = re.findall(r"^draw .*", printed, re.MULTILINE)
    half = len(drawn) // 2
    assert half > 4 and sorted(drawn[:half]) == sorted(drawn[half:])


@pytest.mark.parametrize("reader", ["godot", "javascript"])
def test_a_reader_refuses_what_it_cannot_play(reader, tmp_path):
    loop, chart = VECTORS[2]["level"], VECTORS[3]["level"]
    changes = [{}, {"version": 3}, {"game": "keys"}, {"track": {"duration": 0}}, {"version": 1, "game": "keys"}]
    changes += [{"game": "chess"}, {"game": "events"}]
    faults = [{"lane": 5}, {"lane": "1"}, {"duration": -1}, {"duration": 1, "leave": 3.5}]
    charts = [{**chart, "spawns": [{**chart["spawns"][0], **fault}]} for fault in faults]
    levels = save(tmp_path / "levels.json", [{**loop, **change} for change in changes] + charts)
    if reader == "godot":
        printed = godot(tmp_path, "--script", ROOT / "tests/examples/outcomes.gd", f"--levels={levels}").stdout
    else:
        printed = tool("node", "tests/examples/outcomes.js", levels, cwd=ROOT).decode()
    assert re.findall(r"^outcome: (.*)", printed, re.MULTILINE) == [
        "loops",
        "the level has version 3, and this reader knows up to 2",
        "lanes must be a whole number from 2 to 8",
        "the track is too short to loop",
        "plays once",
        'the level is for the game "chess", and this reader knows only "ship", "keys" and "events"',
        "spawns must be empty, since a level of events has only cues",
        "spawns[0].lane must be a whole number from 0 to 4",
        "spawns[0].lane must be a whole number from 0 to 4",
        "spawns[0].duration must not be negative",
        "spawns[0] must not leave before its hold ends",
    ]


def test_the_library_links_statically_into_cpp_with_jansson_alone(installed, tmp_path):
    (tmp_path / "game.cpp").write_text(
        "#include <warpbeat-level.h>\n#include <cstdio>\n#include <string>\n"
        'extern "C" void wb_error_set() {} // the game may have names that the library uses inside\n'
        "int main(int, char **words) { char why[200]; std::string text = words[1];\n"
        "wb_level *level = wb_level_load(text.data(), text.size(), why, sizeof why);\n"
        "std::puts(level ? wb_level_about(level)->title : why); wb_level_free(level); }\n"
    )
    game = compile_against(installed, "c++", tmp_path / "game.cpp", tmp_path / "game", static=True)
    assert b"warpbeat" not in tool("readelf", "-d", game).replace(str(installed).encode(), b"")
    assert tool(game, json.dumps(VECTORS[0]["level"])) == b"Vectors\n"
    assert b"version 3" in tool(game, json.dumps({**VECTORS[0]["level"], "version": 3}))


def test_the_library_shows_its_header_and_no_more(installed):
    library, header = installed / "lib/libwarpbeat-level.so", (installed / "include/warpbeat-level.h").read_text()
    exported = set(re.findall(r" [TDB] (\w+)", tool("nm", "-D", library).decode()))
    assert exported == set(re.findall(r"(wb_\w+)\(", header))
    needed = re.findall(r"NEEDED.*\[lib(\w+)", tool("readelf", "-d", library).decode())
    assert set(needed) - {"asan", "ubsan"} <= {"jansson", "m", "c"}


def test_the_viewer_reads_levels_through_that_header():
    assert not [path.name for path in (ROOT / "viewer").rglob("*.[ch]") if "level->" in path.read_text()]
