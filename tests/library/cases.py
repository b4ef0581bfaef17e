"""What every form of libwarpbeat must do as the program does: the same levels, and nearly the same analysis."""

import json
import shutil
import subprocess

import numpy as np

from tests.support import DIFFICULTIES, ROOT, SAMPLE, SAMPLE_BAR, distances, run, save, sox, times, validate

RECIPES = ("hyperspace", "harvest", "assault", "keys", "events", "hyperspace@1", "harvest@1", "assault@1")
PLACED = {
    "extends": "drums.json",
    "seed": 9,
    "look": "canyon",
    "spawns": [{"at": "9:2.5", "spawn": "coin", "x": 0.25, "properties": {"gruß": "héllo ♪", "tiny": 1e-7}}],
    "prototypes": {"coin": {"role": "pickup", "radius": 0.03}},
    "regions": [{"name": "late", "from": 500}],
}


def make_cases(folder, sample, song):
    """Leaves cases.json in the folder, with the files that it names. Each case has the program's level."""
    shutil.copy(sample, folder / "sample.json")
    shutil.copy(song, folder / "song.json")
    shutil.copy(ROOT / "samples/slipstream.mid", folder)
    for name in ("drums.json", "shaped.json"):
        shutil.copy(ROOT / "docs/examples" / name, folder)
    save(folder / "midi.json", {**json.loads((ROOT / "docs/examples/midi.json").read_text()), "midi": "slipstream.mid"})
    save(folder / "placed.json", PLACED)
    sox(SAMPLE, folder / "loop.wav", "trim", 12 * SAMPLE_BAR, 4 * SAMPLE_BAR)
    run("analyze", "loop.wav", "--loop", "-o", "loop.json", cwd=folder)

    cases = [
        {"analysis": "song.json", "options": {"recipe": recipe, "difficulty": difficulty}}
        for recipe in RECIPES
        for difficulty in DIFFICULTIES
    ]
    cases += [{"analysis": "loop.json", "options": {"recipe": recipe}} for recipe in RECIPES[:5]]
    cases += [
        {"analysis": "sample.json", "options": {}},
        {"analysis": "sample.json", "options": {"seed": 0, "difficulty": "HARD"}},
        {"analysis": "sample.json", "options": {"seed": 4294967295, "bpm": 66, "meter": 3, "offset": 0}},
        {"analysis": "sample.json", "options": {"recipe": "shaped.json"}, "files": ["shaped.json"]},
        {"analysis": "sample.json", "options": {"recipe": "midi.json"}, "files": ["midi.json", "slipstream.mid"]},
        {"analysis": "sample.json", "options": {"recipe": "placed.json"}, "files": ["placed.json", "drums.json"]},
    ]
    for number, case in enumerate(cases):
        case.setdefault("files", [])
        case["level"] = f"level{number}.json"
        flags = [f"--{key}={value}" for key, value in case["options"].items()]
        run("generate", case["analysis"], *flags, "-o", case["level"], cwd=folder)
    save(folder / "cases.json", cases)
    return folder


class Driver:
    """Runs a build of driver.c."""

    def __init__(self, *command, env=None):
        self.command, self.env = command, env

    def run(self, verb, source, output, *files, cwd=None, env=None, **settings):
        words = [f"file={name}" for name in files] + [f"{key}={value}" for key, value in settings.items()]
        words = list(map(str, [*self.command, verb, source, output, *words]))
        return subprocess.run(words, cwd=cwd, env=env or self.env, capture_output=True, text=True, timeout=300)

    def result(self, verb, source, output, *files, **settings):
        done = self.run(verb, source, output, *files, **settings)
        assert done.returncode == 0, done.stderr
        return output.read_bytes()

    def assert_same_levels(self, cases, tmp_path, chosen=slice(None), **settings):
        for case in json.loads((cases / "cases.json").read_text())[chosen]:
            words = case["analysis"], tmp_path / "level.json", *case["files"]
            made = self.result("generate", *words, cwd=cases, **case["options"], **settings)
            assert made == (cases / case["level"]).read_bytes(), case


def as_floats(track, path, *flags):
    sox(track, *flags, "-t", "f32", path)
    return path


def assert_heard_alike(found, wanted):
    """The library has another FFT and resampler than the program, so a few events near a threshold differ."""
    validate(found, "analysis")
    assert abs(found["track"]["duration"] - wanted["track"]["duration"]) < 1e-4
    assert abs(found["tempo"]["bpm"] - wanted["tempo"]["bpm"]) < 0.01
    assert [(beat["bar"], beat["beat"]) for beat in found["beats"]] == [(b["bar"], b["beat"]) for b in wanted["beats"]]
    assert abs(times(found["beats"]) - times(wanted["beats"])).max() < 0.001
    assert [section["label"] for section in found["sections"]] == [section["label"] for section in wanted["sections"]]
    for kind in ("onsets", "peaks", "melody"):
        assert abs(len(found[kind]) - len(wanted[kind])) <= 0.02 * len(wanted[kind]), kind
        assert np.mean(distances(times(found[kind]), times(wanted[kind])) < 0.002) > 0.97, kind
