"""The meters, on signals whose readings are known. The numbered cases are those of EBU Tech 3341 and 3342."""

import numpy as np
import pytest

from tests.support import RATE, ffmpeg, refusal, result, run, sox, validate, with_gain, write_floats, write_wav

EBU_RATE = 48000


def tone(*stretches, rate=EBU_RATE):
    """1 kHz in both channels. Each stretch is its seconds and its peak in dBFS."""
    gains = np.concatenate([np.full(round(seconds * rate), 10 ** (level / 20)) for seconds, level in stretches])
    return np.outer(gains * np.sin(2 * np.pi * 1000 * np.arange(len(gains)) / rate), [1, 1])


def white(seconds, seed):
    return 0.05 * np.random.default_rng(seed).normal(size=seconds * RATE)


@pytest.fixture
def meters(tmp_path):
    def measure(sound, rate=RATE):
        return result("analyze", write_floats(tmp_path / "sound.wav", sound, rate), "--meters")

    return measure


def messages(analysis, kind):
    return [(round(each["time"]), each["message"]) for each in analysis["findings"] if each["kind"] == kind]


@pytest.mark.parametrize(
    ("stretches", "lufs"),
    [
        ([(20, -23)], -23),
        ([(20, -33)], -33),
        ([(10, -36), (60, -23), (10, -36)], -23),
        ([(10, -72), (10, -36), (60, -23), (10, -36), (10, -72)], -23),
        ([(20, -26), (20.1, -20), (20, -26)], -23),
    ],
    ids=range(1, 6),
)
def test_integrated_loudness(meters, stretches, lufs):
    assert meters(tone(*stretches), EBU_RATE)["loudness"]["integrated"] == pytest.approx(lufs, abs=0.1)


def test_surround_channels_are_weighed_in_either_order_and_the_effects_channel_is_left_out(tmp_path):
    levels = np.array([-28, -28, -24, -10, -30, -30])  # case 6
    wav = write_floats(tmp_path / "surround.wav", tone((5, 0))[:, :1] * 10 ** (levels / 20), EBU_RATE)
    ffmpeg("-i", wav, "-q:a", 10, ogg := tmp_path / "surround.ogg")
    for path in (wav, ogg):
        assert result("analyze", path, "--meters")["loudness"]["integrated"] == pytest.approx(-23, abs=0.11)


def test_short_term_loudness(meters):
    steady = meters(tone(*[(1.34, -20), (1.66, -30)] * 5), EBU_RATE)["loudness"]["short_term"]  # case 9
    assert steady["values"][3 * steady["rate"] :] == pytest.approx([-23] * (12 * steady["rate"] + 1), abs=0.1)
    step = meters(tone((5, -200), (5, -20)), EBU_RATE)["loudness"]["short_term"]
    assert [step["values"][round(time * step["rate"])] for time in (5, 6.5, 8)] == pytest.approx(
        [-70, -23, -20], abs=0.1
    )


@pytest.mark.parametrize(
    ("levels", "lu"), [((-20, -30), 10), ((-20, -15), 5), ((-40, -20), 20), ((-50, -35, -20, -35, -50), 15)]
)
def test_loudness_range(meters, levels, lu):
    assert meters(tone(*[(20, level) for level in levels]), EBU_RATE)["loudness"]["range"] == pytest.approx(lu, abs=1)


@pytest.mark.parametrize(
    ("period", "degrees", "amplitude", "dbtp"),
    [(4, 0, 0.5, -6), (4, 45, 0.5, -6), (6, 60, 0.5, -6), (8, 67.5, 0.5, -6), (4, 45, 1.41, 3)],
    ids=range(15, 20),
)
def test_true_peak(meters, period, degrees, amplitude, dbtp):
    samples = np.arange(EBU_RATE)
    fade = np.minimum(np.minimum(samples, samples[::-1]) / (0.01 * EBU_RATE), 1)
    wave = amplitude * fade * np.sin(2 * np.pi * samples / period + np.radians(degrees))
    analysis = meters(np.outer(wave, [1, 1]), EBU_RATE)
    assert dbtp - 0.4 <= analysis["loudness"]["true_peak"] <= dbtp + 0.2
    assert bool(messages(analysis, "true_peak")) == (dbtp > -1) and analysis["clipping"] == []


@pytest.mark.parametrize("rate", [8000, 44100, 96000])
def test_a_mono_file_is_one_channel_at_any_rate(meters, rate):
    analysis = meters(tone((5, -20), rate=rate)[:, 0], rate)
    assert analysis["loudness"]["integrated"] == pytest.approx(-23, abs=0.21)
    assert (analysis["stereo"]["channels"], analysis["stereo"]["correlation"]) == (1, 1)


def test_a_chained_file_is_measured_through_a_change_of_rate_and_channels(tmp_path):
    links = [(tone((6, -20), rate=32000)[:, 0], 32000), (tone((6, -23)), EBU_RATE)]
    with (tmp_path / "chain.ogg").open("wb") as chain:
        for sound, rate in links:
            chain.write(ffmpeg("-i", write_floats(tmp_path / "link.wav", sound, rate), "-q:a", 10, "-f", "ogg", "-"))
    loudness = result("analyze", tmp_path / "chain.ogg", "--meters")["loudness"]
    assert (loudness["integrated"], loudness["true_peak"]) == pytest.approx((-23, -20), abs=0.4)
    assert len(loudness["short_term"]["values"]) == pytest.approx(49, abs=1)


def test_streaming_services_turn_down_only_what_is_over_their_targets(meters):
    services = meters(tone((3, -15)), EBU_RATE)["loudness"]["streaming"]
    assert {each["service"]: each["turn_down"] for each in services} == {"Spotify": 0, "YouTube": 0, "Apple Music": 1}


def test_clipping_has_its_times(meters):
    sound = tone((20, -6), rate=RATE)
    sound[5 * RATE : 6 * RATE, 1] *= 3
    sound[19 * RATE :] *= 3
    sound[-4:] = 1
    analysis = validate(meters(np.clip(sound, -1, 1)), "analysis")
    assert [(round(each["start"], 2), round(each["end"], 2)) for each in analysis["clipping"]] == [(5, 6), (19, 20)]
    assert analysis["clipping"][0]["samples"] == (abs(sound[: 10 * RATE]) >= 1).sum()
    assert [time for time, _ in messages(analysis, "clipping")] == [19, 5]
    assert any("clips" in warning and "5.0 s" in warning for warning in analysis["warnings"])


def test_clipping_is_found_through_dither_and_in_a_lossy_file(clip, tmp_path):
    sox(clip, "-b", 16, loud := tmp_path / "loud.wav", "gain", 9)
    ffmpeg("-i", loud, lossy := tmp_path / "loud.mp3")
    for path in (loud, lossy):
        assert "warning: The audio clips" in run("analyze", path, "--meters").stderr
    assert "clips" not in run("analyze", loud).stderr + run("analyze", clip, "--meters").stderr


def test_a_low_note_that_only_touches_full_scale_does_not_clip(tmp_path):
    note = write_wav(tmp_path / "note.wav", np.sin(2 * np.pi * 41 * np.arange(3 * RATE) / RATE))
    assert result("analyze", note, "--meters")["clipping"] == []


@pytest.mark.parametrize(
    ("shared", "own", "correlation", "width"),
    [(1, 0, 1, 0), (0.5, 0, 1, 0.1), (0, 1, 0, 0.5), (0, 0, 0, 0.5), (0.6, 0.8, 0.6, 0.2), (-1, 0, -1, 1)],
)
def test_correlation_and_width(meters, shared, own, correlation, width):
    stereo = meters(np.c_[white(10, 1), shared * white(10, 1) + own * white(10, 2)])["stereo"]
    for image in (stereo, *stereo["bands"]):
        assert (image["correlation"], image["width"]) == pytest.approx(
            (correlation, width), abs=0.15 if image.get("name") == "sub" else 0.08
        )


def test_a_fault_of_phase_is_told_once_where_it_is(meters):
    sound = white(12, 1)
    treble = with_gain(sound, 60, 250, -200)
    hollow = meters(np.c_[sound, treble - (sound - treble)])
    assert [round(band["correlation"]) for band in hollow["stereo"]["bands"]] == [1, -1, 1, 1, 1, 1, 1]
    assert [message[:29] for _, message in messages(hollow, "phase")] == ["The bass band is out of phase"]
    assert ["opposite phase" in message for _, message in messages(meters(np.c_[sound, -sound]), "phase")] == [True]
    flipped = np.where(abs(np.arange(len(sound)) / RATE - 7.5) < 1.5, -sound, sound)
    assert messages(meters(np.c_[sound, flipped]), "phase") == [
        (6, "The channels are out of phase for 3 s, and cancel in mono.")
    ]
    assert messages(meters(np.c_[sound, white(12, 2)]), "phase") == []


@pytest.mark.parametrize(
    ("left", "right", "told"),
    [
        (1, 0, ["The right channel is silent."]),
        (0.25, 1, ["The left channel is 12 dB quieter than the other."]),
        (1, 0.7, []),
    ],
)
def test_a_dead_or_quiet_channel_is_told(meters, left, right, told):
    assert [message for _, message in messages(meters(np.outer(white(2, 1), [left, right])), "lopsided")] == told


@pytest.mark.parametrize("samples", [1, RATE])
def test_silence_reads_as_nothing(meters, samples):
    analysis = validate(meters(np.zeros((samples, 2))), "analysis")
    loudness, stereo = analysis["loudness"], analysis["stereo"]
    assert [loudness["integrated"], loudness["true_peak"], stereo["correlation"], analysis["key"]] == [None] * 4
    assert analysis["findings"] == []


def test_samples_that_are_no_numbers_are_passed_over(meters):
    sound = tone((5, -23), rate=RATE)
    sound[RATE], sound[2 * RATE] = np.nan, np.inf
    assert meters(sound)["loudness"]["integrated"] == pytest.approx(-23, abs=0.1)


def test_a_saved_analysis_keeps_its_meters_and_cannot_gain_them(clip, sample, tmp_path):
    sox(clip, loud := tmp_path / "loud.wav", "bass", 14, 250)
    run("analyze", loud, "--meters", "-o", saved := tmp_path / "saved.json")
    assert {"clipping", "crowding"} < {each["kind"] for each in result("analyze", saved)["findings"]}
    assert run("analyze", saved).stdout == run("analyze", saved, "--meters").stdout == saved.read_text()
    assert "need the audio" in refusal("analyze", sample, "--meters")
