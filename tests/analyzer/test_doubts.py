"""Doubts, and corrections to one passage."""

import re

import numpy as np
import pytest

from tests.analyzer.scores import Score, agreement, downbeats
from tests.support import SAMPLE, SAMPLE_BAR, distances, refusal, result, save, sox, times, validate

BEAT = SAMPLE_BAR / 4


@pytest.fixture(scope="module")
def even(tmp_path_factory):
    """A drum that is the same on every beat, and starts on none, so nothing tells where a bar starts."""
    folder = tmp_path_factory.mktemp("even")
    sox(
        Score().play({"kick": "X.X.X.X.", "hat": ".x.x.x.x"}, 12, 120).render(folder / "whole.wav"),
        folder / "a.wav",
        "trim",
        0.3,
    )
    return folder / "a.wav"


def test_a_plain_grid_has_no_doubts(heard):
    assert (heard["tempo"]["doubts"], heard["warnings"]) == ([], [])
    assert heard["tempo"]["confidence"] > 0.85


def test_a_doubt_is_named_with_its_rival(even):
    analysis = validate(result("analyze", even), "analysis")
    (doubt,) = analysis["tempo"]["doubts"]
    assert doubt["about"] == "bars"
    assert doubt["end"] - doubt["start"] > 15
    assert analysis["tempo"]["confidence"] <= doubt["confidence"] < 0.75
    assert "Check the bars from" in analysis["warnings"][0]


@pytest.mark.parametrize("saved", [False, True])
def test_the_rival_is_taken_in_one_step_and_twice_is_once(saved, even, tmp_path):
    first = result("analyze", even)
    track = save(tmp_path / "a.json", first) if saved else even
    rival = first["tempo"]["doubts"][0]["rival"]
    flags = re.search(r"To take it: (.*)", first["warnings"][0])[1].split()
    taken = result("analyze", track, *flags)
    assert distances([rival["offset"]], downbeats(taken)).max() < 0.001
    assert agreement(downbeats(taken), downbeats(first)) < 0.6
    assert (taken["tempo"]["doubts"], taken["warnings"], taken["options"]["changes"]) == ([], [], [rival])
    assert result("analyze", save(tmp_path / "b.json", taken), *flags) == taken

    recipe = save(tmp_path / "recipe.json", {"extends": "hyperspace", "tempo": {"changes": [rival]}})
    assert times(result("generate", track, "--recipe", recipe)["beats"]).tolist() == times(taken["beats"]).tolist()


def test_an_offset_answers_a_doubt_of_the_bars(even):
    analysis = result("analyze", even, "--offset", 0.7)
    assert (analysis["tempo"]["doubts"], analysis["warnings"]) == ([], [])


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize(
    ("change", "bar_seconds"),
    [("bpm=100,offset=41", 2.4), ("meter=3", 3 * BEAT), (f"offset={23 * SAMPLE_BAR + BEAT / 2:.4f}", SAMPLE_BAR)],
)
def test_a_change_holds_from_its_time_on(change, bar_seconds, saved, sample, heard):
    analysis = result("analyze", sample if saved else SAMPLE, "--change", f"from=40,{change}")
    before = [beat for beat in heard["beats"] if beat["time"] < 39.5]
    assert analysis["beats"][: len(before)] == before
    later = downbeats(analysis)[downbeats(analysis) > 40]
    assert np.diff(later) == pytest.approx(bar_seconds, abs=1e-3)
    for offset in re.findall(r"offset=([\d.]+)", change):
        assert distances([float(offset)], later).max() < 0.001
    assert (np.diff([beat["bar"] for beat in analysis["beats"]]) >= 0).all()


def test_a_change_with_an_end_leaves_the_rest(sample, heard):
    analysis = result("analyze", sample, "--change", "from=20,to=40,bpm=90")
    assert [stretch["bpm"] for stretch in analysis["tempo"]["stretches"]] == [132, 90, 132]
    assert distances(downbeats(heard)[downbeats(heard) > 41], downbeats(analysis)).max() == 0


@pytest.mark.parametrize("saved", [False, True])
def test_a_meter_that_starts_on_a_bar_line_is_counted_from_there(saved, sample):
    analysis = result("analyze", sample if saved else SAMPLE, "--change", "from=29.09,to=40,meter=3")
    passage = [beat["beat"] for beat in analysis["beats"] if 29 < beat["time"] < 41.7]
    assert passage == [1, 2, 3] * 8 + [1, 2, 3, 4]


@pytest.mark.parametrize("saved", [False, True])
def test_a_tempo_that_the_music_does_not_have_lowers_the_confidence(saved, sample):
    def confidence(bpm):
        return result("analyze", sample if saved else SAMPLE, "--change", f"from=20,bpm={bpm}")["tempo"]["confidence"]

    assert confidence(100) < 0.5
    assert min(confidence(66), confidence(132)) > 0.85


def test_a_change_that_says_nothing_is_warned_of_unless_it_ends_another(sample):
    assert "did nothing" in result("analyze", sample, "--change", "from=20,to=40")["warnings"][0]
    assert result("analyze", sample, "--change", "from=20,meter=3", "--change", "from=40")["warnings"] == []


def test_a_lock_takes_the_corrections_of_its_saved_analysis(sample, tmp_path):
    changed = save(tmp_path / "a.json", result("analyze", sample, "--change", "from=29.09,to=40,meter=3"))
    recipe = save(tmp_path / "recipe.json", result("lock", changed, "--from", "27:1", "--to", "31:1"))
    from_changed, from_plain = (result("generate", track, "--recipe", recipe) for track in (changed, sample))
    assert from_plain["spawns"] == from_changed["spawns"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("bpm=100", 'needs "from"'),
        ("from=0:30,bpm=100", "not minutes or bars"),
        ("from=500,bpm=100", "not within the track"),
        ("from=30,to=20,bpm=100", "must end after it starts"),
        ("from=30,offset=10", "its offset must be"),
        ("from=30,tempo=100", "tempo"),
    ],
)
def test_a_change_that_cannot_hold_is_refused(change, reason, sample):
    assert reason in refusal("analyze", sample, "--change", change, status=(1, 2))
