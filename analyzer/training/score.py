"""Music as notes on a grid of beats, and reading it from MIDI files."""

import copy
import functools
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import mido
import numpy as np
from numpy.typing import NDArray

Doubles = NDArray[np.float64]

# Programs beyond General MIDI's 128.
DRUMS, VOICE, SYNTH, CLICK = 128, 129, 130, 131
START, LENGTH, PITCH, VELOCITY = range(4)
BEATS = 168  # in a made-up score: enough for a clip at the highest tempo


@dataclass
class Part:
    program: int
    notes: Doubles  # rows of START, LENGTH, PITCH, VELOCITY


@dataclass
class Score:
    """Times are in beats, so every whole number is a beat."""

    parts: list[Part]
    bpm: float
    bars: Doubles | None  # where bars begin, if that is known
    rubato: float = 0.0  # how far the tempo may wander, as a share of it
    has_pulse: bool = True
    compound: bool = False  # each beat is three eighth notes, as in 6/8
    plain: float = 0.2  # the chance that it is played straight from one soundfont, with no mixing

    @property
    def length(self) -> float:
        return max((float(part.notes[:, START].max()) for part in self.parts if len(part.notes)), default=0)


def make_part(program: int, notes: Sequence[tuple[float, float, float, float]]) -> Part:
    return Part(program, np.array(notes, np.float64).reshape(-1, 4))


@dataclass
class MidiFile:
    parts: list[Part]  # in quarter notes
    tempos: list[tuple[float, float]]  # quarter note, BPM
    signatures: list[tuple[float, int, int]]  # quarter note, numerator, denominator

    def seconds(self, quarters: Doubles) -> Doubles:
        at = np.array([0.0, *(when for when, _ in self.tempos), 1e6])
        bpm = np.array([120.0, *(bpm for _, bpm in self.tempos)])
        times: Doubles = np.interp(quarters, at, np.concatenate([[0], np.cumsum(np.diff(at) * 60 / bpm)]))
        return times


@functools.lru_cache(maxsize=2048)
def _parse_midi(path: Path) -> MidiFile:
    source = mido.MidiFile(path, clip=True)
    result = MidiFile([], [], [])
    notes: dict[tuple[int, int], list[tuple[float, float, float, float]]] = {}
    sounding: dict[tuple[int, int], tuple[float, int]] = {}
    programs = [0] * 16
    timed = [pair for track in source.tracks for pair in zip(accumulate(m.time for m in track), track, strict=True)]
    for tick, message in sorted(timed, key=lambda pair: pair[0]):
        now = tick / source.ticks_per_beat
        if message.type == "set_tempo":
            result.tempos.append((now, 6e7 / max(1, message.tempo)))
        elif message.type == "time_signature":
            result.signatures.append((now, message.numerator, message.denominator))
        elif message.type == "program_change":
            programs[message.channel] = message.program
        elif message.type in ("note_on", "note_off"):
            if began := sounding.pop((message.channel, message.note), None):
                program = DRUMS if message.channel == 9 else programs[message.channel]
                note = (began[0], now - began[0], message.note, began[1])
                notes.setdefault((message.channel, program), []).append(note)
            if message.type == "note_on" and message.velocity:
                sounding[message.channel, message.note] = (now, message.velocity)
    result.parts = [make_part(program, sorted(rows)) for (_, program), rows in sorted(notes.items())]
    return result


def read_midi(path: Path) -> MidiFile:
    """A part for each channel and program. The caller may change the result."""
    return copy.deepcopy(_parse_midi(path))
