"""Reading what `render` writes."""

import numpy as np

from tests.support import ffmpeg

SMALL = ("--size", "320x180")


def video_frames(path, width, height):
    return np.frombuffer(ffmpeg("-i", path, "-pix_fmt", "rgb24", "-f", "rawvideo", "-"), "u1").reshape(
        -1, height, width, 3
    )
