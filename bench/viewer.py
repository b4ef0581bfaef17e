"""The viewer's frame times in each look, against what the renderer in use should manage."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .programs import ROOT, output

SAMPLE = ROOT / "samples/slipstream.ogg"
DROP = 22  # seconds; the sample is busiest from here


@dataclass(frozen=True)
class Trial:
    size: str
    quality: str
    seconds: float
    budget_ms: float


SMALL = Trial("640x360", "low", seconds=8, budget_ms=33.3)  # 30 frames a second
FULL = Trial("1920x1080", "high", seconds=8, budget_ms=4)  # a quarter of a frame at 60 Hz


def frame_times(build: Path, trial: Trial, *flags: str) -> dict[str, Any]:
    span = ("--from", DROP, "--to", DROP + trial.seconds)
    picture = ("--size", trial.size, "--quality", trial.quality)
    found: dict[str, Any] = json.loads(
        output(build / "warpbeat", "render", SAMPLE, "--benchmark", "--difficulty", "expert", *span, *picture, *flags)
    )
    return found


def report(name: str, found: dict[str, Any], trial: Trial) -> None:
    share = found["median_ms"] / trial.budget_ms
    verdict = "" if share <= 1 else "  TOO SLOW"
    print(
        f"  {name:14} median {found['median_ms']:5.1f} ms, 99th percentile {found['p99_ms']:5.1f} ms,",
        f"{found['most_draw_calls']:3} draw calls; {share:.2f} of the budget{verdict}",
    )


def run_trial(build: Path, trial: Trial) -> None:
    print(f"At {trial.size} and {trial.quality} quality, against {trial.budget_ms} ms")
    for look in (line.split()[0] for line in output(build / "warpbeat", "looks").splitlines()):
        report(f"{look}, game", frame_times(build, trial, "--look", look), trial)
        report(f"{look}, show", frame_times(build, trial, "--look", look, "--view", "show"), trial)
    for name in ("field", "spectrum"):
        report(name, frame_times(build, trial, "--view", name), trial)


def bench_viewer(build: Path) -> None:
    probe = frame_times(build, Trial("64x36", "low", seconds=0.1, budget_ms=SMALL.budget_ms))
    print(f"Frame times on an expert level, on {probe['renderer']}")
    run_trial(build, SMALL)
    if probe["software"]:
        print(f"There is no GPU, so {FULL.size} is not measured")
    else:
        run_trial(build, FULL)
