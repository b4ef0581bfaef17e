"""The training loop: augmentation, loss and optimiser."""

import math
import time
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from . import native
from .clips import BEAT, OUTPUTS
from .native import BANDS, FRAME_RATE, Floats
from .network import TEMPO_CLASSES, Network
from .score import Doubles

CROP, BATCH = 1400, 6
LOSS_WEIGHTS = torch.tensor([1.0, 0.6, 0.8, 0.6, 1.0, 1.2])
POSITIVE_WEIGHTS = torch.tensor([1.0, 1.5, 1.5, 1.5, 1.0, 2.0])
TEMPO_WEIGHT = 0.015
STRETCH = 0.1


def smooth_noise(random: Generator, size: int, knots: int) -> Floats:
    return np.interp(np.linspace(0, knots - 1, size), np.arange(knots), random.normal(size=knots)).astype("f4")


def between(rows: Floats, places: Doubles) -> Floats:
    """Rows at fractional places, joined by straight lines."""
    whole = places.astype(int)
    below, above = rows[whole].astype("f4"), rows[whole + 1].astype("f4")
    result: Floats = below + (above - below) * (places - whole).astype("f4")[:, None]
    return result


def example(random: Generator, path: Path) -> tuple[Floats, Floats, Floats]:
    """A crop of a clip under a random speed, pitch, tone, level, bandwidth and roughness."""
    clip = np.load(path, mmap_mode="r")
    speed = random.uniform(1 - STRETCH, 1 + STRETCH) if random.random() < 0.7 else 1
    frames = random.integers(len(clip) - int(CROP * speed) - 2) + np.arange(CROP) * speed
    log_power, targets, weights = np.split(between(clip, frames.astype(np.float64)), [BANDS, BANDS + len(OUTPUTS)], 1)
    if random.random() < 0.6:  # another key, roughly
        bands = np.minimum(np.arange(BANDS) * random.uniform(0.93, 1.07), BANDS - 1.001)
        log_power = np.ascontiguousarray(between(log_power.T, bands).T)
    tone = 0.9 * smooth_noise(random, BANDS, 7) + 0.35 * smooth_noise(random, BANDS, 30)
    tone += np.linspace(-1, 1, BANDS) * random.normal(-0.2, 0.9) + random.uniform(-2.2, 0.5)
    if random.random() < 0.3:  # a file with a low sample rate
        tone -= 5 * np.maximum(np.arange(BANDS) - random.uniform(76, 90), 0)
    if random.random() < 0.15:  # a thin old recording
        tone -= np.maximum(random.uniform(2, 8) - np.arange(BANDS), 0)
    log_power += tone + 0.3 * smooth_noise(random, CROP, 8)[:, None]
    log_power += random.uniform(0, 0.25) * random.standard_normal(log_power.shape, np.float32)
    if random.random() < 0.06:  # digital silence
        silent = slice(at := random.integers(CROP), at + random.integers(50, 400))
        log_power[silent], targets[silent], weights[silent, BEAT:] = -30, 0, 0
        weights[max(0, silent.start - 3) : silent.start + 3] = weights[silent.stop - 3 : silent.stop + 4] = 0
    return native.compress(np.exp(log_power)), targets, weights


def tempo_target(beat: Floats) -> Floats:
    """A soft class for the median gap between beats; all zero where there are none."""
    peaks = np.flatnonzero((beat[1:-1] > 0.8) & (beat[1:-1] >= beat[:-2]) & (beat[1:-1] > beat[2:]))
    if len(peaks) < 4:
        return np.zeros(TEMPO_CLASSES, np.float32)
    place = np.log2(60 * FRAME_RATE / np.median(np.diff(peaks)) / 50) * 20
    target: Floats = np.exp(-0.5 * (np.arange(TEMPO_CLASSES) - place) ** 2).astype("f4")
    return target / np.float32(target.sum() + 1e-9)


def losses(network: Network, examples: list[tuple[Floats, Floats, Floats]]) -> Tensor:
    """One loss for each output, then the tempo's."""
    device = next(network.parameters()).device
    features, targets, weights = (
        torch.from_numpy(np.stack(column)).to(device) for column in zip(*examples, strict=True)
    )
    events, pulse, tempo = network(features)
    parts = []
    for logits, columns, step in ((events, slice(BEAT), 1), (pulse, slice(BEAT, None), 2)):
        wanted, known, boost = targets[:, ::step, columns], weights[:, ::step, columns], POSITIVE_WEIGHTS[columns]
        loss = functional.binary_cross_entropy_with_logits(
            logits, wanted, known, reduction="none", pos_weight=boost.to(device)
        )
        parts.append(loss.mean((0, 1)))
    tempos = np.stack([tempo_target(target[:, BEAT] * weight[:, BEAT]) for _, target, weight in examples])
    return torch.cat([*parts, functional.cross_entropy(tempo, torch.from_numpy(tempos).to(device))[None]])


class Muon:
    """Momentum made orthogonal by Newton-Schulz steps (Jordan et al. 2024), for the hidden layers."""

    def __init__(self, weights: Iterable[Tensor]) -> None:
        self.momenta = [(weight, torch.zeros_like(weight)) for weight in weights]

    def step(self, rate: float) -> None:
        with torch.no_grad():
            for weight, momentum in self.momenta:
                assert weight.grad is not None
                momentum.lerp_(weight.grad, 0.07)
                update = weight.grad.lerp(momentum, 0.93).flatten(1)
                update = update / (update.norm() + 1e-9)
                for _ in range(5):
                    gram = update @ update.T
                    update = 3.4445 * update + (-4.775 * gram + 2.0315 * gram @ gram) @ update
                weight.mul_(1 - 0.03 * rate).sub_(update.reshape(weight.shape), alpha=rate)


def fit(network: Network, pools: list[tuple[list[Path], int]], steps: int, rate: float, random: Generator) -> None:
    """Trains in place. Each pool is a list of clips and how many of them go into a batch."""
    heads = {network.events.weight, network.pulse.weight, network.tempo.weight}
    hidden = [weight for weight in network.parameters() if weight.ndim > 1 and weight not in heads]
    muon = Muon(hidden)
    adam = torch.optim.Adam([weight for weight in network.parameters() if weight.ndim == 1 or weight in heads])
    scales = torch.cat([LOSS_WEIGHTS, torch.tensor([TEMPO_WEIGHT])])
    network.train()
    began, recent = time.monotonic(), []
    for step in range(steps):
        share = min(1, (step + 1) / 40) * (0.02 + 0.98 * min(1, math.sin(math.pi / 2 * (1 - step / steps)) ** 2 * 1.3))
        adam.param_groups[0]["lr"] = rate * share / 4
        batch = [example(random, clips[random.integers(len(clips))]) for clips, count in pools for _ in range(count)]
        loss = losses(network, batch).cpu()
        network.zero_grad()
        torch.autograd.backward(loss @ scales)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        muon.step(rate * share)
        adam.step()
        recent.append(loss.detach().numpy())
        if (step + 1) % 200 == 0:
            print(
                f"step {step + 1} of {steps}, {time.monotonic() - began:.0f} s:",
                np.mean(recent, 0).round(4),
                flush=True,
            )
            recent.clear()
    network.eval()
