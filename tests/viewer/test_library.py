"""Where the library's songs come from, what is cached of them, and playing on from one to the next."""

import os
import re

import pytest

from tests.http.client import Server
from tests.support import RATE, refusal, run, sox


def played(window):
    return re.findall(r"of (.*) by .*\n(?:Best.*\n)?play at 0.000", window.log.read_text())


def test_with_no_music_there_is_the_sample(play):
    with play("--max-seconds", 5, "--view", "field") as window:
        window.expect("Library: 1 songs")
        window.press("Return", "title at")
        window.press("Return", "play at 0.000")


def test_what_cannot_be_a_library_is_refused(song, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "wide.m3u").write_text("a.mp3", encoding="utf-16")
    assert "empty: has no songs in it" in refusal("play", tmp_path / "empty")
    assert "wide.m3u: is not UTF-8" in refusal("play", tmp_path / "wide.m3u")
    assert "lost.m3u: cannot open it" in refusal("play", tmp_path / "lost.m3u")
    assert "--bpm is about one song" in refusal("play", song("a.wav"), song("b.wav"), "--bpm", 90, status=2)
    assert "--level is about one song" in refusal("play", "--level", "level.json", status=2)
    assert "--live takes one input" in refusal("play", "--live", "USB", "microphone", status=2)


def test_a_playlist_plays_on_in_the_show_past_bad_files(play, song, tmp_path):
    song("music/z first.wav", 0, 2)
    song("music/café/second.wav", 1, 2)
    third = song("music/third #3.wav", 2, 2)
    (tmp_path / "music/text.mp3").write_text("words")
    lines = ["#EXTM3U", "#EXTINF:2,A", "z first.wav ", "text.mp3", "gone.ogg", "café\\second.wav", "http://radio/a"]
    (tmp_path / "music/list.M3U").write_bytes("\r\n".join([*lines, third.as_uri()]).encode("latin-1"))
    with play(tmp_path / "music/list.M3U", "--view", "show", audio="disk", SDL_DISKAUDIODELAY="3") as window:
        window.expect("of third #3")
        window.expect("of z first .*\nplay at")
        window.expect_all("Bad: text.mp3: it is not audio", "Bad: gone.ogg: cannot open it: No such file")
        window.press("BackSpace", "library at")
    assert played(window)[:4] == ["z first", "second", "third #3", "z first"]


def test_a_queue_plays_on_after_the_results_and_skips_what_has_gone(play, song, tmp_path):
    songs = [song(f"music/{name}.wav", start, 2) for start, name in enumerate(["2", "10", "a", "B"])]
    with play(tmp_path / "music") as window:
        window.expect_all("Known: B")
        window.do("key", "End", "Tab", "Up", "Tab", "Tab", "Up", "Tab", "Down", "Tab", "Home")
        window.expect("Queue: 3 songs\nSelected: 2.wav")
        songs[1].unlink()
        window.press("Return", "title at")
        window.press("Return", "results at")
        window.expect("of B .*\nplay at 0.000")
        window.press("ctrl+period", "10.wav: cannot open it")
        window.expect("of a .*\nplay at 0.000")
        window.do("key", "q", "period", "comma")
        window.press("ctrl+comma", "of B .*\nplay at 0.000")
    assert played(window) == ["B", "a", "B"]


def test_a_song_is_heard_once_whatever_its_name_and_again_if_it_changes(play, song, tmp_path):
    def cached():
        return {path.name: path.stat().st_ino for path in (tmp_path / "cache/warpbeat/songs").iterdir()}

    path = song("music/before.wav")
    with play(path.parent) as window:
        window.expect_all("Known: before, by , 0:04", "of before")
        spawns = re.search(r"Loaded: (.*spawns)", window.log.read_text())[1]
    heard = cached()
    path = path.rename(path.with_name("after.wav"))
    with play(path.parent) as window:
        window.expect_all("Known: after, by , 0:04", f"Loaded: {spawns}, of after")
        assert cached() == heard
        song("music/after.wav", 1, 6)
        window.expect("Known: after, by , 0:06")

    for file in (tmp_path / "cache/warpbeat").rglob("*"):
        if file.is_file():
            file.write_bytes(b"damage" * 1000)
    with play(path.parent) as window:
        window.expect_all("Known: after, by , 0:06", "of after")
    assert "warpbeat:" not in window.log.read_text()


def test_a_cache_that_cannot_be_written_costs_only_time(play, song, tmp_path):
    (tmp_path / "cache").write_text("a file in its way")
    with play(song("music/a.wav").parent) as window:
        window.expect_all("Known: a,", "will be heard again next time")
        window.press("Return", "title at")


def test_ten_thousand_files_can_be_searched_before_any_is_heard(play, song, tmp_path):
    first = song("first.wav", 0, 1)
    for album in range(100):
        folder = tmp_path / f"music/album {album}"
        folder.mkdir(parents=True)
        for track in range(100):
            os.link(first, folder / f"song {album}x{track}y.wav")
    (tmp_path / "music/album 0/again").symlink_to(tmp_path / "music")
    (tmp_path / "music/album 0/._song.wav").write_text("hidden")
    (tmp_path / "music/album 0/cover.jpg").write_text("no song")
    with play(tmp_path / "music") as window:
        window.expect("Library: 10000 songs")
        window.press("End", "Selected: album 99/song 99x99y.wav")
        window.do("type", "73x5y")
        window.expect(": 1 songs")
        window.press("Return", "title at")
        assert "of song 73x5y" in window.log.read_text()


def test_dropped_songs_and_folders_join_the_library_once(play, song, devices, tmp_path):
    first, second = song("a.wav"), song("more/b.wav", 1)
    (tmp_path / "bad.wav").write_text("words")
    with play(first, "--title", "Mine", **devices.environment) as window:
        devices.send(f"drop {tmp_path}/bad.wav")
        window.expect("bad.wav: is not audio")
        devices.send(f"drop {second}")
        window.expect("of b .*\ntitle at")
        devices.send(f"drop {second.parent}")
        window.expect("Library: 3 songs")
        window.do("key", "Home", "Return")
        window.expect("of Mine by .*\ntitle at")
        window.press("Return", "play at")
        devices.send(f"drop {song('yet more/c.wav').parent}")
        window.expect("The library now has 4 songs")
        window.press("Escape", "pause at")


def test_the_desktops_command_shows_a_bad_file_in_the_window(play, song, tmp_path):
    with play("--library", song("a.wav")) as window:
        window.expect("title at")
    (tmp_path / "bad.wav").write_text("words")
    with play("--library", tmp_path / "bad.wav") as window:
        window.expect("Cannot play bad.wav: it is not audio")


def test_a_finished_level_is_played_before_its_song_is_heard(play, clip, tmp_path):
    sox(clip, "-c", 1, "-r", RATE // 4, tmp_path / "long.wav", "repeat", 59)
    run("generate", tmp_path / "long.wav", "-o", tmp_path / "level.json")
    words = (tmp_path / "long.wav", "--level", tmp_path / "level.json", "--from", 0)
    with play(*words) as window:
        window.do("key", "3", "1")
        window.expect_all("play at 0.000(.|\n)*Heard the level's song")
    assert "Reloaded" not in window.log.read_text()
    with play(*words) as window:
        window.press("p", "pause at")
    assert "Heard" not in window.log.read_text()


@pytest.fixture
def server(tmp_path):
    (tmp_path / "server").mkdir()
    with Server(tmp_path / "server", token=None) as running:
        yield running


def test_a_server_is_a_library_and_a_new_mix_brings_its_own_audio(play, server, song, tmp_path):
    assert "has published no levels" in refusal("play", server.url)
    server.publish("one", track=server.add(song("a.flac", 0, 3, title="Old", artist="Ann").read_bytes()))
    server.publish("two", track=server.add(song("b.flac", 1, 3, title="Other").read_bytes()))
    with play(server.url + "/") as window:
        window.expect_all("Library: 2 songs", "Known: Old, by Ann, 0:03", "Known: Other")
        window.press("Return", "title at")
        window.press("Right", "Reloaded: hard")
        assert "new mix" not in window.log.read_text()
        assert len(list((tmp_path / "cache/warpbeat/songs").glob("*.ogg"))) == 1

        server.publish("one", track=server.add(song("c.flac", 0, 7, title="New").read_bytes()))
        window.press("Right", "Reloaded: expert.*\nThe song has a new mix")
        window.expect_all("Known: New, by , 0:07")
    cached = sorted((tmp_path / "cache/warpbeat/songs").glob("*.ogg"), key=lambda path: path.stat().st_size)
    assert len(cached) == 2

    audio = cached[1].read_bytes()
    cached[1].write_text("damage")
    with play(f"{server.url}/v1/levels/one") as window:
        window.press("Return", "play at")
    assert cached[1].read_bytes() == audio
