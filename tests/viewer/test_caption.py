"""The show's caption, over a shader of one colour."""

import numpy as np
import pytest

from tests.support import run
from tests.viewer.pictures import video_frames

NAMES = ("--title", "Night Drive", "--artist", "Ana Sol")


@pytest.fixture
def plain_show(tmp_path):
    def flags(grey):
        path = tmp_path / "plain.glsl"
        path.write_text(f"void mainImage(out vec4 colour, in vec2 at) {{ colour = vec4(vec3({grey}), 1.0); }}")
        return "--view", "show", "--look", path

    return flags


def marked(picture):
    """The rows and the columns that differ from the top right corner, as shares of the picture."""
    rows, columns = np.nonzero(abs(picture - picture[0, -1]).max(axis=2) > 12)
    return rows / picture.shape[0], columns / picture.shape[1]


@pytest.mark.parametrize("grey", [0.0, 1.0])
def test_the_caption_is_small_and_legible_at_the_lower_left(grey, still, plain_show):
    picture = still("--size", "640x360", "--at", 2, *plain_show(grey), *NAMES)
    rows, columns = marked(picture)
    assert rows.min() > 0.7 and rows.max() < 0.95 and columns.max() < 0.3
    title = picture[285:303, 32:120, 1]
    assert np.quantile(title, 0.9) > 220 and np.quantile(title, 0.3) < 120


def test_a_long_caption_keeps_clear_of_a_phones_buttons(still, plain_show):
    rows, columns = marked(still("--size", "180x320", "--at", 2, *plain_show(1.0), "--title", "Long title " * 99))
    assert rows.min() > 0.65 and rows.max() < 0.8 and 0.7 < columns.max() < 0.89


def test_there_may_be_no_caption(still, plain_show):
    for flags in (("--caption", "none"), ("--title", "", "--artist", " ")):
        assert not len(marked(still("--at", 2, *plain_show(1.0), *flags))[0])


def test_a_caption_at_the_start_counts_from_the_videos_start(plain_show, clip, tmp_path):
    flags = ("--size", "160x90", "--from", 1, "--fps", 2, "--caption", "start", "--silent")
    run("render", clip, *flags, *plain_show(1.0), "-o", tmp_path / "a.mp4")
    shown = [len(marked(frame)[0]) > 0 for frame in video_frames(tmp_path / "a.mp4", 160, 90).astype(int)]
    assert shown == [False, *[True] * 11, False, False]
