"""make eval CORPUS=folder: scores the analysis of each recording that has labels beside it.

NAME.beats has a time and a place in the bar on each line, NAME.onsets a time, and NAME.drums a time and
kick, snare or hat. NAME.sung has the start, the end and the pitch class of each sung note, as a karaoke chart times
them. Each folder is reported on its own."""

import argparse
import bisect
import json
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Counts = tuple[int, int]  # twice the pairs, and all the events on both sides

AUDIO = (".wav", ".flac", ".ogg", ".mp3", ".opus")
CLIP_SECONDS, WARM_UP_SECONDS = 60, 5  # by convention, the start of a clip is not scored
LABELS = (".beats", ".onsets", ".drums", ".sung")
RIGHT_BEAT_F, RIGHT_DOWNBEAT_F, RIGHT_SECONDS = 0.95, 0.85, 0.04
EXCERPTS, EXCERPT_SECONDS, SHORTEST_SONG_SECONDS = 4, 30, 110
VOICE_LAG_SECONDS = 0.05  # behind its chart
SHORTEST_SUNG_SECONDS, SAME_PITCH_SEMITONES = 0.15, 0.75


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


def best_octave_f(truth: list[float], found: list[float]) -> float:
    """At the labelled rate, half of it or double."""
    doubled = truth + [(early + late) / 2 for early, late in zip(truth, truth[1:], strict=False)]
    return max(
        f_measure(pair_up(reading, found, RIGHT_SECONDS)) for reading in (truth, truth[::2], truth[1::2], doubled)
    )


def verdicts(labels: list[tuple[float, float]], analysis: dict[str, Any], what: str) -> Iterator[tuple[str, float]]:
    """Each label is a time and a place in the bar."""
    beats = [beat for beat in analysis["beats"] if labels[0][0] - 0.1 < beat["time"] < labels[-1][0] + 0.1]
    beat_f = best_octave_f([time for time, _ in labels], [beat["time"] for beat in beats])
    downbeats = [time for time, place in labels if place == 1]
    downbeat_f = best_octave_f(downbeats, [beat["time"] for beat in beats if beat["beat"] == 1])
    is_right = beat_f >= RIGHT_BEAT_F and downbeat_f >= RIGHT_DOWNBEAT_F
    is_warned = bool(analysis["tempo"]["doubts"]) or not analysis["beats"]
    yield f"{what} right", is_right
    yield f"{what} wrong, unwarned", not is_right and not is_warned
    yield f"{what} right, warned", is_right and is_warned
    yield f"{what} confidence", analysis["tempo"]["confidence"]


def analyze(build: Path, track: Path) -> dict[str, Any]:
    analysis: dict[str, Any] = json.loads(
        subprocess.run([build / "warpbeat", "analyze", track], check=True, capture_output=True).stdout
    )
    return analysis


def excerpt_verdicts(build: Path, track: Path, labels: list[tuple[float, float]]) -> Iterator[tuple[str, float]]:
    """They are spread evenly over the labelled part of the track."""
    first, last = labels[0][0] + 0.2, labels[-1][0] - EXCERPT_SECONDS - 1
    with tempfile.NamedTemporaryFile(suffix=".wav") as excerpt:
        for start in (first + (last - first) * index / (EXCERPTS - 1) for index in range(EXCERPTS)):
            subprocess.run(
                ["sox", "-R", "-V1", track, excerpt.name, "trim", str(start), str(EXCERPT_SECONDS)], check=True
            )
            inside = [(time - start, place) for time, place in labels if 0 <= time - start < EXCERPT_SECONDS - 0.05]
            yield from verdicts(inside, analyze(build, Path(excerpt.name)), "excerpts")


def sung_share(labels: list[list[str]], melody: list[dict[str, float]]) -> float:
    """Of the longer sung notes, those whose pitch the melody has at their middle, in any octave."""
    starts, heard = [note["time"] for note in melody], []
    for start, end, pitch in (map(float, row) for row in labels):
        middle = (start + end) / 2 + VOICE_LAG_SECONDS
        note = melody[max(bisect.bisect(starts, middle) - 1, 0)]
        is_sounding = note["time"] <= middle <= note["time"] + note["duration"]
        if end - start >= SHORTEST_SUNG_SECONDS:
            heard.append(is_sounding and abs((note["pitch"] - pitch + 6) % 12 - 6) <= SAME_PITCH_SEMITONES)
    return sum(heard) / len(heard)


def scores(build: Path, track: Path) -> Iterator[tuple[str, Counts | float]]:
    """A float is averaged over the files, and counts are pooled."""
    analysis = analyze(build, track)
    if labels := rows(track.with_suffix(".beats")):
        yield from beat_scores(labels, analysis)
        if len(labels[0]) > 1:
            placed = [(float(time), float(place)) for time, place, *_ in labels]
            yield from verdicts(placed, analysis, "wholly")
            if analysis["track"]["duration"] > SHORTEST_SONG_SECONDS:
                yield from excerpt_verdicts(build, track, placed)
    if labels := rows(track.with_suffix(".sung")):
        yield "sung notes", sung_share(labels, analysis["melody"]) if analysis["melody"] else 0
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
        if track.suffix in AUDIO and any(track.with_suffix(kind).exists() for kind in LABELS):
            for name, score in scores(options.build, track):
                results[track.parent.name, name].append(score if isinstance(score, tuple) else (score, 1))
    if not results:
        parser.error(f"{options.corpus} has no recordings with labels beside them")
    for (folder, name), parts in results.items():
        mean = sum(earned for earned, _ in parts) / max(sum(possible for _, possible in parts), 1)
        print(f"{folder:10} {name:24} {mean:.3f}  (of {len(parts)})")


if __name__ == "__main__":
    main()
