"""Writes "Slipstream", the sample piece, as a Standard MIDI File: python3 compose.py OUT.mid"""

import sys
from collections.abc import Iterator

import mido

Note = tuple[float, float, int, int]  # start and length in beats, pitch, velocity

BPM, TICKS = 132, 480
FORM = {"intro": (0, 8), "build": (8, 12), "drop": (12, 28), "break": (28, 36), "again": (36, 52)}
END = 52
KICK, SNARE, CLAP, HAT, OPEN_HAT, CRASH = 36, 38, 39, 42, 46, 49
# F minor, D flat, A flat and E flat: the bass note, then the chord.
CHORDS = ((29, (56, 60, 65)), (25, (56, 61, 65)), (32, (56, 60, 63)), (27, (55, 58, 63)))
# A bar of the tune over each chord, as (beat, length, pitch). The answer climbs where the call falls.
CALL = (
    ((0, 0.75, 72), (0.75, 0.75, 77), (1.5, 1, 80), (2.5, 0.5, 79), (3, 0.5, 77), (3.5, 0.5, 72)),
    ((0, 0.75, 73), (0.75, 0.75, 77), (1.5, 1.5, 80), (3, 0.5, 82), (3.5, 0.5, 80)),
    ((0, 0.75, 75), (0.75, 0.75, 80), (1.5, 1, 84), (2.5, 0.5, 82), (3, 0.5, 80), (3.5, 0.5, 75)),
    ((0, 1.5, 79), (1.5, 0.5, 77), (2, 0.75, 75), (2.75, 1.25, 70)),
)
ANSWER = (
    *CALL[:2],
    ((0, 0.75, 84), (0.75, 0.75, 87), (1.5, 1, 84), (2.5, 0.5, 80), (3, 0.5, 82), (3.5, 0.5, 84)),
    ((0, 0.75, 85), (0.75, 0.75, 84), (1.5, 0.5, 82), (2, 1, 79), (3, 1, 75)),
)


def part_of(bar: int) -> str:
    return next(name for name, (first, end) in FORM.items() if first <= bar < end)


def is_drop(bar: int) -> bool:
    return part_of(bar) in ("drop", "again")


def drums(bar: int) -> Iterator[Note]:
    rising = part_of(bar) == "build" or bar in (34, 35)
    last_before_drop = bar in (11, 35)
    if bar in (12, 20, 28, 36, 44):
        yield 0, 1, CRASH, 110
    if rising:
        step = 0.25 if last_before_drop else 0.5 if bar in (10, 34) else 1
        for index in range(int((3 if last_before_drop else 4) / step)):
            yield index * step, 0.1, SNARE, 70 + int(40 * last_before_drop * index * step / 3)
    for beat in range(4):
        if is_drop(bar) or (4 <= bar < 11):
            yield beat, 0.2, KICK, 120 if is_drop(bar) else 85
            yield beat + 0.5, 0.2, OPEN_HAT if is_drop(bar) else HAT, 85
        if is_drop(bar) and beat % 2:
            yield beat, 0.2, CLAP, 110
        if is_drop(bar) and (bar - 12) % 24 >= 8:
            yield from ((beat + at, 0.1, HAT, 60) for at in (0.25, 0.75))
    if is_drop(bar) and bar % 8 == 3:
        yield from ((3.25 + at / 4, 0.1, SNARE, 90 + 10 * at) for at in range(3))


def bass(bar: int) -> Iterator[Note]:
    root = CHORDS[bar % 4][0] + 12
    if is_drop(bar):
        for beat in range(4):
            yield beat + 0.5, 0.22, root, 115
            yield beat + 0.75, 0.2, root + 12 * (beat % 2), 95
    elif 4 <= bar < 11 or 32 <= bar < 35:
        yield 0, 3.8, root, 60


def pad(bar: int) -> Iterator[Note]:
    yield from ((0, 3 if bar in (11, 35) else 4, pitch, 100 if is_drop(bar) else 60) for pitch in CHORDS[bar % 4][1])


def arpeggio(bar: int) -> Iterator[Note]:
    chord = CHORDS[bar % 4][1]
    if part_of(bar) in ("intro", "build") or bar >= 32 and not is_drop(bar) or bar >= 44:
        for index, place in enumerate((0, 2, 1, 3, 2, 4, 3, 1)[: 6 if bar in (11, 35) else 8]):
            yield index / 2, 0.4, chord[place % 3] + 12 * (1 + place // 3), 100 if index % 3 == 0 else 72


def lead(bar: int) -> Iterator[Note]:
    if is_drop(bar):
        yield from (
            (at, length * 0.92, pitch, 110) for at, length, pitch in (CALL, ANSWER)[(bar - 12) // 4 % 2][bar % 4]
        )


def bell(bar: int) -> Iterator[Note]:
    if 28 <= bar < 32:
        yield from ((at, length, pitch, 90) for at, length, pitch in CALL[bar % 4])


def track(name: str, channel: int, program: int, notes: list[Note]) -> mido.MidiTrack:
    events = [(round(start * TICKS), 1, pitch, velocity) for start, _, pitch, velocity in notes]
    events += [(round((start + length) * TICKS), 0, pitch, 0) for start, length, pitch, _ in notes]
    result = mido.MidiTrack([mido.MetaMessage("track_name", name=name)])
    result.append(mido.Message("program_change", channel=channel, program=program))
    now = 0
    for tick, on, pitch, velocity in sorted(events):
        kind = "note_on" if on else "note_off"
        result.append(mido.Message(kind, channel=channel, note=pitch, velocity=velocity, time=tick - now))
        now = tick
    return result


def main(path: str) -> None:
    song = mido.MidiFile(ticks_per_beat=TICKS)
    header = [mido.MetaMessage("track_name", name="Slipstream"), mido.MetaMessage("time_signature")]
    song.tracks.append(mido.MidiTrack([*header, mido.MetaMessage("set_tempo", tempo=mido.bpm2tempo(BPM))]))
    endings: dict[str, list[Note]] = {
        "drums": [(0, 1, KICK, 120), (0, 1, CRASH, 110)],
        "bass": [(0, 3, 41, 90)],
        "pad": [(0, 3, pitch, 80) for pitch in CHORDS[0][1]],
        "lead": [(0, 2, 77, 110)],
    }
    for play, channel, program in (
        (drums, 9, 0),
        (bass, 0, 38),
        (pad, 1, 90),
        (arpeggio, 2, 45),
        (lead, 3, 81),
        (bell, 4, 11),
    ):
        bars = [list(play(bar)) for bar in range(END)] + [endings.get(play.__name__, [])]
        notes = [
            (4 * bar + at, length, pitch, loud) for bar, part in enumerate(bars) for at, length, pitch, loud in part
        ]
        song.tracks.append(track(play.__name__, channel, program, notes))
    song.save(path)


if __name__ == "__main__":
    main(sys.argv[1])
