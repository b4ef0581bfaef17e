"""The keys game and the events game, in the real window and in pictures."""

import json
import signal
import time

import numpy as np
import pytest

from tests.support import refusal, result, save, validate

LEAD_IN = 1.5
WIDEST_WINDOW = 0.135
ROUNDING = 0.005  # between clocks that count whole milliseconds


@pytest.fixture(scope="module")
def plain(clip):
    return result("generate", clip, "--recipe", "keys")


@pytest.fixture
def chart(plain, tmp_path):
    """Saves a level for the clip, with only these notes: (time, lane) or (time, lane, duration)."""

    def write(*notes, flight=0.5, **keys):
        spawns = [
            {"id": f"n{index}", "time": at, "appear": at - flight, "lane": lane, "duration": sum(held)}
            for index, (at, lane, *held) in enumerate(sorted(notes))
        ]
        return save(tmp_path / "level.json", {**plain, "spawns": spawns, **keys})

    return write


def timed(action, *words):
    """The wall times between which it happened."""
    before = time.monotonic()
    action(*words)
    return np.array([before, time.monotonic()])


def verified(level, path):
    replay = validate(json.loads(path.read_text()), "replay")
    assert result("replay", level, path) == replay["result"]
    return replay


def test_a_chart_is_played_with_timed_presses(play, clip, chart, tmp_path):
    """A busy machine makes the presses late, so each is held to the times between which it was really sent."""
    notes = [(0.5, 0), (1, 1), (1.5, 2, 0.75), (2.75, 3), (3.25, 0), (3.25, 3)]
    level = chart(*notes, (5, 1))
    keys = ["d", "f", "j", "k", "Left", "Right"]
    events = [(at, lane, 1, key) for (at, lane, *_), key in zip(notes, keys, strict=True)]
    events += [(at + max(sum(held), 0.1), lane, 0, key) for (at, lane, *held), key in zip(notes, keys, strict=True)]
    events.sort()
    with play(clip, "--level", level, "--record", tmp_path / "run.json", audio="none") as window:
        zero = timed(window.press, "Return", "play at 0.000") + LEAD_IN
        sent = []
        for at, _, down, key in events:
            time.sleep(max(zero.mean() + at - time.monotonic(), 0))
            sent.append(timed(window.do, "keydown" if down else "keyup", key) - zero[::-1])
        score = int(window.expect(r"results at .*score (\d+)")[1])

    replay = verified(level, tmp_path / "run.json")
    assert replay["result"]["score"] == score
    assert [(lane, down) for _, lane, down in replay["inputs"]] == [(lane, down) for _, lane, down, _ in events]
    on_time = 0
    for (stamp, _, down), (earliest, latest), (at, *_) in zip(replay["inputs"], sent, events, strict=True):
        assert earliest - ROUNDING <= stamp / 1000 <= latest + ROUNDING
        on_time += down and abs(stamp - 1000 * at) <= 1000 * WIDEST_WINDOW
    assert replay["result"]["hits"] >= on_time
    assert replay["result"]["miss"] >= 1


def test_presses_keep_their_own_times_through_a_frozen_frame(play, clip, chart, tmp_path):
    # The notes are so close that a press at any time is a hit.
    level = chart(*[(step / 4, lane) for step in range(32) for lane in range(3)], loop=True)
    with play(clip, "--level", level, "--from", 0, "--record", tmp_path / "run.json", audio="none") as window:
        time.sleep(LEAD_IN)
        window.process.send_signal(signal.SIGSTOP)
        sent = []
        for key in "dfj":
            sent.append(timed(window.do, "key", key))
            time.sleep(0.3)
        window.process.send_signal(signal.SIGCONT)
    replay = verified(level, tmp_path / "run.json")
    stamps = np.array([stamp / 1000 for stamp, _, down in replay["inputs"] if down])
    earliest_zero, latest_zero = (np.array(sent) - stamps[:, None]).T
    assert earliest_zero.max() <= latest_zero.min() + ROUNDING
    assert replay["result"]["hits"] == 3


def test_a_held_key_does_not_repeat_and_losing_the_focus_pauses(play, clip, chart, tmp_path):
    level = chart((4, 0), loop=True)
    with play(clip, "--level", level, "--from", 0, "--record", tmp_path / "run.json", audio="none") as window:
        time.sleep(LEAD_IN)
        window.do("key", "r", "q", "keydown", "k", "sleep", 0.9)
        window.do("search", "--maxdepth", 0, "--name", "", "windowfocus")
        window.expect("pause at")
        window.do("keyup", "k", "search", "--name", "Warpbeat", "windowfocus", "--sync")
    assert window.log.read_text().count("play at") == 1
    assert "calibrate" not in window.log.read_text()
    assert [(lane, down) for _, lane, down in verified(level, tmp_path / "run.json")["inputs"]] == [(3, 1)]


def test_the_menus_the_scroll_speed_and_a_change_of_game(play, clip, tmp_path):
    recipe = save(tmp_path / "recipe.json", {"extends": "keys"})
    with play(clip, "--recipe", recipe) as window:
        window.press("Right", "Reloaded: hard")
        window.press("F4", "Scroll speed 11")
        window.press("F2", "calibrate at")
        window.press("Escape", "title at")
        window.do("key", "Return", "Escape", "Home")
        first = float(window.press("bracketright", r"pause at ([1-9][\d.]+|0\.\d*[1-9])")[1])
        window.press("Return", f"play at {first}")
        window.press("ctrl+l", "Loop ")
        window.press("Escape", "pause at")
        for content, state in [
            ({"extends": "events"}, "rows of cues"),
            ({"extends": "hyperspace"}, "hits"),
            ({"extends": "keys", "lanes": 7}, "accuracy"),
        ]:
            save(tmp_path / "next.json", content).rename(recipe)
            window.expect("Reloaded: hard")
            window.press("Escape", f"play at .*{state}")
            window.do("key", "space", "d")
            window.press("Escape", "pause at")
    with play(clip, "--recipe", "keys") as window:
        window.press("F3", "Scroll speed 10")


def note_place(still, chart, note, *flags, **keys):
    """The middle of what the note adds to the picture at 4 s: its column, and its height over the line."""
    flags = ("--at", 4, "--view", "field", "--quality", "low", *flags)
    far_off = (7.9, 0)
    without = still(*flags, "--level", chart(far_off, **keys))
    added = (still(*flags, "--level", chart(note, far_off, **keys)) - without).min(axis=2)
    rows, columns = np.nonzero(added > 110)
    return columns.mean() + 0.5, 180 * 880 / 1080 - rows.mean() - 0.5


def test_a_note_is_drawn_by_its_lane_its_time_and_the_scroll_speed(still, chart):
    column, height = note_place(still, chart, (4.4, 0))
    assert column == pytest.approx(160 - 1.5 * 140 / 6, abs=1)
    assert height == pytest.approx(0.4 * 850 / 6, abs=1.5)
    assert note_place(still, chart, (4.4, 0), flight=0.1) == pytest.approx((column, height), abs=0.5)
    assert note_place(still, chart, (4.2, 5), "--scroll", 20, lanes=6) == pytest.approx((218.3, height), abs=1.5)


@pytest.mark.parametrize("name", ["keys", "events"])
def test_every_view_and_screen_is_drawn(still, name):
    flags = ("--recipe", name, "--at", 4, "--quality", "low")
    pictures = [still(*flags, "--view", view) for view in ("tunnel", "spectrum")]
    pictures += [still(*flags, "--screen", screen) for screen in ("title", "results", "help")]
    for index, picture in enumerate(pictures):
        assert picture.std() > 8
        assert all(abs(picture - other).mean() > 0.5 for other in pictures[:index])


def test_the_autopilot_is_perfect_and_its_replay_looks_the_same(still, plain, tmp_path):
    level = save(tmp_path / "level.json", plain)
    flags = ("--level", level, "--quality", "low", "--at", 7.9)
    picture = still(*flags, "--record", tmp_path / "run.json")
    played = verified(level, tmp_path / "run.json")["result"]
    assert played["accuracy"] == 10000
    assert played["hits"] == sum(note["time"] <= 7.9 for note in plain["spawns"])
    assert (still(*flags, "--replay", tmp_path / "run.json") == picture).all()


def test_errors(clip, tmp_path):
    output = ("--at", 1, "-o", tmp_path / "a.png")
    assert "no replays" in refusal("render", clip, "--recipe", "events", "--record", tmp_path / "run.json", *output)
    assert "--scroll" in refusal("render", clip, "--scroll", 0, *output, status=2)
    assert not list(tmp_path.iterdir())
