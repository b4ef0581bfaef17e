"""MIDI against audio. midi_test.c has the forms of the file."""

from pathlib import Path

import mido
import numpy as np
import pytest

from tests.support import (
    RATE,
    ROOT,
    SAMPLE,
    SAMPLE_BAR,
    distances,
    refusal,
    result,
    sox,
    times,
    tool,
    validate,
    write_wav,
)

MIDI = ROOT / "samples/slipstream.mid"
OPENMSX = Path("/usr/share/games/openttd/baseset/openmsx")
NOTES = {"prototypes": {"spark": {"role": "decor", "radius": 0.02}}, "alone": True}


def played(path, wanted=lambda message: True):
    now, found = 0, []
    for message in mido.MidiFile(path):
        now += message.time
        if message.type == "note_on" and message.velocity and wanted(message):
            found.append(now)
    return np.array(found)


@pytest.mark.parametrize(("effect", "shift"), [(("pad", 2.345), 2.345), (("trim", 4.1), -4.1)])
def test_a_bounce_may_start_early_or_late(effect, shift, recipe, tmp_path):
    sox(SAMPLE, tmp_path / "bounce.wav", *effect)
    rules = [{"name": "bell", "on": {"midi": {"channel": 5}}, "spawn": "spark"}]
    made = result("generate", tmp_path / "bounce.wav", "--midi", MIDI, "--recipe", recipe(rules=rules, **NOTES))
    assert times(made["spawns"]) == pytest.approx(played(MIDI, lambda message: message.channel == 4) + shift, abs=0.004)
    bars = (times(beat for beat in made["beats"] if beat["beat"] == 1) - shift) / SAMPLE_BAR
    assert abs(bars - bars.round()).max() < 0.002


def test_the_tempo_map_gives_the_grid_unless_the_designer_does(sample, tmp_path):
    song = mido.MidiFile(MIDI)
    song.tracks[0].insert(2, mido.MetaMessage("time_signature", numerator=3))
    song.save(tmp_path / "waltz.mid")
    assert result("generate", sample, "--midi", tmp_path / "waltz.mid")["tempo"] == {"bpm": 132, "meter": 3}
    assert result("generate", sample, "--midi", tmp_path / "waltz.mid", "--meter", 5)["tempo"]["meter"] == 5


def test_the_grid_reaches_sound_that_the_midi_does_not(tmp_path):
    sox(SAMPLE, tmp_path / "intro.wav", "trim", 0, 4 * SAMPLE_BAR)
    sox(tmp_path / "intro.wav", SAMPLE, tmp_path / "longer.wav")
    beats = result("generate", tmp_path / "longer.wav", "--midi", MIDI)["beats"]
    assert (beats[0]["time"], beats[0]["bar"], beats[16]["bar"]) == (pytest.approx(0, abs=0.004), 1, 5)


def write_tune(folder, pitches, step_ticks, signature=(4, 4), gains=None, key=0):
    """Even notes at 120 quarter notes a minute, as MIDI and as plucked sound that starts a second late."""
    song, step = mido.MidiFile(ticks_per_beat=480), round(step_ticks / 960 * RATE)
    track, t = song.add_track(), np.arange(step) / RATE
    track.append(mido.MetaMessage("time_signature", numerator=signature[0], denominator=signature[1]))
    sound = [np.zeros(RATE)]
    for pitch, gain in zip(pitches, gains or [1] * len(pitches), strict=True):
        track += [mido.Message("note_on", note=pitch), mido.Message("note_off", note=pitch, time=step_ticks)]
        hertz = 440 * 2 ** ((pitch + key - 69) / 12)
        sound.append(0.5 * gain * np.sin(2 * np.pi * hertz * t) * np.exp(-6 * t / t[-1]))
    song.save(folder / "tune.mid")
    return write_wav(folder / "tune.wav", np.concatenate(sound)), "--midi", folder / "tune.mid"


def random_pitches(count):
    return np.random.default_rng(1).integers(60, 84, count).tolist()


@pytest.mark.parametrize("key", [0, 2])
def test_pitches_place_an_even_rhythm_whose_end_is_not_heard(key, recipe, tmp_path):
    pitches = random_pitches(40)
    tune = write_tune(tmp_path, pitches, 480, gains=[1] * 38 + [0] * 2, key=key)
    rules = [{"name": "all", "on": "midi", "spawn": "spark", "snap": False}]
    spawns = result("generate", *tune, "--recipe", recipe(rules=rules, **NOTES))["spawns"]
    assert len(spawns) > 30
    assert [spawn["cause"]["note"] for spawn in spawns] == [pitches[round(2 * time - 2)] for time in times(spawns)]


def test_an_excerpt_finds_its_own_bars_in_the_whole_file(clip, recipe):
    rules = [{"name": "bass", "on": {"midi": {"drums": False}}, "spawn": "spark", "snap": False}]
    made = result("generate", clip, "--midi", MIDI, "--recipe", recipe(rules=rules, **NOTES))
    messages = list(mido.MidiFile(MIDI))
    starts = np.cumsum([message.time for message in messages]) - 21.7
    played = [
        (start, message.note) for start, message in zip(starts, messages, strict=True) if message.type == "note_on"
    ]
    assert len(made["spawns"]) > 20
    for spawn in made["spawns"]:
        assert any(abs(start - spawn["time"]) < 0.02 and note == spawn["cause"]["note"] for start, note in played)


@pytest.mark.parametrize("eighths", [6, 9, 12])
def test_compound_time_comes_from_the_signature(eighths, tmp_path):
    made = validate(result("generate", *write_tune(tmp_path, random_pitches(144), 120, (eighths, 8))), "level")
    assert made["tempo"] == {"bpm": 80, "meter": eighths // 3, "compound": True}


def test_each_drum_has_its_own_range(level):
    place = {"kit": [0, 1], "notes": {"36": [0.7, 0.9]}}
    made = level(
        "--midi",
        MIDI,
        rules=[{"name": "kit", "on": {"midi": {"drums": True}}, "spawn": "spark", "place": place}],
        **NOTES,
    )
    for note, low, high in ((36, 0.7, 0.9), (46, 0, 0.16), (38, 0.21, 0.37)):
        xs = np.array([spawn["x"] for spawn in made["spawns"] if spawn["cause"]["note"] == note])
        assert len(xs) > 10 and low <= xs.min() and xs.max() <= high
        assert abs(np.diff(xs)).min() > 0


@pytest.mark.parametrize("name", ["keep_on_rolling", "city_blues_redfarn", "ultimate_run"])
def test_real_files_align_with_their_renders(name, recipe, tmp_path):
    source = OPENMSX / f"{name}.mid"
    tool(
        "fluidsynth",
        "-niq",
        "-r",
        22050,
        "-R0",
        "-C0",
        "-F",
        tmp_path / "all.wav",
        "/usr/share/sounds/sf2/TimGM6mb.sf2",
        source,
    )
    sox(tmp_path / "all.wav", tmp_path / "bounce.wav", "trim", 0, 45, "pad", 1.5)
    rules = [{"name": "all", "on": "midi", "spawn": "spark", "snap": False}]
    made = result("generate", tmp_path / "bounce.wav", "--midi", source, "--recipe", recipe(rules=rules, **NOTES))
    assert not any("do not match" in warning["message"] for warning in made["warnings"])
    assert len(made["spawns"]) > 60
    assert distances(times(made["spawns"]), played(source) + 1.5).max() < 0.02


def test_every_real_file_reads_and_is_told_from_the_sample(sample):
    files = sorted(OPENMSX.glob("*.mid"))
    assert len(files) > 20
    for path in files:
        assert "do not match" in result("generate", sample, "--midi", path)["warnings"][0]["message"], path.name


def test_audio_is_not_midi(sample, clip):
    assert "clip.wav: is not a Standard MIDI File" in refusal("generate", sample, "--midi", clip)
