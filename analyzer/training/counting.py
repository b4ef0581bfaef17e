"""Trains the counter, as a conditional random field (Lafferty, McCallum and Pereira 2001).

A step is half a beat, and its state is the length of its bar in steps and its place there. The counter scores each
step's states, and the cost of cutting a bar short or changing the meter there. The loss is how unlikely the true run
of states is among all runs. So the counter learns how much its evidence is worth when summed over many bars.
analyzer/bars/count.c searches the same states."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor

from . import native
from .clips import Clip
from .fit import smooth_noise
from .grid import BARS_UNKNOWN, Grid, Wholes, recut
from .native import BANDS_PER_OCTAVE, SLOW_RATE, SPECTRUM_BANDS, Floats
from .network import COUNTER_OUTPUTS, Counter
from .optimiser import optimise
from .score import Doubles

# The outputs: a score for each role of a step, one for each length of bar, and one for each way to break the count.
ROLES = DOWNBEAT, HALF_BAR, OTHER_BEAT, LAST_BEAT, OFF_BEAT, LAST_STEP = range(6)
BAR_LENGTHS = (3, 4, 5, 6, 7, 8, 10, 12, 14)
SHORT_BAR, NEW_METER = COUNTER_OUTPUTS - 2, COUNTER_OUTPUTS - 1
BREAK_PRIOR = -8.0  # added to both, so that an untrained counter seldom breaks
STATES = [(length, place) for length in BAR_LENGTHS for place in range(length)]
STATE_OF = {state: index for index, state in enumerate(STATES)}

CROP_STEPS = (32, 64, 96, 128, 192)
STEPS_IN_A_BATCH = 2600
RECUT_SHARE = 0.2
TEMPO_INPUT = 21


@dataclass
class Example:
    descriptions: Floats
    readings: Wholes  # two runs of states, of which either is right


def role(length: int, place: int) -> int:
    if place == 0:
        return DOWNBEAT
    if place == length - 1:
        return LAST_STEP
    if place % 2:
        return OFF_BEAT
    if length in (8, 12) and 2 * place == length:
        return HALF_BAR
    return LAST_BEAT if place == length - 2 else OTHER_BEAT


def split_beats(grid: Grid, parts: int) -> tuple[Doubles, Wholes, Wholes]:
    """The start and end of each of the equal parts, the length of its bar in them, and its place."""
    edges = grid.starts[:, None] + (grid.ends - grid.starts)[:, None] * np.linspace(0, 1, parts + 1)
    places = (grid.places[:, None] * parts + np.arange(parts)).ravel()
    return np.column_stack([edges[:, :-1].ravel(), edges[:, 1:].ravel()]), np.repeat(grid.meters * parts, parts), places


def steps_of(random: Generator, grid: Grid) -> tuple[Doubles, Wholes, Wholes, Wholes]:
    """Steps as a tracker might give them, at the true tempo or at half or double. With their lengths of bar come two
    readings of their places, since bars of four that are joined in pairs may be joined either way."""
    meter, bpm = int(grid.meters[0]), grid.bpm
    is_regular = (grid.meters == meter).all() and (np.diff(grid.places) % meter == 1).all()
    if is_regular and bpm > 115 and meter != 2 and random.random() < (0.6 if bpm > 190 else 0.15):
        steps, lengths, places = split_beats(grid, 1)
        if meter != 4:
            return steps, lengths, places, places
        paired = (places[0] + np.arange(len(places))) % 8
        return steps, 2 * lengths, paired, (paired + 4) % 8
    if bpm < 105 and np.isin(grid.meters, (3, 4)).all() and random.random() < 0.2:
        steps, lengths, places = split_beats(grid, 4)
        lengths = np.where(lengths == 16, 8, lengths)
        return steps, lengths, places % lengths, places % lengths
    steps, lengths, places = split_beats(grid, 2)
    return steps, lengths, places, places


def known_run(random: Generator, grid: Grid) -> Grid:
    """The beats around a random one, as far as their bars are known."""
    is_known = (grid.meters > BARS_UNKNOWN) & (grid.meters <= 7)
    if not is_known.any():
        return grid.take(is_known)
    runs = np.cumsum(~is_known)
    return grid.take(is_known & (runs == random.choice(runs[is_known])))


def altered_spectrum(random: Generator, levels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """In another key, with another tone."""
    shift = int(random.uniform(-5, 6) * BANDS_PER_OCTAVE / 12) * (random.random() < 0.7)
    tone = 7 * smooth_noise(random, SPECTRUM_BANDS, 7) + np.linspace(-1, 1, SPECTRUM_BANDS) * random.normal(0, 8)
    if random.random() < 0.2:  # a file with a low sample rate
        tone -= 12 * np.maximum(np.arange(SPECTRUM_BANDS) - random.uniform(200, 245), 0)
    changed = np.roll(levels, shift, axis=1).astype(np.int16)
    if shift > 0:
        changed[:, :shift] = levels[:, :1]
    elif shift < 0:
        changed[:, shift:] = levels[:, -1:]
    changed += tone.astype(np.int16)
    return changed.clip(np.int16(0), np.int16(255), out=changed).astype(np.uint8)


def example(random: Generator, path: Path, most_steps: int) -> Example | None:
    clip = Clip.load(path)
    grid = known_run(random, clip.grid)
    if len(grid) < 12:
        return None
    first = random.integers(max(1, len(grid) - most_steps // 2))
    grid = grid.take(slice(first, first + most_steps))
    if random.random() < RECUT_SHARE:
        grid = recut(random, grid)
    steps, lengths, *readings = steps_of(random, grid)
    first = random.integers(4)
    crop = slice(first, first + most_steps)
    first_frame = max(0, int(steps[crop].min() * SLOW_RATE) - 1)
    levels = altered_spectrum(random, clip.spectrum[first_frame : int(steps[crop].max() * SLOW_RATE) + 2])
    jitter = random.normal(0, 0.006) + random.normal(0, random.choice([0, 0.008]), (len(steps[crop]), 1))
    descriptions = native.describe_steps(levels, steps[crop] - first_frame / SLOW_RATE + jitter)
    descriptions[:, TEMPO_INPUT] += random.normal(0, 0.15)
    states = [[STATE_OF[state] for state in zip(lengths[crop], places[crop], strict=True)] for places in readings]
    return Example(descriptions, np.array(states))


class Field:
    """The states and the moves between them, as matrices."""

    def __init__(self) -> None:
        count = len(STATES)
        self.scoring = torch.zeros(COUNTER_OUTPUTS, count)
        self.onward = torch.zeros(count, count + 2 * len(BAR_LENGTHS))  # to the next place, a bar's end, or a cut
        self.entering = torch.zeros(len(BAR_LENGTHS), count)
        for state, (length, place) in enumerate(STATES):
            bar = BAR_LENGTHS.index(length)
            self.scoring[[role(length, place), len(ROLES) + bar], state] = 1
            self.entering[bar, state] = place == 0
            if place == length - 1:
                self.onward[state, count + bar] = 1
            else:
                self.onward[state, state + 1] = 1
                self.onward[state, count + len(BAR_LENGTHS) + bar] = place % 2
        self.lengths, self.places = torch.tensor(STATES).T

    def log_total(self, scores: Tensor, short: Tensor, change: Tensor, present: Tensor) -> Tensor:
        """The forward algorithm: the logarithm of the sum over all runs."""
        tops = scores.amax(2, keepdim=True).detach()
        odds, shorts, changes = (scores - tops).exp().unbind(1), short.exp().unbind(1), change.exp().unbind(1)
        reached, totals = odds[0] / self.lengths, []
        for step in range(len(odds)):
            if step:
                onward, ended, cut = (reached @ self.onward).split([len(STATES), len(BAR_LENGTHS), len(BAR_LENGTHS)], 1)
                leaving = torch.addcmul(ended, cut, shorts[step][:, None])
                entering = torch.addcmul(leaving, leaving.sum(1, keepdim=True) - leaving, changes[step][:, None])
                reached = torch.addmm(onward, entering, self.entering) * odds[step]
            totals.append(reached.sum(1, keepdim=True))
            reached = reached / totals[-1]
        return ((torch.cat(totals, 1).log() + tops[..., 0]) * present).sum(1)

    def log_score(self, scores: Tensor, short: Tensor, change: Tensor, present: Tensor, states: Tensor) -> Tensor:
        """The score of one run."""
        lengths, places = self.lengths[states], self.places[states]
        is_short = (places[:, 1:] == 0) & (places[:, :-1] != lengths[:, :-1] - 1)
        breaks = short[:, 1:] * is_short + change[:, 1:] * (lengths[:, 1:] != lengths[:, :-1])
        own = scores.gather(2, states[..., None])[..., 0]
        score: Tensor = (own * present).sum(1) + (breaks * present[:, 1:]).sum(1) - lengths[:, 0].log()
        return score

    def losses(self, evidence: Tensor, present: Tensor, readings: Tensor) -> Tensor:
        """For each example."""
        terms = evidence @ self.scoring, evidence[..., SHORT_BAR] + BREAK_PRIOR, evidence[..., NEW_METER] + BREAK_PRIOR
        one, other = (self.log_score(*terms, present, readings[:, which]) for which in range(2))
        are_same = (readings[:, 0] == readings[:, 1]).all(1)
        return self.log_total(*terms, present) - torch.where(are_same, one, torch.logaddexp(one, other))


def draw_batch(random: Generator, pools: list[tuple[list[Path], int]]) -> tuple[Tensor, Tensor, Tensor]:
    """The descriptions, which steps are present, and the readings. Each pool has a share of the examples."""
    steps = int(random.choice(CROP_STEPS))
    shares = np.array([share for _, share in pools])
    count = STEPS_IN_A_BATCH // (steps + 32)
    descriptions = np.zeros((count, steps, native.COUNTER_INPUTS), np.float32)
    present, readings = np.zeros((count, steps), np.float32), np.zeros((count, 2, steps), np.int64)
    for row in range(count):
        drawn = None
        while drawn is None:
            clips, _ = pools[random.choice(len(pools), p=shares / shares.sum())]
            drawn = example(random, clips[random.integers(len(clips))], steps)
        own = slice(len(drawn.descriptions))
        descriptions[row, own], present[row, own], readings[row, :, own] = drawn.descriptions, 1, drawn.readings
    return torch.from_numpy(descriptions), torch.from_numpy(present), torch.from_numpy(readings)


def fit_counter(pools: list[tuple[list[Path], int]], steps: int, rate: float, random: Generator) -> Counter:
    """Trains a new counter on inputs of mean 0 and spread 1, and then folds that scaling into its first layer."""
    counter, field = Counter(), Field()
    batches = [draw_batch(random, pools) for _ in range(min(steps, 20))]
    sample = torch.cat([descriptions[present > 0] for descriptions, present, _ in batches])
    mean, spread = sample.mean(0), sample.std(0) + 1e-3

    def next_losses() -> Tensor:
        descriptions, present, readings = draw_batch(random, pools)
        losses = field.losses(counter((descriptions - mean) / spread, present), present, readings)
        # Some labels are wrong. One that the counter all but rules out must not outweigh the rest.
        return (8 * torch.log1p(losses.clamp(min=0) / 8)).mean()[None]

    optimise(counter, [counter.counter_output], next_losses, steps, rate)
    layer = counter.counter_input
    assert layer.bias is not None
    with torch.no_grad():
        layer.weight /= spread[:, None, None]
        layer.bias -= layer.weight[:, :, 0, 0] @ mean
    return counter
