"""Real music to learn from: recordings, which are model-labelled, and modules, which hold their own grids.

A steady grid fitted to a whole track is far surer than the activations that it was fitted to, so it can teach the
model the passages that it hears poorly."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy import ndimage

from . import modules, native
from .clips import EVENTS, ONSET, Clip, bumps, make_clip
from .grid import BARS_UNKNOWN, BEAT_UNKNOWN, Grid, count_bars
from .material import MODULE_SUFFIXES, MUSIC_PACKAGES, Material, read_audio
from .native import FRAME_RATE, RATE, Floats, Hearing
from .score import Doubles

SMALLEST_FILE = 300_000  # bytes; smaller ones are sound effects
SHORTEST_SECONDS, LONGEST_SECONDS = 30, 170
SLOWEST_BPM = 76  # games count steady music that is slower than this at double the tempo
SURE_BEAT = 0.6  # the mean confidence that a run of tracked beats needs
LEAST_STEADY_SECONDS = 20
# Rises of the SuperFlux curve over its surroundings: one that is surely an onset, and one that may be.
SURE_FLUX, POSSIBLE_FLUX = 1.5, 0.45


def recordings(material: Material) -> list[Path]:
    files = (path for package in MUSIC_PACKAGES for path in material.packaged(package, "*.ogg"))
    large = (path for path in files if not path.is_symlink() and path.stat().st_size > SMALLEST_FILE)
    return list({path.stat().st_size: path for path in large}.values())  # some games hold one track twice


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


def trusted_grid(analysis: dict[str, Any]) -> Grid:
    """The beats of long steady stretches and of confident runs, and the bars of those, but for the doubts."""
    tempo, beats = analysis["tempo"], analysis["beats"]
    times, confidences = np.array([(beat["time"], beat["confidence"]) for beat in beats]).T
    bars = np.flatnonzero([beat["beat"] == 1 for beat in beats[:-1]])
    grid = count_bars(times, bars)
    # A grid whose bars keep breaking has not understood them.
    if len(bars) < 2 or np.mean(np.diff(bars) == tempo["meter"]) < 0.95:
        grid.meters[:] = BARS_UNKNOWN
    support = ndimage.uniform_filter1d(confidences[:-1], 16)
    is_trusted = support > SURE_BEAT
    ends = [stretch["start"] for stretch in tempo["stretches"][1:]] + [times[-1]]
    for stretch, end in zip(tempo["stretches"], ends, strict=True):
        if stretch["steady"] and end - stretch["start"] > LEAST_STEADY_SECONDS:
            is_trusted |= (grid.starts >= stretch["start"]) & (grid.starts < end) & (support > 0.1)
    for doubt in tempo["doubts"]:
        is_doubted = (grid.ends > doubt["start"]) & (grid.starts < doubt["end"])
        grid.meters[is_doubted] = BARS_UNKNOWN
        is_trusted &= ~is_doubted | (doubt["about"] == "bars")
    grid.meters[~is_trusted] = BEAT_UNKNOWN
    return grid


def heard_grid(hearing: Hearing, analysis: dict[str, Any]) -> Grid | None:
    tempo = analysis["tempo"]
    if len(analysis["beats"]) < 16:
        return None
    grid = trusted_grid(analysis)
    if np.mean(grid.meters != BEAT_UNKNOWN) < 0.4:
        return None
    if tempo["steady"] and tempo["bpm"] < SLOWEST_BPM and not tempo["compound"]:
        return trusted_grid(hearing.analyze(2 * tempo["bpm"]))
    return grid


def label_onsets(analysis: dict[str, Any], samples: Floats, grid: Grid) -> Clip:
    power = native.mel_power(samples) / np.float32(native.loudest_power(samples))
    frames = len(power)
    targets, weights = (np.zeros((frames, len(EVENTS)), np.float32) for _ in range(2))
    heard = np.array([onset["time"] for onset in analysis["onsets"]])
    agreed = heard[near(heard, flux_onsets(power, POSSIBLE_FLUX))]
    targets[:, ONSET] = bumps(agreed, frames, 0.01)
    disputed = bumps(np.concatenate([heard, flux_onsets(power, SURE_FLUX)]), frames, 0.02) > 0.3
    weights[:, ONSET] = 0.5 * (~disputed | (bumps(agreed, frames, 0.02) > 0.2))
    return make_clip(samples, power, targets, weights, grid)


def read_piece(weights: Path, track: Path) -> tuple[Floats, dict[str, Any], Grid] | None:
    """The samples of a recording or a module, their analysis and their grid. None if the piece is too short, or has
    no grid to trust."""
    played = modules.play(track, LONGEST_SECONDS) if track.suffix in MODULE_SUFFIXES else None
    samples = played.samples if played else read_audio(track, seconds=LONGEST_SECONDS)
    if len(samples) < SHORTEST_SECONDS * RATE:
        return None
    hearing = Hearing(weights, samples)
    analysis = hearing.analyze()
    grid = modules.grid_of_module(played, analysis["tempo"]["bpm"]) if played else heard_grid(hearing, analysis)
    return None if grid is None else (samples, analysis, grid)


def label_track(folder: Path, weights: Path, numbered: tuple[int, Path]) -> Path | None:
    """Saves a piece as a clip that these weights have labelled, if it has a grid."""
    number, track = numbered
    piece = read_piece(weights, track)
    if piece is None:
        return None
    samples, analysis, grid = piece
    path = folder / f"{number:04}.npy"
    label_onsets(analysis, samples, grid).save(path)
    return path
