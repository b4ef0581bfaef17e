"""Pictures, video and replays, with no display."""

import json

import numpy as np
import pytest

from tests.http.client import Server
from tests.support import RATE, ROOT, SAMPLE, SAMPLE_BAR, read_sound, refusal, result, run, save, sox, validate
from tests.viewer.pictures import SMALL, video_frames

DUEL = ROOT / "tests/level/duel.level.json"


def test_views_and_screens_differ_and_repeat_exactly(still):
    pictures = [still("--at", 4, "--view", view) for view in ("tunnel", "field", "spectrum")]
    pictures += [still("--at", 4, "--screen", screen) for screen in ("title", "pause", "results", "help", "calibrate")]
    pictures += [still("--at", 5), still("--at", 4, "--calm"), still("--at", 4, "--quality", "low")]
    for index, picture in enumerate(pictures):
        assert picture.shape == (180, 320, 3) and picture.std() > 8
        assert all(abs(picture - other).mean() > 0.5 for other in pictures[:index])
    assert (still("--at", 4) == pictures[0]).all()


@pytest.mark.parametrize("x", [0.15, 0.85])
def test_a_threat_is_drawn_where_the_level_puts_it(x, still, recipe):
    picture = still(
        "--at",
        3.5,
        "--view",
        "field",
        "--calm",
        "--recipe",
        recipe(alone=True, spawns=[{"at": 4, "spawn": "asteroid", "x": x}]),
    )
    rows, columns = np.nonzero((picture[..., 0] > 180) & (picture[..., 2] < 0.7 * picture[..., 0]))
    assert np.median(columns) == pytest.approx(160 + (x - 0.5) * 160, abs=10)
    assert 70 < np.median(rows) < 125


def test_a_video_is_frame_exact_with_its_sound(still, clip, tmp_path):
    run("render", clip, *SMALL, "--quality", "low", "--from", 3, "--to", 4, "--fps", 20, "-o", tmp_path / "a.mp4")
    frames, wanted = video_frames(tmp_path / "a.mp4", 320, 180), still("--at", 3.5, "--quality", "low")
    assert len(frames) == 20
    assert abs(frames - wanted).mean(axis=(1, 2, 3)).argmin() == 10
    assert (
        np.correlate(read_sound(clip)[3 * RATE - 3000 :][:30000], read_sound(tmp_path / "a.mp4")[:20000]).argmax()
        == 3000
    )
    assert "needs ffmpeg" in refusal("render", clip, "-o", tmp_path / "b.mp4", env={"PATH": "/none"})
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.mp4", "a.png"]


@pytest.mark.parametrize(
    ("view", "recipe_name"), [("tunnel", "hyperspace"), ("field", "hyperspace"), ("tunnel", "keys")]
)
def test_there_are_at_most_three_flashes_a_second(view, recipe_name, tmp_path):
    flags = ("--size", "192x108", "--quality", "low", "--fps", 30, "--difficulty", "expert", "--view", view)
    run("render", SAMPLE, *flags, "--recipe", recipe_name, "--from", 21, "--to", 26, "-o", tmp_path / "a.mp4")
    light = (video_frames(tmp_path / "a.mp4", 192, 108) / 255) ** 2.2 @ (0.2126, 0.7152, 0.0722)
    for series in light.reshape(-1, 3, 36, 3, 64).mean(axis=(2, 4)).reshape(-1, 9).T:
        rises, low = [], series[0]
        for frame, value in enumerate(series):
            if value - low >= 0.1:
                rises.append(frame)
            low = value if value - low >= 0.1 else min(low, value)
        assert all(later - first >= 30 for first, later in zip(rises, rises[3:], strict=False))


@pytest.fixture
def made_level(clip, tmp_path):
    """The flags for a still of the field, with only these spawns and the ship parked at `ship`."""
    plain = result("generate", clip)
    prototypes = {"coin": {"role": "pickup", "radius": 0.03}, "rock": {"role": "hazard", "radius": 0.05}}

    def write(spawns, ship=0.5, **keys):
        spawns = [{"id": f"s{index}", **spawn} for index, spawn in enumerate(spawns)]
        level = {**plain, "prototypes": prototypes, "spawns": spawns, "route": [[0, ship]], **keys}
        return "--level", save(tmp_path / "level.json", level), "--view", "field", "--calm"

    return write


def test_a_long_note_has_a_trail_until_it_ends(still, made_level):
    def trail_rows(time, duration):
        coin = {"prototype": "coin", "appear": 2, "time": 4, "leave": 5.1, "x": 0.5}
        plain = still("--at", time, *made_level([coin]))
        held = still("--at", time, *made_level([{**coin, "duration": duration}]))
        return ((held - plain)[..., 1].max(axis=1) > 60).sum()

    assert trail_rows(3.8, 1) > 1.5 * trail_rows(3.8, 0.4) > 20
    assert trail_rows(4.3, 1) > trail_rows(4.7, 1) > 10  # the pickup itself was collected at 4 s
    assert trail_rows(5.05, 1) == 0


def test_a_loop_is_drawn_across_its_seam(still, made_level):
    def rock_row(time):
        picture = still("--at", time, *flags)
        rows, _ = np.nonzero((picture[..., 0] > 180) & (picture[..., 2] < 0.7 * picture[..., 0]))
        return np.median(rows) if len(rows) else None

    rock = {"prototype": "rock", "appear": -1.3, "time": 0.5, "x": 0.2}
    flags = made_level([rock], version=2, loop=True)
    assert rock_row(6.5) is None
    assert rock_row(7.5) < rock_row(7.99) == pytest.approx(rock_row(8.01), abs=3)
    assert rock_row(24.2) == pytest.approx(rock_row(0.2), abs=1)


def test_a_video_of_a_loop_has_no_jump_in_its_picture_or_sound(tmp_path):
    track, video = tmp_path / "loop.wav", tmp_path / "a.mp4"
    sox(SAMPLE, "-b", 16, track, "trim", 12 * SAMPLE_BAR, 4 * SAMPLE_BAR, "gain", -3)
    samples = read_sound(track)
    seam = 2 * len(samples) / RATE
    span = ("--from", seam - 0.49, "--to", seam + 0.51, "--fps", 30)
    run("render", track, "--loop", *SMALL, "--quality", "low", *span, "-o", video)
    changes = abs(np.diff(video_frames(video, 320, 180).astype(int), axis=0)).mean(axis=(1, 2, 3))
    assert changes[14] < 2 * np.median(changes)
    wanted = np.roll(samples, round(0.49 * RATE))[: RATE * 9 // 10]
    assert np.corrcoef(wanted, read_sound(video)[: len(wanted)])[0, 1] > 0.98


def test_draw_calls_do_not_grow_with_the_objects(clip, recipe):
    def draws(count):
        rocks = [{"at": 4 + index / 1000, "spawn": "asteroid", "x": 0.1} for index in range(count)]
        flags = ("--benchmark", "--from", 3, "--to", 3.1, "--recipe", recipe(alone=True, spawns=rocks))
        return result("render", clip, *SMALL, *flags)["most_draw_calls"]

    assert draws(1) == draws(400)


def test_a_published_level_is_drawn_from_its_url(still, clip, tmp_path):
    with Server(tmp_path) as server:
        server.publish("stage", track=server.add(clip.read_bytes()), seed=5)
        url = f"http://127.0.0.1:{server.port}/v1/levels"
        fetched = still("--at", 4, "--difficulty", "hard", source=f"{url}/stage")
        assert "no published level" in refusal("render", f"{url}/other", "--at", 1, "-o", tmp_path / "b.png")
    assert abs(fetched - still("--at", 4, "--difficulty", "hard", "--seed", 5)).mean() < 2


def test_a_replay_gives_its_recorded_hash(tmp_path):
    replay = validate(json.loads((ROOT / "tests/level/duel.replay.json").read_text()), "replay")
    assert result("replay", DUEL, ROOT / "tests/level/duel.replay.json") == replay["result"]
    assert replay["result"]["destroyed"] and replay["result"]["close_calls"]
    replay["inputs"][1][0] += 1
    assert "do not lead to" in refusal("replay", DUEL, save(tmp_path / "edited.json", replay))
    other = save(tmp_path / "other.json", result("generate", ROOT / "tests/generator/short.analysis.json"))
    assert "another level" in refusal("replay", other, tmp_path / "edited.json")


@pytest.mark.parametrize("name", ["hyperspace", "harvest", "assault"])
def test_the_autopilot_is_never_hit(name, tmp_path):
    flags = ("--recipe", name, "--difficulty", "expert", "--size", "32x18", "--record", tmp_path / "run.json")
    run("render", SAMPLE, *flags, "--at", 97, "-o", tmp_path / "a.png")
    tally = json.loads((tmp_path / "run.json").read_text())["result"]
    assert (tally["hits"], tally["destroyed"], tally["missed"]) == (0, 0, 0)
    assert tally["collected"] > 100


def test_errors(clip, sample, tmp_path):
    assert "has no time 99" in refusal("render", clip, "--at", 99, "-o", tmp_path / "a.png")
    assert "needs the audio" in refusal("render", sample, "--at", 1, "-o", tmp_path / "a.png")
    assert "no display" in refusal(
        "play", clip, env={"DISPLAY": "", "WAYLAND_DISPLAY": "", "SDL_VIDEODRIVER": "offscreen"}
    )
