"""Trains the listening model: `make train MIDI=folder`. See docs/model.md."""

import argparse
import functools
import math
import multiprocessing
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch

from .clips import render_clip
from .counting import fit_counter
from .fit import fit
from .material import Material, is_held_out
from .modules import modules
from .native import ROOT
from .network import Counter, Network
from .parity import write_parity
from .recordings import label_track, recordings
from .weights import load_weights, save_weights

Item = TypeVar("Item")

RENDERED_CLIPS = 1800
# The steps and the learning rate of the front and the back in each round.
ROUNDS = ((3000, 0.012), (6000, 0.01), (10000, 0.008))
COUNTER_STEPS, COUNTER_RATE = 3600, 0.012
CLIPS_IN_A_BATCH = 6
MODULE_REPEATS = 3  # their labels are exact, and they are few
COUNTER_SHARES = 6, 4, 1  # of renders, recordings and modules


@dataclass
class Pools:
    """The clips that a round learns from."""

    rendered: list[Path]
    recorded: list[Path]
    modules: list[Path]


def on_every_core(work: Callable[[Item], Path | None], items: Iterable[Item]) -> list[Path]:
    with multiprocessing.get_context("spawn").Pool() as workers:
        return [path for path in workers.map(work, items, 4) if path]


def label_pieces(pieces: list[Path], weights: Path, folder: Path) -> list[Path]:
    shutil.rmtree(folder, ignore_errors=True)
    numbered = enumerate(piece for piece in pieces if not is_held_out(piece))
    return on_every_core(functools.partial(label_track, folder, weights), numbered)


def gather_pools(material: Material, rendered: list[Path], teacher: Path | None) -> Pools:
    """With no weights to label real music, there are only the renders."""
    if teacher is None:
        return Pools(rendered, [], [])
    recorded = label_pieces(recordings(material), teacher, material.folder / "recorded")
    return Pools(rendered, recorded, label_pieces(modules(material), teacher, material.folder / "modules"))


def train_round(network: Network, pools: Pools, number: int, options: argparse.Namespace) -> Counter:
    """Trains the network further, and returns a new counter."""
    print(f"round {number}: {len(pools.recorded)} recordings and {len(pools.modules)} modules", flush=True)
    torch.manual_seed(options.seed + number)
    random = np.random.default_rng([options.seed, number])
    steps, rate = ROUNDS[number - 1]
    real = pools.recorded + MODULE_REPEATS * pools.modules
    batch = [(pools.rendered, CLIPS_IN_A_BATCH // 2), (real or pools.rendered, CLIPS_IN_A_BATCH // 2)]
    fit(network, batch, math.ceil(steps * options.size), rate, random)
    shares = zip((pools.rendered, pools.recorded, pools.modules), COUNTER_SHARES, strict=True)
    filled = [(clips, share) for clips, share in shares if clips]
    return fit_counter(filled, math.ceil(COUNTER_STEPS * options.size), COUNTER_RATE, random)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("midi", type=Path, help="the folder that holds the three MIDI archives")
    parser.add_argument("--work", type=Path, default=ROOT / "build" / "training", help="a stopped run resumes here")
    parser.add_argument("--start", type=Path, help="go on from these weights, with the last round alone")
    parser.add_argument("--size", type=float, default=1, help="multiplies the numbers of clips and of steps")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--weights", type=Path, default=ROOT / "analyzer" / "model" / "weights.bin", help="to write")
    parser.add_argument("--parity", type=Path, default=ROOT / "tests" / "analyzer" / "parity.txt", help="to write")
    return parser.parse_args()


def main() -> None:
    options = read_options()
    material = Material(options.work)
    material.fetch(options.midi)
    clips = range(math.ceil(RENDERED_CLIPS * options.size))
    rendered = on_every_core(functools.partial(render_clip, material, options.seed), clips)

    torch.set_flush_denormal(True)
    torch.manual_seed(options.seed)
    network, counter = Network(), Counter()
    network.to("cuda" if torch.cuda.is_available() else "cpu", memory_format=torch.channels_last)  # type: ignore[call-overload]
    latest: Path | None = options.start
    for number in range(len(ROUNDS) if options.start else 1, len(ROUNDS) + 1):
        saved = material.folder / f"round{number}.bin"
        if not saved.exists():
            if latest:
                load_weights(network, counter, latest)
            counter = train_round(network, gather_pools(material, rendered, latest), number, options)
            save_weights(network, counter, saved)
        latest = saved
    assert latest is not None
    load_weights(network, counter, latest)
    shutil.copyfile(latest, options.weights)
    write_parity(network.cpu().eval(), counter.eval(), options.parity)


if __name__ == "__main__":
    main()
