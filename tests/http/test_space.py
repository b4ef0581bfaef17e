"""Space can be had back: by deleting files and drafts, by pruning, and on a disk that is full."""

import contextlib
import os
from pathlib import Path

import pytest

from tests.http.client import Server
from tests.http.stores import Embedded
from tests.support import PROGRAM, ROOT, refusal, tool, wait_until


@pytest.fixture
def own(tmp_path, clip):
    with Server(tmp_path) as server:
        server.track = server.add(clip.read_bytes())
        yield server


def store_file(server, text):
    return server.json("POST", "/v1/files", text.encode())["id"]


def drafts(server):
    return [draft["key"] for draft in server.json("GET", "/v1/drafts")["drafts"]]


def files(server):
    return {file["id"]: (file["revisions"], file["recipes"]) for file in server.json("GET", "/v1/files")["files"]}


def test_a_file_can_be_deleted_once_nothing_names_it(own):
    script = store_file(own, "cue('a')")
    midi = own.json("POST", "/v1/files", (ROOT / "samples/slipstream.mid").read_bytes())["id"]
    own.ask("PUT", "/v1/recipes/house", {"extends": "harvest", "script": script})
    own.ask("PUT", "/v1/levels/a", {"track": own.track, "recipe": "house", "midi": midi})
    assert files(own) == {script: (1, 1), midi: (1, 0)}
    own.ask("DELETE", "/v1/recipes/house")
    own.store.execute("UPDATE revisions SET midi = NULL, script = NULL")  # as an older build left it
    for each in (script, midi):
        assert "1 of the revisions" in own.json("DELETE", f"/v1/files/{each}", status=409)["detail"]
    own.ask("DELETE", "/v1/levels/a")
    own.ask("DELETE", f"/v1/files/{script}", status=412, If_Match='"other"')
    own.ask("DELETE", f"/v1/files/{script}")
    own.ask("DELETE", f"/v1/files/{script}", status=404)
    own.ask("GET", f"/v1/files/{script}", status=404)
    assert script not in own.store.blobs()
    own.ask("PUT", "/v1/levels/a", {"track": own.track, "script": script}, status=422)
    assert store_file(own, "cue('a')") == script
    own.ask("PUT", "/v1/levels/a", {"track": own.track, "script": script})


def test_a_draft_can_be_deleted_but_not_what_games_or_designers_hold(own):
    own.publish("a", track=own.track, seed=1)
    for seed in (2, 3, 4):
        own.ask("PUT", "/v1/levels/a", {"track": own.track, "seed": seed})
    own.ask("PUT", "/v1/levels/b", {"track": own.track, "seed": 9})
    first = own.json("GET", "/v1/drafts?limit=2")
    rest = own.json("GET", f"/v1/drafts?after={first['next']}")
    listed = [(each["key"], each["newest"]) for each in first["drafts"] + rest["drafts"]]
    assert listed == [("a/2", False), ("a/3", False), ("a/4", True), ("b/1", True)]
    own.ask("GET", f"/v1/tracks/{own.track}/audio")
    blobs = len(own.store.blobs())
    own.ask("POST", "/v1/levels/a/unpublish")
    assert "has been published" in own.json("DELETE", "/v1/levels/a/revisions/1", status=409)["detail"]
    assert "newest" in own.json("DELETE", "/v1/levels/a/revisions/4", status=409)["detail"]
    own.ask("DELETE", "/v1/levels/a/revisions/3")
    own.ask("DELETE", "/v1/levels/a/revisions/3", status=404)
    own.ask("POST", "/v1/levels/a/publish", {"revision": 3}, status=404)
    assert len(own.store.blobs()) <= blobs - 8
    history = own.json("GET", "/v1/levels/a/revisions?changes=true")["revisions"]
    assert [each["revision"] for each in history] == [4, 2, 1]
    assert "2" in history[0]["changes"][0]
    assert own.publish("a", track=own.track) == 5
    assert "sound" in own.command("verify").stdout


def test_pruning_does_what_its_dry_run_says(own):
    in_draft, in_newest, unused, again = (store_file(own, f"cue('{n}')") for n in "abcd")
    own.publish("live", track=own.track)
    for name, script in (("live", in_draft), ("live", None), ("idea", None), ("idea", in_newest), ("busy", None)):
        own.ask("PUT", f"/v1/levels/{name}", {"track": own.track, **({"script": script} if script else {})})
    for table in ("revisions", "files"):
        own.store.execute(f"UPDATE {table} SET created = '2020-01-01T00:00:00.000Z'")
    store_file(own, "cue('d')")
    for _ in range(2):
        own.ask("PUT", "/v1/levels/busy", {"track": own.track})

    def prune(*flags):
        before = drafts(own), files(own)
        planned = own.command("prune", "--older-than", "30 days", "--dry-run", *flags).stdout
        assert (drafts(own), files(own)) == before
        assert own.command("prune", "--older-than", "4w", *flags).stdout == planned.replace("Would delete", "Deleted")
        return planned

    printed = prune()
    assert "2020-01-01  draft 2 of live" in printed
    assert f"file {unused}" in printed
    assert drafts(own) == ["busy/2", "busy/3", "idea/2", "live/3"]
    assert set(files(own)) == {in_newest, again}
    assert "drafts: 0, levels: 1, files: 1" in prune("--levels")
    assert drafts(own) == ["busy/2", "busy/3", "live/3"]
    assert "drafts: 0, levels: 0, files: 0" in prune("--levels")
    assert own.json("GET", "/v1/levels/live/timeline")["spawns"]
    assert "sound" in own.command("verify").stdout


@pytest.mark.parametrize("age", [(), ("--older-than", "1m"), ("--older-than", "-3"), ("--older-than", "d")])
def test_pruning_needs_a_clear_age(age, tmp_path):
    assert "--older-than" in refusal("prune", "--data", tmp_path, *age, status=2)


def fill(path):
    with contextlib.suppress(OSError), path.open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))


def test_deleting_works_on_a_full_disk(tmp_path, clip, private_mounts):
    (tmp_path / "data").mkdir()
    program = private_mounts(f"mount -t tmpfs -o size=48m none {tmp_path}/data")
    with Server(tmp_path, store=Embedded(tmp_path / "data"), program=program) as server:
        disk = Path(f"/proc/{server.process.pid}/root{server.data}")
        track, script = server.add(clip.read_bytes()), store_file(server, "cue('a')")
        server.ask("GET", f"/v1/tracks/{track}/audio")
        for name in ("a", "b", "b"):
            server.publish(name, track=track)
        assert server.json("GET", "/healthz")["problems"] == []
        fill(disk / "hog")
        server.ask("POST", "/v1/tracks", clip.read_bytes()[:90000], status=507)
        assert server.json("GET", "/healthz")["problems"] == ["disk_full"]
        assert b"warpbeat_disk_full 1\n" in server.ask("GET", "/metrics").body
        server.ask("POST", "/v1/levels/b/unpublish")
        server.ask("POST", "/v1/files", b"so small that it would fit in what was freed", status=507)
        server.ask("DELETE", "/v1/levels/b")
        fill(disk / "hog")  # something else takes all that was freed
        server.ask("DELETE", f"/v1/files/{script}")
        assert server.json("GET", "/v1/levels/a/timeline", token=False)["spawns"]
        server.ask("POST", "/v1/levels/a/unpublish")
        server.ask("DELETE", "/v1/levels/a")
        server.ask("DELETE", f"/v1/tracks/{track}")
        assert list(disk.glob("blobs/*/*")) == []
        os.truncate(disk / "hog", (disk / "hog").stat().st_size - (4 << 20))
        wait_until(lambda: server.json("GET", "/healthz")["problems"] == [])
        server.add(clip.read_bytes()[:90000])


def test_a_full_disk_can_be_served_and_pruned_after_a_stop(tmp_path, clip, private_mounts):
    """The first server only holds the small disk, and the others are started within its mounts."""
    (tmp_path / "data").mkdir()
    (holding := tmp_path / "holder").mkdir()
    program = private_mounts(f"mount -t tmpfs -o size=48m none {tmp_path}/data")
    with Server(holding, store=Embedded(holding / "data"), program=program) as holder:
        inside = tmp_path / "inside"
        enter = f"nsenter --preserve-credentials --user --mount --target {holder.process.pid}"
        inside.write_text(f'#!/bin/sh\nexec {enter} {PROGRAM} "$@"\n')
        inside.chmod(0o755)
        hog = Path(f"/proc/{holder.process.pid}/root{tmp_path}/data/hog")
        with Server(tmp_path, store=Embedded(tmp_path / "data"), program=inside) as server:
            track = server.add(clip.read_bytes())
            for seed in range(3):
                server.ask("PUT", "/v1/levels/a", {"track": track, "seed": seed})
            server.stop()
            fill(hog)
            assert b"drafts: 2" in tool(inside, "prune", "--older-than", 0, "--data", server.data)
            fill(hog)
            server.start()
            server.ask("DELETE", "/v1/levels/a")


def test_a_file_is_no_place_for_a_store(clip):
    assert "is a file, and a store needs a folder" in refusal("token", "create", "ana", "--data", clip)
