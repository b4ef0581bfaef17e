"""Training examples: features, what the networks should answer, and where that is known."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from . import native
from .grid import Grid
from .material import Material
from .native import FRAME_RATE, Floats, loudest_power, mel_power
from .repertoire import draw_score
from .score import DRUMS, PITCH, START, VELOCITY, Doubles
from .studio import Take, record

SECONDS = 30
EVENTS = ONSET, KICK, SNARE, HAT = range(4)
DRUM_NOTES = {KICK: (35, 36), SNARE: (38, 39, 40), HAT: (42, 44, 46)}
NEARLY = {KICK: (), SNARE: (37,), HAT: (54, 69, 70, 82)}  # sounds that listeners would argue about
# A note's audibility is how far it lifts the mix, in bels summed over the bands.
AUDIBLE, INAUDIBLE = 1.6, 0.4
AUDIBLE_IN_MIX = 4.0  # the same of the finished mix, which reverberation has blurred
SAME_ONSET_SECONDS = 0.045


@dataclass
class Clip:
    """It is kept as three files, so that a crop can be read without the rest."""

    frames: NDArray[np.float16]  # log power relative to the loudest moment, then each event's target, then its weight
    spectrum: NDArray[np.uint8]
    grid: Grid

    def save(self, path: Path) -> None:
        """The path itself is written last, so a clip that is there is whole."""
        path.parent.mkdir(exist_ok=True)
        np.save(path.with_suffix(".frames.npy"), self.frames)
        np.save(path.with_suffix(".spectrum.npy"), self.spectrum)
        np.save(path, self.grid.table())

    @staticmethod
    def load(path: Path) -> "Clip":
        frames = np.load(path.with_suffix(".frames.npy"), mmap_mode="r")
        spectrum = np.load(path.with_suffix(".spectrum.npy"), mmap_mode="r")
        return Clip(frames, spectrum, Grid.from_table(np.load(path)))


def make_clip(samples: Floats, power: Floats, targets: Floats, weights: Floats, grid: Grid) -> Clip:
    """A weight is 0 where the answer is unknown."""
    frames = np.concatenate([np.log(power + 1e-12), targets, weights], axis=1).astype(np.float16)
    return Clip(frames, native.spectrum(samples / np.float32(4 * np.sqrt(loudest_power(samples)))), grid)


def bumps(times: Doubles, frames: int, spread: float) -> Floats:
    """A Gaussian of `spread` seconds on each time."""
    if not len(times):
        return np.zeros(frames, np.float32)
    now, edges = np.arange(frames) / FRAME_RATE, np.r_[-np.inf, np.sort(times), np.inf]
    after = np.searchsorted(edges, now)
    distance = np.minimum(edges[after] - now, now - edges[after - 1])
    result: Floats = np.exp(-0.5 * (distance / spread) ** 2).astype(np.float32)
    return result


def audibility(stem: Floats, total: Floats) -> Floats:
    """For each frame, how much a note of this stem starting there would stand out."""
    before = np.roll(ndimage.maximum_filter1d(stem, 3, axis=0, origin=1), 3, axis=0)
    before[:3] = 0
    rise = np.maximum(ndimage.maximum_filter1d(stem, 5, axis=0, origin=-2) - 1.3 * before, 0)
    others = ndimage.uniform_filter1d(np.maximum(total - stem, 0), 5, axis=0, origin=-2)
    floor = 3e-6 * total.sum(axis=1).max() + 1e-30
    result: Floats = np.log10(1 + rise / (before + np.maximum(others, 0) + floor)).sum(axis=1)
    return result


def merged(times: Doubles) -> Doubles:
    """One time for each flam or spread chord, a little after its first note."""
    groups: list[list[float]] = []
    for time in np.sort(times):
        if not groups or time - groups[-1][0] > SAME_ONSET_SECONDS:
            groups.append([])
        groups[-1].append(time)
    return np.array([min(float(np.mean(group)), group[0] + 0.01) for group in groups])


def label(take: Take) -> Clip:
    power = mel_power(take.mix) / np.float32(loudest_power(take.mix))
    frames = len(power)
    targets, weights = np.zeros((frames, len(EVENTS)), np.float32), np.ones((frames, len(EVENTS)), np.float32)
    stem_powers = [mel_power(stem.sound) for stem in take.stems]
    total = sum(stem_powers, np.zeros_like(power))
    in_mix = audibility(power, power)
    sure: dict[int, list[float]] = {output: [] for output in (ONSET, *DRUM_NOTES)}
    unsure: dict[int, list[float]] = {output: [] for output in sure}
    for stem, stem_power in zip(take.stems, stem_powers, strict=True):
        heard = audibility(stem_power, total)
        if stem.program is None:
            unsure[ONSET] += list(np.flatnonzero(heard > 3 * AUDIBLE) / FRAME_RATE)
        starts = stem.notes[:, START]
        at = np.minimum(np.round(starts * FRAME_RATE).astype(int), frames - 1)
        heard = heard[at]
        sure[ONSET] += list(starts[(heard >= AUDIBLE) & (in_mix[at] >= AUDIBLE_IN_MIX)])
        unsure[ONSET] += list(starts[heard >= INAUDIBLE])
        for output, pitches in DRUM_NOTES.items() if stem.program == DRUMS else ():
            mine = np.isin(stem.notes[:, PITCH], pitches)
            sure[output] += list(starts[mine & (heard >= INAUDIBLE) & (stem.notes[:, VELOCITY] > 28)])
            unsure[output] += list(starts[mine | np.isin(stem.notes[:, PITCH], NEARLY[output])])
    for output, times in sure.items():
        targets[:, output] = bumps(merged(np.array(times)), frames, 0.01)
        doubtful = bumps(np.array(unsure[output]), frames, 0.02) > 0.3
        weights[:, output] = ~doubtful | (bumps(np.array(times), frames, 0.02) > 0.2)
    return make_clip(take.mix, power, targets, weights, take.grid)


def render_clip(material: Material, seed: int, index: int) -> Path:
    """Renders clip `index` unless it is there. Each clip has a random stream of its own."""
    path = material.folder / "rendered" / f"{index:05}.npy"
    if not path.exists():
        random = np.random.default_rng([seed, index])
        label(record(random, material, draw_score(random, material), SECONDS)).save(path)
    return path
