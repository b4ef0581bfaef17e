"""libwarpbeat as `make install` leaves it, against the program."""

import json
import os
import re
import subprocess

import numpy as np
import pytest

from tests.generator.judge import assert_fair
from tests.library.cases import PLACED, Driver, as_floats, assert_heard_alike
from tests.support import RATE, ROOT, SAMPLE, SAMPLE_BAR, compile_against, read_sound, result, sox, tool, write_floats


@pytest.fixture(scope="module")
def driver(installed, tmp_path_factory):
    program = tmp_path_factory.mktemp("driver") / "driver"
    return Driver(compile_against(installed, "cc", [ROOT / "tests/library/driver.c"], program, "warpbeat"))


@pytest.fixture
def hear(driver, tmp_path):
    """The library's analysis of an array with a column for each channel."""

    def analyze(samples, **settings):
        frames = np.asarray(samples, "<f4").reshape(len(samples), -1)
        frames.tofile(tmp_path / "frames")
        words = "analyze", tmp_path / "frames", tmp_path / "heard.json"
        return json.loads(driver.result(*words, channels=frames.shape[1], **settings))

    return analyze


def test_its_levels_are_the_programs_byte_for_byte(driver, cases, tmp_path):
    driver.assert_same_levels(cases, tmp_path)


def test_a_recipe_may_be_its_json(driver, cases, tmp_path):
    recipe = "\ufeff\r\n" + json.dumps(PLACED)
    made = driver.result("generate", "sample.json", tmp_path / "level", "drums.json", recipe=recipe, cwd=cases)
    assert made == (cases / json.loads((cases / "cases.json").read_text())[-1]["level"]).read_bytes()


def test_a_locale_with_a_decimal_comma_changes_nothing(driver, cases, tmp_path):
    tool("localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8")
    environment = {**os.environ, "LOCPATH": str(tmp_path), "ASAN_OPTIONS": "detect_leaks=0"}  # glibc keeps locales
    driver.assert_same_levels(cases, tmp_path, slice(-4, None), locale="de_DE.UTF-8", env=environment)


@pytest.mark.parametrize(("rate", "channels"), [(44100, 2), (48000, 2), (22050, 1), (96000, 6)])
def test_it_hears_a_real_song_as_the_program_does(rate, channels, driver, songs, tmp_path):
    track = tmp_path / "song.wav"
    sox(songs["Feelings"][0], "-r", rate, "-c", channels, "-e", "float", track, "trim", 0, 70, "gain", -1)
    words = "analyze", as_floats(track, tmp_path / "frames"), tmp_path / "heard.json"
    alone = driver.result(*words, rate=rate, channels=channels)
    assert_heard_alike(json.loads(alone), result("analyze", track))
    assert driver.result(*words, rate=rate, channels=channels, threads=5) == alone


def test_the_program_makes_the_same_fair_level_from_its_analysis(hear, driver, tmp_path):
    sound = read_sound(SAMPLE)[round(12 * SAMPLE_BAR * RATE) : round(16 * SAMPLE_BAR * RATE)]
    analysis = hear(sound, loop=1, title="Été\x01")
    assert analysis["track"]["title"] == "Été"
    level = json.loads(driver.result("generate", tmp_path / "heard.json", tmp_path / "level.json"))
    assert level == result("generate", tmp_path / "heard.json") and level["loop"]
    assert_fair(level)


def test_a_track_has_an_id_of_its_own_unless_it_is_given_one(hear, clip):
    sound = read_sound(clip)
    ids = [hear(each)["track"]["id"] for each in (sound, sound, sound[:-1], sound * 0.5)]
    assert ids[0] == ids[1] and len(set(ids)) == 3 and re.fullmatch("[0-9a-f]{64}", ids[0])
    assert hear(sound, id="my song")["track"]["id"] == "my song"


def test_wild_samples_and_opposite_phases_are_dealt_with_as_in_the_program(hear, clip, tmp_path):
    sound = read_sound(clip).copy()
    sound[[1000, 2000, 3000]] = np.nan, np.inf, 1e30
    frames = np.stack([sound, -sound], axis=1)
    found, wanted = hear(frames), result("analyze", write_floats(tmp_path / "opposed.wav", frames))
    assert_heard_alike(found, wanted)
    assert found["warnings"] == wanted["warnings"] and "opposite phase" in found["warnings"][0]


@pytest.mark.parametrize("rate", [8000, 44100, 44101, 384000])
def test_any_length_keeps_its_duration(rate, hear):
    for frames in (1, 4096, 8 * rate, 8 * rate + 1):
        assert hear(np.zeros(frames), rate=rate)["track"]["duration"] == pytest.approx(frames / rate, abs=1 / RATE)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"recipe": "harvst"}, 'did you mean "harvest"'),
        ({"recipe": ""}, "the recipe is empty"),
        ({"recipe": '{"extends": "keys",}'}, "the recipe: line 1, column 20: not valid JSON"),
        ({"recipe": '{"extends": "keys", "rat": 3}'}, 'did you mean "rate"'),
        ({"recipe": '{"extends": "drums.json"}'}, '"drums.json" is not among the files'),
        ({"recipe": '{"extends": "harvest", "midi": "slipstream.mid"}'}, '"slipstream.mid" is not among the files'),
        ({"recipe": '{"extends": "harvest", "script": "helix.lua"}'}, "the library runs no scripts"),
        ({"difficulty": "hrad"}, 'did you mean "hard"'),
        ({"seed": 2**32}, "the seed must be"),
        ({"seed": -2}, "the seed must be"),
        ({"bpm": "nan"}, "the BPM must be"),
        ({"offset": "nan"}, "the offset must be"),
        ({"meter": 13}, "the meter must be"),
        ({"loop": 1}, "hearing a loop needs the audio"),
    ],
)
def test_bad_options_are_named(settings, said, driver, cases, tmp_path):
    done = driver.run("generate", "sample.json", tmp_path / "level", cwd=cases, **settings)
    assert done.returncode == 1 and done.stderr.startswith("1 ") and said in done.stderr


@pytest.mark.parametrize(
    ("verb", "settings", "said"),
    [
        ("generate", {}, "the analysis: is a warpbeat.level file, not a warpbeat.analysis file"),
        ("analyze", {"rate": 44}, "the track: has a sample rate of 44 Hz"),
        ("analyze", {"channels": 9}, "the track: has 9 channels"),
        ("analyze", {"channels": 0}, "the track: has no channels"),
        ("analyze", {"id": "x" * 65}, "at most 64 bytes"),
    ],
)
def test_bad_input_is_named(verb, settings, said, driver, cases, tmp_path):
    done = driver.run(verb, cases / "level0.json", tmp_path / "out", **settings)
    assert done.returncode == 1 and said in done.stderr


def test_it_shows_its_header_and_needs_only_the_c_library(installed):
    library, header = installed / "lib/libwarpbeat.so", (installed / "include/warpbeat.h").read_text()
    exported = set(re.findall(r" [TDB] (\w+)", tool("nm", "-D", library).decode()))
    assert exported == set(re.findall(r"^(?!static|typedef)\w.*\b(warpbeat_\w+)\(", header, re.MULTILINE))
    needed = re.findall(r"NEEDED.*\[lib(\w+)", tool("readelf", "-d", library).decode())
    assert set(needed) - {"asan", "ubsan", "tsan"} == {"m", "c"}
    inside = tool("nm", installed / "lib/libwarpbeat.a").decode()
    assert "kiss_fft" in inside and not re.search("fftw|soxr|nettle", inside)
    notices = (installed / "share/warpbeat/THIRD-PARTY.txt").read_text()
    assert notices.count("Redistribution and use") == 3 and "General Public" not in notices


def test_the_example_links_both_libraries_statically(installed, tmp_path):
    source = [installed / "share/warpbeat/examples/library/make_level.c"]
    packages = "warpbeat", "warpbeat-level", "vorbisfile"
    program = compile_against(installed, "cc", source, tmp_path / "make_level", *packages, static=True)
    assert b"libwarpbeat" not in tool("readelf", "-d", program)
    done = subprocess.run([program, SAMPLE, "keys", "hard"], capture_output=True, text=True, check=True)
    level = json.loads(done.stdout)
    assert (level["game"], level["difficulty"]) == ("keys", "hard")
    assert f"132 BPM, {len(level['spawns'])} spawns" in done.stderr
