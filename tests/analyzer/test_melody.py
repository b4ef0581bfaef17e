"""The melody, and tones that are struck."""

import numpy as np
import pytest

from tests.analyzer.scores import ROCK, Score
from tests.support import RATE, distances, refusal, result, save, sox, times, write_wav


@pytest.fixture(scope="module")
def flute(tmp_path_factory):
    """A flute over a band: its score, and its saved analysis."""
    folder = tmp_path_factory.mktemp("flute")
    score = Score().play({**ROCK, "flute": "2-1-0-1-"}, 8, 104)
    score.notes = [(*note[:3], note[3] - 12, 127) if note[2] == "flute" else note for note in score.notes]
    score.notes = [(*note[:3], note[3] - 12, 60) if note[2] == "guitar" else note for note in score.notes]
    return score, save(folder / "a.json", result("analyze", score.render(folder / "a.wav")))


def voice(pitches, seconds):
    """Ten harmonics, with a singer's vibrato of a third of a semitone."""
    t = np.arange(int(seconds * RATE)) / RATE
    sung = []
    for pitch in pitches:
        phase = 2 * np.pi * np.cumsum(440 * 2 ** ((pitch - 69 + 0.33 * np.sin(2 * np.pi * 5.5 * t)) / 12)) / RATE
        sung.append(sum(np.sin(n * phase) / n for n in range(1, 11)) * np.minimum(np.minimum(t, t[::-1]) * 25, 1))
    return 0.15 * np.concatenate(sung)


def test_a_lead_is_heard_over_its_band(flute):
    score, analysis = flute
    melody = result("analyze", analysis)["melody"]
    played = [note for note in score.notes if note[2] == "flute"]
    heard = [
        any(abs(note["time"] - start) < 0.06 and abs(note["pitch"] - pitch) < 0.5 for note in melody)
        for start, _, _, pitch, _ in played
    ]
    assert np.mean(heard) > 0.8
    assert len(melody) < 1.5 * len(played)
    assert (times(melody)[1:] >= [note["time"] + note["duration"] - 1e-9 for note in melody[:-1]]).all()


def test_vibrato_stays_one_note_and_a_repeat_is_two(tmp_path):
    pitches = [57, 60, 60, 64, 62, 69, 67, 55]
    melody = result("analyze", write_wav(tmp_path / "a.wav", voice(pitches, 0.7)))["melody"]
    assert [note["pitch"] for note in melody] == pytest.approx(pitches, abs=0.3)
    assert times(melody) == pytest.approx(np.arange(8) * 0.7, abs=0.06)
    assert [note["duration"] for note in melody] == pytest.approx([0.7] * 8, abs=0.12)


@pytest.mark.parametrize("sound", [("synth", 6, "pinknoise", "gain", -10), ("trim", 0, 6)])
def test_noise_and_silence_have_no_melody(sound, tmp_path):
    sox("-n", "-r", RATE, "-b", 16, tmp_path / "a.wav", *sound)
    assert result("analyze", tmp_path / "a.wav")["melody"] == []


def test_a_held_chord_is_struck_once(tmp_path):
    score = Score().play({"strings": "X-------"}, 2, 30)
    analysis = result("analyze", score.render(tmp_path / "a.wav"))
    late = [peak for peak in analysis["peaks"] if distances([peak["time"]], score.starts())[0] > 0.5]
    assert len(late) > 20
    assert np.mean([peak.get("struck", True) for peak in late]) < 0.1
    assert len(analysis["melody"]) < len(late) / 4


def rule_on(source):
    return {"name": "tune", "on": source, "spawn": "shard", "snap": False, "rate": 20}


def test_a_rule_spawns_on_the_melody(flute, recipe):
    _, analysis = flute
    pitch_at = {note["time"]: round(note["pitch"] + 0.01) for note in result("analyze", analysis)["melody"]}
    for source, lowest in (("melody", 0), ({"melody": [67, 127]}, 67)):
        spawns = result("generate", analysis, "--recipe", recipe(alone=True, rules=[rule_on(source)]))["spawns"]
        assert len(spawns) > 8
        for spawn in spawns:
            time = min(pitch_at, key=lambda time, spawn=spawn: abs(time - spawn["time"]))
            assert spawn["time"] == pytest.approx(time, abs=0.001)
            assert (spawn["cause"]["source"], spawn["cause"]["note"]) == ("melody", pitch_at[time])
            assert spawn["cause"]["note"] >= lowest


def test_a_rule_can_leave_out_tones_that_drift(sample, heard, recipe):
    struck = times(peak for peak in heard["peaks"] if peak.get("struck", True))

    def farthest(source):
        level = result("generate", sample, "--recipe", recipe(alone=True, rules=[rule_on(source)]))
        return distances(times(level["spawns"]), struck).max()

    assert farthest({"peak": [0, 8000], "struck": True}) < 0.001 < 0.1 < farthest("peak")
    assert "only with" in refusal(
        "generate", sample, "--recipe", recipe(rules=[rule_on({"kick": True, "struck": True})])
    )


def test_an_analysis_with_no_melody_says_so(heard, recipe, tmp_path):
    old = save(tmp_path / "old.json", {key: value for key, value in heard.items() if key != "melody"})
    assert "melody" not in result("analyze", old)
    level = result("generate", old, "--recipe", recipe(rules=[rule_on("melody")]))
    assert any("saved without one" in warning["message"] for warning in level["warnings"])
