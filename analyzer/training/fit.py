"""Trains the front and the back: their examples, with augmentation, and their loss."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from . import native
from .clips import EVENTS, KICK, Clip, bumps
from .grid import BARS_UNKNOWN, BEAT_UNKNOWN, Grid, recut
from .native import BANDS, FRAME_RATE, Floats
from .network import TEMPO_CLASSES, Network
from .optimiser import optimise
from .score import Doubles

CROP = 1400
BEAT, DOWNBEAT = len(EVENTS), len(EVENTS) + 1
LOSS_WEIGHTS = torch.tensor([1.0, 0.6, 0.8, 0.6, 1.0, 1.2, 0.015])  # each output's, then the tempo's
POSITIVE_WEIGHTS = torch.tensor([1.0, 1.5, 1.5, 1.5, 1.0, 2.0])
MOST_STRETCH = 0.2  # as a natural logarithm of the speed
SEMITONES = (-5, 6)
MOST_SEMITONES_FOR_DRUMS = 3.5  # further off, a drum is no longer surely itself
CUT_EARLY_SECONDS = 0.03  # music is cut this long before a beat, which keeps the beat's attack whole
BAND_HERTZ = 710 * (16700 / 710) ** (np.arange(1, BANDS + 1) / (BANDS + 1)) - 700  # as wb_mel_frequency


def smooth_noise(random: Generator, size: int, knots: int) -> Floats:
    return np.interp(np.linspace(0, knots - 1, size), np.arange(knots), random.normal(size=knots)).astype("f4")


def between(rows: NDArray[np.floating[Any]], places: Doubles) -> Floats:
    """Rows at fractional places, joined by straight lines."""
    whole = places.astype(int)
    below, above = rows[whole].astype("f4"), rows[whole + 1].astype("f4")
    result: Floats = below + (above - below) * (places - whole).astype("f4")[:, None]
    return result


def speeds(random: Generator, bpm: float) -> Doubles:
    """The speed at each frame of a crop. It is mostly even, and sometimes slows, hurries or jumps."""
    speed = np.exp(random.uniform(-MOST_STRETCH, MOST_STRETCH) * random.choice([0, 0.5, 1, 1]))
    if bpm > 195 and speed > 1 or bpm < 60 and speed < 1:
        speed = 1 / speed
    change = np.zeros(CROP)
    if random.random() < 0.12:
        start, frames = random.integers(200, CROP - 300), random.choice([1, 1, 400, 800])
        change = np.clip((np.arange(CROP) - start) / frames, 0, 1) * random.uniform(-0.5, 0.35)
    result: Doubles = speed * np.exp(change - change.mean())
    return result


def play_crop(random: Generator, clip: Clip) -> tuple[Doubles, Grid]:
    """The clip's frame for each frame of a crop, and the grid in the crop's own time."""
    grid, seconds = clip.grid, (len(clip.frames) - 2) / FRAME_RATE
    starts = grid.starts
    if len(grid) > 20 and random.random() < 0.1:
        grid = recut(random, grid.take(grid.ends < seconds))
        edges = grid.starts[0] + np.r_[0, np.cumsum(grid.ends - grid.starts)]
        starts, seconds = edges[:-1], edges[-1]
    played = np.r_[0, np.cumsum(speeds(random, grid.bpm)[:-1])] / FRAME_RATE
    played *= min(1, seconds / played[-1])
    played += random.uniform(0, seconds - played[-1]) * (random.random() > 0.1)
    if not len(grid):
        return played * FRAME_RATE, grid
    rows = np.maximum(np.searchsorted(starts - CUT_EARLY_SECONDS, played) - 1, 0)
    frames = np.clip((played + (grid.starts - starts)[rows]) * FRAME_RATE, 0, len(clip.frames) - 2)
    now, far = np.arange(CROP) / FRAME_RATE, 1e4  # the crop's clock runs on beyond both its ends
    clock = np.r_[played[0] - far, played, played[-1] + far], np.r_[-far, now, now[-1] + far]
    ends = starts + grid.ends - grid.starts
    return frames, Grid(np.interp(starts, *clock), np.interp(ends, *clock), grid.places, grid.meters)


def pulse_targets(grid: Grid) -> tuple[Floats, Floats]:
    """The targets and the weights of the beat and the downbeat."""
    downbeats = grid.starts[grid.places == 0]
    targets = np.column_stack([bumps(grid.starts, CROP, 0.022), bumps(downbeats, CROP, 0.022)])
    if not len(grid):
        return targets, np.ones_like(targets)
    rows = np.searchsorted((grid.starts + grid.ends) / 2, np.arange(CROP) / FRAME_RATE)
    meters = grid.meters[np.minimum(rows, len(grid) - 1)]
    return targets, np.column_stack([meters != BEAT_UNKNOWN, meters > BARS_UNKNOWN]).astype(np.float32)


def example(random: Generator, path: Path) -> tuple[Floats, Floats, Floats]:
    """A crop of a clip under a random speed, meter, pitch, tone, level, bandwidth and roughness."""
    clip = Clip.load(path)
    frames, grid = play_crop(random, clip)
    log_power, *events = np.split(between(clip.frames, frames), [BANDS, BANDS + len(EVENTS)], 1)
    targets, weights = (np.hstack(pair) for pair in zip(events, pulse_targets(grid), strict=True))
    if random.random() < 0.6:
        semitones = random.uniform(*SEMITONES)
        bands = np.interp(BAND_HERTZ * 2 ** (-semitones / 12), BAND_HERTZ, np.arange(BANDS))
        log_power = np.ascontiguousarray(between(log_power.T, np.minimum(bands, BANDS - 1.001)).T)
        weights[:, KICK:BEAT] *= abs(semitones) < MOST_SEMITONES_FOR_DRUMS
    tone = 0.9 * smooth_noise(random, BANDS, 7) + 0.35 * smooth_noise(random, BANDS, 30)
    tone += np.linspace(-1, 1, BANDS) * random.normal(-0.2, 0.9) + random.uniform(-2.2, 0.5)
    if random.random() < 0.3:  # a file with a low sample rate
        tone -= 5 * np.maximum(np.arange(BANDS) - random.uniform(76, 90), 0)
    if random.random() < 0.15:  # a thin old recording
        tone -= np.maximum(random.uniform(2, 8) - np.arange(BANDS), 0)
    log_power += tone + 0.3 * smooth_noise(random, CROP, 8)[:, None]
    log_power += random.uniform(0, 0.25) * random.standard_normal(log_power.shape, np.float32)
    if random.random() < 0.06:  # digital silence
        silent = slice(at := random.integers(CROP), at + random.integers(50, 400))
        log_power[silent], targets[silent], weights[silent, BEAT:] = -30, 0, 0
        weights[max(0, silent.start - 3) : silent.start + 3] = weights[silent.stop - 3 : silent.stop + 4] = 0
    return native.compress(np.exp(log_power)), targets, weights


def tempo_target(beat: Floats) -> Floats:
    """A soft class for the median gap between beats; all zero where there are none."""
    peaks = np.flatnonzero((beat[1:-1] > 0.8) & (beat[1:-1] >= beat[:-2]) & (beat[1:-1] > beat[2:]))
    if len(peaks) < 4:
        return np.zeros(TEMPO_CLASSES, np.float32)
    place = np.log2(60 * FRAME_RATE / np.median(np.diff(peaks)) / 50) * 20
    target: Floats = np.exp(-0.5 * (np.arange(TEMPO_CLASSES) - place) ** 2).astype("f4")
    return target / np.float32(target.sum() + 1e-9)


def losses(network: Network, examples: list[tuple[Floats, Floats, Floats]]) -> Tensor:
    """One loss for each output, then the tempo's."""
    device = next(network.parameters()).device
    features, targets, weights = (
        torch.from_numpy(np.stack(column)).to(device) for column in zip(*examples, strict=True)
    )
    with torch.autocast(device.type, torch.bfloat16):
        outputs = network(features)
    events, pulse, tempo = (output.float() for output in outputs)
    parts = []
    for logits, columns, step in ((events, slice(BEAT), 1), (pulse, slice(BEAT, None), 2)):
        wanted, known, boost = targets[:, ::step, columns], weights[:, ::step, columns], POSITIVE_WEIGHTS[columns]
        loss = functional.binary_cross_entropy_with_logits(
            logits, wanted, known, reduction="none", pos_weight=boost.to(device)
        )
        parts.append(loss.mean((0, 1)))
    tempos = np.stack([tempo_target(target[:, BEAT] * weight[:, BEAT]) for _, target, weight in examples])
    return torch.cat([*parts, functional.cross_entropy(tempo, torch.from_numpy(tempos).to(device))[None]])


def fit(network: Network, pools: list[tuple[list[Path], int]], steps: int, rate: float, random: Generator) -> None:
    """Trains in place. Each pool is a list of clips and how many of them go into a batch."""

    def next_losses() -> Tensor:
        batch = [example(random, clips[random.integers(len(clips))]) for clips, count in pools for _ in range(count)]
        return losses(network, batch).cpu() * LOSS_WEIGHTS

    optimise(network, [network.events, network.pulse, network.tempo], next_losses, steps, rate)
