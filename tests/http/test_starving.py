"""No client can keep games, or other designers, from being served."""

import contextlib
import http.client
import json
import os
import re
import resource
import signal
import socket
import sqlite3
from pathlib import Path

import pytest

from tests.http.client import Server
from tests.http.stores import Embedded
from tests.support import PROGRAM, long_sample, wait_until

# A pattern that takes for ever, in which no count of instructions ends the script.
ENDLESS_SCRIPT = "string.find(('a'):rep(60), ('a*'):rep(30) .. 'b')"


def metric(server, name):
    return int(re.search(rf"^warpbeat_{name} (\d+)", server.ask("GET", "/metrics").body.decode(), re.MULTILINE)[1])


def wrapped(folder, commands):
    """The program, started by a shell that runs these first."""
    path = folder / "wrapper"
    path.write_text(f'#!/bin/sh -e\n{commands}\nexec {PROGRAM} "$@"\n')
    path.chmod(0o755)
    return path


def send(server, method, path, body=None):
    """Opens a request from a client with a small buffer, and reads nothing."""
    link = socket.socket()
    link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)  # which keeps the server's buffer small too
    link.settimeout(60)
    link.connect(("127.0.0.1", server.port))
    text = json.dumps(body) if body else ""
    head = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {server.token}\r\n"
    link.sendall(f"{head}Content-Length: {len(text)}\r\n\r\n{text}".encode())
    return link


@pytest.fixture
def small(tmp_path):
    """A server with a long published level, and descriptors for 200 connections or WARPBEAT_CONNECTIONS."""
    connections = int(os.environ.get("WARPBEAT_CONNECTIONS", 200))
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with Server(tmp_path, "--timeout", 600, program=wrapped(tmp_path, f"ulimit -n {200 + 2 * connections}")) as server:
        server.publish("a", track=server.add(long_sample(2)))
        server.limit = metric(server, "connections_limit")
        assert server.limit == connections
        yield server


def test_slow_downloads_are_shed_and_every_newcomer_gets_an_answer(small):
    with contextlib.ExitStack() as stack:
        statuses = set()
        for number in range(small.limit * 3 // 2):
            link = stack.enter_context(send(small, "GET", "/v1/levels/a/audio"))
            statuses.add(link.recv(12))
            if number % 20 == 0:
                small.ask("GET", "/healthz")
                small.ask("GET", "/v1/levels/a/timeline", token=False, Accept_Encoding="gzip")
        assert statuses <= {b"HTTP/1.1 200", b"HTTP/1.1 503"}
        wait_until(lambda: metric(small, "connections") <= 0.7 * small.limit + 1)
        assert metric(small, "connections_shed_total") > 0
        assert small.ask("GET", "/v1/levels/a/audio", token=False).body.startswith(b"OggS")


def test_a_full_server_says_so_and_still_serves_timelines(small):
    """Requests whose bodies are on their way cannot be shed."""
    head = b"POST /v1/files HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n" % small.token.encode()
    with contextlib.ExitStack() as stack:
        while True:
            link = stack.enter_context(socket.create_connection(("127.0.0.1", small.port), timeout=60))
            link.sendall(head + b"Content-Length: 9\r\nExpect: 100-continue\r\n\r\n")
            if b" 100 " not in (answer := link.recv(1000)):
                break
        assert b" 503 " in answer
        assert b"Retry-After" in answer
        small.ask("GET", "/v1/levels/a/audio", status=503)
        assert small.json("GET", "/v1/levels/a/timeline", token=False)["spawns"]
        small.ask("GET", "/healthz")


def test_a_reader_that_trickles_is_dropped_even_when_there_is_room(tmp_path):
    with Server(tmp_path, "--timeout", 1) as server:
        server.publish("a", track=server.add(long_sample(2)))
        with send(server, "GET", "/v1/levels/a/audio") as link:
            wait_until(lambda: link.recv(20) == b"" or "/audio" in server.log.read_text())
        assert metric(server, "connections_shed_total") == 0


def freeze_scripts_under(server):
    """Returns them. It passes over one that has not set its limits yet, which might outlive its parent."""
    frozen = []
    for child in server.children():
        with contextlib.suppress(OSError):
            inherited = resource.prlimit(int(child), resource.RLIMIT_CPU)
            for listing in Path(f"/proc/{child}/task").glob("*/children"):
                for script in map(int, listing.read_text().split()):
                    if resource.prlimit(script, resource.RLIMIT_CPU) != inherited:
                        os.kill(script, signal.SIGSTOP)
                        frozen.append(script)
    return sorted(frozen)


def test_previews_take_no_slot_of_a_save_and_stop_when_their_client_leaves(server, track):
    server.ask("GET", f"/v1/tracks/{track}/audio")
    slots = 2 * metric(server, "cores")
    design = {"track": track, "script_text": ENDLESS_SCRIPT}
    with contextlib.ExitStack() as stack:
        for _ in range(3 * slots):
            stack.enter_context(send(server, "POST", "/v1/preview", design))
        # Frozen, they hold their slots for as long as it takes.
        frozen = wait_until(lambda: len(found := freeze_scripts_under(server)) == slots and found)
        assert server.publish("saved", track=track) == 1
        assert freeze_scripts_under(server) == frozen
    wait_until(lambda: len(re.findall(r" 000 .* POST /v1/preview", server.log.read_text())) == 3 * slots)
    assert server.children() == []
    wait_until(lambda: not any(is_running(script) for script in frozen))


def test_a_check_gives_way_to_a_preview(server, track):
    def niceness_of(path):
        with send(server, "POST", path, {"track": track, "script_text": ENDLESS_SCRIPT}):
            (script,) = wait_until(lambda: freeze_scripts_under(server))
            niceness = os.getpriority(os.PRIO_PROCESS, int(script))
        wait_until(lambda: server.children() == [])
        return niceness

    if os.nice(0) > 10:
        pytest.skip("the server may be unable to give a child a higher priority than its own")
    server.ask("GET", f"/v1/tracks/{track}/audio")
    assert niceness_of("/v1/check") > niceness_of("/v1/preview")


def is_running(process):
    with contextlib.suppress(OSError):
        return ") Z " not in Path(f"/proc/{process}/stat").read_text()
    return False


def test_a_client_that_only_stops_sending_still_gets_its_answer(server, track):
    with send(server, "PUT", "/v1/levels/half", {"track": track}) as link:
        link.shutdown(socket.SHUT_WR)
        reply = http.client.HTTPResponse(link)
        reply.begin()
        assert (reply.status, json.load(reply)["revision"]) == (201, 1)


def test_a_search_keeps_no_other_read_waiting(tmp_path, clip):
    """A view that never ends stands in for a slow search."""
    with Server(tmp_path, store=Embedded(tmp_path / "data")) as server:
        server.publish("a", track=server.add(clip.read_bytes()))
        with contextlib.closing(sqlite3.connect(server.data / "warpbeat.sqlite")) as database:
            database.executescript(
                """ALTER TABLE searched_names RENAME TO aside;
                CREATE VIEW searched_names AS WITH RECURSIVE c (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c)
                SELECT aside.* FROM c CROSS JOIN aside WHERE n = 0"""
            )
        with contextlib.ExitStack() as stack:
            for _ in range(20):
                stack.enter_context(send(server, "GET", "/v1/search?search=c"))
            wait_until(lambda: metric(server, "connections") > 20)
            for part in ("timeline", "spectrum"):
                server.ask("GET", f"/v1/levels/a/{part}", token=False)
        assert "200 " not in "".join(re.findall(r".*/v1/search", server.log.read_text()))
        server.stop(9)


@pytest.mark.parametrize(
    "files",
    [
        {"cpu.max": "50000 100000", "cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"},
        {"cpu.max": "max 100000", "cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"},
    ],
    ids=["half a core", "none"],
)
def test_the_cores_follow_a_containers_quota(files, tmp_path, private_mounts):
    writes = "".join(f"echo '{text}' > /sys/fs/cgroup/{name}\n" for name, text in files.items())
    program = private_mounts(f"mount -t tmpfs none /sys/fs/cgroup\nmkdir /sys/fs/cgroup/cpu\n{writes}")
    with Server(tmp_path, program=program) as server:
        assert metric(server, "cores") == (len(os.sched_getaffinity(0)) if "max" in files["cpu.max"] else 1)
