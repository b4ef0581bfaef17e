"""The levels that release 1 is pinned by, and the files that it left."""

import gzip
import hashlib
import json
import tarfile
from pathlib import Path

from tests.support import DIFFICULTIES, ROOT, save

DATA = Path(__file__).parent / "data"
SONGS = ("sample", "slow", "waltz", "drift")
RECIPES = ("hyperspace@1", "harvest@1", "assault@1")

# The script is here, and not in the manual's examples, because those may change.
SCRIPT = """
region({ name = "helix", from = "13:1", to = "21:1", density = 0 }, function()
  cue("helix", { duration = "8/1", properties = { colour = "#ff8800" } })
  local width = curve { { "1:1", 0.1 }, { "9:1", 0.35 } }
  for step = 0, 63 do
    local x = 0.5 + width() * math.sin(step * math.pi / 8)
    spawn(step % 8 == 4 and "gem" or "shard", x)
    if step % 8 == 4 then spawn("asteroid", 1 - x + random(-0.04, 0.04), { movable = true }) end
    wait("1/2")
  end
end)
"""

REROLL = {"regions": [{"name": "again", "from": "17:1", "to": "33:1", "seed": 9}]}

MIDI = {
    "midi": str(ROOT / "samples/slipstream.mid"),
    "rules": [
        {"name": "tune", "on": {"midi": {"channel": 4}}, "spawn": "shard", "place": {"pitch": [0.25, 0.75]}},
        {
            "name": "kit",
            "on": {"midi": {"note": [36, 39, 42], "drums": True}},
            "spawn": "pylon",
            "rate": 1,
            "place": {"kit": [0, 1], "notes": {"36": [0, 0.4]}},
        },
    ],
}

# Each kind of source, placement, path, curve and region that the built-in recipes leave out.
SHAPED = {
    "seed": 7,
    "ship": {"max_speed": 2.8},
    "prototypes": {"star": {"role": "decor", "radius": 0.02, "properties": {"glow": {"intensity": [0, 2]}}}},
    "paths": {
        "lunge": [
            {"points": [[0.3, 1], [0.3, 0.8], [0, 0.8], [0, 0.6]], "time": "2/1", "ease": "smootherstep"},
            {"pause": "2/1"},
            {"points": [[0, 0.4], [0, 0.2], [0, 0]], "speed": 0.5, "acceleration": 4},
        ]
    },
    "rules": [
        {"name": "bars", "on": "downbeat", "spawn": "star", "place": 0.1},
        {"name": "kicks", "on": "kick", "spawn": "pylon", "place": "gray", "min_gap": "4/1", "close_lanes": True},
        {"name": "thirds", "on": {"subdivision": 3}, "spawn": "shard", "place": "sweep", "rate": 0.3, "section": "A"},
        {"name": "highs", "on": [{"onset": "high"}, "hat"], "spawn": "gem", "place": "random", "rate": 0.2},
        {"name": "free", "on": "peak", "spawn": "star", "place": "zigzag", "snap": False, "strength": 0.8},
    ],
    "regions": [
        {
            "name": "build",
            "from": "9:1",
            "to": "13:1",
            "formation": "slalom",
            "mute": "kicks",
            "rate": {"curve": [["1:1", 1], ["5:1", 4]], "ease": "smoothstep"},
        },
        {
            "name": "ambush",
            "from": "29:1",
            "to": "30:1",
            "repeat": 3,
            "every": "8/1",
            "density": 0,
            "spawns": [{"at": "1:3", "spawn": "drone", "x": 0.5, "path": "lunge", "mirror": True}],
        },
        {"name": "verse", "section": "B", "gap": 0.04, "effort": 0.9, "only": ["hard", "expert"]},
    ],
}


def unpack_song(name, folder):
    path = folder / f"{name}.analysis.json"
    path.write_bytes(gzip.decompress((DATA / f"{path.name}.gz").read_bytes()))
    return path


def unpack_stored(folder):
    with tarfile.open(DATA / "stored.tar.gz") as archive:
        archive.extractall(folder)
    return folder


def cases(folder):
    """For each case's name, what follows `warpbeat generate`."""
    songs = {name: unpack_song(name, folder) for name in SONGS}
    (folder / "helix.lua").write_text(SCRIPT)
    recipes = {}
    for base in RECIPES:
        for song in SONGS:
            recipes[f"{song} {base}"] = song, base
        for edit, content in (("reroll", REROLL), ("midi", MIDI), ("script", {"script": "helix.lua"})):
            recipes[f"{edit} {base}"] = "sample", save(folder / f"{edit}-{base}.json", {"extends": base, **content})
        for edit in ("lock", "removals"):
            recipes[f"{edit} {base}"] = "sample", DATA / f"{edit}-{base[:-2]}.recipe.json"
    shaped = save(folder / "shaped.json", {"extends": "hyperspace@1", **SHAPED})
    for song in ("sample", "slow", "waltz"):
        recipes[f"shaped {song}"] = song, shaped
    recipes["remix hyperspace@1"] = "slow", DATA / "remix.recipe.json"
    return {
        f"{name} {difficulty}": (songs[song], "--recipe", recipe, "--difficulty", difficulty)
        for name, (song, recipe) in recipes.items()
        for difficulty in DIFFICULTIES
    }


def digest(level):
    return hashlib.sha256(json.dumps([level["spawns"], level["route"]]).encode()).hexdigest()[:16]
