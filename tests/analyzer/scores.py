"""Short scores with known beats, played by FluidSynth.

A pattern is one bar. It maps an instrument to a line of steps: `X` is a loud note, `x` a soft one, `-` holds the
note before and `.` is a rest. In a pitched line a digit plays that note of the bar's chord alone."""

from dataclasses import dataclass, field

import mido
import numpy as np

from tests.support import RATE, distances, sox, times, tool

SOUNDFONT = "/usr/share/sounds/sf2/TimGM6mb.sf2"
TICKS_A_SECOND = 960
DRUMS = {"kick": 36, "snare": 38, "clap": 39, "hat": 42, "open": 46, "ride": 51}
# The General MIDI program, and the octave that the chord is played in.
PITCHED = {
    "bass": (34, 2),
    "synth bass": (39, 2),
    "left hand": (0, 2),
    "cello": (42, 3),
    "piano": (0, 4),
    "guitar": (25, 4),
    "strings": (48, 4),
    "pad": (89, 4),
    "saw": (81, 5),
    "violin": (40, 5),
    "flute": (73, 5),
}
BASSES = ("bass", "synth bass", "left hand", "cello")
CHORDS = ((2, 5, 9), (10, 14, 17), (5, 9, 12), (0, 4, 7), (7, 10, 14), (2, 5, 9), (4, 7, 10), (9, 13, 16))


@dataclass
class Score:
    seconds: float = 0
    beats: list = field(default_factory=list)
    downbeats: list = field(default_factory=list)
    notes: list = field(default_factory=list)  # start, end, instrument, pitch and velocity
    chords: tuple = CHORDS

    def play(self, pattern, bars, bpm, meter=4, last_bpm=None):
        """The tempo moves evenly to `last_bpm`, if that is given."""
        for periods in 60 / np.linspace(bpm, last_bpm or bpm, bars * meter).reshape(bars, meter):
            edges = self.seconds + np.r_[0, np.cumsum(periods)]
            for instrument, line in pattern.items():
                steps = np.interp(np.linspace(0, meter, len(line) + 1), np.arange(meter + 1), edges)
                self.add_line(instrument, line, steps, self.chords[len(self.downbeats) % len(self.chords)])
            self.beats += list(edges[:-1])
            self.downbeats.append(self.seconds)
            self.seconds = edges[-1]
        return self

    def add_line(self, instrument, line, steps, chord):
        for step, mark in enumerate(line):
            if mark in ".-":
                continue
            end = steps[len(line) - len(line[step + 1 :].lstrip("-"))] - 0.02
            if instrument in DRUMS:
                pitches = [DRUMS[instrument]]
            else:
                tones = [chord[int(mark)]] if mark.isdigit() else chord[: 1 if instrument in BASSES else None]
                pitches = [12 * (PITCHED[instrument][1] + 1) + tone for tone in tones]
            self.notes += [(steps[step], end, instrument, pitch, 112 if mark == "X" else 84) for pitch in pitches]

    def render(self, path):
        channels = {name: index + (index >= 9) for index, name in enumerate(PITCHED)}
        events = [
            (0, mido.Message("program_change", channel=channels[name], program=PITCHED[name][0])) for name in PITCHED
        ]
        for start, end, instrument, pitch, velocity in self.notes:
            note = mido.Message("note_on", channel=channels.get(instrument, 9), note=pitch, velocity=velocity)
            events += [(start, note), (end, note.copy(velocity=0))]
        events.sort(key=lambda event: event[0])
        ticks = np.diff([round(time * TICKS_A_SECOND) for time, _ in events], prepend=0)
        track = mido.MidiTrack(message.copy(time=int(tick)) for (_, message), tick in zip(events, ticks, strict=True))
        midi, raw = path.with_suffix(".mid"), path.with_suffix(".raw.wav")
        mido.MidiFile(ticks_per_beat=TICKS_A_SECOND // 2, tracks=[track]).save(midi)
        tool("fluidsynth", "-ni", "-r", RATE, "-F", raw, SOUNDFONT, midi)
        sox(raw, path, "channels", 1, "trim", 0, self.seconds, "gain", "-n", -2)
        return path

    def starts(self, instrument=None):
        return np.array([note[0] for note in self.notes if instrument in (None, note[2])])


def downbeats(analysis):
    return times(beat for beat in analysis["beats"] if beat["beat"] == 1)


def agreement(found, wanted):
    """The F-measure, within 40 ms."""
    found = found[found < wanted[-1] + 0.1] if len(found) else found
    return 2 * (distances(found, wanted) < 0.04).sum() / (len(found) + len(wanted))


ROCK = {"kick": "X..xX...", "snare": "..X...X.", "hat": "xxxxxxxx", "bass": "X--xX-x-", "guitar": "X--x--x-"}
IN_THREE = {"kick": "X.....", "snare": "..x.x.", "hat": "xxxxxx", "bass": "X---x-", "guitar": "X-x-x-"}
IN_TWO = {"kick": "X...", "snare": "..X.", "hat": "xxxx", "bass": "X-x-", "guitar": "X---"}
