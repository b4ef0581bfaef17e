"""The sizes of libwarpbeat's packages, and their times beside the program's, on one thread."""

import os
import statistics
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .programs import ROOT, output, seconds

RUNS = 5
DRIVER = ROOT / "tests/library/driver.c"

Timer = Callable[[], list[float]]


def time_program(build: Path, track: Path) -> list[float]:
    return [seconds(build / "warpbeat", "generate", track, "--threads", 1)]


def time_driver(command: list[object], floats: Path, rate: int) -> list[float]:
    analysis, level = floats.with_suffix(".json"), floats.with_suffix(".level")
    analysing = output(*command, "analyze", floats, analysis, f"rate={rate}").split()
    generating = output(*command, "generate", analysis, level).split()
    return [float(analysing[1]) + float(generating[1])]


def printed_seconds(*words: object) -> list[float]:
    return [float(word) for word in output(*words).split()]


def print_sizes(build: Path, folder: Path) -> None:
    files = [*build.glob("windows/*.dll"), build / "wasm/warpbeat.wasm", *build.glob("*.tgz"), *build.glob("*.zip")]
    for name in ("warpbeat", "libwarpbeat.so.1", "libwarpbeat-level.so.1"):
        output("strip", "-o", folder / name, build / name)
        files.append(folder / name)
    for path in files:
        print(f"  {path.name:36} {path.stat().st_size / 1e6:.2f} MB")
    unpacked = sum(path.stat().st_size for path in (build / "npm").rglob("*") if path.is_file())
    print(f"  {'the npm package, unpacked':36} {unpacked / 1e6:.2f} MB")


def build_programs(build: Path, folder: Path) -> None:
    flags = "-O2", f"-I{ROOT}/bindings/library", DRIVER, "-pthread"
    output("cc", *flags, build / "libwarpbeat.a", "-lm", "-o", folder / "driver")
    output("x86_64-w64-mingw32-gcc", *flags, "-static", build / "windows/warpbeat.lib", "-o", folder / "driver.exe")
    output("cp", build / "windows/warpbeat.dll", folder)
    output(ROOT / "scripts/build-csharp", build / "unity/package", folder)


def time_at_rate(build: Path, song: Path, rate: int) -> None:
    folder = song.parent
    track, floats = folder / f"{rate}.wav", folder / f"{rate}.f32"
    output("sox", song, "-r", rate, track, "gain", -1)
    output("sox", track, floats)
    npm = ROOT / "bench/npm.js", build / "npm", floats, rate
    csharp = output(ROOT / "scripts/find-dotnet").strip(), folder / "bin/Checks/release/Checks.dll"
    timers: dict[str, Timer] = {
        "the program, from a WAV": partial(time_program, build, track),
        "C on Linux": partial(time_driver, [folder / "driver"], floats, rate),
        "C under Wine": partial(time_driver, ["wine", folder / "driver.exe"], floats, rate),
        "C# under dotnet": partial(printed_seconds, *csharp, "time", floats, rate),
        "Node.js, first and again": partial(printed_seconds, "node", *npm, "node"),
        "Chromium, first and again": partial(printed_seconds, "node", *npm, "browser"),
        "Firefox, first and again": partial(
            printed_seconds, "env", "WARPBEAT_BROWSER=firefox", "node", *npm, "browser"
        ),
    }
    # They take turns, so that a busy spell of the machine falls on all of them.
    rounds = [[timer() for timer in timers.values()] for _ in range(RUNS)]
    medians = [[statistics.median(each) for each in zip(*runs, strict=True)] for runs in zip(*rounds, strict=True)]
    print(f"Four minutes at {rate} Hz to a level; the median of {RUNS} runs, and its ratio to the program's")
    for name, found in zip(timers, medians, strict=True):
        print(f"  {name:28}", "   ".join(f"{each:.2f} s, {each / medians[0][0]:.1f}" for each in found))


def print_memory(folder: Path) -> None:
    analysis = folder / "44100.json"
    for threads in (1, 4):
        printed = output(folder / "driver", "analyze", folder / "44100.f32", analysis, f"threads={threads}")
        print(f"The most memory to analyse with {threads} threads: {int(printed.split()[0]) / 1e6:.0f} MB")
    printed = output(folder / "driver", "generate", analysis, folder / "level")
    print(f"The most memory to generate: {int(printed.split()[0]) / 1e6:.0f} MB")


def bench_bindings(build: Path, song: Path) -> None:
    build, folder = build.resolve(), song.parent
    print("The packages")
    print_sizes(build, folder)
    build_programs(build, folder)
    os.environ.update(WINEPREFIX=str(folder / "wine"), WINEDEBUG="-all", WINEDLLOVERRIDES="mscoree,mshtml=")
    os.environ["LD_LIBRARY_PATH"] = str(build / "unity/package/Plugins/Linux")
    (folder / "wine").mkdir()
    for words in (["wineserver", "--persistent"], ["wineboot", "--init"]):
        subprocess.run(words, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        for rate in (44100, 48000):
            time_at_rate(build, song, rate)
    finally:
        output("wineserver", "--kill")
    print_memory(folder)
