import re

import pytest

from tests.library.cases import as_floats
from tests.support import ROOT

VERSION = re.search(r'WB_VERSION "(.*)"', (ROOT / "base/version.h").read_text())[1]


@pytest.fixture(scope="session")
def version():
    return VERSION


@pytest.fixture(scope="session")
def song(songs, tmp_path_factory):
    """A real song as stereo floats at 44.1 kHz, and the path of the program's analysis of it."""
    track, analysis = songs["Feelings"]
    return as_floats(track, tmp_path_factory.mktemp("song") / "song.f32", "-r", 44100, "-c", 2), analysis
