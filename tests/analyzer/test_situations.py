"""Kinds of music that mislead a beat tracker."""

import numpy as np
import pytest

from tests.analyzer.scores import IN_THREE, IN_TWO, ROCK, Score, agreement, downbeats
from tests.support import RATE, SAMPLE, SAMPLE_BAR, SECTOID, distances, refusal, result, save, sox, times, write_wav

TRANCE = {"kick": "X.X.X.X.", "open": ".X.X.X.X", "synth bass": ".X.X.X.X", "pad": "x-------"}
ROLLING = {"kick": "X...X...X...X...", "synth bass": ".XXX.XXX.XXX.XXX", "hat": "..x...x...x...x."}
ARPEGGIO = {"saw": "0121012101210121"}
WALTZ = {"left hand": "X--", "piano": ".xx"}
QUARTET = {"cello": "X-x-X-x-", "strings": "x---x---", "violin": "2-101-21"}
IN_FIVE = {
    "kick": "X.....x...",
    "snare": "....X...X.",
    "ride": "x.x.x.x.x.",
    "bass": "X-----x---",
    "piano": "X--x--x---",
}
IN_SEVEN = {
    "kick": "X...x...x.....",
    "snare": "..X...X...X.X.",
    "hat": "x" * 14,
    "bass": "X---x---x---x-",
    "guitar": "X-------x-----",
}
TWELVE_EIGHT = {
    "kick": "X....xX.....",
    "snare": "...X.....X..",
    "ride": "XxxXxxXxxXxx",
    "bass": "X----xX-----",
    "piano": "012012012012",
}
HALF_TIME = {
    "kick": "X.........x.....",
    "snare": "........X.......",
    "hat": "x.x.x.x.x.x.x.x.",
    "synth bass": "X---------x-----",
}

SITUATIONS = {
    "off-beat bass and hats": lambda: Score().play(TRANCE, 12, 136),
    "rolling bass": lambda: Score().play(ROLLING, 12, 142),
    "arpeggio": lambda: Score().play(ARPEGGIO, 6, 124),
    "piano waltz": lambda: Score().play(WALTZ, 14, 138, 3),
    "strings with no drums": lambda: Score().play(QUARTET, 10, 104),
    "five": lambda: Score().play(IN_FIVE, 10, 144, 5),
    "seven": lambda: Score().play(IN_SEVEN, 8, 132, 7),
    "twelve-eight": lambda: Score().play(TWELVE_EIGHT, 7, 66),
    "bridge in three": lambda: Score().play(ROCK, 8, 126).play(IN_THREE, 8, 126, 3).play(ROCK, 8, 126),
    "short bar": lambda: Score().play(ROCK, 8, 116).play(IN_TWO, 1, 116, 2).play(ROCK, 8, 116),
    "closing slowdown": lambda: Score().play(ROCK, 12, 112).play(ROCK, 3, 112, last_bpm=76),
    "a quarter faster": lambda: Score().play(ROCK, 8, 112).play(ROCK, 9, 140),
}


@pytest.mark.parametrize("name", SITUATIONS)
def test_the_beats_and_bars_are_found(name, tmp_path):
    score = SITUATIONS[name]()
    analysis = result("analyze", score.render(tmp_path / "a.wav"))
    assert agreement(times(analysis["beats"]), score.beats) >= 0.95
    assert agreement(downbeats(analysis), score.downbeats) >= 0.85
    assert analysis["tempo"]["compound"] == (name == "twelve-eight")


@pytest.mark.parametrize(("bpm", "meter"), [(60, 4), (84, 3), (132, 4)])
def test_a_metronome_has_its_tempo_and_its_accent(bpm, meter, tmp_path):
    beats, pickup = 0.4 + np.arange(10 * meter) * 60 / bpm, 1
    t = np.arange(RATE // 25) / RATE
    sound = np.zeros(int((beats[-1] + 0.5) * RATE))
    for index, beat in enumerate(beats):
        hertz, level = (1760, 0.8) if index % meter == pickup else (880, 0.45)
        sound[round(beat * RATE) :][: len(t)] = level * np.sin(2 * np.pi * hertz * t) * np.exp(-90 * t)
    analysis = result("analyze", write_wav(tmp_path / "a.wav", sound))
    assert (analysis["tempo"]["bpm"], analysis["tempo"]["meter"]) == (bpm, meter)
    assert agreement(downbeats(analysis), beats[pickup::meter]) >= 0.9


def test_an_excerpt_of_a_real_song_is_on_the_beat(tmp_path):
    song = SECTOID / "Metal madness"
    sox("-m", song / "song.ogg", song / "guitar.ogg", tmp_path / "a.wav", "trim", 40, 30)
    beats = times(result("analyze", tmp_path / "a.wav")["beats"])
    assert np.median(abs((beats + 0.17) % 0.4 - 0.2)) < 0.03  # its chart has a beat every 0.4 s from 0.03


def test_the_meter_alone_finds_bar_1(tmp_path):
    score = Score().play(IN_FIVE, 10, 144, 5)
    sox(score.render(tmp_path / "whole.wav"), tmp_path / "a.wav", "trim", 0.7)
    found = downbeats(result("analyze", tmp_path / "a.wav", "--meter", 5))
    assert agreement(found, np.array(score.downbeats[1:]) - 0.7) >= 0.9


@pytest.mark.parametrize(("tag", "bpm"), [(168, 168), (84, 84), (85, 84), (112, None)])
def test_a_tag_settles_the_octave_if_the_audio_agrees(tag, bpm, tmp_path):
    track = Score().play(HALF_TIME, 14, 168).render(tmp_path / "a.wav")
    sox(track, "--comment", f"BPM={tag}", tmp_path / "a.flac")
    heard = result("analyze", tmp_path / "a.flac")["tempo"]["bpm"]
    assert heard == (bpm or result("analyze", track)["tempo"]["bpm"])


@pytest.mark.parametrize("bars", [1, 2, 4])
def test_a_loop_is_heard_round_its_seam(bars, tmp_path):
    sox(SAMPLE, tmp_path / "a.wav", "trim", 12 * SAMPLE_BAR, bars * SAMPLE_BAR)
    analysis = result("analyze", tmp_path / "a.wav", "--loop")
    assert analysis["tempo"]["bpm"] == pytest.approx(132, abs=0.01)
    assert [beat["beat"] for beat in analysis["beats"]] == [1, 2, 3, 4] * bars
    assert distances(times(analysis["beats"]), np.arange(4 * bars) * SAMPLE_BAR / 4).max() < 0.01


def test_a_loop_that_is_not_whole_bars_is_warned_of(tmp_path):
    sox(SAMPLE, tmp_path / "a.wav", "trim", 12 * SAMPLE_BAR, 8.4 * SAMPLE_BAR)
    assert any(
        "not a whole number of bars" in text for text in result("analyze", tmp_path / "a.wav", "--loop")["warnings"]
    )


@pytest.mark.parametrize("flags", [[], ["--bpm", 132]])
@pytest.mark.parametrize(("before", "after"), [(0.025, 0.03), (0, -0.055)])
def test_a_padded_or_short_loop_keeps_its_tempo_and_is_warned_of(before, after, flags, tmp_path):
    seconds = 4 * SAMPLE_BAR + min(after, 0)
    sox(SAMPLE, tmp_path / "a.wav", "trim", 12 * SAMPLE_BAR, seconds, "pad", before, max(after, 0))
    analysis = result("analyze", tmp_path / "a.wav", "--loop", *flags)
    assert analysis["tempo"]["bpm"] == pytest.approx(132, abs=0.1)
    assert times(analysis["beats"]) == pytest.approx(before + np.arange(16) * SAMPLE_BAR / 4, abs=0.01)
    assert any("not a whole number of bars" in text for text in analysis["warnings"])


def test_a_saved_loop_that_is_corrected_keeps_its_beats(tmp_path):
    sox(SAMPLE, tmp_path / "a.wav", "trim", 12 * SAMPLE_BAR, 4 * SAMPLE_BAR)
    saved = save(tmp_path / "a.json", result("analyze", tmp_path / "a.wav", "--loop"))
    analysis = result("analyze", saved, "--meter", 2)
    assert ([beat["beat"] for beat in analysis["beats"]], analysis["warnings"]) == ([1, 2] * 8, [])


def test_a_saved_analysis_cannot_become_a_loop(sample):
    assert "needs the audio" in refusal("analyze", sample, "--loop")
