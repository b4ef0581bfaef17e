"""make bench: each figure is a ratio to a peer that is run alongside, or a frame time."""

import argparse
import statistics
import tempfile
from pathlib import Path

from .bindings import bench_bindings
from .library import bench_library
from .programs import ROOT, output, seconds
from .service import bench_service, serving
from .viewer import bench_viewer
from .workers import bench_workers

SONG = Path("/usr/share/games/fretsonfire/data/songs/sectoid/War of freedom")
RUNS = 5


def bench_analyzer(build: Path, song: Path) -> None:
    output("oggenc", "-Q", "-q", 5, song)
    output("lame", "--quiet", "-b", 192, song)
    output(build / "warpbeat", "analyze", song, "-o", song.with_suffix(".json"))
    print(f"Four minutes of audio to a level; the median of {RUNS} runs")
    for suffix in (".wav", ".ogg", ".mp3", ".json"):
        track, saved = song.with_suffix(suffix), suffix == ".json"
        ours, peer = (build / "warpbeat", "generate", track), ("aubiotrack", "-i", song if saved else track)
        own, other = map(statistics.median, zip(*((seconds(*ours), seconds(*peer)) for _ in range(RUNS)), strict=True))
        print(f"  {suffix[1:]:4} {own:.3f} s, aubiotrack {other:.3f} s, ratio {own / other:.2f}")
        if not saved:
            print("       on one thread:", output(build / "bench/stages", track).strip())


def bench_studio(build: Path, song: Path) -> None:
    print("The studio in headless Chromium, on four minutes and on forty")
    output("sox", song, song.with_name("long.wav"), "repeat", 9)
    with serving(build, song, song.with_name("long.wav")) as base:
        print(output("node", ROOT / "bench/studio.js", base.rstrip("/"), "song", "long"), end="")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parts = ("analyzer", "viewer", "library", "service", "studio", "workers", "bindings")
    parser.add_argument("only", nargs="?", choices=parts)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        song = Path(folder, "song.wav")
        output("sox", "-m", SONG / "song.ogg", SONG / "guitar.ogg", "-b", 16, song, "repeat", 1, "trim", 0, 240)
        if options.only in (None, "analyzer"):
            bench_analyzer(options.build, song)
        if options.only in (None, "viewer"):
            bench_viewer(options.build)
        if options.only in (None, "library"):
            bench_library(options.build, song)
        if options.only in (None, "service"):
            bench_service(options.build, song)
        if options.only in (None, "studio"):
            bench_studio(options.build, song)
        if options.only in (None, "workers"):
            bench_workers(options.build, song)
        if options.only in (None, "bindings"):
            bench_bindings(options.build, song)


main()
