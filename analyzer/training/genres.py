"""Made-up music of the kinds that no collection of ours has enough of."""

import numpy as np
from numpy.random import Generator

from . import band
from .band import Harmony
from .score import BEATS, CLICK, DRUMS, PITCH, START, SYNTH, VELOCITY, Part, Score, make_part

KICK, SNARE, HAT, CRASH, RIDE = 36, 38, 42, 49, 51
Notes = list[tuple[float, float, float, float]]

# How a bar's beats are grouped. A kick starts each group and a snare ends it.
GROUPINGS = ((3,), (3,), (3, 2), (2, 3), (3, 2), (2, 2, 3), (2, 2, 3), (3, 2, 2), (2, 2, 2), (3, 3))
# The programs of the bass, the middle and the tune.
ENSEMBLES = ((0, 0, 0),) * 5 + (
    (6, 6, 6),
    (24, 24, 24),
    (19, 19, 19),
    (42, 41, 40),
    (43, 48, 48),
    (48, 48, 73),
    (45, 45, 68),
    (70, 71, 73),
    (58, 60, 56),
    (0, 0, 40),
    (32, 21, 21),
)


def bars_of(meter: int) -> np.ndarray[tuple[int, ...], np.dtype[np.float64]]:
    return np.arange(0.0, BEATS, meter)


def repeat_bar(random: Generator, hits: Notes, meter: int) -> Part:
    """A drum part that plays one bar over and over, with a crash at the start of some phrases."""
    notes = [(bar + at, length, pitch, loud) for bar in bars_of(meter) for at, length, pitch, loud in hits]
    notes += [(bar, 0.2, CRASH, 100) for bar in bars_of(4 * meter) if random.random() < 0.6]
    return make_part(DRUMS, notes)


def odd_meter(random: Generator) -> Score:
    """A band in 3, 5, 6 or 7. In 5/8 and 7/8 the beats are the eighth notes."""
    groups = GROUPINGS[random.integers(len(GROUPINGS))]
    meter = sum(groups)
    in_eighths = meter in (5, 7) and random.random() < 0.3
    hits: Notes = []
    for end, group in zip(np.cumsum(groups), groups, strict=True):
        hits += [(end - group, 0.2, KICK, 112), (end - 1, 0.2, SNARE, 108)]
        if group == 3 and random.random() < 0.6:
            hits.append((end - 2, 0.2, int(random.choice([SNARE, KICK])), 100))
        if not in_eighths and random.random() < 0.4:
            hits.append((end - group + random.choice([0.5, 1.5]), 0.2, KICK, 100))
    cymbal = int(random.choice([HAT, HAT, RIDE]))
    hits += [(at, 0.2, cymbal, 62 if at % 1 else 88) for at in np.arange(0, meter, 1 if in_eighths else 0.5)]
    drums, harmony = repeat_bar(random, hits, meter), Harmony.invent(random, meter, BEATS)
    if in_eighths:
        kicks = drums.notes[drums.notes[:, PITCH] == KICK, START]
        tune = band.melody(random, harmony)
        tune.notes = tune.notes[tune.notes[:, START] % 1 == 0]
        parts = [
            band.bass(random, harmony, str(random.choice(["kick", "quarters"])), kicks),
            band.chords(random, harmony, "held", int(random.choice(band.KEYS + band.FUZZ))),
            tune,
        ]
        return Score([drums, *parts], random.uniform(200, 300), bars_of(meter), rubato=0.01, plain=0.35)
    parts = band.accompany(random, str(random.choice(["rock", "rock", "metal", "funk", "jazz"])), drums, harmony)
    return Score([drums, *parts], random.uniform(90, 180), bars_of(meter), rubato=0.015, plain=0.35)


def compound_meter(random: Generator) -> Score:
    """A ballad or a jig in 6/8 or 12/8."""
    meter = int(random.choice([2, 4]))
    harmony = Harmony.invent(random, meter, BEATS)
    hits: Notes = [(beat, 0.2, SNARE if beat % 2 else KICK, 112) for beat in range(meter)]
    hits += [(beat + 2 / 3, 0.2, KICK, 90) for beat in range(meter) if random.random() < 0.25]
    cymbal, accent = int(random.choice([HAT, HAT, RIDE])), random.uniform(0, 25)
    hits += [(third / 3, 0.2, cymbal, 65 + accent * (third % 3 == 0)) for third in range(3 * meter)]
    parts = [
        band.bass(random, harmony, str(random.choice(["quarters", "two", "held"])), np.zeros(0)),
        band.chords(random, harmony, "triplets", int(random.choice(band.KEYS))),
    ]
    if random.random() < 0.8:
        tune = band.melody(random, harmony)
        tune.notes = tune.notes[tune.notes[:, START] % 0.5 == 0]
        parts.append(band.swing(tune, 2 / 3))
    if random.random() < 0.75:
        parts.append(repeat_bar(random, hits, meter))
    bpm = random.uniform(46, 80) if random.random() < 0.7 else random.uniform(80, 130)
    return Score(parts, bpm, bars_of(meter), rubato=0.02, compound=True, plain=0.35)


def accompanying_figure(random: Generator, harmony: Harmony, texture: str) -> tuple[Notes, Notes]:
    """The bass and the middle voices of a classical piece."""
    low: Notes = []
    middle: Notes = []
    grain = float(random.choice([0.5, 0.25])) if texture in ("broken", "running") else 0.5
    figure = ((0, 2, 1, 2), (0, 1, 2, 1), (0, 1, 2, 3))[random.integers(3)]
    detached, scale_step = random.uniform(0.35, 0.95), 0
    for beat in range(harmony.beats):
        place, root = beat % harmony.meter, harmony.root(beat)
        triad = sorted(52 + (harmony.pitch(root + third, 0) - 4) % 12 for third in (0, 2, 4))
        bass = 38 + (harmony.pitch(root, 0) - 2) % 12
        is_strong = place == 0 or (harmony.meter == 4 and place == 2)
        if texture in ("chorale", "running"):
            wander = 0 if place == 0 else int(random.choice([0, 2, 4, 1, -1]))
            low.append((beat, 0.95, bass + harmony.pitch(root + wander, 0) - harmony.pitch(root, 0), 80))
        elif is_strong:
            low.append((beat, 0.95 if texture == "oom-pah" else 1.9, bass - 5 * (place == 2), 92))
        if texture == "chorale" or (texture == "oom-pah" and not is_strong):
            middle += [(beat, detached, pitch, 68) for pitch in triad]
        for at in np.arange(beat, beat + 1, grain):
            turn = round((at % harmony.meter) / grain)
            if texture == "repeated":
                middle += [(at, grain * detached, pitch, 62) for pitch in triad]
            elif texture == "broken":
                middle.append((at, grain * 1.5, [*triad, triad[0] + 12][figure[turn % 4]], 66))
            elif texture == "running":
                scale_step = root if turn == 0 else scale_step + int(random.choice([1, 1, 1, -1, -1, 2]))
                middle.append((at, grain, harmony.pitch(int(np.clip(scale_step, -3, 12)), 5), 72))
    return low, middle


def classical(random: Generator) -> Score:
    """Waltzes, minuets, sonatas and chorales, with no drums and a tempo that breathes."""
    meter = int(random.choice([3, 4]))
    texture = str(
        random.choice(["oom-pah"] * (4 if meter == 3 else 1) + ["broken", "broken", "chorale", "repeated", "running"])
    )
    harmony = Harmony.invent(random, meter, BEATS)
    programs = ENSEMBLES[random.integers(len(ENSEMBLES))]
    low, middle = accompanying_figure(random, harmony, texture)
    tune = band.melody(random, harmony)
    if random.random() < 0.5:
        tune.notes = tune.notes[tune.notes[:, START] % random.choice([1, 0.5]) == 0]
    tune.program = programs[2]
    tune.notes[:, PITCH] += 12
    parts = [make_part(programs[0], low), make_part(programs[1], middle), tune]
    accent = random.uniform(0, 14)
    for part in parts:
        swell = 10 * np.sin(part.notes[:, START] * 2 * np.pi / (8 * meter))
        part.notes[:, VELOCITY] += swell + accent * (part.notes[:, START] % meter == 0)
    bpm = random.uniform(85, 200) if texture == "oom-pah" else random.uniform(60, 145)
    return Score(parts, bpm, bars_of(meter), rubato=float(random.choice([0, 0.03, 0.07, 0.12])), plain=0.45)


def arpeggios(random: Generator) -> Score:
    """Even notes, in which only the accents, the turn of the figure and the harmony mark the beat."""
    harmony = Harmony.invent(random, 4, BEATS)
    grain, accent = float(random.choice([0.25, 0.25, 0.5])), random.uniform(0, 35)
    figure = [0, *random.choice([2, 4, 7, 9, 0], int(random.choice([3, 3, 7])))]
    octave, length = int(random.choice([4, 5])), grain * random.uniform(0.5, 1.5)
    notes: Notes = []
    for index, at in enumerate(np.arange(0, BEATS, grain)):
        pitch = harmony.pitch(harmony.root(at) + int(figure[index % len(figure)]), octave)
        notes.append((at, length, pitch, 78 + accent * (at % 1 == 0)))
    parts = [make_part(int(random.choice([0, 4, 11, 46, 80, 81, 81, 87, SYNTH, SYNTH])), notes)]
    if random.random() < 0.7:
        parts.append(band.bass(random, harmony, str(random.choice(["quarters", "held", "eighths"])), np.zeros(0)))
    if random.random() < 0.4:
        parts.append(band.chords(random, harmony, "held", int(random.choice(band.PADS))))
    return Score(parts, random.uniform(92, 150), bars_of(4), plain=0.5)


def metronome(random: Generator) -> Score:
    """The first beat of each bar is higher or louder, or else the bars are unknown."""
    meter = int(random.choice([3, 3, 4, 4, 4, 4, 5, 6, 7]))
    is_accented = random.random() < 0.85
    pitch, soft = random.uniform(69, 100), random.uniform(50, 127)
    accent = pitch + random.choice([5, 7, 7, 12, 12, 4, -5, 0 if soft < 85 else 3])
    program = CLICK
    if random.random() < 0.25:  # General MIDI's wood blocks, claves, cowbell and sticks
        program, (accent, pitch) = DRUMS, ((76, 77), (75, 37), (56, 37), (34, 33))[random.integers(4)]
    notes: Notes = []
    for beat in range(BEATS):
        is_first = is_accented and beat % meter == 0
        notes.append((beat, 0.1, accent if is_first else pitch, 127 if is_first else soft))
    bpm = float(np.exp(random.uniform(np.log(44), np.log(205))))
    if bpm < 110 and random.random() < 0.12:
        notes += [(beat + 0.5, 0.1, pitch, soft / 3) for beat in range(BEATS)]
    return Score([make_part(program, notes)], bpm, bars_of(meter) if is_accented else None, plain=0.8)
