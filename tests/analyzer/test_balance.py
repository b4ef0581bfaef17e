"""The balance of a mix, against changes that are known."""

import numpy as np
import pytest

from tests.support import (
    RATE,
    SAMPLE,
    crowding,
    read_sound,
    refusal,
    result,
    run,
    sox,
    validate,
    with_gain,
    write_floats,
)

BANDS = {
    "sub": (30, 60),
    "bass": (60, 250),
    "low mids": (250, 500),
    "mids": (500, 2000),
    "high mids": (2000, 4000),
    "presence": (4000, 8000),
    "air": (8000, 16000),
}


def noise(slope, seconds=10):
    """Its power falls by so many decibels an octave."""
    white = np.fft.rfft(np.random.default_rng(1).normal(size=seconds * RATE))
    hertz = np.maximum(np.fft.rfftfreq(seconds * RATE, 1 / RATE), 15)
    sound = np.fft.irfft(white * 10 ** (slope * np.log2(hertz) / 20))
    return 0.03 * sound / sound.std()


def excesses(analysis):
    return {band["name"]: band["excess"] for band in analysis["balance"]}


@pytest.fixture
def analyze(tmp_path):
    return lambda sound, *flags: result("analyze", write_floats(tmp_path / "mix.wav", sound), *flags)


@pytest.fixture(scope="module")
def music(clip):
    return 0.25 * read_sound(clip)


@pytest.mark.parametrize("slope", [-3, -4.5, -5.5])
def test_an_even_slope_has_no_fault_and_a_raised_band_is_the_only_one(analyze, slope):
    assert analyze(noise(slope))["findings"] == []
    for name, edges in BANDS.items():
        assert crowding(analyze(with_gain(noise(slope), *edges, 9))) == [name]


@pytest.mark.parametrize("name", BANDS)
def test_a_raised_band_gains_just_that_and_adds_to_no_other(analyze, music, name):
    before, after = (excesses(analyze(with_gain(music, *BANDS[name], decibels))) for decibels in (0, 9))
    assert after.pop(name) - before[name] == pytest.approx(9, abs=0.7)
    assert max(after[other] - before[other] for other in after) < 0.7


@pytest.mark.parametrize("name", BANDS)
def test_a_band_that_is_cut_blames_no_other(analyze, name):
    assert crowding(analyze(with_gain(noise(-4.5), *BANDS[name], -20))) == []


@pytest.mark.parametrize("effect", [("equalizer", 120, "2o", 9), ("bass", 9, 250)])
def test_a_boomy_mix_is_told_of_its_bass_and_not_its_treble(tmp_path, effect):
    sox(SAMPLE, boomy := tmp_path / "boomy.wav", "gain", -12, *effect)
    analysis = validate(result("analyze", boomy), "analysis")
    assert crowding(analysis) == ["bass"]
    assert "bass band crowds the whole mix" in analysis["findings"][0]["message"]
    assert any(each["start"] == analysis["findings"][0]["time"] and crowding(each) for each in analysis["sections"])


def test_a_bass_note_beside_the_edge_is_not_sub(analyze):
    note = 0.1 * np.sin(2 * np.pi * 65.4 * np.arange(10 * RATE) / RATE)
    assert crowding(analyze(noise(-4.5) + note)) == ["bass"]


def test_a_fault_in_one_section_is_told_of_that_section(analyze, heard):
    sound = 0.25 * read_sound(SAMPLE)
    verse = heard["sections"][1]
    passage = slice(round(verse["start"] * RATE), round(verse["end"] * RATE))
    sound[passage] = with_gain(sound[passage], *BANDS["low mids"], 15)
    analysis = analyze(sound)
    assert crowding(analysis) == []
    assert [round(each["start"]) for each in analysis["sections"] if crowding(each)] == [round(verse["start"])]
    (finding,) = analysis["findings"]
    assert "low mids band crowds section" in finding["message"] and round(finding["time"]) == round(verse["start"])


def test_a_break_is_no_fault(heard):
    assert max(band["excess"] for band in heard["sections"][3]["balance"]) > 6
    assert heard["findings"] == []


def test_the_volume_has_no_say(analyze, music):
    assert excesses(analyze(music / 10)) == pytest.approx(excesses(analyze(music)), abs=0.11)


def test_silence_has_no_fault_and_one_tone_has_one(analyze):
    assert set(excesses(analyze(np.zeros(RATE), "--eq", "1k:0,4k:48")).values()) == {0}
    assert crowding(analyze(0.3 * np.sin(2 * np.pi * 350 * np.arange(5 * RATE) / RATE))) == ["low mids"]


def test_the_balance_is_heard_through_the_eq(clip):
    boxy = result("analyze", clip, "--eq", "240:0,260:12,480:12,520:0")
    assert crowding(boxy) == ["low mids"] and boxy["findings"][0]["message"].startswith("With the EQ, the low mids")


def test_a_reference_stands_in_for_the_slope_at_any_volume(analyze, music, tmp_path):
    boxy = with_gain(music, *BANDS["mids"], 9)
    reference = write_floats(tmp_path / "reference.wav", boxy / 8)
    assert crowding(analyze(boxy)) == ["mids"]
    same = analyze(boxy, "--reference", reference)
    assert same["yardstick"]["reference"]["title"] == "reference"
    assert excesses(same) == pytest.approx(dict.fromkeys(BANDS, 0), abs=0.11)
    bright = analyze(with_gain(boxy, *BANDS["presence"], 6), "--reference", reference)
    assert crowding(bright) == ["presence"] and "over the reference" in bright["findings"][0]["message"]


def test_saved_analyses_judge_as_their_tracks_do(sample, clip, tmp_path):
    run("analyze", clip, "-o", saved := tmp_path / "clip.json")
    judged = run("analyze", SAMPLE, "--reference", clip).stdout
    assert run("analyze", sample, "--reference", saved).stdout == judged
    (tmp_path / "judged.json").write_text(judged)
    assert run("analyze", tmp_path / "judged.json").stdout == judged


def test_a_reference_that_cannot_serve_is_refused(clip, tmp_path):
    silence = write_floats(tmp_path / "silence.wav", np.zeros(RATE))
    run("analyze", clip, "--eq", "80:-12", "-o", filtered := tmp_path / "filtered.json")
    assert "silence.wav: is silent" in refusal("analyze", clip, "--reference", silence)
    assert "through an EQ" in refusal("analyze", clip, "--reference", filtered)
    assert "missing.wav" in refusal("analyze", clip, "--reference", tmp_path / "missing.wav")
    run("analyze", clip, "-o", saved := tmp_path / "saved.json")
    assert "would be lost" in refusal("analyze", clip, "--reference", saved, "-o", saved, status=2)
