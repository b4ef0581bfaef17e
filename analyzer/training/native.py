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
SLOW_RATE = 50
SPECTRUM_BANDS = 256
SPECTRUM_WINDOW = 4096
BANDS_PER_OCTAVE = 28
COUNTER_INPUTS = 97
ROOT = Path(__file__).resolve().parents[2]


@functools.cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(ROOT / "build" / "libwarpbeat-training.so"))
    loaded.wb_mel_create.restype = ctypes.c_void_p
    loaded.wb_loudest_power.restype = ctypes.c_float
    loaded.wb_training_listen.restype = ctypes.c_void_p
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


def spectrum(samples: Floats) -> NDArray[np.uint8]:
    """The analyzer's spectrogram, a row for each slow frame."""
    padded = np.pad(samples.astype(np.float32), SPECTRUM_WINDOW)
    levels = np.empty((len(samples) * SLOW_RATE // RATE, SPECTRUM_BANDS), np.uint8)
    library().wb_training_spectrum(address(padded[SPECTRUM_WINDOW:]), ctypes.c_size_t(len(levels)), address(levels))
    return levels


def loudest_power(samples: Floats) -> float:
    flat = np.ascontiguousarray(samples, np.float32)
    return max(float(library().wb_loudest_power(address(flat), ctypes.c_size_t(len(flat)))), 1e-9)


def compress(power: Floats, reference: float = 1.0) -> Floats:
    """The model's input for these band powers."""
    result = np.array(power, np.float32, order="C")
    library().wb_mel_compress(address(result), ctypes.c_size_t(result.size), ctypes.c_float(reference))
    return result


def spectrum_ceiling(levels: NDArray[np.uint8]) -> int:
    """As wb_spectrum_ceiling, from a sample of the frames."""
    above = np.cumsum(np.bincount(levels[::16].ravel(), minlength=256)[::-1])
    return 255 - int(np.searchsorted(above, above[-1] / 1000))


def describe_steps(levels: NDArray[np.uint8], steps: NDArray[np.float64]) -> Floats:
    """The counter's input. Each step is a row of its start and its end."""
    levels, steps = np.ascontiguousarray(levels), np.ascontiguousarray(steps)
    descriptions = np.empty((len(steps), COUNTER_INPUTS), np.float32)
    library().wb_training_describe(
        address(levels),
        ctypes.c_size_t(len(levels)),
        spectrum_ceiling(levels),
        address(steps),
        ctypes.c_size_t(len(steps)),
        address(descriptions),
    )
    return descriptions


class Hearing:
    """The features of some samples under a file of weights."""

    def __init__(self, weights: Path, samples: Floats) -> None:
        self.weights = np.fromfile(weights, np.uint8)
        flat = np.ascontiguousarray(samples, np.float32)
        listened = library().wb_training_listen(*self.model(), address(flat), ctypes.c_size_t(len(flat)))
        self.features = ctypes.c_void_p(listened)
        if not self.features:
            raise ValueError(f"{weights} cannot be loaded, or there are no samples")

    def __del__(self) -> None:
        if self.features:
            library().wb_training_forget(self.features)

    def model(self) -> tuple[ctypes.c_void_p, ctypes.c_size_t]:
        return address(self.weights), ctypes.c_size_t(len(self.weights))

    def analyze(self, bpm: float = 0) -> dict[str, Any]:
        text = ctypes.c_void_p(library().wb_training_analyze(*self.model(), self.features, ctypes.c_double(bpm)))
        if not text:
            raise ValueError(f"no grid can have {bpm} BPM")
        analysis: dict[str, Any] = json.loads(ctypes.string_at(text))
        library().wb_training_free(text)
        return analysis
