"""The key of short pieces that FluidSynth plays. bench/keys.py scores whole songs."""

import numpy as np
import pytest

from tests.analyzer.scores import ROCK, Score
from tests.support import RATE, result, sox, write_floats

NAMES = ("C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B")
# Each chord is its root's semitones over the tonic, and its third.
PROGRESSIONS = {
    "major": (
        ((0, 4), (5, 4), (7, 4), (0, 4)),
        ((0, 4), (9, 3), (2, 3), (7, 4), (0, 4), (5, 4), (7, 4), (0, 4)),
        ((0, 4), (7, 4), (9, 3), (5, 4)),
    ),
    "minor": (
        ((0, 3), (5, 3), (7, 4), (0, 3)),
        ((0, 3), (10, 4), (8, 4), (7, 4)),
        ((0, 3), (8, 4), (5, 3), (7, 3), (0, 3), (3, 4), (10, 4), (0, 3)),
    ),
}
ARRANGEMENTS = (
    ROCK,
    {"left hand": "X---x---", "piano": "01210121"},
    {"cello": "X-------", "strings": "X-------", "flute": "2-1-0-12"},
    {"kick": "X.X.X.X.", "open": ".x.x.x.x", "synth bass": ".X.X.X.X", "pad": "X-------", "saw": "0.2.1.2."},
)


def piece(tonic, mode, number=0, score=None):
    score = score or Score()
    roots = [((tonic + degree) % 12, third) for degree, third in PROGRESSIONS[mode][number % 3]]
    score.chords = tuple((root, root + third, root + 7) for root, third in roots)
    return score.play(ARRANGEMENTS[number % 4], 8, 140)


def key_of(path):
    return result("analyze", path, "--meters")["key"]


def test_a_piece_in_each_of_the_24_keys(tmp_path):
    wrong, confidences = [], []
    for mode in PROGRESSIONS:
        for tonic, name in enumerate(NAMES):
            key = key_of(piece(tonic, mode, tonic).render(tmp_path / "piece.wav"))
            confidences.append(key["confidence"])
            if (key["tonic"], key["mode"]) != (name, mode):
                wrong.append((name, mode, key))
    assert len(wrong) <= 2 and all(key["confidence"] < 0.7 for *_, key in wrong), wrong
    assert np.median(confidences) > 0.7


@pytest.mark.parametrize("cents", [-40, 35])
def test_another_tuning_is_the_same_key(tmp_path, cents):
    sox(piece(10, "major").render(tmp_path / "piece.wav"), tmp_path / "tuned.wav", "speed", f"{cents}c")
    key = key_of(tmp_path / "tuned.wav")
    assert (key["tonic"], key["name"]) == ("A#", "Bb major") and key["confidence"] > 0.7


def test_a_piece_that_changes_key_is_in_doubt(tmp_path):
    assert key_of(piece(4, "major", score=piece(0, "major")).render(tmp_path / "piece.wav"))["confidence"] < 0.5


def test_noise_and_drums_have_no_key_to_be_sure_of(tmp_path):
    assert key_of(write_floats(tmp_path / "noise.wav", 0.1 * np.random.default_rng(1).normal(size=10 * RATE))) is None
    drums = key_of(
        Score().play({name: ROCK[name] for name in ("kick", "snare", "hat")}, 8, 120).render(tmp_path / "a.wav")
    )
    assert drums is None or drums["confidence"] < 0.4


def test_one_chord_is_too_little_for_a_key(tmp_path):
    sox(piece(0, "major", 1).render(tmp_path / "piece.wav"), tmp_path / "chord.wav", "trim", 0, 1.5)
    assert key_of(tmp_path / "chord.wav") is None
