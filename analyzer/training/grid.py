"""A piece's beats and bars, and the cuts that give it other bars."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .score import Doubles, Score

Wholes = NDArray[np.int64]

BARS_UNKNOWN, BEAT_UNKNOWN = 0, -1

# The beats of a bar of four that make a bar of each other meter.
RECUT_BARS = {
    3: ([0, 1, 2], [0, 1, 3], [0, 2, 3]),
    5: ([0, 1, 2, 3, 3], [0, 1, 2, 2, 3], [0, 1, 1, 2, 3]),
    6: ([0, 1, 2, 3, 2, 3],),
    7: ([0, 1, 2, 3, 1, 2, 3], [0, 1, 2, 3, 2, 3, 3], [0, 1, 2, 1, 2, 2, 3]),
}


@dataclass
class Grid:
    """A row for each beat. A beat's end need not be the next one's start, since the music may have been cut."""

    starts: Doubles
    ends: Doubles
    places: Wholes  # in the bar, from 0
    meters: Wholes  # the beats in a whole bar there, or else BARS_UNKNOWN or BEAT_UNKNOWN

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, rows: Wholes | slice | NDArray[np.bool_]) -> "Grid":
        return Grid(self.starts[rows], self.ends[rows], self.places[rows], self.meters[rows])

    def table(self) -> Doubles:
        return np.column_stack([self.starts, self.ends, self.places, self.meters])

    @staticmethod
    def from_table(table: Doubles) -> "Grid":
        return Grid(table[:, 0], table[:, 1], table[:, 2].astype(np.int64), table[:, 3].astype(np.int64))

    @property
    def bpm(self) -> float:
        return 60 / float(np.median(self.ends - self.starts)) if len(self) else 0


def count_bars(times: Doubles, bars: Wholes | None) -> Grid:
    """From beat times, of which the last is only an end, and the indexes of the downbeats. A bar that differs from
    both its neighbours is a short bar of their meter, after a whole one if it is longer."""
    count = len(times) - 1
    places, meters = np.zeros((2, count), np.int64)
    if bars is not None and len(bars) > 1:
        lengths = np.diff(bars)
        usual = int(np.bincount(lengths).argmax())
        edges = [int(bars[0]) % usual - usual, *range(int(bars[0]) % usual, int(bars[0]), usual), *bars, count]
        sizes = [usual, usual, *np.diff(edges)[1:-1], usual, usual]
        for index, (first, end) in enumerate(zip(edges, edges[1:], strict=False)):
            before, size, after = sizes[index : index + 3]
            meter = size if size in (before, after) and 3 <= size <= 7 else usual
            beats = np.arange(max(first, 0), min(end, count))
            places[beats], meters[beats] = (beats - first) % meter, meter
    return Grid(times[:-1], times[1:], places, meters)


def grid_of_score(score: Score, times: Doubles, seconds: float) -> Grid:
    """The beats that lie in a clip. `times` has the time of each beat of the score."""
    bars = None if score.bars is None else score.bars.astype(np.int64)
    grid = count_bars(times[: int(score.length) + 2], bars)
    return grid.take((grid.starts >= 0) & (grid.starts < seconds) & score.has_pulse)


def whole_bars_of_four(grid: Grid) -> Wholes:
    """The row of the first beat of each."""
    firsts = np.flatnonzero((grid.places[:-3] == 0) & (grid.places[3:] == 3) & (grid.meters[:-3] == 4))
    return firsts.astype(np.int64)


def replace_bars(grid: Grid, firsts: Wholes, beats: list[int], meter: int) -> Grid:
    """Each bar of four that starts at one of the rows becomes these of its beats."""
    pieces, done = [], 0
    for first in np.sort(firsts):
        bar = grid.take(first + np.array(beats))
        bar.places, bar.meters = np.arange(len(beats)) % meter, np.full(len(beats), meter)
        pieces += [grid.take(slice(done, first)).table(), bar.table()]
        done = first + 4
    return Grid.from_table(np.concatenate([*pieces, grid.take(slice(done, None)).table()]))


def recut(random: Generator, grid: Grid) -> Grid:
    """Leaves beats of music in four out, or plays them twice. That gives another meter throughout or for a
    passage, or some short bars."""
    firsts = whole_bars_of_four(grid)
    if len(firsts) < 4:
        return grid
    kind = random.choice(["throughout", "passage", "short bars"], p=[0.4, 0.2, 0.4])
    if kind == "short bars":
        gap = int(random.choice([4, 5, 8, 9, 16, 32]))
        beats = ([0, 1], [0, 1], [0, 3], [0, 1, 2], [0], [0, 1, 2, 3, 2, 3], [0, 1, 2, 3, 3])[random.integers(7)]
        return replace_bars(grid, firsts[random.integers(min(gap, len(firsts))) :: gap], beats, 4)
    if kind == "passage":
        start = random.integers(len(firsts) - 2)
        firsts = firsts[start : start + random.choice([4, 8, 8, 16])]
    meter = int(random.choice([3, 5, 6, 7], p=[0.45, 0.25, 0.05, 0.25]))
    choices = RECUT_BARS[meter]
    return replace_bars(grid, firsts, choices[random.integers(len(choices))], meter)
