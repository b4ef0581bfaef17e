"""The networks. analyzer/model/network.c runs the same layers in the same order."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .native import COUNTER_INPUTS

PLANES, WIDTH = 16, 48
FRONT_DILATIONS = (1, 3, 7)
BACK_DILATIONS = (1, 2, 4, 8, 16, 32, 64, 3, 24)
TEMPO_CLASSES = 48
COUNTER_BLOCKS = ((5, 1), (3, 2), (3, 4), (5, 8), (3, 1), (3, 6), (3, 16))  # taps and dilation
COUNTER_OUTPUTS = 17


def along_time(inputs: int, outputs: int, taps: int = 1, dilation: int = 1) -> nn.Conv2d:
    """Sequences are kept as images one band wide, with channels last, which is quickest on a CPU."""
    return nn.Conv2d(inputs, outputs, (taps, 1), padding=(taps // 2 * dilation, 0), dilation=(dilation, 1))


class Block(nn.Module):
    def __init__(self, taps: int, dilation: int) -> None:
        super().__init__()
        self.wide, self.mix = along_time(WIDTH, WIDTH, taps, dilation), along_time(WIDTH, WIDTH)

    def forward(self, state: Tensor) -> Tensor:
        change: Tensor = self.mix(functional.relu(self.wide(state)))
        return state + change


class Network(nn.Module):
    """The front hears single events at 100 frames a second; the back hears the pulse at 50."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Conv2d(2, PLANES, (3, 4), stride=(1, 2), padding=1)
        self.second = nn.Conv2d(PLANES, PLANES, 3, padding=1)
        self.gather = nn.Conv2d(PLANES, WIDTH, (1, 12))
        self.front = nn.Sequential(*(Block(3, dilation) for dilation in FRONT_DILATIONS))
        self.events = along_time(WIDTH, 4)
        self.slow = along_time(WIDTH, WIDTH)
        self.back = nn.Sequential(*(Block(5, dilation) for dilation in BACK_DILATIONS))
        self.pulse = along_time(WIDTH, 2)
        self.tempo = along_time(WIDTH, TEMPO_CLASSES)

    def hear_events(self, features: Tensor) -> Tensor:
        level = features[:, None]
        # SuperFlux (Böck and Widmer 2013): the rise over the loudest neighbour two frames before.
        before = functional.pad(functional.max_pool2d(level, (1, 3), 1, (0, 1)), (0, 0, 2, -2))
        planes = torch.cat([level - 0.75, 4 * functional.relu(level - before)], 1)
        planes = planes.contiguous(memory_format=torch.channels_last)
        planes = functional.relu(functional.max_pool2d(self.first(planes), (1, 2)))
        planes = functional.relu(functional.max_pool2d(self.second(planes), (1, 2)))
        planes = functional.dropout2d(planes, 0.05, self.training)
        return functional.relu(self.front(self.gather(planes)))

    def hear_pulse(self, state: Tensor) -> Tensor:
        slow = self.slow(functional.dropout2d(functional.max_pool2d(state, (2, 1)), 0.1, self.training))
        return functional.relu(self.back(slow))

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """From (clip, frame, band) to logits: events, beat and downbeat at half the rate, and tempo."""
        state = self.hear_events(features)
        slow = self.hear_pulse(state)
        events, pulse = self.events(state)[..., 0].mT, self.pulse(slow)[..., 0].mT
        return events, pulse, self.tempo(slow.mean(2, keepdim=True))[..., 0, 0]


class Counter(nn.Module):
    """Weighs each step's description as evidence of its place in the bar. counting.py names the outputs."""

    def __init__(self) -> None:
        super().__init__()
        self.counter_input = along_time(COUNTER_INPUTS, WIDTH)
        self.counter = nn.Sequential(*(Block(taps, dilation) for taps, dilation in COUNTER_BLOCKS))
        self.counter_output = along_time(WIDTH, COUNTER_OUTPUTS)

    def forward(self, descriptions: Tensor, present: Tensor) -> Tensor:
        """From (clip, step, input) to (clip, step, output). Steps that are not `present` are padding."""
        mask = present[:, None, :, None]
        state = self.counter_input(functional.dropout(descriptions, 0.1, self.training).mT[..., None]) * mask
        for block in self.counter:
            state = block(functional.dropout2d(state, 0.02, self.training)) * mask
        evidence: Tensor = self.counter_output(functional.relu(state))[..., 0].mT
        return evidence
