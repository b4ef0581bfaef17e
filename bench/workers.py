"""What a worker gets through, on the PostgreSQL and S3 that the cluster's tests start."""

import os
import re
import subprocess
import time
from pathlib import Path

from tests.cluster.services import Shared, seaweed
from tests.http.client import Server

TRACKS = 12


def bench_workers(build: Path, song: Path) -> None:
    subprocess.run(["lame", "--quiet", "-b", "192", song], check=True)
    data, store, cores = song.with_suffix(".mp3").read_bytes(), Shared(), len(os.sched_getaffinity(0))

    def stored_megabytes() -> float:
        return sum(map(int, re.findall(r"<Size>(\d+)", seaweed().ask("GET", "music/?list-type=2&prefix=a%2F")))) / 1e6

    words = [build / "warpbeat", "worker", "--data", song.parent / "worker", *store.flags]
    with (
        Server(song.parent, "--workers", 0, store=store) as front,
        subprocess.Popen(words, env={**os.environ, **store.environment}, stderr=subprocess.DEVNULL) as worker,
    ):
        try:
            began = time.perf_counter()
            tracks = [front.json("POST", "/v1/tracks", data + bytes([n] * 4))["id"] for n in range(TRACKS)]
            while store.execute("SELECT 1 FROM tracks WHERE status <> 'ready'"):
                time.sleep(0.5)
            rate = TRACKS / (time.perf_counter() - began) * 60 / cores
        finally:
            worker.terminate()
        print(f"{TRACKS} four-minute MP3s, with the front end, PostgreSQL and S3 on the same {cores} cores")
        print(f"  {rate:.1f} tracks a minute for each core")
        parts = store.execute(f"SELECT blob FROM parts WHERE owner = '{tracks[0]}'")
        print(f"  {sum(len(seaweed().ask('GET', store.key(blob))) for (blob,) in parts) / 1e6:.1f} MB a track")
        before, began = stored_megabytes(), time.perf_counter()
        front.publish("a", track=tracks[0])
        print(f"  {time.perf_counter() - began:.2f} s and {stored_megabytes() - before:.1f} MB to publish a level")
