"""Tracker modules, played by libopenmpt. Their rows give them an exact grid."""

import ctypes
import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .grid import Grid, Wholes, count_bars
from .material import MODULE_PACKAGES, MODULE_SUFFIXES, Material
from .native import RATE, Floats, address
from .score import Doubles

BLOCK = 96  # samples between two looks at the row that is playing
SLOWEST_BPM, FASTEST_BPM = 72, 190


@dataclass
class Played:
    samples: Floats
    row_times: Doubles
    pattern_starts: Wholes  # indexes of the rows


@functools.cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL("libopenmpt.so.0")
    loaded.openmpt_module_create_from_memory2.restype = ctypes.c_void_p
    return loaded


def modules(material: Material) -> list[Path]:
    files = (path for package in MODULE_PACKAGES for path in material.packaged(package, "*"))
    return [path for path in files if path.suffix in MODULE_SUFFIXES and not path.is_symlink()]


def play(path: Path, seconds: float) -> Played:
    player, data = library(), path.read_bytes()
    module = ctypes.c_void_p(player.openmpt_module_create_from_memory2(data, ctypes.c_size_t(len(data)), *[None] * 7))
    if not module:
        raise ValueError(f"{path} is not a module")
    samples = np.zeros((int(seconds * RATE) // BLOCK, BLOCK), np.float32)
    positions = []
    for block in samples:
        if not player.openmpt_module_read_float_mono(module, RATE, ctypes.c_size_t(BLOCK), address(block)):
            break
        positions.append(
            (player.openmpt_module_get_current_order(module), player.openmpt_module_get_current_row(module))
        )
    player.openmpt_module_destroy(module)
    orders, rows = np.array(positions).T
    changes = np.flatnonzero(np.diff(orders, prepend=-1) | np.diff(rows, prepend=-1))
    is_start = (np.diff(orders[changes], prepend=-1) != 0) | (rows[changes] == 0)
    return Played(samples[: len(positions)].ravel(), changes * BLOCK / RATE, np.flatnonzero(is_start))


def grid_of_module(played: Played, heard_bpm: float) -> Grid | None:
    """A module does not say how many rows make a beat, so the tempo that was heard chooses among the counts that
    divide its patterns into bars of four, or else of three. None if that tempo is not near one or its octave."""
    lengths = np.diff(played.pattern_starts)
    if len(lengths) < 2 or not heard_bpm:
        return None
    usual = int(np.bincount(lengths).argmax())
    rows_a_minute = 60 * usual / float(np.median(np.diff(played.row_times[played.pattern_starts])[lengths == usual]))
    for octave in (1, 2, 0.5):
        rows = round(rows_a_minute / (heard_bpm * octave))
        bpm = rows_a_minute / max(rows, 1)
        meters = [meter for meter in (4, 3) if rows > 1 and usual % (rows * meter) == 0]
        if meters and abs(bpm / (heard_bpm * octave) - 1) < 0.03 and SLOWEST_BPM <= bpm <= FASTEST_BPM:
            break
    else:
        return None
    edges = [*played.pattern_starts, len(played.row_times)]
    spans = list(zip(edges, edges[1:], strict=False))
    beats = np.concatenate([np.arange(first, end, rows) for first, end in spans])
    bars = np.concatenate([np.arange(first, end, rows * meters[0]) for first, end in spans])
    grid = count_bars(played.row_times[beats], np.searchsorted(beats, bars[bars < beats[-1]]))
    periods = (grid.ends - grid.starts) * bpm / 60
    return grid if np.mean(abs(periods - 1) < 0.25) > 0.97 else None
