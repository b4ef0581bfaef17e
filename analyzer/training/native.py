"""The analyzer's own C code, so that training sees exactly what inference will."""

import ctypes
import functools
import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

RATE = 44100
FRAME_RATE = 100
HOP = RATE // FRAME_RATE
BANDS = 96
WINDOW = 2048
ROOT = Path(__file__).resolve().parents[2]


@functools.cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(ROOT / "build" / "libwarpbeat-training.so"))
    loaded.wb_mel_create.restype = ctypes.c_void_p
    loaded.wb_loudest_power.restype = ctypes.c_float
    loaded.wb_training_analyze.restype = ctypes.c_void_p
    return loaded


@functools.cache
def _extractor() -> ctypes.c_void_p:
    return ctypes.c_void_p(library().wb_mel_create())


def address(array: NDArray[np.generic]) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


def mel_power(samples: Floats) -> Floats:
    """Band powers, a row for each frame."""
    padded = np.pad(samples.astype(np.float32), WINDOW)
    power = np.empty((len(samples) // HOP, BANDS), np.float32)
    library().wb_mel_power(_extractor(), address(padded[WINDOW:]), ctypes.c_size_t(len(power)), address(power))
    return power


def loudest_power(samples: Floats) -> float:
    flat = np.ascontiguousarray(samples, np.float32)
    return max(float(library().wb_loudest_power(address(flat), ctypes.c_size_t(len(flat)))), 1e-9)


def compress(power: Floats, reference: float = 1.0) -> Floats:
    """The model's input for these band powers."""
    result = np.array(power, np.float32, order="C")
    library().wb_mel_compress(address(result), ctypes.c_size_t(result.size), ctypes.c_float(reference))
    return result


def analyze(weights: Path, track: Path, slowest_bpm: float = 0) -> dict[str, Any] | None:
    """The analysis that these weights give, or None if the track cannot be read."""
    data = np.fromfile(weights, np.uint8)
    arguments = (address(data), ctypes.c_size_t(len(data)), bytes(track), ctypes.c_double(slowest_bpm))
    text = ctypes.c_void_p(library().wb_training_analyze(*arguments))
    if not text:
        return None
    analysis: dict[str, Any] = json.loads(ctypes.string_at(text))
    library().wb_training_free(text)
    return analysis
