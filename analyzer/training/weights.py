"""The weights file, which analyzer/model/weights.c reads. docs/model.md has its layout."""

import struct
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from .network import Counter, Network

HEADER, RECORD = struct.Struct("<8sII"), struct.Struct("<28s5I")
NAME, VERSION, TYPE_FLOAT = b"WBMODEL", 2, 1
KERNEL_COLUMNS = 16


def named_layers(network: Network, counter: Counter) -> dict[str, nn.Conv2d]:
    """The tempo head only guides training."""
    modules = [*network.named_modules(), *counter.named_modules()]
    return {name: layer for name, layer in modules if isinstance(layer, nn.Conv2d) and layer is not network.tempo}


def save_weights(network: Network, counter: Counter, path: Path) -> None:
    layers = named_layers(network, counter)
    pieces = [HEADER.pack(NAME, VERSION, len(layers))]
    for name, layer in layers.items():
        assert layer.bias is not None
        padding = (0, -layer.out_channels % KERNEL_COLUMNS)
        weights = functional.pad(layer.weight.permute(2, 3, 1, 0), padding).flatten(1, 2)
        taps, depth, columns = weights.shape
        pieces.append(RECORD.pack(name.encode(), TYPE_FLOAT, taps, layer.dilation[0], depth, columns))
        numbers = torch.cat([weights.flatten(), functional.pad(layer.bias, padding)])
        pieces.append(numbers.detach().cpu().numpy().astype("<f4").tobytes())
    path.write_bytes(b"".join(pieces))


def load_weights(network: Network, counter: Counter, path: Path) -> None:
    data, layers = path.read_bytes(), named_layers(network, counter)
    if data[: HEADER.size] != HEADER.pack(NAME, VERSION, len(layers)):
        raise ValueError(f"{path} does not hold the layers of network.py in format {VERSION}")
    at = HEADER.size
    for _ in layers:
        name, _, taps, _, depth, columns = RECORD.unpack_from(data, at)
        layer = layers[name.rstrip(b"\0").decode()]
        assert layer.bias is not None
        numbers = np.frombuffer(data, "<f4", (taps * depth + 1) * columns, at + RECORD.size)
        rows = torch.from_numpy(numbers.copy()).reshape(-1, columns)[:, : layer.out_channels]
        with torch.no_grad():
            layer.weight.copy_(rows[:-1].reshape(*layer.kernel_size, layer.in_channels, -1).permute(3, 2, 0, 1))
            layer.bias.copy_(rows[-1])
        at += RECORD.size + numbers.nbytes
