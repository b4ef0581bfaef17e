"""What a worker gets through, on the PostgreSQL and S3 that the cluster's tests start."""

import os
import re
import subprocess
import time
from pathlib import Path

from tests.cluster.services import Shared, seaweed
from tests.http.client import Server

TRACKS = 12


def bench_form(build: Path, path: Path) -> None:
    store, cores = Shared(), len(os.sched_getaffinity(0))
    uploads = [variant(path, number) for number in range(TRACKS)]
    (folder := path.with_name(path.suffix[1:])).mkdir()

    def stored_megabytes() -> float:
        listing = seaweed().ask("GET", f"music/?list-type=2&prefix=a%2F{store.name}%2F")
        return sum(map(int, re.findall(r"<Size>(\d+)", listing))) / 1e6

    def rate_until_none(query: str) -> float:
        while store.execute(query):
            time.sleep(0.1)
        return TRACKS / (time.perf_counter() - began) * 60 / cores

    words = [build / "warpbeat", "worker", "--data", folder / "worker", *store.flags]
    with (
        Server(folder, "--workers", 0, store=store) as front,
        subprocess.Popen(words, env={**os.environ, **store.environment}, stderr=subprocess.DEVNULL) as worker,
    ):
        try:
            began = time.perf_counter()
            tracks = [front.json("POST", "/v1/tracks", upload)["id"] for upload in uploads]
            ready = rate_until_none("SELECT 1 FROM tracks WHERE status <> 'ready'")
            whole = rate_until_none("SELECT 1 FROM encodings")
        finally:
            worker.terminate()
        print(f"  {path.suffix[1:]}: {ready:.1f} tracks a minute for each core until ready, {whole:.1f} with the audio")
        blobs = store.execute(f"SELECT DISTINCT blob FROM parts WHERE owner = '{tracks[0]}'")
        print(f"       {sum(len(store.read_blob(blob)) for (blob,) in blobs) / 1e6:.1f} MB a track")
        before, began = stored_megabytes(), time.perf_counter()
        front.publish("a", track=tracks[0])
        print(f"       {time.perf_counter() - began:.2f} s and {stored_megabytes() - before:.1f} MB to publish a level")


def variant(path: Path, number: int) -> bytes:
    """The same sound in other bytes, so that it is another track."""
    if path.suffix != ".ogg":
        return path.read_bytes() + bytes([number] * 4)
    subprocess.run(["vorbiscomment", "-w", "-t", f"TITLE={number}", path], check=True)
    return path.read_bytes()


def bench_workers(build: Path, song: Path) -> None:
    subprocess.run(["lame", "--quiet", "-b", "192", song], check=True)
    subprocess.run(["oggenc", "-Q", "-q", "5", song], check=True)
    print(f"{TRACKS} four-minute tracks, with the front end, PostgreSQL and S3 on the same cores")
    for suffix in (".mp3", ".ogg"):
        bench_form(build, song.with_suffix(suffix))
