"""A band that makes up bass lines, chords, melodies and drum-machine patterns."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from .score import DRUMS, PITCH, START, SYNTH, VOICE, Doubles, Part, make_part

MAJOR, MINOR = (0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 10)
BASSES = (32, 33, 33, 34, 34, 35, 36, 38, 39, SYNTH)
KEYS = (0, 0, 1, 2, 4, 5, 7, 16, 17, 18, 21, 24, 25, 25, 26, 27, 27, 28, 46, 61, 62, 105, SYNTH)
PADS = (16, 18, 19, 48, 48, 49, 50, 52, 53, 88, 89, 90, 91, 95, SYNTH)
LEADS = (0, 11, 22, 24, 26, 27, 29, 30, 40, 42, 56, 57, 59, 65, 66, 68, 71, 73, 80, 81, 110, SYNTH)
FUZZ = (29, 30, 30)

# For each style: bass patterns, chord patterns, and the chord instruments.
STYLES = {
    "rock": (("eighths", "kick", "riff", "held"), ("chug", "strum", "riff", "held", "arpeggio"), KEYS + FUZZ * 5),
    "metal": (("eighths", "kick", "riff"), ("chug", "riff", "gallop", "held"), FUZZ),
    "funk": (("riff", "kick"), ("riff", "backbeat", "held", "sixteenths"), KEYS),
    "hiphop": (("kick", "held", "riff"), ("riff", "held", "arpeggio", "quarters"), KEYS + PADS),
    "jazz": (("walk", "walk", "walk", "two"), ("comp", "comp", "quarters"), (0, 0, 0, 4, 11, 16, 26)),
    "blues": (("walk", "eighths", "two", "riff"), ("chug", "comp", "backbeat", "offbeat", "strum"), KEYS),
    "country": (("two",), ("backbeat", "strum", "arpeggio"), (0, 24, 25, 25, 27, 105)),
    "reggae": (("riff", "riff", "two"), ("offbeat", "backbeat"), (0, 16, 17, 27, 28)),
    "ska": (("riff", "riff", "walk"), ("offbeat",), (0, 16, 17, 27, 28, 61)),
    "latin": (("riff", "two", "kick"), ("riff", "comp", "arpeggio"), KEYS),
    "club": (
        ("offbeat", "offbeat", "rolling", "rolling", "bounce", "dotted"),
        ("offbeat", "offbeat", "dotted", "arpeggio", "held", "rolling"),
        (50, 62, 80, 81, 81, 87, 89, 90, SYNTH, SYNTH, SYNTH),
    ),
    "dance": (("offbeat", "eighths", "riff"), ("riff", "offbeat", "arpeggio", "held"), KEYS + (SYNTH,) * 15),
}
# Where a pattern plays in a bar of four beats.
RHYTHMS: dict[str, list[float]] = {
    "held": [0],
    "two": [0, 2],
    "quarters": [0, 1, 2, 3],
    "walk": [0, 1, 2, 3],
    "backbeat": [1, 3],
    "offbeat": [0.5, 1.5, 2.5, 3.5],
    "strum": [0, 1, 1.5, 2.5, 3, 3.5],
    "eighths": [i / 2 for i in range(8)],
    "chug": [i / 2 for i in range(8)],
    "arpeggio": [i / 2 for i in range(8)],
    "gallop": [i / 4 for i in range(16) if i % 4 != 1],
    "sixteenths": [i / 4 for i in range(16)],
    "rolling": [i / 4 for i in range(16) if i % 4 != 0],
    "bounce": [i / 4 for i in range(16) if i % 4 >= 2],
    "dotted": [0, 0.75, 1.5, 2.25, 3, 3.5],
    "triplets": [i / 3 for i in range(12)],
}


@dataclass
class Harmony:
    key: int
    scale: tuple[int, ...]
    meter: int
    beats: int
    degrees: list[int]  # the chord of each beat, repeating

    @staticmethod
    def invent(random: Generator, meter: int, beats: int) -> "Harmony":
        degrees: list[int] = []
        hold = int(random.choice([1, 1, 1, 2, 4]))
        for bar in range(int(random.choice([4, 8]))):
            chord = degrees[-1] if bar % hold else int(random.choice([0, 0, 1, 2, 3, 3, 4, 4, 5, 6])) * (bar > 0)
            split = meter == 4 and random.random() < 0.15
            degrees += [chord] * 2 + [int(random.integers(7)) if split else chord] * (meter - 2)
        return Harmony(int(random.integers(12)), MAJOR if random.random() < 0.55 else MINOR, meter, beats, degrees)

    def pitch(self, step: int, octave: int) -> int:
        return 12 * (octave + step // 7) + self.key + self.scale[step % 7]

    def root(self, beat: float) -> int:
        return self.degrees[int(beat) % len(self.degrees)]


def riff(random: Generator, beats: int, density: float, step: float, downbeat: float = 0.85) -> Doubles:
    """A rhythm that favours strong places, more or less."""
    places = np.arange(0, beats, step)
    syncopation = random.uniform(0.4, 1.1)
    chance = density * np.where(places % 1 == 0, 1, np.where(places % 0.5 == 0, syncopation, syncopation / 2))
    chance[0] = downbeat
    return places[random.random(len(places)) < chance]


def rhythm(random: Generator, harmony: Harmony, pattern: str, kicks: Doubles) -> tuple[Doubles, int]:
    """When a pattern plays, and after how many notes it repeats."""
    span = harmony.meter
    if pattern == "kick" and len(kicks) > 4:
        return np.unique(np.round(kicks * 4) / 4), 8
    if pattern == "comp":
        return riff(random, harmony.beats, 0.3, 0.5), 8
    if pattern in RHYTHMS:
        laps = [0] if pattern == "held" else [0, 4]
        cell = np.array([lap + at for lap in laps for at in RHYTHMS[pattern] if lap + at < span], np.float64)
    else:
        span *= int(random.choice([1, 2]))
        cell = riff(random, span, random.uniform(0.4, 0.9), float(random.choice([0.25, 0.5])))
    return (np.arange(0, harmony.beats, span)[:, None] + cell).ravel(), max(1, len(cell))


def bass(random: Generator, harmony: Harmony, pattern: str, kicks: Doubles) -> Part:
    times, cycle = rhythm(random, harmony, pattern, kicks)
    steps = random.choice([0, 0, 0, 4, 7, 2, -1, 3] if pattern in ("riff", "walk") else [0] * 7 + [7], cycle)
    steps[0] = 0
    legato, notes = random.uniform(0.55, 1), []
    for index, (at, gap) in enumerate(zip(times, np.diff(times, append=harmony.beats + 1), strict=True)):
        step = -3 * (index % 2) if pattern == "two" else int(steps[index % cycle])
        if pattern == "walk" and at % harmony.meter:
            step = int(random.integers(-2, 6))
        pitch = 28 + (harmony.pitch(harmony.root(at), 0) - 4) % 12
        pitch += harmony.pitch(harmony.root(at) + step, 0) - harmony.pitch(harmony.root(at), 0)
        notes.append((at, gap * legato, pitch, random.uniform(80, 115)))
    return make_part(32 if pattern == "walk" and random.random() < 0.7 else int(random.choice(BASSES)), notes)


def chords(random: Generator, harmony: Harmony, pattern: str, program: int) -> Part:
    times, cycle = rhythm(random, harmony, pattern, np.zeros(0))
    if pattern == "arpeggio" and random.random() < 0.4:
        times = np.arange(0, harmony.beats, 0.25)
    short = pattern in ("offbeat", "backbeat", "sixteenths") or (pattern != "held" and random.random() < 0.3)
    voicing = (0, 2, 4, 7) if random.random() < 0.6 else (2, 4, 6, 8)
    order, accents = random.permutation(4), random.uniform(70, 110, cycle)
    moves = random.choice([0, 0, 0, 1, 2, 3, -1], cycle) * (pattern == "riff" and program in FUZZ)
    spread, push = random.uniform(0, 0.015) * (24 <= program < 32), float(random.choice([0, 0, 0, 0.5]))
    octave, notes = int(random.choice([4, 4, 5])), []
    for index, (at, gap) in enumerate(zip(times, np.diff(times, append=harmony.beats + 1), strict=True)):
        root = harmony.root(at + push) + int(moves[index % cycle])
        pitches = [harmony.pitch(root - 7 * (root > 3) + step, octave) for step in voicing]
        if program in FUZZ:
            pitches = [38 + (harmony.pitch(root, 0) - 2) % 12 + interval for interval in (0, 7, 12)]
        if pattern in ("arpeggio", "triplets"):
            turn = index % (3 if pattern == "triplets" else 4)
            pitches, gap = [sorted(pitches)[order[turn] % len(pitches)]], gap * 2
        length = min(gap * 0.6, 0.3) if short else gap * 0.97
        for string, pitch in enumerate(pitches):
            notes.append((at + string * spread, length, pitch, accents[index % cycle] + random.normal(0, 6)))
    return make_part(program, notes)


def melody(random: Generator, harmony: Harmony) -> Part:
    """Two-bar phrases with breaths between them; half the time it is sung."""
    span, step, notes = 2 * harmony.meter, 7, []
    grain, density = float(random.choice([0.5, 0.5, 0.25])), random.uniform(0.45, 0.9)
    motifs = [riff(random, span - int(random.integers(1, 4)), density, grain, 0.55) for _ in range(3)]
    for phrase in range(0, harmony.beats, span):
        times = motifs[random.integers(3)] + phrase - random.choice([0, 0, 0, 1])
        if random.random() < 0.15 or not len(times):
            continue
        for at, gap in zip(times, np.diff(times, append=times[-1] + random.uniform(0.5, 2.5)), strict=True):
            step = int(np.clip(step + random.choice([-2, -1, -1, 0, 1, 1, 2]), 2, 13))
            notes.append((at, gap * random.uniform(0.8, 1), harmony.pitch(step, 4), random.uniform(75, 115)))
    return make_part(VOICE if random.random() < 0.55 else int(random.choice(LEADS)), notes)


def swing(part: Part, offbeat: float) -> Part:
    """Moves the middle of each beat to `offbeat`."""
    whole, fraction = np.divmod(part.notes[:, START], 1)
    part.notes[:, START] = whole + np.interp(fraction, [0, 0.5, 1], [0, offbeat, 1])
    return part


def accompany(random: Generator, style: str, drums: Part, harmony: Harmony) -> list[Part]:
    bass_patterns, chord_patterns, programs = STYLES[style]
    kicks = drums.notes[np.isin(drums.notes[:, PITCH], (35, 36)), START]
    parts = [bass(random, harmony, str(random.choice(bass_patterns)), kicks)] if random.random() < 0.92 else []
    for _ in range(random.choice([1, 1, 2, 2, 3])):
        parts.append(chords(random, harmony, str(random.choice(chord_patterns)), int(random.choice(programs))))
    if random.random() < 0.3:
        parts.append(chords(random, harmony, "held", int(random.choice(PADS))))
    return parts + [melody(random, harmony) for _ in range(random.choice([0, 1, 1, 1, 2]))]


# For each drum-machine style: the band's style, tempo range, sure kicks, chance of more, snares, hat steps.
Machine = tuple[str, tuple[int, int], list[float], float, list[float], tuple[float, ...]]
MACHINES: tuple[Machine, ...] = (
    ("dance", (108, 150), [0, 1, 2, 3], 0.02, [1, 3], (0.25, 0.5, 1)),
    ("dance", (108, 135), [0, 1, 2, 3], 0.0, [1, 3], (0.25, 0.5, 1)),
    ("club", (124, 150), [0, 1, 2, 3], 0.0, [], (0.25, 1, 1)),
    ("club", (120, 175), [0, 1, 2, 3], 0.0, [], (0.5, 1, 1)),
    ("club", (118, 145), [0, 1, 2, 3], 0.0, [1, 3], (0.25, 0.5, 1)),
    ("latin", (84, 108), [0, 1, 2, 3], 0.0, [0.75, 1.5, 2.75, 3.5], (0.5, 1)),
    ("hiphop", (130, 175), [0], 0.2, [2], (0.25, 0.5)),
    ("funk", (105, 132), [0, 1, 2, 3], 0.0, [1, 3], (0.25, 0.5)),
    ("dance", (150, 200), [0, 1, 2, 3], 0.02, [1, 3], (0.5, 1)),
    ("dance", (160, 180), [0, 2.5], 0.1, [1, 3], (0.5,)),
    ("hiphop", (78, 112), [0], 0.35, [1, 3], (0.25, 0.5, 0.5)),
    ("hiphop", (78, 112), [0, 2.5], 0.2, [1, 3], (0.25, 0.5, 0.5)),
    ("rock", (85, 175), [0, 2], 0.25, [1, 3], (0.5, 0.5, 1)),
    ("metal", (90, 190), [0, 2], 0.5, [1, 3], (0.5, 1)),
    ("metal", (100, 185), [i / 4 for i in range(16)], 0.0, [1, 3], (0.5, 1)),
    ("country", (85, 190), [0, 2], 0.03, [1, 3], (0.5, 1)),
    ("ska", (66, 100), [1, 3], 0.0, [1, 3], (0.25, 0.5)),
    ("ska", (70, 105), [0, 2], 0.15, [1, 3], (0.25, 0.5)),
    ("blues", (70, 160), [0, 2], 0.1, [1, 3], (0.5,)),
)


def drum_machine(random: Generator, beats: int) -> tuple[str, float, Part]:
    """A style, a tempo and a programmed pattern with fills and crashes."""
    style, tempos, kicks, extra, snares, steps = MACHINES[random.integers(len(MACHINES))]
    step = float(random.choice(steps))
    hat = int(random.choice([42, 42, 42, 42, 46, 51, 70, 54] if step > 0.25 else [42, 42, 42, 70]))
    snare = int(random.choice([38, 38, 38, 40, 39, 37] if style != "metal" else [38, 40]))
    open_offbeats = style in ("dance", "club", "funk") and random.random() < 0.6
    kick_velocity = random.uniform(75, 125)
    loop = [(at + bar, 36, kick_velocity) for at in kicks for bar in (0, 4)]
    loop += [(at, 36, 95) for at in riff(random, 8, extra, 0.25, 0) if at % 4 not in [*kicks, *snares]]
    loop += [(at + bar, snare, 110) for at in snares for bar in (0, 4) if style != "dance" or step != 1]
    loop += [(at, 38, 40) for at in riff(random, 8, float(random.choice([0, 0, 0.15])), 0.25, 0) if at % 1]
    accents = random.uniform(55, 105, 4)
    accents[2] += 25 * (style == "club")
    for at in np.arange(0.5 * (style in ("dance", "club") and step == 1), 8, step):
        loop.append((at, 46 if open_offbeats and at % 1 == 0.5 else hat, accents[int(at * 4) % 4]))
    if random.random() < 0.35:
        loop += [(at, int(random.choice([56, 62, 63, 64, 75])), 80) for at in riff(random, 8, 0.4, 0.25, 0.3)]
    hits = [(at + start, 0.2, pitch, loud) for start in range(0, beats, 8) for at, pitch, loud in loop]
    for phrase in range(16, beats, 16):
        if random.random() < 0.4:
            fill = phrase - random.choice([1, 2])
            hits = [hit for hit in hits if not fill <= hit[0] < phrase]
            hits += [(at, 0.2, random.choice([38, 38, 48, 45, 43]), 95) for at in np.arange(fill, phrase, 0.25)]
        if random.random() < 0.5:
            hits.append((phrase, 0.2, 49, 105))
    return style, random.uniform(*tempos), make_part(DRUMS, [(a, b, float(c), float(d)) for a, b, c, d in hits])
