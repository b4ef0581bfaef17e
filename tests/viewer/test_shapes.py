"""The HUD in tall, square and very wide frames."""

import numpy as np
import pytest
from PIL import Image

from tests.support import run


def test_the_spectrogram_fills_a_tall_frame(clip, tmp_path):
    run("render", clip, "--view", "spectrum", "--size", "9:16", "--at", 5, "-o", tmp_path / "a.png")
    picture = np.asarray(Image.open(tmp_path / "a.png")).astype(int)
    assert picture.shape == (1920, 1080, 3)
    coloured = np.ptp(picture, axis=2) > 40
    assert (coloured.mean(axis=1) > 0.4).mean() > 0.4


@pytest.mark.parametrize(("width", "height"), [(180, 320), (420, 180)])
def test_the_score_keeps_to_the_corner(width, height, still):
    flags = ("--size", f"{width}x{height}", "--at", 4, "--view", "field", "--quality", "low")
    rows, columns = np.nonzero(still(*flags)[: height // 8, width * 2 // 3 :].min(axis=2) > 200)
    assert columns.max() + width * 2 // 3 == pytest.approx(width - 11, abs=2)
    assert rows.min() == pytest.approx(10, abs=2)


def test_the_help_is_legible_in_a_tall_frame(still):
    picture = still("--size", "360x640", "--at", 4, "--screen", "help", "--quality", "low")
    rows, _ = np.nonzero(picture[:, 30:100].min(axis=2) > 170)
    assert np.ptp(rows) > 380


def test_a_click_on_the_timeline_follows_the_windows_shape(play, clip):
    with play(clip, "--from", 1) as window:
        window.press("p", "pause at")
        window.do("search", "--name", "Warpbeat", "windowsize", "--sync", 90, 160)
        window.press("Home", "pause at 0.000")
        window.do("mousemove", 65, 100, "click", 1)  # where a letterboxed timeline would be
        window.do("mousemove", 25, 156, "click", 1)
        assert float(window.expect(r"pause at ([\d.]+)")[1]) == pytest.approx(2, abs=0.15)
