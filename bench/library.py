"""How soon the player's window opens on a large library, and how soon a song starts."""

import os
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .programs import output, seconds

RUNS = 5
ALBUMS = 1000
TRACKS = 10
FORMS = (".mp3", ".flac", ".ogg", ".m4a")


@contextmanager
def virtual_display() -> Iterator[str]:
    words = ["Xvfb", "-displayfd", "1", "-screen", "0", "320x180x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield ":" + server.stdout.readline().strip()
        finally:
            server.terminate()


def stamps(build: Path, environment: dict[str, str], words: tuple[object, ...], *lines: str) -> list[float]:
    """The seconds from the start to each of these lines of the viewer's log, in turn."""
    command = [str(word) for word in (build / "warpbeat", "play", *words, "--size", "320x180", "--quality", "low")]
    began = time.perf_counter()
    with subprocess.Popen([*command, "--verbose"], env=environment, stderr=subprocess.PIPE, text=True) as viewer:
        assert viewer.stderr
        found = []
        for wanted in lines:
            next(line for line in viewer.stderr if line.startswith(wanted))
            found.append(time.perf_counter() - began)
        viewer.terminate()
        viewer.communicate()
    return found


def fill_library(folder: Path, song: Path, albums: int, tracks: int) -> Path:
    for album in range(albums):
        (folder / str(album)).mkdir(parents=True)
        for track in range(tracks):
            os.link(song, folder / str(album) / f"{track}{song.suffix}")
    return folder


def bench_opening(build: Path, environment: dict[str, str], song: Path) -> None:
    small = fill_library(song.with_name("small"), song, 1, 1)
    large = fill_library(song.with_name("large"), song, ALBUMS, TRACKS)
    one, many = (
        statistics.median(stamps(build, environment, (folder,), "Library:")[0] for _ in range(RUNS))
        for folder in (small, large)
    )
    print(
        f"  the library opens in {one:.2f} s with one song, and {many:.2f} s with {ALBUMS * TRACKS}: {many / one:.2f}"
    )


def bench_start(build: Path, environment: dict[str, str], song: Path) -> None:
    """The show asks for its first song as the library opens, so no preview has loaded it beforehand."""
    playlist = song.with_name("one.m3u")
    playlist.write_text(song.name)

    def start() -> float:
        asked, playing = stamps(build, environment, (playlist, "--view", "show"), "Library:", "play at")
        return playing - asked

    new = start()
    known = statistics.median(start() for _ in range(RUNS))
    generating = statistics.median(seconds(build / "warpbeat", "generate", song) for _ in range(RUNS))
    print(f"  {song.suffix[1:]:4} starts in {new:.2f} s when new, and {known:.2f} s when known:", end=" ")
    print(f"{known / generating:.2f} of the {generating:.2f} s that generate takes")


def bench_library(build: Path, song: Path) -> None:
    print(f"The player's library, with songs of four minutes; the median of {RUNS} runs")
    home = song.with_name("home")
    with virtual_display() as display:
        environment = {**os.environ, "DISPLAY": display, "SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "dummy"}
        environment.update({f"XDG_{name}_HOME": str(home / name) for name in ("CONFIG", "DATA", "CACHE")})
        environment["HOME"] = str(home)
        forms = [song.with_name(f"form{suffix}") for suffix in FORMS]
        for form in forms:
            output("ffmpeg", "-nostdin", "-i", song, form)
        stamps(build, environment, (), "Library:")  # so that the graphics driver has cached its shaders
        for form in forms:
            bench_start(build, environment, form)
        bench_opening(build, environment, forms[0])
