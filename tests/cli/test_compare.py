"""Two mixes, against the changes that made one from the other."""

import numpy as np
import pytest

from tests.support import RATE, SAMPLE, SAMPLE_BAR, read_sound, refusal, result, sox, validate, with_gain, write_floats


def differences(comparison):
    return {band["name"]: band["difference"] for band in comparison["bands"]}


def carried(comparison, time):
    (passage,) = (each for each in comparison["shared"] if each["first"][0] <= time < each["first"][1])
    return np.interp(time, passage["first"], passage["second"])


def test_a_later_quieter_copy_is_aligned_and_no_different(tmp_path):
    sox(SAMPLE, copy := tmp_path / "copy.wav", "gain", -6, "pad", 2.345)
    comparison = validate(result("compare", SAMPLE, copy), "comparison")
    assert (comparison["first"]["gain"], comparison["second"]["gain"]) == pytest.approx((-6, 0), abs=0.11)
    assert list(differences(comparison).values()) == pytest.approx([0] * 7, abs=0.21)
    assert [carried(comparison, time) - time for time in (5, 40, 90)] == pytest.approx([2.345] * 3, abs=0.003)


def test_a_cut_is_followed_and_what_was_cut_makes_no_difference(tmp_path):
    sox(SAMPLE, cut := tmp_path / "cut.wav", "gain", -1, "trim", 0, f"={28 * SAMPLE_BAR}", f"={36 * SAMPLE_BAR}")
    comparison = result("compare", SAMPLE, cut)
    assert [carried(comparison, time) - time for time in (15, 85)] == pytest.approx([0, -8 * SAMPLE_BAR], abs=0.005)
    assert list(differences(comparison).values()) == pytest.approx([0] * 7, abs=0.21)


@pytest.mark.parametrize("effect", [("trim", 0, 21.8), ("trim", 22, 28), ("remix", 1, "2v-1")])
def test_an_excerpt_or_an_inverted_channel_is_no_louder_and_no_different(tmp_path, effect):
    sox(SAMPLE, changed := tmp_path / "changed.wav", *effect)
    comparison = result("compare", SAMPLE, changed)
    figures = [comparison["first"]["gain"], comparison["second"]["gain"], *differences(comparison).values()]
    assert figures == pytest.approx([0] * 9, abs=0.31)


def test_another_tempo_is_followed(tmp_path):
    sox(SAMPLE, faster := tmp_path / "faster.wav", "gain", -3, "tempo", 1.05)
    comparison = result("compare", SAMPLE, faster)
    assert [carried(comparison, time) for time in (21, 42, 84)] == pytest.approx([20, 40, 80], abs=0.03)


def test_the_difference_names_its_band_and_turns_round(clip, tmp_path):
    sound = 0.5 * read_sound(clip)
    plain = write_floats(tmp_path / "plain.wav", np.c_[sound, sound])
    airy = write_floats(tmp_path / "airy.wav", 0.5 * with_gain(sound, 8000, 16000, 6))
    there, back = differences(result("compare", plain, airy)), differences(result("compare", airy, plain))
    assert there == pytest.approx({name: -value for name, value in back.items()}, abs=0.11)
    assert there.pop("air") - there["mids"] == pytest.approx(6, abs=0.3)
    assert all(-1 < value < 0.2 for value in there.values()), "a mono file is matched as it is played"


def test_other_music_and_silence_are_compared_as_far_as_they_can_be(clip, sample, tmp_path):
    noise = write_floats(tmp_path / "noise.wav", 0.05 * np.random.default_rng(1).normal(size=9 * RATE))
    unrelated = result("compare", clip, noise)
    assert unrelated["shared"] == [] and differences(unrelated)["air"] > 10
    silent = validate(result("compare", clip, write_floats(tmp_path / "silence.wav", np.zeros(RATE))), "comparison")
    assert (silent["second"]["loudness"], silent["first"]["gain"]) == (None, 0)
    assert "needs the audio" in refusal("compare", clip, sample)
