"""python3 -m bench.keys FILE.mid...: scores the key on MIDI files that FluidSynth plays.

A file counts only if its notes leave no doubt of its key. They keep to one major scale, the last chord is the tonic
chord of that scale or of its relative minor, and the tonic is its lowest note. Each piece is played on instruments
and at a transposition that are drawn from its name."""

import argparse
import json
import random
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import mido

NAMES = ("C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B")
MAJOR_SCALE = (0, 2, 4, 5, 7, 9, 11)
LEAST_IN_SCALE = 0.97  # of the time that notes sound
LAST_CHORD_SECONDS = 3
DRUM_CHANNEL = 9
SOUNDFONT = "/usr/share/sounds/sf2/TimGM6mb.sf2"
# General MIDI's pianos, organs, guitars, strings, voices, winds and synthesizers.
PROGRAMS = (0, 0, 4, 11, 16, 21, 24, 25, 27, 29, 30, 40, 46, 48, 52, 56, 65, 71, 73, 80, 81, 89)
CONFIDENCE_RANGES = ((0.0, 0.5), (0.5, 0.8), (0.8, 1.01))


class Note(NamedTuple):
    start: float
    end: float
    pitch: int


class Key(NamedTuple):
    tonic: int
    mode: str


def notes_of(midi: mido.MidiFile) -> list[Note]:
    notes, now = [], 0.0
    sounding: dict[tuple[int, int], float] = {}
    for message in midi:
        now += message.time
        if message.type not in ("note_on", "note_off") or message.channel == DRUM_CHANNEL:
            continue
        if (start := sounding.pop((message.channel, message.note), None)) is not None:
            notes.append(Note(start, now, message.note))
        if message.type == "note_on" and message.velocity:
            sounding[message.channel, message.note] = now
    return notes


def written_key(notes: list[Note]) -> Key | None:
    if not notes:
        return None
    seconds = [sum(note.end - note.start for note in notes if note.pitch % 12 == pitch) for pitch in range(12)]
    in_scale, major = max((sum(seconds[(root + step) % 12] for step in MAJOR_SCALE), root) for root in range(12))
    last_start = max(note.start for note in notes)
    last_chord = [note.pitch for note in notes if note.start > last_start - LAST_CHORD_SECONDS]
    tonic = min(last_chord) % 12
    mode, third = {major: ("major", 4), (major + 9) % 12: ("minor", 3)}.get(tonic, ("", 0))
    has_third = (tonic + third) % 12 in {pitch % 12 for pitch in last_chord}
    return Key(tonic, mode) if mode and has_third and in_scale >= LEAST_IN_SCALE * sum(seconds) else None


def render(midi: mido.MidiFile, name: str, sound: Path) -> int:
    """Returns the semitones that it was moved by."""
    draw = random.Random(name)
    semitones = draw.randint(-5, 6)
    programs = [draw.choice(PROGRAMS) for _ in range(16)]
    for message in (message for track in midi.tracks for message in track):
        if getattr(message, "channel", DRUM_CHANNEL) == DRUM_CHANNEL:
            continue
        if message.type == "program_change":
            message.program = programs[message.channel]
        elif message.type in ("note_on", "note_off"):
            message.note = min(max(message.note + semitones, 0), 127)
    midi.save(sound.with_suffix(".mid"))
    words = ["fluidsynth", "-ni", "-r", "22050", "-F", str(sound), SOUNDFONT, str(sound.with_suffix(".mid"))]
    subprocess.run(words, check=True, capture_output=True)
    return semitones


def judge(program: Path, path: Path) -> tuple[str, float] | None:
    """How the key that is heard stands to the true one, and its confidence."""
    midi = mido.MidiFile(path, clip=True)
    written = written_key(notes_of(midi))
    if not written:
        return None
    with tempfile.TemporaryDirectory() as folder:
        sound = Path(folder, "piece.wav")
        tonic = written.tonic + render(midi, path.name, sound)
        heard = json.loads(subprocess.check_output([program, "analyze", sound, "--meters"], stderr=subprocess.DEVNULL))
    key = heard["key"]
    interval, is_same_mode = (NAMES.index(key["tonic"]) - tonic) % 12, key["mode"] == written.mode
    relative = 9 if written.mode == "major" else 3
    kinds = {(0, True): "right", (5, True): "a fifth out", (7, True): "a fifth out", (relative, False): "relative"}
    return kinds.get((interval, is_same_mode), "other"), key["confidence"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("files", type=Path, nargs="+")
    options = parser.parse_args()
    with ThreadPoolExecutor(2) as pool:
        verdicts = [
            each for each in pool.map(lambda path: judge(options.build / "warpbeat", path), options.files) if each
        ]
    print(f"{len(verdicts)} of {len(options.files)} pieces have a clear key")
    for kind in ("right", "relative", "a fifth out", "other"):
        print(f"  {kind}: {sum(found == kind for found, _ in verdicts) / max(len(verdicts), 1):.0%}")
    for low, high in CONFIDENCE_RANGES:
        if rights := [found == "right" for found, confidence in verdicts if low <= confidence < high]:
            print(f"  confidence from {low}: {sum(rights)} of {len(rights)} right")


if __name__ == "__main__":
    main()
