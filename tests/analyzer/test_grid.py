"""Tempo, beats, bars and sections."""

import numpy as np
import pytest

from tests.analyzer.scores import downbeats
from tests.support import (
    RATE,
    SAMPLE,
    SAMPLE_BAR,
    SECTOID,
    band,
    distances,
    read_sound,
    refusal,
    result,
    sox,
    times,
    tool,
    write_wav,
)


def hear(folder, beats, places, *flags):
    return result("analyze", write_wav(folder / "band.wav", band(beats, places, beats[-1] + 0.3)), *flags)


@pytest.mark.parametrize(("bpm", "meter"), [(97.37, 4), (128, 4), (140, 3)])
def test_a_steady_tempo_is_exact(bpm, meter, tmp_path):
    beats, places = 0.731 + np.arange(96) * 60 / bpm, np.arange(96) % meter
    analysis = hear(tmp_path, beats, places)
    tempo = analysis["tempo"]
    assert tempo["bpm"] == pytest.approx(bpm, abs=0 if bpm == round(bpm) else 0.01)
    assert (tempo["steady"], tempo["meter"], tempo["alternatives"][1]) == (True, meter, 2 * tempo["bpm"])
    assert tempo["confidence"] > 0.7
    assert distances(beats, times(analysis["beats"])).max() < 0.003
    assert distances(beats[places == 0], downbeats(analysis)).max() < 0.003


def test_the_grid_carries_through_a_break(tmp_path):
    beats = 0.5 + np.arange(96) * 0.48
    sound = band(beats, np.arange(96) % 4, 46.5)
    sound[int(15.8 * RATE) : int(23.5 * RATE)] = 0
    analysis = result("analyze", write_wav(tmp_path / "a.wav", sound))
    assert analysis["tempo"]["steady"]
    assert distances(beats, times(analysis["beats"])).max() < 0.003


def test_a_change_of_tempo_gives_a_piecewise_grid(tmp_path):
    beats = 0.5 + np.cumsum([0] + [60 / 110] * 48 + [60 / 135] * 63)
    analysis = hear(tmp_path, beats, np.arange(112) % 4)
    assert (analysis["tempo"]["grid"], [stretch["bpm"] for stretch in analysis["tempo"]["stretches"]]) == (
        "piecewise",
        [110, 135],
    )
    assert distances(beats, times(analysis["beats"])).max() < 0.005


def test_live_playing_is_tracked(tmp_path):
    beats = np.cumsum(0.52 * (1 + 0.08 * np.sin(np.arange(96) / 4)))
    analysis = hear(tmp_path, beats, np.arange(96) % 4)
    assert not analysis["tempo"]["steady"]
    assert np.percentile(distances(beats, times(analysis["beats"])), 90) < 0.03


def test_a_short_bar_does_not_upset_the_bars_after_it(tmp_path):
    places = np.r_[np.arange(62) % 4, np.arange(64) % 4]
    beats = 0.5 + np.arange(len(places)) * 0.5
    found = downbeats(hear(tmp_path, beats, places))
    assert (distances(beats[places == 0], found) > 0.01).sum() <= 2


@pytest.mark.parametrize("kind", ["speech", "drone", "noise"])
def test_no_pulse_is_invented(kind, tmp_path):
    track = tmp_path / "a.wav"
    if kind == "speech":
        words = (
            "When the harbour froze, nobody expected the ferry to run. Yet on Tuesday, against all advice, it left. "
        )
        words += (
            "Most of us stayed behind, arguing about whether anything could be done, and why. Eventually it returned."
        )
        tool("espeak-ng", "-w", track, words)
    else:
        sox(
            "-n",
            "-r",
            RATE,
            "-b",
            16,
            track,
            "synth",
            20,
            *(("pinknoise",) if kind == "noise" else ("saw", 110)),
            "gain",
            -10,
        )
    analysis = result("analyze", track)
    assert (analysis["beats"], analysis["tempo"]["bpm"]) == ([], 0)
    assert "No pulse" in analysis["warnings"][0]
    assert kind != "speech" or len(result("generate", track)["spawns"]) > 10


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize(
    "given", [{"bpm": 66}, {"offset": 2.045}, {"meter": 7}, {"bpm": 100, "offset": 3.1, "meter": 5}]
)
def test_the_designer_has_the_last_word(given, saved, sample):
    analysis = result("analyze", sample if saved else SAMPLE, *(f"--{key}={value}" for key, value in given.items()))
    bpm, meter = given.get("bpm", 132), given.get("meter", 4)
    assert analysis["tempo"]["bpm"] == bpm
    assert np.diff(downbeats(analysis)) == pytest.approx(meter * 60 / bpm, abs=1e-3)
    if "offset" in given:
        assert downbeats(analysis)[0] == given["offset"]
        assert {beat["bar"] for beat in analysis["beats"] if beat["time"] < given["offset"]} == {0}
    else:
        assert distances(times(analysis["beats"]), np.arange(300) * SAMPLE_BAR / 4).max() < 0.004
    assert distances([section["start"] for section in analysis["sections"][1:]], downbeats(analysis)).max() == 0


def test_a_double_time_beat_is_counted_from_the_kick():
    song = SECTOID / "Metal madness"
    beats = times(result("analyze", song / "song.ogg")["beats"])
    assert abs((beats[40:300] + 0.17) % 0.4 - 0.2).max() < 0.03  # its chart has a beat every 0.4 s from 0.03


def test_an_offset_past_the_end_is_refused(clip):
    assert "not within the track" in refusal("analyze", clip, "--offset", 30)


@pytest.mark.parametrize(("name", "bpm"), [("Escape from chaosland", 135), ("Feelings", 95), ("War of freedom", 140)])
def test_real_songs_have_their_charts_tempo(name, bpm, songs):
    assert result("analyze", songs[name][1])["tempo"]["bpm"] == pytest.approx(bpm, abs=0.02)


def test_the_samples_drop_returns(heard):
    drops = [section for section in heard["sections"] if section["intensity"] > 0.75]
    assert [round(drop["start"] / SAMPLE_BAR) + 1 for drop in drops] == [13, 37]
    assert drops[0]["label"] == drops[1]["label"]
    assert heard["sections"][0]["intensity"] < 0.5


def test_real_passages_spliced_in_a_known_order(songs, tmp_path):
    """Eight bars each of three songs, stretched to one tempo."""
    passages = {}
    for letter, (name, first) in zip(
        "abc", (("Escape from chaosland", 24), ("War of freedom", 24), ("Feelings", 24)), strict=True
    ):
        analysis = result("analyze", songs[name][1])
        start, end = downbeats(analysis)[[first, first + 8]]
        sox(songs[name][0], tmp_path / "part.wav", "trim", start, f"={end}", "speed", (end - start) / 16, "rate", RATE)
        passages[letter] = np.resize(read_sound(tmp_path / "part.wav"), 16 * RATE)
    order = "abacba"
    analysis = result(
        "analyze", write_wav(tmp_path / "spliced.wav", np.concatenate([passages[letter] for letter in order]))
    )
    starts = np.array([section["start"] for section in analysis["sections"]])
    assert distances(np.arange(6) * 16, starts).max() < 0.03
    labels = [analysis["sections"][np.searchsorted(starts, 16 * index + 1) - 1]["label"] for index in range(6)]
    assert [labels.index(label) for label in labels] == [order.index(letter) for letter in order]
    assert [bar["repeats"] for bar in analysis["bars"][33:39]] == list(range(10, 16))


def test_the_samples_sections_have_their_roles(heard):
    roles = [section["role"] for section in heard["sections"] if "role" in section]
    assert roles == ["intro", "drop", "break", "build", "drop"]


@pytest.mark.parametrize("flags", [(), ("--offset", 0.91), ("--bpm", 99)])
def test_phrases_divide_the_sections_and_return(flags, sample):
    analysis = result("analyze", sample, *flags)
    starts = [phrase["start"] for phrase in analysis["phrases"]]
    assert starts[1:] == [phrase["end"] for phrase in analysis["phrases"][:-1]]
    assert {section["start"] for section in analysis["sections"]} < set(starts)
    assert distances(starts[1:], downbeats(analysis)).max() == 0
    assert np.diff(starts).max() < 18
    first_drop, second_drop = (starts.index(s["start"]) for s in analysis["sections"] if s.get("role") == "drop")
    assert analysis["phrases"][first_drop]["label"] == analysis["phrases"][second_drop]["label"]
