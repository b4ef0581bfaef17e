import pytest

from tests.support import RATE, SAMPLE, SAMPLE_BAR, read_sound, run, write_wav


@pytest.fixture(scope="session", params=[2, 8])
def loop(request, tmp_path_factory):
    """The saved analysis of that many bars of the sample's drop."""
    folder = tmp_path_factory.mktemp("loop")
    start = round(12 * SAMPLE_BAR * RATE)
    track = write_wav(folder / "loop.wav", read_sound(SAMPLE)[start:][: round(request.param * SAMPLE_BAR * RATE)])
    run("analyze", track, "--loop", "-o", folder / "loop.json")
    return folder / "loop.json"
