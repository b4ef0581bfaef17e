"""Nothing that was acknowledged is lost."""

import contextlib
import http.client
import itertools
import os
import random
import re
import resource
import signal
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.http.client import Server
from tests.http.stores import Embedded
from tests.support import BUILD, SAMPLE, long_sample, refusal, run, wait_until

KILLS = int(os.environ.get("WARPBEAT_KILLS", 12))
GONE = (OSError, http.client.HTTPException)


def snippet(clip, number):
    """A third of a second of WAV, different for each number."""
    return clip.read_bytes()[:60000] + number.to_bytes(4, "little")


def test_kill_9_at_random_moments(tmp_path, clip):
    pick, numbers, tracks, revisions, published = random.Random(1), itertools.count(), [], {}, [0]

    def upload():
        with contextlib.suppress(*GONE):
            for _ in range(4):
                tracks.append(server.json("POST", "/v1/tracks", snippet(clip, next(numbers)))["id"])
                time.sleep(0.05)

    def publish():
        with contextlib.suppress(*GONE):
            for seed in itertools.islice(numbers, 20):
                revision = server.json("PUT", "/v1/levels/a", {"track": song, "seed": seed})["revision"]
                revisions[revision] = seed
                published[0] = server.json("POST", "/v1/levels/a/publish", {"revision": revision})["published"]

    with Server(tmp_path) as server, ThreadPoolExecutor() as pool:
        song = server.add(clip.read_bytes())
        published[0] = server.publish("a", track=song)
        for _ in range(KILLS):
            work = [pool.submit(upload), pool.submit(publish)]
            time.sleep(pick.uniform(0, 0.4))
            server.stop(signal.SIGKILL)
            for job in work:
                job.result()
            server.start()
            assert server.json("GET", "/v1/levels/a")["published"] >= published[0]
        assert tracks
        assert {server.settled(track)["status"] for track in tracks} == {"ready"}
        wait_until(lambda: server.store.execute("SELECT track FROM encodings") == [], 120 + KILLS)
        for revision, seed in revisions.items():
            assert server.json("GET", f"/v1/levels/a/revisions/{revision}/timeline")["seed"] == seed
        assert "sound" in server.command("verify").stdout


def test_twenty_uploads_at_once(server, clip):
    gate = threading.Barrier(20)

    def upload(number):
        gate.wait()
        return server.json("POST", "/v1/tracks", snippet(clip, number % 15))["id"]

    with ThreadPoolExecutor(20) as pool:
        tracks = set(pool.map(upload, range(20)))
    assert [server.settled(track)["status"] for track in tracks] == ["ready"] * 15


def test_a_crash_fails_that_job_alone(tmp_path, clip):
    with Server(tmp_path, "--workers", 1) as server:
        track = server.json("POST", "/v1/tracks", long_sample(8))["id"]
        (child,) = wait_until(server.children)
        wait_until(lambda: re.search(r"Max cpu time +\d", Path(f"/proc/{child}/limits").read_text()))
        os.kill(child, signal.SIGBUS if "sanitized" not in str(BUILD) else signal.SIGKILL)
        assert "crashed" in server.settled(track)["error"]
        server.add(snippet(clip, 99))


def test_sigterm_finishes_requests_and_keeps_the_queue(tmp_path, clip):
    with Server(tmp_path) as server:
        long = server.json("POST", "/v1/tracks", SAMPLE.read_bytes())["id"]
        data = snippet(clip, 1)
        with server.begin_upload(len(data), "Expect: 100-continue\r\n") as link:
            assert b" 100 " in link.recv(100)
            server.process.send_signal(signal.SIGTERM)
            wait_until(lambda: "stopping" in server.log.read_text())
            link.sendall(data)
            assert b" 202 " in link.recv(100)
        server.stop()
        server.start()
        assert server.settled(long)["status"] == "ready"
        assert len(server.json("GET", "/v1/tracks")["tracks"]) == 2


def test_a_full_disk_gives_507_and_harms_nothing(tmp_path, clip):
    """A limit on the size of files stands in for the disk, which also works for a store in a bucket."""
    with Server(tmp_path) as server:
        track = server.add(clip.read_bytes())
        server.publish("a", track=track)
        before = server.ask("GET", "/v1/levels/a/timeline").body
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (8192, resource.RLIM_INFINITY))
        server.ask("POST", "/v1/tracks", snippet(clip, 1), status=507)
        server.ask("PUT", "/v1/levels/a", {"track": track}, status=507)
        if not server.store.flags:  # the records are on that disk too
            server.ask("POST", "/v1/tracks", b"so small that only its record fails", status=507)
            server.ask("POST", "/v1/levels/a/unpublish", status=507)
        assert server.ask("GET", "/v1/levels/a/timeline").body == before
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
        assert server.publish("a", track=track) == 2
        wait_until(lambda: not server.scratch())
        server.command("verify")


def test_a_soak_leaves_memory_and_descriptors_flat(tmp_path, clip):
    def usage():
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        return int(re.search(r"RssAnon:\s+(\d+)", status)[1]), len(os.listdir(f"/proc/{server.process.pid}/fd"))

    def churn(rounds):
        for number in range(rounds):
            server.ask("GET", "/v1/levels/a/timeline", Accept_Encoding="gzip")
            server.ask("GET", "/v1/levels/a/audio", Range="bytes=5-99")
            server.ask("PUT", "/v1/levels/a", b"{", status=400)
            server.begin_upload(9999).close()
            if number % 25 == 0:
                server.ask("PUT", "/v1/levels/a", {"track": track})
        wait_until(lambda: not server.scratch())

    with Server(tmp_path) as server:
        track = server.add(clip.read_bytes())
        server.publish("a", track=track)
        churn(50)
        memory, descriptors = usage()
        churn(int(os.environ.get("WARPBEAT_SOAK", 250)))
        wait_until(lambda: usage()[1] <= descriptors, 10)
        assert usage()[0] < memory + 2048 or "sanitized" in str(BUILD)  # which checks for leaks at exit instead


def test_backup_and_verify(server, track, tmp_path):
    server.publish("kept", track=track)
    server.command("backup", tmp_path / "data")
    assert "already there" in server.command("backup", tmp_path / "data", status=1).stderr
    with Server(tmp_path, "--workers", 0, store=Embedded(tmp_path / "data")) as copy:
        assert copy.ask("GET", "/v1/levels/kept/audio").body == server.ask("GET", "/v1/levels/kept/audio").body
        assert "another server" in refusal("serve", "--data", copy.data, "--port", 0)
    run("verify", "--data", copy.data)
    (copy.data / "blobs" / track[:2] / track).write_bytes(b"rotten")
    assert f"{track}: its bytes have changed" in run("verify", "--data", copy.data, status=1).stdout
    server.command("verify")
    (copy.data / "warpbeat.sqlite").unlink()
    assert "restore that from a backup" in refusal("serve", "--data", copy.data, "--port", 0)


@pytest.mark.parametrize("command", [("serve", "--port", 0), ("verify",)])
def test_a_newer_store_is_refused_unharmed(command, tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "warpbeat.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    before = (tmp_path / "warpbeat.sqlite").read_bytes()
    assert "upgrade Warpbeat" in refusal(*command, "--data", tmp_path)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]
