"""Plays the sample's MIDI on a small synthesizer, into Ogg Vorbis: python3 render.py IN.mid OUT.ogg"""

import functools
import subprocess
import sys
from collections.abc import Iterator

import mido
import numpy as np
from numpy.typing import NDArray
from scipy import signal

Sound = NDArray[np.float64]

RATE, TAIL_SECONDS, DRUMS = 44100, 2.0, 9
BASS, PAD, PLUCK, LEAD, BELL = range(5)
# For each channel: its level, and how much goes to the echo and to the hall.
MIX = {
    BASS: (0.5, 0, 0),
    PAD: (0.16, 0, 0.5),
    PLUCK: (0.2, 0.45, 0.3),
    LEAD: (0.33, 0.3, 0.25),
    BELL: (0.2, 0.4, 0.5),
    DRUMS: (0.8, 0, 0.04),
}
RANDOM = np.random.default_rng(1)


def clock(seconds: float) -> Sound:
    return np.arange(int(seconds * RATE), dtype=np.float64) / RATE


def filtered(sound: Sound, hertz: float | tuple[float, float], kind: str) -> Sound:
    result: Sound = signal.sosfilt(signal.butter(2, hertz, kind, fs=RATE, output="sos"), sound)
    return result


def saw(hertz: float, time: Sound) -> Sound:
    """With its steps rounded by a polynomial, so that it barely aliases."""
    step = hertz / RATE
    phase = (hertz * time + RANDOM.random()) % 1
    result: Sound = 2 * phase - 1 + np.maximum(1 - phase / step, 0) ** 2 - np.maximum(1 - (1 - phase) / step, 0) ** 2
    return result


def swept(sound: Sound, time: Sound, bright: float, dull: float, speed: float) -> Sound:
    share = np.exp(-speed * time)
    result: Sound = filtered(sound, bright, "low") * share + filtered(sound, dull, "low") * (1 - share)
    return result


@functools.cache
def tone(channel: int, pitch: int, seconds: float) -> Sound:
    hertz, release = 440 * 2 ** ((pitch - 69) / 12), {BASS: 0.02, PAD: 0.35, BELL: 1.2}.get(channel, 0.1)
    time = clock(seconds + release)
    envelope = (
        np.minimum(time / (0.12 if channel == PAD else 0.002), 1)
        * np.clip((seconds + release - time) / release, 0, 1) ** 2
    )
    turn = 2 * np.pi * hertz * time
    sides = []
    for _ in range(2):
        if channel == BASS:
            return np.stack([(np.sin(turn) + swept(saw(hertz, time), time, 2200, 320, 14)) * envelope * 0.6] * 2)
        if channel == BELL:
            sides.append(np.sin(turn + 1.6 * np.exp(-5 * time) * np.sin(3 * turn)) * np.exp(-2.5 * time))
        elif channel == PLUCK:
            sides.append(swept(saw(hertz, time) + saw(hertz * 1.003, time), time, 6000, 700, 22) * np.exp(-7 * time))
        else:
            stack = np.sum([saw(hertz * 2 ** (cents / 1200), time) for cents in (-17, -7, 0, 8, 16)], axis=0) / 2.2
            sides.append(
                filtered(stack, 1900, "low")
                if channel == PAD
                else swept(stack + 0.5 * saw(hertz / 2, time), time, 10000, 3600, 7)
            )
    return np.stack(sides) * envelope


@functools.cache
def drum(pitch: int) -> Sound:
    time = clock(2.0 if pitch == 49 else 0.4)
    noise = RANDOM.normal(size=(2, len(time)))
    if pitch == 36:
        body = np.sin(2 * np.pi * np.cumsum(47 + 150 * np.exp(-38 * time)) / RATE) * np.exp(-11 * time)
        return np.stack([np.tanh(1.6 * body) + 0.25 * filtered(noise[0], 2500, "high") * np.exp(-260 * time)] * 2)
    if pitch in (38, 39):
        body = 0.35 * np.sin(2 * np.pi * 195 * time) * np.exp(-30 * time)
        snare: Sound = 0.55 * filtered(noise, (900, 8000), "band") * np.exp(-21 * time) + body
        return snare
    metal: Sound = (
        filtered(noise, 4500 if pitch == 49 else 7500, "high") * 0.16 * np.exp(-{42: 70, 46: 20, 49: 3}[pitch] * time)
    )
    return metal


def notes(song: mido.MidiFile) -> Iterator[tuple[float, float, int, int, int]]:
    """Start and length in seconds, channel, pitch and velocity."""
    now, sounding = 0.0, {}
    for message in song:
        now += message.time
        if message.type == "note_on":
            sounding[message.channel, message.note] = now, message.velocity
        elif message.type == "note_off":
            start, velocity = sounding.pop((message.channel, message.note))
            yield start, now - start, message.channel, message.note, velocity


def main(source: str, target: str) -> None:
    song = mido.MidiFile(source)
    size = int((song.length + TAIL_SECONDS) * RATE)
    stems, duck = {channel: np.zeros((2, size)) for channel in MIX}, np.ones(size)
    dip = 1 - 0.7 * np.minimum(clock(0.25) / 0.004, 1) * (1 - clock(0.25) / 0.25) ** 2
    for start, seconds, channel, pitch, velocity in notes(song):
        at = round(start * RATE)
        sound = (drum(pitch) if channel == DRUMS else tone(channel, pitch, round(seconds, 3)))[:, : size - at]
        stems[channel][:, at : at + sound.shape[1]] += sound * MIX[channel][0] * (velocity / 127) ** 2
        if (channel, pitch) == (DRUMS, 36):
            duck[at : at + len(dip)] = dip
    echo, hall = (np.sum([stems[channel] * MIX[channel][send] for channel in MIX], axis=0) for send in (1, 2))
    tempo = next(message.tempo for message in song.tracks[0] if message.type == "set_tempo")
    delay, wet = round(0.75 * tempo / 1e6 * RATE), np.zeros((2, size))
    for repeat in range(1, 5):
        wet[repeat % 2, repeat * delay :] += filtered(echo.mean(axis=0), 3500, "low")[: -repeat * delay] * 0.55 ** (
            repeat - 1
        )
    room = filtered(RANDOM.normal(size=(2, 2 * RATE)), (250, 6000), "band") * np.exp(-3.2 * clock(2))
    wet += signal.oaconvolve(hall, room / np.linalg.norm(room[0]), axes=1)[:, :size]
    mix = stems.pop(DRUMS) + (sum(stems.values()) + wet) * duck
    mix = 0.85 * np.tanh(1.3 * mix / np.percentile(abs(mix), 99.99)) * np.minimum((size - np.arange(size)) / RATE, 1)
    encoder = [
        "oggenc",
        "-Q",
        "--raw",
        "-q",
        "4",
        "--serial",
        "1",
        "-t",
        "Slipstream",
        "-a",
        "Warpbeat",
        "-o",
        target,
        "-",
    ]
    subprocess.run(encoder, input=(mix.T * 32767).astype("<i2").tobytes(), check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
