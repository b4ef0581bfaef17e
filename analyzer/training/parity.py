"""What the trained networks answer to fixed inputs. tests/analyzer/model_test.c holds the C code to it."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from .native import BANDS, COUNTER_INPUTS
from .network import Counter, Network

FRAMES, MARGIN = 600, 16
EVERY = 5  # pairs of frames, and steps
STEPS = 60


def network_answers(network: Network) -> Tensor:
    """The input is a ripple with a decaying hit twice a second, in whole numbers so that C can repeat it."""
    frame, band = np.arange(FRAMES + 2 * MARGIN)[:, None], np.arange(BANDS)
    levels = (frame * 7 + band * 13) % 11 + np.maximum(90 - frame % 50 * 9 - abs(band - frame // 50 % 3 * 40), 0)
    features = torch.from_numpy(((levels + 20) / 64).astype("f4"))[None]
    state = network.hear_events(features)[:, :, MARGIN:-MARGIN]
    events, pulse = network.events(state), network.pulse(network.hear_pulse(state))
    return torch.cat([events[0, :, ::2, 0], pulse[0, :, :, 0]]).sigmoid().T[2::EVERY]


def counter_answers(counter: Counter) -> Tensor:
    """The input is a ripple."""
    ripple = (np.arange(STEPS)[:, None] * 7 + np.arange(COUNTER_INPUTS) * 13) % 11 / 32
    evidence: Tensor = counter(torch.from_numpy(ripple.astype("f4"))[None], torch.ones(1, STEPS))
    return evidence[0, ::EVERY]


def write_parity(network: Network, counter: Counter, path: Path) -> None:
    with torch.no_grad(), path.open("w") as text:
        np.savetxt(text, network_answers(network).numpy(), "%.5f")
        np.savetxt(text, counter_answers(counter).numpy(), "%.4f")
