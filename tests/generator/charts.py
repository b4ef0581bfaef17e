"""An independent judge of charts, from the manual's table of limits."""

import itertools

import numpy as np

# Notes a second, the least seconds between two presses of one key, and the most keys down at once.
LIMITS = {
    "easy": ((1, 3.5), 0.3, 2),
    "normal": ((2, 5.5), 0.2, 2),
    "hard": ((3, 8.5), 0.13, 3),
    "expert": ((4.5, 13), 0.085, 4),
}


def notes(level):
    """Rows of start, end and lane, in order of time."""
    rows = sorted((s["time"], s["time"] + s.get("duration", 0), s["lane"]) for s in level["spawns"])
    return np.array(rows).reshape(-1, 3)


def rows(level):
    """The lanes at each time."""
    return {time: [int(note[2]) for note in row] for time, row in itertools.groupby(notes(level), lambda n: n[0])}


def assert_playable(level):
    _, same_key, most_down = LIMITS[level["difficulty"]]
    chart = notes(level)
    if level.get("loop"):
        lap = level["track"]["duration"]
        chart = np.r_[chart, chart + (lap, lap, 0)]
    for lane in range(level["lanes"]):
        own = chart[chart[:, 2] == lane]
        assert (np.diff(own[:, 0]) >= same_key - 0.002).all()
        assert (own[1:, 0] - own[:-1, 1] >= 0.05).all()
    down = (chart[:, 0] <= chart[:, :1] + 0.01) & (chart[:, 1] >= chart[:, :1] - 0.01)
    assert down.sum(axis=1).max(initial=0) <= most_down
    assert all(s["appear"] < s["time"] <= s["leave"] - s.get("duration", 0) for s in level["spawns"])
    assert len({s["id"] for s in level["spawns"]}) == len(level["spawns"])
    return level
