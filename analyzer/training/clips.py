"""Training examples: features, what the model should answer, and where that is known."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import ndimage

from .material import Material
from .native import FRAME_RATE, Floats, loudest_power, mel_power
from .repertoire import double_time, draw_score
from .score import DRUMS, PITCH, START, VELOCITY, Doubles
from .studio import Take, record

SECONDS = 20
GENERAL_CLIPS, DOUBLE_TIME_CLIPS = 2400, 160
OUTPUTS = ("onset", "kick", "snare", "hat", "beat", "downbeat")
ONSET, KICK, SNARE, HAT, BEAT, DOWNBEAT = range(6)
DRUM_NOTES = {KICK: (35, 36), SNARE: (38, 39, 40), HAT: (42, 44, 46)}
NEARLY = {KICK: (), SNARE: (37,), HAT: (54, 69, 70, 82)}  # sounds that listeners would argue about
# A note's audibility is how far it lifts the mix, in bels summed over the bands.
AUDIBLE, INAUDIBLE = 1.6, 0.4
AUDIBLE_IN_MIX = 4.0  # the same of the finished mix, which reverberation has blurred
SAME_ONSET_SECONDS = 0.045


@dataclass
class Clip:
    log_power: np.ndarray[tuple[int, ...], np.dtype[np.float16]]  # relative to the loudest moment
    targets: Floats  # a column for each output
    weights: Floats  # 0 where the answer is unknown

    def save(self, path: Path) -> None:
        np.save(path, np.concatenate([self.log_power, self.targets, self.weights], axis=1).astype(np.float16))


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
    result: Floats = np.log10(1 + rise / (before + np.maximum(others, 0) + 3e-6 * total.sum(axis=1).max())).sum(axis=1)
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
    targets, weights = np.zeros((frames, len(OUTPUTS)), np.float32), np.ones((frames, len(OUTPUTS)), np.float32)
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
    targets[:, BEAT] = bumps(take.beats, frames, 0.022)
    if take.downbeats is None:
        weights[:, DOWNBEAT] = 0
    else:
        targets[:, DOWNBEAT] = bumps(take.downbeats, frames, 0.022)
    return Clip(np.log(power + 1e-12).astype(np.float16), targets, weights)


def render_clip(material: Material, seed: int, index: int) -> Path:
    """Renders clip `index` unless it is there. Each clip has a random stream of its own."""
    path = material.folder / "rendered" / f"{index:05}.npy"
    if not path.exists():
        random = np.random.default_rng([seed, index])
        path.parent.mkdir(exist_ok=True)
        score = draw_score(random, material) if index < GENERAL_CLIPS else double_time(random)
        label(record(random, material, score, SECONDS)).save(path)
    return path
