"""Drum kits put together at random from recorded, synthesised and soundfont drums."""

import functools
import re
from pathlib import Path

import numpy as np
from numpy.random import Generator

from . import instruments
from .material import Material, read_audio
from .native import RATE, Floats
from .score import DRUMS, PITCH, START, Doubles

# Kind: General MIDI notes, the names of samples that fit, and the range of its peak level in dB.
KINDS = {
    "kick": ((35, 36), r"kick|bass ?drum|^bd_|drum_bass", (-4, 3)),
    "stick": ((37,), r"stick|rim click|snap", (-12, -3)),
    "snare": ((38, 40), r"snare(?! roll)|^sn_", (-5, 3)),
    "clap": ((39,), r"clap", (-7, 0)),
    "pedal": ((44,), r"(hh|hat).*(pedal|pd)|pedal (hh|hat)", (-22, -10)),
    "open": ((46,), r"(hh|hat).*(op|free|swish)|open (hh|hat)|cymbal_open", (-17, -5)),
    "closed": ((42,), r"(hh|hat).*cl|closed (hh|hat)|cymbal_closed", (-18, -4)),
    "tom": ((41, 43, 45, 47, 48, 50), r"tom", (-8, 0)),
    "crash": ((49, 52, 55, 57), r"crash|china|splash", (-14, -4)),
    "ride": ((51, 53, 59), r"ride", (-20, -8)),
    "hand": ((60, 61, 62, 63, 64), r"bongo|conga|djembe|cajon slap|tabla", (-14, -4)),
}


@functools.cache
def library(material: Material) -> dict[str, list[tuple[Path, ...]]]:
    """For each kind its instruments, each a list of samples from soft to hard."""
    named = [(path.stem, (path,)) for path in material.packaged("sonic-pi-samples", "*.flac")]
    layered: list[tuple[str, tuple[Path, ...]]] = list(named)
    for kit in material.packaged("hydrogen-drumkits", "drumkit.xml"):
        for entry in re.findall(r"(?s)<instrument>.*?</instrument>", kit.read_text(errors="replace")):
            layers = re.findall(r"(?s)<filename>([^<]+)</filename>(?:\s*<min>([^<]+))?", entry)
            paths = tuple(kit.parent / file for file, _ in sorted(layers, key=lambda layer: float(layer[1] or 0)))
            layered.append((re.findall(r"<name>([^<]*)", entry + "<name>")[0], paths))
    kinds: dict[str, list[tuple[Path, ...]]] = {kind: [] for kind in KINDS}
    for name, paths in layered:
        kind = next((kind for kind, (_, names, _) in KINDS.items() if re.search(names, name.lower())), None)
        if kind and paths and all(len(sample(path)) > 200 for path in paths):
            kinds[kind].append(paths)
    return kinds


@functools.cache
def sample(path: Path) -> Floats:
    """A recording cut to its attack and scaled to a peak of 1."""
    sound = read_audio(path, seconds=2.5)
    if not sound.any():
        return sound[:0]
    sound = sound / abs(sound).max()
    sound = sound[max(0, int(np.argmax(abs(sound) > 0.08)) - 30) :]
    result: Floats = (sound * np.minimum(1, np.arange(len(sound))[::-1] / 2000)).astype(np.float32)
    return result


def synthesised(random: Generator, kind: str) -> Floats:
    t = np.arange(RATE // 2) / RATE
    hiss = instruments.noise(random, len(t))
    if kind == "kick":
        hertz = random.uniform(40, 65) + random.uniform(50, 400) * np.exp(-t / random.uniform(0.006, 0.035))
        sound = np.sin(2 * np.pi * np.cumsum(hertz) / RATE) * np.exp(-t / random.uniform(0.04, 0.2))
        sound = np.tanh(sound * random.uniform(1, 4)) + hiss * np.exp(-t / 0.003) * random.uniform(0, 0.3)
    elif kind == "snare":
        sound = np.sin(2 * np.pi * random.uniform(150, 280) * t) * np.exp(-t / random.uniform(0.02, 0.06))
        rattle = instruments.filtered(hiss, [random.uniform(300, 1800), random.uniform(5000, 14000)], "bandpass")
        sound += rattle * np.exp(-t / random.uniform(0.03, 0.12)) * random.uniform(0.4, 1.2)
    else:
        decay = random.uniform(0.06, 0.2) if kind == "open" else random.uniform(0.008, 0.04)
        sound = instruments.filtered(hiss, random.uniform(4000, 9000), "highpass") * np.exp(-t / decay)
    result: Floats = (sound * (1 - 2 * t) / abs(sound).max()).astype(np.float32)
    return result


def voice_of(random: Generator, material: Material, kind: str, electronic: bool) -> list[Floats]:
    """The samples of one drum, retuned and damped."""
    if electronic and kind in ("kick", "snare", "closed", "open") and random.random() < 0.4:
        return [synthesised(random, kind)]
    choices = library(material)[kind]
    weights = np.array([1 if electronic else min(len(paths), 4) for paths in choices])
    paths = choices[random.choice(len(choices), p=weights / weights.sum())]
    speed, damping = 2 ** random.normal(0, 0.13), random.choice([0, 0, 4, 10]) * (kind not in ("crash", "ride"))
    layers = []
    for path in paths[:: max(1, len(paths) // 4)]:
        places = np.arange(0, len(sample(path)) - 1, speed)
        layers.append(
            (np.interp(places, np.arange(len(sample(path))), sample(path)) * np.exp(-damping * places / RATE)).astype(
                "f4"
            )
        )
    return layers


def play(random: Generator, material: Material, notes: Doubles, size: int) -> Floats:
    if random.random() < 0.18:
        return instruments.soundfont(random, DRUMS, notes, size)
    track, electronic, curve = np.zeros(size, np.float32), random.random() < 0.35, random.uniform(0.9, 1.7)
    hats = np.sort(notes[np.isin(notes[:, PITCH], (42, 44, 46)), START])
    rest = np.ones(len(notes), bool)
    for kind, (pitches, _, decibels) in KINDS.items():
        for pitch in np.intersect1d(pitches, notes[:, PITCH]):
            layers, gain = voice_of(random, material, kind, electronic), 10 ** (random.uniform(*decibels) / 20)
            rest &= notes[:, PITCH] != pitch
            for start, _, _, loud in notes[notes[:, PITCH] == pitch]:
                sound = layers[int(np.clip(loud / 128 * len(layers) + random.normal(0, 0.5), 0, len(layers) - 1))]
                later = hats[hats > start + 0.02]
                if kind == "open" and len(later):  # the next stroke chokes an open hi-hat
                    sound = sound[: int((later[0] - start + 0.02) * RATE)]
                    sound = sound * np.minimum(1, np.arange(len(sound), dtype="f4")[::-1] / 900)
                instruments.add(track, start, sound * np.float32(gain * (max(loud, 1) / 110) ** curve))
    if rest.any():
        others = instruments.soundfont(random, DRUMS, notes[rest], size)
        track += others * np.float32(random.uniform(0.1, 0.5) / max(abs(others).max(), 1e-6))
    return track
