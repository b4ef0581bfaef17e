"""Music that training never hears, with known grids: to choose constants on, and to measure a model.

`python -m analyzer.training.validation WORK WEIGHTS` prints how much of each kind is heard rightly."""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from .grid import BARS_UNKNOWN, Grid, grid_of_score, recut
from .material import SOUNDFONTS, Material, is_held_out
from .modules import modules
from .native import RATE, Floats, Hearing
from .recordings import read_piece, recordings
from .repertoire import draw_score, game_tunes, read_tune
from .score import Doubles
from .studio import play_parts, record

SEED = 2026  # no training clip is drawn from it
PIECE_SECONDS, EXCERPT_SECONDS, BENT_SECONDS = 100, 30, 40
MADE_UP_CLIPS = 120
WINDOW_SECONDS = 0.04
RIGHT_BEAT_F, RIGHT_DOWNBEAT_F = 0.95, 0.85


@dataclass
class Case:
    kind: str
    name: str
    samples: Floats
    grid: Grid

    def save(self, folder: Path) -> None:
        whole_numbers = (self.samples / abs(self.samples).max() * 32000).astype(np.int16)
        np.savez(folder / f"{self.kind}+{self.name}.npz", samples=whole_numbers, grid=self.grid.table())

    @staticmethod
    def load(path: Path) -> "Case":
        kind, name = path.stem.split("+", 1)
        with np.load(path) as saved:
            return Case(kind, name, saved["samples"] / np.float32(32768), Grid.from_table(saved["grid"]))


def cut(case: Case, kind: str, start: float, seconds: float) -> Case:
    grid = case.grid.take((case.grid.starts >= start) & (case.grid.starts < start + seconds - 0.05))
    grid.starts, grid.ends = grid.starts - start, grid.ends - start
    return Case(kind, f"{case.name}@{start:.0f}", case.samples[int(start * RATE) : int((start + seconds) * RATE)], grid)


def with_other_bars(random: Generator, case: Case) -> Case:
    grid = recut(random, case.grid.take(slice(1, -1)))
    edges = (np.column_stack([grid.starts, grid.ends]) * RATE).astype(int) - RATE // 100
    times = np.r_[0, np.cumsum(np.diff(edges))] / RATE + 0.01
    samples = np.concatenate([case.samples[first:end] for first, end in edges])
    return Case("other bars", case.name, samples, Grid(times[:-1], times[1:], grid.places, grid.meters))


def with_other_speeds(random: Generator, case: Case) -> Case:
    """Like a tape that slows toward the end, or that jumps to another speed on a downbeat."""
    now = np.arange(2 * len(case.samples)) / RATE
    if random.random() < 0.5:
        kind, speeds = "slowing", 1 - random.uniform(0.2, 0.4) * np.clip((now - 31) / random.uniform(6, 10), 0, 1)
    else:
        downbeats = case.grid.starts[case.grid.places == 0]
        speed = random.choice([2 / 3, 0.75, 0.8, 0.9, 1.1, 1.25, 4 / 3, 1.5])
        kind, speeds = "new tempo", np.where(now > downbeats[len(downbeats) // 2], speed, 1)
    then = np.cumsum(speeds)
    samples = np.interp(then[then < len(case.samples)], np.arange(len(case.samples)), case.samples)
    starts, ends = (np.interp(times * RATE, then, now) for times in (case.grid.starts, case.grid.ends))
    return Case(kind, case.name, samples.astype(np.float32), Grid(starts, ends, case.grid.places, case.grid.meters))


def sequenced_pieces(random: Generator, material: Material, weights: Path) -> Iterator[Case]:
    for path in filter(is_held_out, modules(material)):
        if piece := read_piece(weights, path):
            yield cut(Case("", path.stem, piece[0], piece[2]), "modules", 0, PIECE_SECONDS)
    for score, times, path in (
        (*tune, path) for path in filter(is_held_out, game_tunes(material)) if (tune := read_tune(path))
    ):
        times = times + 0.05
        seconds = min(PIECE_SECONDS, times[int(score.length)])
        if seconds > EXCERPT_SECONDS:
            font = int(random.integers(len(SOUNDFONTS)))
            stems = play_parts(random, material, score, times, int(seconds * RATE), font)
            mix = np.sum([stem.sound for stem in stems], axis=0)
            yield Case("tunes", path.stem, mix, grid_of_score(score, times, seconds))


def recorded_cases(material: Material, weights: Path) -> Iterator[Case]:
    """Passages of real music, with the grid that the model gives the whole."""
    random = np.random.default_rng(SEED)
    for path in filter(is_held_out, recordings(material)):
        recording = read_piece(weights, path)
        if recording is None:
            continue
        whole = Case("", path.stem, recording[0], recording[2])
        for seconds in (EXCERPT_SECONDS, EXCERPT_SECONDS, BENT_SECONDS):
            start = random.uniform(0, max(len(whole.samples) / RATE - seconds, 0))
            passage = cut(whole, "model-labelled excerpts", start, seconds)
            if len(passage.grid) <= 16 or (passage.grid.meters <= BARS_UNKNOWN).any():
                continue
            if seconds == BENT_SECONDS:
                passage = with_other_speeds(random, passage)
                passage.kind = f"model-labelled {passage.kind}"
            yield passage


def cases(material: Material, weights: Path) -> Iterator[Case]:
    """The weights choose each module's rows in a beat, and label the recordings as wholes."""
    random = np.random.default_rng(SEED)
    for piece in sequenced_pieces(random, material, weights):
        yield piece
        spare = len(piece.samples) / RATE - BENT_SECONDS
        if spare > 0:
            yield cut(piece, "excerpts", random.uniform(0, spare + 10), EXCERPT_SECONDS)
            passage = cut(piece, "", random.uniform(0, spare), BENT_SECONDS)
            yield with_other_speeds(random, passage) if random.random() < 0.5 else with_other_bars(random, passage)
    yield from recorded_cases(material, weights)
    for index in range(MADE_UP_CLIPS):
        score = draw_score(random, material)
        if score.bars is not None:
            take = record(random, material, score, random.choice([10, 20, EXCERPT_SECONDS]))
            yield Case("made up" if score.has_pulse else "no pulse", str(index), take.mix, take.grid)


def f_measure(truth: Doubles, found: Doubles) -> float:
    if not len(truth) or not len(found):
        return 0
    hits = np.sum(abs(truth[:, None] - found).min(axis=1) <= WINDOW_SECONDS)
    return float(2 * hits / (len(truth) + len(found)))


def best_f_measure(truth: Doubles, found: Doubles) -> float:
    """At the true rate, half of it or double."""
    doubled = np.sort(np.r_[truth, (truth[1:] + truth[:-1]) / 2])
    return max(f_measure(reading, found) for reading in (truth, truth[::2], truth[1::2], doubled))


def grade(grid: Grid, analysis: dict[str, Any]) -> tuple[float, float]:
    """The F-measures of the beats and of the downbeats. Music with no pulse scores 1 if none is found."""
    if not len(grid):
        return (0, 0) if analysis["beats"] else (1, 1)
    beats = [beat for beat in analysis["beats"] if grid.starts[0] - 0.1 < beat["time"] < grid.starts[-1] + 0.1]
    times = np.array([beat["time"] for beat in beats])
    downbeats = np.array([beat["time"] for beat in beats if beat["beat"] == 1])
    return best_f_measure(grid.starts, times), best_f_measure(grid.starts[grid.places == 0], downbeats)


def case_files(material: Material, weights: Path) -> list[Path]:
    """They are made once."""
    folder, unfinished = material.folder / "validation", material.folder / "validation.partial"
    if not folder.exists():
        unfinished.mkdir(exist_ok=True)
        for case in cases(material, weights):
            case.save(unfinished)
        unfinished.rename(folder)
    return sorted(folder.glob("*.npz"))


def report(material: Material, weights: Path) -> None:
    rows: dict[str, list[tuple[bool, bool, float]]] = {}
    for case in map(Case.load, case_files(material, weights)):
        analysis = Hearing(weights, case.samples).analyze()
        beat_f, downbeat_f = grade(case.grid, analysis)
        is_right = beat_f >= RIGHT_BEAT_F and downbeat_f >= RIGHT_DOWNBEAT_F
        is_warned = bool(analysis["tempo"]["doubts"]) or not analysis["beats"]
        rows.setdefault(case.kind, []).append(
            (is_right, not is_right and not is_warned, analysis["tempo"]["confidence"])
        )
    for kind, results in rows.items():
        right, unwarned, confidence = np.mean(results, axis=0)
        shares = f"{right:.0%} right, {unwarned:.0%} wrong with no warning"
        print(f"{kind}: {len(results)}, {shares}, confidence {confidence:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the folder in which the model was trained")
    parser.add_argument("weights", type=Path)
    options = parser.parse_args()
    report(Material(options.work), options.weights)
