"""Turns notes, timed in seconds, into sound: soundfonts, a synthesiser and a singer."""

import ctypes
import functools

import numpy as np
from numpy.random import Generator
from scipy import signal

from .material import SOUNDFONTS
from .native import RATE, Floats, address
from .score import DRUMS, START, Doubles

FLUID_BLOCK = 64  # FluidSynth starts notes on multiples of this
LINEAR_INTERPOLATION = 1  # FluidSynth's quickest that sounds clean
NO_DENORMALS = 1e-12  # an offset that keeps decaying filters out of slow arithmetic
VOWELS = ((730, 1090, 2440), (530, 1840, 2480), (270, 2290, 3010), (570, 840, 2410), (300, 870, 2240))


@functools.cache
def fluid() -> tuple[ctypes.CDLL, ctypes.c_void_p, list[int]]:
    library = ctypes.CDLL("libfluidsynth.so.3")
    library.new_fluid_settings.restype = library.new_fluid_synth.restype = ctypes.c_void_p
    for level in range(1, 5):
        library.fluid_set_log_function(level, None, None)
    settings = ctypes.c_void_p(library.new_fluid_settings())
    for name, value in ((b"synth.reverb.active", 0), (b"synth.chorus.active", 0), (b"synth.polyphony", 48)):
        library.fluid_settings_setint(settings, name, value)
    synth = ctypes.c_void_p(library.new_fluid_synth(settings))
    library.fluid_synth_set_interp_method(synth, -1, LINEAR_INTERPOLATION)
    return library, synth, [library.fluid_synth_sfload(synth, path.encode(), 0) for path in SOUNDFONTS]


def soundfont(random: Generator, program: int, notes: Doubles, size: int, which: int | None = None) -> Floats:
    """`which` is an index of SOUNDFONTS, or None for any."""
    library, synth, fonts = fluid()
    font = fonts[random.choice(3, p=[0.45, 0.4, 0.15]) if which is None else which]
    library.fluid_synth_all_sounds_off(synth, -1)
    if program == DRUMS:
        library.fluid_synth_program_select(synth, 0, font, 128, int(random.choice([0, 0, 8, 16, 24, 25, 32, 40])))
    else:
        library.fluid_synth_program_select(synth, 0, font, 0, program)
    library.fluid_synth_pitch_bend(synth, 0, 8192 + int(random.normal(0, 400)))
    library.fluid_synth_cc(synth, 0, 1, int(random.choice([0, 0, 40, 90])) * (program != DRUMS))
    events = [(start, int(pitch), int(np.clip(loud, 1, 127))) for start, _, pitch, loud in notes]
    events += [(start + max(length - 0.004, 0.03), int(pitch), 0) for start, length, pitch, _ in notes]
    left, right = np.zeros((2, size + FLUID_BLOCK), np.float32)
    end, done = size // FLUID_BLOCK * FLUID_BLOCK, 0
    for when, pitch, velocity in [*sorted(events), (size / RATE + 1, 0, 0)]:
        until = min(round(when * RATE / FLUID_BLOCK - 1) * FLUID_BLOCK, end)
        if until > done:
            library.fluid_synth_write_float(synth, until - done, address(left), done, 1, address(right), done, 1)
            done = until
        library.fluid_synth_noteon(synth, 0, pitch, velocity)
    sound: Floats = (left + right)[:size]
    return sound


def add(track: Floats, start: float, sound: Floats) -> None:
    at = round(start * RATE)
    if 0 <= at < len(track):
        track[at : at + len(sound)] += sound[: len(track) - at]


def filtered(sound: Floats, hertz: float | list[float], kind: str = "lowpass", order: int = 2) -> Floats:
    sections = signal.butter(order, hertz, kind, fs=RATE, output="sos")
    result: Floats = signal.sosfilt(sections, sound + NO_DENORMALS).astype("f4")
    return result


def noise(random: Generator, size: int) -> Floats:
    return random.standard_normal(size, np.float32)


def synthesiser(random: Generator, notes: Doubles, size: int) -> Floats:
    """Detuned saws, pulses or FM, with a bright attack that fades to a dark tone."""
    shape, detunes = random.integers(4), 1 + random.normal(0, 0.004, random.choice([1, 1, 3]))
    attack, decay, bright_decay = (
        random.choice([0.002, 0.004, 0.02]),
        random.choice([0.1, 0.4, 5]),
        random.uniform(0.03, 1),
    )
    release = random.uniform(0.01, 0.12)
    dark, bright = np.zeros((2, size), np.float32)

    @functools.cache
    def tone(pitch: float, length: float) -> tuple[Floats, Floats]:
        t = np.arange(int((length + release) * RATE), dtype=np.float32) / RATE
        wave = np.zeros_like(t)
        for detune in detunes:
            phase = t * np.float32(440 * 2 ** ((pitch - 69) / 12) * detune) + np.float32(random.random())
            phase -= np.floor(phase)
            if shape < 2:
                wave += phase - 0.5 if shape == 0 else (phase < 0.4) - np.float32(0.4)
            else:
                wave += np.sin(6.2832 * phase + (shape == 2) * 2 * np.sin(12.5664 * phase))
        wave *= np.minimum(t / attack, 1) * np.exp(-t / decay) * np.minimum((length + release - t) / release, 1)
        return wave.astype(np.float32, copy=False), (wave * np.exp(-t / bright_decay)).astype(np.float32)

    for start, length, pitch, loud in notes:
        for track, sound in zip((dark, bright), tone(pitch, round(min(length, 4), 2)), strict=True):
            add(track, start, sound * np.float32(loud / 100))
    return filtered(dark, random.uniform(200, 1500)) + filtered(bright, random.uniform(1000, 12000))


def clicker(random: Generator, notes: Doubles, size: int) -> Floats:
    """A metronome: short beeps, ticks or knocks."""
    t = np.arange(int(random.uniform(0.01, 0.15) * RATE), dtype=np.float32) / RATE
    envelope = np.exp(-t * random.choice([0, 3, 5, 8]) / t[-1]) * np.minimum((t[-1] - t) / 0.002, 1)
    overtone = random.choice([0, 0, 0.5])
    hiss = noise(random, len(t)) * np.exp(-t / 0.004) * random.choice([0, 0, 0.3, 2])
    track = np.zeros(size, np.float32)
    for start, _, pitch, loud in notes:
        phase = 2 * np.pi * 440 * 2 ** ((pitch - 69) / 12) * t
        wave = np.sin(phase) + overtone * np.sin(2.7 * phase) + hiss
        add(track, start, (wave * envelope * loud / 127).astype(np.float32))
    return track


def wander(random: Generator, size: int, hertz: float) -> Floats:
    """Smooth noise of unit spread that changes about `hertz` times a second."""
    count = int(size / RATE * hertz) + 2
    curve: Floats = np.interp(np.arange(size) * (hertz / RATE), np.arange(count), random.normal(size=count)).astype(
        "f4"
    )
    return curve


def singer(random: Generator, notes: Doubles, size: int) -> Floats:
    """A glottal buzz through formants, with scoops, vibrato, breath and consonants."""
    track = np.zeros(size, np.float32)
    octave, tract = random.choice([-12, 0, 0]), random.uniform(0.9, 1.25)
    vibrato, rate, breath = random.uniform(0.1, 0.9), random.uniform(4.5, 7), random.uniform(0.02, 0.25)
    previous = 0.0
    for start, length, pitch, loud in notes[np.argsort(notes[:, START])]:
        count = int((np.clip(length, 0.08, 3) + 0.03) * RATE)
        t = np.arange(count, dtype=np.float32) / RATE
        scoop = np.clip(previous - pitch, -3, 3) if random.random() < 0.5 else random.uniform(-2, 0.3)
        bend = scoop * np.exp(-t / random.uniform(0.015, 0.07)) + 0.15 * wander(random, count, 14)
        bend += vibrato * np.minimum(t / 0.4, 1) * np.sin(2 * np.pi * rate * t)
        buzz = np.cumsum(440 / RATE * 2 ** ((pitch + octave - 69 + bend) / 12)) % 1 - 0.5
        buzz += 0.3 * breath * noise(random, count)
        vowels = []
        for formants in random.choice(VOWELS, 2):
            peaks = [signal.iirpeak(hertz * tract, 4 + hertz / 400, RATE) for hertz in (*formants, 3500)]
            vowels.append(0.1 * buzz + sum(signal.lfilter(*peak, buzz) for peak in peaks))
        blend = 1 / (1 + np.exp(-np.clip((t - t[-1] * random.uniform(0.4, 1.3)) / 0.04, -20, 20)))
        envelope = np.minimum(t / random.uniform(0.01, 0.05), 1) * np.minimum((t[-1] - t) / 0.05, 1)
        envelope *= np.exp(0.2 * wander(random, count, 7)) * loud / 100
        sound = ((vowels[0] * (1 - blend) + vowels[1] * blend) * envelope).astype(np.float32)
        add(track, start, sound)
        if random.random() < 0.4:
            lead, low = random.uniform(0.015, 0.11), random.uniform(1500, 6000)
            hiss = filtered(noise(random, int(lead * RATE)), [low, low * 2.2], "bandpass")
            add(
                track,
                start - lead * 0.9,
                hiss * np.hanning(len(hiss)).astype("f4") * sound.std() * random.uniform(0.2, 1.5),
            )
        previous = pitch
    return track
