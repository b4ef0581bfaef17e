"""A track is ready once it is heard, and its audio follows."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.http.client import Server
from tests.http.stores import Embedded
from tests.support import RATE, SAMPLE, ffmpeg, read_sound, sox, tool, wait_until

TAG = b"TAG" + bytes(125)


def has_audio(server, track):
    return server.json("GET", f"/v1/tracks/{track}")["audio_ready"]


@pytest.fixture
def pending(tmp_path, clip):
    """A server with no workers, and a published level whose audio is still to be encoded."""
    with Server(tmp_path) as server:
        server.track = server.add(clip.read_bytes())
        server.audio = server.ask("GET", f"/v1/tracks/{server.track}/audio").body
        server.stop(signal.SIGKILL)
        server.store.execute("DELETE FROM parts WHERE part = 'audio'")
        server.store.execute(f"INSERT INTO encodings (track, created) VALUES ('{server.track}', '2025')")
        server.log.write_text("")
        server.flags = ("--workers", 0)
        server.start()
        server.publish("a", track=server.track)
        yield server


def test_a_worker_encodes_after_the_track_is_ready(server, clip):
    track = server.add(clip.read_bytes())
    wait_until(lambda: has_audio(server, track))
    assert f"the audio of track {track} is being encoded" in server.log.read_text()


def test_a_level_needs_no_audio_and_the_first_to_ask_makes_it_once(pending):
    assert pending.json("GET", "/v1/levels/a/timeline", token=False)["spawns"]
    assert not has_audio(pending, pending.track)
    assert b"warpbeat_encodings 1\n" in pending.ask("GET", "/metrics").body
    assert "sound" in pending.command("verify").stdout
    paths = ["/v1/levels/a/audio", "/v1/levels/a/revisions/1/audio", f"/v1/tracks/{pending.track}/audio"] * 2
    with ThreadPoolExecutor(len(paths) + 1) as pool:
        excerpt = pool.submit(pending.ask, "GET", "/v1/levels/a/revisions/1/audio.wav")
        assert set(pool.map(lambda path: pending.ask("GET", path).body, paths)) == {pending.audio}
    assert excerpt.result().body.startswith(b"RIFF")
    assert pending.log.read_text().count("is being encoded") == 1
    assert has_audio(pending, pending.track)


def test_the_job_outlasts_a_crash_and_a_backup(pending, tmp_path):
    (copy := tmp_path / "copy").mkdir()
    pending.command("backup", copy / "data")
    pending.stop(signal.SIGKILL)
    pending.flags = ()
    pending.start()
    wait_until(lambda: has_audio(pending, pending.track))
    with Server(copy, store=Embedded(copy / "data")) as restored:
        wait_until(lambda: has_audio(restored, pending.track))
        assert restored.ask("GET", "/v1/levels/a/audio").body == pending.audio


def test_verify_tells_audio_that_is_lost_from_audio_that_is_to_come(pending):
    pending.store.execute("DELETE FROM encodings")
    assert "lacks its audio" in pending.command("verify", status=1).stdout


def test_a_failure_is_told_and_the_next_request_tries_again(pending, clip):
    pending.store.write_blob(pending.track, b"rotten")
    for cached in pending.data.glob(f"cache/*/{pending.track}"):
        cached.unlink()
    assert "could not be encoded" in pending.json("GET", "/v1/levels/a/audio", status=409)["detail"]
    track = pending.json("GET", f"/v1/tracks/{pending.track}")
    assert (track["status"], bool(track["audio_error"])) == ("ready", True)
    pending.store.write_blob(pending.track, clip.read_bytes())
    assert pending.ask("GET", "/v1/levels/a/audio").body == pending.audio
    assert pending.json("GET", f"/v1/tracks/{pending.track}")["audio_error"] is None


def test_a_track_can_be_deleted_before_its_audio_comes(pending):
    pending.ask("POST", "/v1/levels/a/unpublish")
    pending.ask("DELETE", "/v1/levels/a")
    pending.ask("DELETE", f"/v1/tracks/{pending.track}")
    assert pending.store.execute("SELECT * FROM encodings") == []
    pending.ask("GET", f"/v1/tracks/{pending.track}/audio", status=404)


@pytest.fixture(scope="module")
def ogg(clip, tmp_path_factory):
    path = tmp_path_factory.mktemp("ogg") / "clip.ogg"
    tool("oggenc", "-Q", "-o", path, clip)
    return path


@pytest.mark.parametrize("tail", [b"", TAG], ids=["clean", "tagged"])
def test_a_plain_ogg_is_served_as_it_is(tail, server, ogg):
    track = server.add(ogg.read_bytes() + tail)
    assert has_audio(server, track)
    assert server.ask("GET", f"/v1/tracks/{track}/audio").body == ogg.read_bytes()
    assert f"the audio of track {track}" not in server.log.read_text()


def unfit_ogg(kind, ogg, path):
    whole = ogg.read_bytes()
    middle = len(whole) // 2
    if kind in ("mono", "48 kHz"):
        sox(ogg, path, *(("channels", 1) if kind == "mono" else ("rate", 48000)))
    elif kind == "starts late":
        ffmpeg("-ss", 2.3, "-i", SAMPLE, "-t", 5, "-c", "copy", path)
    elif kind == "with a cover":
        tool("vorbiscomment", "-a", "-t", f"METADATA_BLOCK_PICTURE={'A' * 90000}", ogg, path)
    elif kind == "chained":
        sox(ogg, path, "trim", 0, 1)
        return whole + path.read_bytes()
    else:
        damaged = whole[:middle] + bytes(9) + whole[middle + 9 :]
        return {"cut short": whole[:middle], "damaged": damaged, "after a tag": b"ID3\3" + bytes(6) + whole}[kind]
    return path.read_bytes()


@pytest.mark.parametrize(
    "kind", ["mono", "48 kHz", "starts late", "with a cover", "chained", "cut short", "damaged", "after a tag"]
)
def test_an_ogg_that_games_might_play_otherwise_is_encoded(kind, server, ogg, tmp_path):
    track = server.add(unfit_ogg(kind, ogg, tmp_path / "upload.ogg"))
    (tmp_path / "served.ogg").write_bytes(server.ask("GET", f"/v1/tracks/{track}/audio").body)
    assert f"the audio of track {track} is being encoded" in server.log.read_text()
    sox(tmp_path / "served.ogg", tmp_path / "served.wav")
    duration = server.json("GET", f"/v1/tracks/{track}")["summary"]["duration"]
    assert len(read_sound(tmp_path / "served.wav")) / RATE == pytest.approx(duration, abs=0.001)
