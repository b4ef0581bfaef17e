"""An independent reading of a level, from docs/formats.md alone."""

import numpy as np

from tests.support import times

EASINGS = {
    "linear": lambda u: u,
    "smoothstep": lambda u: u * u * (3 - 2 * u),
    "smootherstep": lambda u: u**3 * (u * (6 * u - 15) + 10),
}


def ship_x(level, at):
    knots, xs = np.array(level["route"]).T
    place = np.interp(at, knots, np.arange(len(knots)))
    return np.interp(np.floor(place) + EASINGS["smoothstep"](place % 1), np.arange(len(knots)), xs)


def path_points(path, seconds):
    result, start = np.zeros((len(seconds), 2)), 0
    for leg in path["legs"]:
        points, t = np.array(leg["points"]), np.linspace(0, 1, 33)[1:, None]
        weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3])
        line = np.vstack([points[:1], *(weights @ points[i : i + 4] for i in range(0, len(points) - 1, 3))])
        lengths = np.r_[0, np.cumsum(np.hypot(*np.diff(line, axis=0).T))]
        share = EASINGS[leg.get("ease", "linear")](np.clip((seconds - start) / leg["seconds"], 0, 1))
        along = (share + leg.get("ramp", 0) * share * (share - 1)) * lengths[-1]
        result[seconds >= start] = np.c_[[np.interp(along, lengths, axis) for axis in line.T]].T[seconds >= start]
        start += leg["seconds"]
    return result


def position(level, spawn, at):
    share = (np.atleast_1d(at) - spawn["appear"]) / (spawn["time"] - spawn["appear"])
    if "path" not in spawn:
        start = np.array(spawn.get("from", (spawn["x"], level["depth"])))
        return start + (np.array([spawn["x"], 0]) - start) * share[:, None]
    path = level["paths"][spawn["path"]]
    return path_points(path, share * path["anchor"]) * (-1 if spawn.get("mirror") else 1, 1) + (spawn["x"], 0)


def having(level, *roles):
    return [
        s for s in level["spawns"] if level["prototypes"][s["prototype"]]["role"] in roles and s.get("crosses", True)
    ]


def reach(level, spawn):
    return level["ship"]["radius"] + level["prototypes"][spawn["prototype"]]["radius"]


def moments(level):
    found = np.unique(times(having(level, "pickup", "hazard", "enemy")))
    return found[np.diff(found, prepend=-1) > 0.03]


def assert_fair(level):
    gaps, steps = abs(np.diff(level["route"], axis=0)).T
    assert (1.5 * steps / gaps <= level["ship"]["max_speed"] + 1e-6).all()
    assert (6 * steps / gaps**2 <= level["ship"]["acceleration"] + 1e-6).all()
    assert len({spawn["id"] for spawn in level["spawns"]}) == len(level["spawns"])
    for spawn in having(level, "hazard", "enemy"):
        at = np.arange(max(spawn["appear"], spawn["time"] - 0.4), spawn["leave"], 0.004)
        x, y = position(level, spawn, at).T
        near = abs(y) < reach(level, spawn)
        flown = ship_x(level, at[near] + np.linspace(-0.05, 0.05, 5)[:, None])
        assert (np.hypot(flown - x[near], y[near]) > reach(level, spawn) - 1e-4).all(), spawn
    met = [abs(ship_x(level, s["time"]) - s["x"]) <= reach(level, s) + 1e-9 for s in having(level, "pickup")]
    assert sum(met) >= 0.9 * len(met)


def longest_safe_stay(level):
    """The most seconds for which a parked ship is not hit."""
    threats = sorted(having(level, "hazard", "enemy"), key=lambda spawn: spawn["time"])
    at, x, near = np.array([(s["time"], s["x"], reach(level, s)) for s in threats]).T
    ends = 0, level["track"]["duration"]
    return max(np.diff([ends[0], *at[abs(spot - x) < near], ends[1]]).max() for spot in np.linspace(0, 1, 201))
