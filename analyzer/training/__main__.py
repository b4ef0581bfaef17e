"""Trains the listening model from nothing: `make train MIDI=folder`. See docs/model.md."""

import argparse
import functools
import multiprocessing
from pathlib import Path

import numpy as np
import torch

from .clips import DOUBLE_TIME_CLIPS, GENERAL_CLIPS, render_clip
from .fit import fit
from .material import Material
from .native import ROOT
from .network import Network, export
from .parity import write_parity
from .recordings import label_track, recordings

# Steps and learning rate. The first round hears only renders. Each later one also hears real music that
# the round before it labelled. The last adds double-time beats, once the ordinary ones are learnt.
ROUNDS = ((3000, 0.012), (4000, 0.01), (6000, 0.008))
RENDERS_IN_A_BATCH, RECORDINGS_IN_A_BATCH = 4, 2


def train_round(material: Material, seed: int, number: int, network: Network, rendered: list[Path]) -> None:
    rendered = rendered if number == len(ROUNDS) else rendered[:GENERAL_CLIPS]
    pools = [(rendered, RENDERS_IN_A_BATCH + RECORDINGS_IN_A_BATCH)]
    if number > 1:
        label = functools.partial(label_track, material, material.folder / f"round{number - 1}.bin", seed)
        with multiprocessing.get_context("spawn").Pool() as workers:
            real = [path for paths in workers.map(label, range(len(recordings(material))), 4) for path in paths]
        print(f"round {number}: {len(real)} takes of real music")
        pools = [(rendered, RENDERS_IN_A_BATCH), (real, RECORDINGS_IN_A_BATCH)]
    torch.manual_seed(seed + number)
    fit(network, pools, *ROUNDS[number - 1], np.random.default_rng([seed, number]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("midi", type=Path, help="the folder that holds the three MIDI archives")
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "training", help="a stopped run resumes here")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=len(ROUNDS), help="stop after this many")
    options = parser.parse_args()

    material = Material(options.work)
    material.fetch(options.midi)
    with multiprocessing.get_context("spawn").Pool() as workers:
        rendered = workers.map(
            functools.partial(render_clip, material, options.seed), range(GENERAL_CLIPS + DOUBLE_TIME_CLIPS), 8
        )
    torch.set_flush_denormal(True)
    torch.manual_seed(options.seed)
    network = Network().to("cuda" if torch.cuda.is_available() else "cpu", memory_format=torch.channels_last)  # type: ignore[call-overload]
    for number in range(1, options.rounds + 1):
        saved = material.folder / f"round{number}.pt"
        if saved.exists():
            network.load_state_dict(torch.load(saved))
        else:
            train_round(material, options.seed, number, network, rendered)
            torch.save(network.state_dict(), saved)
        export(network, saved.with_suffix(".bin"))
    network.cpu().eval()
    export(network, ROOT / "analyzer" / "model" / "weights.bin")
    write_parity(network, ROOT / "tests" / "analyzer" / "parity.txt")


if __name__ == "__main__":
    main()
