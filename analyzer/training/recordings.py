"""Real game music, model-labelled. A steady grid fitted to a whole track is far surer than the
activations that it was fitted to, so it can teach the model the passages that it hears poorly."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy import ndimage

from . import native
from .clips import BEAT, DOWNBEAT, ONSET, OUTPUTS, Clip, bumps
from .material import MUSIC_PACKAGES, Material, read_audio
from .native import FRAME_RATE, Floats
from .score import Doubles

SMALLEST_FILE = 300_000  # bytes; smaller ones are sound effects
SHORTEST_SECONDS, LONGEST_SECONDS = 30, 200
SLOWEST_BPM = 80  # games count steady music that is slower than this at double the tempo
LEAST_CONFIDENCE = 0.5
SURE_BEAT = 0.55  # the mean confidence that a run of tracked beats needs
LEAST_STEADY_SECONDS = 20
# Rises of the SuperFlux curve over its surroundings: one that is surely an onset, and one that may be.
SURE_FLUX, POSSIBLE_FLUX = 1.5, 0.45


def recordings(material: Material) -> list[Path]:
    files = (path for package in MUSIC_PACKAGES for path in material.packaged(package, "*.ogg"))
    return [path for path in files if not path.is_symlink() and path.stat().st_size > SMALLEST_FILE]


def flux_onsets(power: Floats, threshold: float) -> Doubles:
    """SuperFlux (Böck and Widmer 2013), as a second opinion that has never heard a synthesizer."""
    level = native.compress(power)
    before = np.roll(ndimage.maximum_filter1d(level, 3, axis=1), 2, axis=0)
    flux = np.maximum(level - before, 0).sum(axis=1)
    rise = flux - ndimage.uniform_filter1d(flux, 17, origin=5)
    times: Doubles = np.flatnonzero((flux == ndimage.maximum_filter1d(flux, 7)) & (rise > threshold)) / FRAME_RATE
    return times


def near(times: Doubles, others: Doubles) -> np.ndarray[tuple[int, ...], np.dtype[np.bool_]]:
    return np.array([len(others) > 0 and abs(others - time).min() < 0.035 for time in times], bool)


def trusted_frames(analysis: dict[str, Any], frames: int, speed: float) -> Floats:
    """1 through long steady stretches and confident runs of tracked beats, else 0."""
    tempo, now = analysis["tempo"], np.arange(frames) * speed / FRAME_RATE
    if tempo["confidence"] < LEAST_CONFIDENCE:
        return np.zeros(frames, np.float32)
    times, confidences = np.array([(beat["time"], beat["confidence"]) for beat in analysis["beats"]]).T
    support = np.interp(now, times, ndimage.uniform_filter1d(confidences, 16), 0, 0)
    trusted = support > SURE_BEAT
    ends = [stretch["start"] for stretch in tempo["stretches"][1:]] + [times[-1]]
    for stretch, end in zip(tempo["stretches"], ends, strict=True):
        if stretch["steady"] and end - stretch["start"] > LEAST_STEADY_SECONDS:
            trusted |= (now >= stretch["start"]) & (now < end) & (support > 0.15)
    result: Floats = trusted.astype(np.float32)
    return result


def label_recording(analysis: dict[str, Any], samples: Floats, speed: float) -> Clip:
    power = native.mel_power(samples) / np.float32(native.loudest_power(samples))
    frames = len(power)
    targets, weights = (np.zeros((frames, len(OUTPUTS)), np.float32) for _ in range(2))
    heard = np.array([onset["time"] for onset in analysis["onsets"]]) / speed
    possible = flux_onsets(power, POSSIBLE_FLUX)
    agreed = heard[near(heard, possible)]
    targets[:, ONSET] = bumps(agreed, frames, 0.01)
    disputed = bumps(np.concatenate([heard, flux_onsets(power, SURE_FLUX)]), frames, 0.02) > 0.3
    weights[:, ONSET] = 0.5 * (~disputed | (bumps(agreed, frames, 0.02) > 0.2))
    beats = analysis["beats"]
    targets[:, BEAT] = bumps(np.array([beat["time"] for beat in beats]) / speed, frames, 0.022)
    downbeats = np.array([beat["time"] for beat in beats if beat["beat"] == 1])
    targets[:, DOWNBEAT] = bumps(downbeats / speed, frames, 0.022)
    weights[:, BEAT] = trusted_frames(analysis, frames, speed)
    # A grid whose bars keep breaking has not understood them.
    lengths = np.diff([index for index, beat in enumerate(beats) if beat["beat"] == 1])
    if len(lengths) and np.mean(lengths == analysis["tempo"]["meter"]) > 0.95:
        weights[:, DOWNBEAT] = weights[:, BEAT]
    return Clip(np.log(power + 1e-12).astype(np.float16), targets, weights)


def label_track(material: Material, weights: Path, seed: int, index: int) -> list[Path]:
    """Labels a recording with these weights, at its own speed and at another. Gives none if it is too
    short or has no grid to trust."""
    track = recordings(material)[index]
    analysis = native.analyze(weights, track, SLOWEST_BPM)
    if not analysis or analysis["track"]["duration"] < SHORTEST_SECONDS or not analysis["beats"]:
        return []
    random = np.random.default_rng([seed, index])
    folder = material.folder / f"labelled-by-{weights.stem}"
    folder.mkdir(exist_ok=True)
    paths = []
    for take, speed in enumerate((1.0, random.choice([random.uniform(0.8, 0.9), random.uniform(1.1, 1.25)]))):
        clip = label_recording(analysis, read_audio(track, speed, LONGEST_SECONDS), speed)
        if clip.weights[:, BEAT].mean() < 0.4:
            break
        paths.append(folder / f"{index:03}-{take}.npy")
        clip.save(paths[-1])
    return paths
