"""The Unity package, unpacked outside the checkout, under dotnet and under Mono. Unity and Godot are not run."""

import json
import os
import re
import shutil
import tarfile

import pytest

from tests.examples.readers import VECTORS_PATH, assert_answers, outcomes_of
from tests.library.cases import as_floats, assert_heard_alike
from tests.support import BUILD, ROOT, tool

SOURCES = ROOT / "tests/bindings/csharp"


@pytest.fixture(scope="module")
def package(version, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unity")
    with tarfile.open(BUILD / f"com.warpbeat.unity-{version}.tgz") as archive:
        archive.extractall(folder)
    return folder / "package"


def build_with_dotnet(package, folder):
    outcomes_of(ROOT / "scripts/build-csharp", package, folder)
    return [os.environ["DOTNET"], folder / "bin/Checks/release/Checks.dll"]


def build_with_mono(package, folder):
    def compile_to(name, *sources):
        references = [f"-r:{path}" for path in folder.glob("*.dll")]
        kind = "exe" if name.endswith("exe") else "library"
        outcomes_of(
            "mcs", "-warnaserror", "-optimize", f"-target:{kind}", f"-out:{folder / name}", *references, *sources
        )

    compile_to("Warpbeat.Runtime.dll", *package.glob("Runtime/**/*.cs"))
    compile_to("UnityEngine.dll", *SOURCES.glob("Engine/*.cs"))
    compile_to("Warpbeat.Unity.dll", *package.glob("Unity/*.cs"))
    compile_to("Checks.exe", *SOURCES.glob("Checks/*.cs"), package / "Runtime/Reader/JsonParser.cs")
    return ["mono", folder / "Checks.exe"]


@pytest.fixture(scope="module", params=[build_with_dotnet, build_with_mono], ids=["dotnet", "mono"])
def checks(request, package, tmp_path_factory):
    """Runs a job of Checks/Program.cs. Only those that say so can find the native library."""
    command = request.param(package, tmp_path_factory.mktemp("csharp"))

    def run(*words, native=False):
        paths = {"LD_LIBRARY_PATH": str(package / "Plugins/Linux")} if native else {}
        return outcomes_of(*command, *words, env={**os.environ, "LC_ALL": "C.UTF-8", **paths})

    return run


def test_the_reader_agrees_with_the_vectors(checks):
    assert_answers(checks("answers", VECTORS_PATH))


def test_the_reader_refuses_just_what_the_c_one_does(checks, damaged):
    damaged.assert_same(checks("outcomes", *damaged.arguments))


def level_of(cases, analysis, recipe):
    listed = json.loads((cases / "cases.json").read_text())
    return (
        cases
        / [case for case in listed if (case["analysis"], case["options"].get("recipe")) == (analysis, recipe)][-1][
            "level"
        ]
    )


LEVELS = [("song.json", "assault"), ("song.json", "keys"), ("loop.json", "hyperspace")]


@pytest.mark.parametrize("level", LEVELS, ids=str)
@pytest.mark.parametrize("job", ["player", "allocations"])
def test_the_component_plays_on_the_audio_clock_and_allocates_nothing(job, level, checks, cases):
    assert checks(job, level_of(cases, *level)) == ""


def test_the_component_plays_its_own_file(checks, cases):
    assert checks("first-frame", level_of(cases, *LEVELS[0])) == ""


def test_the_bindings_levels_are_the_programs(checks, cases):
    assert int(checks("levels", cases, native=True)) == len(json.loads((cases / "cases.json").read_text()))


def test_the_binding_hears_a_real_song_on_dotnets_threads(checks, song):
    analysis = json.loads(checks("analyze", song[0], native=True))
    assert_heard_alike(analysis, json.loads(song[1].read_text()))
    assert analysis["track"]["title"] == "Été ♪"


@pytest.mark.parametrize("job", ["failures", "clip"])
def test_the_binding_fails_cancels_and_takes_a_clip(job, checks, clip, tmp_path):
    assert checks(job, as_floats(clip, tmp_path / "clip.f32"), native=True) == ""


def test_the_runtime_folder_builds_in_a_project_of_todays_defaults(package, tmp_path):
    """As in Godot 4. It must raise no warning there."""
    shutil.copytree(package / "Runtime", tmp_path / "Warpbeat")
    settings = {"TargetFramework": "net8.0", "Nullable": "enable", "ImplicitUsings": "enable"}
    settings |= {"TreatWarningsAsErrors": "true", "RestoreSources": ".", "NuGetAudit": "false"}
    group = "".join(f"<{name}>{value}</{name}>" for name, value in settings.items())
    project = f'<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>{group}</PropertyGroup></Project>'
    (tmp_path / "Game.csproj").write_text(project)
    quiet = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1"}
    outcomes_of(os.environ["DOTNET"], "build", tmp_path, "--disable-build-servers", env={**os.environ, **quiet})


def test_the_package_is_laid_out_for_unity(package, version):
    assert json.loads((package / "package.json").read_text())["version"] == version
    assets = {str(path) for path in package.rglob("*") if path.suffix != ".meta" and not path.name.startswith(".")}
    metas = {str(path)[: -len(".meta")]: path.read_text() for path in package.rglob("*.meta")}
    assert assets == metas.keys()
    assert len({re.search("^guid: [0-9a-f]{32}$", meta, re.MULTILINE)[0] for meta in metas.values()}) == len(assets)
    # A scene names the component by this, so it must never change.
    assert "guid: 533a087c0a89d2bd157f89e0277be6e0" in metas[str(package / "Unity/LevelPlayer.cs")]
    assert "Standalone: Win64" in metas[str(package / "Plugins/Windows/warpbeat.dll")]
    assert (package / "Plugins/Windows/warpbeat.dll").read_bytes() == (BUILD / "windows/warpbeat.dll").read_bytes()
    assert b"warpbeat_generate" in tool("nm", "-D", package / "Plugins/Linux/libwarpbeat.so")
    assert not [path for path in package.glob("Runtime/**/*.cs") if re.search("UnityEngine|unsafe", path.read_text())]
