"""What a chart makes of the music, and what `check` makes of a chart."""

import itertools

import numpy as np
import pytest

from tests.generator.analyses import scored
from tests.generator.charts import LIMITS, assert_playable, notes, rows
from tests.support import DIFFICULTIES, SAMPLE_BAR, refusal, result, run, save, validate

EIGHTHS = {beat / 2: "hat" for beat in range(8)}
PLAIN = {"chords": 0, "holds": 0, "clear": 0}


@pytest.fixture
def chart(tmp_path):
    """Generates from an analysis, or its file, with a recipe that extends keys."""

    def make(analysis, difficulty="hard", **content):
        track = save(tmp_path / "analysis.json", analysis) if isinstance(analysis, dict) else analysis
        recipe = save(tmp_path / "recipe.json", {"extends": "keys", **content})
        return assert_playable(result("generate", track, "--recipe", recipe, "--difficulty", difficulty))

    return make


def only(pattern):
    return [{"name": "lead", "patterns": pattern}]


def leads(level):
    return np.array([lanes[0] for lanes in rows(level).values()])


def test_real_songs_keep_to_each_difficulty_and_each_rhythm_is_part_of_the_next(sample, songs, chart):
    patterns = set()
    for track in (sample, *(analysis for _, analysis in songs.values())):
        levels = [chart(track, difficulty) for difficulty in DIFFICULTIES]
        for level in levels:
            played = notes(level)
            (least, most), _, _ = LIMITS[level["difficulty"]]
            assert least <= len(played) / np.ptp(played[:, 0]) <= most
            assert all(0.15 <= np.mean(played[:, 2] == lane) <= 0.35 for lane in range(4))
            assert 0.02 <= np.mean(played[:, 1] > played[:, 0]) <= 0.4
            patterns |= {s["cause"]["formation"] for s in level["spawns"]}
        for easier, harder in itertools.pairwise(levels):
            assert set(rows(easier)) < set(rows(harder))
    assert patterns == {"melody", "drums", "stream", "roll", "trill", "jumps", "jacks"}


def test_a_chart_is_of_version_2_and_has_nothing_of_the_ship(sample, chart):
    level = validate(chart(sample), "level")
    assert (level["version"], level["game"], level["lanes"]) == (2, "keys", 4)
    assert not {"ship", "route", "depth", "prototypes"} & set(level)
    assert level == result("generate", sample, "--recipe", "keys@1", "--difficulty", "hard")


@pytest.mark.parametrize("lanes", [2, 5, 8])
def test_every_lane_is_played(lanes, sample, chart):
    level = chart(sample, "expert", lanes=lanes)
    shares = np.bincount(notes(level)[:, 2].astype(int)) / len(level["spawns"])
    assert len(shares) == level["lanes"] == lanes
    assert (abs(shares * lanes - 1) < 0.4).all()


def test_lanes_follow_the_tune(chart):
    pitches = [60, 62, 64, 67, 64, 62, 60, 64, 62, 67, 64, 60, 67, 62, 64, 62] * 2
    tune = [(1 + beat, 0.3, pitch) for beat, pitch in enumerate(pitches)]
    level = chart(scored(9, tune=tune), rules=only("melody"), **PLAIN)
    agreement = np.sign(np.diff(leads(level))) == np.sign(np.diff(pitches))
    assert agreement.mean() > 0.9


def test_the_kick_keeps_to_the_left_hand_and_the_snare_to_the_right(chart):
    level = chart(scored(16, {0: "kick", 1: "snare", 2: "kick", 3: "snare"}), **PLAIN)
    assert len(rows(level)) == 63
    assert all((lanes[0] >= 2) == (round(2 * time) % 2 == 1) for time, lanes in rows(level).items())


def test_a_long_note_is_a_hold_of_its_length_and_a_short_one_is_not(chart):
    tune = [(4 * bar + at, length, 60 + at) for bar in range(1, 9) for at, length in ((0, 1.5), (2, 0.2), (3, 0.2))]
    level = chart(scored(9, tune=tune), holds=0.5, chords=0)
    assert {(s["time"] % 2, s.get("duration")) for s in level["spawns"]} == {(0, 0.75), (1, None), (1.5, None)}


def test_a_voice_alone_has_holds_and_few_chords(chart):
    level = chart(scored(17, tune=[(4 + 2 * i, 1.7, 60 + i % 8) for i in range(32)]), "expert")
    assert sum("duration" in s for s in level["spawns"]) >= 8
    assert sum(len(lanes) > 1 for lanes in rows(level).values()) <= 12


def test_a_hold_that_makes_way_still_ends_on_a_sixteenth(chart):
    rules = [{"name": "lead", "lane": 0}]
    placed = [{"at": 3, "lane": 0, "edit": True}]
    level = chart(scored(4, tune=[(4, 3, 60)]), holds=1, rules=rules, spawns=placed)
    assert [(s["time"], s.get("duration")) for s in level["spawns"]] == [(2, 0.875), (3, None)]
    level = chart(scored(4, tune=[(4, 3, 60)]), holds=1, shortest_hold=0.9, rules=rules, spawns=placed)
    assert not any("duration" in s for s in level["spawns"])


def test_a_hold_in_triplets_ends_on_one(chart):
    tune = [
        (2 * pair + at, length, 60 + 5 * length) for pair in range(2, 16) for at, length in ((0, 1.3), (5 / 3, 0.2))
    ]
    holds = [s["duration"] for s in chart(scored(8, tune=tune), holds=0.5)["spawns"] if "duration" in s]
    assert holds and holds == pytest.approx([4 / 3 * 0.5] * len(holds), abs=0.002)


def test_a_downbeat_is_a_chord_and_so_is_a_crash(chart):
    analysis = scored(8, EIGHTHS | {0: "kick", 2: "snare"})
    crash = 5.0
    highs = [0.9 if 0 <= i / 20 - crash < 0.8 else 0.4 for i in range(20 * 17)]
    analysis["envelopes"] = {"rate": 20, "low": highs, "mid": highs, "high": highs}
    level = chart(analysis, "normal", chords=0.25, rules=only("stream"))
    chords = {time for time, lanes in rows(level).items() if len(lanes) > 1}
    assert {2.0, 4.0, 6.0, 8.0, 10.0, 12.0, 14.0, crash} <= chords
    rare = chart(analysis, "normal", chords=0.001, rules=only("stream"))
    assert [time for time, lanes in rows(rare).items() if len(lanes) > 1] == [crash]


def test_each_pattern_is_what_players_mean_by_it(chart):
    def bars(pattern):
        level = chart(scored(9, EIGHTHS), "expert", rules=only(pattern), **PLAIN | {"clear": 2})
        return leads(level).reshape(8, 8)

    assert all(set(np.diff(bar) % 4) in ({1}, {3}) for bar in bars("roll"))
    assert all(bar[0] != bar[1] and (bar[2:] == bar[:-2]).all() for bar in bars("trill"))
    assert len({frozenset(bar) for bar in bars("trill")}) > 1
    assert all((bar[::2] == bar[1::2]).all() and (bar[2::2] != bar[:-2:2]).all() for bar in bars("jacks"))
    for bar in bars("stream"):
        assert (np.diff(bar) != 0).all()
        assert not any((bar[i : i + 2] == bar[i + 2 : i + 4]).all() for i in range(5))
    jumps, stream = (chart(scored(9, EIGHTHS), rules=only(name)) for name in ("jumps", "stream"))
    assert len(jumps["spawns"]) > len(stream["spawns"]) and set(rows(jumps)) == set(rows(stream))


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_a_returning_chorus_returns(difficulty, sample, chart):
    played = notes(chart(sample, difficulty))

    def bars(first):
        chorus = played[(played[:, 0] > first * SAMPLE_BAR - 0.01) & (played[:, 0] < (first + 8) * SAMPLE_BAR - 0.01)]
        return {(round((time / SAMPLE_BAR - first) * 16), lane) for time, _, lane in chorus}

    assert len(bars(12) & bars(36)) > 0.8 * len(bars(12))
    assert len(bars(12) & bars(4)) < 0.6 * len(bars(12))


def test_a_seed_changes_the_lanes_and_not_the_rhythm(sample, chart):
    first, second = (rows(chart(sample, seed=seed)) for seed in (1, 2))
    assert set(first) == set(second)
    assert np.mean([first[time] == second[time] for time in first]) < 0.7


def test_a_rule_keeps_to_its_lanes_and_a_region_to_its_pattern(sample, chart):
    rules = [
        {"name": "kick", "on": "kick", "lane": 0, "properties": {"skin": "red"}},
        {"name": "lead", "lane": [1, 2, 3]},
    ]
    level = chart(sample, rules=rules, regions=[{"name": "r", "from": "13:1", "to": "17:1", "pattern": "Trill"}])
    assert {(s["cause"]["rule"], s["lane"], "properties" in s) for s in level["spawns"]} == {
        ("kick", 0, True),
        *(("lead", lane, False) for lane in (1, 2, 3)),
    }
    inside = [s for s in level["spawns"] if 12 * SAMPLE_BAR <= s["time"] < 16 * SAMPLE_BAR - 0.01]
    assert {s["cause"]["formation"] for s in inside} == {"trill"}


def test_a_script_presses_keys(sample, tmp_path):
    script = tmp_path / "notes.lua"
    script.write_text('wait "9:1"\npress(0, {duration = "2/1"})\nwait "1/2"\npress(3)\n')
    level = assert_playable(result("generate", sample, "--recipe", "keys", "--script", script))
    assert [(s["lane"], s.get("duration")) for s in level["spawns"] if s.get("placed")] == [(0, 0.909), (3, None)]
    assert 'notes.lua:2: press is for the game "keys"' in refusal("generate", sample, "--script", script)
    script.write_text('wait "9:1"\nspawn("gem", 0.5)\n')
    assert "press(lane)" in refusal("generate", sample, "--recipe", "keys", "--script", script)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ({"lanes": 9}, "lanes: must be"),
        ({"spawns": [{"at": 5, "lane": 4}]}, "there is no lane 4; the 4 lanes count from 0 to 3"),
        ({"spawns": [{"at": 5}]}, "lane"),
        ({"rules": [{"name": "lead", "lane": []}]}, "must have a lane"),
        ({"rules": only("trills")}, '"trill"'),
        ({"ship": {"radius": 0.1}}, 'for the game "keys": unknown key "ship"'),
        ({"spawns": [{"at": 5, "lane": 1}, {"at": 5.15, "lane": 1}]}, "one key needs 0.2 s at normal"),
        ({"spawns": [{"at": 5, "lane": 1, "duration": 1}, {"at": 6.04, "lane": 1}]}, "while its key is held"),
        ({"spawns": [{"at": 6, "lane": 1}, {"at": 5, "lane": 1, "duration": 2}]}, "is held into a note"),
        ({"spawns": [{"at": 5, "lane": lane} for lane in range(3)]}, "more than the 2 keys"),
    ],
)
def test_a_mistake_is_named(content, reason, sample, tmp_path):
    assert reason in refusal("generate", sample, "--recipe", save(tmp_path / "r.json", {"extends": "keys", **content}))


def by_hand(*played, **members):
    spawns = [
        {"id": f"n{i}", "time": time, "appear": time - 1, "lane": lane, **({"duration": hold} if hold else {})}
        for i, (time, lane, hold) in enumerate(played)
    ]
    header = {"format": "warpbeat.level", "version": 2, "game": "keys", "lanes": 4, "difficulty": "normal"}
    return {**header, "track": {"duration": 10}, "spawns": spawns, **members}


@pytest.mark.parametrize(
    ("level", "fault"),
    [
        (by_hand((2, 0, 0), (2.2, 0, 1), (3.25, 0, 0), (3.25, 3, 0)), None),
        (by_hand((2, 0, 0), (2, 0, 0)), '"n1" is 0.000 s after "n0" in lane 0'),
        (by_hand((2, 0, 0), (2.19, 0, 0)), "one key needs 0.2 s"),
        (by_hand((2, 0, 0), (2.19, 0, 0), difficulty="hard"), None),
        (by_hand((2, 0, 1), (3.049, 0, 0)), "no time to let go"),
        (by_hand((2, 0, 5), (4, 1, 0), (4, 2, 0)), "3 keys down at once"),
        (by_hand((11, 0, 0)), "outside the track"),
        (by_hand((0.05, 0, 0), (9.9, 0, 0)), None),
        (by_hand((0.05, 0, 0), (9.9, 0, 0), loop=True), "one key needs"),
        (by_hand((0.5, 1, 0), (0.5, 2, 0), (9, 0, 2), loop=True), "3 keys down at once"),
    ],
)
def test_check_proves_a_chart_from_its_file(level, fault, tmp_path):
    report = result("check", save(tmp_path / "level.json", level), "--json", status=int(bool(fault)))
    assert validate(report, "report")["fair"] == (not fault)
    assert not fault or fault in report["faults"][0]["message"]


def test_the_report_gives_strain_over_time(sample, chart, tmp_path):
    files = [save(tmp_path / f"{difficulty}.json", chart(sample, difficulty)) for difficulty in DIFFICULTIES]
    reports = [result("check", file, "--json") for file in files]
    assert np.all(np.diff([report["hardest"]["strain"] for report in reports]) > 0)
    report = reports[2]
    assert report["hardest"]["intensity"] > 0.8 and report["warnings"] == []
    assert sum(report["lane_notes"]) == report["spawns"] > report["chords"] > report["holds"] > 0
    assert "Moments a second, and strain" in run("check", files[2]).stdout


def test_a_jack_is_more_strain_than_a_roll_of_the_same_rate(tmp_path):
    def report(lanes):
        level = by_hand(*((1 + i / 8, lanes[i % len(lanes)], 0) for i in range(72)), difficulty="expert")
        return result("check", save(tmp_path / "level.json", level), "--json")

    jack, one_hand, both_hands = (report(lanes)["hardest"]["strain"] for lanes in ([0], [0, 1], [0, 2, 1, 3]))
    assert jack > one_hand > both_hands
