"""The spectrogram, peaks, onsets and drums."""

import struct

import mido
import numpy as np
import pytest
from PIL import Image

from tests.support import RATE, ROOT, SAMPLE, distances, result, run, times, validate, write_wav


def tones(frequencies, seconds=0.4):
    t = np.arange(int(seconds * RATE)) / RATE
    return np.concatenate([np.sin(2 * np.pi * f * t) * np.exp(-6 * t) * np.minimum(t * 300, 1) for f in frequencies])


def test_the_analysis_fits_its_schema_and_reads_back(sample, heard):
    assert validate(heard, "analysis") == result("analyze", sample)


def test_threads_do_not_change_the_bytes(sample):
    assert (
        run("analyze", SAMPLE, "--threads", 1).stdout
        == run("analyze", SAMPLE, "--threads", 5).stdout
        == sample.read_text()
    )


def test_the_spectrogram_parts_low_notes(tmp_path):
    t = np.arange(2 * RATE) / RATE
    track = write_wav(tmp_path / "a.wav", 0.5 * np.sin(2 * np.pi * 82.4 * t) + 0.25 * np.sin(2 * np.pi * 123.5 * t))
    for name in ("a.bin", "a.png"):
        run("analyze", track, "--spectrum", tmp_path / name)
    data = (tmp_path / "a.bin").read_bytes()
    magic, version, size, frames, bands, rate, lowest, per_octave, floor, step = struct.unpack("<8s4I5f", data[:44])
    assert (magic, version, bands, rate) == (b"WBSPECTR", 1, 256, 50)
    levels = floor + step * np.frombuffer(data[size:], "u1").reshape(frames, bands)[50]
    low, middle, high = (levels[round(per_octave * np.log2(hz / lowest))] for hz in (82.4, 103, 123.5))
    assert (low, high) == pytest.approx((-6, -12), abs=1.5)
    assert middle < high - 6
    assert Image.open(tmp_path / "a.png").size == (frames, 256)


def test_a_hot_bass_does_not_hide_the_lead(tmp_path):
    pitches = 300 * 2 ** (np.random.default_rng(2).permutation(24) / 12)
    lead = 0.03 * tones(pitches)
    track = write_wav(tmp_path / "a.wav", lead + 0.7 * np.sin(2 * np.pi * 45 * np.arange(len(lead)) / RATE))
    peaks = [peak for peak in result("analyze", track)["peaks"] if peak["frequency"] > 200]
    assert len(peaks) < 30
    for index, pitch in enumerate(pitches):
        (peak,) = (p for p in peaks if abs(p["frequency"] / pitch - 1) < 0.005)
        assert peak["time"] == pytest.approx(index * 0.4, abs=0.04)
        assert 0.15 < peak["duration"] < 0.5


@pytest.mark.parametrize("rate", [2, 12])
def test_the_peak_rate_is_the_one_asked_for(rate, clip):
    assert len(result("analyze", clip, "--peaks-per-second", rate)["peaks"]) / 8 == pytest.approx(rate, rel=0.1)


def test_the_eq_moves_peaks_and_nothing_else(clip):
    plain, tilted = result("analyze", clip), result("analyze", clip, "--eq", "1k:-30,2k:+12")
    assert np.median([p["frequency"] for p in tilted["peaks"]]) > 2 * np.median(
        [p["frequency"] for p in plain["peaks"]]
    )
    assert tilted["balance"][4]["peaks"] > plain["balance"][4]["peaks"] + 0.2
    assert (tilted["beats"], tilted["onsets"]) == (plain["beats"], plain["onsets"])


def test_onsets_have_their_band(tmp_path):
    onsets = result("analyze", write_wav(tmp_path / "a.wav", 0.4 * tones([0, 70, 900, 7000], 1)))["onsets"]
    assert [(round(onset["time"], 1), onset["band"]) for onset in onsets] == [(1, "low"), (2, "mid"), (3, "high")]


@pytest.mark.parametrize(
    ("drum", "notes", "least"), [("kick", {36}, 0.75), ("snare", {38, 39}, 0.6), ("hat", {42, 46}, 0.5)]
)
def test_the_samples_drums_are_heard(drum, notes, least, heard):
    now, played = 0, []
    for message in mido.MidiFile(ROOT / "samples/slipstream.mid"):
        now += message.time
        if message.type == "note_on" and message.channel == 9 and message.note in notes:
            played.append(now)
    found = times(onset for onset in heard["onsets"] if drum in onset["drums"])
    assert 2 * (distances(found, played) < 0.02).sum() / (len(found) + len(played)) > least
