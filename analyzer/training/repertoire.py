"""Scores to render: MIDI collections, accompaniment styles and the made-up band."""

import csv
import functools
import re
import subprocess
import tempfile
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import mido
import numpy as np
from numpy.random import Generator

from . import band, genres
from .material import MIDI_PACKAGES, Material, is_held_out
from .score import BEATS, DRUMS, LENGTH, PITCH, START, VOICE, Doubles, MidiFile, Part, Score, make_part, read_midi

MMA_LIBRARY = Path("/usr/share/mma/lib")
GROOVE_TO_GENERAL_MIDI = {22: 42, 26: 46, 58: 43}
GROOVE_STYLES = {"punk": "metal", "soul": "funk", "neworleans": "funk", "pop": "rock", "gospel": "blues"}


def pick(random: Generator, paths: list[Path]) -> Path:
    return paths[random.integers(len(paths))]


@functools.cache
def grooves(material: Material) -> list[dict[str, str]]:
    (table,) = material.midi("groove_midi/info.csv")
    with table.open() as lines:
        rows = [row for row in csv.DictReader(lines) if row["beat_type"] == "beat" and float(row["duration"]) > 15]
    rows = [row for row in rows if row["time_signature"] in ("4-4", "3-4") and 60 <= int(row["bpm"]) <= 230]
    return [row for row in rows if (table.parent / row["midi_filename"]).exists()]


def groove_drums(random: Generator, material: Material, row: dict[str, str]) -> Part:
    """A stretch of one drummer's performance that starts on a bar, looped if it is short."""
    (path,) = material.midi("groove_midi/" + row["midi_filename"])
    notes, meter = np.concatenate([part.notes for part in read_midi(path).parts]), int(row["time_signature"][0])
    notes[:, PITCH] = [GROOVE_TO_GENERAL_MIDI.get(int(pitch), pitch) for pitch in notes[:, PITCH]]
    # The drummers played to a click, not with our band: take out their lead and some of their spread.
    lead = notes[:, START] - np.round(notes[:, START])
    notes[:, START] -= np.median(lead[abs(lead) < 0.15]) if (abs(lead) < 0.15).any() else 0
    lead = notes[:, START] - np.round(notes[:, START] * 2) / 2
    notes[:, START] -= lead * (abs(lead) < 0.09) * random.uniform(0.3, 0.8)
    span = max(1, int(notes[:, START].max() + 0.6) // meter) * meter
    notes = notes[notes[:, START] < span - 0.1]
    notes = np.concatenate([notes + (lap * span, 0, 0, 0) for lap in range(BEATS // span + 1)])
    notes[:, START] -= meter * random.integers(max(0, span - BEATS) // meter + 1)
    return Part(DRUMS, notes[(notes[:, START] > -0.1) & (notes[:, START] < BEATS)])


def drummer_and_band(random: Generator, material: Material) -> Score | None:
    row = grooves(material)[random.integers(len(grooves(material)))]
    drums, meter = groove_drums(random, material, row), int(row["time_signature"][0])
    style = row["style"].split("/")[0]
    style = GROOVE_STYLES.get(style, style if style in band.STYLES else "latin")
    fraction = drums.notes[:, START] % 1
    straight, swung = (np.sum(abs(fraction - at) < 0.06) for at in (0.49, 0.66))
    offbeat = 0.655 if swung > 1.3 * straight else 0.5
    parts = band.accompany(random, style, drums, band.Harmony.invent(random, meter, BEATS))
    bars = np.arange(0.0, BEATS, meter)
    return Score([drums, *(band.swing(part, offbeat) for part in parts)], int(row["bpm"]), bars, rubato=0.02)


def machine_and_band(random: Generator, _material: Material) -> Score | None:
    style, bpm, drums = band.drum_machine(random, BEATS)
    parts = [drums, *band.accompany(random, style, drums, band.Harmony.invent(random, 4, BEATS))]
    if random.random() < {"blues": 0.9, "country": 0.3}.get(style, 0.04):
        parts = [band.swing(part, 0.655) for part in parts]
    elif style in ("hiphop", "ska", "funk") and random.random() < 0.4:
        late = random.uniform(0.02, 0.08)
        for part in parts:
            part.notes[:, START] += late * (abs(part.notes[:, START] % 0.5 - 0.25) < 0.04)
    is_programmed = style in ("dance", "club", "hiphop")
    return Score(parts, bpm, np.arange(0.0, BEATS, 4), rubato=0.015 * (not is_programmed), plain=0.3)


def game_tunes(material: Material) -> list[Path]:
    packaged = [path for package in MIDI_PACKAGES for path in material.packaged(package, "*.mid")]
    return material.midi("free_midi/**/*.mid") + packaged


def bar_lines(midi: MidiFile, end: float) -> Doubles:
    """In quarter notes."""
    changes = {0.0: 4.0} | {at: 4 * numerator / denominator for at, numerator, denominator in midi.signatures}
    edges = [*changes, max(end, *changes)]
    return np.concatenate([np.arange(at, until - 0.01, changes[at]) for at, until in pairwise(edges)])


def read_tune(path: Path) -> tuple[Score, Doubles] | None:
    """A tune, and the time of each of its beats in the file. None unless it sits on its own grid of whole beats."""
    try:
        midi = read_midi(path)
    except (OSError, ValueError, EOFError, mido.KeySignatureError):
        return None
    signatures = {(numerator, denominator) for _, numerator, denominator in midi.signatures}
    compound = bool(signatures) and signatures <= {(6, 8), (9, 8), (12, 8)}
    if not midi.parts or not (compound or all(1 <= top <= 7 and bottom == 4 for top, bottom in signatures)):
        return None
    quarters_in_a_beat = 1.5 if compound else 1
    for part in midi.parts:
        part.notes[:, [START, LENGTH]] /= quarters_in_a_beat
    starts = np.concatenate([part.notes[:, START] for part in midi.parts])
    times = midi.seconds(np.arange(starts.max() + 8) * quarters_in_a_beat)
    bpm = 60 / float(np.median(np.diff(times)))
    bars = bar_lines(midi, starts.max() * quarters_in_a_beat) / quarters_in_a_beat
    on_beats = abs(starts - np.round(starts)) < 0.04
    if on_beats.mean() < 0.25 or not 58 <= bpm <= 200 or len(bars) < 8 or (bars % 1).any():
        return None
    # A file that was played in with no thought for its bar lines has as few long notes on them as anywhere.
    lengths = np.minimum(np.concatenate([part.notes[:, LENGTH] for part in midi.parts]), 4)
    on_bar_lines = on_beats & np.isin(np.round(starts), bars)
    if lengths[on_bar_lines].sum() / lengths[on_beats].sum() < 1.15 * len(bars) / starts.max():
        return None
    if np.median(np.diff(bars)) == 2 and not compound:
        bars = bars[::2]
    return Score(midi.parts, bpm, bars, compound=compound, plain=0.4), times


def game_tune(random: Generator, material: Material) -> Score | None:
    path = pick(random, game_tunes(material))
    tune = None if is_held_out(path) else read_tune(path)
    if tune is None:
        return None
    score, _ = tune
    if random.random() < 0.25:  # as an orchestra might play it
        score.parts, score.rubato = [part for part in score.parts if part.program != DRUMS], 0.08
        for part in score.parts:
            part.program = int(random.choice([0, 6, 40, 41, 42, 45, 48, 48, 49, 60, 68, 70, 71, 73]))
    return score


def pop_song(random: Generator, material: Material) -> Score | None:
    path = pick(random, material.midi("pop909/*/*.mid"))
    midi, marks = read_midi(path), np.loadtxt(path.with_name("beat_midi.txt"))
    bpm, bars = 60 / float(np.median(np.diff(marks[:, 0]))), np.flatnonzero(marks[:, 2]).astype(np.float64)
    if not 58 <= bpm <= 170 or len(midi.parts) < 2:
        return None
    for part in midi.parts:
        edges = (part.notes[:, START], part.notes[:, START] + part.notes[:, LENGTH])
        start, end = (np.interp(midi.seconds(edge), marks[:, 0], np.arange(len(marks))) for edge in edges)
        part.notes[:, START], part.notes[:, LENGTH] = start, (end - start) * random.uniform(1, 1.6)
        part.program = int(random.choice(band.KEYS + (0,) * 14 + (48, 49, 24, 25, 25)))
    midi.parts[0].program = VOICE if random.random() < 0.6 else int(random.choice(band.LEADS))
    score = Score(midi.parts, bpm, bars, rubato=float(random.choice([0.02, 0.05, 0.12])))
    if random.random() < 0.45 and np.median(np.diff(bars)) == 4:
        fitting = [
            r for r in grooves(material) if abs(int(r["bpm"]) / bpm - 1) < 0.25 and r["style"][:3] in "rock pop soul"
        ]
        if fitting:
            played = groove_drums(random, material, fitting[random.integers(len(fitting))]).notes
            each_bar = [
                played[(played[:, START] + 0.1) // 4 == i % 32] + (at - 4 * (i % 32), 0, 0, 0)
                for i, at in enumerate(bars)
            ]
            backing = midi.parts[-1].notes
            low = [backing[abs(backing[:, START] - at - 0.4) < 0.6, PITCH] for at in range(len(marks))]
            line = [
                (at, 1.8, 28 + (low[at].min() - 4) % 12, 100.0)
                for at in range(0, len(marks))
                if len(low[at]) and (at - bars[0]) % 2 == 0
            ]
            score.parts += [
                Part(DRUMS, np.concatenate(each_bar)),
                make_part(int(random.choice(band.BASSES)), list(line)),
            ]
            score.rubato = 0.01
    return score


@functools.cache
def mma_styles() -> list[tuple[str, int, list[str]]]:
    """The library file, meter and grooves of each accompaniment style in three or four."""
    styles = []
    for path in sorted(MMA_LIBRARY.glob("*/*.mma")):
        text = path.read_text(errors="replace")
        meters = set(re.findall(r"(?im)^\s*time\s+(\d)", text))
        names = re.findall(r"(?im)^\s*defgroove\s+(\S+)", text)
        names = [name for name in names if not re.search("(?i)intro|end|fill|count|metronome|none", name)]
        if names and meters in ({"3"}, {"4"}) and not re.search("68|128|count|intro|ending", path.stem):
            styles.append((f"{path.parent.name}/{path.stem}", int(meters.pop()), names))
    return styles


def style_tempo(random: Generator, name: str) -> float:
    ranges = (
        ("slow|ballad|hymn|lullaby|ambient|bald|serenade|spirit", 62, 100),
        ("hip|trip|16|rb|r\\+b|rnb|funk|bolero|soul", 80, 118),
        ("fast|bebop|quick|jive|gypsy|vienese|twist|dixie|punk|dnb|charleston", 145, 215),
        ("house|dance|techno|trance|rave|disco", 115, 145),
        ("jazz|swing|band|boggie|boogie|waltz", 100, 190),
    )
    low, high = next(((low, high) for words, low, high in ranges if re.search(words, name.lower())), (90, 160))
    return random.uniform(low, high)


def accompaniment(random: Generator, _material: Material) -> Score | None:
    """A style of MMA, the accompaniment generator, over made-up chords and a melody."""
    library, meter, names = mma_styles()[random.integers(len(mma_styles()))]
    harmony, sevenths = band.Harmony.invent(random, meter, BEATS), random.random() < 0.4
    lines = [f"RndSeed {random.integers(1, 1 << 30)}", f"Use {library}"]
    for bar in range(BEATS // meter):
        if bar % 8 == 0:
            lines.append(f"Groove {random.choice(names)}")
        symbols = []
        for degree in (harmony.root(bar * meter + beat) for beat in range(meter)):
            root = harmony.pitch(degree, 0)
            quality = "m" * (harmony.pitch(degree + 2, 0) - root == 3) + "7" * sevenths
            symbols.append(["C", "Db", "D", "Eb", "E", "F", "Gb", "G", "Ab", "A", "Bb", "B"][root % 12] + quality)
        lines.append(" ".join(s if i == 0 or s != symbols[i - 1] else "/" for i, s in enumerate(symbols)))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "song.mma").write_text("\n".join(lines) + "\n")
        subprocess.run(["mma", "song.mma"], cwd=folder, capture_output=True, check=False)
        if not Path(folder, "song.mid").exists():
            return None
        parts = read_midi(Path(folder, "song.mid")).parts
    if not parts:
        return None
    fraction = np.concatenate([part.notes[:, START] for part in parts]) % 1
    offbeat = 0.655 if np.sum(abs(fraction - 0.66) < 0.04) > np.sum(abs(fraction - 0.5) < 0.04) else 0.5
    added = [band.melody(random, harmony)] if random.random() < 0.85 else []
    if all(part.program == DRUMS for part in parts):
        added = band.accompany(random, "rock", parts[0], harmony)
    parts += [band.swing(part, offbeat) for part in added]
    return Score(parts, style_tempo(random, library), np.arange(0.0, BEATS, meter), rubato=0.03)


def double_time(random: Generator, _material: Material) -> Score:
    """Punk, thrash and polka: a rock beat at twice the band's pace, which puts the snare on the off-beats."""
    style = ""
    while style not in ("rock", "metal", "country"):
        style, _, drums = band.drum_machine(random, 2 * BEATS)
    drums.notes[:, START] /= 2
    on_a_sixteenth = drums.notes[:, START] * 4 % 1 == 0
    drums.notes = drums.notes[on_a_sixteenth]
    parts = band.accompany(random, str(random.choice([style, "metal"])), drums, band.Harmony.invent(random, 4, BEATS))
    return Score(
        [drums, *parts], random.uniform(105, 190), np.arange(0.0, BEATS, 4), rubato=float(random.choice([0, 0.02]))
    )


def no_pulse(random: Generator, _material: Material) -> Score | None:
    """Notes at random times, or none, to go under speech and noise."""
    parts = []
    for _ in range(random.integers(3)):
        gap = float(random.choice([0.5, 1, 3, 12]))
        times = np.cumsum(random.exponential(gap, 300) + 0.1)
        notes = [
            (at, gap * random.uniform(0.5, 3), float(random.integers(36, 84)), 90.0) for at in times[times < BEATS]
        ]
        parts.append(make_part(int(random.choice(band.PADS if gap > 2 else band.LEADS + band.KEYS)), notes))
    return Score(parts, 120, np.zeros(0), has_pulse=False, plain=0.1)


SHARES: dict[Callable[[Generator, Material], Score | None], float] = {
    drummer_and_band: 0.13,
    machine_and_band: 0.2,
    accompaniment: 0.12,
    game_tune: 0.16,
    pop_song: 0.09,
    double_time: 0.06,
    lambda random, _: genres.classical(random): 0.08,
    lambda random, _: genres.odd_meter(random): 0.05,
    lambda random, _: genres.compound_meter(random): 0.035,
    lambda random, _: genres.arpeggios(random): 0.025,
    lambda random, _: genres.metronome(random): 0.025,
    no_pulse: 0.025,
}


def draw_score(random: Generator, material: Material) -> Score:
    source = list(SHARES)[random.choice(len(SHARES), p=list(SHARES.values()))]
    while (score := source(random, material)) is None or (score.has_pulse and score.length < 32):
        pass
    return score
