"""What users stored with release 1 opens whole."""

import fcntl
import hashlib
import json

import pytest

from tests.http.client import Server
from tests.http.stores import Embedded
from tests.release1.cases import digest, unpack_stored
from tests.support import DIFFICULTIES, SAMPLE, refusal, result, run, save, sox, validate


@pytest.fixture
def stored(tmp_path):
    return unpack_stored(tmp_path)


@pytest.fixture
def answers(stored):
    return json.loads((stored / "answers.json").read_text())


@pytest.fixture
def server(stored, answers):
    with Server(stored, token=None, store=Embedded(stored / "data")) as running:
        running.token = answers["token"]
        yield running


def has_all_of(now, then):
    """Later releases may add keys."""
    if isinstance(then, dict):
        return all(key in now and has_all_of(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(has_all_of, now, then))
    return now == then


def test_the_store_gives_the_answers_that_it_gave(server, answers):
    for path, sha256 in answers["files"].items():
        assert hashlib.sha256(server.ask("GET", path).body).hexdigest() == sha256, path
    for path, record in answers["records"].items():
        assert has_all_of(server.json("GET", path), record), path
    server.ask("GET", "/v1/levels", token=False, status=401)
    assert "sound" in server.command("verify").stdout


@pytest.mark.parametrize("name", ["plain", "regridded", "equalised", "attached"])
def test_saving_a_stored_revision_again_gives_the_same_level(server, name):
    old = server.json("GET", f"/v1/levels/{name}/revisions/1")
    design = {key: old[key] for key in ("track", "seed", "recipe")}
    head = server.ask("GET", f"/v1/levels/{name}").getheader("ETag")
    number = server.json("PUT", f"/v1/levels/{name}", design, If_Match=head)["revision"]
    for difficulty in DIFFICULTIES:
        then, now = (
            server.json("GET", f"/v1/levels/{name}/revisions/{n}/timeline?difficulty={difficulty}") for n in (1, number)
        )
        assert then["spawns"]
        assert (digest(now), now["beats"]) == (digest(then), then["beats"])


def schema_version(stored):
    return Embedded(stored / "data").execute("PRAGMA user_version")[0][0]


def test_verifying_the_store_leaves_it_to_release_1(stored):
    assert "sound" in run("verify", "--data", stored / "data").stdout
    assert schema_version(stored) == 1


@pytest.mark.parametrize("command", [("serve", "--port", 0), ("token", "list"), ("backup", "copy")])
def test_the_store_is_not_upgraded_under_its_old_server(stored, command):
    with (stored / "data/serve.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "stop that" in refusal(*command, "--data", stored / "data", cwd=stored)
    assert schema_version(stored) == 1


def test_the_upgrade_is_announced_once(stored):
    first, second = (run("token", "list", "--data", stored / "data").stderr for _ in range(2))
    assert ("has been upgraded" in first, second) == (True, "")
    assert schema_version(stored) > 1


def test_a_corrected_grid_keeps_the_tracks_confidence(server):
    """A level holds no confidence, and a lost one would read as 1."""
    old = server.json("GET", "/v1/levels/regridded/revisions/1")
    body = {"track": old["track"], "recipe": old["recipe"], "analysis": True}
    recovered = server.json("POST", "/v1/preview", body)["analysis"]
    assert 0 < recovered["tempo"]["confidence"] < 1
    assert min(beat["confidence"] for beat in recovered["beats"]) < 0.95


def test_a_stored_track_gains_a_melody_and_keeps_its_grid(server, answers):
    rules = [{"name": "tune", "on": ["melody"], "spawn": "gem"}]
    design = {"track": answers["track"], "recipe": {"extends": "hyperspace@1", "rules": rules}}
    stored = server.json("GET", f"/v1/tracks/{answers['track']}/analysis")
    for name in ("first", "second"):  # the second time, from what the save has kept
        preview = server.json("POST", "/v1/preview", {**design, "analysis": True})
        assert "melody" in {spawn["cause"]["source"] for spawn in preview["level"]["spawns"]}
        assert has_all_of(preview["analysis"], {key: stored[key] for key in ("beats", "onsets", "peaks", "sections")})
        server.ask("PUT", f"/v1/levels/{name}", design)


def test_the_bundle_loads_and_takes_another_level(stored):
    bundle = stored / "bundle"
    before = json.loads((bundle / "index.json").read_text())["levels"]
    sox(SAMPLE, stored / "other.wav", "trim", 0, 5)
    run("export", stored / "other.wav", "--bundle", bundle)
    clip, other = validate(json.loads((bundle / "index.json").read_text()), "bundle")["levels"]
    assert ([clip], other["name"]) == (before, "other")
    for file in (clip["audio"], clip["spectrum"], *clip["timelines"].values()):
        assert hashlib.sha256((bundle / file["path"]).read_bytes()).hexdigest() == file["sha256"]
    for file in clip["timelines"].values():
        assert result("check", bundle / file["path"], "--json")["fair"]


def test_the_level_is_still_fair_and_its_replay_gives_its_result(stored):
    then = json.loads((stored / "report.json").read_text())
    del then["warnings"]  # later releases may find more to warn of
    assert has_all_of(result("check", stored / "level.json", "--json"), then)
    played = json.loads((stored / "result.json").read_text())
    assert played["collected"] > 20
    assert has_all_of(result("replay", stored / "level.json", stored / "replay.json"), played)


def test_a_stored_track_gets_a_true_balance_its_meters_and_its_melody(server, stored):
    track = server.json("GET", "/v1/levels/plain")["track"]
    old, judged = (server.json("GET", f"/v1/tracks/{track}/{part}") for part in ("analysis", "mix"))
    assert "crowds" not in old["balance"][0] and "yardstick" not in old
    assert all("crowds" in band for band in judged["balance"]) and judged["beats"] == old["beats"] and judged["melody"]
    assert -30 < server.json("GET", f"/v1/tracks/{track}/meters")["loudness"]["integrated"] < -5
    assert server.ask("GET", f"/v1/tracks/{track}/melody.mid").body.startswith(b"MThd")
    saved = save(stored / "old.json", old)
    assert result("analyze", saved)["balance"] == old["balance"]
    assert "older analysis" in refusal("analyze", saved, "--reference", SAMPLE)
    assert "older analysis" in refusal("analyze", SAMPLE, "--reference", saved)
