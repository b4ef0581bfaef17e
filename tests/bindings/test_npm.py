"""The npm package, installed from its archive outside the checkout, in Node.js and in browsers."""

import json
import os
import shutil

import pytest

from tests.examples.readers import VECTORS_PATH, assert_answers, outcomes_of
from tests.library.cases import as_floats, assert_heard_alike
from tests.studio.test_studio import run_suite
from tests.support import BUILD, PROGRAM, ROOT, result, sox

FOLDER = ROOT / "tests/bindings/npm"


@pytest.fixture(scope="module")
def project(version, tmp_path_factory):
    """A game's folder, with the package and this test's scripts in it."""
    folder = tmp_path_factory.mktemp("game")
    shutil.copytree(FOLDER, folder, dirs_exist_ok=True)
    (folder / "package.json").write_text('{"private": true, "type": "module"}')
    (folder / "reader.js").write_text('export * from "warpbeat/play";')
    outcomes_of("npm", "install", "--offline", "--no-audit", "--no-fund", BUILD / f"warpbeat-{version}.tgz", cwd=folder)
    return folder


def test_it_is_under_two_megabytes_unpacked_and_needs_nothing_else(project):
    assert [path.name for path in (project / "node_modules").glob("[!.]*")] == ["warpbeat"]
    files = [path for path in (project / "node_modules/warpbeat").rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 2_000_000
    assert "Rich Felker" in (project / "node_modules/warpbeat/THIRD-PARTY.txt").read_text()  # of musl
    assert not [path for path in files if str(ROOT).encode() in path.read_bytes()]


def test_the_reader_agrees_with_the_vectors_and_with_c(project, damaged):
    assert_answers(outcomes_of("node", ROOT / "tests/examples/answers.js", project / "reader.js", VECTORS_PATH))
    damaged.assert_same(
        outcomes_of("node", ROOT / "tests/examples/outcomes.js", project / "reader.js", *damaged.arguments)
    )


@pytest.mark.parametrize("rate", [44100, 48000])
def test_it_hears_a_real_song_as_the_program_does(rate, project, songs, tmp_path):
    sox(songs["Feelings"][0], "-r", rate, "-e", "float", tmp_path / "song.wav", "gain", -1)
    floats = as_floats(tmp_path / "song.wav", tmp_path / "song.f32")
    analysis = json.loads(outcomes_of("node", "analyze.js", floats, rate, cwd=project))
    assert_heard_alike(analysis, result("analyze", tmp_path / "song.wav"))


def test_running_out_of_memory_is_an_error(project, song):
    """The module starts with 256 pages, which are 16 MiB."""
    assert outcomes_of("node", "--wasm-max-mem-pages=256", "starve.js", song[0], cwd=project) == "OUT_OF_MEMORY\n1\n"


def test_the_calls_in_node(project, cases, clip, tmp_path):
    files = {"CASES": str(cases), "CLIP": str(as_floats(clip, tmp_path / "clip.f32")), "PROGRAM": str(PROGRAM)}
    printed = outcomes_of("node", "--test-reporter=tap", "calls.test.js", cwd=project, env={**os.environ, **files})
    assert "\nok 1" in printed and "\n# fail 0" in printed


def test_the_readmes_first_example_runs_as_a_one_line_program(project):
    script = (project / "node_modules/warpbeat/README.md").read_text().split("```js\n")[1].split("```")[0]
    music = "const left = Float32Array.from({length: 480000}, (_, i) => Math.sin(i / 30) / (1 + (i % 24000) / 300));"
    music += "const right = left;"
    printed = outcomes_of(
        "node", "--input-type=module", "-e", f"{music}{script}console.log(level.difficulty)", cwd=project
    )
    assert printed == "hard\n"


@pytest.mark.parametrize("flags", [["--module", "nodenext"], ["--module", "esnext", "--moduleResolution", "bundler"]])
def test_its_types_take_a_game_and_refuse_its_mistakes(flags, project):
    compiler = ROOT / "node_modules/.bin/tsc", "--strict", "--noEmit", "--target", "es2022"
    assert outcomes_of(*compiler, *flags, "typed.ts", cwd=project) == ""


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_the_example_page_plays_a_dropped_song(browser, project, clip, request, monkeypatch, tmp_path):
    if browser == "firefox":
        request.getfixturevalue("sound_card")
    monkeypatch.setenv("PACKAGE", str(project / "node_modules/warpbeat"))
    monkeypatch.setenv("CLIP", str(clip))
    run_suite(ROOT / "tests/bindings/page.test.js", browser, tmp_path)
