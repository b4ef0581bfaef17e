"""make eval CORPUS=folder: scores the analysis of each recording that has labels beside it.

NAME.beats has a time and a place in the bar on each line, NAME.onsets a time, and NAME.drums a time and
kick, snare or hat. Each folder is reported on its own."""

import argparse
import json
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Counts = tuple[int, int]  # twice the pairs, and all the events on both sides

AUDIO = (".wav", ".flac", ".ogg", ".mp3", ".opus")
CLIP_SECONDS, WARM_UP_SECONDS = 60, 5  # by convention, the start of a clip is not scored


def pair_up(truth: list[float], found: list[float], window: float) -> Counts:
    pairs, at = 0, 0
    for time in sorted(truth):
        while at < len(found) and found[at] < time - window:
            at += 1
        if at < len(found) and found[at] <= time + window:
            pairs, at = pairs + 1, at + 1
    return 2 * pairs, len(truth) + len(found)


def f_measure(counts: Counts) -> float:
    return counts[0] / max(counts[1], 1)


def rows(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text().splitlines() if line.strip()] if path.exists() else []


def beat_scores(labels: list[list[str]], analysis: dict[str, Any]) -> Iterator[tuple[str, Counts | float]]:
    clip = analysis["track"]["duration"] < CLIP_SECONDS
    start, end = (WARM_UP_SECONDS, CLIP_SECONDS) if clip else (float(labels[0][0]) - 0.1, float(labels[-1][0]) + 0.1)
    labels = [row for row in labels if float(row[0]) >= start]
    beats = [beat for beat in analysis["beats"] if start <= beat["time"] < end]
    truth, found = [float(row[0]) for row in labels], [beat["time"] for beat in beats]
    yield "beat F, 70 ms", f_measure(pair_up(truth, found, 0.07))
    yield "beat F, 20 ms", f_measure(pair_up(truth, found, 0.02))
    if len(labels[0]) > 1:
        downbeats = [float(row[0]) for row in labels if float(row[1]) == 1]
        yield "downbeat F, 70 ms", f_measure(pair_up(downbeats, [b["time"] for b in beats if b["beat"] == 1], 0.07))


def scores(track: Path, analysis: dict[str, Any]) -> Iterator[tuple[str, Counts | float]]:
    """A float is averaged over the files, and counts are pooled."""
    if labels := rows(track.with_suffix(".beats")):
        yield from beat_scores(labels, analysis)
    if labels := rows(track.with_suffix(".onsets")):
        truth: list[float] = []
        for time in sorted(float(row[0]) for row in labels):
            if not truth or time - truth[-1] > 0.03:
                truth.append(time)
        yield "onset F, 25 ms", pair_up(truth, [onset["time"] for onset in analysis["onsets"]], 0.025)
    if labels := rows(track.with_suffix(".drums")):
        for drum in ("kick", "snare", "hat"):
            found = [onset["time"] for onset in analysis["onsets"] if drum in onset["drums"]]
            yield f"{drum} F, 50 ms", pair_up([float(time) for time, name in labels if name == drum], found, 0.05)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("corpus", type=Path)
    options = parser.parse_args()
    results: dict[tuple[str, str], list[tuple[float, float]]] = defaultdict(list)
    for track in sorted(options.corpus.rglob("*")):
        if track.suffix in AUDIO and any(track.with_suffix(kind).exists() for kind in (".beats", ".onsets", ".drums")):
            done = subprocess.run([options.build / "warpbeat", "analyze", track], check=True, capture_output=True)
            for name, score in scores(track, json.loads(done.stdout)):
                results[track.parent.name, name].append(score if isinstance(score, tuple) else (score, 1))
    if not results:
        parser.error(f"{options.corpus} has no recordings with labels beside them")
    for (folder, name), parts in results.items():
        mean = sum(earned for earned, _ in parts) / max(sum(possible for _, possible in parts), 1)
        print(f"{folder:10} {name:18} {mean:.3f}  ({len(parts)} files)")


if __name__ == "__main__":
    main()
