"""Timeline fetches on loopback, beside nginx serving the same bytes."""

import contextlib
import os
import random
import re
import socket
import sqlite3
import subprocess
import tempfile
import threading
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path

from .programs import output

SECONDS, CONNECTIONS, QUEUED_TRACKS, LIBRARY_TRACKS = 5, 32, 8, 20000
NGINX = """
daemon off; worker_processes auto; pid {folder}/nginx.pid; error_log {folder}/nginx.log;
events {{}}
http {{
    access_log {folder}/access.log; sendfile on; tcp_nopush on; keepalive_requests 1000000;
    client_body_temp_path {folder}; proxy_temp_path {folder}; fastcgi_temp_path {folder};
    uwsgi_temp_path {folder}; scgi_temp_path {folder};
    server {{ listen 127.0.0.1:{port}; root {folder}; }}
}}
"""
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def load(url: str, encoding: str) -> tuple[float, str]:
    """Requests a second, and the 99th percentile."""
    words = ["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{SECONDS}s", "--latency", "-H", f"Accept-Encoding: {encoding}", url]
    report = output(*words)
    if "Non-2xx" in report or "Socket errors" in report:
        raise RuntimeError(report)
    return float(re.findall(r"Requests/sec:\s+(\S+)", report)[0]), re.findall(r" 99%\s+(\S+)", report)[0]


def compare(folder: Path, timeline: str) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    folder.chmod(0o755)
    (folder / "nginx.conf").write_text(NGINX.format(folder=folder, port=port))
    with subprocess.Popen(["/usr/sbin/nginx", "-c", folder / "nginx.conf"]) as nginx:
        try:
            for encoding in ("gzip", "identity"):
                body = DIRECT.open(urllib.request.Request(timeline, headers={"Accept-Encoding": encoding})).read()
                (folder / encoding).write_bytes(body)
                ours, peer = load(timeline, encoding), load(f"http://127.0.0.1:{port}/{encoding}", encoding)
                print(f"  {encoding}, {len(body)} bytes: {ours[0]:.0f} a second (99th percentile {ours[1]}),", end=" ")
                print(f"nginx {peer[0]:.0f} ({peer[1]}), ratio {ours[0] / peer[0]:.2f}")
        finally:
            nginx.terminate()


def make_library(build: Path, data: Path) -> None:
    """A store with the records of many tracks, as an upgrade would find them."""
    subprocess.run([build / "warpbeat", "token", "create", "x", "--data", data], check=True, capture_output=True)
    pick = random.Random(1)
    words = ["".join(pick.choices("abcdefghijklmnopqrstuvwxyzé", k=pick.randint(3, 9))) for _ in range(5000)]
    rows = [(pick.randbytes(32).hex(), " ".join(pick.choices(words, k=3)) + ".wav") for _ in range(LIBRARY_TRACKS)]
    with contextlib.closing(sqlite3.connect(data / "warpbeat.sqlite")) as database, database:
        database.execute("DELETE FROM tokens")
        insert = "INSERT INTO tracks (id, name, status, bytes, created) VALUES (?, ?, 'failed', 1, '2025')"
        database.executemany(insert, rows)


@contextlib.contextmanager
def serving(build: Path, *songs: Path, with_library: bool = False) -> Iterator[str]:
    """The address of a new server that has a level for each song, and nothing left to do."""
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        if with_library:
            make_library(build, Path(folder, "data"))
        words = [str(word) for word in (build / "warpbeat", "serve", "--data", f"{folder}/data", "--port", 0, *songs)]
        environment = {**os.environ, "WARPBEAT_TOKEN": "", "WARPBEAT_DATABASE": "", "WARPBEAT_BLOBS": ""}
        with subprocess.Popen(words, env=environment, stdout=subprocess.PIPE, stderr=log, text=True) as server:
            try:
                assert server.stdout
                base = [server.stdout.readline() for _ in range(1 + 3 * len(songs))][0].split()[-1]
                for song in songs:
                    DIRECT.open(f"{base}v1/levels/{song.stem}/audio").read()
                yield base
            finally:
                server.terminate()


def load_while_searching(timeline: str, search: str) -> None:
    times, is_over = [], threading.Event()

    def repeat() -> None:
        while not is_over.is_set():
            began = time.perf_counter()
            DIRECT.open(search).read()
            times.append(time.perf_counter() - began)

    alone = load(timeline, "gzip")[0]
    searcher = threading.Thread(target=repeat)
    searcher.start()
    try:
        rate = load(timeline, "gzip")[0]
    finally:
        is_over.set()
        searcher.join()
    print(f"  gzip, while one client repeats {search.split('/v1/')[1]} on {LIBRARY_TRACKS} tracks:", end=" ")
    print(f"{rate / alone:.2f} of the rate without; a search takes {1000 * sorted(times)[len(times) // 2]:.0f} ms")


def bench_service(build: Path, song: Path) -> None:
    print(f"Timeline fetches; wrk with {CONNECTIONS} connections for {SECONDS} s, both servers logging")
    with serving(build, song, with_library=True) as base:
        timeline = f"{base}v1/levels/song/timeline"
        compare(song.parent, timeline)
        for search in ("tracks?search=missing", "search?search=abc", "search?search=wav"):
            load_while_searching(timeline, f"{base}v1/{search}")
        for number in range(QUEUED_TRACKS):
            DIRECT.open(f"{base}v1/tracks", song.read_bytes() + bytes([number] * 4))
        time.sleep(0.5)
        rate, slowest = load(timeline, "gzip")
        metrics = DIRECT.open(f"{base}metrics").read().decode()
        left = sum(map(int, re.findall(r'(?:"queued"\}|"analyzing"\}|\nwarpbeat_encodings) (\d+)', metrics)))
        print(f"  gzip, with {left} tracks still to work on: {rate:.0f} a second, 99th percentile {slowest}")
