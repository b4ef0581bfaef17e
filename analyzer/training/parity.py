"""What the trained network answers to a fixed input. tests/analyzer/model_test.c holds the C code to it."""

from pathlib import Path

import numpy as np
import torch

from .native import BANDS
from .network import Network

FRAMES, MARGIN = 600, 16
EVERY = 5  # pairs of frames


def write_parity(network: Network, path: Path) -> None:
    """The input is a ripple with a decaying hit twice a second, in whole numbers so that C can repeat it."""
    frame, band = np.arange(FRAMES + 2 * MARGIN)[:, None], np.arange(BANDS)
    levels = (frame * 7 + band * 13) % 11 + np.maximum(90 - frame % 50 * 9 - abs(band - frame // 50 % 3 * 40), 0)
    features = torch.from_numpy(((levels + 20) / 64).astype("f4"))[None]
    with torch.no_grad():
        state = network.hear_events(features)[:, :, MARGIN:-MARGIN]
        events, pulse = network.events(state), network.pulse(network.hear_pulse(state))
    rows = torch.cat([events[0, :, ::2, 0], pulse[0, :, :, 0]]).sigmoid().T[2::EVERY]
    np.savetxt(path, rows.numpy(), "%.5f")
