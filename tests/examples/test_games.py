"""The installed library and the example games, against a live server and a bundle."""

import json
import os
import re
import subprocess

import numpy as np
import pytest

from tests.examples.readers import VECTORS, godot
from tests.http.client import Server
from tests.support import RATE, ROOT, compile_against, fast_sound_card, read_sound, run, save, tool

CUED = {"extends": "hyperspace", "cues": [{"at": 3, "name": "alarm"}]}


@pytest.fixture(scope="module")
def c_game(installed, tmp_path_factory):
    program = tmp_path_factory.mktemp("game") / "game"
    sources = (installed / "share/warpbeat/examples/c").glob("*.c")
    return compile_against(installed, "cc", sources, program, "warpbeat-level", "libcurl", "sdl2", "vorbisfile")


def run_c_game(c_game, folder, *words):
    """What it plays is left in the folder."""
    environment = {**os.environ, **fast_sound_card(folder / "played.raw")}
    return subprocess.run([c_game, *words], env=environment, capture_output=True, text=True, timeout=120)


def assert_played(folder, ogg, laps=1):
    played = np.fromfile(folder / "played.raw", "<i2").reshape(-1, 2).mean(axis=1) / 32768
    wanted = np.tile(read_sound(ogg), laps)
    # The device plays silence until the game starts it, and does so in whole buffers.
    played = played[np.flatnonzero(played)[0] // 1024 * 1024 :][: len(wanted)]
    assert len(played) == len(wanted) == 8 * RATE * laps and np.corrcoef(played, wanted)[0, 1] > 0.999


@pytest.mark.parametrize("engine", ["c", "godot"])
def test_a_game_fetches_keeps_and_survives_the_service(engine, c_game, clip, tmp_path):
    def play(url=None):
        if engine == "c":
            words = [tmp_path / "copy", url] if url else [tmp_path / "bundle/stage/normal.json"]
            done = run_c_game(c_game, tmp_path, *words)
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
    assert play() == play(url) == ("from disk", second, 1)
    if engine == "c":
        assert_played(tmp_path, tmp_path / "bundle/stage/audio.ogg")


def test_the_c_game_fetches_the_audio_that_an_older_cache_lacks(c_game, clip, tmp_path):
    with Server(tmp_path) as server:
        url = f"{server.url}/v1/levels/stage/timeline"
        server.publish("stage", track=server.add(clip.read_bytes()))
        run_c_game(c_game, tmp_path, tmp_path / "copy", url)
        whole = (tmp_path / "copy").read_bytes()
        (tmp_path / "copy").write_bytes(whole.split(b"\0")[0])
        assert "fetched" in run_c_game(c_game, tmp_path, tmp_path / "copy", url).stderr
        assert (tmp_path / "copy").read_bytes() == whole


def play_bundled(engine, c_game, clip, tmp_path, *flags):
    """What the game prints, and the level that it played."""
    run("export", clip, *flags, "--difficulty", "normal", "--bundle", tmp_path / "bundle")
    path = tmp_path / "bundle/clip/normal.json"
    if engine == "c":
        return run_c_game(c_game, tmp_path, path).stdout, json.loads(path.read_text())
    done = godot(tmp_path, "--silent", f"--bundle={tmp_path}/bundle", "--level=clip")
    assert "SCRIPT ERROR" not in done.stderr
    return done.stdout, json.loads(path.read_text())


@pytest.mark.parametrize("engine", ["c", "godot"])
def test_a_game_plays_a_loop_across_its_seam(engine, c_game, clip, tmp_path):
    printed, level = play_bundled(engine, c_game, clip, tmp_path, "--loop")
    spawned = re.findall(r"^spawn (.*)", printed, re.MULTILINE)
    duration, frame = level["track"]["duration"], 1 / 60
    assert level["spawns"][0]["appear"] < 0
    if engine == "c":
        assert_played(tmp_path, tmp_path / "bundle/clip/audio.ogg", laps=2)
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


def test_the_library_links_statically_into_cpp_with_jansson_alone(installed, tmp_path):
    (tmp_path / "game.cpp").write_text(
        "#include <warpbeat-level.h>\n#include <cstdio>\n#include <string>\n"
        'extern "C" void wb_error_set() {} // the game may have names that the library uses inside\n'
        "int main(int, char **words) { char why[200]; std::string text = words[1];\n"
        "wb_level *level = wb_level_load(text.data(), text.size(), why, sizeof why);\n"
        "std::puts(level ? wb_level_about(level)->title : why); wb_level_free(level); }\n"
    )
    game = compile_against(installed, "c++", [tmp_path / "game.cpp"], tmp_path / "game", "warpbeat-level", static=True)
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
