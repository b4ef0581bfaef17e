"""Plays a score and mixes it as a record might be mixed."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import ndimage, signal

from . import drumkit, instruments
from .band import FUZZ
from .grid import Grid, grid_of_score
from .instruments import NO_DENORMALS, filtered, noise, wander
from .material import SOUNDFONTS, Material, read_audio
from .native import HOP, RATE, Floats, loudest_power
from .score import CLICK, DRUMS, LENGTH, PITCH, START, SYNTH, VELOCITY, VOICE, Doubles, Score

MOST_PARTS = 7


@dataclass
class Stem:
    program: int | None  # None for sound whose notes are unknown
    notes: Doubles  # timed in seconds
    sound: Floats


@dataclass
class Take:
    mix: Floats
    stems: list[Stem]
    grid: Grid


def beat_times(random: Generator, score: Score, seconds: float) -> Doubles:
    """The time of each beat of the score, such that the clip starts somewhere inside it."""
    count = int(score.length) + 8
    bpm = np.clip(score.bpm * np.exp(random.normal(0, 0.06)), 42, 320)
    drift = ndimage.gaussian_filter1d(random.normal(size=count), random.uniform(1, 8))
    depth = score.rubato * random.random()
    times = np.cumsum(60 / bpm * np.exp(depth * (drift / drift.std() + 0.25 * random.normal(size=count))))
    lead_in = random.choice([0.003, random.uniform(0, 2)])
    start = random.uniform(0, max(0.1, times[-8] - seconds)) if random.random() < 0.75 else times[0] - lead_in
    result: Doubles = times - start
    return result


def gain(decibels: float) -> np.float32:
    return np.float32(10 ** (decibels / 20))


def levelled(sound: Floats, decibels: float) -> Floats:
    return sound * (gain(decibels) / np.float32(np.sqrt(loudest_power(sound))))


def equalised(random: Generator, sound: Floats) -> Floats:
    for _ in range(2):
        peak = signal.iirpeak(np.exp(random.uniform(np.log(60), np.log(9000))), random.uniform(0.5, 1.5), RATE)
        sound = sound + signal.lfilter(*peak, sound + NO_DENORMALS).astype("f4") * (gain(random.normal(0, 5)) - 1)
    return sound


def compressed(random: Generator, sound: Floats) -> Floats:
    blocks = sound[: len(sound) // HOP * HOP].reshape(-1, HOP)
    smoothing = np.exp(-1 / random.uniform(3, 25))
    power = signal.lfilter([1 - smoothing], [1, -smoothing], (blocks**2).mean(axis=1))
    over = np.maximum(power / (power.max() * 10 ** random.uniform(-2, -0.5) + 1e-12), 1)
    curve = np.interp(np.arange(len(sound)) / HOP - 0.5, np.arange(len(over)), over ** -random.uniform(0.2, 0.45))
    result: Floats = sound * curve.astype("f4")
    return result


def chorused(random: Generator, sound: Floats) -> Floats:
    """Doubles a part with a wavering copy, which roughens a sample's too steady partials."""
    delay = 400 + random.uniform(15, 70) * wander(random, len(sound), random.uniform(1.5, 6))
    copy = np.interp(np.arange(len(sound)) - delay, np.arange(len(sound)), sound)
    return (sound + copy.astype("f4") * np.float32(random.uniform(0.3, 0.9))).astype(np.float32, copy=False)


def perform(random: Generator, material: Material, program: int, notes: Doubles, size: int) -> Floats:
    if program == DRUMS:
        sound = drumkit.play(random, material, notes, size)
        return compressed(random, sound) if random.random() < 0.5 else sound
    if program == CLICK:
        return instruments.clicker(random, notes, size)
    if program == VOICE:
        return instruments.singer(random, notes, size)
    if program == SYNTH:
        return instruments.synthesiser(random, notes, size)
    amplified = program in FUZZ and random.random() < 0.7
    sound = instruments.soundfont(
        random, int(random.choice([25, 27, 28, 29, 30])) if amplified else program, notes, size
    )
    if amplified:
        driven = filtered(levelled(sound, 0) + 0.003 * noise(random, size), random.uniform(80, 600), "highpass", 1)
        sound = np.tanh(driven * gain(random.uniform(8, 34)))
        sound = filtered(filtered(sound, random.uniform(3000, 6500), order=4), 90, "highpass")
    return chorused(random, sound) if random.random() < 0.35 else sound


def speech(random: Generator, material: Material, size: int) -> Floats:
    prompts, pieces = material.packaged("asterisk-core-sounds-en-wav", "*.wav"), [np.zeros(1, np.float32)]
    prompts = [path for path in prompts if path.stat().st_size > 50_000 and path.parent.name != "silence"]
    speed = random.uniform(0.65, 1.3)
    while sum(map(len, pieces)) < size:
        pieces.append(read_audio(prompts[random.integers(len(prompts))], speed, 20))
    sound = np.concatenate(pieces)[:size]
    return sound + 0.5 * filtered(abs(sound), 3500, "highpass", 4)  # restores some of the missing treble


def reverberation(random: Generator, send: Floats) -> Floats:
    seconds = float(np.exp(random.uniform(np.log(0.25), np.log(2.5))))
    t = np.arange(int(seconds * RATE), dtype=np.float32) / RATE
    tail = filtered(noise(random, len(t)) * np.exp(-7 * t / seconds), random.uniform(2500, 10000), order=1)
    tail *= t > random.uniform(0.004, 0.03)
    wet: Floats = signal.oaconvolve(send, tail / np.linalg.norm(tail))[: len(send)].astype("f4")
    return wet


def perform_plainly(random: Generator, font: int, program: int, notes: Doubles, size: int) -> Floats:
    """As a MIDI player would, with each instrument at about its own level."""
    if program == CLICK:
        return instruments.clicker(random, notes, size)
    if program == VOICE:
        program = int(random.choice([0, 52, 53, 73]))
    if program == SYNTH:
        program = int(random.choice([38, 39] if np.median(notes[:, PITCH]) < 48 else [80, 81, 90]))
    return instruments.soundfont(random, program, notes, size, font) * gain(random.normal(0, 2.5))


def sits_out(random: Generator, score: Score, starts: Doubles, first_beat: float) -> NDArray[np.bool_]:
    """Which of a part's notes fall in a rest. Most rests start and end with a phrase of four bars."""
    if score.bars is None or len(score.bars) < 2 or random.random() < 0.25:
        middle = first_beat + random.uniform(0, 60)
        return abs(starts - middle) < random.uniform(2, 10)
    phrases = (np.searchsorted(score.bars, starts + 0.1, side="right") - 1) // 4
    resting: NDArray[np.bool_] = (random.random(phrases.max() + 2) < 0.35)[phrases]
    return resting


def play_parts(
    random: Generator, material: Material, score: Score, times: Doubles, size: int, font: int | None
) -> list[Stem]:
    """With a font, all the parts are played plainly from it."""
    stems: list[Stem] = []
    shift = random.integers(-4, 5)
    loose = random.uniform(0.002, 0.011) if score.rubato else random.choice([0, 0.003])
    drum_level, drumless = random.uniform(-9, 7), random.random() < 0.1
    for part in sorted(score.parts, key=lambda part: (part.program != DRUMS, -len(part.notes))):
        notes = part.notes.copy()
        ends = np.interp(notes[:, START] + notes[:, LENGTH], np.arange(len(times)), times)
        starts = np.interp(notes[:, START], np.arange(len(times)), times)
        ticks, tick_of = np.unique(np.round(starts, 2), return_inverse=True)
        error = random.normal(0, loose * {DRUMS: 0.4, VOICE: 2.2}.get(part.program, 1), len(ticks))
        notes[:, START], notes[:, LENGTH] = starts + error[tick_of], ends - starts
        notes[:, PITCH] = np.clip(notes[:, PITCH] + shift * (part.program != DRUMS), 12, 110)
        notes[:, VELOCITY] += random.normal(0, 5, len(notes))
        keep = (notes[:, START] >= 0) & (notes[:, START] < size / RATE)
        if keep.any() and len(score.parts) > 2 and random.random() < 0.25:
            keep &= ~sits_out(random, score, part.notes[:, START], float(np.searchsorted(times, 0)))
        if not keep.any() or len(stems) == MOST_PARTS or (drumless and part.program == DRUMS and len(score.parts) > 2):
            continue
        if font is not None:
            stems.append(
                Stem(part.program, notes[keep], perform_plainly(random, font, part.program, notes[keep], size))
            )
            continue
        sound = perform(random, material, part.program, notes[keep], size)
        level = {DRUMS: drum_level, VOICE: random.uniform(-3, 6)}.get(part.program, random.normal(-3, 3.5))
        if sound.any():
            stems.append(
                Stem(part.program, notes[keep], levelled(equalised(random, sound), level + 3 * (part.program in FUZZ)))
            )
    return stems


def record(random: Generator, material: Material, score: Score, seconds: float) -> Take:
    size, times = int(seconds * RATE), beat_times(random, score, seconds)
    grid = grid_of_score(score, times, seconds)
    font = int(random.integers(len(SOUNDFONTS))) if random.random() < score.plain else None
    stems = play_parts(random, material, score, times, size, font)
    if font is not None:
        dry = sum((stem.sound for stem in stems), np.zeros(size, np.float32))
        return Take(dry + reverberation(random, dry) * gain(random.choice([-90, -22, -14])), stems, grid)
    if random.random() < (0.14 if score.has_pulse else 0.6):
        stems.append(Stem(None, np.zeros((0, 4)), levelled(speech(random, material, size), random.uniform(-5, 6))))
    mix = sum((stem.sound for stem in stems), np.zeros(size, np.float32))
    if random.random() < 0.9:
        sends = (stem.sound * gain(random.uniform(-24, -4) - 4 * (stem.program == DRUMS)) for stem in stems)
        mix = mix + reverberation(random, sum(sends, np.zeros(size, np.float32)))
    room = filtered(noise(random, size), float(np.exp(random.uniform(4, 9.5))), order=1)
    mix = mix + levelled(room * np.exp(0.3 * wander(random, size, 2)), random.uniform(-55, -14))
    if random.random() < 0.55:
        mix = compressed(random, mix)
    if random.random() < 0.4:
        mix = np.tanh(levelled(mix, random.uniform(-14, -3)))
    return Take(mix.astype("f4"), stems, grid)
