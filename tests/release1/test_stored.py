"""What users stored with release 1 opens whole."""

import hashlib
import json

import pytest

from tests.http.client import Server
from tests.http.stores import Embedded
from tests.release1.cases import digest, unpack_stored
from tests.support import DIFFICULTIES, SAMPLE, result, run, sox, validate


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
