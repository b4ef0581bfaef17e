import itertools
import json

import pytest

from tests.examples.readers import DamagedLevels
from tests.library.cases import make_cases
from tests.support import ROOT, SAMPLE, SECTOID, compile_against, make, pulseaudio, result, run, save, sox


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The sample's saved analysis."""
    path = tmp_path_factory.mktemp("sample") / "analysis.json"
    run("analyze", SAMPLE, "-o", path)
    return path


@pytest.fixture(scope="session")
def heard(sample):
    return json.loads(sample.read_text())


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """Eight seconds of the sample's drop."""
    path = tmp_path_factory.mktemp("clip") / "clip.wav"
    sox(SAMPLE, "-b", 16, path, "trim", 21.7, 8, "gain", -3)
    return path


@pytest.fixture(scope="session")
def songs(tmp_path_factory):
    """Real songs, mixed from their two stems: for each name, the audio and its saved analysis."""
    folder, made = tmp_path_factory.mktemp("songs"), {}
    for name in ("Escape from chaosland", "Feelings", "War of freedom"):
        made[name] = folder / f"{name}.wav", folder / f"{name}.json"
        sox("-m", SECTOID / name / "song.ogg", SECTOID / name / "guitar.ogg", made[name][0])
        run("analyze", made[name][0], "-o", made[name][1])
    return made


@pytest.fixture(scope="session")
def cases(sample, songs, tmp_path_factory):
    """The folder of the program's levels, which each form of libwarpbeat must match."""
    return make_cases(tmp_path_factory.mktemp("cases"), sample, songs["Feelings"][1])


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix")
    make("install", f"PREFIX={prefix}")
    return prefix


@pytest.fixture(scope="session")
def damaged(installed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("damaged")
    sources = [ROOT / "tests/examples/outcomes.c"]
    return DamagedLevels(folder, compile_against(installed, "cc", sources, folder / "outcomes", "warpbeat-level"))


@pytest.fixture
def sound_card(tmp_path, monkeypatch):
    """Firefox's audio clock stands still without one."""
    with pulseaudio(tmp_path) as address:
        monkeypatch.setenv("PULSE_SERVER", address)
        yield


@pytest.fixture
def recipe(tmp_path):
    """Saves a recipe that extends the default. With `alone`, the default's own rule is off."""
    numbers = itertools.count()

    def write(alone=False, **content):
        if alone:
            content["rules"] = [{"name": "phrases", "enabled": False}, *content.get("rules", [])]
        return save(tmp_path / f"recipe{next(numbers)}.json", {"extends": "hyperspace", **content})

    return write


@pytest.fixture
def level(sample, recipe):
    """Generates from the sample with such a recipe."""
    return lambda *flags, **content: result("generate", sample, "--recipe", recipe(**content), *flags)
