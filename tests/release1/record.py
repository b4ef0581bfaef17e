"""How data/ was made: WARPBEAT_BUILD=BUILD-OF-7047810 python3 -m tests.release1.record"""

import gzip
import hashlib
import json
import shutil
import tarfile
import tempfile
from pathlib import Path

import numpy as np

from tests.http.client import Server
from tests.release1.cases import DATA, RECIPES, cases, digest
from tests.support import DIFFICULTIES, RATE, ROOT, SAMPLE, SAMPLE_BAR, band, result, run, save, sox, write_wav


def arrange(folder, name, passages, speed):
    """The sample's bars in another order."""
    parts = []
    for first, bars in passages:
        parts.append(folder / f"{name}{len(parts)}.wav")
        sox(SAMPLE, parts[-1], "trim", first * SAMPLE_BAR, bars * SAMPLE_BAR)
    sox(*parts, folder / f"{name}.wav", "gain", -3, "speed", speed, "rate", RATE)
    return folder / f"{name}.wav"


def waltz(folder):
    count = np.arange(300)
    beats = 0.5 + np.cumsum(0.42 + 0.035 * np.sin(count / 17) + 0.012 * np.sin(count / 3.1))
    sound = band(beats, list(count % 3), beats[-1] + 1, seed=3)
    swell = 0.55 + 0.45 * np.sin(np.arange(len(sound)) / RATE / 7)
    return write_wav(folder / "waltz.wav", sound * swell)


def drift(folder):
    random, sound = np.random.default_rng(5), np.zeros(85 * RATE)
    for start in random.uniform(0, 78, 70):
        time = np.arange(int(random.uniform(2, 6) * RATE)) / RATE
        pitch = 220 * 2 ** (random.choice([0, 3, 5, 7, 10, 12, 15, 19]) / 12)
        tone = np.sin(2 * np.pi * pitch * time) * np.sin(np.pi * time / time[-1]) ** 2
        sound[int(start * RATE) :][: len(tone)] += 0.1 * tone
    return write_wav(folder / "drift.wav", sound)


def record_songs(folder):
    passages = [(0, 28), (12, 16), (28, 8), (4, 24), (36, 18)]
    tracks = {
        "sample": SAMPLE,
        "slow": arrange(folder, "slow", passages, 0.72),
        "waltz": waltz(folder),
        "drift": drift(folder),
    }
    for name, track in tracks.items():
        text = run("analyze", track).stdout.encode()
        (folder / f"{name}.json").write_bytes(text)
        (DATA / f"{name}.analysis.json.gz").write_bytes(gzip.compress(text, mtime=0))


def record_edits(folder):
    sample = folder / "sample.json"
    for base in RECIPES:
        # A locked passage is worth pinning only if the rest is then made from another seed.
        locked = result("lock", sample, "--recipe", base, "--from", "13:1", "--to", "21:1")
        save(DATA / f"lock-{base[:-2]}.recipe.json", {**locked, "seed": 5})
        ids = set()
        for difficulty in DIFFICULTIES:
            spawns = result("generate", sample, "--recipe", base, "--difficulty", difficulty)["spawns"]
            ids.update(spawn["id"] for spawn in spawns[::23])
        save(DATA / f"removals-{base[:-2]}.recipe.json", {"extends": base, "remove": sorted(ids)})
    short = arrange(folder, "short", [(0, 28), (36, 18)], 0.72)
    edits = {
        "extends": "hyperspace@1",
        "regions": [{"name": "finale", "from": "33:1", "to": "41:1", "seed": 4}],
        "spawns": [{"at": "35:2.5", "spawn": "gem", "x": 0.4}],
    }
    moved = result("remix", short, folder / "slow.json", "--recipe", save(folder / "edits.json", edits))
    assert moved["bar_keys"]
    save(DATA / "remix.recipe.json", moved)


def record_store(folder, clip):
    with Server(folder) as server:
        track = server.add(clip.read_bytes())
        midi = server.json("POST", "/v1/files", (ROOT / "samples/slipstream.mid").read_bytes())["id"]
        script = server.json("POST", "/v1/files", b'wait(3) spawn("gem", 0.5) cue("go")')["id"]
        server.ask("PUT", "/v1/recipes/house", {"extends": "harvest", "gap": 0.06})
        server.publish("plain", track=track, seed=3)
        server.ask("PUT", "/v1/levels/plain", {"track": track, "seed": 4, "note": "a draft"}, If_Match='"1"')
        server.publish("regridded", track=track, recipe="assault", tempo={"bpm": 66, "meter": 3})
        server.publish("equalised", track=track, recipe={"extends": "harvest", "eq": "80:-12,4k:+6"})
        server.publish("attached", track=track, recipe="house", midi=midi, script=script)
        token = server.command("token", "create", "ana").stdout.strip()
        paths = [f"/v1/tracks/{track}/{part}" for part in ("analysis", "spectrum", "spectrum.png", "audio")]
        paths += [f"/v1/files/{midi}", f"/v1/files/{script}"]
        for name in ("plain", "regridded", "equalised", "attached"):
            paths += [f"/v1/levels/{name}/timeline?difficulty={difficulty}" for difficulty in DIFFICULTIES]
            paths += [f"/v1/levels/{name}/revisions/1/recipe"]
        paths += ["/v1/levels/plain/revisions/2/timeline"]
        files = {path: hashlib.sha256(server.ask("GET", path).body).hexdigest() for path in paths}
        paths = [f"/v1/tracks/{track}", "/v1/levels", "/v1/levels/plain/revisions", "/v1/recipes/house"]
        records = {path: server.json("GET", path) for path in paths}
    server.log.unlink()
    save(folder / "answers.json", {"track": track, "token": token, "files": files, "records": records})


def record_stored(folder):
    folder.mkdir()
    clip = folder / "clip.ogg"
    sox(SAMPLE, "-c", 1, "-C", 0, clip, "trim", 21.7, 8, "gain", -3)
    record_store(folder, clip)
    run("export", clip, "--bundle", folder / "bundle")
    run("generate", SAMPLE, "--recipe", "assault", "--difficulty", "hard", "-o", folder / "level.json")
    flags = "--at", 60, "--size", "32x18", "--record", folder / "replay.json", "-o", folder.parent / "still.png"
    run("render", SAMPLE, "--level", folder / "level.json", *flags)
    run("replay", folder / "level.json", folder / "replay.json", "-o", folder / "result.json")
    run("check", folder / "level.json", "--json", "-o", folder / "report.json")
    shutil.rmtree(folder / "data/scratch")
    with tarfile.open(DATA / "stored.tar.gz", "w:gz") as archive:
        for path in sorted(folder.iterdir()):
            archive.add(path, path.name)


if __name__ == "__main__":
    DATA.mkdir()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        record_songs(scratch)
        record_edits(scratch)
        record_stored(scratch / "stored")
        pins = {case: digest(result("generate", *words)) for case, words in cases(scratch).items()}
        (DATA / "pins.json").write_text(json.dumps(pins, indent=1) + "\n")
