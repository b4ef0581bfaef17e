"""The training loop that both networks share."""

import math
import time
from collections.abc import Callable, Iterable

import numpy as np
import torch
from torch import Tensor, nn

WARM_UP_STEPS = 40
STEPS_IN_A_REPORT = 200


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


def optimise(network: nn.Module, heads: list[nn.Conv2d], losses: Callable[[], Tensor], steps: int, rate: float) -> None:
    """Lowers the sum of the losses, which are those of a new batch at each call. The heads are the output layers."""
    head_weights = {head.weight for head in heads}
    muon = Muon(weight for weight in network.parameters() if weight.ndim > 1 and weight not in head_weights)
    adam = torch.optim.Adam([weight for weight in network.parameters() if weight.ndim == 1 or weight in head_weights])
    network.train()
    began, recent = time.monotonic(), []
    for step in range(steps):
        cooling = min(1, math.sin(math.pi / 2 * (1 - step / steps)) ** 2 * 1.3)
        share = min(1, (step + 1) / WARM_UP_STEPS) * (0.02 + 0.98 * cooling)
        adam.param_groups[0]["lr"] = rate * share / 4
        loss = losses()
        network.zero_grad()
        torch.autograd.backward(loss.sum())
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, error_if_nonfinite=True)
        muon.step(rate * share)
        adam.step()
        recent.append(loss.detach().numpy())
        if (step + 1) % STEPS_IN_A_REPORT == 0:
            seconds = time.monotonic() - began
            print(f"step {step + 1} of {steps}, {seconds:.0f} s:", np.mean(recent, 0).round(4), flush=True)
            recent.clear()
    network.eval()
